"""The projects that one editor has open, and its buffers in them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from codecairn.base.errors import NoProject
from codecairn.files.root import find_checkout, find_root
from codecairn.files.text import unix_lines, well_formed
from codecairn.index.live import Index
from codecairn.workspace.host import Attachment, Host
from codecairn.workspace.session import Session
from codecairn.workspace.workspace import Workspace


class Project(NamedTuple):
    folder: Path  # as the editor spells it, which may be through a link
    session: Session
    workspace: Workspace
    #: The checkout around a folder. An agent started in the folder works there, and must see the
    #: editor's buffers too. Holding it starts no indexing.
    outer: Attachment | None


class Projects:
    """Files are named by their real, absolute paths. No method waits for an index."""

    def __init__(self, host: Host, environment: Mapping[str, str]) -> None:
        #: Replaced on each change, so that other threads may read it.
        self.open: tuple[Project, ...] = ()
        self.buffers: dict[Path, str] = {}
        self._host = host
        self._environment = environment
        self._editor = f"editor-{os.urandom(4).hex()}"

    def add(self, folder: Path, editor_name: str) -> Project | None:
        """None if it is open already. Raises NoProject for what cannot be a project."""
        root = find_root(folder, {})
        if root is None:
            raise NoProject(
                f"{folder} is a home directory or a drive root, which is never indexed",
                "Open the project's own folder.",
            )
        if any(project.workspace.root == root for project in self.open):
            return None
        session = Session(
            self._host, root, self._environment, cwd=root, kind="editor", name=editor_name
        )
        checkout = find_checkout(root)
        outer = self._host.attach(checkout.top, "shell") if checkout else None
        project = Project(folder, session, session.workspace(), outer)
        before = self._workspaces()
        self.open += (project,)
        for file, text in list(self.buffers.items()):
            for index, path in self._places(file, self._workspaces() - before):
                index.set_buffer(self._editor, path, text)
        return project

    def remove(self, project: Project) -> None:
        before = self._workspaces()
        self.open = tuple(each for each in self.open if each is not project)
        for workspace in before - self._workspaces():
            workspace.index.drop_editor(self._editor)
        project.session.close()
        if project.outer is not None:
            project.outer.close()

    def locate(self, file: Path) -> tuple[Project, str] | None:
        """The innermost project around a file or folder, and its path there ("" for the root)."""
        around = [each for each in self.open if file.is_relative_to(each.workspace.root)]
        if not around:
            return None
        project = max(around, key=lambda each: len(each.workspace.root.parts))
        return project, "/".join(file.relative_to(project.workspace.root).parts)

    def open_paths(self, project: Project) -> list[str]:
        places = filter(None, map(self.locate, list(self.buffers)))
        return [path for owner, path in places if owner is project]

    def set_buffer(self, file: Path, text: str) -> None:
        text = self.buffers[file] = unix_lines(well_formed(text))
        for index, path in self._places(file):
            index.set_buffer(self._editor, path, text)

    def save_buffer(self, file: Path) -> None:
        for index, path in self._places(file):
            index.save_buffer(self._editor, path)

    def close_buffer(self, file: Path) -> None:
        self.buffers.pop(file, None)
        for index, path in self._places(file):
            index.close_buffer(self._editor, path)

    def touch(self, files: Iterable[Path]) -> None:
        for file in files:
            for index, path in self._places(file):
                index.touch([path])

    def close(self) -> None:
        for project in self.open:
            self.remove(project)

    def _workspaces(self) -> set[Workspace]:
        outer = {project.outer.workspace for project in self.open if project.outer}
        return outer | {project.workspace for project in self.open}

    def _places(
        self, file: Path, among: set[Workspace] | None = None
    ) -> Iterator[tuple[Index, str]]:
        for workspace in self._workspaces() if among is None else among:
            if file.is_relative_to(workspace.root):
                yield workspace.index, "/".join(file.relative_to(workspace.root).parts)
