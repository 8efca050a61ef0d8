"""What a definition calls, directly and through others."""

from collections.abc import Iterable

from msgspec import Struct

from codecairn.analysis.clients import clients_in
from codecairn.analysis.impact.callers import DEEPEST, MOST_INDIRECT
from codecairn.facts.edges import Edge
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, REFERS, Symbol, is_type
from codecairn.index.graph import Graph


class Callees(Struct, frozen=True):
    #: One edge for each site and target, in the order of the source.
    edges: list[Edge]
    indirect: int
    #: The calls in it whose targets are not known.
    unresolved: int


def callees_of(graph: Graph, symbol: Symbol) -> Callees:
    """What is written inside a symbol counts as its own: a class's methods, nested functions."""
    is_inline = symbol.kind == "route"
    inside = [symbol] if is_inline else _inside(graph, symbol)
    own = {s.id for s in inside}
    edges = [e for e in calls_from(graph, inside) if e.target not in own or e.target == symbol.id]
    if is_inline:
        edges = [e for e in edges if symbol.spans(e.line)]
    made = {(e.source, e.site) for e in edges if is_type(graph.symbol(e.target))}
    shown = [e for e in edges if (e.source, e.site) not in made or is_type(graph.symbol(e.target))]
    requests = clients_in(graph).on_lines(symbol.file, symbol.start_line, symbol.end_line)
    shown += [client.edge(handler) for client, handler in requests if client.runs]
    shown.sort(key=lambda e: (graph.symbol(e.source).file != symbol.file, e.line, e.column))
    indirect = _count_indirect(graph, own, {edge.target for edge in edges})
    return Callees(shown, indirect, _count_unresolved(graph, symbol))


def calls_from(graph: Graph, symbols: Iterable[Symbol]) -> list[Edge]:
    """The calls in these symbols, and the functions that they pass on. A file is read once."""
    by_file: dict[str, set[int]] = {}
    for symbol in symbols:
        by_file.setdefault(symbol.file, set()).add(symbol.id)
    return [
        edge
        for path, ids in by_file.items()
        for edge in graph.files[path].resolution.edges
        if edge.source in ids
        and (
            edge.kind == CALLS
            or (edge.kind == REFERS and graph.symbol(edge.target).kind in CALLABLE_KINDS)
        )
    ]


def _inside(graph: Graph, symbol: Symbol) -> list[Symbol]:
    found = {symbol.index: symbol}
    for other in graph.files[symbol.file].symbols[symbol.index + 1 :]:
        if other.parent in found:
            found[other.index] = other
    return list(
        dict.fromkeys([*found.values(), *(graph.members(symbol) if is_type(symbol) else ())])
    )


def _count_indirect(graph: Graph, own: set[int], direct: set[int]) -> int:
    seen, step, count = own | direct, direct - own, 0
    for _ in range(DEEPEST - 1):
        step = {edge.target for edge in calls_from(graph, map(graph.symbol, step))} - seen
        seen |= step
        count += sum(graph.symbol(target).kind != "constructor" for target in step)
        if count > MOST_INDIRECT:
            break
    return count


def _count_unresolved(graph: Graph, symbol: Symbol) -> int:
    file = graph.files[symbol.file]
    if not file.resolution.unresolved:
        return 0
    sites = file.body.sites
    numbers = (number for group in file.resolution.unresolved.values() for number in group)
    return sum(symbol.spans(sites[number].line) for number in numbers)
