"""File events, where the system gives them in order."""

from typing import NamedTuple, Protocol


class NoEvents(Exception):
    """Events cannot be had or trusted here. The message says why."""


class Events(NamedTuple):
    paths: set[str]  # something happened to these files or folders
    written: set[str]  # those of them whose content may be new
    overflowed: bool  # some events were lost


class Watcher(Protocol):
    """`wait` and `wake` may be called from any thread; the rest from one at a time."""

    #: Its name in the status.
    method: str
    #: Whether it can miss a write without knowing.
    may_lose_events: bool

    def watch(self, folder: str) -> None:
        """Call it before listing the folder, so that nothing falls between. Raises NoEvents."""

    def forget(self, folder: str) -> None: ...

    def drain(self) -> Events:
        """The events of every write that has finished. Raises NoEvents."""

    def wait(self, timeout: float) -> bool: ...

    def wake(self) -> None: ...

    def close(self) -> None: ...
