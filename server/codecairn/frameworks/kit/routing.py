"""Collects routes and the routers that they hang from, and works out their full paths."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import Handler, as_symbol
from codecairn.frameworks.kit.routers import Routers
from codecairn.frameworks.kit.sources import Source, Sources
from codecairn.frameworks.kit.values import Call
from codecairn.resolve.spaces import rules_of

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
VERBS = tuple(method.lower() for method in METHODS)

#: Whatever tells one router from another: a symbol's id, a path, a call's place.
Key = Hashable

#: What the paths and the labels of a router's routes start with.
_Base = tuple[str, str]

#: Each level of mounting can double the number of prefixes.
_MOST_PREFIXES = 100
_DEEPEST = 30


class _Route(NamedTuple):
    router: Key
    method: str
    path: str
    handler: Handler
    file: str
    line: int
    framework: str
    unless: Key
    label: str


class _Mount(NamedTuple):
    parent: Key
    prefix: str
    replaces: bool
    namespace: str = ""


class Routing:
    def __init__(self, sources: Sources, frameworks: Sequence[Framework]) -> None:
        self.sources = sources
        self.graph = sources.graph
        #: The prefix that a router is made with.
        self.prefixes: dict[Key, str] = {}
        #: What the labels of a router's routes start with, such as "shop:".
        self.namespaces: dict[Key, str] = {}
        #: Names whose new calls or definitions, in any file, may change the routes.
        self.watched: set[str] = set()
        self._frameworks = frameworks
        self._routers: dict[str, Routers] = {}
        self._routes: list[_Route] = []
        self._mounts: dict[Key, dict[_Mount, None]] = {}
        self._fallbacks: dict[Key, _Mount] = {}
        #: The routers that have more prefixes than are listed.
        self._cut: set[Key] = set()

    def routers(self, source: Source) -> Routers:
        """Tells which router a value of this file is."""
        family = rules_of(source.file).family
        if family not in self._routers:
            own = [framework for framework in self._frameworks if framework.family == family]
            self._routers[family] = Routers(self, own)
        return self._routers[family]

    def add(
        self,
        framework: str,
        at: Call | tuple[str, int],
        router: Key,
        methods: Iterable[str],
        path: str,
        handler: Handler,
        unless: Key = None,
        label: str = "",
    ) -> None:
        """`unless` is the handler taken as a router. If that turns out to have routes, it is
        mounted here, and this is no route."""
        file, line = (at.source.path, at.line) if isinstance(at, Call) else at
        if handler is not None:
            self.sources.depend_on(handler.file)
        for method in (name.upper().removeprefix("METHOD") for name in methods):
            known = method if method in (*METHODS, "WS", "TRACE", "CONNECT") else ANY
            route = _Route(router, known, path, handler, file, line, framework, unless, label)
            self._routes.append(route)

    def mount(
        self, parent: Key, prefix: str, child: Key, *, replaces: bool = False, namespace: str = ""
    ) -> None:
        """With `replaces`, the prefix takes the place of the child's own, as a namespace does."""
        if parent != child:
            self._mounts.setdefault(child, {})[_Mount(parent, prefix, replaces, namespace)] = None

    def mount_by_default(self, parent: Key, prefix: str, child: Key) -> None:
        """Where the child is if nothing else mounts it."""
        if parent != child:
            self._fallbacks[child] = _Mount(parent, prefix, False)

    def entries(self) -> Iterator[EntryPoint]:
        live = list(dict.fromkeys(route.router for route in self._routes))
        routers = set(live)
        for key in live:
            parents = {mount.parent for mount in self._parents(key)} - routers
            routers |= parents
            live += parents
        seen, known = set(), dict[Key, list[_Base]]()
        for route in sorted(self._routes, key=lambda route: (route.file, route.line)):
            if route.unless is not None and route.unless in routers:
                continue
            for prefix, namespace in self._bases(route.router, known, _DEEPEST):
                name = f"{route.method} {joined('/', prefix, route.path)}"
                if (name, route.file, route.line) not in seen:
                    seen.add((name, route.file, route.line))
                    handler = as_symbol(route.handler, name)
                    label = route.label and namespace + route.label
                    yield EntryPoint(
                        name,
                        "route",
                        route.file,
                        route.line,
                        handler,
                        route.framework,
                        label,
                        route.router in self._cut,
                    )

    def _parents(self, key: Key) -> list[_Mount]:
        fallback = self._fallbacks.get(key)
        return list(self._mounts.get(key) or ([fallback] if fallback else ()))

    def _bases(self, key: Key, known: dict[Key, list[_Base]], room: int) -> list[_Base]:
        if key not in known:
            own, space = self.prefixes.get(key, ""), self.namespaces.get(key, "")
            known[key] = []  # a router that is mounted on itself gains nothing by it
            found = [
                (
                    joined(base, mount.prefix, "" if mount.replaces else own),
                    outer + (mount.namespace or space),
                )
                for mount in (self._parents(key) if room else ())
                for base, outer in self._bases(mount.parent, known, room - 1)
            ]
            bases, parents = list(dict.fromkeys(found)), self._parents(key)
            known[key] = bases[:_MOST_PREFIXES] or [(own, space)]
            if bases[_MOST_PREFIXES:] or any(not room or m.parent in self._cut for m in parents):
                self._cut.add(key)
        return known[key]


def joined(*parts: str) -> str:
    """One slash between parts, and one at the end only if the last has it."""
    path = ""
    for part in filter(None, parts):
        path = f"{path.rstrip('/')}/{part.lstrip('/')}" if path else part
    return path
