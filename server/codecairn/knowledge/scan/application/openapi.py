"""The operations of an OpenAPI file. Its examples and defaults are never read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.clients import Request
from codecairn.analysis.clients.markup import operations_in
from codecairn.base.wording import one_line
from codecairn.frameworks.kit.routing import VERBS
from codecairn.knowledge.redaction import is_wordlike, redact_route
from codecairn.knowledge.scan.application.code import Finding, entry_of, sentence, with_purpose
from codecairn.knowledge.scan.documentation import sentences_of
from codecairn.languages.packs.configuration import entries_in_data

_FILE = re.compile(r"(?i)(?:openapi|swagger|(?<![a-z])(?:api|spec)s?(?![a-z])).*\.(?:json|ya?ml)$")
_NAME = re.compile(r"[A-Za-z][\w.\[\]-]{0,50}")


class Operation(NamedTuple):
    request: Request
    purpose: list[str]
    security: list[str]
    takes: list[str]
    returns: list[str]
    failures: list[str]


def may_describe_an_api(path: str) -> bool:
    return _FILE.search(path) is not None


def operations_of(path: str, text: str) -> list[Operation]:
    requests = list(operations_in(text))
    source = text.encode()
    said: dict[tuple[str, str], list[tuple[tuple[str, ...], str]]] = defaultdict(list)
    for entry in entries_in_data(path, source) if requests else ():
        if entry.path[0] == "paths" and entry.path[3:] and entry.path[2] in VERBS:
            value = source[entry.value.start : entry.value.end] if entry.value else b""
            said[entry.path[2].upper(), entry.path[1]].append((entry.path[3:], value.decode()))
    found = []
    for request in requests:
        # A request's path begins with the file's base path.
        own = [key for key in said if key[0] == request.method and request.path.endswith(key[1])]
        if own:
            found.append(_operation(request, said[max(own, key=lambda key: len(key[1]))]))
    return found


def operation_findings(path: str, operations: Iterable[Operation]) -> Iterator[Finding]:
    """For those that no route of the project answers. The file may describe another's API."""
    for request, purpose, security, takes, returns, failures in operations:
        subject = f"Operation {request.method} {redact_route(request.path)} is described in OpenAPI"
        summary, rest = with_purpose(subject, purpose)
        detail = [
            rest,
            sentence("Access goes through", security, 4, " or "),
            sentence("It takes", takes, 14),
            sentence("It returns", returns, 3),
            sentence("It can fail with", failures, 8),
            f"{path}:{request.line}.",
        ]
        yield Finding(path, entry_of("behavior", summary, detail, 0.8, [path]))


def _operation(request: Request, said: list[tuple[tuple[str, ...], str]]) -> Operation:
    found = Operation(request, [], [], [], [], [])
    for keys, value in sorted(said, key=lambda pair: pair[0] != ("summary",)):
        named = value.rpartition("/")[2] if keys[-1] == "$ref" else value
        named = named if _NAME.fullmatch(named) and all(map(is_wordlike, _words(named))) else ""
        is_input = keys[-1] == "$ref" or keys[1:] == ("-", "name")
        if keys in (("summary",), ("description",)):
            prose = value.lstrip("|>-+").replace("\\n", " ").replace('\\"', '"')
            found.purpose.extend(sentences_of(one_line(prose)))
        elif keys[:2] == ("security", "-") and len(keys) == 3 and _NAME.fullmatch(keys[2]):
            found.security.append(keys[2])
        elif keys[0] == "responses" and len(keys) == 2 and re.fullmatch(r"[45]\d\d", keys[1]):
            found.failures.append(keys[1])
        elif named and keys[0] == "responses" and keys[1][:1] == "2" and keys[-1] == "$ref":
            found.returns.append(named)
        elif named and keys[0] in ("parameters", "requestBody") and is_input:
            found.takes.append(named)
    return found


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)
