"""The questions that someone is waiting for at an editor, which others give way to."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Overtaken(BaseException):
    """The graph changed while a question was paused, so the question must begin again."""


class UrgentQuestions:
    def __init__(self) -> None:
        self._present: set[object] = set()
        self._ended = threading.Condition()

    def __bool__(self) -> bool:
        return bool(self._present)

    @contextmanager
    def one(self) -> Iterator[None]:
        ticket = object()
        with self._ended:
            self._present.add(ticket)
        try:
            yield
        finally:
            with self._ended:
                self._present.remove(ticket)
                self._ended.notify_all()

    def wait(self) -> None:
        """Until the present ones have ended. Later ones are not waited for, or this might never."""
        with self._ended:
            present = set(self._present)
            self._ended.wait_for(lambda: present.isdisjoint(self._present))
