"""Finds entry points by what people call them: "POST /orders", "/orders/42", "flask run"."""

import re
from functools import lru_cache

from codecairn.analysis.entrypoints.catalogue import entry_points
from codecairn.analysis.entrypoints.reach import handler_name
from codecairn.base.wording import one_line
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.routing import ANY, METHODS
from codecairn.index.graph import Graph

_REQUEST = re.compile(
    rf"(?:({'|'.join(METHODS)}|ANY|WS)\s+)?(?:https?://[^/\s]+)?(/\S*)", re.IGNORECASE
)
_QUERY = re.compile(r"\?\w+=.*")
_PARAMETER = re.compile(r"<[^>]*>|\$?\{[^}]*\}|\[+[^\]]*\]+|[:*]\w+\??")


def is_request(name: str) -> bool:
    """Whether it is written as a route is. This needs no catalogue, so it is quick."""
    return _REQUEST.fullmatch(name.strip()) is not None


def entries_named(graph: Graph, name: str) -> list[EntryPoint]:
    """Those of the closest fit: as written, with parameters spelt otherwise, or with values."""
    request = _REQUEST.fullmatch(name.strip())
    if request is None:
        name = one_line(name)
        return [e for e in entry_points(graph) if e.kind == "command" and e.name == name]
    method, path = (request[1] or "").upper(), request[2]
    fits = {
        entry: (fit, entry.method != method and bool(method))
        for entry in entry_points(graph)
        if entry.kind == "route"
        and method in ("", entry.method, method if entry.method == ANY else "")
        and (fit := _misfit(entry.path, path)) is not None
    }
    best = min(fits.values(), default=None)
    return [entry for entry, fit in fits.items() if fit == best]


def entries_like(graph: Graph, query: str) -> list[EntryPoint]:
    """Those whose names hold it, shortest first, then those that it fits as a request."""
    request = _REQUEST.fullmatch(query.strip())
    method = (request[1] or "").upper() if request else ""
    part = path_shape(request[2]) if request else query.strip().lower()
    holding = [
        entry
        for entry in entry_points(graph)
        if entry.kind == ("route" if request else "command")
        and (not method or entry.method in (method, ANY))
        and (
            part in path_shape(entry.path) if request else f" {part} " in f" {entry.name.lower()} "
        )
    ]
    holding.sort(
        key=lambda entry: (
            len(path_shape(entry.path) if request else entry.name),
            entry.method == ANY,
        )
    )
    return list(dict.fromkeys([*holding, *entries_named(graph, query)]))


def as_definition(entry: EntryPoint) -> Symbol:
    """A stand-in for showing it among definitions. It is not in the graph."""
    handler, line = handler_name(entry), entry.line
    signature = f"handled by {handler}" if handler else ""
    symbol = Symbol(entry.name, entry.kind, entry.name, line, 0, line, line, 0, 0, signature)
    symbol.file, symbol.doc = entry.file, entry.handler.doc if entry.handler else ""
    return symbol


def _misfit(declared: str, given: str) -> int | None:
    if declared == given:
        return 0
    wanted = path_shape(declared).split("/")
    parts = path_shape(_QUERY.sub("", given) if "?" in given else given).split("/")
    if wanted == parts:
        return 1
    if len(wanted) == len(parts) and all(w in ("*", p) for w, p in zip(wanted, parts, strict=True)):
        return 1 + wanted.count("*")
    return None


@lru_cache(maxsize=8192)
def path_shape(path: str) -> str:
    return _PARAMETER.sub("*", path).rstrip("/").lower()
