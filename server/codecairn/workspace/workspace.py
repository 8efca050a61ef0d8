"""One open project: its index, and the features that have been used on it."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from codecairn.analysis.entrypoints import entry_points
from codecairn.files.journal import recover
from codecairn.index.live import Index
from codecairn.memory.api import Memory
from codecairn.personas.api import Personas
from codecairn.workspace.parts import Parts

T = TypeVar("T")
Event = Literal["index", "memory", "clients"]

log = logging.getLogger(__name__)


class Workspace:
    """Shared by every connection to one root. Opening it is instant and starts no indexing."""

    def __init__(self, root: Path) -> None:
        recover(root)
        self.root = root
        self.index = Index(root)
        self.index.subscribe(lambda: self.announce("index"))
        self.index.ask_when_quiet(lambda view: entry_points(view.graph))
        self._parts = Parts(self)
        self._listeners: list[Callable[[Event], None]] = []

    @property
    def memory(self) -> Memory:
        return self.part(_open_memory)

    @property
    def personas(self) -> Personas:
        """The personas as they are now."""
        return Personas(self.root, self.memory.stores)

    def part(self, make: "Callable[[Workspace], T]") -> T:
        """The one result of `make` for this workspace. Its `close`, if any, is called at the end.

        `make` must not wait for the index: a question that holds the index may be waiting here.
        """
        return self._parts.get(make)

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Hear of changes, on any thread; listeners must return at once. Returns the undo."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def announce(self, event: Event) -> None:
        for listener in list(self._listeners):
            try:
                listener(event)
            except Exception:
                log.exception("a listener failed on %r", event)

    def close(self) -> None:
        self._parts.close()
        self.index.close()


def _open_memory(workspace: Workspace) -> Memory:
    return Memory(workspace.root, workspace.index, lambda: workspace.announce("memory"))
