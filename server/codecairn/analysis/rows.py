"""Symbols and lines of source, as answers show them."""

from collections.abc import Iterable
from typing import TypedDict

from codecairn.base.results import SymbolRow
from codecairn.base.wording import shortened
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

#: What an answer with default arguments aims to stay under.
USUAL_BYTES = 3800
#: What a page that was asked for may fill, leaving room for notes.
PAGE_BYTES = 9500


class Located(TypedDict):
    name: str
    kind: str
    file: str
    line: int
    unsaved: bool


class DefinitionRow(SymbolRow, frozen=True, kw_only=True):
    end_line: int = 0
    signature: str = ""
    doc: str = ""


def located(graph: Graph, symbol: Symbol, line: int = 0) -> Located:
    """The fields of a `SymbolRow`, for the symbol's name or for a line inside it."""
    return Located(
        name=symbol.qualified,
        kind=symbol.kind,
        file=symbol.file,
        line=line or symbol.line,
        unsaved=symbol.file in graph.files and graph.files[symbol.file].unsaved,
    )


def symbol_row(graph: Graph, symbol: Symbol, line: int = 0) -> SymbolRow:
    return SymbolRow(**located(graph, symbol, line))


def definition_row(graph: Graph, symbol: Symbol) -> DefinitionRow:
    return DefinitionRow(
        **located(graph, symbol), end_line=symbol.end_line, signature=symbol.signature
    )


def lines_at(graph: Graph, places: Iterable[tuple[str, int]], length: int = 90) -> list[str]:
    """The text of each file and line, trimmed and cut short."""
    places = list(places)
    wanted: dict[str, list[int]] = {}
    for path, line in places:
        wanted.setdefault(path, []).append(line)
    read = {path: graph.files[path].lines(numbers) for path, numbers in wanted.items()}
    return [shortened(read[path][line].strip(), length) for path, line in places]


def excerpt(line: str, at: int, size: int, length: int) -> str:
    """At most about `length` characters of a line, with those from `at` to `at + size` in view."""
    indent = len(line) - len(line.lstrip())
    start = (
        at - length // 3 if at + size - indent > length and at - indent > length // 3 else indent
    )
    end = start + length
    return "…" * (start > indent) + line[start:end].rstrip() + "…" * bool(line[end:].strip())


def gist(doc: str, length: int = 100) -> str:
    """The first sentence of a doc."""
    sentence, stop, _ = doc.partition("\n")[0].partition(". ")
    return shortened(sentence + stop.rstrip(), length)
