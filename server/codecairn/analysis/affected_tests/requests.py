"""The tests that reach a route's handler by asking for its URL, which is no call."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.analysis.entrypoints.lookup import answers
from codecairn.facts.symbols import VALUE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.kit.routing import ANY, METHODS
from codecairn.frameworks.kit.sources import Source, Sources
from codecairn.index.graph import Graph
from codecairn.index.syntax import syntax_of

#: As in `post`, `postJson`, `PostAsync`, `"POST"` and `MethodPost`.
_METHOD = re.compile(
    rf"(?:Method)?({'|'.join(METHODS)})(?:_?(?:from|as)?json)?(?:async)?", re.IGNORECASE
)
#: The calls that turn a route's label into its path.
_BY_LABEL = ("reverse", "reverse_lazy")
_HOLE = re.compile(r"\$?\{[^}]*\}|%[sdv]")
_HOST = re.compile(r"^https?://[^/]*")
_LITERAL_SEGMENT = re.compile(r"/[\w.-]+(?=/|$)")
#: A string that is the root, perhaps with one value after it.
_ROOT_PATH = re.compile(r"""["'`}]/(?:["'`?\d%]|[$#]?\{)""")
#: The doubt that a path is requested where no method is given with it, and where a part of unknown
#: value has to stand for the start of the route.
_ONLY_WRITTEN, _UNKNOWN_PREFIX = 3, 1


class _Request(NamedTuple):
    #: "" if none is given.
    method: str
    #: A path with `{}` for what is not known, or else a route's label.
    path: str
    label: str
    line: int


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
        known = derived(self._graph, _Known)
        for path in self._candidates(route):
            for request in known.requests_in(self._graph, path):
                if (doubt := _doubt(route, request)) is not None:
                    yield self._graph.files[path].enclosing(request.line), doubt

    def _candidates(self, route: EntryPoint) -> Iterator[str]:
        """The test files worth parsing: those with a part of the route, or a constant that has."""
        segment = "".join(_LITERAL_SEGMENT.findall(route.path)[-1:]).lower()
        words = {name for name, written in self._constants if segment and segment in written}
        words |= {word for word in (segment, _last_label(route.label).lower()) if word}
        for path, text in self._test_texts.items():
            if any(word in text for word in words) or (not segment and _ROOT_PATH.search(text)):
                yield path

    @cached_property
    def _test_texts(self) -> dict[str, str]:
        return {
            p: file.text.lower() for p, file in sorted(self._graph.files.items()) if file.is_test
        }

    @cached_property
    def _constants(self) -> list[tuple[str, str]]:
        symbols = (symbol for file in self._graph.files.values() for symbol in file.symbols)
        paths = (s for s in symbols if s.kind in VALUE_KINDS and "/" in s.signature)
        return [(symbol.name.lower(), symbol.signature.lower()) for symbol in paths]


class _Known(Derived):
    """The requests of the test files read so far, each with the files that its constants are in."""

    def __init__(self, graph: Graph) -> None:
        self._by_file: dict[str, tuple[list[_Request], set[str]]] = {}

    def requests_in(self, graph: Graph, path: str) -> list[_Request]:
        if path not in self._by_file:
            sources = Sources(graph, syntax_of)
            self._by_file[path] = list(_requests_in(sources[path])), set(sources.opened)
        return self._by_file[path][0]

    def update(self, graph: Graph, paths: set[str]) -> bool:
        self._by_file = {
            p: found for p, found in self._by_file.items() if paths.isdisjoint(found[1])
        }
        return True


def _doubt(route: EntryPoint, request: _Request) -> float | None:
    """That the request is for this route. None if it cannot be."""
    if request.label:
        return 0 if request.label == _last_label(route.label) else None
    if request.method and route.method not in (request.method, ANY):
        return None
    path, doubt = request.path.removeprefix("{}"), 0 if request.method else _ONLY_WRITTEN
    if answers(route, path):
        return doubt if request.method or path != "/" else None
    if path != request.path and _LITERAL_SEGMENT.match(path):
        prefix = route.path.rstrip("/").rsplit("/", path.rstrip("/").count("/"))[0]
        return doubt + _UNKNOWN_PREFIX if answers(route, prefix + path) else None
    return None


def _requests_in(source: Source) -> Iterator[_Request]:
    for node in source.syntax.nodes:
        if node.kind == Kind.CALL and node.name in _BY_LABEL and node.arguments:
            if label := source.value(node.arguments[0]).text():
                yield _Request("", "", _last_label(label), node.line)
        elif _may_be_path(node) and (path := _as_path(source.value(node).text() or "")):
            yield _Request(_method_around(node), path, "", node.line)


def _may_be_path(node: Node) -> bool:
    """A whole string, or a name that is given to a call such as `get`."""
    parent = node.parent
    if parent is None or parent.kind == Kind.STRING or _is_join(parent):
        return False
    if node.kind in (Kind.NAME, Kind.MEMBER):
        return node.role == "argument" and _METHOD.fullmatch(parent.name) is not None
    if _is_join(node) or (node.kind == Kind.STRING and node.children):
        return any(isinstance(piece, str) and "/" in piece for piece in node.pieces())
    return node.kind == Kind.STRING and "/" in node.text


def _is_join(node: Node) -> bool:
    return node.kind == Kind.OPERATION and node.text == "+"


def _as_path(text: str) -> str:
    """Without its host and query. "" if it is no path."""
    path = _HOST.sub("", _HOLE.sub("{}", text)).partition("?")[0]
    if "/" not in path or re.search(r"\s", path):
        return ""
    return path if path.startswith(("/", "{}/")) else f"/{path}"


def _method_around(path: Node) -> str:
    """From the call that takes the path, or takes the result of formatting it."""
    calls = (node for node in islice(path.ancestors(), 4) if node.kind == Kind.CALL)
    for call in calls:
        earlier = (argument.name for argument in call.arguments if argument.end <= path.start)
        for name in (call.name, *earlier):
            if found := _METHOD.fullmatch(name):
                return found[1].upper()
    return ""


def _last_label(label: str) -> str:
    """Without the namespaces before it."""
    return label.rpartition(":")[2]
