"""Turns a tool's progress, reported on its thread, into MCP notifications."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from codecairn.files.text import well_formed

_INTERVAL_SECONDS = 0.2

Notify = Callable[[float, float | None, str], Awaitable[None]]


class ProgressNotifier:
    """MCP's progress must only grow, while each phase of an index counts from nothing."""

    def __init__(self) -> None:
        self._earlier_phases = 0
        self._done = 0
        self._latest: tuple[int, int, str] | None = None

    def __call__(self, done: int, total: int, message: str) -> None:
        if done < self._done:
            self._earlier_phases += self._done
        self._done = done
        self._latest = self._earlier_phases + done, total and self._earlier_phases + total, message

    @contextmanager
    def sending(self, notify: Notify) -> Iterator[None]:
        """End it before the call is answered. Most calls are over before it starts a task."""
        loop = asyncio.get_running_loop()
        tasks: list[asyncio.Task[None]] = []
        timer = loop.call_later(
            _INTERVAL_SECONDS, lambda: tasks.append(loop.create_task(self._send(notify)))
        )
        try:
            yield
        finally:
            timer.cancel()
            for task in tasks:
                task.cancel()

    async def _send(self, notify: Notify) -> None:
        sent = -1.0
        while True:
            latest, self._latest = self._latest, None
            if latest is not None:
                done, total, message = latest
                # Even with nothing new, a notification keeps a client from timing out.
                sent = max(done, round(sent + 0.001, 3))
                await notify(sent, max(total, sent) if total else None, well_formed(message))
            await asyncio.sleep(_INTERVAL_SECONDS)
