"""The tests that reach a route's handler by asking for its URL, which is no call."""

import re
from collections.abc import Iterator

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.analysis.entrypoints.lookup import answers
from codecairn.facts.files import File
from codecairn.facts.symbols import Symbol, is_type
from codecairn.frameworks.kit.routing import ANY, METHODS
from codecairn.index.graph import Graph

#: A path in a string, maybe after a base that is filled in; or a route's label, as Django has it.
_REQUEST = re.compile(
    r"""["'`](?:\$?\{[^}\n]*\})?(?P<path>/[^"'`\s]*)["'`](?P<joined>\s*\+)?"""
    r"""|reverse(?:_lazy)?\(\s*["'](?:[\w-]+:)*(?P<label>[\w-]+)["']"""
)
_METHOD = re.compile(rf"(?:\b|Method)({'|'.join(METHODS)})\b\W*$", re.IGNORECASE)
_FORMAT = re.compile(r"%[sdv]")
_BEFORE = 60
#: The doubt that a path is requested, where no method is written before it.
_ONLY_WRITTEN = 3


class Requests:
    """Make one for each walk."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._routes: dict[int, list[tuple[EntryPoint, Symbol]]] = {}
        for entry in entry_points(graph):
            if entry.kind == "route" and entry.handler:
                self._routes.setdefault(entry.handler.id, []).append((entry, entry.handler))

    def to(self, symbol: Symbol) -> Iterator[tuple[Symbol, float]]:
        """Tests, each with its doubt. A class that is a handler answers with its methods."""
        parent = self._graph.parent(symbol)
        for owner in (symbol, parent) if parent and is_type(parent) else (symbol,):
            for route, handler in self._routes.get(owner.id, ()):
                if handler is owner:
                    yield from self._asking(route)

    def to_line(self, around: Symbol, line: int) -> Iterator[tuple[Symbol, float]]:
        """The same for a line of a handler that is written in place."""
        for route, handler in self._routes.get(around.id, ()):
            if handler is not around and handler.start_line <= line <= handler.end_line:
                yield from self._asking(route)

    def _asking(self, route: EntryPoint) -> Iterator[tuple[Symbol, float]]:
        for (method, target), places in derived(self._graph, _Asked).places.items():
            if _is_for(route, method, target):
                doubt = 0 if method or target == route.label else _ONLY_WRITTEN
                yield from ((self._graph.files[p].enclosing(line), doubt) for p, line in places)


class _Asked(Derived):
    def __init__(self, graph: Graph) -> None:
        #: By method, which may be "", and path or label: the files and lines of tests.
        self.places: dict[tuple[str, str], list[tuple[str, int]]] = {}
        self._files = {path for path, file in graph.files.items() if file.is_test}
        for path in sorted(self._files):
            for method, target, line in _requests_in(graph.files[path]):
                self.places.setdefault((method, target), []).append((path, line))

    def update(self, graph: Graph, paths: set[str]) -> bool:
        files = (graph.files[path] for path in paths & graph.files.keys())
        return self._files.isdisjoint(paths) and not any(file.is_test for file in files)


def _is_for(route: EntryPoint, method: str, target: str) -> bool:
    if method and route.method not in (method, ANY):
        return False
    if target == "/" and not method:
        return False
    return answers(route, target) if target.startswith("/") else target == route.label


def _requests_in(file: File) -> Iterator[tuple[str, str, int]]:
    text, line, counted = file.text, 1, 0
    for found in _REQUEST.finditer(text):
        start = found.start()
        line, counted = line + text.count("\n", counted, start), start
        method = _METHOD.search(text[max(0, start - _BEFORE) : start].removesuffix("f"))
        target = found["label"] or _FORMAT.sub("{}", found["path"]) + "{}" * bool(found["joined"])
        yield method[1].upper() if method else "", target, line
