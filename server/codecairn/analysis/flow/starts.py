"""Where to begin reading a class or a file, which do not run by themselves."""

from codecairn.analysis.flow.links import Link, Links
from codecairn.analysis.flow.weights import Weights
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, LOCAL, PRIVATE, Symbol, is_type


def parts_of(links: Links, symbol: Symbol) -> list[Symbol]:
    """The functions of a class, module or file. Anything else is its own only part."""
    graph = links.graph
    if graph.find(symbol.id) is not symbol or symbol.kind in CALLABLE_KINDS:
        return [symbol]
    inside = graph.members(symbol) if is_type(symbol) else graph.children(symbol)
    if not symbol.index:
        inside = graph.files[symbol.file].symbols
    found = [s for s in inside if s.kind in CALLABLE_KINDS and not s.flags & (HIDDEN | LOCAL)]
    return [*found, symbol] if not found or links.edges(symbol) else found


def ways_in(links: Links, weights: Weights, parts: list[Symbol]) -> list[Symbol]:
    """The parts that are entered from outside, those with most behind them and most used first."""
    if len(parts) == 1:
        return parts
    own = {part.id for part in parts}
    inner = {e.target for part in parts for e in links.edges(part) if e.target != part.id}

    def worth(part: Symbol) -> float:
        sources = {edge.source for edge in links.graph.incoming(part)[:200]} - own
        outside = sum(links.admits(links.graph.symbol(source)) for source in sources)
        is_private = part.flags & PRIVATE or (part.name[:1] == "_" and part.name[-2:] != "__")
        if part.id in inner and not outside:
            return 0
        weight = weights.onward(Link(part)) * (1 + min(outside, 5) / 10)
        return weight * (0.6 if is_private else 1) * (0.7 if part.id in inner else 1)

    worths = {part: worth(part) for part in parts}
    return sorted(filter(worths.get, parts), key=lambda part: -worths[part]) or parts
