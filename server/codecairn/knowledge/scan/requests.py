"""The URL paths that a file requests, by which one service is linked to another's routes."""

import re
from collections.abc import Iterator

from codecairn.facts.syntax import Kind, Node
from codecairn.knowledge.redaction import redact_route
from codecairn.knowledge.scan.source import Source

_VERBS = ("get", "post", "put", "patch", "delete", "head", "request")
_METHODS = frozenset(
    [spelling for verb in _VERBS for spelling in (verb, verb.title(), f"{verb.title()}Async")]
    + [f"{verb}For{what}" for verb in _VERBS[:2] for what in ("Object", "Entity")]
)
_FUNCTIONS = frozenset(
    ["fetch", "$fetch", "useFetch", "urlopen", "NewRequest", "NewRequestWithContext"]
)
_CLIENT = re.compile(
    r"requests|httpx|axios|ky|got|reqwest|superagent|\$?http|api|\w*(?:client|session|resttemplate)",
    re.IGNORECASE,
)
_ORIGIN = re.compile(r"^(?:https?://(?:.*@)?[^/]*|\{[^{}]*\}|%s)")


def requested_paths(source: Source) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for call in source.syntax.of_kind(Kind.CALL):
        name, client = call.name_node, call.receiver
        if name is None:
            continue
        is_method = name.text in _METHODS and client and _CLIENT.fullmatch(client.name.lstrip("$"))
        if is_method or name.text in _FUNCTIONS:
            arguments = [a.child("value") or a for a in call.all("argument")[:3] if _may_be_url(a)]
            if path := next(filter(None, map(_path, arguments)), ""):
                yield name.line, path


def _may_be_url(argument: Node) -> bool:
    return argument.kind != Kind.PAIR or argument.name in ("url", "path")


def _path(argument: Node) -> str:
    if argument.dotted == "fmt.Sprintf" and argument.arguments:
        argument = argument.arguments[0]
    elif argument.name == "format" and argument.receiver:
        argument = argument.receiver
    text = ""
    for piece in argument.pieces():
        if isinstance(piece, str):
            text += piece
        elif piece.role == "hole" or text.endswith("/"):
            text += f"{{{piece.dotted if piece.role == 'hole' else ''}}}"
    text = re.split(r"[?#;]", text)[0]
    origin = _ORIGIN.match(text)
    path = text[origin.end() :] if origin else text
    # The whole path of a webhook is its secret.
    is_hook = origin is not None and "hook" in origin[0].lower()
    return redact_route(path) if re.fullmatch(r"/[A-Za-z]\S{0,200}", path) and not is_hook else ""
