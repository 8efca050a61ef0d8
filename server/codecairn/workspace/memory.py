"""A project's memory as one object: what the tools, the editor and the command line call."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from msgspec.json import encode
from msgspec.structs import replace

from codecairn.index.view import View
from codecairn.memory import bearing, facts, known_facts, recall, revising, rows
from codecairn.memory.anchoring import anchor_all, attachment
from codecairn.memory.keeper import Keeper
from codecairn.memory.mpm import as_known_fact
from codecairn.memory.records import Language, MemoItem, Writer, check_items
from codecairn.memory.tracking import Tracker, standing_of
from codecairn.model import memos
from codecairn.model.categories import topic_of
from codecairn.model.errors import CodecairnError, InvalidArgument
from codecairn.model.facts import Symbol
from codecairn.model.memos import FactStatus, KnownFact, MemoRow
from codecairn.model.records import Record, digest
from codecairn.model.status import Progress, no_progress
from codecairn.model.wording import one_line
from codecairn.store.memo_search import Query
from codecairn.store.memo_store import MemoStore, Version
from codecairn.workspace.workspace import Workspace

T = TypeVar("T")

log = logging.getLogger(__name__)

_MOST_FACTS_BESIDE_CODE = 5
_NO_INDEX = "The index is not ready, so memos were not checked against the code."


def memory_of(workspace: Workspace) -> "Memory":
    return workspace.part(Memory)


class Memory:
    """Thread-safe. Methods that take a `View` are for callers that hold the index."""

    def __init__(self, workspace: Workspace) -> None:
        self.keeper = Keeper(workspace.root)
        self._workspace = workspace
        self._file = known_facts.KnownFactsFile(workspace.root)
        self._tracker: Tracker | None = None
        self._scopes: tuple[object, object, bearing.FactScopes] | None = None

    @property
    def folder(self) -> Path:
        """For what must outlast the index. It need not exist."""
        return self.keeper.location.folder

    def bearing_on(
        self, view: View, symbols: Sequence[Symbol], files: Iterable[str] = (), limit: int = 5
    ) -> memos.Bearing:
        """The few memos and active known facts on some code. Never raises."""
        try:
            return self._safely(lambda: self._bearing(view, list(symbols), list(files), limit))
        except Exception as error:
            return memos.Bearing(notes=(self._failure(error),))

    def in_file(self, view: View, path: str) -> list[MemoRow]:
        """A file's memos, by line. Never raises."""

        def work() -> list[MemoRow]:
            tracker = self._if_anchored(view, self.keeper.untouched())
            return bearing.memos_in(tracker, path) if tracker else []

        try:
            return self._safely(work)
        except Exception as error:
            self._failure(error)
            return []

    def add(
        self,
        items: Sequence[MemoItem],
        language: Language = "en",
        observations: Sequence[str] = (),
        progress: Progress = no_progress,
    ) -> memos.Stored:
        """Store a batch, whole or not at all, and add the observations as candidate facts."""
        texts = list(filter(None, map(one_line, observations)))
        if not (items or texts):
            raise InvalidArgument("`items` is empty", "Pass at least one item with `content`.")
        check_items(items)
        stored = memos.Stored(ids=())
        if items:
            stored = self._safely(lambda: self._add(items, language, progress))
        try:
            added, notes = self._observe(texts) if texts else ([], [])
        except CodecairnError as error:
            if not items:
                raise
            added, notes = [], [f"The memos are saved, but not the observations. {error}"]
        self._workspace.announce("memory")
        return replace(stored, known_facts=tuple(added), notes=(*stored.notes, *notes))

    def recall(
        self,
        keywords: str = "",
        category: str = "",
        limit: int = 20,
        offset: int = 0,
        progress: Progress = no_progress,
    ) -> memos.Recalled:
        words = recall.keywords_of(keywords)
        query = Query(words, topic_of(category), self.keeper.location.prefix, limit, offset)
        return self._safely(lambda: self._recall(query, progress))

    def revise(
        self,
        memo_id: str,
        action: revising.Action,
        change: revising.Change = revising.NO_CHANGE,
        progress: Progress = no_progress,
    ) -> memos.Revised:
        def work() -> memos.Revised:
            store = self.keeper.readable()
            revising.find(store, memo_id)
            assert store is not None
            if action != "history":
                store = self.keeper.writable()
            with self._tracking(store, progress) as tracker:
                result = revising.revise(
                    store, tracker, self.keeper.location, memo_id, action, change
                )
            return replace(result, notes=(*result.notes, *self.written(store)))

        return self._safely(work)

    def set_known_fact(
        self, text: str, status: FactStatus, kind: str = "", scope: str = ""
    ) -> memos.FactSet:
        """An empty `kind` or `scope` leaves that of an existing row as it is."""
        if not (text := one_line(text)):
            raise InvalidArgument("`text` is empty", "Pass the fact, in one sentence.")
        given = {"status": status, "type": one_line(kind), "scope": scope.strip()}
        given = {name: value for name, value in given.items() if value}
        if "scope" in given:
            given["scope"] = known_facts.checked_scope(self._workspace.root, scope)
        new = KnownFact(status=status, type="observation", text=text, scope="project")
        older = self._safely(lambda: self._older_facts(self.keeper.untouched()))
        base = next((f for f in older if known_facts.key_of(f) == known_facts.key_of(new)), new)
        row, outcome, notes = self._file.set(replace(base, **given), list(given))
        self._workspace.announce("memory")
        return memos.FactSet(
            status=row.status,
            type=row.type,
            text=row.text,
            scope=row.scope,
            outcome=outcome,
            notes=(*notes, *self._file.read().warnings[:3]),
        )

    def timeline(
        self, open_browser: bool = True, progress: Progress = no_progress
    ) -> memos.TimelineWritten:
        from codecairn.memory import timeline

        shown, notes = self._safely(lambda: self._all_memos(lambda record: True, progress))
        path = timeline.write(self._workspace.root, shown)
        return memos.TimelineWritten(
            file=str(path),
            total_memos=len(shown),
            opened=open_browser and timeline.show(path),
            notes=(*notes, *self.keeper.notices()),
        )

    def lessons(self, progress: Progress = no_progress) -> list[MemoRow]:
        """Every active decision and pitfall, newest first."""

        def is_lesson(record: Record) -> bool:
            return topic_of(record.category) in ("decision", "pitfall")

        return self._safely(lambda: self._all_memos(is_lesson, progress))[0]

    def record_facts(
        self, new: Sequence[memos.NewFact], progress: Progress = no_progress
    ) -> list[str]:
        """Recording a fact with the same module, category and summary again replaces it."""

        def work() -> list[str]:
            store = self.keeper.writable()
            writer = Writer(self.keeper.location)
            with self._tracking(store, progress) as tracker:
                records = [facts.record_of(f, writer, tracker, self.keeper.location) for f in new]
            facts.put(store, records)
            self.written(store)
            return [record.id for record in records]

        return self._safely(work)

    def facts(self) -> list[memos.RecordedFact]:
        """The active recorded facts, newest first. Needs no index."""
        location = self.keeper.location
        found: list[Record] = self._stored(lambda store: store.active("fact"), [])
        return [rows.recorded_fact(r, location) for r in found if location.concerns(r.root)]

    def fact_states(
        self, ids: Iterable[str], progress: Progress = no_progress
    ) -> dict[str, memos.MemoState]:
        wanted = list(ids)

        def states(store: MemoStore) -> dict[str, memos.MemoState]:
            found = list(filter(None, map(store.record, wanted)))
            with self._tracking(store, progress, any(r.anchors for r in found)) as tracker:
                return {record.id: standing_of(tracker, record).state for record in found}

        return self._stored(states, {})

    def withdrawn_ids(self) -> set[str]:
        """Of the memos and facts that were retracted or superseded."""
        return self._stored(MemoStore.withdrawn, set())

    def take_note_of_code(self, progress: Progress = no_progress) -> None:
        """Find imported anchors now, so that they can be followed from the next edit on."""
        if store := self.keeper.readable():
            with self._tracking(store, progress, bool(store.version().tracks)):
                pass

    def written(self, store: MemoStore) -> list[str]:
        """Back up and announce a write. Returns notes."""
        notes = self.keeper.saved(store)
        self._workspace.announce("memory")
        return notes

    def close(self) -> None:
        self.keeper.close()

    def _add(
        self, items: Sequence[MemoItem], language: Language, progress: Progress
    ) -> memos.Stored:
        store, location = self.keeper.writable(), self.keeper.location
        writer = Writer(location)
        drafts = [writer.memo(item, language) for item in items]
        subjects = [(draft.path, item.subject) for draft, item in zip(drafts, items, strict=True)]
        with self._tracking(store, progress, any(map(any, subjects))) as tracker:
            anchorings = anchor_all(tracker, location, subjects)
        records = [replace(d, anchors=a.anchors) for d, a in zip(drafts, anchorings, strict=True)]
        kept = store.add_once(digest(location.prefix, language, encode(items).decode()), records)
        notes = [*self.keeper.saved(store), *self.keeper.notices()]
        if kept != records:
            notes.append("The same call was made within the last minute, so nothing was added.")
        return memos.Stored(
            ids=tuple(record.id for record in kept),
            anchors=tuple(
                attachment(r.id, a, location) for r, a in zip(kept, anchorings, strict=True)
            ),
            notes=tuple(notes),
        )

    def _observe(self, texts: list[str]) -> tuple[list[KnownFact], list[str]]:
        new = (
            KnownFact(status="candidate", type="observation", text=text, scope="project")
            for text in texts
        )
        older = self._older_facts(self.keeper.untouched())
        return self._file.add(known_facts.without_repeats(new, older))

    def _recall(self, query: Query, progress: Progress) -> memos.Recalled:
        store = self.keeper.readable()
        shown: list[MemoRow] = []
        total, notes = 0, list[str]()
        if store is not None:
            # Following moves first lets a memo be found by its code's new name.
            with self._tracking(store, progress, bool(store.version().tracks)) as tracker:
                found, total = store.search(query)
                shown, notes = self._rows(tracker, found)
        known, fact_notes = recall.facts_for(query.keywords, self._known_facts(store))
        end = query.offset + len(shown)
        return memos.Recalled(
            known_facts=() if query.offset else known,
            memos=tuple(shown),
            total=total,
            next_offset=end if end < total else 0,
            notes=(*self.keeper.notices(), *notes, *fact_notes, *self._file.read().warnings[:3]),
        )

    def _all_memos(
        self, wanted: Callable[[Record], bool], progress: Progress
    ) -> tuple[list[MemoRow], list[str]]:
        if (store := self.keeper.readable()) is None:
            return [], []
        concerns = self.keeper.location.concerns
        found = [r for r in store.active("memo") if wanted(r) and concerns(r.path or r.root)]
        with self._tracking(store, progress, any(record.anchors for record in found)) as tracker:
            return self._rows(tracker, found)

    def _rows(
        self, tracker: Tracker | None, found: list[Record]
    ) -> tuple[list[MemoRow], list[str]]:
        location = self.keeper.location
        # File by file, so that each is split into tokens once.
        by_file = sorted(found, key=lambda record: [a.look.path for a in record.anchors])
        standings = {record.id: standing_of(tracker, record) for record in by_file}
        unchecked = not (tracker and tracker.complete) and any(r.anchors for r in found)
        shown = [rows.memo_row(record, standings[record.id], location) for record in found]
        return shown, [_NO_INDEX] if unchecked else []

    def _bearing(
        self, view: View, symbols: list[Symbol], files: list[str], limit: int
    ) -> memos.Bearing:
        store = self.keeper.untouched()
        tracker = self._if_anchored(view, store)
        found, total = bearing.memos_on(tracker, symbols, files, limit) if tracker else ((), 0)
        table, version = (
            self._file.read(),
            store and (tracker.version if tracker else store.version())[:2],
        )
        if not self._scopes or self._scopes[0] is not table or self._scopes[1] != version:
            scopes = bearing.FactScopes(self._known_facts(store))
            self._scopes = table, version, scopes
        known = self._scopes[2].on(view.graph, symbols, files)
        shown = known[:_MOST_FACTS_BESIDE_CODE]
        counts = {"memos": total - len(found), "known facts": len(known) - len(shown)}
        more = " and ".join(f"{count} more {name}" for name, count in counts.items() if count)
        notes = (f"This code has {more}: see system_recall.",) if more else ()
        return memos.Bearing(found, tuple(shown), notes)

    def _known_facts(self, store: MemoStore | None) -> list[KnownFact]:
        """A row of the file overrides an imported fact with the same text."""
        written = list(self._file.read().facts.values())
        older = self._older_facts(store)
        return written + known_facts.without_repeats(older, written) if older else written

    def _older_facts(self, store: MemoStore | None) -> list[KnownFact]:
        found = store.active("known_fact") if store else []
        return [as_known_fact(r) for r in found if r.root == self.keeper.location.prefix]

    @contextmanager
    def _tracking(
        self, store: MemoStore, progress: Progress, needed: bool = True
    ) -> Iterator[Tracker | None]:
        """Holds the index. The memory works without one, so its failure only gives None."""
        with ExitStack() as stack:
            view = None
            try:
                view = (
                    stack.enter_context(self._workspace.index.fresh(progress)) if needed else None
                )
            except CodecairnError as error:
                log.info("memory goes on without the index: %s", error)
            yield self._refreshed(view, store, store.version()) if view else None

    def _if_anchored(self, view: View, store: MemoStore | None) -> Tracker | None:
        version = store.version() if store else None
        return (
            self._refreshed(view, store, version) if store and version and version.tracks else None
        )

    def _refreshed(self, view: View, store: MemoStore, version: Version) -> Tracker:
        tracker = self._tracker
        if tracker is None or not tracker.serves(store, version, view.graph):
            listing = self._workspace.index.listing
            tracker = Tracker(store, self.keeper.location, view.graph, listing)
        # One that fails half-way is not kept.
        self._tracker = None
        tracker.refresh(version, view.complete)
        self._tracker = tracker
        if tracker.version.entries != version.entries:
            self.keeper.saved(store)
        return tracker

    def _stored(self, ask: Callable[[MemoStore], T], otherwise: T) -> T:
        return self._safely(lambda: ask(store) if (store := self.keeper.untouched()) else otherwise)

    def _safely(self, work: Callable[[], T]) -> T:
        return self.keeper.surviving_damage(work)

    def _failure(self, error: Exception) -> str:
        if isinstance(error, CodecairnError):
            return f"Memos could not be read. {error}"
        log.exception("memos could not be read")
        return "Memos could not be read; the cause is in the log."
