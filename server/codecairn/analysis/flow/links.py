"""The hops that control can take: calls, requests, events, functions passed on, and overrides."""

from collections.abc import Iterator
from typing import NamedTuple

from codecairn.analysis.clients import clients_in, is_client_edge
from codecairn.analysis.flow.events import Events
from codecairn.analysis.impact.callers import callers_of
from codecairn.analysis.impact.dispatch import descendants, reachable
from codecairn.analysis.roles import in_tests, is_template
from codecairn.facts.edges import DECLARED, EXACT, LIKELY, OVERRIDE, POSSIBLE, Edge
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, HIDDEN, REFERS, Symbol, is_type
from codecairn.index.graph import Graph


class Link(NamedTuple):
    """A hop to `symbol`. `line` is the call's, so it lies in whichever end is the caller."""

    symbol: Symbol
    line: int = 0
    confidence: int = EXACT
    via: int = DECLARED
    #: The function is handed over here, and something else calls it.
    passed: bool = False


class Links:
    """Serves one question. Tests are left out unless the question is about one."""

    def __init__(self, graph: Graph, *, tests: bool = False) -> None:
        self.graph = graph
        self._tests = tests
        self._clients = clients_in(graph)
        self._events = Events(graph)
        self._by_source: dict[str, dict[int, list[Edge]]] = {}
        self._onward: dict[Symbol, list[Link]] = {}

    def admits(self, symbol: Symbol) -> bool:
        return self._tests or not in_tests(self.graph, symbol)

    def edges(self, symbol: Symbol) -> list[Edge]:
        """What a symbol calls or passes on, in the order of evaluation."""
        if (by_source := self._by_source.get(symbol.file)) is None:
            by_source = self._by_source[symbol.file] = {}
            for edge in self.graph.files[symbol.file].resolution.edges:
                if edge.kind == CALLS or (edge.kind == REFERS and self._leads_on(edge)):
                    by_source.setdefault(edge.source, []).append(edge)
            # Code renders a template last, wherever it names it.
            for named in () if is_template(self.graph, symbol) else by_source.values():
                named.sort(key=lambda edge: self._is_page(self.graph.symbol(edge.target)))
        # An inline handler has the id of the symbol around it, and only some of its lines.
        edges = by_source.get(symbol.id, [])
        if self.graph.find(symbol.id) is symbol:
            return edges
        return [edge for edge in edges if symbol.spans(edge.line)]

    def is_heard(self, symbol: Symbol) -> bool:
        """Whether it is a component's event, and some tag listens to it."""
        return bool(self._events.listeners(symbol))

    def onward(self, symbol: Symbol) -> list[Link]:
        """One link for each symbol that this one may run, in the order of evaluation."""
        if (found := self._onward.get(symbol)) is None:
            best: dict[Symbol, Link] = {}
            for link in self._hops(symbol):
                known = best.get(link.symbol)
                if known is None or _doubt(link) < _doubt(known):
                    best.pop(link.symbol, None)
                    best[link.symbol] = link
            found = self._onward[symbol] = [k for k in best.values() if self.admits(k.symbol)]
        return found

    def back(self, symbol: Symbol) -> list[Link]:
        """One link for each symbol that may run this one, by path and position."""
        best: dict[int, Link] = {}
        is_called = self.graph.find(symbol.id) is symbol and symbol.index
        edges = (
            callers_of(self.graph, symbol).edges if is_called else self._clients.edges_to(symbol)
        )
        for edge in (e for e in edges if e.kind == CALLS or not is_client_edge(e)):
            source = self.graph.symbol(edge.source)
            if event := self._events.handled_at(edge):
                best[event.target] = Link(self.graph.symbol(event.target), 0, LIKELY, event.via)
            elif self._events.listens(edge):
                continue
            elif source is not symbol and not is_type(source) and self.admits(source):
                link = Link(
                    source, edge.line, edge.confidence, edge.via, self._passes(edge, symbol)
                )
                best[source.id] = min(best.get(source.id, link), link, key=_doubt)
        return sorted(best.values(), key=lambda link: (link.symbol.file, link.line))

    def _hops(self, symbol: Symbol) -> Iterator[Link]:
        graph, edges = self.graph, self.edges(symbol)
        built = {e.site for e in edges if not is_type(graph.symbol(e.target))}
        for edge in edges:
            target = graph.symbol(edge.target)
            if is_type(target) and edge.site in built:
                continue  # its constructor stands for it
            passed = self._passes(edge, target)
            confidence = max(edge.confidence, LIKELY) if passed else edge.confidence
            yield Link(target, edge.line, confidence, edge.via, passed)
            if target.kind in ("method", "property"):
                below = filter(self.admits, descendants(graph, target))
                if overrides := sorted(below, key=lambda s: (s.file, s.line)):
                    for override in reachable(graph, edge, overrides):
                        yield Link(override, edge.line, POSSIBLE, OVERRIDE, passed)
        for client, handler in self._clients.made_by(symbol):
            edge = client.edge(handler)
            yield Link(handler, edge.line, edge.confidence, edge.via)
        for listener in self._events.listeners(symbol):
            yield from self._heard(listener)

    def _heard(self, listener: Edge) -> Iterator[Link]:
        """What a listener's code runs. That is not in the event's file, so no link has a line."""
        owner = self.graph.symbol(listener.source)
        requests = (client.edge(handler) for client, handler in self._clients.made_by(owner))
        for edge in (*self.edges(owner), *requests):
            if self._events.handled_at(edge) == listener:
                yield Link(self.graph.symbol(edge.target), 0, LIKELY, listener.via)

    def _leads_on(self, reference: Edge) -> bool:
        return self._runs(self.graph.symbol(reference.target)) or self._events.emits(reference)

    def _runs(self, symbol: Symbol) -> bool:
        runs = symbol.kind in CALLABLE_KINDS or symbol.kind == "property" or self._is_page(symbol)
        return runs and not (symbol.index and symbol.flags & HIDDEN)

    def _is_page(self, symbol: Symbol) -> bool:
        return not symbol.index and is_template(self.graph, symbol)

    def _passes(self, edge: Edge, target: Symbol) -> bool:
        """A template calls what it names, and Python calls the special methods itself."""
        if edge.kind != REFERS or target.kind not in CALLABLE_KINDS:
            return False
        is_special = target.name.startswith("__") and target.name.endswith("__")
        return not is_special and not is_template(self.graph, self.graph.symbol(edge.source))


def _doubt(link: Link) -> tuple[bool, int]:
    return link.passed, link.confidence
