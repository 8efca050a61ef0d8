"""A project's main packages, what each is for and depends on, and its central definitions."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis.derived import derived
from codecairn.analysis.map.ranks import Ranks, outermost
from codecairn.analysis.roles import in_test_module, markup_languages, role_of_file
from codecairn.analysis.rows import gist
from codecairn.base.errors import CodecairnError
from codecairn.base.results import Row
from codecairn.base.wording import one_line
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, LOCAL, VALUE_KINDS, Symbol
from codecairn.files.paths import is_within, read_bytes
from codecairn.files.text import source_text
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

#: How many packages a first page aims at.
MAIN_PACKAGES = 12

#: A package with this share of the weight is split; one with less than the second is minor.
_DOMINANT, _MINOR = 0.5, 0.012
#: A page has room for this many packages however long their lines are.
_SURE_ROOM = 10
_NAMED = 3
#: Each further definition from one package counts this much less, so that the list has range.
_REPEATED = 0.6
_BOILERPLATE = re.compile(r"copyright|licen[cs]e|spdx|\$id:|-\*-|eslint|@ts-|go:build", re.I)
_INLINE_TAG = re.compile(r"\{@\w+ (?:\w+\.)*([^}]*)\}")
#: Go's docs open with the package's name, which the row has already.
_OPENING = re.compile(r"^Package \w+ (?=[a-z]+s\b)")
_README_BYTES = 200_000


class PackageRow(Row, frozen=True, kw_only=True):
    """A folder, or a file where folders are few. Subfolders with rows of their own are left out."""

    path: str
    files: int
    about: str
    depends_on: tuple[str, ...] = ()


class Package(NamedTuple):
    path: str
    files: list[File]


class Layout:
    """The code under one scope. Tests, examples and the like count only if they are all of it."""

    def __init__(self, graph: Graph, root: Path, scope: str) -> None:
        self._graph, self._root = graph, root
        self._ranks = derived(graph, Ranks)
        self.files = [f for path, f in sorted(graph.files.items()) if is_within(path, scope)]
        code = [file for file in self.files if file.language not in markup_languages()]
        main = [file for file in code if not role_of_file(file)] or code or self.files
        self._scores = {
            s: self._ranks.centrality(graph, s) for file in main for s in outermost(file)
        }
        self._weights = dict.fromkeys((file.path for file in main), 0.01)
        for symbol, score in self._scores.items():
            self._weights[symbol.file] += score * (symbol.kind not in VALUE_KINDS)
        self._total = sum(self._weights.values())
        #: The weightiest first.
        self.packages = self._divided(Package(scope, main)) if main else []
        self._homes = {file.path: p.path for p in self.packages for file in p.files}
        self._scope = scope

    def row(self, package: Package) -> PackageRow:
        own = [symbol for file in package.files for symbol in outermost(file)]
        own = [symbol for symbol in own if symbol.kind not in VALUE_KINDS] or own
        names = dict.fromkeys(s.name for s in sorted(own, key=lambda s: -self._scores[s]))
        defines = f"Defines {', '.join(list(names)[:_NAMED])}." if names else ""
        about = " ".join(filter(None, (self._purpose(package), defines)))
        return PackageRow(
            path=package.path or ".",
            files=len(package.files),
            about=about or "Defines nothing.",
            depends_on=self._dependencies(package),
        )

    def central(self) -> list[Symbol]:
        """Outermost types and functions, the most central first; then methods; then values."""
        shares: dict[str, float] = {}
        spread = {}
        for symbol in sorted(self._scores, key=lambda s: -self._scores[s]):
            share = shares.get(self._homes[symbol.file], 1)
            shares[self._homes[symbol.file]] = max(_REPEATED**3, share * _REPEATED)
            spread[symbol] = self._scores[symbol] * share
        methods = [
            s
            for path in self._weights
            for s in self._graph.files[path].symbols
            if s.kind in CALLABLE_KINDS and not s.flags & (HIDDEN | LOCAL)
            if s not in spread and not in_test_module(s)
        ]
        methods.sort(key=lambda s: -self._graph.count_incoming(s))
        ranked = [*sorted(spread, key=lambda s: -spread[s]), *methods]
        return sorted(ranked, key=lambda s: s.kind in VALUE_KINDS)

    def _share(self, package: Package) -> float:
        return sum(self._weights[file.path] for file in package.files) / self._total

    def _divided(self, whole: Package) -> list[Package]:
        """Split the weightiest package for as long as it dominates, or its parts fit on a page."""
        waiting = [(1.0, whole)]
        settled: list[tuple[float, Package]] = []
        while waiting:
            waiting.sort(key=lambda pair: pair[0])
            share, package = waiting.pop()
            parts = [(self._share(p), p) for p in _parts(package, into_files=share > _DOMINANT)]
            count = sum(share >= _MINOR for share, _ in (*waiting, *settled, *parts))
            if parts and (share > _DOMINANT or (share > 0.15 and count <= _SURE_ROOM)):
                waiting += parts
            else:
                settled.append((share, package))
        return [package for _, package in sorted(settled, key=lambda s: (-s[0], s[1].path))]

    def _dependencies(self, package: Package) -> tuple[str, ...]:
        counts: Counter[str] = Counter()
        for file in package.files:
            for path, count in self._ranks.dependencies(self._graph, file).items():
                counts[self._homes.get(path) or self._home_outside(path)] += count
        del counts[package.path]
        return tuple(p or "." for p in sorted(counts, key=lambda p: (-counts[p], p))[:_NAMED])

    def _home_outside(self, path: str) -> str:
        """The folder, or file, at which its path parts from the scope's."""
        shared = posixpath.commonpath([path, self._scope])
        return "/".join(path.split("/")[: shared.count("/") + 1 + bool(shared)])

    def _purpose(self, package: Package) -> str:
        docs = (doc for doc in self._docs(package) if doc and not _BOILERPLATE.search(doc[:200]))
        doc = _OPENING.sub("", _INLINE_TAG.sub(r"\1", next(docs, "")))
        sentence = gist(doc[:1].upper() + doc[1:], 80)
        return sentence + "." if sentence[-1:].isalnum() else sentence

    def _docs(self, package: Package) -> Iterator[str]:
        for file in package.files:
            folder, name = posixpath.split(posixpath.splitext(file.path)[0])
            rules = rules_of(file)
            is_front = name in (
                *rules.package_files,
                *rules.package_docs,
                posixpath.basename(folder),
            )
            if file.path == package.path or (folder == package.path and is_front):
                yield file.symbols[0].doc
        with suppress(CodecairnError):
            readme = read_bytes(
                self._root, posixpath.join(package.path, "README.md"), _README_BYTES
            )
            paragraphs = source_text(readme).split("\n\n")
            yield next((one_line(p) for p in paragraphs if p.strip()[:1].isalpha()), "")


def _parts(package: Package, *, into_files: bool) -> Sequence[Package]:
    """Its subfolders and the files left over; if there are only those, maybe each of them."""
    start = len(package.path) + bool(package.path)
    groups: dict[str, list[File]] = {}
    for file in package.files:
        end = file.path.find("/", start)
        groups.setdefault(package.path if end < 0 else file.path[:end], []).append(file)
    if groups.keys() != {package.path}:
        return [Package(path, files) for path, files in groups.items()]
    if into_files and len(package.files) > 1:
        return [Package(file.path, [file]) for file in package.files]
    return []
