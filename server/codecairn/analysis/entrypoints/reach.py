"""Which entry points lead to a definition."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codecairn.analysis.entrypoints.catalogue import entry_points
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.base.cancellation import checkpoint
from codecairn.base.results import SymbolRow
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, LOCAL, REFERS, Symbol, is_type
from codecairn.frameworks.kit.entries import EntryKind, EntryPoint, unlisted_path_notes
from codecairn.index.graph import Graph

_DEEPEST = 4
_MOST_VISITED = 3000


class EntryRow(SymbolRow, frozen=True, kw_only=True):
    """An entry point, where it is declared."""

    handler: str = ""


class Reaching(NamedTuple):
    entries: list[EntryPoint]
    #: Says so if the search stopped with callers left to follow.
    notes: tuple[str, ...] = ()


def entry_rows(graph: Graph, entries: Iterable[EntryPoint]) -> tuple[EntryRow, ...]:
    return tuple(
        EntryRow(
            name=entry.name,
            kind=entry.kind,
            file=entry.file,
            line=entry.line,
            unsaved=entry.file in graph.files and graph.files[entry.file].unsaved,
            handler=handler_name(entry),
        )
        for entry in entries
    )


def handler_name(entry: EntryPoint) -> str:
    """A name that can be passed to a tool, or "" where the entry point's own is the only one."""
    handler = entry.handler
    if handler is None or handler.name == entry.name:
        return ""
    if not handler.index:
        return handler.file
    return (
        handler.qualified if handler.file == entry.file else f"{handler.file}:{handler.qualified}"
    )


def reaching(
    graph: Graph, symbols: Sequence[Symbol], kinds: Sequence[EntryKind] | None = ("route",)
) -> Reaching:
    """Those whose handler is one of the symbols or reaches one in a few calls, nearest first."""
    handled: dict[int, list[tuple[EntryPoint, Symbol]]] = {}
    for entry in entry_points(graph):
        if entry.handler is not None and (kinds is None or entry.kind in kinds):
            handled.setdefault(entry.handler.id, []).append((entry, entry.handler))
    found: dict[EntryPoint, None] = {}
    # Each use is a symbol and the lines of it that matter, as a handler may be only some of them.
    uses = [(s, s.start_line, s.end_line) for s in symbols if handled and graph.find(s.id)]
    seen: set[int] = set()
    for _ in range(_DEEPEST + 1):
        step, uses = uses, []
        for symbol, first, last in step:
            checkpoint()
            for entry, handler in _handling(graph, handled, symbol):
                if first <= handler.end_line and handler.start_line <= last:
                    found[entry] = None
            if symbol.id not in seen and len(seen) < _MOST_VISITED:
                seen.add(symbol.id)
                uses += _uses(graph, symbol)
    is_cut = len(seen) >= _MOST_VISITED or any(symbol.id not in seen for symbol, _, _ in uses)
    if not is_cut or len(found) == sum(map(len, handled.values())):
        return Reaching(list(found), unlisted_path_notes(found))
    what = "Routes" if kinds == ("route",) else "Entry points"
    limit = f"{_MOST_VISITED:,} callers" if len(seen) >= _MOST_VISITED else f"{_DEEPEST} calls up"
    note = f"{what} were looked for no further than {limit}."
    return Reaching(list(found), (note, *unlisted_path_notes(found)))


def _handling(
    graph: Graph, handled: dict[int, list[tuple[EntryPoint, Symbol]]], symbol: Symbol
) -> list[tuple[EntryPoint, Symbol]]:
    """A class that is a handler answers with its methods, and a function with its closures."""
    parent = graph.parent(symbol)
    is_part = parent is not None and (is_type(parent) or symbol.flags & LOCAL)
    return [
        *handled.get(symbol.id, ()),
        *(handled.get(parent.id, ()) if parent and is_part else ()),
    ]


def _uses(graph: Graph, symbol: Symbol) -> list[tuple[Symbol, int, int]]:
    if not symbol.index:
        return []
    bases = ancestors(graph, symbol) if symbol.kind == "method" else []
    edges = (edge for target in (symbol, *bases) for edge in graph.incoming(target))
    sources = ((graph.symbol(e.source), e) for e in edges if e.kind in (CALLS, REFERS))
    return [
        (source, edge.line, edge.line)
        for source, edge in sources
        if not graph.files[source.file].is_test
        and (source.kind in CALLABLE_KINDS or not is_type(source))
    ]
