"""Everything that is known about one definition."""

from collections.abc import Sequence
from typing import NamedTuple

from codecairn.analysis.navigation.spans import Lines
from codecairn.analysis.navigation.usage import Usage, is_called, usage_of
from codecairn.facts.symbols import Symbol
from codecairn.index.view import View
from codecairn.knowledge.values import EntryRow
from codecairn.memory.values import KnownFact, MemoRow
from codecairn.workspace.editor.memos import memos_in
from codecairn.workspace.knowledge import knowledge_of
from codecairn.workspace.session import Session

_ENTRIES_SHOWN = 5


class Insight(NamedTuple):
    symbol: Symbol
    language: str
    memos: list[MemoRow]
    facts: Sequence[EntryRow]
    known_facts: Sequence[KnownFact]
    usage: Usage | None  # None for what is not called
    notes: Sequence[str]


def insight(session: Session, view: View, lines: Lines, symbols: Sequence[Symbol]) -> Insight:
    """About the first of `symbols`, with the memos of them all: a class and its constructor."""
    workspace, symbol = session.workspace(), symbols[0]
    memos = [
        memo.row
        for path in dict.fromkeys(each.file for each in symbols)
        for memo in memos_in(workspace, view, lines, path)
        if (memo.symbol or view.graph.files[path].symbols[0]) in symbols
    ]
    entries = knowledge_of(session).entries_about(view.graph, symbol)
    notes = [] if view.complete else [*view.notes]
    if more := len(entries[_ENTRIES_SHOWN:]):
        notes.append(f"{more} more facts: `codecairn kb search {symbol.qualified}`.")
    return Insight(
        symbol=symbol,
        language=view.graph.files[symbol.file].language,
        memos=memos,
        facts=entries[:_ENTRIES_SHOWN],
        known_facts=workspace.memory.relevant_to(view, [symbol]).known_facts,
        usage=usage_of(view.graph, symbol) if is_called(symbol) else None,
        notes=notes,
    )
