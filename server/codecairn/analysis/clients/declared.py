"""The requests that an interface declares by annotations, as Retrofit, Feign and Refit have it."""

import re
from collections.abc import Iterator

from codecairn.analysis.clients.code import request_at
from codecairn.analysis.clients.values import Request, with_url
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.frameworks.kit.routing import METHODS, joined

#: Servers are annotated in much the same way, so a file must name a client's library.
DECLARING = re.compile(r"\b(?:retrofit2|FeignClient|RequestLine|Refit|(?:Get|Post|Http)Exchange)\b")

_VERB = re.compile(rf"(?i)({'|'.join(METHODS)})(Mapping|Exchange)?")
_BASES = ("FeignClient", "HttpExchange", "RequestMapping")


def declared_requests(syntax: Syntax) -> Iterator[Request]:
    for mark in syntax.of_kind(Kind.DECORATOR):
        verb, given = _VERB.fullmatch(mark.name), _path(mark)
        owner = next((node for node in mark.ancestors() if node.kind == Kind.CLASS), None)
        marks = {n.name: n for n in owner.children if n.kind == Kind.DECORATOR} if owner else {}
        if given is None or (verb and verb[2] == "Mapping" and "FeignClient" not in marks):
            continue
        if mark.name == "RequestLine":
            method, _, path = given.text.partition(" ")
        elif verb:
            method, path = verb[1].upper(), given.text
        else:
            continue
        bases = (_path(marks[name]) for name in _BASES if name in marks)
        url = path if "://" in path else joined("{base}", *(b.text for b in bases if b), path)
        yield from filter(None, [with_url(request_at(given, "request", method), url)])


def _path(mark: Node) -> Node | None:
    """The first argument of `@FeignClient` is the service's name."""
    first = (
        None if mark.name == "FeignClient" else next(iter(mark.arguments), mark.keyword("value"))
    )
    given = mark.keyword("path") or first
    return given if given and given.kind == Kind.STRING and not given.children else None
