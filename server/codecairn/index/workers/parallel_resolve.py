"""Lets workers resolve part of a large batch, each against its own copy of the tables."""

import logging
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from msgspec.msgpack import Decoder

from codecairn.base.errors import CodecairnError
from codecairn.facts.edges import Resolution
from codecairn.index.saved.packing import PackedResolution, unpack_resolution
from codecairn.index.workers.pool import Worker, shared_pool
from codecairn.index.workers.worker import Load, Resolve
from codecairn.resolve.tables import Tables

log = logging.getLogger(__name__)

_FILES_AT_ONCE = 16
#: Each copy of the tables costs memory, and time before its first answer.
_MOST_HELPERS = 3
_FEWEST_FILES = 400
_IN_FLIGHT = 2
_ANSWER = Decoder(list[PackedResolution])


class SharedWork:
    """The caller takes files from the front and workers from the back, until they meet.

    A worker that fails leaves its files unanswered, for the caller to resolve afterwards.
    """

    def __init__(self, tables: Tables, paths: Sequence[str]) -> None:
        steps = range(0, len(paths), _FILES_AT_ONCE)
        self._chunks = deque(list(paths[at : at + _FILES_AT_ONCE]) for at in steps)
        self._answers: SimpleQueue[tuple[str, Resolution]] = SimpleQueue()
        self._files = tables.files
        self._workers: list[Worker] = []
        self._threads: list[threading.Thread] = []
        if len(paths) >= max(_FEWEST_FILES, len(tables.files) // 3):
            self._start(tables)

    def own_chunks(self) -> Iterator[list[str]]:
        with suppress(IndexError):
            while True:
                yield self._chunks.popleft()

    def answers(self) -> Iterator[tuple[str, Resolution]]:
        """Those that have arrived since the last call."""
        with suppress(Empty):
            while True:
                yield self._answers.get_nowait()

    def close(self) -> None:
        """Little is in flight by now, and doing it again costs no more than waiting for it."""
        self._chunks.clear()
        for worker in self._workers:
            worker.process.kill()
        for thread in self._threads:
            thread.join()
        for worker in self._workers:
            worker.end()

    def _start(self, tables: Tables) -> None:
        pool = shared_pool()
        files = {path: file.packed for path, file in tables.files.items()}
        load = Load(files, dict(tables.manifests))
        for _ in range(min(pool.size - 1, _MOST_HELPERS)):
            self._workers.append(pool.take())
            arguments = (self._workers[-1], load)
            self._threads.append(threading.Thread(target=self._drive, args=arguments, daemon=True))
            self._threads[-1].start()

    def _drive(self, worker: Worker, load: Load) -> None:
        try:
            self._exchange(worker, load)
        except (EOFError, OSError, CodecairnError) as error:
            # `close` empties the list before it ends the workers.
            if self._chunks:
                log.warning("a resolving worker failed, which slows the index: %r", error)

    def _exchange(self, worker: Worker, load: Load) -> None:
        sent: deque[list[str]] = deque()
        worker.send(load)
        while True:
            with suppress(IndexError):
                while len(sent) < _IN_FLIGHT:
                    sent.append(self._chunks.pop())
                    worker.send(Resolve(sent[-1]))
            if not sent:
                return
            resolutions = _ANSWER.decode(worker.receive())
            for path, packed in zip(sent.popleft(), resolutions, strict=True):
                self._answers.put((path, unpack_resolution(packed, self._files[path].symbols)))
