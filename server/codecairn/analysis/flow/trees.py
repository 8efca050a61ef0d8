"""Grows a tree of calls, the steps that matter most first, so that any prefix is a fair trace."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count

from codecairn.analysis.flow.links import Link, Links
from codecairn.analysis.flow.weights import Weights
from codecairn.base.cancellation import checkpoint
from codecairn.facts.edges import OVERRIDE, POSSIBLE
from codecairn.facts.symbols import Symbol

#: A link's worth beside its siblings, up to 1. At 0 it is folded away.
Ranking = Callable[[Symbol, int], list[tuple[Link, float]]]

_DECAY = 0.8
_OVERRIDES_A_CALL = 3
#: What the start calls itself comes early, however light.
_LEAST_AT_TOP = 0.55
_SLIGHT = 0.15


@dataclass(eq=False)
class Node:
    link: Link
    parent: "Node | None" = None
    depth: int = 0
    #: Its place among its parent's links.
    position: int = 0
    #: Where its links lead, whether they are shown or not.
    onward: list[Symbol] = field(default_factory=list)

    @property
    def symbol(self) -> Symbol:
        return self.link.symbol


def grow(starts: Sequence[Symbol], rank: Ranking, most: int, deepest: int) -> list[Node]:
    """No symbol comes twice, and a parent comes before its children."""
    order = count()
    waiting = [
        (-(0.97**place), next(order), Node(Link(start), position=place))
        for place, start in enumerate(starts)
    ]
    nodes: dict[Symbol, Node] = {}
    while waiting and len(nodes) < most:
        checkpoint()
        worth, _, node = heappop(waiting)
        if node.symbol in nodes:
            continue
        nodes[node.symbol] = node
        ranked = rank(node.symbol, node.depth)
        node.onward = [link.symbol for link, _ in ranked]
        for place, (link, share) in enumerate(ranked if node.depth < deepest else ()):
            if share and link.symbol not in nodes:
                child = Node(link, node, node.depth + 1, place)
                heappush(waiting, (worth * share * _DECAY, next(order), child))
    return list(nodes.values())


def reading_order(nodes: Sequence[Node]) -> Iterator[Node]:
    """Depth first, and each node's children as they come in the source."""
    children: dict[Node | None, list[Node]] = {}
    for node in sorted(nodes, key=lambda node: -node.position):
        children.setdefault(node.parent, []).append(node)
    stack = children.get(None, [])
    while stack:
        node = stack.pop()
        yield node
        stack += children.get(node, ())


def callees(links: Links, weights: Weights, *, everything: bool = False) -> Ranking:
    """Logging and small shared helpers are folded. Other small functions wait for spare room."""

    def rank(symbol: Symbol, depth: int) -> list[tuple[Link, float]]:
        onward = links.onward(symbol)
        overridden = {link.line for link in onward if link.via == OVERRIDE}
        worths, slight = {}, {}
        for link in onward:
            if weights.is_logging(link.symbol):
                continue
            if link.line in overridden or not weights.is_trivial(link.symbol):
                worths[link] = weights.onward(link) * weights.kinship(symbol, link.symbol)
            elif everything or not weights.is_helper(link.symbol) or len(onward) == 1:
                slight[link] = _SLIGHT
        for line in overridden:
            rivals = [link for link in worths if link.via == OVERRIDE and link.line == line]
            for link in sorted(rivals, key=lambda link: -worths[link])[_OVERRIDES_A_CALL:]:
                del worths[link]
        top, least = max(worths.values(), default=1), 0 if depth else _LEAST_AT_TOP
        shares = slight | {k: max(worth / top, least) for k, worth in worths.items()}
        return [(link, shares.get(link, 0)) for link in onward]

    return rank


def callers(links: Links) -> Ranking:
    """Sure callers in other files come first, and each further one counts for less."""

    def rank(symbol: Symbol, depth: int) -> list[tuple[Link, float]]:
        back = links.back(symbol)
        best = sorted(back, key=lambda k: (k.confidence == POSSIBLE, k.symbol.file == symbol.file))
        worths = {
            link: (0.7 if link.confidence == POSSIBLE else 1) * (0.85 if depth else 0.96) ** place
            for place, link in enumerate(best)
        }
        return [(link, worths[link]) for link in back]

    return rank
