"""Who reaches a route's handler by asking for its URL, which is no call."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.clients import clients_in
from codecairn.analysis.clients.candidates import candidates
from codecairn.analysis.entrypoints import EntryPoint
from codecairn.facts.symbols import Symbol, is_type
from codecairn.index.graph import Graph

#: The doubts that a path is requested where it is only written, that a base was rightly supposed,
#: and that a test of a client outside the tests reaches a real server.
_ONLY_WRITTEN, _UNKNOWN_BASE, _MOCKED = 3, 1, 3
#: One walk reads the requests in this many compressed bytes. Past that, a test is taken to ask
#: for a route if it spells the route's name or last word.
_MOST_READ = 400_000
#: The doubt of that, for each doubling of the files that do so.
_SPELT = 0.5


class Asker(NamedTuple):
    symbol: Symbol
    doubt: float
    by_name: bool = False


class Requests:
    """Make one for each walk."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._clients = clients_in(graph)
        self._askers: dict[EntryPoint, list[Asker]] = {}
        self._read: set[str] = set()
        self._room = _MOST_READ

    def to(self, symbol: Symbol) -> Iterator[Asker]:
        """A class that is a handler answers with its methods."""
        parent = self._graph.parent(symbol)
        for owner in (symbol, parent) if parent and is_type(parent) else (symbol,):
            yield from self._asking(self._clients.handled_by(owner))

    def to_line(self, around: Symbol, line: int) -> Iterator[Asker]:
        """The same for a line of a handler that is written in place."""
        for handler in self._clients.handlers_within(around):
            if handler.spans(line):
                yield from self._asking(self._clients.handled_by(handler))

    def _asking(self, routes: Iterable[EntryPoint]) -> Iterator[Asker]:
        for route in routes:
            if route not in self._askers:
                self._askers[route] = list(self._of_route(route))
            yield from self._askers[route]

    def _of_route(self, route: EntryPoint) -> Iterator[Asker]:
        files, places = self._graph.files, candidates(self._graph, route)
        size = sum(len(files[path].packed_text) for path in places.keys() - self._read)
        if size > self._room:
            tests = [files[path] for path in sorted(places) if files[path].is_test]
            doubt = _SPELT * math.log2(1 + len(tests))
            for file in tests:
                owners = dict.fromkeys(map(file.enclosing, sorted(places[file.path])))
                yield from (Asker(owner, doubt, by_name=True) for owner in owners)
            return
        self._room -= size
        self._read.update(places)
        for client in self._clients.of_route(route):
            doubt = _UNKNOWN_BASE * client.match.is_loose
            if files[client.file].is_test:
                yield Asker(
                    client.owner, doubt + _ONLY_WRITTEN * (client.request.kind == "written")
                )
            elif client.runs:
                yield Asker(client.owner, doubt + _MOCKED)
