"""Knowledge entries that an agent recorded, kept and anchored as memos are."""

from collections.abc import Sequence

from msgspec.structs import replace

from codecairn.memory.anchors.attaching import anchor_to
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Anchor, Record, digest
from codecairn.memory.values import NewKnowledge
from codecairn.memory.writing import Writer


def record_of(
    fact: NewKnowledge, writer: Writer, tracker: Tracker | None, location: Location
) -> Record:
    files = tuple(filter(None, map(location.stored, fact.files)))
    identity = digest(location.prefix, fact.module, fact.category, fact.summary)
    return writer.record(
        "fact",
        f"f{identity[:12]}",
        category=fact.category,
        entity=fact.module,
        act=fact.summary,
        content=fact.detail,
        confidence=fact.confidence,
        files=files,
        symbols=fact.symbols,
        anchors=anchors_of(fact.symbols, files, tracker, location),
    )


def anchors_of(
    symbols: Sequence[str], files: Sequence[str], tracker: Tracker | None, location: Location
) -> tuple[Anchor, ...]:
    """One for each symbol that names a definition, and for each file that holds none of those."""
    found: list[Anchor] = []
    for symbol in symbols:
        places = (*files, "") if tracker else ("",)
        tried = (a for path in places for a in anchor_to(tracker, location, symbol, path).anchors)
        found += filter(None, [next((anchor for anchor in tried if anchor.look.name), None)])
    covered = {anchor.look.path for anchor in found}
    for path in files:
        if path not in covered:
            found += anchor_to(tracker, location, "", path).anchors
    return tuple(dict.fromkeys(found))


def put(store: MemoStore, records: Sequence[Record]) -> list[str]:
    """Add each record, as a new version if its id is taken and it differs. Returns their ids."""
    ids = []
    with store.write():
        for record in records:
            # An erased id is never used again.
            while (old := store.record(record.id)) and old.status == "erased":
                record = replace(record, id=f"f{digest(record.id)[:12]}")
            ids.append(record.id)
            if old is None:
                store.add([record])
            elif _substance(old) != _substance(record):
                revision = old.revision + 1
                signed = {"revised": record.time, "revised_by": record.author}
                store.add([replace(record, revision=revision, action="correct", **signed)])
    return ids


def _substance(record: Record) -> object:
    anchors = [anchor.key for anchor in record.anchors]
    return record.status, record.content, record.confidence, record.files, record.symbols, anchors
