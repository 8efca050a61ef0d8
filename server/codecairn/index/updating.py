"""Brings the contents up to date with the disk, in steps between which questions can be asked."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from functools import partial
from itertools import islice

from codecairn.files.tree import Tree
from codecairn.files.watch.stamps import Stamp
from codecairn.index.buffers import Buffers
from codecairn.index.contents import Contents, chunks
from codecairn.index.heap import without_collection
from codecairn.index.priority import by_priority
from codecairn.index.reading import Entry, Reader, is_wanted
from codecairn.index.table import Table
from codecairn.index.workers.parallel_resolve import SharedWork
from codecairn.index.workers.pool import shared_pool

#: From this many files on, an update uses every core and reports its progress.
BULK = 24

#: Called with the phase, work done and work in all.
Reporter = Callable[[str, int, int], None]


class Updater:
    def __init__(self, tree: Tree, reader: Reader, buffers: Buffers, lock: threading.RLock) -> None:
        self._tree = tree
        self._reader = reader
        self._buffers = buffers
        self._lock = lock
        self._settings = tree.settings
        #: Folders that questions have named while the first index runs.
        self.asked: list[str] = []

    def changes(self, contents: Contents, *, thorough: bool = False) -> dict[str, Stamp | None]:
        """What is to be read again, and with None what has gone."""
        changed = self._tree.changes()
        settings = self._tree.settings
        wanted = {
            path: stamp
            for path, stamp in changed.items()
            if path in contents.disk or (stamp and is_wanted(path, settings))
        }
        if thorough or settings != self._settings:
            wanted |= contents.outdated()
        with self._lock:
            is_all = thorough or settings != self._settings
            contents.note_changed([*changed, *self._tree.files] if is_all else changed)
        self._settings = settings
        return wanted

    def apply(
        self, contents: Contents, changes: Mapping[str, Stamp | None], report: Reporter
    ) -> None:
        stamps = {path: stamp for path, stamp in changes.items() if stamp is not None}
        with self._lock:
            for path in changes.keys() - stamps.keys():
                contents.put(path, None)
        if len(stamps) < BULK:
            self._put(contents, self._reader.read([*stamps.items()], self._settings, contents.disk))
        else:
            self._read_in_bulk(contents, stamps, report)
        with self._lock:
            for path in sorted(self._buffers.take_changed()):
                contents.show(path)
            contents.table.find_stale()
        with without_collection():
            self._resolve(contents.table, report)
        if len(stamps) >= BULK:
            shared_pool().release()

    def _read_in_bulk(self, contents: Contents, stamps: dict[str, Stamp], report: Reporter) -> None:
        pool = shared_pool()
        left = dict(stamps)
        running: deque[Future[dict[str, Entry]]] = deque()
        asked, done = -1, 0
        # One thread more than there are workers, so that a worker never waits for the disk.
        with without_collection(), ThreadPoolExecutor(pool.size + 1, "read") as threads:
            while left or running:
                if asked != len(self.asked):
                    asked = len(self.asked)
                    queue = chunks(stamps, by_priority(left, self._buffers.paths(), self.asked))
                for chunk in islice(queue, 2 * (pool.size + 1) - len(running)):
                    for path, _ in chunk:
                        del left[path]
                    read = partial(
                        self._reader.read, chunk, self._settings, contents.disk, in_bulk=True
                    )
                    running.append(threads.submit(copy_context().run, read))
                report("parsing", done, len(stamps))
                entries = running.popleft().result()
                self._put(contents, entries)
                done += len(entries)

    def _put(self, contents: Contents, entries: dict[str, Entry]) -> None:
        with self._lock:
            for path, entry in entries.items():
                contents.put(path, entry)
            contents.table.graph.tables.catch_up(len(entries))

    def _resolve(self, table: Table, report: Reporter) -> None:
        with self._lock:
            total = len(table.stale)
            work = SharedWork(table.graph.tables, list(table.stale))
        with closing(work):
            for chunk in work.own_chunks():
                if total >= 4 * BULK:
                    report("resolving", total - len(table.stale), total)
                    time.sleep(0)  # a question that waits for the lock gets its turn
                with self._lock:
                    table.resolve(chunk)
                    table.accept(work.answers())
        with self._lock:
            table.accept(work.answers())
            table.settle()
