"""The parse workers of this process, shared by all its projects."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from msgspec.msgpack import Decoder

from codecairn.base.environment import client_environment
from codecairn.base.errors import CodecairnError
from codecairn.facts.files import Packed
from codecairn.index.workers.worker import (
    TIMED_OUT,
    PackedSyntax,
    Parse,
    ReadSyntax,
    Request,
    receive,
    send,
)

SECONDS_VARIABLE = "CODECAIRN_PARSE_SECONDS"
DEFAULT_SECONDS = 30.0

_MODULE = "codecairn.index.workers.worker"
_MOST_WORKERS = 8
_WORN_BYTES = 1_000_000
_FACTS: Decoder[Packed | str] = Decoder(Packed | str)
_SYNTAX: Decoder[PackedSyntax | str] = Decoder(PackedSyntax | str)

T = TypeVar("T")


class Pool:
    def __init__(self) -> None:
        self.size = min(_cores(), _MOST_WORKERS)
        self._turns = threading.Semaphore(self.size)
        self._idle: list[Worker] = []

    def parse(self, requests: Sequence[Request]) -> list[Packed | str]:
        """For each request its facts, or why it has none."""
        return self._ask(Parse, requests, _FACTS)

    def read_syntax(self, requests: Sequence[Request]) -> list[PackedSyntax | str]:
        """For each request its syntax tree, or why it has none."""
        return self._ask(ReadSyntax, requests, _SYNTAX)

    def _ask(
        self, message: type[Parse], requests: Sequence[Request], decoder: Decoder[T | str]
    ) -> list[T | str]:
        answers: list[T | str] = []
        retried = -1
        with self._turns:
            while len(answers) < len(requests):
                worker = self.take()
                try:
                    worker.send(message(requests[len(answers) :], _seconds_for_a_file()))
                    while len(answers) < len(requests):
                        answers.append(decoder.decode(worker.receive()))
                except (EOFError, OSError):
                    timed_out = worker.end() == TIMED_OUT
                    # Something else may have ended the worker: blame the file the second time.
                    if retried != len(answers):
                        retried = len(answers)
                    elif timed_out:
                        answers.append("parsing it took too long")
                    else:
                        answers.append("the parser crashed or ran out of memory")
                except BaseException:
                    worker.end()
                    raise
                else:
                    worker.parsed_bytes += sum(len(request.source) for request in requests)
                    self._idle.append(worker)
        return answers

    def prepare_for(self, languages: Iterable[str]) -> None:
        """Have a worker that has loaded these languages, and has not grown by much parsing."""
        if any(worker.parsed_bytes > _WORN_BYTES for worker in self._idle.copy()):
            self.release()
        self.parse([Request(language, b"") for language in languages])

    def warm(self) -> None:
        """Have a worker start, without waiting for it."""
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
            [sys.executable, "-P", "-m", _MODULE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=Path(sys.executable).anchor,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._input = cast(BinaryIO, self.process.stdin)
        self._output = cast(BinaryIO, self.process.stdout)
        self._has_greeted = False
        self.parsed_bytes = 0

    def send(self, message: object) -> None:
        if not self._has_greeted:
            try:
                receive(self._output)
            except EOFError:
                if self.process.wait() < 0:
                    raise
                raise CodecairnError(
                    "a parse worker could not start",
                    f"Run `{sys.executable} -m {_MODULE}` to see why, or install codecairn again.",
                ) from None
            self._has_greeted = True
        send(self._input, message)

    def receive(self) -> bytes:
        return receive(self._output)

    def end(self) -> int:
        """Returns its exit status."""
        self.process.kill()
        for stream in (self._input, self._output):
            with suppress(OSError):
                stream.close()
        return self.process.wait()


def _seconds_for_a_file() -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(client_environment().get(SECONDS_VARIABLE, ""))) < 1e6:
            return max(seconds, 0.01)
    return DEFAULT_SECONDS


def _cores() -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return cores
