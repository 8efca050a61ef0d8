"""How far an index has come."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

#: Called with work done, work in all, and a message.
Progress: TypeAlias = Callable[[int, int, str], None]


class IndexState(Struct, frozen=True, kw_only=True):
    """Times are seconds since the epoch, or 0 for what has not happened."""

    state: Literal["idle", "indexing", "ready", "failed"] = "idle"
    mode: Literal["auto", "full"] = "auto"
    phase: str = ""  # while indexing: "scanning", "parsing" or "resolving"
    started: float = 0
    finished: float = 0
    heartbeat: float = 0
    processed: int = 0
    total: int = 0
    error: str = ""


def no_progress(done: int, total: int, message: str) -> None:
    """For a caller that has nobody to tell."""
