"""What agents and people wrote, as parts of modules: recorded facts and memos."""

import hashlib
from collections.abc import Mapping

from msgspec.structs import replace

from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN
from codecairn.index.graph import Graph
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.modules import kinds_of, module_of
from codecairn.knowledge.values import MEMO, RECORDED, Entry, Part, seconds_of, timestamp
from codecairn.knowledge.wording import shorten
from codecairn.memory.categories import topic_of
from codecairn.memory.values import MemoRow, RecordedKnowledge

_DOUBTFUL = ("changed", "gone")
# Names the way in which anchors are digested, so that another way can follow.
_ANCHOR_FORM = "1:"


def recorded_part(repo: str, fact: RecordedKnowledge, state: str) -> Part:
    said = Entry(
        fact.category, fact.summary, fact.detail, fact.confidence, "ai", fact.files, fact.symbols
    )
    return _part(repo, fact.module, RECORDED, fact.id, fact.timestamp, state, said)


def memo_part(repo: str, memo: MemoRow) -> Part:
    is_decision = topic_of(memo.category) == "decision"
    content = redact(memo.content.strip())
    headline = shorten(content.partition("\n")[0], 160)
    subject = memo.symbol or memo.entity
    about = f" ({shorten(subject, 60)})" if subject and subject not in headline else ""
    entry = Entry(
        "design" if is_decision else "assumption",
        redact(f"{'Decision' if is_decision else 'Pitfall'}{about}: {headline}"),
        "" if content == headline else content,
        0.9,
        "ai",
        (memo.file,) if memo.file else (),
        (memo.symbol,) if memo.symbol else (),
    )
    return _part(repo, "", MEMO, memo.id, memo.timestamp, memo.state, entry)


class Anchors:
    """Tells, in a clone that lacks a published fact's history, whether its code has changed."""

    def __init__(self, repo: str, graph: Graph) -> None:
        self._repo = repo
        self._files: Mapping[str, File] = dict(graph.files)

    def anchored(self, part: Part) -> Part:
        """For a part whose state the project's memory has just worked out."""
        return part if part.state else replace(part, anchor=self._digest(part))

    def rechecked(self, part: Part) -> Part:
        if part.repo != self._repo or not part.anchor.startswith(_ANCHOR_FORM):
            return part
        digest = self._digest(part)
        return replace(part, state="" if digest == part.anchor else "changed" if digest else "gone")

    def _digest(self, part: Part) -> str:
        """Of the named definitions, or of whole files where none is named. "" if none is there."""
        names = {name for entry in part.entries for name in entry.symbols}
        files = [self._files[path] for path in part.files if path in self._files]
        symbols = [s for file in files for s in file.symbols if not s.flags & HIDDEN]
        named = [s.content for s in symbols if s.qualified in names or s.name in names]
        content: object = named or [file.digest for file in files]
        return (
            _ANCHOR_FORM + hashlib.sha256(repr(content).encode()).hexdigest()[:16] if files else ""
        )


def _part(repo: str, module: str, origin: str, key: str, at: str, state: str, entry: Entry) -> Part:
    return Part(
        repo=repo,
        module_id=module or module_of(next(iter(entry.source_files), "")),
        origin=origin,
        key=key,
        timestamp=timestamp(seconds_of(at)),
        files=entry.source_files,
        kinds=kinds_of(entry.source_files),
        state=state if state in _DOUBTFUL else "",
        entries=(entry,),
    )
