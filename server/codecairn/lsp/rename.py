"""Rename, as an edit that the editor previews and makes.

An editor may ask every server that offers Rename. So the standard requests are answered only
outside programs, where no language's own server is at work, unless `renameInCode` is set.
"""

import re
from typing import Any

from lsprotocol import types
from msgspec import Struct

from codecairn.analysis.mentions.kinds import kind_of
from codecairn.analysis.navigation.spans import Span, span_of
from codecairn.analysis.rename.edits import Edit, by_file
from codecairn.analysis.rename.family import naming_of
from codecairn.analysis.rename.plan import Plan
from codecairn.base.errors import FileChanged, RenameRefused
from codecairn.base.wording import counted
from codecairn.facts.symbols import Symbol
from codecairn.lsp.editor import Editor, Question
from codecairn.lsp.extensions import Place, read_params
from codecairn.resolve.spaces import rules_of
from codecairn.workspace.code import question as code
from codecairn.workspace.code.rename import is_text_of, plan_for

_ANNOTATION = "rename"
_MOST_NAMED = 5
_MOST_OFFERED = 200


class _NewName(Struct, rename="camel"):
    new_name: str = ""


async def prepare(editor: Editor, params: types.PrepareRenameParams) -> Any:
    def answer(question: Question) -> types.PrepareRenamePlaceholder | None:
        return _placeholder(question, params.position) if _is_offered(editor, question) else None

    return await editor.ask_about(params.text_document.uri, answer)


async def rename(editor: Editor, params: types.RenameParams) -> types.WorkspaceEdit | None:
    def answer(question: Question) -> tuple[types.WorkspaceEdit, str] | None:
        subject = _subject(question, params.position) if _is_offered(editor, question) else None
        if subject is None:
            return None
        plan = _plan(editor, question, subject[0], params.new_name)
        return _workspace_edit(editor, question, plan), _summary(plan)

    edit, summary = await editor.ask_about(params.text_document.uri, answer) or (None, "")
    if summary:
        editor.tell(f"codecairn: {summary}", types.MessageType.Warning)
    return edit


async def rename_anywhere(editor: Editor, params: Any) -> Any:
    """For an extension that ranks itself below other servers. With no name, it only prepares."""
    asked, name = read_params(params, Place), read_params(params, _NewName).new_name
    position = types.Position(asked.position.line, asked.position.character)

    def answer(question: Question) -> Any:
        if not name:
            return _placeholder(question, position)
        if (subject := _subject(question, position)) is None:
            return None
        plan, positions = _plan(editor, question, subject[0], name), question.positions

        def row(span: Span, text: str) -> dict[str, Any]:
            return {"uri": positions.uri(span.path), "range": positions.range(span), "text": text}

        spelt = [mention for mention in plan.mentions if mention.place.written][:_MOST_OFFERED]
        return {
            "edits": [row(_span(edit), edit.new) for edit in plan.edits],
            "mentions": [row(span_of(m), plan.name) | {"kind": m.kind} for m in spelt],
            "moves": [[positions.uri(old), positions.uri(new)] for old, new in plan.moves.items()],
            "notes": [*plan.notes, _left_alone(plan)] if plan.mentions != spelt else plan.notes,
        }

    return await editor.ask_about(asked.text_document.uri, answer)


def _is_offered(editor: Editor, question: Question) -> bool:
    return editor.options.rename_in_code or kind_of(question.path) in ("template", "config")


def _subject(question: Question, position: types.Position) -> tuple[Symbol, Span] | None:
    """The definition that is named at a position. An alias is its language's to rename."""
    if (target := question.target_at(position)) is None:
        return None
    span = target.span
    line = question.positions.lines.text(span.path, span.line).encode()
    for symbol in target.symbols:
        name = _stem(question, symbol).encode()
        found = re.compile(rb"[@$#:'\"]*(" + re.escape(name) + rb")(?!\w)").match(line, span.start)
        if found and symbol.index:
            return symbol, Span(span.path, span.line, *found.span(1))
    return None


def _stem(question: Question, symbol: Symbol) -> str:
    return naming_of(rules_of(question.view.graph.files[symbol.file])).stem(symbol.name)


def _placeholder(
    question: Question, position: types.Position
) -> types.PrepareRenamePlaceholder | None:
    if (subject := _subject(question, position)) is None:
        return None
    symbol, span = subject
    return types.PrepareRenamePlaceholder(question.positions.range(span), _stem(question, symbol))


def _plan(editor: Editor, question: Question, symbol: Symbol, new_name: str) -> Plan:
    workspace = question.project.workspace
    plan = plan_for(code.Question(workspace, question.view, ""), symbol, new_name)
    for path in by_file(plan.edits):
        # An editor edits its own buffer, or else the saved file.
        text = editor.projects.buffers.get(workspace.root / path)
        is_stale = text is not None and not is_text_of(question.view.graph.files[path], text)
        if is_stale or (text is None and question.view.graph.files[path].unsaved):
            raise FileChanged(
                f"{path} has changed on disk, or has unsaved edits in another editor",
                "Save or reload it, and try again.",
            )
    return plan


def _workspace_edit(editor: Editor, question: Question, plan: Plan) -> types.WorkspaceEdit:
    def can(what: str) -> Any:
        return editor.options.capability(f"workspace.workspaceEdit.{what}")

    positions = question.positions
    if plan.moves and "rename" not in (can("resourceOperations") or ()):
        raise RenameRefused(
            f"{next(iter(plan.moves))} must be renamed too, which this editor cannot do",
            "Run `codecairn rename` in a terminal.",
        )
    is_previewed = can("documentChanges") and can("changeAnnotationSupport") is not None

    def text_edit(edit: Edit) -> Any:
        where = positions.range(_span(edit))
        if is_previewed:
            return types.AnnotatedTextEdit(
                annotation_id=_ANNOTATION, range=where, new_text=edit.new
            )
        return types.TextEdit(where, edit.new)

    files = {positions.uri(p): [*map(text_edit, e)] for p, e in by_file(plan.edits).items()}
    if not (can("documentChanges") or plan.moves):
        return types.WorkspaceEdit(changes=files)
    changes: list[Any] = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), edits)
        for uri, edits in files.items()
    ]
    changes += [
        types.RenameFile(old_uri=positions.uri(old), new_uri=positions.uri(new))
        for old, new in plan.moves.items()
    ]
    label = f"Rename {plan.family.name} to {plan.name}"
    annotations = {_ANNOTATION: types.ChangeAnnotation(label, needs_confirmation=True)}
    return types.WorkspaceEdit(None, changes, annotations if is_previewed else None)


def _span(edit: Edit) -> Span:
    return Span(edit.path, edit.line, edit.column, edit.column + len(edit.old.encode()))


def _summary(plan: Plan) -> str:
    return " ".join(filter(None, (*plan.notes, _left_alone(plan))))


def _left_alone(plan: Plan) -> str:
    places = [f"{mention.source.path}:{mention.place.line}" for mention in plan.mentions]
    named = ", ".join(places[:_MOST_NAMED]) + ("…" if places[_MOST_NAMED:] else ".")
    return f"{counted(len(places), 'mention')} left alone: {named}" if places else ""


REQUESTS = {types.TEXT_DOCUMENT_PREPARE_RENAME: prepare, types.TEXT_DOCUMENT_RENAME: rename}
EXTENSIONS = {"codecairn/rename": rename_anywhere}
