"""Requests beyond standard LSP, for an extension's commands and views."""

import os
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from lsprotocol import types
from msgspec import Meta, Struct

from codecairn.analysis.naming import unique_name
from codecairn.analysis.navigation.targets import definition_around
from codecairn.base.errors import InvalidArgument, NoProject, read_by
from codecairn.base.tasks import on_thread
from codecairn.facts.symbols import Symbol
from codecairn.files.text import well_formed
from codecairn.index.graph import Graph
from codecairn.lsp.editor import Editor, Question, real_file
from codecairn.lsp.projects import Project
from codecairn.memory.timeline import page_of
from codecairn.tools.calling import call_tool
from codecairn.workspace.editor.memos import memos_in

T = TypeVar("T")
_Count = Annotated[int, Meta(ge=0, lt=2**31)]


class _ToolCall(Struct):
    name: str
    arguments: dict[str, Any] | None = None
    root: str | None = None


class _Root(Struct):
    root: str | None = None


class _Memo(Struct):
    id: str
    root: str | None = None


class _Document(Struct):
    uri: str


class _Position(Struct):
    line: _Count = 0
    character: _Count = 0


class Place(Struct, rename="camel"):
    text_document: _Document
    position: _Position = msgspec.field(default_factory=_Position)
    key: str = ""


def read_params(params: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(params, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidArgument(str(error), "See docs/language-server.md for the form.") from error


def project_at(editor: Editor, root: str | None) -> Project:
    """`root` is the path or URI of a folder, or of anything in it."""
    if not root and len(editor.projects.open) == 1:
        return editor.projects.open[0]
    file = real_file(root)
    if file is None and root and "\0" not in root and os.path.isabs(root):
        file = Path(os.path.realpath(root))
    if file and (place := editor.projects.locate(file)):
        return place[0]
    folders = ", ".join(str(project.folder) for project in editor.projects.open)
    raise NoProject(
        f"{root[:300]} is in no open project" if root else "No single project is open",
        f"Give one of these as root: {folders}." if folders else "Open a project's folder.",
    )


async def run_tool(project: Project, name: str, arguments: dict[str, Any]) -> Any:
    return msgspec.to_builtins(await on_thread(call_tool, project.session, name, arguments))


async def tool(editor: Editor, params: Any) -> Any:
    call = read_params(params, _ToolCall)
    project, arguments = project_at(editor, call.root), call.arguments or {}
    if call.name == "initialize_project":
        # It rebinds its connection, and each of an editor's is bound to one folder for good.
        project = project_at(editor, str(arguments.get("project_root") or project.folder))
        arguments |= {"project_root": str(project.workspace.root)}
    return await run_tool(project, call.name, arguments)


async def memos(editor: Editor, params: Any) -> dict[str, Any] | None:
    def answer(question: Question) -> dict[str, Any]:
        positions = question.positions
        rows = [
            msgspec.to_builtins(memo.row) | {"range": positions.range(memo.span)}
            for memo in memos_in(question.project.workspace, question.view, positions.lines, path)
        ]
        return {"root": str(project.folder), "path": path, "memos": rows}

    if (place := editor.locate(read_params(params, Place).text_document.uri)) is None:
        return None
    project, path = place
    return await editor.ask(project, answer, path)


async def memo(editor: Editor, params: Any) -> Any:
    """One memo for editing. A tool's answer would not do, as it may shorten a long text."""
    asked = read_params(params, _Memo)
    session = project_at(editor, asked.root).session

    def read() -> Any:
        with read_by("editor"):
            return session.workspace().memory.revise(asked.id, "history").memo

    return msgspec.to_builtins(await on_thread(read))


async def timeline(editor: Editor, params: Any) -> dict[str, str]:
    """The page that `open_timeline` would write."""
    workspace = project_at(editor, read_params(params, _Root).root).workspace
    shown, _ = await on_thread(workspace.memory.timeline_memos)
    return {"html": well_formed(await on_thread(page_of, workspace.root, shown))}


async def symbol_at(editor: Editor, params: Any) -> dict[str, Any] | None:
    asked = read_params(params, Place)
    position = types.Position(asked.position.line, asked.position.character)

    def answer(question: Question) -> dict[str, Any]:
        graph = question.view.graph
        file = graph.files[path]
        if asked.key:
            same = (_row(graph, each) for each in file.symbols if str(each.key) == asked.key)
            return {"symbol": next(same, None)}
        around = definition_around(file, position.line + 1)
        target = question.target_at(position)
        symbol = target.symbols[0] if target else around
        return {"symbol": _row(graph, symbol), "enclosing": _row(graph, around)}

    if (place := editor.locate(asked.text_document.uri)) is None:
        return None
    project, path = place
    found = await editor.ask_about(asked.text_document.uri, answer) or {}
    return {"root": str(project.folder), "path": path, "symbol": None, "enclosing": None} | found


def _row(graph: Graph, symbol: Symbol) -> dict[str, Any] | None:
    if symbol.index == 0:
        return None
    return {
        "name": symbol.qualified,
        "kind": symbol.kind,
        "file": symbol.file,
        "line": symbol.line,
        "key": str(symbol.key),
        "symbolName": unique_name(graph, symbol),
    }


REQUESTS = {
    "codecairn/tool": tool,
    "codecairn/memo": memo,
    "codecairn/memos": memos,
    "codecairn/symbolAt": symbol_at,
    "codecairn/timeline": timeline,
}
