"""Telling an editor, unasked, what has changed in one project."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from lsprotocol import types

from codecairn.lsp.channel import Refused
from codecairn.lsp.diagnostics import Diagnostics
from codecairn.lsp.editor import Editor
from codecairn.lsp.projects import Project
from codecairn.lsp.status import STATUS, Progress, status
from codecairn.workspace.workspace import Event

MEMOS_CHANGED = "codecairn/memosChanged"

_RECHECK_SECONDS = 3

log = logging.getLogger(__name__)


class Follower:
    """Starts the project's index, and follows it until `close`."""

    def __init__(self, editor: Editor, project: Project) -> None:
        self._editor = editor
        self._project = project
        self._loop = asyncio.get_running_loop()
        self._progress = Progress(editor, project)
        self._diagnostics = Diagnostics(editor, project)
        self._status: object = None
        self._reporting = _Chore(editor, self._report, pause=0.2)
        self._showing = _Chore(editor, self._progress.update, pause=0.1)
        self._checking = _Chore(editor, self._check, pause=0.1, delay=0.15)
        self._refreshing = _Chore(editor, self._refresh_lenses, pause=1)
        self._chores = (self._reporting, self._showing, self._checking, self._refreshing)
        self._unsubscribe = project.workspace.subscribe(self._heard)
        project.workspace.index.start()
        for chore in (self._reporting, self._showing, self._checking):
            chore.request()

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
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._react, event)

    def _react(self, event: Event) -> None:
        self._reporting.request()
        if event == "clients":
            return
        self._showing.request()
        if event == "memory" and self._editor.options.status:
            self._editor.channel.notify(MEMOS_CHANGED, {"root": str(self._project.folder)})
        if self._project.workspace.index.state.state == "ready":
            self._checking.request()
            if "codeLens" in self._editor.options.on:
                self._refreshing.request()

    async def _report(self) -> None:
        if self._editor.options.status and (now := status(self._editor)) != self._status:
            self._status = now
            self._editor.channel.notify(STATUS, now)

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
        self._requested = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._task = asyncio.create_task(self._repeat(editor, work, pause, delay))

    def request(self) -> None:
        self._requested.set()

    def request_in(self, seconds: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self.request)

    def cancel(self) -> None:
        self._task.cancel()

    async def _repeat(
        self, editor: Editor, work: Callable[[], Awaitable[None]], pause: float, delay: float
    ) -> None:
        while await self._requested.wait():
            await asyncio.sleep(delay)
            self._requested.clear()
            try:
                await work()
                await editor.channel.drain()
            except ConnectionError:
                return
            except Exception:
                log.exception("could not bring an editor up to date")
            await asyncio.sleep(pause)
