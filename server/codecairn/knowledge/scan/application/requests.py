"""The URL paths that a file requests, by which one service is linked to another's routes."""

import re

from codecairn.analysis.clients import Client, clients_in
from codecairn.index.graph import Graph
from codecairn.knowledge.redaction import redact_route
from codecairn.knowledge.scan.application.code import Finding, RouteUse, entry_of, sentence
from codecairn.knowledge.wording import listed


def request_findings(graph: Graph, path: str) -> list[Finding]:
    """Only the requests that leave the project make a fact."""
    clients = list(filter(_is_publishable, clients_in(graph).in_file(path)))
    if not clients:
        return []
    uses = [
        RouteUse("calls", c.request.method, redact_route(c.request.path), c.request.line)
        for c in clients
    ]
    leaving = {
        f"{use.method} {use.path}".lstrip(): client
        for use, client in zip(uses, clients, strict=True)
        if not client.match.routes and not client.request.host
    }
    entry = None
    if leaving:
        told = [
            f"{c.owner.qualified}: {name} (line {c.request.line})" for name, c in leaving.items()
        ]
        summary = f"{path.rpartition('/')[2]} requests {listed(list(leaving), 4)}"
        owners = [client.owner.qualified for client in leaving.values() if client.owner.index]
        detail = [sentence("In", told, 20, "; ")]
        entry = entry_of("behavior", summary, detail, 0.85, [path], owners[:10])
    return [Finding(path, entry, tuple(dict.fromkeys(uses)))]


def _is_publishable(client: Client) -> bool:
    request = client.request
    # The whole path of a webhook is its secret.
    is_hook = "hook" in (request.host + request.base).lower()
    has_path = re.match(r"/[A-Za-z]", request.path) is not None
    return request.kind == "request" and has_path and not is_hook and not request.is_inherited
