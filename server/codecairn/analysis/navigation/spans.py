"""Where a name is written."""

import re
from typing import NamedTuple

from codecairn.analysis.clients import clients_in, is_client_edge
from codecairn.analysis.mentions.finding import Mention
from codecairn.analysis.roles import is_component
from codecairn.facts.edges import Edge
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

_WORD = re.compile(r"[\w$#]+|\S?")


class Span(NamedTuple):
    path: str
    line: int
    start: int
    end: int

    def holds(self, line: int, column: int) -> bool:
        """A cursor just after a name is on it too."""
        return line == self.line and self.start <= column <= self.end


def span_of(mention: Mention) -> Span:
    place = mention.place
    return Span(mention.source.path, place.line, place.column, place.column + len(place.written))


class Lines:
    """The indexed text of files, unpacked once each for one question."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._files: dict[str, list[str]] = {}

    def text(self, path: str, line: int) -> str:
        """Empty for a line or file that is not there."""
        if path not in self._files:
            source = self.graph.texts.get(path)
            self._files[path] = source.text.split("\n") if source else []
        lines = self._files[path]
        return lines[line - 1] if 0 < line <= len(lines) else ""

    def span(self, path: str, line: int, column: int, name: str = "") -> Span:
        """Of `name` if that is written here, else of the word that is: an alias, say."""
        rest = self.text(path, line).encode()[column:].decode(errors="ignore")
        word = found[0] if (found := _WORD.match(rest)) else ""
        written = name if len(name) > len(word) and rest.startswith(name) else word
        return Span(path, line, column, column + len(written.encode()))

    def word_at(self, path: str, line: int, column: int) -> Span | None:
        text = self.text(path, line).encode()
        before = text[:column].decode(errors="ignore")
        head = found[0] if (found := re.match(r"[\w$]+", before[::-1])) else ""
        span = self.span(path, line, len(before.encode()) - len(head.encode()))
        return span if re.match(r"[\w$]", text[span.start : span.end].decode()) else None

    def name_of(self, symbol: Symbol) -> Span:
        if symbol.parent < 0:
            return Span(symbol.file, 1, 0, 0)
        return self.span(symbol.file, symbol.line, symbol.column, symbol.name)

    def site_of(self, edge: Edge) -> Span:
        path = self.graph.symbol(edge.source).file
        asking = clients_in(self.graph).on_lines if is_client_edge(edge) else None
        for client, _ in asking(path, edge.line, edge.line) if asking else ():
            if client.request.column == edge.column:
                return Span(path, edge.line, edge.column, client.request.end_column)
        file, name = self.graph.files[path], self.graph.symbol(edge.target).name
        if edge.site >= 0 and is_component(file):
            name = file.body.sites[edge.site].name  # markup writes `main-dish` for `mainDish`
        return self.span(path, edge.line, edge.column, name)
