"""Turns a tool's progress, reported on its thread, into MCP notifications."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from codecairn.files.text import well_formed

_INTERVAL_SECONDS = 0.2

Notify = Callable[[float, float | None, str], Coroutine[Any, Any, None]]


class ProgressNotifier:
    """MCP's progress must only grow, while each phase of an index counts from nothing."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._loop = asyncio.get_running_loop()
        self._sending: Future[None] | None = None
        self._next_at = 0.0
        self._earlier_phases = 0
        self._done = 0
        self._sent = -1.0
        self._finished = False

    def __call__(self, done: int, total: int, message: str) -> None:
        if done < self._done:
            self._earlier_phases += self._done
        self._done = done
        busy = self._sending is not None and not self._sending.done()
        if self._finished or busy or time.monotonic() < self._next_at:
            return
        self._next_at = time.monotonic() + _INTERVAL_SECONDS
        # Even with nothing new, a notification keeps a client from timing out.
        self._sent = max(self._earlier_phases + done, round(self._sent + 0.001, 3))
        whole = max(self._earlier_phases + total, self._sent) if total else None
        notification = self._notify(self._sent, whole, well_formed(message))
        self._sending = asyncio.run_coroutine_threadsafe(notification, self._loop)

    async def finish(self) -> None:
        """No notification may follow the call's answer."""
        self._finished = True
        if self._sending is not None:
            with suppress(Exception):
                await asyncio.wrap_future(self._sending)
