"""Definition, references, implementations and the call hierarchy."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from lsprotocol import types

from codecairn.analysis.navigation import targets
from codecairn.analysis.navigation.spans import Span
from codecairn.base.errors import IndexBuilding
from codecairn.facts.symbols import Symbol
from codecairn.lsp.editor import Editor, Question
from codecairn.lsp.symbols import symbol_kind

T = TypeVar("T")


async def definition(editor: Editor, params: types.DefinitionParams) -> list[types.Location] | None:
    return await editor.ask_about(
        params.text_document.uri, lambda q: _names(q, _symbols_at(q, params.position))
    )


async def references(editor: Editor, params: types.ReferenceParams) -> list[types.Location] | None:
    def answer(question: Question) -> list[types.Location]:
        _await_whole_index(question)
        lines, wanted = question.positions.lines, params.context.include_declaration
        symbols = _symbols_at(question, params.position)
        found = (targets.references(lines, s, with_declaration=wanted) for s in symbols[:1])
        return _locations(question, (span for spans in found for span in spans))

    return await editor.ask_about(params.text_document.uri, answer)


async def implementations(
    editor: Editor, params: types.ImplementationParams
) -> list[types.Location] | None:
    def answer(question: Question) -> list[types.Location]:
        _await_whole_index(question)
        symbols = _symbols_at(question, params.position)[:1]
        return _names(question, (d for s in symbols for d in question.view.graph.descendants(s)))

    return await editor.ask_about(params.text_document.uri, answer)


async def prepare_calls(
    editor: Editor, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem] | None:
    return await editor.ask_about(
        params.text_document.uri,
        lambda q: [_item(q, symbol) for symbol in _symbols_at(q, params.position)] or None,
    )


async def incoming_calls(
    editor: Editor, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall] | None:
    def answer(question: Question, symbol: Symbol) -> list[types.CallHierarchyIncomingCall]:
        positions = question.positions
        return [
            types.CallHierarchyIncomingCall(_item(question, other), [*map(positions.range, sites)])
            for other, sites in targets.incoming_calls(positions.lines, symbol)
        ]

    return await _ask_about_item(editor, params.item, answer)


async def outgoing_calls(
    editor: Editor, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall] | None:
    def answer(question: Question, symbol: Symbol) -> list[types.CallHierarchyOutgoingCall]:
        positions = question.positions
        return [
            types.CallHierarchyOutgoingCall(_item(question, other), [*map(positions.range, sites)])
            for other, sites in targets.outgoing_calls(positions.lines, symbol)
        ]

    return await _ask_about_item(editor, params.item, answer)


async def _ask_about_item(
    editor: Editor, item: types.CallHierarchyItem, answer: Callable[[Question, Symbol], T]
) -> T | None:
    def run(question: Question) -> T | None:
        _await_whole_index(question)
        symbols = question.view.graph.files[question.path].symbols
        same = [symbol for symbol in symbols if str(symbol.key) == item.data]
        found = same if item.data else _symbols_at(question, item.selection_range.start)
        return answer(question, found[0]) if found else None

    return await editor.ask_about(item.uri, run)


def _await_whole_index(question: Question) -> None:
    """A list of places cannot say that it is partial. `Editor.ask` asks again after this error."""
    if not question.view.complete:
        raise IndexBuilding("The index is unfinished", "Ask again.")


def _symbols_at(question: Question, position: types.Position) -> list[Symbol]:
    target = question.target_at(position)
    return target.symbols if target else []


def _names(question: Question, symbols: Iterable[Symbol]) -> list[types.Location]:
    return _locations(question, map(question.positions.lines.name_of, symbols))


def _locations(question: Question, spans: Iterable[Span]) -> list[types.Location]:
    return [question.positions.location(span) for span in dict.fromkeys(spans)]


def _item(question: Question, symbol: Symbol) -> types.CallHierarchyItem:
    return types.CallHierarchyItem(
        name=symbol.name or "(anonymous)",
        kind=symbol_kind(symbol),
        detail=f"{symbol.qualified} in {symbol.file}" if symbol.index else symbol.file,
        uri=question.positions.uri(symbol.file),
        range=question.positions.whole_range(symbol),
        selection_range=question.positions.name_range(symbol),
        # It outlives edits that move the symbol. JavaScript would round it as a number.
        data=str(symbol.key),
    )


REQUESTS = {
    types.TEXT_DOCUMENT_DEFINITION: definition,
    types.TEXT_DOCUMENT_REFERENCES: references,
    types.TEXT_DOCUMENT_IMPLEMENTATION: implementations,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: prepare_calls,
    types.CALL_HIERARCHY_INCOMING_CALLS: incoming_calls,
    types.CALL_HIERARCHY_OUTGOING_CALLS: outgoing_calls,
}
