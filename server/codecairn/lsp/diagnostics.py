"""Broken calls and memos whose code has changed, and the actions that settle such a memo."""

from lsprotocol import types

from codecairn.base.markup import plain_line
from codecairn.base.tasks import on_thread
from codecairn.lsp.commands import CONFIRM_MEMO, RETRACT_MEMO, REVISE_MEMO
from codecairn.lsp.editor import Editor, Question
from codecairn.lsp.projects import Project
from codecairn.workspace.editor.memos import PlacedMemo, memos_in
from codecairn.workspace.editor.problems import Problems

_SOURCE = "codecairn"
_MAX_BROKEN = 2000
_OPENING_LENGTH = 50


class Diagnostics:
    """One project's. It remembers what the editor shows, and sends only what differs."""

    def __init__(self, editor: Editor, project: Project) -> None:
        self._editor = editor
        self._project = project
        self._problems = project.workspace.part(Problems)
        self._shown: dict[str, list[types.Diagnostic]] = {}

    async def publish(self) -> None:
        if "diagnostics" not in self._editor.options.on:
            self.clear()
        elif self._project.workspace.index.state.state == "ready":
            await on_thread(self._problems.baseline.follow_head)
            found = await self._editor.ask(self._project, self._find)
            if found is not None:
                self._show(found)

    def shows_any(self) -> bool:
        return bool(self._shown)

    def clear(self) -> None:
        self._show({})

    def _find(self, question: Question) -> dict[str, list[types.Diagnostic]] | None:
        if not question.view.complete:
            return None
        projects, positions = self._editor.projects, question.positions
        workspace = self._project.workspace
        found: dict[str, list[types.Diagnostic]] = {}
        problems = self._problems.find(positions.lines)
        if rest := problems[_MAX_BROKEN:]:
            message = f"This and {len(rest) - 1:,} more problems: `codecairn diff` lists them all"
            problems = [*problems[:_MAX_BROKEN], rest[0]._replace(message=message)]
        for problem in problems:
            place = projects.locate(workspace.root / problem.span.path)
            # A folder inside this one reports its own files.
            if place is None or place[0] is not self._project:
                continue
            cause = problem.definition and positions.location(problem.definition)
            related = [types.DiagnosticRelatedInformation(cause, "Changed here")] if cause else None
            found.setdefault(positions.uri(problem.span.path), []).append(
                types.Diagnostic(
                    positions.range(problem.span),
                    problem.message,
                    types.DiagnosticSeverity.Warning,
                    code=problem.code,
                    source=_SOURCE,
                    related_information=related,
                )
            )
        for path in projects.open_paths(self._project):
            for memo in _changed_memos(question, path):
                found.setdefault(positions.uri(path), []).append(_hint(question, memo))
        return found

    def _show(self, found: dict[str, list[types.Diagnostic]]) -> None:
        for uri in dict.fromkeys([*self._shown, *found]):
            if found.get(uri) != self._shown.get(uri):
                params = types.PublishDiagnosticsParams(uri, found.get(uri, []))
                self._editor.channel.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
        self._shown = found


async def code_actions(
    editor: Editor, params: types.CodeActionParams
) -> list[types.CodeAction] | None:
    def answer(question: Question) -> list[types.CodeAction]:
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        memos = [m for m in _changed_memos(question, question.path) if m.span.line in lines]
        return [action for memo in memos for action in _actions(editor, question, memo)]

    if (only := params.context.only) and types.CodeActionKind.QuickFix not in only:
        return None
    # An editor asks at every move of the cursor, and must not be kept waiting by a first index.
    place = editor.locate(params.text_document.uri)
    if place is None or place[0].workspace.index.state.state != "ready":
        return None
    return await editor.ask(place[0], answer, place[1])


def _changed_memos(question: Question, path: str) -> list[PlacedMemo]:
    memos = memos_in(question.project.workspace, question.view, question.positions.lines, path)
    return [memo for memo in memos if memo.row.state == "changed"]


def _hint(question: Question, memo: PlacedMemo) -> types.Diagnostic:
    row = memo.row
    # Only enough to tell which memo: editors show this above the hover, which has all of it.
    opening = plain_line(row.content, _OPENING_LENGTH)
    return types.Diagnostic(
        question.positions.range(memo.span),
        f"{row.symbol or 'This file'} has changed since this memo: {opening}",
        types.DiagnosticSeverity.Hint,
        code="memo-changed",
        source=_SOURCE,
    )


def _actions(editor: Editor, question: Question, memo: PlacedMemo) -> list[types.CodeAction]:
    about = {"root": str(question.project.folder), "id": memo.row.id}
    revise = ("Revise", REVISE_MEMO, about | {"previous": memo.row.content})
    if editor.options.client_commands:
        revise = ("Revise", "codecairn.client.reviseMemo", about | {"content": memo.row.content})
    choices = (("Confirm", CONFIRM_MEMO, about), revise, ("Retract", RETRACT_MEMO, about))
    return [
        types.CodeAction(
            f"{verb} memo: {plain_line(memo.row.content, _OPENING_LENGTH)}",
            types.CodeActionKind.QuickFix,
            [_hint(question, memo)],
            command=types.Command(f"{verb} memo", command, arguments=[argument]),
        )
        for verb, command, argument in choices
    ]


REQUESTS = {types.TEXT_DOCUMENT_CODE_ACTION: code_actions}
