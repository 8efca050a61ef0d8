"""A project's memory as one object: what the tools, the editor and the command line call."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec.json import encode
from msgspec.structs import replace

from codecairn.base.errors import CodecairnError, InvalidArgument, StorageFailed, for_reader
from codecairn.base.status import Progress, no_progress
from codecairn.base.wording import one_line
from codecairn.facts.symbols import Symbol
from codecairn.index.live import Index
from codecairn.index.view import View
from codecairn.memory import briefing, knowledge_entries, recall, relevant, revising, rows
from codecairn.memory import values as memos
from codecairn.memory.anchors.attaching import anchor_all, attachment
from codecairn.memory.anchors.trackers import Trackers
from codecairn.memory.anchors.tracking import Tracker, standing_of
from codecairn.memory.categories import topic_of
from codecairn.memory.known_facts.book import KnownFacts
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.provider import StoreProvider
from codecairn.memory.store.records import Record, digest
from codecairn.memory.store.search import Query
from codecairn.memory.transfer import Transfer
from codecairn.memory.values import FactStatus, MemoRow
from codecairn.memory.writing import Language, MemoItem, Writer, check_items

T = TypeVar("T")

log = logging.getLogger(__name__)

_MOST_FACTS_BESIDE_CODE = 5
_NO_INDEX = "The index is not ready, so memos were not checked against the code."


class Memory:
    """Thread-safe. Methods that take a `View` are for callers that hold the index."""

    def __init__(self, root: Path, index: Index, on_change: Callable[[], None]) -> None:
        self.stores = StoreProvider(root)
        self._root = root
        self._on_change = on_change
        self._known = KnownFacts(root, self.stores)
        self._trackers = Trackers(index, self.stores)
        self.transfer = Transfer(self.stores, self._trackers, on_change)

    def relevant_to(
        self, view: View, symbols: Sequence[Symbol], files: Iterable[str] = (), limit: int = 5
    ) -> memos.Relevant:
        """The few memos and active known facts on some code. Never raises."""
        return self._never_failing(
            lambda: self._relevant(view, list(symbols), list(files), limit), _only_a_note
        )

    def briefing(self, view: View | None = None, task: str = "") -> memos.Relevant:
        """The project's rules and the memos that matter most, to a task if given. Never raises.

        Without a view it needs no index, and memos on code are `unverified`.
        """
        return self._never_failing(lambda: self._briefing(view, task), _only_a_note)

    def in_file(self, view: View, path: str) -> list[MemoRow]:
        """A file's memos, by line. Never raises."""

        def work() -> list[MemoRow]:
            tracker = self._trackers.if_anchored(view, self.stores.peek())
            return relevant.memos_in(tracker, path) if tracker else []

        return self._never_failing(work, lambda _: [])

    def anchors_on(self, view: View, symbols: Iterable[Symbol]) -> dict[Symbol, set[str]]:
        """The keys of the anchors on each of these that has any, for `carry`. Never raises."""

        def work() -> dict[Symbol, set[str]]:
            tracker = self._trackers.if_anchored(view, self.stores.peek())
            return {s: {*keys} for s in symbols if tracker and (keys := tracker.on_symbol(s))}

        return self._never_failing(work, lambda _: {})

    def carry(self, view: View, anchors: Mapping[Symbol, set[str]]) -> None:
        """After a rename, put anchors on these definitions with no guessing. Never raises."""

        def work() -> None:
            if tracker := self._trackers.if_anchored(view, self.stores.peek()):
                for symbol, keys in anchors.items():
                    tracker.carry(keys, symbol)

        self._never_failing(work, lambda _: None)
        self._on_change()

    def add(
        self,
        items: Sequence[MemoItem],
        language: Language | None = None,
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
            added, notes = self._known.observe(texts) if texts else ([], [])
        except CodecairnError as error:
            if not items:
                raise
            added, notes = [], [f"The memos are saved, but not the observations. {error}"]
        self._on_change()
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
        query = Query(words, topic_of(category), self.stores.location.prefix, limit, offset)
        return self._safely(lambda: self._recall(query, progress))

    def revise(
        self,
        memo_id: str,
        action: revising.Action,
        change: revising.Change = revising.NO_CHANGE,
        progress: Progress = no_progress,
    ) -> memos.Revised:
        result = self._safely(
            lambda: revising.revise(self.stores, self._trackers, memo_id, action, change, progress)
        )
        if action != "history":
            self._on_change()
        return result

    def set_known_fact(
        self,
        text: str,
        status: FactStatus,
        kind: str = "",
        scope: str = "",
        progress: Progress = no_progress,
    ) -> memos.KnownFactSet:
        """An empty `kind` or `scope` leaves that of an existing row as it is."""
        result = self._safely(lambda: self._known.set(text, status, kind, scope))
        try:
            self._safely(lambda: self._follow_scopes(progress))
        except CodecairnError as error:
            note = f"It is saved, but will not follow its code through a move. {error}"
            result = replace(result, notes=(*result.notes, note))
        self._on_change()
        return result

    def timeline(
        self, open_browser: bool = True, progress: Progress = no_progress
    ) -> memos.TimelineWritten:
        from codecairn.memory import timeline

        shown, notes = self.timeline_memos(progress)
        path = timeline.write(self._root, shown)
        self.stores.note_copy(path)
        return memos.TimelineWritten(
            file=str(path),
            total_memos=len(shown),
            opened=open_browser and timeline.show(path),
            notes=(*notes, *self.stores.notices()),
        )

    def timeline_memos(self, progress: Progress = no_progress) -> tuple[list[MemoRow], list[str]]:
        """Every active memo, newest first, and notes."""
        return self._safely(lambda: self._all_memos(lambda record: True, progress))

    def lessons(self, progress: Progress = no_progress) -> list[MemoRow]:
        """Every active decision and pitfall, newest first."""

        def is_lesson(record: Record) -> bool:
            return topic_of(record.category) in ("decision", "pitfall")

        return self._safely(lambda: self._all_memos(is_lesson, progress))[0]

    def record_knowledge(
        self, new: Sequence[memos.NewKnowledge], progress: Progress = no_progress
    ) -> list[str]:
        """Recording an entry with the same module, category and summary again replaces it."""

        def work() -> list[str]:
            store = self.stores.writable()
            writer = Writer(self.stores.location)
            with self._trackers.holding(store, progress) as tracker:
                records = [
                    knowledge_entries.record_of(f, writer, tracker, self.stores.location)
                    for f in new
                ]
            ids = knowledge_entries.put(store, records)
            self.stores.saved(store)
            self._on_change()
            return ids

        return self._safely(work)

    def knowledge_entries(self) -> list[memos.RecordedKnowledge]:
        """The active recorded entries, newest first. Needs no index."""
        location = self.stores.location
        found: list[Record] = self._stored(lambda store: store.active("fact"), [])
        return [rows.recorded_knowledge(r, location) for r in found if location.concerns(r.root)]

    def knowledge_states(
        self, ids: Iterable[str], progress: Progress = no_progress
    ) -> dict[str, memos.MemoState]:
        """Whether the code of each of these entries has changed, by id."""
        wanted = list(ids)

        def states(store: MemoStore) -> dict[str, memos.MemoState]:
            found = list(filter(None, map(store.record, wanted)))
            with self._trackers.holding(store, progress, any(r.anchors for r in found)) as tracker:
                return {record.id: standing_of(tracker, record).state for record in found}

        return self._stored(states, {})

    def withdrawn_ids(self) -> set[str]:
        """The ids of the memos and knowledge entries that were retracted, superseded or erased."""
        return self._stored(MemoStore.withdrawn, set())

    def close(self) -> None:
        self.stores.close()

    def _add(
        self, items: Sequence[MemoItem], language: Language | None, progress: Progress
    ) -> memos.Stored:
        store, location = self.stores.writable(), self.stores.location
        writer = Writer(location)
        drafts = [writer.memo(item, language) for item in items]
        subjects = [(draft.path, item.subject) for draft, item in zip(drafts, items, strict=True)]
        with self._trackers.holding(store, progress, any(map(any, subjects))) as tracker:
            anchorings = anchor_all(tracker, location, subjects)
        records = [replace(d, anchors=a.anchors) for d, a in zip(drafts, anchorings, strict=True)]
        kept = store.add_once(
            digest(location.prefix, language or "", encode(items).decode()), records
        )
        notes = [*self.stores.saved(store), *self.stores.notices()]
        if kept != records:
            notes.append("The same call was made within the last minute, so nothing was added.")
        return memos.Stored(
            ids=tuple(record.id for record in kept),
            anchors=tuple(
                attachment(r.id, a, location) for r, a in zip(kept, anchorings, strict=True)
            ),
            notes=tuple(notes),
        )

    def _follow_scopes(self, progress: Progress) -> None:
        if self._known.to_follow(self.stores.peek()):
            store = self.stores.writable()
            with self._trackers.holding(store, progress) as tracker:
                if tracker and tracker.complete:
                    self._known.follow(tracker)

    def _recall(self, query: Query, progress: Progress) -> memos.Recalled:
        store = self.stores.readable()
        shown: list[MemoRow] = []
        total, notes = 0, list[str]()
        if store is None:
            lost = self._known.scopes(None, None).lost(None)
        else:
            # Following moves first lets a memo be found by its code's new name.
            with self._trackers.holding(store, progress, bool(store.version().tracks)) as tracker:
                found, total = store.search(query)
                shown, notes = self._rows(tracker, found)
                lost = self._known.scopes(store, tracker).lost(tracker)
        known, fact_notes = recall.facts_for(query.keywords, self._known.facts(store))
        notes += [*fact_notes, *self._known.warnings()]
        if astray := sorted({f.scope for f in known if f.scope.rstrip("*/") in lost}):
            notes.append(f"These known facts' scopes lead nowhere; mend them: {', '.join(astray)}.")
        end = query.offset + len(shown)
        return memos.Recalled(
            known_facts=() if query.offset else known,
            memos=tuple(shown),
            total=total,
            next_offset=end if end < total else 0,
            notes=(*self.stores.notices(), *notes),
        )

    def _all_memos(
        self, wanted: Callable[[Record], bool], progress: Progress
    ) -> tuple[list[MemoRow], list[str]]:
        if (store := self.stores.readable()) is None:
            return [], []
        concerns = self.stores.location.concerns
        found = [r for r in store.active("memo") if wanted(r) and concerns(r.path or r.root)]
        with self._trackers.holding(
            store, progress, any(record.anchors for record in found)
        ) as tracker:
            return self._rows(tracker, found)

    def _rows(
        self, tracker: Tracker | None, found: list[Record]
    ) -> tuple[list[MemoRow], list[str]]:
        location = self.stores.location
        # File by file, so that each is split into tokens once.
        by_file = sorted(found, key=lambda record: [a.look.path for a in record.anchors])
        standings = {record.id: standing_of(tracker, record) for record in by_file}
        unchecked = not (tracker and tracker.complete) and any(r.anchors for r in found)
        shown = [rows.memo_row(record, standings[record.id], location) for record in found]
        return shown, [_NO_INDEX] if unchecked else []

    def _relevant(
        self, view: View, symbols: list[Symbol], files: list[str], limit: int
    ) -> memos.Relevant:
        store = self.stores.peek()
        # A row that was typed or pulled is followed from the first question. Without git, making
        # a store for that would put a folder into the project.
        if (
            view.complete
            and self._known.to_follow(store)
            and (store or self.stores.location.in_git)
        ):
            with suppress(StorageFailed):
                store = store or self.stores.writable()
                self._known.follow(self._trackers.of(view, store))
        tracker = self._trackers.if_anchored(view, store)
        found, total = relevant.memos_on(tracker, symbols, files, limit) if tracker else ((), 0)
        known = self._known.scopes(store, tracker).on(view.graph, symbols, files, tracker)
        shown = known[:_MOST_FACTS_BESIDE_CODE]
        counts = {"memos": total - len(found), "known facts": len(known) - len(shown)}
        more = " and ".join(f"{count} more {name}" for name, count in counts.items() if count)
        where = for_reader("system_recall", shell="`codecairn recall`", editor="the timeline")
        notes = [f"This code has {more}: see {where}."] if more else []
        return memos.Relevant(found, tuple(shown), (*notes, *self._known.failure()))

    def _briefing(self, view: View | None, task: str) -> memos.Relevant:
        store = self.stores.peek()
        tracker = self._trackers.if_anchored(view, store) if view else None
        found = briefing.chief_memos(store, self.stores.location.prefix, task) if store else []
        facts = briefing.project_facts(self._known.facts(store), task)
        left = len(facts) - briefing.MOST_FACTS
        notes = [f"{left} more known facts are in known-facts.md."] if left > 0 else []
        return memos.Relevant(
            tuple(
                rows.brief(record, standing_of(tracker, record))
                if tracker
                else rows.brief_as_written(record, self.stores.location)
                for record in found
            ),
            tuple(facts[: briefing.MOST_FACTS]),
            (*notes, *self._known.failure()),
        )

    def _stored(self, ask: Callable[[MemoStore], T], otherwise: T) -> T:
        return self._safely(lambda: ask(store) if (store := self.stores.peek()) else otherwise)

    def _safely(self, work: Callable[[], T]) -> T:
        return self.stores.surviving_damage(work)

    def _never_failing(self, work: Callable[[], T], instead: Callable[[str], T]) -> T:
        """An answer about code must come even if its memos cannot. `instead` is told why not."""
        try:
            return self._safely(work)
        except CodecairnError as error:
            return instead(f"Memos could not be read. {error}")
        except Exception:
            log.exception("memos could not be read")
            return instead("Memos could not be read; the cause is in the log.")


def _only_a_note(note: str) -> memos.Relevant:
    return memos.Relevant(notes=(note,))
