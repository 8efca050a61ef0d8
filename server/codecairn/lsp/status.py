"""Indexing as work-done progress, and the status that an extension shows."""

import os
from typing import Any

from lsprotocol import types

from codecairn.base.status import IndexState
from codecairn.lsp.channel import Refused
from codecairn.lsp.editor import Editor
from codecairn.lsp.projects import Project

STATUS = "codecairn/status"


class Progress:
    """One project's progress bar, which stands for as long as it is being indexed."""

    def __init__(self, editor: Editor, project: Project) -> None:
        #: Set on any thread when indexing is seen, so that a short run is not missed.
        self.due = project.workspace.index.state.state != "ready"
        self._editor = editor
        self._project = project
        self._supported = bool(editor.options.capability("window.workDoneProgress"))
        self._token = ""
        self._percentage = 0
        self._failure = ""

    async def update(self) -> None:
        index = self._project.workspace.index
        if self.due and self._supported and not self._token:
            await self._begin()
        self.due = False
        state = index.state
        if self._token and state.state in ("ready", "failed"):
            self.end(state.error or f"{index.report().files:,} files")
        elif self._token:
            self._percentage = max(self._percentage, _percentage(state))
            message = f"{state.phase} {state.processed:,}/{state.total:,}" if state.total else None
            self._send(types.WorkDoneProgressReport(message=message, percentage=self._percentage))
        if state.error and state.error != self._failure:
            message = f"codecairn could not index {self._project.folder}: {state.error}"
            self._editor.tell(message, types.MessageType.Error)
        self._failure = state.error

    def end(self, message: str | None = None) -> None:
        if self._token:
            self._send(types.WorkDoneProgressEnd(message=message))
        self._token = ""

    async def _begin(self) -> None:
        token = f"codecairn-{os.urandom(6).hex()}"
        try:
            await self._editor.channel.request(
                types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
            )
        except Refused:
            self._supported = False
            return
        self._token, self._percentage = token, 0
        title = f"Indexing {self._project.folder.name}"
        self._send(types.WorkDoneProgressBegin(title=title, percentage=0))

    def _send(self, value: object) -> None:
        self._editor.channel.notify(types.PROGRESS, types.ProgressParams(self._token, value))


def status(editor: Editor, _: object = None) -> dict[str, Any]:
    return {"projects": [_project_status(editor, project) for project in editor.projects.open]}


def _project_status(editor: Editor, project: Project) -> dict[str, Any]:
    workspace = project.workspace
    state, report = workspace.index.state, workspace.index.report()
    return {
        "root": str(project.folder),
        "uri": editor.uri(project, ""),
        "state": state.state,
        "phase": state.phase,
        "processed": state.processed,
        "total": state.total,
        "error": state.error,
        "files": report.files,
        "symbols": report.symbols,
        "agents": editor.host.clients(workspace, "agent"),
        "editors": editor.host.clients(workspace, "editor"),
    }


def _percentage(state: IndexState) -> int:
    """Each phase counts from nothing, and a bar must not go back."""
    start, share = {"parsing": (0, 70), "resolving": (70, 30)}.get(state.phase, (0, 0))
    return start + share * min(state.processed, state.total) // max(state.total, 1)
