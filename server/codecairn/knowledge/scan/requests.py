"""The URL paths that a file requests, by which one service is linked to another's routes."""

import re
from collections.abc import Iterator

from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.code import Code, Span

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
_ORIGIN = re.compile(r"^(?:https?://[^/]*|\$?\{[^{}]*\}|%s)")


def requested_paths(code: Code) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for at in code.positions(_METHODS | _FUNCTIONS):
        start = code.dotted_start(at)
        is_client = start < at and _CLIENT.fullmatch(code.word(at - 2))
        if not (is_client or code.words[at] in _FUNCTIONS) or code.word(start - 1) == "@":
            continue
        opening = at + 1
        if code.word(opening) == "<":
            opening = next((i for i in range(at, at + 12) if code.word(i) == "("), opening)
        for argument in code.arguments(opening)[:3] if code.word(opening) == "(" else ():
            if path := _path(code, argument):
                yield code.tokens[at].line, path
                break


def _path(code: Code, argument: Span) -> str:
    if code.reads(argument.start, "fmt", ".", "Sprintf", "(", '"'):
        argument = Span(argument.start + 4, argument.start + 5)
    text = ""
    for at in code.outermost(argument):
        if code.words[at] == '"':
            text += code.string(at)
        elif code.words[at] == "+" and code.word(at + 1) != '"' and text.endswith("/"):
            text += "{}"
    path = _ORIGIN.sub("", text).partition("?")[0]
    return redact(path) if re.fullmatch(r"/[A-Za-z][^\s]{0,200}", path) else ""
