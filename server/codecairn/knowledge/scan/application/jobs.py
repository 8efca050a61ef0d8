"""Work that no request starts directly: commands, jobs, and the listeners of events."""

from collections.abc import Sequence

from codecairn.analysis.entrypoints import EntryPoint
from codecairn.analysis.keys import Handover
from codecairn.base.wording import listed
from codecairn.facts.syntax import Kind
from codecairn.frameworks.contracts.definitions import owner_of
from codecairn.frameworks.jobs import COMMAND, JOB
from codecairn.knowledge.scan.application.code import (
    Code,
    Finding,
    entry_of,
    sentence,
    with_purpose,
)
from codecairn.knowledge.scan.documentation import sentences_of


def command_findings(code: Code, command: EntryPoint) -> list[Finding]:
    handler, subject, purpose = command.handler, f"Command `{command.name}`", list[str]()
    files, symbols = [command.file], list[str]()
    if handler is not None:
        files.append(handler.file)
        if handler.kind != "route" and handler.index:
            subject += f" runs {handler.qualified}"
            symbols.append(handler.qualified)
        purpose = _help(code, command) or code.sentences(handler)
    summary, rest = with_purpose(subject, purpose)
    detail = [rest, f"{command.file}:{command.line}."]
    entry = entry_of("behavior", summary, detail, 0.9, files, symbols)
    return [Finding(command.file, entry, covers=tuple((files[-1], name) for name in symbols))]


def handover_findings(code: Code, handovers: Sequence[Handover]) -> list[Finding]:
    """They all have one consumer."""
    kind, consumer = handovers[0].kind, handovers[0].consumer
    producers = list(dict.fromkeys(each.producer.qualified for each in handovers))
    does = {JOB: "Job {} is queued by", COMMAND: "Command {} is run by"}.get(kind)
    does = does or f"Listener {{}} handles the {kind} sent by"
    owner = owner_of(code.sources, consumer)
    purpose = (code.sentences(owner) if owner else []) or code.sentences(consumer)
    places = (f"{each.producer.file}:{each.line}" for each in handovers)
    detail = [*purpose[:2], sentence("From", places, 5), f"{consumer.file}:{consumer.line}."]
    summary = f"{does.format(consumer.qualified)} {listed(producers, 4)}"
    files = [consumer.file, *(each.producer.file for each in handovers[:4])]
    entry = entry_of("behavior", summary, detail, 0.9, files, [consumer.qualified, *producers[:4]])
    return [Finding(consumer.file, entry, is_inner=kind != JOB)]


def _help(code: Code, command: EntryPoint) -> list[str]:
    """What its class tells the user who asks for help."""
    owner = owner_of(code.sources, command.handler) if command.handler else None
    for member in code.sources.members(owner) if owner else ():
        if member.name in ("help", "description") and member.kind == "field":
            text = code.sources.initialiser(member).node
            if text is not None and text.kind == Kind.STRING:
                return sentences_of(code.quoter(text).message(text))
    return []
