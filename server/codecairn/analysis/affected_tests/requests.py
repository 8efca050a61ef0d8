"""Who reaches a route's handler by asking for its URL, which is no call."""

from collections.abc import Iterable, Iterator

from codecairn.analysis.clients import clients_in
from codecairn.analysis.entrypoints import EntryPoint
from codecairn.facts.symbols import Symbol, is_type
from codecairn.index.graph import Graph

#: The doubts that a path is requested where it is only written, that a base was rightly supposed,
#: and that a test of a client outside the tests reaches a real server.
_ONLY_WRITTEN, _UNKNOWN_BASE, _MOCKED = 3, 1, 3


class Requests:
    """Make one for each walk."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._clients = clients_in(graph)

    def to(self, symbol: Symbol) -> Iterator[tuple[Symbol, float]]:
        """Each with its doubt. A class that is a handler answers with its methods."""
        parent = self._graph.parent(symbol)
        for owner in (symbol, parent) if parent and is_type(parent) else (symbol,):
            yield from self._asking(self._clients.handled_by(owner))

    def to_line(self, around: Symbol, line: int) -> Iterator[tuple[Symbol, float]]:
        """The same for a line of a handler that is written in place."""
        for handler in self._clients.handlers_within(around):
            if handler.start_line <= line <= handler.end_line:
                yield from self._asking(self._clients.handled_by(handler))

    def _asking(self, routes: Iterable[EntryPoint]) -> Iterator[tuple[Symbol, float]]:
        for client in (client for route in routes for client in self._clients.of_route(route)):
            doubt = _UNKNOWN_BASE * client.match.is_loose
            if self._graph.files[client.file].is_test:
                yield client.owner, doubt + _ONLY_WRITTEN * (client.request.kind == "written")
            elif client.runs:
                yield client.owner, doubt + _MOCKED
