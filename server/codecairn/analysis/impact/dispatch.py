"""Which overriding methods a call of a base's method may reach."""

import sys
from collections.abc import Iterable

from codecairn.analysis.derived import Derived, derived
from codecairn.facts import expressions as op
from codecairn.facts.edges import Edge
from codecairn.facts.expressions import Expr
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, INHERITS, OVERRIDES, Symbol, is_type
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of


class Lineage(Derived):
    """What each type extends and each method overrides, read from a file when first asked."""

    is_fleeting = True

    def __init__(self, graph: Graph) -> None:
        self._bases: dict[str, dict[int, tuple[int, ...]]] = {}

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in paths:
            self._bases.pop(path, None)
        return True

    def above(self, graph: Graph, symbol: Symbol) -> list[Symbol]:
        """As `Graph.ancestors`, without reading a file's edges each time."""
        found = [symbol]
        for current in found:
            if (bases := self._bases.get(current.file)) is None:
                bases = self._bases[current.file] = _bases_in(graph.files[current.file])
            for base in map(graph.symbol, bases.get(current.id, ())):
                if base not in found:
                    found.append(base)
        return found[1:]


def ancestors(graph: Graph, symbol: Symbol) -> list[Symbol]:
    return derived(graph, Lineage).above(graph, symbol)


def descendants(graph: Graph, symbol: Symbol, enough: int = sys.maxsize) -> list[Symbol]:
    """As `Graph.descendants`, but in no order within a generation, which is much quicker."""
    return list(map(graph.symbol, descendant_ids(graph, symbol, enough)))


def descendant_ids(graph: Graph, symbol: Symbol, enough: int) -> list[int]:
    """Enough for counting them, which then unpacks fewer files."""
    seen, found = {symbol.id}, [symbol.id]
    for current in found:
        if len(found) > enough + 1:
            break
        for edge in graph.incoming(symbol if current == symbol.id else graph.symbol(current)):
            if edge.kind >= INHERITS and edge.source not in seen:
                seen.add(edge.source)
                found.append(edge.source)
    return found[1:]


def reachable(
    graph: Graph, edge: Edge, overrides: Iterable[Symbol], *, by_type: bool = True
) -> list[Symbol]:
    """Those overrides of the edge's target that its site may reach.

    `super().m()` reaches none, and a receiver of a known class only those of its subclasses.
    Without `by_type`, the only receiver whose class is looked at is the method's own.
    """
    source = graph.symbol(edge.source)
    file = graph.files[source.file]
    receiver = _receiver(file, edge)
    term = file.body.terms[receiver]
    if type(term) is op.Super:
        return []
    if type(term) is op.Self:
        types = [file.symbols[term.symbol]]
    else:
        types = graph.inspect(file.path).symbols(receiver) if by_type and receiver else []
    if not types or not all(map(is_type, types)):
        return list(overrides)
    structural = rules_of(file).structural
    if structural or any(t.kind in ("interface", "trait") for t in types):
        return list(overrides)
    return [method for method in overrides if _may_be_of(graph, method, types)]


def _may_be_of(graph: Graph, method: Symbol, types: list[Symbol]) -> bool:
    owner = graph.parent(method)
    if owner is None or not is_type(owner):
        return True
    return any(
        # Unrelated classes meet where a third one mixes them.
        not set(types).isdisjoint([heir, *ancestors(graph, heir)])
        for heir in (owner, *descendants(graph, owner))
    )


def _receiver(file: File, edge: Edge) -> Expr:
    if edge.site < 0:
        return op.UNKNOWN
    body = file.body
    term = body.terms[body.sites[edge.site].expr]
    if edge.kind == CALLS and type(term) is op.Call:
        term = body.terms[term.callee]
    return term.owner if type(term) is op.Attr else op.UNKNOWN


def _bases_in(file: File) -> dict[int, tuple[int, ...]]:
    bases: dict[int, tuple[int, ...]] = {}
    for edge in [e for e in file.resolution.edges if e.kind in (INHERITS, OVERRIDES)]:
        bases[edge.source] = (*bases.get(edge.source, ()), edge.target)
    return bases
