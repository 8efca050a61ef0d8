"""Which routes a request is for."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from codecairn.analysis.clients.values import BASE_SEGMENT, HOLE, Request
from codecairn.base.paths import shared_depth
from codecairn.facts.roles import is_test_path, role_by_place
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.routing import ANY

_REST = re.compile(r"\*\w*|<path:\w+>|\{\w+:path\}|\{\*+\w+\}|\{\w+\.\.\.\}|\[+\.\.\.\w+\]+")
_PARAMETER = re.compile(
    r"<[^>]*>|\$?\{(?:[^{}]|\{[^{}]*\})*\}|\[+[^\]]*\]+|:\w+(?:\([^/:]*\))?|\([^()]*\)"
)
_NUMBER = re.compile(r"<int:\w+>|\{\w+:(?:int|long)\}")
_OPTIONAL = re.compile(r"\(([/.:][^()]*)\)|/(?:\{\w+\?\}|:\w+\?|\[\[\w+\]\])")
_PAGE = re.compile(r"\.(?:vue|svelte|astro)$|(?:^|/)\+?page\.[\w.]+$")
_FORMAT = re.compile(r"\.(?:json|xml|csv|atom|rss|js|html|pdf|txt|\{\})$")
_HOLDER = r"(?:\$?\{[^}\n]*\}|[:$]\w+|<[\w:]+>|%[sdv]|\d+)"
#: What stands in a route's segments for one parameter, a number, and the rest of the path.
_ONE, _DIGITS, _MANY = "\0", "\1", "\2"
_MOST_OPTIONAL = 3


class Match(NamedTuple):
    routes: tuple[EntryPoint, ...] = ()
    #: A base that one side lacks was supposed, or a name was taken without its namespace or method.
    is_loose: bool = False
    #: The segments that the route spells out.
    literals: int = 0
    is_sure: bool = True


class _Form(NamedTuple):
    route: EntryPoint
    segments: tuple[str, ...]
    #: The segments before these, which a client's base URL may hold.
    base: tuple[str, ...]


class RouteTable:
    def __init__(self, routes: Iterable[EntryPoint]) -> None:
        self.routes = [route for route in routes if route.kind == "route"]
        self._by_start: dict[str, list[_Form]] = {}
        self._by_name: dict[str, list[EntryPoint]] = {}
        self._starts: set[str] = set()
        for route in self.routes:
            if route.label:
                self._by_name.setdefault(last_name(route.label), []).append(route)
            for form in _forms(route):
                start = form.segments[0] if form.segments else ""
                self._starts.update(form.base[:1] or [start])
                self._by_start.setdefault(start if _is_literal(start) else _ONE, []).append(form)

    def match(self, request: Request, file: str) -> Match:
        """`file` is where the request is written, which decides between applications."""
        if request.label:
            return self._by_label(request, file)
        if request.host or request.name == "/":
            return Match()
        path = HOLE.sub("{}", request.path.lower())
        # What is joined to the end is often a query, and some frameworks take any format.
        plain = re.sub(r"(?<=[^/])(?:\{\})+$", "", path)
        spellings = dict.fromkeys([plain, path, _FORMAT.sub("", plain)])
        found = [self._by_path(request, file, _split(spelling)) for spelling in spellings]
        best = max(found, key=lambda match: (bool(match.routes), match.literals))
        parts = _split(plain)
        # A proxy may take away a prefix that no route has.
        while not best.routes and parts[1:] and parts[0] not in self._starts:
            if not BASE_SEGMENT.fullmatch(parts[0]) or request.kind == "link":
                break
            parts = parts[1:]
            best = self._by_path(request, file, parts, is_whole=False)._replace(is_loose=True)
        return best

    def _by_path(
        self, request: Request, file: str, parts: tuple[str, ...], *, is_whole: bool = True
    ) -> Match:
        fits: dict[EntryPoint, tuple[object, ...]] = {}
        forms: dict[EntryPoint, _Form] = {}
        is_api = request.kind in ("request", "openapi")
        start = parts[0] if parts else ""
        forms_fitting = [
            form
            for s in (start, _ONE)
            for form in self._by_start.get(s, ())
            if _fits(form.segments, parts)
        ]
        # A test's client has no base of its own, and no base is supposed for a path that is known.
        may_lack_base = request.base or (
            is_api and not is_test_path(file) and all(form.base for form in forms_fitting)
        )
        for form in forms_fitting:
            route = form.route
            if form.base and not (parts and (form.base[0] == _ONE or (may_lack_base and is_whole))):
                continue
            if _allows(route, request.method) and _sees(file, route):
                fit = (
                    not (is_api and _PAGE.search(route.file)),
                    _MANY not in form.segments,
                    bool(form.base) == ("api" in request.base.lower()),
                    [_is_literal(segment) for segment in form.segments],
                    [segment != _ONE for segment in form.segments],
                    route.method == request.method,
                    shared_depth(file, route.file),
                )
                if route not in fits or fit > fits[route]:
                    fits[route], forms[route] = fit, form
        best = max(fits.values(), default=None)
        routes = tuple(route for route, fit in fits.items() if fit == best)
        if not routes:
            return Match()
        form = forms[routes[0]]
        literals = sum(map(_is_literal, form.segments))
        return Match(routes, bool(form.base), literals, len(set(map(_answerer, routes))) == 1)

    def _by_label(self, request: Request, file: str) -> Match:
        label = request.label
        named = [r for r in self._by_name.get(last_name(label), ()) if _sees(file, r)]
        if label.startswith("."):  # within the blueprint that asks
            routes = [route for route in named if route.label.endswith(label)]
        else:
            routes = [route for route in named if route.label == label]
        is_loose, is_sure = not routes, True
        if not routes and ":" in label:
            # A namespace that is given at run time is not in the route's label.
            routes = [route for route in named if label.endswith(f":{route.label}")]
            inside = [route for route in routes if f"{label.split(':')[-2]}/" in route.file]
            routes, is_sure = inside or routes, bool(inside)
        fitting = [route for route in routes if _allows(route, request.method or "GET")]
        if not fitting and request.method == "POST":  # a form may stand for another method
            fitting = [route for route in routes if route.method in ("PATCH", "PUT")]
        is_loose = is_loose or bool(request.method and not fitting)
        routes = fitting or routes
        nearest = max((_nearness(file, route) for route in routes), default=0)
        routes = [route for route in routes if _nearness(file, route) == nearest]
        is_sure = is_sure and len({route.file for route in routes}) == 1
        # Two routers in one file may each have a route of this name.
        answers = {(route.method, route.handler and route.handler.id) for route in routes}
        is_sure = is_sure and len(answers) == len({route.method for route in routes})
        return Match(tuple(routes), is_loose, 0, is_sure)


def last_name(label: str) -> str:
    """Without its namespaces."""
    return re.split(r"[:.]", label)[-1]


def words_of(route: EntryPoint) -> list[str]:
    """The segments that every request for a route spells out."""
    form = next(_forms(route))
    return [s for s in form.segments if _is_literal(s) and not BASE_SEGMENT.fullmatch(s)]


def has_path(route: EntryPoint) -> bool:
    """Whether enough of its path is known for a request to match it."""
    return any(form.segments or not form.base for form in _forms(route))


def has_parameter(route: EntryPoint) -> bool:
    """Whether its path ends with a segment that may be anything."""
    form = next(_forms(route))
    return _ONE in (*form.base, *form.segments)[-1:]


def spelling_of(route: EntryPoint) -> re.Pattern[bytes]:
    """Its path in any text, with placeholders for parameters. A variable may hold its base."""
    segments = list(next(_forms(route)).segments)
    base = list(takewhile(BASE_SEGMENT.fullmatch, segments))
    own = "".join(f"/{re.escape(s) if _is_literal(s) else _HOLDER}" for s in segments[len(base) :])
    start = rf"""(?:[\s"'`(=}}]|\$\w+|//[\w.:-]+|^){"".join(f"/{re.escape(s)}" for s in base)}"""
    return re.compile(rf"""(?im)(?:{start}|\}}){own}/?(?![\w/{{$:<-]|\.\w)""".encode())


def _forms(route: EntryPoint) -> Iterator[_Form]:
    """The first has none of the optional parts."""
    paths = [route.path]
    for _ in range(_MOST_OPTIONAL):
        without = [_OPTIONAL.sub("", path, count=1) for path in paths]
        kept = [_OPTIONAL.sub(lambda part: part[1] or "/:given", path, count=1) for path in paths]
        paths = list(dict.fromkeys([*without, *kept]))
    # Past those, the combinations would be too many, and each further part needs the ones before.
    for path in paths:
        if _OPTIONAL.search(path):
            paths.append(_OPTIONAL.sub(lambda part: part[1] or "/:given", path, count=1))
        while _OPTIONAL.search(path):
            path = _OPTIONAL.sub("", path)
        marked = _PARAMETER.sub(_ONE, _NUMBER.sub(_DIGITS, _REST.sub(_MANY, path)))
        segments = _split(marked.lower())
        is_unknown = path.startswith("/${")
        if not is_unknown:
            yield _Form(route, segments, ())
        for at, segment in enumerate(segments):
            if not BASE_SEGMENT.fullmatch(segment) and not (is_unknown and at == 0):
                break
            yield _Form(route, segments[at + 1 :], (_ONE,) if is_unknown else segments[: at + 1])


def _fits(segments: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    if segments[-1:] == (_MANY,) and len(parts) >= len(segments):
        segments, parts = segments[:-1], parts[: len(segments) - 1]
        if all(map(BASE_SEGMENT.fullmatch, segments)):
            return False  # it takes whatever no other route does
    if len(segments) != len(parts) or not all(map(_takes, segments, parts)):
        return False
    return any(segment != _ONE for segment in segments) or all(part.isdigit() for part in parts)


def _takes(segment: str, part: str) -> bool:
    if segment == _ONE:
        return True
    if _is_literal(segment):  # `v{}` may be `v1`, but a whole unknown segment is a parameter
        return segment == part or (part == "v{}" and re.fullmatch(r"v\d+", segment) is not None)
    pattern = re.escape(segment).replace(_DIGITS, r"(?:\d+|\{\})")
    return re.fullmatch(re.sub(f"[{_ONE}{_MANY}]", ".+", pattern), part) is not None


def _is_literal(segment: str) -> bool:
    return segment.isprintable()


def _split(path: str) -> tuple[str, ...]:
    return tuple(filter(None, path.split("/")))


def _allows(route: EntryPoint, method: str) -> bool:
    if method in ("HEAD", "WS") and route.method == "GET":
        return True
    return not method or route.method in (method, ANY)


def _sees(file: str, route: EntryPoint) -> bool:
    """An example's routes are its own."""
    depth = min(2, route.file.count("/"))
    return role_by_place(route.file) != "examples" or shared_depth(file, route.file) >= depth


def _nearness(file: str, route: EntryPoint) -> tuple[bool, int]:
    return file == route.file, shared_depth(file, route.file)


def _answerer(route: EntryPoint) -> object:
    return (route.handler.id, route.handler.line) if route.handler else None
