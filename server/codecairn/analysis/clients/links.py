"""Requests joined to routes. A file is read when a question first involves it."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple, get_args

from codecairn.analysis.clients.candidates import candidates
from codecairn.analysis.clients.code import requests_in_code
from codecairn.analysis.clients.declared import DECLARING, declared_requests
from codecairn.analysis.clients.long_tests import definitions_around, syntax_for
from codecairn.analysis.clients.markup import (
    API_FILE,
    MARKUP_FILE,
    operations_in,
    requests_in_markup,
)
from codecairn.analysis.clients.matching import (
    Match,
    RouteTable,
)
from codecairn.analysis.clients.names import names_in_code, naming_hint
from codecairn.analysis.clients.urls import Urls
from codecairn.analysis.clients.values import Request, RequestKind
from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints.catalogue import entry_points, is_bundled
from codecairn.analysis.roles import markup_languages
from codecairn.base.cancellation import checkpoint
from codecairn.facts import expressions as op
from codecairn.facts.edges import LIKELY, POSSIBLE, Edge, via_named
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, REFERS, VALUE_KINDS, Symbol, is_type
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.routing import VERBS
from codecairn.frameworks.kit.sources import Sources
from codecairn.index.graph import Graph
from codecairn.index.heap import without_collection
from codecairn.index.syntax import syntax_of
from codecairn.resolve.spaces import rules_of

_VIAS = {kind: via_named(kind) for kind in get_args(RequestKind)}
#: Code without a path in a string, or a word that clients are called by, makes no request.
_MAY_REQUEST = re.compile(
    r"""["'`}]/[\w"'`{$#%?]|://|(?i:fetch|axios|ajax|(?:api|http|client|requests|ky)\w*\)?\s*\.)"""
    r"|(?i:(?:url|route|endpoint)s?\b[.(]|api\w*[(<])"
)
_VERB_CALL = re.compile(rf"\b(?i:{'|'.join(VERBS)})\(\s*[A-Z]")
_TREES_KEPT = 16
_LONG_FILE = 600  # lines


class Client(NamedTuple):
    """A request, and the routes that it is for."""

    file: str
    request: Request
    #: The definition that it is written in.
    owner: Symbol
    match: Match

    @property
    def runs(self) -> bool:
        """Whether it makes the request, and does not only spell out its URL."""
        return self.request.kind in ("request", "form")

    def edge(self, handler: Symbol) -> Edge:
        at, kind = self.request, CALLS if self.runs else REFERS
        confidence, via = LIKELY if self.match.is_sure else POSSIBLE, _VIAS[at.kind]
        return Edge(kind, self.owner.id, handler.id, at.line, at.column, -1, confidence, via, False)


def clients_in(graph: Graph) -> "Clients":
    """Do not keep it past the question."""
    return Clients(graph, derived(graph, _Kept))


def is_client_edge(edge: Edge) -> bool:
    return edge.site < 0 and edge.via in _VIAS.values()


class Clients:
    def __init__(self, graph: Graph, kept: "_Kept") -> None:
        self._graph = graph
        self._kept = kept
        # Many files take their paths from the same few.
        self._syntax_of = lru_cache(_TREES_KEPT)(syntax_of)
        self._test_sources = Sources(graph, self._syntax_of)

    @cached_property
    def _linked(self) -> "_Linked":
        return self._kept.follow(entry_points(self._graph))

    @property
    def table(self) -> RouteTable:
        return self._linked.table

    def by_route(self) -> dict[EntryPoint, list[Client]]:
        """Every route with its clients. This and `unmatched` read every file that has requests."""
        found: dict[EntryPoint, list[Client]] = {route: [] for route in self.table.routes}
        for client in self._within(self._graph.files):
            for route in client.match.routes if client.request.kind != "written" else ():
                found[route].append(client)
        return found

    def unmatched(self) -> list[Client]:
        """The requests that no route of this project answers, tests' among them."""
        made = (c for c in self._within(self._graph.files) if c.runs and not c.request.is_inherited)
        return [client for client in made if not client.match.routes]

    def in_file(self, path: str) -> list[Client]:
        return list(self._within([path]))

    def files_behind(self, path: str) -> set[str]:
        """Those that the requests of `in_file` were worked out from."""
        return self._kept.requests[path][1]

    def of_route(self, route: EntryPoint) -> list[Client]:
        """With the paths that tests only write."""
        known = self._linked.of_route
        if route not in known:
            places = sorted(candidates(self._graph, route).items())
            near = (client for path, lines in places for client in self._around(path, lines))
            known[route] = [client for client in near if route in client.match.routes]
        return known[route]

    def near(self, routes: Iterable[EntryPoint]) -> Iterator[Client]:
        """Those in the files that may ask for these routes, which need not exist any more."""
        return self._within({path for route in routes for path in candidates(self._graph, route)})

    def handled_by(self, symbol: Symbol) -> list[EntryPoint]:
        """The routes of a handler, or of a class's methods. One written in place has its own."""
        routes = self._linked.by_handler.get(symbol.id, ())
        is_inline = symbol.kind == "route"
        return [
            route
            for route in routes
            if route.handler and (route.handler.kind == "route") == is_inline
            if not is_inline or route.handler.line == symbol.line
        ]

    def handlers_within(self, symbol: Symbol) -> list[Symbol]:
        """Those that are written in place in a definition."""
        routes = self._linked.by_handler.get(symbol.id, ())
        return [
            route.handler for route in routes if route.handler and route.handler.kind == "route"
        ]

    def edges_to(self, symbol: Symbol) -> list[Edge]:
        """One for each place that asks for a route which this symbol handles."""
        members = self._graph.children(symbol) if is_type(symbol) else ()
        routes = (route for handler in (symbol, *members) for route in self.handled_by(handler))
        clients = [c for route in routes for c in self.of_route(route)]
        clients += [use for client in clients for use in self._uses_of_inherited(client)]
        edges = (c.edge(symbol) for c in clients if c.request.kind != "written")
        return list({(edge.source, edge.line, edge.column): edge for edge in edges}.values())

    def on_lines(self, path: str, first: int, last: int) -> Iterator[tuple[Client, Symbol]]:
        """The requests on these lines, each with a handler that answers it."""
        file = self._graph.files[path]
        if path not in self._kept.requests and not self._may_ask(file, first, last):
            return
        for client in self._within([path]) if self.table.routes else ():
            if first <= client.request.line <= last and client.request.kind != "written":
                handlers = {(h.id, h.line): h for r in client.match.routes if (h := r.handler)}
                yield from ((client, handler) for handler in handlers.values())

    def made_by(self, symbol: Symbol) -> Iterator[tuple[Client, Symbol]]:
        """The same for the requests that a definition itself makes."""
        found = self.on_lines(symbol.file, symbol.start_line, symbol.end_line)
        yield from (pair for pair in found if pair[0].runs and pair[0].owner.id == symbol.id)
        for edge in self._graph.outgoing(symbol) if self.table.routes else ():
            for client in self._inherited_at(edge):
                yield from ((client, r.handler) for r in client.match.routes if r.handler)

    def _uses_of_inherited(self, client: Client) -> Iterator[Client]:
        """The calls that have a base class's method make this request."""
        name = client.request.inherited_method
        methods = (s for s in self._graph.named(name) if s.kind == "method") if name else ()
        for edge in (e for method in methods for e in self._graph.incoming(method)):
            yield from (use for use in self._inherited_at(edge) if use.match == client.match)

    def _inherited_at(self, edge: Edge) -> Iterator[Client]:
        """What `foods.getAll()` requests, where the method is a base's and the path an heir's."""
        graph = self._graph
        if edge.kind != CALLS or edge.site < 0:
            return
        method, owner = graph.symbol(edge.target), graph.symbol(edge.source)
        home = graph.files[method.file]
        if method.kind != "method" or not self._may_ask(home, method.line, method.end_line):
            return
        body = graph.files[owner.file].body
        call = body.terms[body.sites[edge.site].expr]
        if type(call) is not op.Call or type(callee := body.terms[call.callee]) is not op.Attr:
            return
        heirs = graph.inspect(owner.file).symbols(callee.owner)
        for heir in heirs if len(heirs) == 1 and heirs[0] is not graph.parent(method) else ():
            for client in self._within([heir.file]):
                asked, end = client.request, edge.column + len(method.name)
                if (
                    asked.inherited_method == method.name
                    and heir.line <= asked.line <= heir.end_line
                ):
                    here = asked._replace(line=edge.line, column=edge.column, end_column=end)
                    yield Client(owner.file, here, owner, client.match)

    def _around(self, path: str, lines: set[int]) -> Iterator[Client]:
        """Of a long file of tests, only the tests around these lines are read, if that will do."""
        graph, file = self._graph, self._graph.files[path]
        is_long = file.is_test and file.symbols[0].end_line > _LONG_FILE
        tests = definitions_around(graph, file, lines) if is_long else ()
        if not tests:
            yield from self._within([path])
            return
        checkpoint()
        part = path, frozenset(test.id for test in tests)
        if part not in self._kept.parts:
            sources = self._test_sources
            with without_collection(), sources.narrowed(path, syntax_for(graph, file, tests)):
                self._kept.parts[part] = _read(sources, file, tests), {*sources.opened}
        yield from self._joined(file, self._kept.parts[part][0])

    def _joined(self, file: File, requests: list[Request]) -> list[Client]:
        linked = self._linked
        return [
            Client(file.path, request, _owner(file, request.line), match)
            for request in requests
            for match in [linked.table.match(request, file.path)]
            # `api.get("/orders", handler)` declares a route, and looks like a request.
            if not linked.declares(file.path, request, match)
        ]

    def _within(self, paths: Iterable[str]) -> Iterator[Client]:
        linked = self._linked
        for path in sorted(paths):
            checkpoint()
            if path not in linked.in_file:
                file = self._graph.files[path]
                linked.in_file[path] = self._joined(file, self._requests(file))
            yield from linked.in_file[path]

    def _requests(self, file: File) -> list[Request]:
        if file.path not in self._kept.requests:
            sources = Sources(self._graph, self._syntax_of)
            with without_collection():
                found = [] if is_bundled(file) else _read(sources, file)
            self._kept.requests[file.path] = found, {file.path, *sources.opened}
        return self._kept.requests[file.path][0]

    def _may_ask(self, file: File, first: int, last: int) -> bool:
        if file.path not in self._kept.hinted:
            lines, names = enumerate(file.text.split("\n"), 1), naming_hint(rules_of(file).family)
            self._kept.hinted[file.path] = [
                number for number, line in lines if _MAY_REQUEST.search(line) or names.search(line)
            ]
        lines_hinted = self._kept.hinted[file.path]
        return bool(MARKUP_FILE.search(file.path)) or any(first <= n <= last for n in lines_hinted)


class _Linked:
    """What holds for one catalogue of routes."""

    def __init__(self, entries: list[EntryPoint]) -> None:
        self.entries = entries
        self.table = RouteTable(entries)
        self.in_file: dict[str, list[Client]] = {}
        self.of_route: dict[EntryPoint, list[Client]] = {}
        self.by_handler: dict[int, list[EntryPoint]] = {}
        self._declared: dict[tuple[str, int], list[EntryPoint]] = {}
        for route in self.table.routes:
            self._declared.setdefault((route.file, route.line), []).append(route)
            if route.handler:
                self.by_handler.setdefault(route.handler.id, []).append(route)

    def declares(self, path: str, request: Request, match: Match) -> bool:
        here = self._declared.get((path, request.line), [])
        above = self._declared.get((path, request.line - 1), [])
        if request.label or not (here or above):
            return False
        end = request.path.rstrip("/").rpartition("/")[2]
        return any(end in route.path for route in here) or any(r in above for r in match.routes)


class _Kept(Derived):
    def __init__(self, graph: Graph) -> None:
        #: By path: a file's requests, and the files that they were worked out from.
        self.requests: dict[str, tuple[list[Request], set[str]]] = {}
        #: The same for some of a file's definitions, by its path and their ids.
        self.parts: dict[tuple[str, frozenset[int]], tuple[list[Request], set[str]]] = {}
        #: By path, the lines that may have a request.
        self.hinted: dict[str, list[int]] = {}
        self._linked = _Linked([])

    def follow(self, entries: list[EntryPoint]) -> _Linked:
        if entries is not self._linked.entries:
            self._linked = _Linked(entries)
        return self._linked

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in [p for p, (_, read) in self.requests.items() if not paths.isdisjoint(read)]:
            del self.requests[path]
            self._linked.in_file.pop(path, None)
        self.parts = {part: kept for part, kept in self.parts.items() if paths.isdisjoint(kept[1])}
        for path in paths:
            self.hinted.pop(path, None)
        self._linked.of_route.clear()
        return True


def _read(sources: Sources, file: File, only: Collection[Symbol] = ()) -> list[Request]:
    """With `only`, requests outside those definitions may be missing."""
    text, is_markup = file.text, MARKUP_FILE.search(file.path) and not file.is_test
    if API_FILE.search(file.path):
        return list(operations_in(text))
    found, named = [], []
    if file.language not in markup_languages():
        spans = sorted((symbol.start_line, symbol.end_line) for symbol in only)
        nodes = [node for span in spans for node in sources[file.path].syntax.on_lines(*span)]
        if _MAY_REQUEST.search(text) or (file.is_test and _VERB_CALL.search(text)):
            source = sources[file.path]
            found = requests_in_code(source.syntax, Urls(source), nodes, is_test=file.is_test)
        if not only and DECLARING.search(text):
            found += declared_requests(sources[file.path].syntax)
        if naming_hint(rules_of(file).family).search(text):
            named = list(names_in_code(sources[file.path], nodes))
    return [*found, *(requests_in_markup(text, named) if is_markup else named)]


def _owner(file: File, line: int) -> Symbol:
    """A local variable that is given the answer is not who asks."""
    owner = file.enclosing(line)
    while owner.kind in VALUE_KINDS and owner.parent > 0:
        parent = file.symbols[owner.parent]
        if is_type(parent) or not parent.spans(line):
            break
        owner = parent
    return owner
