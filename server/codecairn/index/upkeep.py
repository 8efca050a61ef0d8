"""Keeps a project's index built, up to date and saved, on a background thread."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import copy_context

from codecairn.base.cancellation import cancellation
from codecairn.base.errors import CodecairnError, IndexBuilding
from codecairn.base.status import IndexState
from codecairn.facts.files import File, Packed, forget_unpacked
from codecairn.files.tree import Tree
from codecairn.index import heap
from codecairn.index.announcing import Announcer
from codecairn.index.buffers import Buffers
from codecairn.index.contents import Contents
from codecairn.index.reading import Reader
from codecairn.index.saved.shelf import FactsLost, Shelf
from codecairn.index.saved.store import IndexStore
from codecairn.index.updating import Updater
from codecairn.index.workers.pool import shared_pool

log = logging.getLogger(__name__)

_GATHER_SECONDS = 0.05  # lets a burst of events become one update
_SAVE_AFTER_SECONDS = 2.0


class _Closed(Exception):
    """Ends the background work."""


class Upkeep:
    """`is_in_use` says whether a question, running or paused, holds parts of the graph."""

    def __init__(
        self, tree: Tree, buffers: Buffers, store: IndexStore, is_in_use: Callable[[], bool]
    ) -> None:
        #: Held by whoever reads or changes the contents.
        self.lock = threading.RLock()
        self.announcer = Announcer()
        self.store = store
        self.reader = Reader(tree.root, self.store)
        self.updater = Updater(tree, self.reader, buffers, self.lock)
        #: Set once the files are listed.
        self.scanned = threading.Event()
        #: Set once the first index is whole, or has failed.
        self.built = threading.Event()
        #: Each is done once, in the first quiet moment.
        self.chores: list[Callable[[], object]] = []
        self.is_closed = False
        self.save_problem = ""
        self._tree = tree
        self._buffers = buffers
        self._is_in_use = is_in_use
        self._save_lock = threading.Lock()
        self._start_lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._tidied = -1  # the version of the graph
        self._from_nothing = self._must_save_all = False
        #: Each build begins with new contents.
        self.contents = self._empty_contents()

    @property
    def state(self) -> IndexState:
        return self.announcer.state

    @property
    def has_started(self) -> bool:
        return self._thread is not None

    def start(self) -> None:
        with self._start_lock:
            if self.is_closed or (self._thread is not None and self.state.state != "failed"):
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

    def refresh(self) -> None:
        """Take in every change so far. The caller holds the lock."""
        graph = self.contents.table.graph
        version = graph.version, graph.texts.version
        try:
            self.updater.apply(self.contents, self.updater.changes(self.contents), self._report)
        except _Closed:
            raise IndexBuilding("the project was closed", "Ask again.") from None
        except Exception as error:
            self.check_shelf()
            self._fail(error)
            raise
        self.check_shelf()
        if self.state.state == "indexing" and self.built.is_set():
            self.announcer.finish(len(graph.files))
        elif (graph.version, graph.texts.version) == version:
            return
        self.announcer.announce()

    def check_shelf(self) -> None:
        """A graph that has lost some facts is built again, whoever may have caught the error."""
        if self.contents.shelf.has_lost:
            if self.contents.is_whole:
                self.contents.is_whole = False
                self._begin()
            raise FactsLost

    def make_room(self) -> None:
        # Facts are let go only when the store is known to have them.
        if not (self._is_in_use() or self._must_save_all or self._save_lock.locked()):
            self.contents.make_room()

    def save(self) -> None:
        with self._save_lock:
            # If another process has saved since, the rows are its own: replace them all.
            for whole in (self._must_save_all, True):
                with self.lock:
                    contents = self.contents
                    if not contents.is_whole or not (whole or contents.unwritten):
                        return
                    self.check_shelf()
                    saving = contents.take_unwritten(whole=whole)
                    files = [contents.disk_file(row.path) for row in saving.changed]
                self._must_save_all = True
                try:
                    saved = self.store.save(saving, self._unstored(files), whole=whole)
                except CodecairnError as error:
                    self.save_problem = f"The index is not saved: {error.what}. {error.next_step}"
                    raise
                if saved:
                    self._must_save_all, self.save_problem = False, ""
                    return

    def close(self) -> None:
        self.is_closed = True
        self._tree.wake()
        if self._thread is not None:
            self._thread.join()
        with suppress(CodecairnError):
            self.save()
        self._tree.close()
        self.store.close()

    def _empty_contents(self) -> Contents:
        return Contents(self._tree, self._buffers, Shelf(self.store, self.reader.reparse))

    def _begin(self) -> None:
        self.built.clear()
        self.announcer.begin(from_nothing=self._from_nothing)
        self._tree.wake()

    def _run(self) -> None:
        # The thread has the context of the call that started it, but must outlive that call.
        cancellation.set(None)
        changed_at = 0.0
        while not self.is_closed:
            try:
                if not self.built.is_set():
                    self._build()
                    changed_at = 0
                elif self._tree.wait(_SAVE_AFTER_SECONDS) and self.contents.is_whole:
                    time.sleep(_GATHER_SECONDS)
                    with self.lock:
                        self.refresh()
                else:
                    with heap.without_collection():
                        self._tidy()
                if not self.contents.unwritten:
                    changed_at = time.monotonic()
                elif time.monotonic() - changed_at >= _SAVE_AFTER_SECONDS:
                    changed_at = time.monotonic()
                    with suppress(CodecairnError):
                        self.save()
            except _Closed:
                break
            except FactsLost:
                with self.lock, suppress(FactsLost):
                    self.check_shelf()
            except Exception as error:
                self._fail(error)
        self.scanned.set()

    def _build(self) -> None:
        with self._start_lock:
            from_nothing, self._from_nothing = self._from_nothing, False
        with self._save_lock, self.lock, heap.without_collection():
            has_lost = self.contents.shelf.has_lost
            contents = self.contents = self._empty_contents()
            self._buffers.mark_all_changed()
            if not self.scanned.is_set():
                if not self.store.sizes():
                    shared_pool().warm()  # there will be parsing, and another core is idle
                self._tree.scan()
                self.scanned.set()
            if from_nothing:
                with suppress(CodecairnError):
                    self.store.forget_facts()
            elif not has_lost:
                contents.restore(self.store)
            self._must_save_all = not contents.disk
        self.updater.apply(contents, self.updater.changes(contents, thorough=True), self._report)
        with self.lock, self._start_lock:
            if self._from_nothing or contents.shelf.has_lost:
                return
            contents.is_whole = True
            self.announcer.finish(len(contents.table.graph.files))
            self.built.set()
        self.announcer.announce()

    def _tidy(self) -> None:
        """In a quiet moment, so that neither the first answer nor the next edit waits for it."""
        graph = self.contents.table.graph
        if self._tidied == graph.version:
            return
        while True:
            with self.lock:
                if self.is_closed or not self.contents.is_whole:
                    return
                self.make_room()
                is_warming = self.contents.shelf.fits_whole and graph.unshelve_some()
                if not is_warming and not graph.catch_up():
                    self._tidied, languages = graph.version, graph.main_languages()
                    break
            time.sleep(_GATHER_SECONDS / 10)
        with suppress(CodecairnError):
            shared_pool().prepare_for(languages)
        while self.chores and not self.is_closed:
            try:
                self.chores.pop()()
            except Exception as error:
                log.debug("a chore is left to the question that needs it: %r", error)
        forget_unpacked()
        heap.give_back()

    def _report(self, phase: str, done: int, total: int) -> None:
        if self.is_closed:
            raise _Closed
        self.announcer.advance(phase, done, total)
        self.announcer.announce()

    def _fail(self, error: Exception) -> None:
        """What was half done is dropped: the next question starts again from the saved index."""
        self.contents.is_whole = False
        if not self.is_closed:
            log.error("indexing %s failed", self._tree.root, exc_info=error)
        self.announcer.fail(error)
        self.built.set()
        self.announcer.announce()

    def _unstored(self, files: Iterable[File | None]) -> list[Packed]:
        by_digest = {file.digest: file for file in files if file is not None}
        return [by_digest[digest].packed for digest in self.store.lacking(by_digest)]
