"""One connected editor: what every handler needs."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

import anyio
from lsprotocol import types
from pygls.uris import from_fs_path

from codecairn.analysis.navigation.targets import Target, target_at
from codecairn.base.errors import IndexBuilding, read_by
from codecairn.base.paths import folder_of
from codecairn.base.tasks import on_thread
from codecairn.base.uris import file_of
from codecairn.index.view import View
from codecairn.languages.registry import language_for
from codecairn.lsp.channel import Channel
from codecairn.lsp.options import Options
from codecairn.lsp.positions import Positions
from codecairn.lsp.projects import Project, Projects
from codecairn.workspace.host import Host

T = TypeVar("T")

_THREADS = 4
_RETRY_SECONDS = 0.1


class Question(NamedTuple):
    """Valid only on the thread, and for the time, that the index is held."""

    project: Project
    view: View
    positions: Positions
    path: str

    def target_at(self, position: types.Position) -> Target | None:
        line, column = self.positions.place(self.path, position)
        return target_at(self.positions.lines, self.path, line, column)


class Editor:
    def __init__(self, channel: Channel, host: Host, environment: Mapping[str, str]) -> None:
        self.channel = channel
        self.host = host
        self.name = "editor"
        self.options = Options()
        self.projects = Projects(host, environment)
        #: The editor's own spelling of each open file's URI, by real path.
        self.uris: dict[Path, str] = {}
        # Few threads, so that questions which are cancelled while they queue cost nothing.
        self._threads = anyio.CapacityLimiter(_THREADS)

    def locate(self, uri: str) -> tuple[Project, str] | None:
        file = real_file(uri)
        return self.projects.locate(file) if file else None

    def uri(self, project: Project, path: str) -> str:
        known = self.uris.get(project.workspace.root / path)
        return known or from_fs_path(str(project.folder / path)) or ""

    async def ask(
        self, project: Project, answer: Callable[[Question], T], path: str = ""
    ) -> T | None:
        """Run `answer` on a fresh index. None if the project is closed before it has one.

        A question about a document is urgent. One about the whole project gives way to those,
        and so `answer` may be called again.
        """

        def on_view(view: View) -> T:
            positions = Positions(
                view.graph, self.options.encoding, lambda other: self.uri(project, other)
            )
            return answer(Question(project, view, positions, path))

        def run() -> T:
            index = project.workspace.index
            with read_by("editor"):
                if not path:
                    return index.ask(on_view)
                with index.fresh(scope=folder_of(path), is_urgent=True) as view:
                    return on_view(view)

        # An editor keeps an empty answer as the truth, and cancels what it no longer waits for.
        while project in self.projects.open:
            try:
                return await on_thread(run, limiter=self._threads)
            except IndexBuilding:
                await anyio.sleep(_RETRY_SECONDS)
        return None

    async def ask_about(self, uri: str, answer: Callable[[Question], T]) -> T | None:
        """As `ask`, about one document. None if it is not an indexed source file."""
        if (place := self.locate(uri)) is None:
            return None
        project, path = place

        def if_indexed(question: Question) -> T | None:
            if path in question.view.graph.files:
                return answer(question)
            extensions = project.workspace.index.settings.extensions
            if not question.view.complete and language_for(path, extensions):
                raise IndexBuilding(f"{path} has not been reached yet", "Ask again.")
            return None

        return await self.ask(project, if_indexed, path)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        params = types.ShowMessageParams(kind, unlinked(message))
        self.channel.notify(types.WINDOW_SHOW_MESSAGE, params)

    def close(self) -> None:
        self.projects.close()


def real_file(uri: object) -> Path | None:
    file = file_of(uri)
    return Path(os.path.realpath(file)) if file else None


def unlinked(message: str) -> str:
    """VS Code makes `[text](command:...)` a link even in a plain message."""
    return message.replace("](", "] (")
