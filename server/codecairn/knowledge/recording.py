"""Recording what an agent learnt by reading the code. Recorded facts are kept with the memos."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from codecairn.base.errors import InvalidArgument
from codecairn.base.status import Progress
from codecairn.files.paths import relative_path
from codecairn.index.live import Index
from codecairn.knowledge.query.listing import scan_module_id
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.modules import module_of
from codecairn.memory.api import Memory
from codecairn.memory.values import NewKnowledge


class Recorded(NamedTuple):
    ids: list[str]
    notes: list[str]


def record_facts(
    index: Index, memory: Memory, facts: Sequence[NewKnowledge], module_id: str, progress: Progress
) -> Recorded:
    """Nothing is stored unless every fact is valid."""
    root = index.root
    notes: list[str] = []
    if module_id and not re.match(r"SCAN:|PR-", module_id):
        module_id = scan_module_id(relative_path(root, module_id))
    checked = []
    for number, fact in enumerate(facts, 1):
        if not fact.summary.strip():
            raise InvalidArgument(f"Fact {number} has no summary", "State it in one sentence.")
        paths = (relative_path(root, path) for path in fact.files)
        files = tuple(dict.fromkeys(filter(None, paths)))
        symbols = tuple(dict.fromkeys(filter(None, map(str.strip, fact.symbols))))
        notes += [f"{path} is not a file." for path in files if not (root / path).is_file()]
        files = files or _files_defining(index, symbols, progress)
        summary, detail = redact(fact.summary), redact(fact.detail)
        if (summary, detail) != (fact.summary, fact.detail):
            notes.append(f"A value in fact {number} looks like a secret, and was left out.")
        checked.append(
            NewKnowledge(
                category=fact.category,
                summary=summary.strip(),
                detail=detail.strip(),
                confidence=fact.confidence,
                files=files,
                symbols=symbols,
                module=module_id or module_of(next(iter(files), "")),
            )
        )
    ids = memory.record_knowledge(checked, progress)
    states = memory.knowledge_states(ids, progress)
    if loose := [str(n) for n, key in enumerate(ids, 1) if states.get(key) == "unanchored"]:
        notes.append(
            f"Fact {', '.join(loose)} matched no symbol or file, so no edit will flag it as stale."
        )
    return Recorded(ids, list(dict.fromkeys(notes)))


def _files_defining(index: Index, names: Sequence[str], progress: Progress) -> tuple[str, ...]:
    """The files of those names that have one definition."""
    if not names:
        return ()
    files = []
    with index.fresh(progress) as view:
        for name in names:
            named = view.graph.named(name.rpartition(".")[2])
            found = {s.file for s in named if f".{s.qualified}".endswith(f".{name}")}
            files += list(found) if len(found) == 1 else []
    return tuple(dict.fromkeys(files))
