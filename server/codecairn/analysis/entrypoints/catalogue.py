"""All of a project's entry points, found again only when a file relevant to them changes."""

import re
from collections.abc import Iterable

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints import programs
from codecairn.analysis.roles import in_test_module
from codecairn.base.cancellation import checkpoint
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place
from codecairn.frameworks import all_frameworks
from codecairn.frameworks.kit.declared import read_declared
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.routing import Routing
from codecairn.frameworks.kit.sources import Sources
from codecairn.index.graph import Graph
from codecairn.index.heap import without_collection
from codecairn.index.syntax import syntax_of
from codecairn.resolve.spaces import rules_of

_KINDS = ("route", "command", "main")
#: A large file whose lines are this long on average is a minified bundle.
_LONGEST_LINE, _BUNDLE_BYTES = 500, 20_000


def entry_points(graph: Graph) -> list[EntryPoint]:
    """Routes, commands, then `main`s; the project's own before examples', and none of tests'."""
    return derived(graph, _Catalogue).entries(graph)


def bears_on_entries(graph: Graph, file: File) -> bool:
    """Whether the entry points may differ with this version of a file in place of the present."""
    entry_points(graph)
    return derived(graph, _Catalogue).matters(file) or bool(_readers_of(file))


def is_bundled(file: File) -> bool:
    """Whether it is someone else's code, or minified."""
    if ".min." in file.path or role_by_place(file.path) == "vendored":
        return True
    text = file.text
    return len(text) > _LONGEST_LINE * (text.count("\n") + 1) + _BUNDLE_BYTES


class _Catalogue(Derived):
    def __init__(self, graph: Graph) -> None:
        #: By path, the frameworks whose hints a file matches. Other files are left out.
        self._readers: dict[str, list[Framework]] = {}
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
            if self._entries is not None and (not file or not is_kept or self.matters(file)):
                self._entries = None
            (self._paths.add if file else self._paths.discard)(path)
        return True

    def entries(self, graph: Graph) -> list[EntryPoint]:
        if self._entries is None or self._manifests != graph.tables.manifests:
            with without_collection():
                self._entries = self._find(graph)
            self._manifests = dict(graph.tables.manifests)
        return self._entries

    def matters(self, file: File) -> bool:
        return (
            file.path in self._read
            or file.path in self._readers
            or any(s.name in programs.MAIN_NAMES or s.name in self._watched for s in file.symbols)
            or any(
                site.name in self._watched for site in (file.body.sites if self._watched else ())
            )
        )

    def _find(self, graph: Graph) -> list[EntryPoint]:
        sources = Sources(graph, syntax_of)
        routing = Routing(sources, all_frameworks())
        declared = list(programs.declared_commands(sources))
        commands = list(declared)
        for framework in all_frameworks():
            own = [sources[p] for p in sorted(self._readers) if framework in self._readers[p]]
            for source in own:
                checkpoint()
                read_declared(routing, framework, source)
                if framework.read:
                    framework.read(routing, source)
            if framework.read_all:
                framework.read_all(routing, own)
            if framework.commands:
                commands += framework.commands(own, declared)
        found = [*_outside_tests(graph, routing.entries()), *commands, *programs.mains(graph)]
        self._read = {*sources.opened, *(entry.file for entry in found)}
        self._watched = routing.watched
        return sorted(found, key=lambda e: (_KINDS.index(e.kind), bool(role_by_place(e.file))))


def _outside_tests(graph: Graph, entries: Iterable[EntryPoint]) -> list[EntryPoint]:
    """Some languages keep their tests in their source files."""
    return [e for e in entries if not in_test_module(graph.files[e.file].enclosing(e.line))]


def _readers_of(file: File) -> list[Framework]:
    family = rules_of(file).family
    frameworks = [framework for framework in all_frameworks() if framework.family == family]
    if not frameworks or file.is_test or is_bundled(file):
        return []
    # Frameworks that are written alike share their hints.
    text, hints = file.text, {hint for framework in frameworks for hint in framework.hints}
    seen = {hint for hint in hints if re.search(hint, text)}
    return [
        f
        for f in frameworks
        if seen.intersection(f.hints) or (f.paths and re.search(f.paths, file.path))
    ]
