"""The requests that text describes: forms and links in markup, and the operations of OpenAPI."""

import re
from collections.abc import Iterator, Sequence

from codecairn.analysis.clients.values import Request, RequestKind, with_url
from codecairn.frameworks import all_frameworks
from codecairn.frameworks.kit.routing import VERBS

MARKUP_FILE = re.compile(
    r"\.(?:\w*html?|erb|jinja2?|j2|njk|twig|blade\.php|tmpl|tpl|gotmpl|ejs|hbs|vue|svelte|astro"
    r"|[jt]sx|razor|jsp)$"
)
API_FILE = re.compile(r"\.(?:json|ya?ml)$")

_EXPRESSION = r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>"
_ATTRIBUTE = re.compile(
    r"(?<![\w:-])(?P<bound>:)?(?:th:|data-)?"
    rf"(?P<name>href|src|action|formaction|url|hx-(?:{'|'.join(VERBS)}))="
    rf"\{{?(?P<quote>[\"'`])(?P<url>(?>{_EXPRESSION}|(?!(?P=quote)).){{1,400}}+)"
)
_TAG_REST = re.compile(rf"(?>{_EXPRESSION}|=>|[^>]){{0,2000}}+", re.DOTALL)
_METHOD = re.compile(r"""(?<![\w:])(?:th:)?method=["']?(\w*)""")
_OVERRIDE = re.compile(r"""(?:@method\(|method_field\(|name="_method"\s+value=)["'](\w+)""")
_COMMENT = re.compile(r"<!--.*?-->|\{#.*?#\}|\{\{--.*?--\}\}|\{% comment .*?endcomment %\}", re.S)
#: A whole URL that is one expression: `{{ url("/a") }}`, `@{/a/{id}(id=1)}`, `'/a'`.
_WRAPPED = re.compile(
    r"""\{\{-?\s*\w+[ (]\s*(["'])(/[^"']*)\1(\s*[.~+])?.*\}\}|@\{(/[^(]*).*\}|[`'](/[^`']*)[`']"""
)
_HOLE = re.compile(rf"{_EXPRESSION}|\$?\{{[^{{}}]*\}}|%[sdv]")
_IS_API = re.compile(r"""(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?\d""")
_API_KEY = re.compile(rf"""(?m)(?:^ +'?|")(/[^\s"']*?|{"|".join(VERBS)})["']?: *(?:\{{|#|$)""")
_API_BASE = re.compile(
    r"""(?:basePath"?:|servers"?:[\s\[{"-]*url"?:)\s*["']?(?:\w+://[^/\s"']*)?(/[^\s"']*)?"""
)


def requests_in_markup(text: str, named: Sequence[Request]) -> Iterator[Request]:
    """`named` are the route names in its code. They come back, with the methods of their forms."""
    text = _COMMENT.sub(lambda found: re.sub(r"[^\n]", _blank, found[0]), text)
    names = {(request.line, request.column): request for request in (*_names(text), *named)}
    for found in _ATTRIBUTE.finditer(text):
        kind, method = _purpose(text, found)
        place = _request_at(text, found.start("url"), found.end("url"), kind, method)
        inside = [
            p for p in names if p[0] == place.line and place.column <= p[1] < place.end_column
        ]
        for position in inside:
            names[position] = names[position]._replace(method=method)
        url = found["url"]
        if wrapped := _WRAPPED.fullmatch(url):
            url = (wrapped[2] or wrapped[4] or wrapped[5]) + "{}" * bool(wrapped[3])
        if not inside and url.startswith("/") and not url.startswith("//"):
            yield from filter(None, [with_url(place, _HOLE.sub("{}", url))])
    yield from _one_each(names, named)


def operations_in(text: str) -> Iterator[Request]:
    if not _IS_API.search(text):
        return
    given = _API_BASE.search(text)
    base, path = (given[1] or "").rstrip("/") if given else "", None
    for key in _API_KEY.finditer(text):
        if key[1].startswith("/"):
            path = key
        elif path is not None:
            place = _request_at(text, *path.span(1), "openapi", key[1].upper())
            yield from filter(None, [with_url(place, base + path[1])])


def _one_each(names: dict[tuple[int, int], Request], named: Sequence[Request]) -> list[Request]:
    """A name in code that is requested by several methods keeps them all."""
    return list(dict.fromkeys([*names.values(), *(request for request in named if request.method)]))


def _names(text: str) -> Iterator[Request]:
    for pattern in filter(None, dict.fromkeys(f.url_tag for f in all_frameworks())):
        for found in re.finditer(rf"""{pattern}\s*["']([\w.:-]+)["']""", text):
            yield _request_at(text, *found.span(1), "route name", "")._replace(label=found[1])


def _purpose(text: str, attribute: re.Match[str]) -> tuple[RequestKind, str]:
    name = attribute["name"]
    if name.startswith("hx-"):
        return "request", name[3:].upper()
    opened = text.rfind("<form", max(0, attribute.start() - 2000), attribute.start())
    tag = _TAG_REST.match(text, opened) if opened >= 0 else None
    if name == "action" and tag and tag.end() >= attribute.start():
        closed = text.find("</form", opened)
        given = _OVERRIDE.search(text, opened, max(closed, tag.end())) or _METHOD.search(tag[0])
        return "form", given[1].upper() if given else "GET"
    return "link", "GET" if name in ("href", "src") else ""


def _request_at(text: str, start: int, end: int, kind: RequestKind, method: str) -> Request:
    column = len(text[text.rfind("\n", 0, start) + 1 : start].encode())
    line = text.count("\n", 0, start) + 1
    return Request(kind, method, "", line, column, column + len(text[start:end].encode()))


def _blank(character: re.Match[str]) -> str:
    return " " * len(character[0].encode())
