"""Lets work on a thread notice that its caller has stopped waiting for it."""

import threading
from contextvars import ContextVar

#: Set when the call that this thread works for is cancelled.
cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)


class Cancelled(BaseException):
    """Not an `Exception`, so that no handler mistakes it for a failure."""


def stop_if_cancelled() -> None:
    """Call it only where stopping leaves nothing half done."""
    if (event := cancellation.get()) is not None and event.is_set():
        raise Cancelled
