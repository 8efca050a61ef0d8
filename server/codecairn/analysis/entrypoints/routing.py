"""Collects routes and the routers that they hang from, and works out their full paths."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.entrypoints.entries import EntryPoint
from codecairn.analysis.entrypoints.handlers import Handler, as_symbol
from codecairn.analysis.entrypoints.syntax import Call, Source, Sources

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

#: Whatever tells one router from another: a symbol's id, a path, a call's place.
Key = Hashable

_MOST_PREFIXES = 8
_DEEPEST = 30


class Framework(NamedTuple):
    languages: tuple[str, ...]
    #: Patterns for a file's path or text. They only spare the reading of files that match none.
    paths: str
    hints: tuple[str, ...]
    read: Callable[["Routing", Sequence[Source]], None]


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


class Routing:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.graph = sources.graph
        #: The prefix that a router is made with.
        self.prefixes: dict[Key, str] = {}
        #: Names of the functions that are handed routers: a new call of one changes paths.
        self.watched: set[str] = set()
        self._routes: list[_Route] = []
        self._mounts: dict[Key, dict[_Mount, None]] = {}
        self._fallbacks: dict[Key, _Mount] = {}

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
        """`unless` is what the handler would be as a router: if it has routes, this is none."""
        file, line = (at.source.file.path, at.line) if isinstance(at, Call) else at
        if handler is not None:
            self.sources[handler.file]
        for method in map(str.upper, methods):
            known = method if method in (*METHODS, "WS", "TRACE", "CONNECT") else ANY
            route = _Route(router, known, path, handler, file, line, framework, unless, label)
            self._routes.append(route)

    def mount(self, parent: Key, prefix: str, child: Key, *, replaces: bool = False) -> None:
        """With `replaces`, the prefix takes the place of the child's own."""
        if parent != child:
            self._mounts.setdefault(child, {})[_Mount(parent, prefix, replaces)] = None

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
        seen, known = set(), dict[Key, list[str]]()
        for route in sorted(self._routes, key=lambda route: (route.file, route.line)):
            if route.unless is not None and route.unless in routers:
                continue
            for prefix in self._bases(route.router, known, _DEEPEST):
                name = f"{route.method} {joined('/', prefix, route.path)}"
                if (name, route.file, route.line) not in seen:
                    seen.add((name, route.file, route.line))
                    handler = as_symbol(route.handler, name)
                    yield EntryPoint(
                        name, "route", route.file, route.line, handler, route.framework, route.label
                    )

    def _parents(self, key: Key) -> list[_Mount]:
        fallback = self._fallbacks.get(key)
        return list(self._mounts.get(key) or ([fallback] if fallback else ()))

    def _bases(self, key: Key, known: dict[Key, list[str]], room: int) -> list[str]:
        if key not in known:
            own = self.prefixes.get(key, "")
            known[key] = []  # a router that is mounted on itself gains nothing by it
            found = [
                joined(base, mount.prefix, "" if mount.replaces else own)
                for mount in (self._parents(key) if room else ())
                for base in self._bases(mount.parent, known, room - 1)
            ]
            known[key] = list(dict.fromkeys(found))[:_MOST_PREFIXES] or [own]
        return known[key]


def joined(*parts: str) -> str:
    """One slash between parts, and one at the end only if the last has it."""
    path = ""
    for part in filter(None, parts):
        path = f"{path.rstrip('/')}/{part.lstrip('/')}" if path else part
    return path
