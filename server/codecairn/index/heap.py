"""Tunes how a long-lived process collects garbage and holds memory."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_MANY_OBJECTS = 100_000
_M_ARENA_MAX = -8

#: An item for each `without_collection` that has not ended.
_in_bulk: list[None] = []


def share_between_threads() -> None:
    """Each thread would get a heap of its own, and none could use what another had freed."""
    _call("mallopt", _M_ARENA_MAX, 1)


def give_back() -> None:
    """Return freed memory to the system."""
    _call("malloc_trim", 0)


@contextmanager
def without_collection() -> Iterator[None]:
    """Bulk work makes millions of objects and few cycles: the collector would only slow it."""
    # Threads begin and end in any order, and the last to end lets the collector run again.
    _in_bulk.append(None)
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS:
            # This moves them all to the oldest generation at once, sparing them two passes.
            gc.freeze()
            gc.unfreeze()
        _in_bulk.pop()
        if not _in_bulk:
            gc.enable()


def _call(function: str, *arguments: int) -> None:
    """A function of glibc's, where that is the C library."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            getattr(ctypes.CDLL(None), function)(*arguments)
