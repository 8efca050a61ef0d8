"""A project's index as its users see it: started once, and fresh for every question."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import TypeVar

from codecairn.base.cancellation import give_way, stop_if_cancelled
from codecairn.base.database import Damaged
from codecairn.base.errors import CodecairnError, IndexBuilding, for_reader
from codecairn.base.status import IndexState, Progress, no_progress
from codecairn.facts.files import File, Packed, forget_unpacked
from codecairn.files.paths import is_within
from codecairn.files.settings import Settings
from codecairn.files.text import unix_lines, well_formed
from codecairn.files.tree import Tree
from codecairn.files.watch.stamps import Stamp
from codecairn.index import coverage, heap
from codecairn.index.announcing import Announcer
from codecairn.index.buffers import Buffers
from codecairn.index.contents import Contents
from codecairn.index.graph import Graph
from codecairn.index.reading import Reader
from codecairn.index.saved.saving import open_store
from codecairn.index.saved.shelf import FactsLost, Shelf
from codecairn.index.updating import Updater
from codecairn.index.urgency import Overtaken, UrgentQuestions
from codecairn.index.view import Report, View
from codecairn.index.workers.pool import shared_pool
from codecairn.index.workers.worker import request_for
from codecairn.languages.registry import language_of
from codecairn.resolve.lookup import RECURSION_LIMIT

T = TypeVar("T")

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 20.0

_HEARTBEAT_SECONDS = 0.25
_GATHER_SECONDS = 0.05  # lets a burst of events become one update
_SAVE_AFTER_SECONDS = 2.0
_HURRIED_SECONDS = 2.0
#: A question that has had to begin again this often no longer gives way, so that it ends.
_MOST_RESTARTS = 3


class _Closed(Exception):
    """Ends the background work."""


class Index:
    """Thread-safe. Creating one is instant; a background thread builds, follows and saves it."""

    def __init__(self, root: Path) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        self.root = root
        self._announcer = Announcer()
        self._tree = Tree(root)
        self._buffers = Buffers(root)
        self._store = open_store(root)
        self._reader = Reader(self._tree.root, self._store)
        self._contents = self._empty_contents()
        self._lock = threading.RLock()
        self._updater = Updater(self._tree, self._reader, self._buffers, self._lock)
        self._save_lock = threading.Lock()
        self._start_lock = threading.Lock()
        self._scanned = threading.Event()
        self._built = threading.Event()
        self._thread: threading.Thread | None = None
        self._questions = self._paused = 0
        self._urgent = UrgentQuestions()
        self._tidied = -1  # the version of the graph
        self._from_nothing = self._must_save_all = self._closed = False
        self._save_problem = ""

    @property
    def state(self) -> IndexState:
        return self._announcer.state

    @property
    def settings(self) -> Settings:
        return self._tree.settings

    @property
    def work(self) -> tuple[int, int]:
        """How many files this object has parsed, and how many times it has resolved one."""
        return self._reader.parses, self._contents.table.resolutions

    def start(self) -> None:
        with self._start_lock:
            if self._closed or (self._thread is not None and self.state.state != "failed"):
                return
            self._begin()
            if self._thread is None:
                self._thread = threading.Thread(
                    target=copy_context().run, args=[self._run], name="index", daemon=True
                )
                self._thread.start()

    def rebuild(self) -> None:
        """Build again from nothing. Returns at once."""
        with self._start_lock:
            self._from_nothing = True
            self._begin()
        self.start()

    def wait(self, progress: Progress = no_progress) -> None:
        """Until the index is whole, up to date and saved."""
        with self.fresh(progress, patience=None):
            pass
        try:
            self._save()
        except Damaged:
            self._save()
        except FactsLost:
            self.wait(progress)

    @contextmanager
    def fresh(
        self,
        progress: Progress = no_progress,
        scope: str = "",
        patience: float | None = PATIENCE_SECONDS,
        *,
        is_urgent: bool = False,
    ) -> Iterator[View]:
        """The graph with every finished write and every buffer in it, held still for a question."""
        for may_retry in (True, False):
            if not self._is_held():
                self._await(progress, scope, patience)
            with self._urgent.one() if is_urgent else nullcontext(), self._lock:
                try:
                    complete = self._prepare(scope, patience)
                except FactsLost:
                    if may_retry and not self._questions:
                        continue
                    raise
                self._questions += 1
                try:
                    yield View(self._contents.table.graph, self._notes(complete), complete)
                    self._check_shelf()
                    return
                finally:
                    self._questions -= 1
                    self._make_room()

    def ask(
        self,
        answer: Callable[[View], T],
        progress: Progress = no_progress,
        scope: str = "",
        patience: float | None = PATIENCE_SECONDS,
    ) -> T:
        """As `fresh`, but it gives way to urgent questions at each `checkpoint`.

        If the graph changes meanwhile, `answer` is called again from its start.
        """
        for _ in range(_MOST_RESTARTS):
            with suppress(Overtaken), self.fresh(progress, scope, patience) as view:
                token = give_way.set(partial(self._give_way, view))
                try:
                    return answer(view)
                finally:
                    give_way.reset(token)
        with self.fresh(progress, scope, patience) as view:
            return answer(view)

    @contextmanager
    def on_disk(self, progress: Progress = no_progress) -> Iterator[View]:
        """The whole graph, with no unsaved text and no last good forms."""
        with self.fresh(progress, patience=None) as view, self._contents.without_overlays():
            yield view

    @contextmanager
    def supposing(
        self, files: Mapping[str, File | None], unread: Iterable[str] = ()
    ) -> Iterator[Graph]:
        """Inside a question: the graph if these stood at their paths, or with None were absent.

        The edges of the files in `unread` must not be read meanwhile.
        """
        with self._lock, self._contents.table.swapped(files, unread):
            yield self._contents.table.graph

    def parse(self, path: str, text: str) -> File | None:
        return self.parse_all({path: text}).get(path)

    def parse_all(self, texts: Mapping[str, str]) -> dict[str, File]:
        """The facts of any texts, unresolved. A path with no language is left out."""
        requests = {
            path: request_for(path, language, well_formed(unix_lines(text)))
            for path, text in texts.items()
            if (language := language_of(path, text, self.settings.extensions))
        }
        found = self._reader.facts(requests, {})
        return {path: file for path, file in found if isinstance(file, File)}

    def would_take(self, path: str) -> bool:
        """Whether no file is at a path, and no rule would leave one out."""
        return self._tree.is_vacant(path)

    def original(self, path: str) -> File | None:
        """A file as this object first indexed it."""
        if path not in self._contents.originals:
            return self._contents.table.graph.files.get(path)
        packed = self._contents.originals[path]
        return File(path, packed) if packed else None

    def edited_paths(self) -> list[str]:
        """The files that have changed, on disk or in an editor, since they were first indexed."""
        return list(self._contents.originals)

    def set_buffer(self, editor: str, path: str, text: str) -> None:
        self._buffers.put(editor, path, text)
        self._tree.wake()

    def save_buffer(self, editor: str, path: str) -> None:
        self._buffers.note_saved(editor, path)
        self.touch([path])

    def close_buffer(self, editor: str, path: str) -> None:
        self._buffers.put(editor, path, None)
        self._tree.wake()

    def drop_editor(self, editor: str) -> None:
        for path in self._buffers.paths(editor):
            self.close_buffer(editor, path)

    def unsaved_paths(self) -> list[str]:
        return list(self._contents.overlays.unsaved)

    def touch(self, paths: Iterable[str]) -> None:
        """Look again at files or folders that an editor says have changed."""
        if self._thread is not None:
            self._tree.touch(paths)

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Hear, on any thread, that the state or the graph has changed."""
        self._announcer.listeners.append(listener)

    def listing(self) -> dict[str, Stamp]:
        """Every file, of any type, that the rules let in. It needs no finished index."""
        self.start()
        self._scanned.wait()
        self._refresh_if_free()
        return dict(self._tree.files)

    def report(self) -> Report:
        """Waits for no other work."""
        graph = self._contents.table.graph
        return Report(
            files=len(graph.files),
            symbols=graph.symbol_count,
            skipped=coverage.skipped(self._tree, self._contents),
            partial=coverage.partly_parsed(self._contents),
            db_sizes=self._store.sizes(),
            watching=self._tree.method,
            notes=tuple(filter(None, (*self._notes(True), self._save_problem))),
        )

    def explain(self, path: str) -> str:
        """Why a file or folder is, or is not, in the index."""
        self.listing()
        return coverage.explain(self._tree, self._contents, path)

    def close(self) -> None:
        self._closed = True
        self._tree.wake()
        if self._thread is not None:
            self._thread.join()
        with suppress(CodecairnError):
            self._save()
        self._tree.close()
        self._store.close()

    def _empty_contents(self) -> Contents:
        return Contents(self._tree, self._buffers, Shelf(self._store, self._reader.reparse))

    def _prepare(self, scope: str, patience: float | None) -> bool:
        """Get the graph ready for a question. Returns whether it is whole."""
        complete = self._contents.is_whole
        if not self._questions:
            stop_if_cancelled()
            if complete:
                self._refresh()
            else:
                self._make_do(scope, patience)
        return complete

    def _give_way(self, view: View) -> None:
        """Nobody else may see a supposed graph, and an unfinished one would change at once."""
        contents, graph = self._contents, view.graph
        if not self._urgent or self._questions > 1 or contents.table.swaps or not view.complete:
            return
        version = graph.version, graph.texts.version
        self._questions, self._paused = 0, self._paused + 1
        self._lock.release()
        try:
            self._urgent.wait()
        finally:
            self._lock.acquire()
            self._questions, self._paused = 1, self._paused - 1
        is_kept = self._contents is contents and contents.is_whole
        if not is_kept or (graph.version, graph.texts.version) != version:
            raise Overtaken

    def _check_shelf(self) -> None:
        """A graph that has lost some facts is built again, whoever may have caught the error."""
        if self._contents.shelf.has_lost:
            if self._contents.is_whole:
                self._contents.is_whole = False
                self._begin()
            raise FactsLost

    def _make_room(self) -> None:
        # Facts are let go only when the store is known to have them.
        if not (self._questions or self._paused or self._must_save_all or self._save_lock.locked()):
            self._contents.make_room()

    def _is_held(self) -> bool:
        """Whether this thread is already inside a question."""
        if not self._questions or not self._lock.acquire(blocking=False):
            return False
        held = self._questions > 0
        self._lock.release()
        return held

    def _await(self, progress: Progress, scope: str, patience: float | None) -> None:
        self.start()
        if not self._built.is_set() and scope and scope not in self._updater.asked:
            self._updater.asked.append(scope)
        end = None if patience is None else time.monotonic() + patience
        while not self._built.wait(_HEARTBEAT_SECONDS if patience != 0 else 0):
            if self._closed or (end is not None and time.monotonic() >= end):
                return
            stop_if_cancelled()
            progress(self.state.processed, self.state.total, self.state.phase)
        if self.state.state == "failed":
            raise CodecairnError(f"indexing failed: {self.state.error}", "Ask again to retry.")

    def _make_do(self, scope: str, patience: float | None) -> None:
        """Get what exists of an unfinished index into a state that can be read."""
        table = self._contents.table
        if patience is None or not table.graph.files or self.state.phase == "scanning":
            raise IndexBuilding(
                f"the first index is still {self.state.phase or 'starting'}",
                for_reader(
                    "Ask again in a moment; index_status shows its progress.",
                    shell="Try again in a moment; `codecairn status` shows its progress.",
                    editor="Try again when indexing has finished.",
                ),
            )
        table.find_stale()
        end = time.monotonic() + min(_HURRIED_SECONDS, patience)
        for path in sorted(table.stale, key=lambda path: not is_within(path, scope)):
            if time.monotonic() >= end:
                break
            table.resolve([path])
        table.drop_stale_edges()

    def _notes(self, complete: bool) -> list[str]:
        notes = list(self._tree.problems)
        if overtaken := ", ".join(sorted(self._contents.overlays.overtaken.copy())):
            notes.append(
                f"{overtaken} changed on disk under an editor's unsaved text, which is shown."
            )
        if not complete:
            done = f"{self.state.phase} {self.state.processed:,} of {self.state.total:,} files"
            notes.append(f"The index is unfinished ({done}): symbols and callers may be missing.")
        return notes

    def _begin(self) -> None:
        self._built.clear()
        self._announcer.begin(from_nothing=self._from_nothing)
        self._tree.wake()

    def _run(self) -> None:
        changed_at = 0.0
        while not self._closed:
            try:
                if not self._built.is_set():
                    self._build()
                    changed_at = 0
                elif self._tree.wait(_SAVE_AFTER_SECONDS) and self._contents.is_whole:
                    time.sleep(_GATHER_SECONDS)
                    with self._lock:
                        self._refresh()
                else:
                    self._tidy()
                if not self._contents.unwritten:
                    changed_at = time.monotonic()
                elif time.monotonic() - changed_at >= _SAVE_AFTER_SECONDS:
                    changed_at = time.monotonic()
                    with suppress(CodecairnError):
                        self._save()
            except _Closed:
                break
            except FactsLost:
                with self._lock, suppress(FactsLost):
                    self._check_shelf()
            except Exception as error:
                self._fail(error)
        self._scanned.set()

    def _build(self) -> None:
        with self._start_lock:
            from_nothing, self._from_nothing = self._from_nothing, False
        with self._save_lock, self._lock, heap.without_collection():
            has_lost = self._contents.shelf.has_lost
            contents = self._contents = self._empty_contents()
            self._buffers.mark_all_changed()
            if not self._scanned.is_set():
                if not self._store.sizes():
                    shared_pool().warm()  # there will be parsing, and another core is idle
                self._tree.scan()
                self._scanned.set()
            if from_nothing:
                with suppress(CodecairnError):
                    self._store.forget_facts()
            elif not has_lost:
                contents.restore(self._store)
            self._must_save_all = not contents.disk
        self._updater.apply(contents, self._updater.changes(contents, thorough=True), self._report)
        with self._lock, self._start_lock:
            if self._from_nothing or contents.shelf.has_lost:
                return
            contents.is_whole = True
            self._announcer.finish(len(contents.table.graph.files))
            self._built.set()
        self._announcer.announce()

    def _tidy(self) -> None:
        """In a quiet moment, so that neither the first answer nor the next edit waits for it."""
        graph = self._contents.table.graph
        if self._tidied == graph.version:
            return
        while True:
            with self._lock:
                if self._closed or not self._contents.is_whole:
                    return
                self._make_room()
                is_warming = self._contents.shelf.fits_whole and graph.unshelve_some()
                if not is_warming and not graph.catch_up():
                    self._tidied, languages = graph.version, graph.main_languages()
                    break
            time.sleep(_GATHER_SECONDS / 10)
        with suppress(CodecairnError):
            shared_pool().prepare_for(languages)
        forget_unpacked()
        heap.give_back()

    def _refresh(self) -> None:
        graph = self._contents.table.graph
        version = graph.version, graph.texts.version
        try:
            self._updater.apply(self._contents, self._updater.changes(self._contents), self._report)
        except _Closed:
            raise IndexBuilding("the project was closed", "Ask again.") from None
        except Exception as error:
            self._check_shelf()
            self._fail(error)
            raise
        self._check_shelf()
        if self.state.state == "indexing" and self._built.is_set():
            self._announcer.finish(len(graph.files))
        elif (graph.version, graph.texts.version) == version:
            return
        self._announcer.announce()

    def _refresh_if_free(self) -> None:
        if self._contents.is_whole and self._lock.acquire(timeout=_GATHER_SECONDS):
            try:
                if not self._questions:
                    with suppress(FactsLost):
                        self._refresh()
            finally:
                self._lock.release()

    def _report(self, phase: str, done: int, total: int) -> None:
        if self._closed:
            raise _Closed
        self._announcer.advance(phase, done, total)
        self._announcer.announce()

    def _fail(self, error: Exception) -> None:
        """What was half done is dropped: the next question starts again from the saved index."""
        self._contents.is_whole = False
        if not self._closed:
            log.error("indexing %s failed", self.root, exc_info=error)
        self._announcer.fail(error)
        self._built.set()
        self._announcer.announce()

    def _save(self) -> None:
        with self._save_lock:
            # If another process has saved since, the rows are its own: replace them all.
            for whole in (self._must_save_all, True):
                with self._lock:
                    contents = self._contents
                    if not contents.is_whole or not (whole or contents.unwritten):
                        return
                    self._check_shelf()
                    saving = contents.take_unwritten(whole=whole)
                    files = [contents.disk_file(row.path) for row in saving.changed]
                self._must_save_all = True
                try:
                    saved = self._store.save(saving, self._unstored(files), whole=whole)
                except CodecairnError as error:
                    self._save_problem = f"The index is not saved: {error.what}. {error.next_step}"
                    raise
                if saved:
                    self._must_save_all, self._save_problem = False, ""
                    return

    def _unstored(self, files: Iterable[File | None]) -> list[Packed]:
        by_digest = {file.digest: file for file in files if file is not None}
        return [by_digest[digest].packed for digest in self._store.lacking(by_digest)]
