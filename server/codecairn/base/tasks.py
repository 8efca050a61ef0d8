"""Between the server's event loop and the threads that do its work."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

import anyio

from codecairn.base.cancellation import cancellation

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


async def on_thread(
    work: Callable[[*Arguments], T],
    *arguments: *Arguments,
    limiter: anyio.CapacityLimiter | None = None,
) -> T:
    """If the task is cancelled, the work is not started, or is told to stop and left behind."""
    abandoned = threading.Event()

    def run() -> T:
        cancellation.set(abandoned)
        return work(*arguments)

    try:
        return await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=limiter)
    except anyio.get_cancelled_exc_class():
        abandoned.set()
        raise


def on_loop(callback: Callable[[*Arguments], object]) -> Callable[[*Arguments], None]:
    """A function that any thread may call, to have `callback` run on the present event loop.

    Unlike `anyio.from_thread`, it does not wait, so the caller may hold the index's lock.
    """
    loop = asyncio.get_running_loop()

    def schedule(*arguments: *Arguments) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(callback, *arguments)

    return schedule
