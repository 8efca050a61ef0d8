"""Memos, known facts and recorded knowledge entries, as answers show them."""

from typing import Literal

from msgspec import Struct

from codecairn.base.results import Result, Row

MemoState = Literal["current", "changed", "gone", "unverified", "unanchored"]
FactStatus = Literal["active", "candidate", "rejected"]


class MemoBrief(Row, frozen=True, kw_only=True):
    """A memo beside the code that it is about. Long content is cut; recall has all of it."""

    id: str
    category: str
    content: str
    state: MemoState
    timestamp: str
    act: str = ""
    symbol: str = ""  # the definition's present name; empty for a memo on a whole file
    file: str = ""
    line: int = 0


class MemoRow(Row, frozen=True, kw_only=True):
    """A whole memo. `entity` and `path` are as written; `symbol`, `file` and `line` as of now."""

    id: str
    category: str
    entity: str
    act: str
    path: str
    content: str
    timestamp: str
    state: MemoState
    symbol: str
    file: str = ""
    line: int = 0
    author: str = ""
    branch: str = ""
    commit: str = ""
    status: Literal["active", "superseded", "retracted", "erased"] = "active"
    superseded_by: str = ""


class KnownFact(Row, frozen=True, kw_only=True):
    """A row of `known-facts.md`."""

    status: FactStatus
    type: str
    text: str
    scope: str


class Attachment(Row, frozen=True, kw_only=True):
    """What a new memo was anchored to."""

    id: str
    to: Literal["symbol", "file", "nothing"]
    symbol: str = ""
    file: str = ""
    line: int = 0
    remark: str = ""


class Revision(Row, frozen=True, kw_only=True):
    action: str
    timestamp: str
    author: str = ""
    reason: str = ""
    was: dict[str, str] = {}  # noqa: RUF012


class Stored(Result, frozen=True, kw_only=True):
    ids: tuple[str, ...]
    anchors: tuple[Attachment, ...] = ()
    known_facts: tuple[KnownFact, ...] = ()


class Recalled(Result, frozen=True, kw_only=True):
    known_facts: tuple[KnownFact, ...]
    memos: tuple[MemoRow, ...]
    total: int


class Revised(Result, frozen=True, kw_only=True):
    memo: MemoRow
    replaces: str = ""
    history: tuple[Revision, ...] = ()


class KnownFactSet(Result, frozen=True, kw_only=True):
    status: FactStatus
    type: str
    text: str
    scope: str
    outcome: Literal["added", "changed", "unchanged"]


class TimelineWritten(Result, frozen=True, kw_only=True):
    file: str
    total_memos: int
    opened: bool


class Imported(Result, frozen=True, kw_only=True):
    """Counts of what was new."""

    memos: int
    revisions: int
    facts: int
    known_facts: int
    personas: int = 0


class Relevant(Struct, frozen=True):
    """What is remembered about some code. `notes` says when the lists are not the whole truth."""

    memos: tuple[MemoBrief, ...] = ()
    known_facts: tuple[KnownFact, ...] = ()
    notes: tuple[str, ...] = ()


class NewKnowledge(Struct, frozen=True, kw_only=True):
    """A statement about the code, for the knowledge base. Paths are relative to the root."""

    category: str
    summary: str
    detail: str = ""
    confidence: float = 1.0
    files: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    module: str = ""


class RecordedKnowledge(NewKnowledge, frozen=True, kw_only=True):
    id: str
    timestamp: str
    author: str = ""
    commit: str = ""
