"""Telling an editor, unasked, what has changed in one project."""

import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio
from anyio.abc import TaskGroup
from lsprotocol import types

from codecairn.base.tasks import on_loop
from codecairn.lsp.channel import Refused
from codecairn.lsp.diagnostics import Diagnostics
from codecairn.lsp.editor import Editor
from codecairn.lsp.projects import Project
from codecairn.lsp.status import STATUS, Progress, status
from codecairn.workspace.workspace import Event

INDEX_CHANGED = "codecairn/indexChanged"
MEMOS_CHANGED = "codecairn/memosChanged"

_RECHECK_SECONDS = 3

log = logging.getLogger(__name__)


class Follower:
    """Starts the project's index, and follows it until `close`."""

    def __init__(self, editor: Editor, project: Project, tasks: TaskGroup) -> None:
        self._editor = editor
        self._project = project
        self._react_soon = on_loop(self._react)
        self._progress = Progress(editor, project)
        self._diagnostics = Diagnostics(editor, project)
        self._status: object = None
        self._reporting = _Chore(editor, self._report, pause=0.2)
        self._showing = _Chore(editor, self._progress.update, pause=0.1)
        self._checking = _Chore(editor, self._check, pause=0.1, delay=0.15)
        self._refreshing = _Chore(editor, self._refresh_lenses, pause=1)
        self._announcing = _Chore(editor, self._announce_index, pause=1, delay=0.3)
        self._chores = (
            self._reporting,
            self._showing,
            self._checking,
            self._refreshing,
            self._announcing,
        )
        self._unsubscribe = project.workspace.subscribe(self._heard)
        project.workspace.index.start()
        for chore in (self._reporting, self._showing, self._checking):
            chore.request()
        for chore in self._chores:
            tasks.start_soon(chore.repeat)

    def documents_changed(self) -> None:
        self._checking.request()

    def options_changed(self) -> None:
        self._checking.request()
        self._refreshing.request()

    def close(self) -> None:
        self._unsubscribe()
        for chore in self._chores:
            chore.cancel()
        self._progress.end()
        self._diagnostics.clear()

    def _heard(self, event: Event) -> None:
        if self._project.workspace.index.state.state == "indexing":
            self._progress.due = True
        self._react_soon(event)

    def _react(self, event: Event) -> None:
        self._reporting.request()
        if event == "clients":
            return
        self._showing.request()
        if event == "memory" and self._editor.options.status:
            self._editor.channel.notify(MEMOS_CHANGED, {"root": str(self._project.folder)})
        if self._project.workspace.index.state.state == "ready":
            self._checking.request()
            if event == "index" and self._editor.options.status:
                self._announcing.request()
            if "codeLens" in self._editor.options.on:
                self._refreshing.request()

    async def _report(self) -> None:
        if self._editor.options.status and (now := status(self._editor)) != self._status:
            self._status = now
            self._editor.channel.notify(STATUS, now)

    async def _announce_index(self) -> None:
        self._editor.channel.notify(INDEX_CHANGED, {"root": str(self._project.folder)})

    async def _check(self) -> None:
        await self._diagnostics.publish()
        # A commit moves the baseline, and changes no file that is watched.
        if self._diagnostics.shows_any():
            self._checking.request_in(_RECHECK_SECONDS)

    async def _refresh_lenses(self) -> None:
        if self._editor.options.capability("workspace.codeLens.refreshSupport"):
            with suppress(Refused):
                await self._editor.channel.request(types.WORKSPACE_CODE_LENS_REFRESH)


class _Chore:
    """Work that is done once for any number of requests, and at most once in each `pause`."""

    def __init__(
        self, editor: Editor, work: Callable[[], Awaitable[None]], pause: float, delay: float = 0
    ) -> None:
        self._editor = editor
        self._work = work
        self._pause = pause
        self._delay = delay
        self._requested = anyio.Event()
        self._due_at = math.inf
        self._scope = anyio.CancelScope()

    def request(self) -> None:
        self._requested.set()

    def request_in(self, seconds: float) -> None:
        """From inside the work: do it again after this long, unless it is requested sooner."""
        self._due_at = anyio.current_time() + seconds

    def cancel(self) -> None:
        self._scope.cancel()

    async def repeat(self) -> None:
        with self._scope:
            while True:
                with anyio.CancelScope(deadline=self._due_at):
                    await self._requested.wait()
                await anyio.sleep(self._delay)
                self._requested, self._due_at = anyio.Event(), math.inf
                try:
                    await self._work()
                    await self._editor.channel.drain()
                except Exception:
                    log.exception("could not bring an editor up to date")
                await anyio.sleep(self._pause)
