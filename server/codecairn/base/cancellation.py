"""Lets work on a thread notice that its caller has stopped waiting, or that another is waiting."""

import threading
from collections.abc import Callable
from contextvars import ContextVar

#: Set when the call that this thread works for is cancelled.
cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)
#: Lets more urgent work go first, if the work on this thread can pause.
give_way: ContextVar[Callable[[], None] | None] = ContextVar("give_way", default=None)


class Cancelled(BaseException):
    """Not an `Exception`, so that no handler mistakes it for a failure."""


def stop_if_cancelled() -> None:
    """Call it only where stopping leaves nothing half done."""
    if (event := cancellation.get()) is not None and event.is_set():
        raise Cancelled


def checkpoint() -> None:
    """For a question's long loops. It may stop here, or pause while another question is answered.

    So call it only where nothing that questions share is half done.
    """
    stop_if_cancelled()
    if (pause := give_way.get()) is not None:
        pause()
