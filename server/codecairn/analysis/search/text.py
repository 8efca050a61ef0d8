"""Finding literal text, in any letter case, in the indexed files."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.roles import MARKUP
from codecairn.facts.files import File
from codecairn.files.paths import is_within
from codecairn.index.graph import Graph

_SHOWN = 140
_BEFORE = 40
_SPACED = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))


class Line(NamedTuple):
    file: File
    number: int
    text: str


def matching_lines(graph: Graph, query: str, scope: str = "") -> Iterator[Line]:
    """Source before tests, then by path and line."""
    return lines_in(derived(graph, _Vocabularies).holding(graph, query.lower(), scope), query)


def lines_in(files: Iterable[File], query: str) -> Iterator[Line]:
    needle = query.lower()
    for file in files:
        text = file.text
        if needle not in (lowered := text.lower()):
            continue
        lines = text.split("\n")
        at, number, counted_to = 0, 1, 0
        while (at := lowered.find(needle, at)) >= 0:
            number += lowered.count("\n", counted_to, at)
            yield Line(file, number, _around(lines[number - 1], needle))
            counted_to, at = at, lowered.find("\n", at) + 1 or len(lowered)


def _around(line: str, needle: str) -> str:
    line = line.strip()
    at = line.lower().find(needle)
    start = at - _BEFORE if at > _BEFORE and at + len(needle) > _SHOWN else 0
    return "…" * (start > 0) + line[start : start + _SHOWN] + "…" * (len(line) > start + _SHOWN)


def _tokens(lowered: str) -> set[bytes]:
    return set(lowered.encode(errors="replace").translate(_SPACED).split())


class _Vocabularies(Derived):
    """Each file's distinct tokens. They spare unpacking the files that cannot match."""

    def __init__(self, graph: Graph) -> None:
        self._tokens: dict[str, bytes] = {}

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in paths:
            self._tokens.pop(path, None)
        return True

    def holding(self, graph: Graph, needle: str, scope: str) -> list[File]:
        paths = [p for p in graph.files if is_within(p, scope)] if scope else list(graph.files)
        known = self._tokens
        if len(known) < len(graph.files):
            for path in paths:
                if path not in known:
                    known[path] = b" ".join(_tokens(graph.files[path].text.lower()))
        for token in sorted(_tokens(needle), key=len, reverse=True):
            paths = [path for path in paths if token in known[path]]
        files = (graph.files[path] for path in paths)
        return sorted(files, key=lambda f: (f.is_test, f.language in MARKUP, f.path))
