"""The parse workers of this process, shared by all its projects."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, cast

from msgspec.msgpack import Decoder

from codecairn.index.worker import Parse, Request, receive, send
from codecairn.model.files import Packed

_MOST_WORKERS = 8
_ANSWER: Decoder[Packed | str] = Decoder(Packed | str)


class Pool:
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        self.size = min(cores or 1, _MOST_WORKERS)
        self._turns = threading.Semaphore(self.size)
        self._idle: list[Worker] = []

    def parse(self, requests: Sequence[Request]) -> list[Packed | str]:
        """For each request its facts, or why it has none."""
        answers: list[Packed | str] = []
        with self._turns:
            while len(answers) < len(requests):
                worker = self.take()
                try:
                    send(worker.input, Parse(requests[len(answers) :]))
                    while len(answers) < len(requests):
                        answers.append(_ANSWER.decode(receive(worker.output)))
                except (EOFError, OSError):
                    answers.append(worker.end())
                except BaseException:
                    worker.end()
                    raise
                else:
                    self._idle.append(worker)
        return answers

    def warm(self) -> None:
        """Have a worker ready, so that the first edit does not wait for one to start."""
        if self._turns.acquire(blocking=False):
            try:
                self._idle.append(self.take())
            finally:
                self._turns.release()

    def release(self) -> None:
        """End the idle workers, giving back the memory that bulk work made them take."""
        with suppress(IndexError):
            while True:
                self._idle.pop().end()

    def take(self) -> "Worker":
        """A worker that is now the caller's to end."""
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.end()
            return worker
        return Worker()


@cache
def shared_pool() -> Pool:
    pool = Pool()
    atexit.register(pool.release)
    return pool


class Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "codecairn.index.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=Path(sys.executable).anchor,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.input = cast(BinaryIO, self.process.stdin)
        self.output = cast(BinaryIO, self.process.stdout)

    def end(self) -> str:
        """Returns what became of the file that it was parsing."""
        self.process.kill()
        for stream in (self.input, self.output):
            with suppress(OSError):
                stream.close()
        if self.process.wait() == 1:
            return "parsing it took too long"
        return "the parser crashed or ran out of memory"
