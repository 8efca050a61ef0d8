"""What lenses and code actions do, in an editor that has no commands of its own for them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from lsprotocol import types
from msgspec import Struct

from codecairn.base.errors import InvalidArgument
from codecairn.base.markup import Plain, plain_line
from codecairn.base.wording import counted
from codecairn.lsp.channel import Refused
from codecairn.lsp.editor import Editor, Question
from codecairn.lsp.extensions import project_at, read_params, run_tool
from codecairn.lsp.hover import memo_line
from codecairn.lsp.lenses import LIST_LOCATIONS, LIST_MEMOS, Listed
from codecairn.lsp.options import lookup
from codecairn.workspace.editor.memos import memos_in

CONFIRM_MEMO = "codecairn.memo.confirm"
RETRACT_MEMO = "codecairn.memo.retract"
REVISE_MEMO = "codecairn.memo.revise"

_MAX_CHOICES = 40


class _Memo(Struct):
    id: str
    root: str | None = None
    content: str = ""


class _Memos(Struct):
    uri: str
    ids: list[str]


async def execute(editor: Editor, params: types.ExecuteCommandParams) -> Any:
    if params.command not in COMMANDS:
        raise InvalidArgument(
            f"{params.command[:80]!r} is not a command", f"Use one of {', '.join(COMMANDS)}."
        )
    return await COMMANDS[params.command](editor, next(iter(params.arguments or ()), None))


async def _change_memo(action: str, editor: Editor, argument: Any) -> Any:
    memo = read_params(argument, _Memo)
    arguments = {"memo_id": memo.id, "action": action}
    if action == "supersede":
        if not memo.content.strip():
            # LSP has no way to ask for text.
            editor.tell(
                f"To revise it, run: codecairn memo revise {memo.id} supersede --content TEXT"
            )
            return None
        arguments["content"] = memo.content
    revised = await run_tool(project_at(editor, memo.root), "revise_memo", arguments)
    if action == "retract" and not editor.options.client_commands:
        editor.tell(f"Memo retracted. To undo it, run: codecairn memo revise {memo.id} confirm")
    return revised


async def _list_locations(editor: Editor, argument: Any) -> list[types.Location]:
    listed = read_params(argument, Listed)

    def answer(question: Question) -> dict[str, types.Location]:
        symbol, positions = listed.symbol(question), question.positions
        return {
            f"{span.path}:{span.line}:{span.start + 1}  "
            + plain_line(positions.lines.text(span.path, span.line), 60): positions.location(span)
            for span in (listed.spans(question, symbol) if symbol else ())
        }

    places = await editor.ask_about(listed.uri, answer) or {}
    heading = counted(len(places), listed.kind)
    if len(places) > _MAX_CHOICES:
        heading += f", of which the first {_MAX_CHOICES}"
    choices = [types.MessageActionItem(title) for title in list(places)[:_MAX_CHOICES]]
    menu = types.ShowMessageRequestParams(types.MessageType.Info, heading, choices)
    with suppress(Refused):
        chosen = await editor.channel.request(types.WINDOW_SHOW_MESSAGE_REQUEST, menu, timeout=None)
        if place := places.get(str(lookup(chosen, "title"))):
            shown = types.ShowDocumentParams(place.uri, take_focus=True, selection=place.range)
            await editor.channel.request(types.WINDOW_SHOW_DOCUMENT, shown)
    return list(places.values())


async def _list_memos(editor: Editor, argument: Any) -> None:
    asked = read_params(argument, _Memos)

    def answer(question: Question) -> str:
        workspace, lines = question.project.workspace, question.positions.lines
        memos = memos_in(workspace, question.view, lines, question.path)
        return "\n".join(memo_line(m.row, Plain()) for m in memos if m.row.id in asked.ids)

    editor.tell(await editor.ask_about(asked.uri, answer) or "These memos are no longer here.")


COMMANDS: dict[str, Callable[[Editor, Any], Awaitable[Any]]] = {
    CONFIRM_MEMO: partial(_change_memo, "confirm"),
    RETRACT_MEMO: partial(_change_memo, "retract"),
    REVISE_MEMO: partial(_change_memo, "supersede"),
    LIST_LOCATIONS: _list_locations,
    LIST_MEMOS: _list_memos,
}
REQUESTS = {types.WORKSPACE_EXECUTE_COMMAND: execute}
