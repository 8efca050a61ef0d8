"""Who uses a definition, directly and through others, and how risky that makes a change."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from typing import Literal, NamedTuple

from msgspec import Struct

from codecairn.analysis.derived import derived
from codecairn.analysis.dispatch import Lineage, ancestors, descendants, reachable
from codecairn.analysis.rows import counted
from codecairn.index.graph import Graph
from codecairn.model.edges import EXACT, OVERRIDE, POSSIBLE, Edge
from codecairn.model.facts import (
    CALLABLE_KINDS,
    CALLS,
    HIDDEN,
    IMPORTS,
    LOCAL,
    REFERS,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.resolve.tables import rules_of

Level = Literal["low", "medium", "high"]

#: Direct callers are one step away. Indirect ones are followed this far.
DEEPEST = 3
#: The search for indirect callers stops once it has this many.
MOST_INDIRECT = 1000

_MEDIUM, _HIGH = 4, 11
#: Receivers' types are worked out for this many calls of a base's method; more stay `possible`.
_MOST_TYPED = 12
_MOST_READ = 40


class Risk(NamedTuple):
    level: Level
    reasons: tuple[str, ...]


class Callers(Struct, frozen=True):
    """The direct uses of one definition. Each edge is a different site."""

    symbol: Symbol
    #: Calls, reads, and places where a function is passed as a value. Imports, for a file.
    edges: list[Edge]
    #: Where a type is named without being called.
    references: list[Edge]
    #: The symbols around all those sites, by id.
    sources: dict[int, Symbol]
    #: By path, the sites that call this name on something unknown.
    unresolved: dict[str, list[int]]

    @property
    def total(self) -> int:
        return len(self.edges)

    @property
    def total_unresolved(self) -> int:
        return sum(map(len, self.unresolved.values()))


class Reach(Struct, frozen=True):
    """All that a change to one definition may disturb."""

    callers: Callers
    #: The callers of callers, then theirs: one list for each step, with no symbol twice.
    indirect: list[list[Symbol]]
    #: Its subtypes, or the methods that override it.
    below: list[Symbol]
    risk: Risk
    #: There are more indirect callers than were counted.
    capped: bool

    @property
    def total_indirect(self) -> int:
        return sum(map(len, self.indirect))


def callers_of(graph: Graph, symbol: Symbol) -> Callers:
    references: list[Edge] = []
    if not symbol.index:
        edges = _importers(graph, symbol)
    elif is_type(symbol):
        edges = [e for e in graph.incoming(symbol) if e.kind == CALLS]
        references = _once(e for e in graph.incoming(symbol) if e.kind == REFERS)
    else:
        edges = [e for e in graph.incoming(symbol) if e.kind <= REFERS]
        edges = [*_dispatched(graph, symbol), *edges]
    edges = _once(edges)
    ids = {edge.source for group in (edges, references) for edge in group}
    sources = dict(zip(ids, map(graph.symbol, ids), strict=True))
    return Callers(symbol, edges, references, sources, _unresolved(graph, symbol))


def reach_of(graph: Graph, symbol: Symbol) -> Reach:
    callers = callers_of(graph, symbol)
    indirect, capped = _indirect(graph, callers)
    below = descendants(graph, symbol)
    return Reach(callers, indirect, below, _risk(graph, callers, indirect, below, capped), capped)


def first_sites(graph: Graph, edges: Sequence[Edge], count: int) -> list[Edge]:
    """Source before tests, sure before possible, then by path and position."""
    files, symbol = graph.files, graph.symbol
    in_source = [edge for edge in edges if not files[symbol(edge.source).file].is_test]

    def order(edge: Edge) -> tuple[bool, bool, str, int, int]:
        path = symbol(edge.source).file
        return files[path].is_test, edge.confidence == POSSIBLE, path, edge.line, edge.column

    return nsmallest(count, in_source if len(in_source) >= count else edges, key=order)


def risk_level(affected: int) -> Level:
    return "high" if affected >= _HIGH else "medium" if affected >= _MEDIUM else "low"


def _once(edges: Iterable[Edge]) -> list[Edge]:
    """Of the edges from one site, the last."""
    return list({(edge.source, edge.site): edge for edge in edges}.values())


def _importers(graph: Graph, top: Symbol) -> list[Edge]:
    """The first import, in each other file, of this one or of something in it."""
    symbols = graph.files[top.file].symbols
    own = {symbol.id for symbol in symbols}
    imports = (e for s in symbols for e in graph.incoming(s) if e.kind == IMPORTS)
    latest_first = sorted((e for e in imports if e.source not in own), key=lambda e: -e.line)
    return list({graph.symbol(edge.source).file: edge for edge in latest_first}.values())


def _dispatched(graph: Graph, method: Symbol) -> list[Edge]:
    """The uses of the methods that this one overrides, which may reach it."""
    edges = [
        e for base in ancestors(graph, method) for e in graph.incoming(base) if e.kind <= REFERS
    ]
    by_type = len(edges) <= _MOST_TYPED
    return [
        Edge(e.kind, e.source, method.id, e.line, e.column, e.site, POSSIBLE, OVERRIDE, e.bound)
        for e in edges
        if (
            reachable(graph, e, [method], by_type=by_type)
            if len(edges) <= _MOST_READ
            # An override that names its base's method is nearly always passing the call upward.
            else graph.symbol(e.source).name != method.name
        )
    ]


def _unresolved(graph: Graph, symbol: Symbol) -> dict[str, list[int]]:
    if symbol.flags & HIDDEN:
        return {}
    parent = graph.parent(symbol)
    name = parent.name if parent and symbol.kind == "constructor" else symbol.name
    sites, files = graph.unresolved(name), graph.files
    if symbol.flags & LOCAL and parent and not is_type(parent):
        return {path: sites[path] for path in sites if path == symbol.file}
    family = rules_of(files[symbol.file]).family
    return {path: sites[path] for path in sites if rules_of(files[path]).family == family}


def _indirect(graph: Graph, callers: Callers) -> tuple[list[list[Symbol]], bool]:
    lineage, files = derived(graph, Lineage), graph.files
    seen = {callers.symbol.id, *callers.sources}
    steps: list[list[Symbol]] = []
    room = MOST_INDIRECT
    step = list(callers.sources.values())
    for _ in range(DEEPEST - 1):
        # Source comes first, so that it is the tests that a cap leaves out.
        used = [s for s in step if graph.incoming(s) or not files[s.file].is_test]
        used.sort(key=lambda s: (files[s.file].is_test, s.file, s.line))
        step = []
        for symbol in used:
            ids = {e.source for e in graph.incoming(symbol) if e.kind <= REFERS}
            if symbol.kind == "method" and not files[symbol.file].is_test:
                for base in lineage.above(graph, symbol):
                    calls = {e.source for e in graph.incoming(base) if e.kind == CALLS} - seen
                    ids.update(i for i in calls if graph.symbol(i).name != symbol.name)
            ids -= seen
            seen |= ids
            step += map(graph.symbol, ids)
            if len(step) > room:
                return [*steps, step], True
        steps.append(step)
        room -= len(step)
    return steps, False


def _risk(
    graph: Graph, callers: Callers, indirect: list[list[Symbol]], below: list[Symbol], capped: bool
) -> Risk:
    """Tests make a change safer, so they count only for a definition that is itself among them."""
    symbol, files = callers.symbol, graph.files
    of_test = files[symbol.file].is_test

    def counting(symbols: Iterable[Symbol]) -> list[Symbol]:
        return [s for s in symbols if of_test or not files[s.file].is_test]

    sources = {s.id: s.file for s in counting(callers.sources.values()) if s is not symbol}
    sites = [
        e for group in (callers.edges, callers.references) for e in group if e.source in sources
    ]
    further = sum(len(counting(step)) for step in indirect)
    heirs = len(counting(below))
    noun = "call site" if symbol.kind in CALLABLE_KINDS else "use" if symbol.index else "import"
    outside = "" if of_test else " outside tests"
    reasons = [f"no {noun}s{outside}"]
    if sites:
        reasons = [
            f"{counted(len(sites), noun)} in {counted(len({*sources.values()}), 'file')}{outside}"
        ]
    if unsure := sum(edge.confidence != EXACT for edge in sites):
        reasons[0] += f", {unsure:,} not exact"
    if further:
        reasons.append("at least " * capped + counted(further, "indirect caller"))
    if heirs:
        reasons.append(counted(heirs, "subtype" if is_type(symbol) else "override"))
    if callers.unresolved and symbol.kind not in VALUE_KINDS:
        reasons.append(counted(callers.total_unresolved, "unresolved call") + " of this name")
    return Risk(risk_level(len(sites) + further + heirs), tuple(reasons))
