"""File events, where the system gives them in order."""

import sys
from pathlib import Path
from typing import NamedTuple, Protocol


class NoEvents(Exception):
    """Events cannot be had or trusted here. The message says why."""


class Events(NamedTuple):
    paths: set[str]  # something happened to these files or folders
    written: set[str]  # those of them whose content may be new
    overflowed: bool  # some events were lost


class Watcher(Protocol):
    """`wait` and `wake` may be called from any thread; the rest from one at a time."""

    def watch(self, folder: str) -> None:
        """Call it before listing the folder, so that nothing falls between. Raises NoEvents."""

    def forget(self, folder: str) -> None: ...

    def drain(self) -> Events:
        """The events of every write that has finished."""

    def wait(self, timeout: float) -> bool: ...

    def wake(self) -> None: ...

    def close(self) -> None: ...


def open_watcher(root: Path) -> Watcher:
    """Raises NoEvents."""
    if sys.platform == "linux":
        from codecairn.files.watch.inotify import Inotify

        return Inotify(root)
    raise NoEvents("this system has no ordered file events")
