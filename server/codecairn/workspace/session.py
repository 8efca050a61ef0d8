"""One connection: which project it means, and the settings that are its alone."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from codecairn.base.errors import NoProject, for_reader, read_by
from codecairn.base.status import Progress, no_progress
from codecairn.files.root import find_root
from codecairn.workspace.host import Attachment, ClientKind, Host
from codecairn.workspace.parts import Parts

if TYPE_CHECKING:
    from codecairn.workspace.code.api import Code
    from codecairn.workspace.workspace import Workspace

T = TypeVar("T")

_progress: ContextVar[Progress] = ContextVar("progress", default=no_progress)


class Session:
    """The project is `root`, else that of a root variable, else the one around `cwd`.

    If that is no project (a home directory, say), it is the only one open in an editor at
    the first call. After that, only `bind` changes it.
    """

    def __init__(
        self,
        host: Host,
        root: Path | str | None = None,
        environment: Mapping[str, str] | None = None,
        *,
        cwd: Path | str | None = None,
        kind: ClientKind = "agent",
        name: str = "",
    ) -> None:
        self.host = host
        #: May hold tokens: never log, store or show it.
        self.environment: Mapping[str, str] = dict(environment or {})
        self.kind = kind
        self._name = name
        self.named_root = root
        # The server's own working directory must never stand in for a client's.
        self.cwd = Path(cwd or Path.home().anchor)
        self._root: Path | None = None
        self._attachment: Attachment | None = None
        self._closed = self._has_called = False
        #: Told when an editor's project becomes this connection's.
        self.on_settled: Callable[[Path], None] = lambda root: None
        self._parts = Parts(self)
        self._lock = threading.RLock()

    def workspace(self) -> Workspace:
        """The connection's project. Raises NoProject."""
        with self._lock:
            if self._closed:
                raise NoProject("The connection has closed", "Connect again.")
            self._root = self._root or find_root(self.named_root, self.environment, self.cwd)
            root = self._root or self._editor_root()
            if self._root is None and self._has_called:
                self._root = root
                self.on_settled(root)
            if not root.is_dir():
                raise NoProject(f"The project's folder {root} is gone", _how_to_name())
            if self._attachment is None or self._attachment.workspace.root != root:
                self._hold(self.host.attach(root, self.kind, self._name))
            assert self._attachment is not None
            return self._attachment.workspace

    @property
    def code(self) -> Code:
        """Questions about the project's code, which report progress to the present caller."""
        from codecairn.index.live import PATIENCE_SECONDS
        from codecairn.workspace.code.api import Code

        # A command that gave up would take its unfinished index with it, and so would the next.
        patience = None if self.kind == "shell" else PATIENCE_SECONDS
        return Code(self.workspace(), self.progress, patience)

    def bind(self, folder: str) -> Workspace:
        """Make `folder` this connection's project from now on."""
        root = self._project_at(folder)
        with self._lock:
            self._root = root
            return self.workspace()

    @contextmanager
    def visiting(self, folder: str) -> Iterator[Workspace]:
        """Another project, for one question. With no `folder`, the connection's own."""
        if not folder:
            yield self.workspace()
            return
        with closing(self.host.attach(self._project_at(folder), "shell")) as attachment:
            yield attachment.workspace

    def introduce(self, name: str) -> None:
        """Record the client's name, which may arrive after its project was opened."""
        with self._lock:
            if name == self._name:
                return
            self._name = name
            if self._attachment is not None:
                self._attachment.name = name
                self._attachment.workspace.announce("clients")

    @property
    def progress(self) -> Progress:
        """Reports to the caller of the call that is running on this thread."""
        return _progress.get()

    @contextmanager
    def calling(self, progress: Progress) -> Iterator[None]:
        self._has_called = True
        token = _progress.set(progress)
        try:
            with read_by(self.kind):
                yield
        finally:
            _progress.reset(token)

    def part(self, make: Callable[[Session], T]) -> T:
        """The one result of `make` for this connection. Its `close`, if any, is called with it."""
        return self._parts.get(make)

    def close(self) -> None:
        self._parts.close()
        with self._lock:
            self._closed = True
            self._hold(None)

    def _hold(self, attachment: Attachment | None) -> None:
        previous, self._attachment = self._attachment, attachment
        if previous is not None:
            previous.close()

    def _project_at(self, folder: str) -> Path:
        root = find_root(folder, {}, self.cwd)
        if root is None:
            what = f"{folder} is a home directory or a drive root, which is never indexed"
            raise NoProject(what, "Give the absolute path of the project's folder.")
        return root

    def _editor_root(self) -> Path:
        roots = self.host.editor_roots()
        if len(roots) == 1:
            return roots[0]
        self._hold(None)
        what = "No project is open: a home directory or drive root is never indexed"
        if roots:
            what += f", and editors have several open ({', '.join(sorted(map(str, roots)))})"
        raise NoProject(what, _how_to_name())


def _how_to_name() -> str:
    return for_reader(
        "Call initialize_project with the project's absolute path as project_root, "
        "or start codecairn with --root DIR.",
        shell="Run this in the project's folder, or add --root DIR.",
        editor="Open the project's folder.",
    )
