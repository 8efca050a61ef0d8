"""Callers, tests and memos above each definition, each of which opens its list."""

from typing import Any, Literal

from lsprotocol import types
from msgspec import Struct, to_builtins

from codecairn.analysis.impact.callers import reach_of
from codecairn.analysis.navigation.spans import Span, span_of
from codecairn.analysis.navigation.usage import callers, is_called, tests_of
from codecairn.base.wording import counted
from codecairn.facts.symbols import LOCAL, Symbol
from codecairn.lsp.editor import Editor, Question
from codecairn.lsp.extensions import read_params
from codecairn.workspace.editor.memos import PlacedMemo, memos_in

LIST_LOCATIONS = "codecairn.lens.locations"
LIST_MEMOS = "codecairn.lens.memos"

_MAX_DEFINITIONS = 1000


class Listed(Struct):
    """Which list a lens stands for."""

    uri: str
    key: str  # the symbol's, which outlives edits that move it
    kind: Literal["caller", "test"]

    def symbol(self, question: Question) -> Symbol | None:
        symbols = question.view.graph.files[question.path].symbols
        return next((symbol for symbol in symbols if str(symbol.key) == self.key), None)

    def spans(self, question: Question, symbol: Symbol) -> list[Span]:
        graph, lines = question.view.graph, question.positions.lines
        if self.kind == "test":
            return [lines.name_of(test) for test in tests_of(graph, symbol)]
        likely = (m for m in reach_of(graph, symbol).mentions.found if m.is_likely)
        return [*sorted(map(lines.site_of, callers(graph, symbol))), *map(span_of, likely)]


async def lenses(editor: Editor, params: types.CodeLensParams) -> list[types.CodeLens] | None:
    uri = params.text_document.uri

    def answer(question: Question) -> list[types.CodeLens]:
        file, positions = question.view.graph.files[question.path], question.positions
        found = []
        wanted = [s for s in file.symbols if is_called(s) and not s.flags & LOCAL]
        for symbol in wanted[:_MAX_DEFINITIONS]:
            where, calls = positions.name_range(symbol), Listed(uri, str(symbol.key), "caller")
            # A test is run by its framework, so "0 callers" would only be noise.
            if not file.is_test or callers(question.view.graph, symbol):
                found.append(types.CodeLens(where, data=to_builtins(calls)))
                if not editor.options.client_commands:
                    found[-1].command = _command(editor, question, calls, symbol)
            if not file.is_test:
                tests = Listed(uri, str(symbol.key), "test")
                found.append(types.CodeLens(where, data=to_builtins(tests)))
        if rest := wanted[_MAX_DEFINITIONS:]:
            title = (
                f"No lenses for the last {counted(len(rest), 'definition')}: hover to see callers"
            )
            found.append(types.CodeLens(positions.name_range(rest[0]), types.Command(title, "")))
        by_place: dict[Span, list[PlacedMemo]] = {}
        for memo in memos_in(question.project.workspace, question.view, positions.lines, file.path):
            by_place.setdefault(memo.span, []).append(memo)
        for span, memos in by_place.items():
            found.append(types.CodeLens(positions.range(span), _memos(editor, question, memos)))
        return sorted(found, key=lambda lens: lens.range.start.line)

    return await editor.ask_about(uri, answer)


async def resolve(editor: Editor, lens: types.CodeLens) -> types.CodeLens:
    """Finding a definition's tests walks its callers, so it waits until the lens is in view."""
    if lens.command is not None:
        return lens
    listed = read_params(lens.data, Listed)

    def answer(question: Question) -> types.Command | None:
        symbol = listed.symbol(question)
        return _command(editor, question, listed, symbol) if symbol else None

    command = await editor.ask_about(listed.uri, answer)
    return types.CodeLens(lens.range, command or types.Command("…", ""), lens.data)


def _command(editor: Editor, question: Question, listed: Listed, symbol: Symbol) -> types.Command:
    title = _title(question, listed, symbol) + ("" if question.view.complete else " so far")
    if not editor.options.client_commands:
        return types.Command(title, LIST_LOCATIONS, arguments=[to_builtins(listed)])
    positions = question.positions
    locations = [positions.location(span) for span in listed.spans(question, symbol)]
    arguments: list[Any] = [listed.uri, positions.name_range(symbol).start, locations]
    return types.Command(title, "codecairn.client.showLocations", arguments=arguments)


def _title(question: Question, listed: Listed, symbol: Symbol) -> str:
    if listed.kind == "test":
        return counted(len(tests_of(question.view.graph, symbol)), "test")
    reach = reach_of(question.view.graph, symbol)
    # Otherwise "0 callers" would read as "safe to delete".
    others = (
        (reach.callers.total_unresolved, "unresolved", "unresolved"),
        (reach.mentions.likely, "mention", ""),
        (len(reach.entries), "entry point", ""),
    )
    more = ", ".join(counted(*other) for other in others if other[0])
    return counted(reach.callers.total, "caller") + (more and f" ({more})")


def _memos(editor: Editor, question: Question, memos: list[PlacedMemo]) -> types.Command:
    doubtful = sum(memo.row.state in ("changed", "gone") for memo in memos)
    about = {
        "root": str(question.project.folder),
        "uri": question.positions.uri(question.path),
        "symbol": memos[0].symbol.qualified if memos[0].symbol else "",
        "ids": [memo.row.id for memo in memos],
    }
    return types.Command(
        counted(len(memos), "memo") + (f" ({doubtful} to review)" if doubtful else ""),
        "codecairn.client.showMemos" if editor.options.client_commands else LIST_MEMOS,
        arguments=[about],
    )


REQUESTS = {types.TEXT_DOCUMENT_CODE_LENS: lenses, types.CODE_LENS_RESOLVE: resolve}
