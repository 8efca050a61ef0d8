"""The ways from one definition to another, or where the trail between them ends."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

from codecairn.analysis.flow.links import Link, Links
from codecairn.analysis.flow.trees import Node
from codecairn.analysis.flow.weights import words_of
from codecairn.base.cancellation import checkpoint
from codecairn.facts import expressions as op
from codecairn.facts.symbols import Site, Symbol

#: A search gives up after this many definitions.
MOST_REACHED = 6000

_COSTS = (1.0, 1.2, 2.5)
_MOST_LEADING = 300
#: Another path is worth showing while it costs at most this much more than the best.
_DETOUR = 2.0

Path = tuple[Link, ...]


class Search(NamedTuple):
    #: The cheapest path to the goal, or () if there is none.
    path: Path
    #: Every symbol that was reached, nearest first, with the one before it.
    reached: dict[Symbol, tuple[Symbol | None, Link]]


class DeadEnd(NamedTuple):
    """A call whose target is not known."""

    symbol: Symbol
    site: Site
    #: The goal, or something that leads to it, which has the name that is called.
    may_be: Symbol | None


def search(
    links: Links,
    starts: Sequence[Symbol],
    goals: Collection[Symbol],
    worn: Counter[tuple[Symbol, Symbol]] | None = None,
    most: int = MOST_REACHED,
) -> Search:
    """Doubtful links cost more than sure ones, and so do those that are `worn`."""
    order = count()
    waiting: list[tuple[float, int, Symbol | None, Link]]
    waiting = [(0, next(order), None, Link(start)) for start in starts]
    reached: dict[Symbol, tuple[Symbol | None, Link]] = {}
    while waiting and len(reached) < most:
        checkpoint()
        cost, _, before, link = heappop(waiting)
        if before is not None and link.symbol in goals:
            return Search((*path_to(reached, before), link), reached)
        if link.symbol not in reached:
            reached[link.symbol] = before, link
            for hop in links.onward(link.symbol):
                wear = 1 + 2 * worn[link.symbol, hop.symbol] if worn else 1
                heappush(waiting, (cost + _cost(hop) * wear, next(order), link.symbol, hop))
    return Search((), reached)


def other_paths(links: Links, first: Search, goals: Collection[Symbol], most: int) -> list[Path]:
    """The best path, then those found by making the links of earlier ones dearer."""
    paths, worn = [first.path], Counter[tuple[Symbol, Symbol]]()
    path, limit = first.path, sum(map(_cost, first.path)) * _DETOUR
    for _ in range(most - 1):
        worn.update((a.symbol, b.symbol) for a, b in pairwise(path))
        path = search(links, [first.path[0].symbol], goals, worn, len(first.reached) + 300).path
        if path and path not in paths and sum(map(_cost, path)) <= limit:
            paths.append(path)
    return paths


def path_to(reached: dict[Symbol, tuple[Symbol | None, Link]], symbol: Symbol) -> Path:
    path = []
    at: Symbol | None = symbol
    while at is not None:
        at, link = reached[at]
        path.append(link)
    return tuple(reversed(path))


def merged(paths: Sequence[Path]) -> list[Node]:
    """The paths as one tree, which shares their beginnings."""
    nodes: dict[Path, Node] = {}
    for path in paths:
        for depth, link in enumerate(path):
            node = Node(link, nodes.get(path[:depth]), depth, len(nodes))
            nodes.setdefault(path[: depth + 1], node)
    return list(nodes.values())


def dead_ends(links: Links, failed: Search, goals: Sequence[Symbol], most: int) -> list[DeadEnd]:
    """Unresolved calls named like something that leads to the goal, else calls of plain values."""
    leading = _leading_to(links, goals)
    wanted = words_of(" ".join(f"{symbol.file} {symbol.qualified}" for symbol in leading[:5]))
    distance = {symbol: place for place, symbol in enumerate(leading)}
    named = {symbol.name: symbol for symbol in reversed(leading)}
    likely, blind = [], []
    for symbol in list(failed.reached)[:_MOST_LEADING]:
        terms = links.graph.files[symbol.file].body.terms
        for site in _unresolved_in(links, symbol):
            call = terms[site.expr]
            callee = terms[call.callee] if type(call) is op.Call else None
            is_member = type(callee) is op.Attr
            if is_member and site.name in named:
                likely.append(DeadEnd(symbol, site, named[site.name]))
            else:
                is_own = type(callee) is op.Attr and type(terms[callee.owner]) is op.Self
                rank = (is_member and not is_own, wanted.isdisjoint(words_of(site.name)))
                blind.append((rank, DeadEnd(symbol, site, None)))
    likely.sort(key=lambda end: distance[end.may_be or goals[0]])
    blind.sort(key=lambda pair: pair[0])
    ends = {(end.symbol, end.site.line): end for end in likely or [end for _, end in blind]}
    return list(ends.values())[:most]


def uncalled(links: Links, goals: Sequence[Symbol]) -> list[Symbol]:
    """What leads to the goals and has no known caller, nearest first."""
    return [
        symbol for symbol in _leading_to(links, goals)[:_MOST_LEADING] if not links.back(symbol)
    ]


def _leading_to(links: Links, goals: Sequence[Symbol]) -> list[Symbol]:
    found, seen = list(goals), set(goals)
    for symbol in found:
        if len(found) > _MOST_LEADING:
            break
        fresh = [link.symbol for link in links.back(symbol) if link.symbol not in seen]
        seen.update(fresh)
        found += fresh
    return found


def _unresolved_in(links: Links, symbol: Symbol) -> Iterator[Site]:
    file = links.graph.files[symbol.file]
    sites = file.body.sites
    for number in sorted(n for numbers in file.resolution.unresolved.values() for n in numbers):
        site = sites[number]
        if site.owner == symbol.index and symbol.spans(site.line):
            yield site


def _cost(link: Link) -> float:
    return _COSTS[link.confidence] + link.passed + link.symbol.name.endswith("_async") / 10
