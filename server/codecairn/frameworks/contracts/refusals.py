"""The calls that answer a request with an error's status."""

import re
from http import HTTPStatus
from typing import NamedTuple

from codecairn.base.words import split_words
from codecairn.facts.syntax import Kind, Node

_STATUSES = {
    "".join(split_words(name)): status.value
    for name, status in HTTPStatus.__members__.items()
    if status >= 400
} | {"unprocessableentity": 422, "unprocessablecontent": 422, "notallowed": 405, "servererror": 500}
#: Calls that take a status by position, among other arguments.
_TAKING = re.compile(
    r"(?i)abort\w*|head|(?:send|write|set)?_?(?:status(?:code)?|header)|code|json\w*|string|error"
    r"|\w*(?:response|responseentity|exception)|\w*(?:http|api)_?error|(?:new|create|write|send)error"
)
#: What stands around a status's name, as in `HttpResponseForbidden`.
_NAMED = re.compile(r"HttpResponse(\w+)|(\w+?)HttpException|Http(404)|(\w+)")
_BY_ITS_NAME = re.compile(r"[A-Z]\w+|badRequest|notFound")
_CONSTANT = re.compile(r"(?:https?)?(?:status)?(?:code)?(?:\d{3})?")


class Refusal(NamedTuple):
    status: int
    #: Where its message may be.
    arguments: list[Node]


def refusal_of(call: Node) -> Refusal | None:
    name, arguments = call.name, call.all("argument")
    keyed = call.keyword("status", "status_code", "statusCode")
    if keyed is not None:
        # `Order(status=...)` and `filter(status=...)` answer nobody.
        status = _status(keyed) if _TAKING.fullmatch(name) or name == "render" else 0
    elif not (status := _status_in_name(call)) and _TAKING.fullmatch(name):
        is_logged = call.receiver is not None and "log" in call.receiver.name.lower()
        is_length = name == "String" and not call.arguments[1:]
        status = (
            0 if is_logged or is_length else next(filter(None, map(_status, call.arguments[:3])), 0)
        )
    if not status:
        return None
    # As in `res.status(404).json({error: "..."})`.
    later = call.parent.parent if call.role == "object" and call.parent else None
    return Refusal(status, arguments + (later.all("argument") if later else []))


def _status(node: Node) -> int:
    if node.kind == Kind.NUMBER:
        return int(node.text) if node.text in map(str, _STATUSES.values()) else 0
    is_symbol = node.kind == Kind.STRING and node.written.startswith(":")
    if not is_symbol and not (
        node.kind == Kind.MEMBER and re.search("(?i)status|http", node.dotted)
    ):
        return 0
    name = "".join(split_words(node.name))
    return _STATUSES.get(_CONSTANT.sub("", name, count=1), 0)


def _status_in_name(call: Node) -> int:
    found = _NAMED.fullmatch(call.name) if _BY_ITS_NAME.fullmatch(call.name) else None
    if found is None or found[3]:
        return 404 if found else 0
    # A bare `NotFound()` is an answer only where it is returned.
    if found[4] and not (call.parent and call.parent.kind == Kind.RETURN):
        return 0
    return _STATUSES.get((found[1] or found[2] or found[4]).lower(), 0)
