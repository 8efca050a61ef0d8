"""The projects that one process has open, and who is attached to each."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from codecairn.workspace.parts import Parts

if TYPE_CHECKING:
    from codecairn.workspace.workspace import Workspace

T = TypeVar("T")
ClientKind = Literal["editor", "agent", "shell"]

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Attachment:
    """One client's hold on a workspace, which stays open while any client holds it."""

    host: Host
    workspace: Workspace
    kind: ClientKind
    name: str

    def close(self) -> None:
        self.host.detach(self)


class Host:
    """One `Workspace` for each real root, however it was spelt."""

    def __init__(self) -> None:
        self._open: dict[Path, _Project] = {}
        self._parts = Parts(self)
        self._lock = threading.Lock()

    def attach(self, root: Path, kind: ClientKind, name: str = "") -> Attachment:
        """Open `root` if need be, without indexing it. The caller checks that it is a project."""
        # Imported late: a connection with no project never pays for the parsers.
        from codecairn.workspace.workspace import Workspace

        root = root.resolve()
        with self._lock:
            if root not in self._open:
                self._open[root] = _Project(Workspace(root))
            project = self._open[root]
            attachment = Attachment(self, project.workspace, kind, name)
            project.attachments.append(attachment)
        project.workspace.announce("clients")
        return attachment

    def detach(self, attachment: Attachment) -> None:
        with self._lock:
            project = self._open.get(attachment.workspace.root)
            if project is None or attachment not in project.attachments:
                return
            project.attachments.remove(attachment)
            project.last_left = time.monotonic()
        project.workspace.announce("clients")

    def clients(self, workspace: Workspace, kind: ClientKind) -> list[str]:
        """The names of the attached clients of one kind, oldest first."""
        with self._lock:
            project = self._open.get(workspace.root)
            attached = project.attachments if project else []
            return [each.name or kind for each in attached if each.kind == kind]

    def editor_roots(self) -> list[Path]:
        with self._lock:
            return [
                root
                for root, project in self._open.items()
                if any(each.kind == "editor" for each in project.attachments)
            ]

    def part(self, make: Callable[[Host], T]) -> T:
        """The one result of `make` in this process. Its `close`, if any, is called at the end."""
        return self._parts.get(make)

    def drop_idle(self, seconds: float) -> None:
        """Close the workspaces that nobody has held for this long."""
        before = time.monotonic() - seconds
        self._drop(lambda project: not project.attachments and project.last_left <= before)

    def close(self) -> None:
        self._drop(lambda _: True)
        self._parts.close()

    def _drop(self, unwanted: Callable[[_Project], bool]) -> None:
        with self._lock:
            roots = [root for root, project in self._open.items() if unwanted(project)]
            dropped = [self._open.pop(root) for root in roots]
        for project in dropped:
            try:
                project.workspace.close()
            except Exception:
                log.exception("closing %s failed", project.workspace.root)


@dataclass
class _Project:
    workspace: Workspace
    attachments: list[Attachment] = field(default_factory=list)
    last_left: float = 0
