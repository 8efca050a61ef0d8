"""How far an index is, and who wants to hear of it."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from codecairn.base.status import IndexState


class Announcer:
    def __init__(self) -> None:
        #: Replaced and never changed, so that any thread may read it.
        self.state = IndexState()
        self.listeners: list[Callable[[], None]] = []

    def begin(self, *, from_nothing: bool) -> None:
        now = time.time()
        state = IndexState(state="indexing", phase="scanning", started=now, heartbeat=now)
        self.state = replace(state, mode="full") if from_nothing else state

    def advance(self, phase: str, done: int, total: int) -> None:
        before, now = self.state, time.time()
        started = before.started if before.state == "indexing" else now
        progress = {"phase": phase, "processed": done, "total": total, "heartbeat": now}
        self.state = replace(before, state="indexing", started=started, finished=0, **progress)

    def finish(self, files: int) -> None:
        now = time.time()
        progress = {"phase": "", "processed": files, "total": files, "heartbeat": now}
        self.state = replace(self.state, state="ready", finished=now, **progress)

    def fail(self, error: Exception) -> None:
        self.state = replace(self.state, state="failed", error=str(error), finished=time.time())

    def announce(self) -> None:
        for listener in self.listeners:
            listener()
