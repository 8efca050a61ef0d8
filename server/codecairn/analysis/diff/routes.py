"""The clients of routes that are gone, or whose path, method or name has changed."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codecairn.analysis.clients import Client, clients_in
from codecairn.analysis.clients.matching import Match, RouteTable
from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.diff.baseline import stopped_parsing
from codecairn.analysis.diff.broken import BrokenCall
from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.analysis.entrypoints.catalogue import bears_on_entries
from codecairn.facts.edges import LIKELY
from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, Site
from codecairn.index.graph import Graph
from codecairn.index.live import Index

#: A test that expects one of these within a few lines asks for what is gone on purpose.
_REFUSAL = re.compile(r"(?i)\b40[45]\b|not_?found|not_?allowed|NoReverseMatch|RoutingError")
_LINES_TO_REFUSAL = 4


class BrokenRequest(NamedTuple):
    client: Client
    problem: str

    def as_call(self) -> BrokenCall:
        owner, request = self.client.owner, self.client.request
        site = Site(CALLS, UNKNOWN, request.name, request.line, request.column, owner.index)
        return BrokenCall(owner, site, self.problem, None, LIKELY)


def broken_requests(
    index: Index, graph: Graph, old_files: Mapping[str, File | None]
) -> list[BrokenRequest]:
    """Call it inside a question."""
    olds = {
        path: old
        for path, old in old_files.items()
        if old and not stopped_parsing(old, graph.files.get(path)) and bears_on_entries(graph, old)
    }
    if not olds:
        return []
    before = derived(graph, _Before).routes(index, graph, olds)
    clients = clients_in(graph)
    now = clients.table.routes
    kept = set(map(_identity, now))
    gone = {route for route in before.routes if _identity(route) not in kept}
    return [
        BrokenRequest(client, _problem(client, was.routes[0], before, now))
        for client in clients.near(gone)
        if client.request.kind != "written"
        if (was := before.match(client.request, client.file)).routes and was.is_sure
        if gone.issuperset(was.routes) and _is_worse(client, was)
        if not _expects_refusal(graph, client)
    ]


class _Before(Derived):
    """The old routes, which an editor asks for again after each keystroke."""

    def __init__(self, graph: Graph) -> None:
        self._key: dict[str, bytes] = {}
        self._table = RouteTable([])

    def update(self, graph: Graph, paths: set[str]) -> bool:
        return True

    def routes(self, index: Index, graph: Graph, olds: Mapping[str, File]) -> RouteTable:
        files = {e.file: graph.files[e.file] for e in entry_points(graph) if e.kind == "route"}
        key = {path: file.digest for path, file in {**files, **olds}.items()}
        if key != self._key:
            with index.supposing(olds):
                self._table, self._key = RouteTable(entry_points(graph)), key
        return self._table


def _identity(route: EntryPoint) -> tuple[str, str, str]:
    return route.name, route.label, route.file


def _is_worse(client: Client, was: Match) -> bool:
    """Whether no route answers it now, or only one that it was not meant for."""
    now = client.match
    if not now.routes or (now.is_loose and not was.is_loose and not client.request.base):
        return True
    return now.literals < was.literals and _handler(now.routes[0]) != _handler(was.routes[0])


def _problem(client: Client, route: EntryPoint, before: RouteTable, now: list[EntryPoint]) -> str:
    def told(each: EntryPoint) -> str:
        return each.label if client.request.label and each.method == route.method else each.name

    old = {(each.name, each.label) for each in before.routes}
    heirs: Iterator[EntryPoint] = (
        each
        for each in now
        if (each.name, each.label) not in old
        and route.handler
        and _handler(each) == _handler(route)
    )
    heir = next(filter(None, map(told, heirs)), "")
    return f"The route `{told(route)}` is gone" + f": it is now `{heir}`" * bool(heir)


def _handler(route: EntryPoint) -> object:
    """One that is written in place is known only by its line."""
    handler = route.handler
    return handler and (handler.id, handler.kind == "route" and handler.line)


def _expects_refusal(graph: Graph, client: Client) -> bool:
    file, line = graph.files[client.file], client.request.line
    last = min(line + _LINES_TO_REFUSAL, client.owner.end_line)
    return file.is_test and any(map(_REFUSAL.search, file.text.split("\n")[line - 1 : last]))
