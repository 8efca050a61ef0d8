"""All of a project's entry points, found again only when a file that bears on them changes."""

import re
from collections.abc import Iterable
from functools import cache

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints import click, programs
from codecairn.analysis.entrypoints.entries import EntryPoint
from codecairn.analysis.entrypoints.frameworks import FRAMEWORKS
from codecairn.analysis.entrypoints.routing import Routing
from codecairn.analysis.entrypoints.syntax import Sources
from codecairn.analysis.roles import in_test_module
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place
from codecairn.index.graph import Graph

#: For each reader, its languages and its patterns for a path and for a text.
_GATES = (
    *((f.languages, f.paths, f.hints) for f in FRAMEWORKS),
    (("python",), "", click.HINTS),
    (("python",), programs.PATHS, ()),
)
_KINDS = ("route", "command", "main")
#: A bundle is longer than this, and a file of routes is not.
_LONGEST_PACKED = 200_000


def entry_points(graph: Graph) -> list[EntryPoint]:
    """Routes, commands, then `main`s; the project's own before examples', and none of tests'."""
    return derived(graph, _Catalogue).entries(graph)


class _Catalogue(Derived):
    def __init__(self, graph: Graph) -> None:
        #: By path, the readers that a file may interest. Others are left out.
        self._readers: dict[str, list[int]] = {}
        self._paths: set[str] = set()
        self._entries: list[EntryPoint] | None = None
        self._manifests: dict[str, str] = {}
        self._read: set[str] = set()
        self._watched: set[str] = set()
        self.update(graph, set(graph.files))

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in paths:
            file = graph.files.get(path)
            self._readers.pop(path, None)
            if file is not None and (readers := _readers_of(file)):
                self._readers[path] = readers
            # Modules and controllers are named in strings, so any new file may be one.
            is_kept = file is not None and path in self._paths
            if self._entries is not None and (not file or not is_kept or self._matters(file)):
                self._entries = None
            (self._paths.add if file else self._paths.discard)(path)
        return True

    def entries(self, graph: Graph) -> list[EntryPoint]:
        if self._entries is None or self._manifests != graph.tables.manifests:
            self._entries = self._find(graph)
            self._manifests = dict(graph.tables.manifests)
        return self._entries

    def _matters(self, file: File) -> bool:
        return (
            file.path in self._read
            or file.path in self._readers
            or any(symbol.name in programs.MAIN_NAMES for symbol in file.symbols)
            or any(
                site.name in self._watched for site in (file.body.sites if self._watched else ())
            )
        )

    def _find(self, graph: Graph) -> list[EntryPoint]:
        sources = Sources(graph)
        routing = Routing(sources)
        paths: list[list[str]] = [[] for _ in _GATES]
        for path, readers in sorted(self._readers.items()):
            for reader in readers:
                paths[reader].append(path)
        for framework, own in zip(FRAMEWORKS, paths, strict=False):
            framework.read(routing, [sources[path] for path in own])
        scripts = list(programs.declared_commands(sources))
        found = [
            *_outside_tests(graph, routing.entries()),
            *scripts,
            *click.click_commands([sources[path] for path in paths[-2]], scripts),
            *programs.management_commands(sources, paths[-1]),
            *programs.mains(graph),
        ]
        self._read = {*sources.opened, *(entry.file for entry in found)}
        self._watched = routing.watched
        return sorted(found, key=lambda e: (_KINDS.index(e.kind), bool(role_by_place(e.file))))


def _outside_tests(graph: Graph, entries: Iterable[EntryPoint]) -> list[EntryPoint]:
    """Rust keeps its tests in its source files."""
    return [
        entry
        for entry in entries
        if entry.framework != "axum"
        or not in_test_module(graph.files[entry.file].enclosing(entry.line))
    ]


def _readers_of(file: File) -> list[int]:
    gates = _gates_for(file.language)
    if not gates or file.is_test or len(file.packed.text) > _LONGEST_PACKED:
        return []
    if role_by_place(file.path) == "vendored" or ".min." in file.path:
        return []
    text = file.text
    return [
        reader
        for reader, path, hints in gates
        if (path and path.search(file.path)) or any(hint.search(text) for hint in hints)
    ]


@cache
def _gates_for(language: str) -> list[tuple[int, re.Pattern[str] | None, list[re.Pattern[str]]]]:
    return [
        (reader, re.compile(path) if path else None, [re.compile(hint) for hint in hints])
        for reader, (languages, path, hints) in enumerate(_GATES)
        if language in languages
    ]
