"""A file's memos, at their places."""

from typing import NamedTuple

from codecairn.analysis.navigation.spans import Lines, Span
from codecairn.facts.symbols import HIDDEN, Symbol
from codecairn.index.view import View
from codecairn.memory.values import MemoRow
from codecairn.workspace.workspace import Workspace


class PlacedMemo(NamedTuple):
    row: MemoRow
    symbol: Symbol | None  # None for a memo on the whole file, or on code that is gone
    span: Span


def memos_in(workspace: Workspace, view: View, lines: Lines, path: str) -> list[PlacedMemo]:
    rows = workspace.memory.in_file(view, path)
    file = view.graph.files.get(path) if rows else None
    symbols = (
        {(s.qualified, s.line): s for s in file.symbols if not s.flags & HIDDEN} if file else {}
    )
    placed = []
    for row in rows:
        symbol = symbols.get((row.symbol, row.line))
        span = lines.name_of(symbol) if symbol else Span(path, max(row.line, 1), 0, 0)
        placed.append(PlacedMemo(row, symbol, span))
    return placed
