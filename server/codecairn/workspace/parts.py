"""Features that are made on first use and closed with their owner."""

import logging
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

Owner = TypeVar("Owner")
T = TypeVar("T")

log = logging.getLogger(__name__)


class Parts(Generic[Owner]):
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._made: dict[Callable[[Owner], Any], Any] = {}
        self._lock = threading.RLock()

    def get(self, make: Callable[[Owner], T]) -> T:
        with self._lock:
            if make not in self._made:
                self._made[make] = make(self._owner)
            return cast(T, self._made[make])

    def close(self) -> None:
        """Close each part that has a `close`, newest first. One failure does not stop the rest."""
        with self._lock:
            parts, self._made = list(self._made.values()), {}
        for part in reversed(parts):
            try:
                if hasattr(part, "close"):
                    part.close()
            except Exception:
                log.exception("closing %s failed", type(part).__name__)
