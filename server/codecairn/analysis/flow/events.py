"""The events that components emit, and the attributes that listen to them."""

from codecairn.facts.edges import Edge, via_named
from codecairn.facts.symbols import CALLABLE_KINDS, REFERS, Symbol
from codecairn.index.graph import Graph

_EVENT = via_named("event")
_ATTRIBUTES = (_EVENT, via_named("prop"))

_Place = tuple[int, int]


class Events:
    """Serves one question. A listener is the edge from its attribute to the event."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._extents: dict[str, dict[Edge, _Place]] = {}

    def listeners(self, symbol: Symbol) -> list[Edge]:
        # Only a prop that is named like an event can have any.
        may_have = symbol.kind == "event" or symbol.name.startswith("on")
        return list(filter(self.listens, self._graph.incoming(symbol))) if may_have else []

    def listens(self, edge: Edge) -> bool:
        return edge.via in _ATTRIBUTES and edge in self._around(edge)

    def emits(self, edge: Edge) -> bool:
        """Whether it names an event to emit it, or names a prop that is given a listener."""
        if edge.via in _ATTRIBUTES:
            return edge.via == _EVENT and not self.listens(edge)
        target = self._graph.symbol(edge.target)
        return target.kind not in CALLABLE_KINDS and bool(self.listeners(target))

    def handled_at(self, edge: Edge) -> Edge | None:
        """The listener in whose code an edge lies."""
        extents = {} if self.listens(edge) else self._around(edge)
        place = (edge.line, edge.column)
        return next((e for e, end in extents.items() if (e.line, e.column) <= place < end), None)

    def _around(self, edge: Edge) -> dict[Edge, _Place]:
        """The listeners in an edge's file, each with the end of its code."""
        path = self._graph.symbol(edge.source).file
        if (found := self._extents.get(path)) is None:
            file = self._graph.files[path]
            edges = (e for e in file.resolution.edges if e.via in _ATTRIBUTES and e.kind == REFERS)
            found = {e: end for e in edges if (end := file.body.sites[e.site].until)}
            self._extents[path] = found
        return found
