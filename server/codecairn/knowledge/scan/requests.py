"""The URL paths that a file requests, by which one service is linked to another's routes."""

import re
from collections.abc import Iterator

from codecairn.analysis.clients.code import requests_in_code
from codecairn.analysis.clients.urls import Urls
from codecairn.knowledge.redaction import redact_route
from codecairn.knowledge.scan.source import Source


def requested_paths(source: Source) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for request in requests_in_code(source.syntax, Urls()):
        # The whole path of a webhook is its secret.
        is_hook = "hook" in (request.host + request.base).lower()
        if request.kind == "request" and re.match(r"/[A-Za-z]", request.path) and not is_hook:
            yield request.line, redact_route(request.path)
