"""Revising a memo. Each action adds a version, and only erasing deletes the earlier ones."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from codecairn.base.errors import IndexBuilding, InvalidArgument, NotFound, for_reader
from codecairn.base.status import Progress
from codecairn.memory import knowledge_entries, rows
from codecairn.memory.anchors.attaching import anchor_at, anchor_to
from codecairn.memory.anchors.trackers import Trackers
from codecairn.memory.anchors.tracking import Tracker, standing_of
from codecairn.memory.store.journal import TO_PURGE, MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.provider import StoreProvider
from codecairn.memory.store.records import RECORD_FORMAT, Anchor, Record
from codecairn.memory.values import Revised
from codecairn.memory.writing import MemoItem, Writer, opening_of, revised

Action = Literal["correct", "confirm", "supersede", "retract", "erase", "history"]


class Change(NamedTuple):
    """An empty text leaves a field as it is."""

    category: str = ""
    entity: str = ""
    act: str = ""
    path: str = ""
    content: str = ""
    reason: str = ""


NO_CHANGE = Change()


def revise(
    stores: StoreProvider,
    trackers: Trackers,
    memo_id: str,
    action: Action,
    change: Change,
    progress: Progress,
) -> Revised:
    store, location, notes = stores.readable(), stores.location, []
    old = now = _find(store, memo_id)
    assert store is not None
    if action != "history":
        store = stores.writable()
        while True:
            # The index is let go before the write, which may have to wait for another process.
            with trackers.holding(store, progress, action not in ("retract", "erase")) as tracker:
                versions = _Revision(tracker, location, change).versions(old, action)
            with store.write():
                if (present := _find(store, memo_id)) == old:
                    store.add(versions)
                    if action == "erase":
                        store.remember(TO_PURGE, old.id)
                    break
            old = present
        now = versions[-1] if versions else old
        notes += stores.saved(store)
    with trackers.holding(store, progress, bool(now.anchors)) as tracker:
        # Catching up with the code may have anchored a memo that was waiting.
        now = store.record(now.id) or now
        standing = standing_of(tracker, now)
    if action == "erase":
        notes += _other_copies(store, old)
    elif action in ("correct", "confirm") and standing.state == "changed":
        notes.append("Its code has changed; confirm it if it is now true.")
    return Revised(
        memo=rows.memo_row(now, standing, location),
        replaces=old.id if now.id != old.id else "",
        history=tuple(rows.revisions(store.history(old.id))),
        notes=tuple(notes),
    )


def _find(store: MemoStore | None, memo_id: str) -> Record:
    record = store.record(memo_id.strip()) if store else None
    if record is None or record.kind == "known_fact":
        step = for_reader(
            "Take its id from system_recall.",
            shell="Take its id from `codecairn recall`.",
            editor="It may belong to another project.",
        )
        raise NotFound(f"There is no memo {memo_id[:40]!r}", step)
    return record


def _other_copies(store: MemoStore, erased: Record) -> Iterator[str]:
    """Notes on where an erasure cannot reach."""
    yield (
        "Commits, other people's clones and built knowledge files that hold the text keep it: "
        "share a new export, and build again. If it was a secret, change it."
    )
    if erased.origin:
        yield "MPM-Coding's own files, from which it was imported, are unchanged."
    successor = store.record(erased.superseded_by)
    if successor and successor.entity == opening_of(erased.content):
        yield f"{successor.id} superseded it, and has its first line as its entity."


class _Revision:
    def __init__(self, tracker: Tracker | None, location: Location, change: Change) -> None:
        self._tracker = tracker
        self._location = location
        self._reason = change.reason.strip()
        self._writer = Writer(location)
        self._title: dict[str, Any] = {}
        given = change._asdict()
        del given["reason"]
        self._fields: dict[str, Any] = {name: text for name, text in given.items() if text.strip()}
        if "path" in self._fields:
            self._fields["path"] = location.stored(given["path"])

    def versions(self, old: Record, action: Action) -> list[Record]:
        if action == "erase":
            return [] if old.status == "erased" else [self._erasure(old)]
        if old.status == "erased":
            raise InvalidArgument(f"{old.id} was erased", "Write a new memo instead.")
        if (
            "content" in self._fields
            and old.kind == "memo"
            and old.entity == opening_of(old.content)
        ):
            # It was given no entity, and the old text must not live on as one.
            self._title = {"entity": opening_of(self._fields["content"])}
        if action == "retract":
            done = old.status == "retracted"
            return [] if done else [self._next(old, action, status="retracted")]
        if old.status == "superseded":
            raise InvalidArgument(
                f"{old.id} was superseded", f"Revise {old.superseded_by} instead."
            )
        if action == "confirm" and old.status == "retracted" and not self._fields:
            # This undoes the retraction, and says nothing about code that has changed meanwhile.
            return [self._next(old, action, status="active")]
        if action == "confirm":
            anchors = self._present_anchors(old)
            if not anchors and standing_of(self._tracker, old).state == "gone":
                raise InvalidArgument(
                    f"The code of {old.id} is gone",
                    "Give it the entity and path of other code, or retract it.",
                )
            fields = {
                **self._title,
                **self._fields,
                "anchors": anchors or old.anchors,
                "status": "active",
            }
            return [self._next(old, action, **fields)]
        if old.status == "retracted":
            raise InvalidArgument(f"{old.id} was retracted", "Confirm it to bring it back.")
        return self._corrected(old) if action == "correct" else self._superseded(old)

    def _erasure(self, old: Record) -> Record:
        blank = Record(
            format=RECORD_FORMAT,
            id=old.id,
            kind=old.kind,
            time=old.time,
            category="",
            content="",
            revision=old.revision,
        )
        # The reason is not kept either: it may well quote the text.
        return revised(blank, "erase", status="erased", revised_by=self._writer.author)

    def _corrected(self, old: Record) -> list[Record]:
        if not self._fields:
            raise InvalidArgument(
                "There is nothing to correct",
                "Give new content, or a category, act, entity or path.",
            )
        anchors = self._present_anchors(old) if self._points_elsewhere(old) else old.anchors
        if replace(old, anchors=anchors, **self._fields) == old:
            return []
        return [self._next(old, "correct", anchors=anchors, **self._title | self._fields)]

    def _superseded(self, old: Record) -> list[Record]:
        if old.kind != "memo":
            raise InvalidArgument(f"{old.id} is a fact", "Retract it, and record a new one.")
        if "content" not in self._fields:
            raise InvalidArgument("The new `content` is missing", "Give the new memo's text.")
        kept = {name: getattr(old, name) for name in ("category", "entity", "act", "path")}
        new = self._writer.memo(MemoItem(content=self._fields["content"]))
        new = replace(
            new, anchors=self._present_anchors(old), **(kept | self._title | self._fields)
        )
        return [self._next(old, "supersede", status="superseded", superseded_by=new.id), new]

    def _present_anchors(self, old: Record) -> tuple[Anchor, ...]:
        """On the code as it is now: where the change points, else where the old anchors lead."""
        tracker, location = self._tracker, self._location
        if old.anchors and not (tracker and tracker.complete):
            raise IndexBuilding("The index is not ready, so the code cannot be read", "Try again.")
        if self._points_elsewhere(old) or not (old.anchors and tracker):
            if old.kind == "fact":
                return knowledge_entries.anchors_of(old.symbols, old.files, tracker, location)
            return self._named_anchors(old)
        found: list[Anchor] = []
        for anchor in old.anchors:
            if symbol := tracker.symbol_of(anchor.key):
                found += anchor_at(tracker, symbol).anchors
            elif (standing := tracker.standing(anchor.key)).line:
                found += anchor_to(tracker, location, "", location.prefix + standing.file).anchors
        return tuple(found)

    def _named_anchors(self, old: Record) -> tuple[Anchor, ...]:
        now = standing_of(self._tracker, old)
        entity = self._fields.get("entity", now.symbol or old.entity)
        if "path" in self._fields:
            return anchor_to(self._tracker, self._location, entity, self._fields["path"]).anchors
        # The new entity may be in another file than the old one.
        paths = (self._location.prefix + now.file if now.file else old.path, "")
        found = [anchor_to(self._tracker, self._location, entity, path).anchors for path in paths]
        return next((each for each in found if each and each[0].look.name), found[0])

    def _points_elsewhere(self, old: Record) -> bool:
        named = [name for name in ("entity", "path") if name in self._fields]
        return old.kind == "memo" and any(self._fields[n] != getattr(old, n) for n in named)

    def _next(self, old: Record, action: str, **changes: Any) -> Record:
        return revised(old, action, reason=self._reason, revised_by=self._writer.author, **changes)
