"""Between the index's places (lines from 1, columns in UTF-8 bytes) and an editor's."""

from collections.abc import Callable

from lsprotocol.types import Location, Position, Range

from codecairn.analysis.navigation.spans import Lines, Span
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """For one question: it converts by the very text that the graph was made from."""

    def __init__(self, graph: Graph, encoding: str, uri: Callable[[str], str]) -> None:
        self.lines = Lines(graph)
        self.uri = uri
        self._encoding = encoding

    def place(self, path: str, position: Position) -> tuple[int, int]:
        line = position.line + 1
        before = text_before(self.lines.text(path, line), position.character, self._encoding)
        return line, len(before.encode())

    def range(self, span: Span) -> Range:
        start, end = (self._position(span.path, span.line, c) for c in (span.start, span.end))
        return Range(start, end)

    def location(self, span: Span) -> Location:
        return Location(self.uri(span.path), self.range(span))

    def name_range(self, symbol: Symbol) -> Range:
        return self.range(self.lines.name_of(symbol))

    def whole_range(self, symbol: Symbol) -> Range:
        """A definition's lines. Editors insist that they hold its name."""
        first, last = min(symbol.start_line, symbol.line), max(symbol.end_line, symbol.line)
        end = len(self.lines.text(symbol.file, last).encode())
        return Range(Position(max(first - 1, 0), 0), self._position(symbol.file, last, end))

    def _position(self, path: str, line: int, column: int) -> Position:
        before = self.lines.text(path, line).encode()[:column].decode(errors="ignore")
        codec, width = _UNITS[self._encoding]
        return Position(max(line - 1, 0), len(before.encode(codec)) // width)


def text_before(line: str, character: int, encoding: str) -> str:
    """A column past the end means the end, and one inside a character means its start."""
    codec, width = _UNITS[encoding]
    return line.encode(codec)[: character * width].decode(codec, "ignore")


def edited(text: str, where: Range, new: str, encoding: str) -> str:
    """`text`, whose only line end is `\\n`, with a range replaced."""
    lines = text.split("\n")

    def offset(position: Position) -> int:
        if position.line >= len(lines):
            return len(text)
        start = sum(map(len, lines[: position.line])) + position.line
        return start + len(text_before(lines[position.line], position.character, encoding))

    start, end = sorted((offset(where.start), offset(where.end)))
    return text[:start] + new + text[end:]
