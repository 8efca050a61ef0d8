"""Telling from a file's times whether it may have changed."""

import os
import time
from pathlib import Path
from typing import NamedTuple

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 2 * _SECOND  # FAT's; a file system that keeps whole seconds shows it in its times


class Stamp(NamedTuple):
    mtime_ns: int
    size: int
    ctime_ns: int
    inode: int

    def is_racy(self, taken_ns: int) -> bool:
        """Whether a write just after `taken_ns` could have left this stamp as it was."""
        tick = _FINE_TICK if self.mtime_ns % _SECOND else _COARSE_TICK
        # A time far in the future cannot be the time of a later write.
        earliest, latest = taken_ns - tick, time.time_ns() + tick
        return earliest < self.mtime_ns < latest or earliest < self.ctime_ns < latest


class Inputs:
    """A few files that something was worked out from. Add each before reading it."""

    def __init__(self) -> None:
        self._stamps: dict[str, Stamp | None] = {}
        self._racy = False

    def add(self, path: Path) -> Path:
        if str(path) not in self._stamps:
            now = time.time_ns()
            stamp = self._stamps[str(path)] = stamp_at(str(path))
            self._racy |= stamp is not None and stamp.is_racy(now)
        return path

    def may_have_changed(self) -> bool:
        return self._racy or any(stamp_at(path) != old for path, old in self._stamps.items())


def stamp_of(status: os.stat_result) -> Stamp:
    # Windows gives no inode in a folder's listing, so it cannot be compared with one from `stat`.
    inode = status.st_ino if os.name != "nt" else 0
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ctime_ns, inode)


def stamp_at(path: Path | str) -> Stamp | None:
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None


def inode_at(folder: Path) -> int:
    """0 if nothing is there."""
    try:
        return os.stat(folder).st_ino
    except OSError:
        return 0
