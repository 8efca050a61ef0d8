"""The clients of routes that are gone, or whose path, method or name has changed."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from codecairn.analysis.clients import Client, clients_in
from codecairn.analysis.clients.matching import Match, RouteTable
from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.diff.baseline import OldFiles, stopped_parsing
from codecairn.analysis.diff.broken import BrokenCall
from codecairn.analysis.diff.changes import Change
from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.analysis.entrypoints.catalogue import bears_on_entries, entry_points_with
from codecairn.analysis.entrypoints.lookup import path_shape
from codecairn.facts.edges import LIKELY
from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, VALUE_KINDS, Site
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


class RouteChange(NamedTuple):
    route: str
    problem: str
    is_gone: bool


def broken_requests(
    index: Index, graph: Graph, old_files: Mapping[str, File | None]
) -> list[BrokenRequest]:
    """Call it inside a question."""
    before = _routes_before(index, graph, old_files)
    if before is None:
        return []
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


def route_changes(
    index: Index, graph: Graph, old_files: Mapping[str, File | None], changes: Sequence[Change]
) -> list[RouteChange]:
    """The routes that are gone, then those whose handler, or a type that it names, has changed."""
    now = [entry for entry in entry_points(graph) if entry.kind == "route"]
    before = _routes_before(index, graph, old_files)
    served = {_shape(route) for route in now}
    found = [
        RouteChange(route.name, _gone(route, before, now, lambda each: each.name), is_gone=True)
        for route in (before.routes if before else ())
        if before and _shape(route) not in served
    ]
    altered = {change.new.id for change in changes if change.old and change.new}
    fields = (c.symbol for c in changes if c.symbol.kind in VALUE_KINDS and c.symbol.parent > 0)
    owners = {(field.file, field.qualified.rpartition(".")[0]) for field in fields}
    for route in now:
        # One that is written in place shares its id with all the code around it.
        if (handler := route.handler) and handler.kind != "route":
            used = (graph.symbol(e.target) for e in graph.outgoing(handler)) if owners else ()
            types = (symbol for symbol in used if (symbol.file, symbol.qualified) in owners)
            if changed := handler if handler.id in altered else next(types, None):
                problem = f"`{changed.qualified}`, behind `{route.name}`, has changed"
                found.append(RouteChange(route.name, problem, is_gone=False))
    return found


def _routes_before(
    index: Index, graph: Graph, old_files: Mapping[str, File | None]
) -> RouteTable | None:
    """None if they are as they were."""
    olds = {
        path: old
        for path, old in old_files.items()
        if not (old and stopped_parsing(old, graph.files.get(path)))
    }
    relevant: OldFiles = {
        path: old for path, old in olds.items() if old and bears_on_entries(graph, old)
    }
    if not relevant:
        return None
    # Without the new files too, the project is as it once was.
    relevant |= {path: None for path, old in olds.items() if old is None}
    entries = entry_points_with(graph, relevant, lambda: index.supposing(relevant))
    return derived(graph, _Before).table(entries)


def _shape(route: EntryPoint) -> str:
    """A parameter's name is nothing to a client."""
    return f"{route.method} {path_shape(route.path)}"


class _Before(Derived):
    """The old routes, which an editor asks for again after each keystroke."""

    def __init__(self, graph: Graph) -> None:
        self._entries: list[EntryPoint] = []
        self._table = RouteTable([])

    def update(self, graph: Graph, paths: set[str]) -> bool:
        return True

    def table(self, entries: list[EntryPoint]) -> RouteTable:
        if entries is not self._entries:
            self._entries, self._table = entries, RouteTable(entries)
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

    return _gone(route, before, now, told)


def _gone(
    route: EntryPoint, before: RouteTable, now: list[EntryPoint], told: Callable[[EntryPoint], str]
) -> str:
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
