"""The URL paths that a file requests, by which one service is linked to another's routes."""

import re

from codecairn.analysis.clients import Client, Request, clients_in
from codecairn.analysis.clients.code import requests_in_code
from codecairn.analysis.clients.declared import DECLARING, declared_requests
from codecairn.analysis.clients.urls import Bound, Urls
from codecairn.base.paths import name_of
from codecairn.base.wording import listed
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.routing import METHODS
from codecairn.index.graph import Graph
from codecairn.knowledge.redaction import names_a_secret, redact_route
from codecairn.knowledge.scan.application.code import Code, Finding, RouteUse, entry_of, sentence


class _PublicUrls(Urls):
    """A name stays a parameter unless it holds part of a path: any other value may be a key."""

    def _held(self, value: Bound, room: int) -> Bound | None:
        name, held = value.node.name, super()._held(value, room)
        if held is None or names_a_secret(name) or "hook" in name.lower():
            return None
        if held.node.kind != Kind.STRING or value.node.text in value.given:
            return held
        return held if "/" in held.node.written or held.node.text.upper() in METHODS else None


def requests_in(graph: Graph, path: str) -> list[Client]:
    return [c for c in clients_in(graph).in_file(path) if c.request.kind == "request"]


def request_findings(code: Code, path: str, clients: list[Client]) -> list[Finding]:
    """Their paths are read again, with care. Only those that leave the project make a fact."""
    source, by_line = code.sources[path], {client.request.line: client for client in clients}
    requests = requests_in_code(source.syntax, _PublicUrls(source))
    requests += declared_requests(source.syntax) if DECLARING.search(source.file.text) else ()
    uses, leaving = [], {}
    for request in filter(_is_publishable, requests):
        if client := by_line.get(request.line):
            use = RouteUse("calls", request.method, redact_route(request.path), request.line)
            uses.append(use)
            if not client.match.routes and not request.host:
                leaving[f"{use.method} {use.path}".lstrip()] = client
    entry = None
    if leaving:
        told = (
            f"{c.owner.qualified}: {name} (line {c.request.line})" for name, c in leaving.items()
        )
        summary = f"{name_of(path)} requests {listed(list(leaving), 4)}"
        owners = [client.owner.qualified for client in leaving.values() if client.owner.index]
        detail = [sentence("In", told, 20, "; ")]
        entry = entry_of("behavior", summary, detail, 0.85, [path], owners[:10])
    return [Finding(path, entry, tuple(dict.fromkeys(uses)))]


def _is_publishable(request: Request) -> bool:
    # The whole path of a webhook is its secret.
    is_hook = "hook" in (request.host + request.base).lower()
    has_path = re.match(r"/[A-Za-z]", request.path) is not None
    return request.kind == "request" and has_path and not is_hook and not request.is_inherited
