"""All of an application's findings. After an edit, only the work that read the file is redone."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias, TypeVar

from codecairn.analysis.clients import clients_in
from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.analysis.keys import handovers_of
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import VALUE_KINDS, Symbol
from codecairn.index.graph import Graph
from codecairn.index.syntax import syntax_of
from codecairn.knowledge.scan.application.code import Code, Finding
from codecairn.knowledge.scan.application.endpoints import Context, endpoint_findings
from codecairn.knowledge.scan.application.jobs import command_findings, handover_findings
from codecairn.knowledge.scan.application.models import model_findings
from codecairn.knowledge.scan.application.openapi import (
    Operation,
    operation_findings,
)
from codecairn.knowledge.scan.application.requests import request_findings, requests_in
from codecairn.knowledge.scan.application.settings import (
    known_settings,
    named_variable_findings,
    named_variables,
    setting_findings,
    settings_by_reader,
)
from codecairn.knowledge.scan.reading import is_product

log = logging.getLogger(__name__)

T = TypeVar("T")
#: By path, what each OpenAPI file describes.
Apis: TypeAlias = Mapping[str, list[Operation]]

_TREES_KEPT = 48


class _Work(NamedTuple):
    #: Tells it from the other work.
    name: tuple[str, ...]
    file: str
    #: All that it is given, as plain values.
    inputs: object
    run: Callable[[Code], list[Finding]]


class _Done(NamedTuple):
    inputs: object
    #: By path, the text and the links of each file that it read.
    read: dict[str, object]
    findings: list[Finding]
    failed: str = ""


class Application:
    """Not thread-safe."""

    def __init__(self) -> None:
        self._planned: object = None
        self._waiting: list[_Work] = []
        self._done: dict[tuple[str, ...], _Done] = {}
        self._syntax_of = lru_cache(_TREES_KEPT)(syntax_of)
        #: As they were when the work was last finished.
        self.findings: list[Finding] = []

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    @property
    def failed(self) -> set[str]:
        """The files about which facts are missing."""
        return {done.failed for done in self._done.values()} - {""}

    def catch_up(self, graph: Graph, apis: Apis, ends: float) -> None:
        """Work until `ends`, and at least a little."""
        # Entry points also change with manifests, which the graph's version need not show.
        now = graph, graph.version, entry_points(graph), apis
        if now != self._planned:
            self._waiting, self._planned = list(self._plan(graph, apis)), now
            self._done = {w.name: self._done[w.name] for w in self._waiting if w.name in self._done}
        elif not self._waiting:
            return
        while self._waiting:
            work = self._waiting.pop()
            if not _still_holds(graph, self._done.get(work.name), work):
                self._done[work.name] = self._run(graph, work)
                if self._waiting and time.monotonic() > ends:
                    return
        self._syntax_of.cache_clear()
        self.findings = [each for name in sorted(self._done) for each in self._done[name].findings]

    def _run(self, graph: Graph, work: _Work) -> _Done:
        code = Code(graph, self._syntax_of)
        findings, failed = [], ""
        try:
            findings = work.run(code)
        except Exception:
            log.exception("scanning %s for knowledge failed", work.file)
            failed = work.file
        read = {path: _state(graph.files.get(path)) for path in (work.file, *code.files_read)}
        return _Done(work.inputs, read, findings, failed)

    def _plan(self, graph: Graph, apis: Apis) -> Iterator[_Work]:
        paths = [path for path in graph.files if is_product(path)]
        entries = [entry for entry in entry_points(graph) if is_product(entry.file)]
        settings = known_settings(graph)
        described: dict[str, str] = {}
        yield from _plan_operations(graph, apis, described)
        by_reader = settings_by_reader(settings)
        routes = (entry for entry in entries if entry.kind == "route")
        for path, own in _grouped(routes, lambda r: (r.handler or r).file).items():
            files = {path, *(route.file for route in own)}
            context = Context(
                {route.name: described[route.name] for route in own if route.name in described},
                {s.id: by_reader[s.id] for s in _symbols(graph, files) if s.id in by_reader},
            )
            run = partial(endpoint_findings, routes=own, context=context)
            yield _Work(("routes", path), path, (_plain(own), context, _users(graph, files)), run)
        for command in (entry for entry in entries if entry.kind == "command"):
            name = "command", command.name, command.file
            yield _Work(
                name, command.file, _plain(command), partial(command_findings, command=command)
            )
        for path, known in _grouped(settings, lambda setting: setting.place.file).items():
            yield _Work(
                ("settings", path), path, _plain(known), partial(setting_findings, known=known)
            )
        told = frozenset(setting.name for setting in settings)
        handovers = (h for h in handovers_of(graph) if is_product(h.producer.file))
        for same in _grouped(handovers, lambda handover: handover.consumer.id).values():
            if is_product(path := same[0].consumer.file):
                name = "jobs", path, str(same[0].consumer.id)
                yield _Work(name, path, _plain(same), partial(handover_findings, handovers=same))
        served = frozenset(entry.name for entry in entries)
        for path in paths:
            yield _Work(("requests", path), path, served, partial(_requests, path=path))
            # A migration has its own copies of models.
            if not role_by_place(path) and "migrations/" not in path:
                yield _Work(("models", path), path, (), partial(model_findings, path=path))
                if constants := list(named_variables(graph, path)):
                    run = partial(named_variable_findings, constants=constants, told=told)
                    yield _Work(("variables", path), path, (_plain(constants), told), run)


def _plan_operations(graph: Graph, apis: Apis, described: dict[str, str]) -> Iterator[_Work]:
    """An operation that one of the project's routes answers is added to `described`."""
    for path, operations in sorted(apis.items()):
        others = []
        for operation in operations:
            routes = clients_in(graph).table.match(operation.request, path).routes
            described |= {route.name: operation.purpose[0] for route in routes if operation.purpose}
            others += [] if routes else [operation]
        run = partial(_described, path=path, operations=others)
        yield _Work(("operations", path), path, others, run)


def _requests(code: Code, path: str) -> list[Finding]:
    clients = requests_in(code.graph, path)
    for read in clients_in(code.graph).files_behind(path):
        code.depend_on(read)
    return request_findings(code, path, clients) if clients else []


def _described(_: Code, path: str, operations: list[Operation]) -> list[Finding]:
    return list(operation_findings(path, operations))


def _still_holds(graph: Graph, done: _Done | None, work: _Work) -> bool:
    if done is None or done.inputs != work.inputs:
        return False
    return all(_state(graph.files.get(path)) == state for path, state in done.read.items())


def _state(file: File | None) -> object:
    return file and (file.digest, file.resolution)


def _plain(value: object) -> object:
    """Symbols and entry points are compared by identity, and made anew by any edit near them."""
    if isinstance(value, Symbol):
        return value.id, value.qualified, value.line, value.end_line
    if isinstance(value, EntryPoint):
        return value.name, value.file, value.line, value.framework, _plain(value.handler)
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value


def _users(graph: Graph, paths: Iterable[str]) -> set[tuple[int, int]]:
    """The uses of these files' variables, among which are the places where a router is mounted."""
    variables = (s for s in _symbols(graph, paths) if s.kind in VALUE_KINDS and not s.parent)
    return {(edge.source, edge.line) for symbol in variables for edge in graph.incoming(symbol)}


def _symbols(graph: Graph, paths: Iterable[str]) -> Iterator[Symbol]:
    return (symbol for path in paths if path in graph.files for symbol in graph.files[path].symbols)


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[str, list[T]]:
    found = defaultdict(list)
    for item in items:
        found[str(key(item))].append(item)
    return found
