"""Records as answers show them."""

from datetime import UTC, datetime
from itertools import pairwise

from codecairn.base.wording import shortened
from codecairn.memory.anchors.tracking import Standing, standing_of
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Record, seconds_of
from codecairn.memory.values import MemoBrief, MemoRow, RecordedKnowledge, Revision

_BRIEF_LENGTH = 300
_COMMIT_LENGTH = 10
_REVISED_FIELDS = ("category", "entity", "act", "path", "content")


def memo_row(record: Record, standing: Standing, location: Location) -> MemoRow:
    return MemoRow(
        id=record.id,
        category=record.category,
        entity=record.entity,
        act=record.act,
        path=location.shown(record.path) or "-",
        content=record.content,
        timestamp=timestamp(record.time),
        state=standing.state,
        symbol=standing.symbol,
        file=standing.file,
        line=standing.line,
        author=record.author,
        branch=record.branch,
        commit=record.commit[:_COMMIT_LENGTH],
        status=record.status,
        superseded_by=record.superseded_by,
    )


def brief(record: Record, standing: Standing) -> MemoBrief:
    return MemoBrief(
        id=record.id,
        category=record.category,
        content=shortened(record.content, _BRIEF_LENGTH),
        state=standing.state,
        timestamp=timestamp(record.time),
        act=shortened(record.act, _BRIEF_LENGTH),
        symbol=standing.symbol,
        file=standing.file,
        line=standing.line,
    )


def brief_as_written(record: Record, location: Location) -> MemoBrief:
    """For when there is no index: it names the code as it was when the memo was written."""
    standing = standing_of(None, record)
    if record.anchors:
        look = record.anchors[0].look
        standing = standing._replace(symbol=look.name, file=location.local(look.path) or "")
    return brief(record, standing)


def revisions(versions: list[Record]) -> list[Revision]:
    """Newest first, each with the text that it replaced."""
    found = [
        Revision(
            action=new.action,
            timestamp=timestamp(new.revised),
            author=new.revised_by,
            reason=new.reason,
            was={f: getattr(old, f) for f in _REVISED_FIELDS if getattr(old, f) != getattr(new, f)},
        )
        for old, new in pairwise(versions)
    ]
    return found[::-1]


def recorded_knowledge(record: Record, location: Location) -> RecordedKnowledge:
    return RecordedKnowledge(
        id=record.id,
        timestamp=timestamp(record.time),
        category=record.category,
        summary=record.act,
        detail=record.content,
        confidence=record.confidence,
        files=tuple(map(location.shown, record.files)),
        symbols=record.symbols,
        module=record.entity,
        author=record.author,
        commit=record.commit,
    )


def timestamp(time: str) -> str:
    """To the second, in UTC, and saying so."""
    return datetime.fromtimestamp(seconds_of(time), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
