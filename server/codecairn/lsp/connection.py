"""One editor's connection, from `initialize` to `exit`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import anyio
from anyio.abc import TaskGroup
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest

from codecairn import __version__
from codecairn.base.errors import NoProject
from codecairn.base.uris import file_of
from codecairn.base.wire import Wire
from codecairn.files.text import well_formed
from codecairn.lsp import (
    commands,
    diagnostics,
    documents,
    extensions,
    hover,
    lenses,
    navigation,
    rename,
    symbols,
)
from codecairn.lsp.capabilities import register, server_capabilities
from codecairn.lsp.channel import Channel
from codecairn.lsp.editor import Editor, real_file
from codecairn.lsp.follower import Follower
from codecairn.lsp.options import Options, Switch, lookup
from codecairn.lsp.projects import Project
from codecairn.lsp.status import STATUS, status
from codecairn.workspace.host import Host

Handler = Callable[[Editor, Any], Any]

_REQUESTS: tuple[tuple[Switch | None, Mapping[str, Any]], ...] = (
    ("hover", hover.REQUESTS),
    ("codeLens", lenses.REQUESTS),
    ("diagnostics", diagnostics.REQUESTS),
    ("navigation", navigation.REQUESTS),
    ("navigation", symbols.REQUESTS),
    ("rename", rename.REQUESTS),
    (None, rename.EXTENSIONS),
    (None, commands.REQUESTS),
    (None, extensions.REQUESTS),
    (None, {STATUS: status}),
)


async def serve(
    host: Host,
    wire: Wire,
    root: Path | None,
    environment: Mapping[str, str],
) -> None:
    """Until `exit` or the end of input. `root` is the project of an editor that names no folder."""
    channel = Channel(wire)
    async with anyio.create_task_group() as tasks:
        connection = _Connection(Editor(channel, host, environment), root, tasks)
        try:
            await channel.run()
        finally:
            connection.close()
            tasks.cancel_scope.cancel()


class _Connection:
    def __init__(self, editor: Editor, root: Path | None, tasks: TaskGroup) -> None:
        self._editor = editor
        self._root = root
        self._stage: Literal["new", "running", "shut down"] = "new"
        self._offered: set[Switch] = set()
        self._followers: dict[Project, Follower] = {}
        self._tasks = tasks
        channel = editor.channel
        channel.handle(types.INITIALIZE, self._initialize)
        channel.handle(types.SHUTDOWN, lambda _: self.close())
        channel.handle(types.EXIT, lambda _: channel.stop())
        notifications: dict[str, Any] = {
            **documents.NOTIFICATIONS,
            types.INITIALIZED: lambda *_: self._follow(),
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._configure,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._change_folders,
        }
        for method, handler in notifications.items():
            channel.handle(method, self._notification(handler))
        for switch, requests in _REQUESTS:
            for method, handler in requests.items():
                channel.handle(method, self._request(handler, switch), waits=True)

    def close(self) -> None:
        self._stage = "shut down"
        while self._followers:
            self._followers.popitem()[1].close()
        self._editor.close()

    def _notification(self, handler: Handler) -> Callable[[Any], None]:
        def run(params: Any) -> None:
            if self._stage == "running":
                handler(self._editor, params)
                for follower in self._followers.values():
                    follower.documents_changed()

        return run

    def _request(self, handler: Handler, switch: Switch | None) -> Callable[[Any], Any]:
        def run(params: Any) -> Any:
            if self._stage == "new":
                raise JsonRpcException(
                    "Send initialize first", types.ErrorCodes.ServerNotInitialized
                )
            if self._stage == "shut down":
                raise JsonRpcInvalidRequest("The server has been shut down")
            is_on = switch is None or switch in self._editor.options.on
            return handler(self._editor, params) if is_on else None

        return run

    def _initialize(self, params: Any) -> dict[str, Any]:
        if self._stage != "new":
            raise JsonRpcInvalidRequest("initialize may be sent only once")
        self._stage = "running"
        editor = self._editor
        editor.options = Options(params)
        editor.name = well_formed(str(lookup(params, "clientInfo.name") or editor.name))[:100]
        for folder in _first_folders(params) or ([self._root] if self._root else []):
            self._open(folder)
        self._offered = set(editor.options.on)
        return {
            "capabilities": server_capabilities(editor.options, commands.COMMANDS),
            "serverInfo": {"name": "codecairn", "version": __version__},
        }

    def _configure(self, editor: Editor, params: types.DidChangeConfigurationParams) -> None:
        editor.options.update(lookup(params.settings, "codecairn"))
        if new := editor.options.on - self._offered:
            self._offered |= new
            self._tasks.start_soon(register, editor.channel, editor.options, new)
        for follower in self._followers.values():
            follower.options_changed()

    def _change_folders(
        self, editor: Editor, params: types.DidChangeWorkspaceFoldersParams
    ) -> None:
        removed = {real_file(folder.uri) for folder in params.event.removed}
        for project in editor.projects.open:
            if project.workspace.root in removed:
                if follower := self._followers.pop(project, None):
                    follower.close()
                editor.projects.remove(project)
        for folder in filter(None, (file_of(each.uri) for each in params.event.added)):
            self._open(folder)
        self._follow()
        if editor.options.status:
            editor.channel.notify(STATUS, status(editor))

    def _open(self, folder: Path) -> None:
        try:
            self._editor.projects.add(folder, self._editor.name)
        except NoProject as error:
            self._editor.tell(
                f"codecairn: {error.what}. {error.next_step}", types.MessageType.Warning
            )

    def _follow(self) -> None:
        for project in self._editor.projects.open:
            if project not in self._followers:
                self._followers[project] = Follower(self._editor, project, self._tasks)


def _first_folders(params: Any) -> list[Path]:
    folders = lookup(params, "workspaceFolders")
    uris = [lookup(folder, "uri") for folder in folders] if isinstance(folders, list) else []
    found = [path for uri in uris or [lookup(params, "rootUri")] if (path := file_of(uri))]
    older = lookup(params, "rootPath")
    return found or ([Path(older)] if older and isinstance(older, str) else [])
