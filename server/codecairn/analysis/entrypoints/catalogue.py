"""All of a project's entry points, found again only when a file relevant to them changes."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints import programs
from codecairn.analysis.roles import in_test_module
from codecairn.base.cancellation import checkpoint
from codecairn.base.compression import decompress
from codecairn.facts.files import File, packed_texts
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
from codecairn.index.workers.pool import shared_pool
from codecairn.resolve.spaces import rules_of

_KINDS = ("route", "command", "main")
#: A large file whose lines are this long on average is a minified bundle.
_LONGEST_LINE, _BUNDLE_BYTES = 500, 20_000
_READINGS_KEPT = 4


def entry_points(graph: Graph) -> list[EntryPoint]:
    """Routes, commands, then `main`s; the project's own before examples', and none of tests'."""
    return derived(graph, _Catalogue).reading(graph).entries


def bears_on_entries(graph: Graph, file: File) -> bool:
    """Whether the entry points may differ with this version of a file in place of the present."""
    return derived(graph, _Catalogue).reading(graph).depends_on(file)


def entry_points_with(
    graph: Graph,
    files: Mapping[str, File | None],
    supposing: Callable[[], AbstractContextManager[object]],
) -> list[EntryPoint]:
    """What they would be with these versions of some files, which `supposing` puts in the graph.

    Mostly that is how the files stood a while ago, and the entry points of then are still at hand.
    """
    catalogue = derived(graph, _Catalogue)
    supposed = {path: file for path, file in {**graph.files, **files}.items() if file}
    readings = (catalogue.reading(graph), *catalogue.earlier)
    reading = next((each for each in readings if each.holds_for(graph, supposed)), None)
    if reading is None:
        with supposing():
            kept = {path: each for path, each in catalogue.readers.items() if path not in files}
            reading = _read(graph, kept | _readers(graph, files))
    if reading is not readings[0]:
        catalogue.keep(reading)
    return reading.entries


def is_bundled(file: File) -> bool:
    """Whether it is someone else's code, or minified."""
    if ".min." in file.path or role_by_place(file.path) == "vendored":
        return True
    text = file.text
    return len(text) > _LONGEST_LINE * (text.count("\n") + 1) + _BUNDLE_BYTES


class _Reading(NamedTuple):
    """The entry points of one state of the project, and what they were read from."""

    entries: list[EntryPoint]
    paths: set[str]
    #: The names whose definitions and uses were looked for.
    watched: set[str]
    manifests: dict[str, str]
    digests: dict[str, bytes]

    def depends_on(self, file: File) -> bool:
        watched = self.watched
        return (
            file.path in self.paths
            or any(s.name in programs.MAIN_NAMES or s.name in watched for s in file.symbols)
            or any(site.name in watched for site in (file.body.sites if watched else ()))
            or bool(_readers_of(file))
        )

    def holds_for(self, graph: Graph, files: Mapping[str, File]) -> bool:
        # Modules and controllers are named in strings, so any new file may be one.
        if self.digests.keys() != files.keys() or self.manifests != graph.tables.manifests:
            return False
        changed = (file for path, file in files.items() if file.digest != self.digests[path])
        return not any(map(self.depends_on, changed))


class _Catalogue(Derived):
    def __init__(self, graph: Graph) -> None:
        shared_pool().warm()  # it gets ready to read syntax while the texts are searched
        #: By path, the frameworks whose hints a file matches. Other files are left out.
        self.readers = _readers(graph, graph.files)
        #: The most recently used first.
        self.earlier: list[_Reading] = []
        self._reading: _Reading | None = None

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in paths:
            self.readers.pop(path, None)
        self.readers |= _readers(graph, paths)
        for path in paths:
            if (reading := self._reading) is None:
                break
            file = graph.files.get(path)
            if file is None or path not in reading.digests or reading.depends_on(file):
                self._outdate(reading)
        return True

    def reading(self, graph: Graph) -> _Reading:
        if self._reading is not None and self._reading.manifests != graph.tables.manifests:
            self._outdate(self._reading)
        if self._reading is None:
            self._reading = _read(graph, self.readers)
        return self._reading

    def keep(self, reading: _Reading) -> None:
        others = (each for each in self.earlier if each is not reading)
        self.earlier = [reading, *others][:_READINGS_KEPT]

    def _outdate(self, reading: _Reading) -> None:
        self.keep(reading)
        self._reading = None


def _read(graph: Graph, readers: Mapping[str, list[Framework]]) -> _Reading:
    sources = Sources(graph, syntax_of)
    routing = Routing(sources, all_frameworks())
    with without_collection():
        declared = list(programs.declared_commands(sources))
        commands = list(declared)
        for framework in all_frameworks():
            own = [sources[path] for path in sorted(readers) if framework in readers[path]]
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
    return _Reading(
        sorted(found, key=lambda e: (_KINDS.index(e.kind), bool(role_by_place(e.file)))),
        {*sources.opened, *readers, *(entry.file for entry in found)},
        routing.watched,
        dict(graph.tables.manifests),
        _digests(graph.files),
    )


def _digests(files: Mapping[str, File]) -> dict[str, bytes]:
    return {path: file.digest for path, file in files.items()}


def _readers(graph: Graph, paths: Iterable[str]) -> dict[str, list[Framework]]:
    files = list(filter(_may_be_read, (graph.files[path] for path in paths if path in graph.files)))
    texts = (decompress(packed).decode() for packed in packed_texts(files))
    found = zip(files, map(_hinted, files, texts), strict=True)
    return {file.path: readers for file, readers in found if readers}


def _outside_tests(graph: Graph, entries: Iterable[EntryPoint]) -> list[EntryPoint]:
    """Some languages keep their tests in their source files."""
    return [e for e in entries if not in_test_module(graph.files[e.file].enclosing(e.line))]


def _readers_of(file: File) -> list[Framework]:
    return _hinted(file, file.text) if _may_be_read(file) else []


def _may_be_read(file: File) -> bool:
    return not file.is_test and bool(_frameworks_of(rules_of(file).family))


def _hinted(file: File, text: str) -> list[Framework]:
    family = rules_of(file).family
    seen = {hint.pattern for hint in _hints_of(family) if hint.search(text)}
    found = [
        f
        for f in _frameworks_of(family)
        if seen.intersection(f.hints) or (f.paths and re.search(f.paths, file.path))
    ]
    return found if found and not is_bundled(file) else []


@cache
def _frameworks_of(family: str) -> list[Framework]:
    return [framework for framework in all_frameworks() if framework.family == family]


@cache
def _hints_of(family: str) -> set[re.Pattern[str]]:
    """Frameworks that are written alike share their hints."""
    return {re.compile(hint) for framework in _frameworks_of(family) for hint in framework.hints}
