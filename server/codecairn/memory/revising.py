"""Correcting, confirming, superseding and retracting. Each adds a version; none deletes one."""

from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from codecairn.base.errors import IndexBuilding, InvalidArgument, NotFound
from codecairn.memory import knowledge_entries, rows
from codecairn.memory.anchors.attaching import anchor_at, anchor_to
from codecairn.memory.anchors.tracking import Tracker, standing_of
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Anchor, Record
from codecairn.memory.values import Revised
from codecairn.memory.writing import MemoItem, Writer, revised

Action = Literal["correct", "confirm", "supersede", "retract", "history"]


class Change(NamedTuple):
    """An empty text leaves a field as it is."""

    category: str = ""
    entity: str = ""
    act: str = ""
    path: str = ""
    content: str = ""
    reason: str = ""


NO_CHANGE = Change()


def find(store: MemoStore | None, memo_id: str) -> Record:
    record = store.record(memo_id.strip()) if store else None
    if record is None or record.kind == "known_fact":
        raise NotFound(f"There is no memo {memo_id[:40]!r}", "Take its id from system_recall.")
    return record


def revise(
    store: MemoStore,
    tracker: Tracker | None,
    location: Location,
    memo_id: str,
    action: Action,
    change: Change = NO_CHANGE,
) -> Revised:
    old = now = find(store, memo_id)
    if action != "history":
        revision = _Revision(tracker, location, change)
        with store.write():
            old = find(store, memo_id)
            versions = revision.versions(old, action)
            store.add(versions)
        now = versions[-1] if versions else old
    if tracker:
        tracker.refresh(store.version(), tracker.complete)
    standing = standing_of(tracker, now)
    doubtful = action in ("correct", "confirm") and standing.state == "changed"
    return Revised(
        memo=rows.memo_row(now, standing, location),
        replaces=old.id if now.id != old.id else "",
        history=tuple(rows.revisions(store.history(old.id))),
        notes=("Its code has changed; confirm it if it is now true.",) if doubtful else (),
    )


class _Revision:
    def __init__(self, tracker: Tracker | None, location: Location, change: Change) -> None:
        self._tracker = tracker
        self._location = location
        self._reason = change.reason.strip()
        self._writer = Writer(location)
        given = change._asdict()
        del given["reason"]
        self._fields: dict[str, Any] = {name: text for name, text in given.items() if text.strip()}
        if "path" in self._fields:
            self._fields["path"] = location.stored(given["path"])

    def versions(self, old: Record, action: Action) -> list[Record]:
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
                    "Pass `entity` and `path` to attach it to other code, or retract it.",
                )
            fields = {**self._fields, "anchors": anchors or old.anchors, "status": "active"}
            return [self._next(old, action, **fields)]
        if old.status == "retracted":
            raise InvalidArgument(f"{old.id} was retracted", "Confirm it to bring it back.")
        return self._corrected(old) if action == "correct" else self._superseded(old)

    def _corrected(self, old: Record) -> list[Record]:
        if not self._fields:
            raise InvalidArgument(
                "There is nothing to correct", "Pass content, category, act, entity or path."
            )
        anchors = self._present_anchors(old) if self._points_elsewhere(old) else old.anchors
        if replace(old, anchors=anchors, **self._fields) == old:
            return []
        return [self._next(old, "correct", anchors=anchors, **self._fields)]

    def _superseded(self, old: Record) -> list[Record]:
        if old.kind != "memo":
            raise InvalidArgument(f"{old.id} is a fact", "Retract it, and call record_facts.")
        if "content" not in self._fields:
            raise InvalidArgument("The argument `content` is missing", "Pass the new memo's text.")
        kept = {name: getattr(old, name) for name in ("category", "entity", "act", "path")}
        new = self._writer.memo(MemoItem(content=self._fields["content"]), "en")
        new = replace(new, anchors=self._present_anchors(old), **(kept | self._fields))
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
