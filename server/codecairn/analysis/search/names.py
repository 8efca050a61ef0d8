"""Finding definitions by their names: whole, in part, or misspelt."""

import math
import re
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from operator import attrgetter
from typing import TypeAlias

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.roles import in_tests, is_markup
from codecairn.base.words import split_words
from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, LOCAL, VALUE_KINDS, Symbol
from codecairn.index.graph import Graph

Wanted: TypeAlias = Callable[[Symbol], bool] | None

#: Partial matches arrive shortest first. This many are then ranked on their merits.
_RANKED = 100
_MOST_ADDED = 5000
_NOISE = ("_", "-", " ")


def fold(text: str) -> str:
    """One spelling for `UserName`, `user_name` and `user name`."""
    text = text.lower()
    for mark in _NOISE:
        text = text.replace(mark, "")
    return text


def prominence(graph: Graph, symbol: Symbol) -> tuple[bool, int, int, str, int]:
    """Sorts first what people most likely mean: source, functions and types, much used."""
    is_minor = symbol.kind in VALUE_KINDS or symbol.flags & LOCAL != 0
    minor = 2 if is_markup(graph, symbol) else int(is_minor)
    return in_tests(graph, symbol), minor, -len(graph.incoming(symbol)), symbol.file, symbol.line


def by_prominence(graph: Graph, symbols: Iterable[Symbol]) -> list[Symbol]:
    ranked, rest = list(symbols), []
    if len(ranked) > _RANKED:
        # Hundreds of namesakes among tests are not worth the time that ranking them takes.
        files = graph.files
        rest = [symbol for symbol in ranked if files[symbol.file].is_test]
        ranked = [symbol for symbol in ranked if not files[symbol.file].is_test]
        rest.sort(key=attrgetter("file"))
    return sorted(ranked, key=lambda symbol: prominence(graph, symbol)) + rest


def same_names(graph: Graph, query: str, wanted: Wanted = None) -> list[Symbol]:
    """The definitions with this very name, then those that differ in case or separators."""
    folded = fold(query)
    lists = derived(graph, _Names).lists() if folded else ()
    others = {name for _, names in lists for name in names.equal(folded)} - {query}
    groups = graph.named(query), [s for name in others for s in graph.named(name)]
    return [symbol for group in groups for symbol in by_prominence(graph, filter(wanted, group))]


def longer_names(graph: Graph, query: str, wanted: Wanted, most: int) -> list[Symbol]:
    """Up to `most` definitions whose names hold the query, or all of its parts; best first."""
    folded, parts = fold(query), split_words(query)
    if not folded or "\n" in folded:
        return []

    is_known = bool(graph.named(query))

    def holding(names: _NameList, of_tests: bool) -> Iterator[str]:
        yield from (name for name, _ in names.containing(folded, len(folded) + 1))
        if len(parts) > 1 and not (of_tests and is_known):
            for name, form in names.containing(max(parts, key=len), len("".join(parts))):
                is_likely = folded not in form and all(map(form.__contains__, parts))
                if is_likely and _has_parts(name, parts):
                    yield name

    found = list(islice(_symbols(graph, holding, wanted), most))
    fits = {s.name: 0.0 for s in found[:_RANKED]}
    fits = {name: _fit(name, folded) for name in fits}
    found[:_RANKED] = sorted(found[:_RANKED], key=lambda s: _standing(graph, s, fits[s.name]))
    return found


def misspelt_names(graph: Graph, query: str, wanted: Wanted = None, slack: int = 0) -> list[Symbol]:
    """The definitions whose names are a few keystrokes from the query, nearest first."""
    folded = fold(query)
    allowed = bisect_right((3, 7, 16), len(folded)) + slack
    if not folded or not allowed:
        return []
    lists = derived(graph, _Names).lists()
    distances = {name: far for _, names in lists for name, far in names.near(folded, allowed)}
    found = filter(wanted, (symbol for name in distances for symbol in graph.named(name)))
    return sorted(found, key=lambda s: (distances[s.name], prominence(graph, s)))


def near_names(graph: Graph, name: str, wanted: Wanted = None) -> list[Symbol]:
    """Suggestions for a name that means nothing."""
    found = misspelt_names(graph, name, wanted) + longer_names(graph, name, wanted, _RANKED)
    return found or (misspelt_names(graph, name, wanted, slack=1) if len(name) > 4 else [])


def _symbols(
    graph: Graph, choose: "Callable[[_NameList, bool], Iterable[str]]", wanted: Wanted
) -> Iterator[Symbol]:
    files = graph.files
    for is_test, names in derived(graph, _Names).lists():
        symbols = chain.from_iterable(map(graph.named, choose(names, is_test)))
        yield from filter(wanted, (s for s in symbols if files[s.file].is_test is is_test))


def _has_parts(name: str, parts: Sequence[str]) -> bool:
    own = split_words(name)
    return all(any(word.startswith(part) for word in own) for part in parts)


def _fit(name: str, folded: str) -> float:
    """How well a name holds the query: at its start, as whole parts, with little else."""
    words = split_words(name)
    edges = {0, *accumulate(map(len, words))}
    form = "".join(words)
    starts = [found.start() for found in re.finditer(re.escape(folded), form)]
    placings = (
        (start == 0) + 2 * (start in edges) + (start + len(folded) in edges) for start in starts
    )
    return max(placings, default=1) + 2 * len(folded) / max(len(form), len(folded))


def _standing(graph: Graph, symbol: Symbol, fit: float) -> tuple[bool, float, str, int]:
    is_test, minor, uses, path, line = prominence(graph, symbol)
    return is_test, minor - fit - 0.15 * math.log1p(-uses), path, line


class _NameList:
    """Names, shortest first, folded into one string so that a search is one scan in C."""

    def __init__(self, names: Iterable[str]) -> None:
        plain = sorted(name for name in names if "\n" not in name)
        forms = fold("\n".join(plain)).split("\n") if plain else []
        lengths = list(map(len, forms))
        order = sorted(range(len(plain)), key=lengths.__getitem__)
        self._names = [plain[at] for at in order]
        self._lengths = array("I", [lengths[at] for at in order])
        self._text = "\n".join(["", *(forms[at] for at in order), ""])
        self._starts = array("I", accumulate((n + 1 for n in self._lengths), initial=1))

    def equal(self, folded: str) -> Iterator[str]:
        return (name for name, _ in self.containing(folded, len(folded), len(folded)))

    def containing(
        self, part: str, shortest: int, longest: int = sys.maxsize
    ) -> Iterator[tuple[str, str]]:
        """Each name of such a length that holds `part`, with its folded form."""
        text, starts = self._text, self._starts
        at, end = (starts[number] for number in self._span(shortest, longest))
        while (at := text.find(part, at, end)) >= 0:
            number = bisect_right(starts, at) - 1
            at = starts[number + 1]
            yield self._names[number], text[starts[number] : at - 1]

    def near(self, folded: str, allowed: int) -> Iterator[tuple[str, int]]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        first, last = self._span(len(folded) - allowed, len(folded) + allowed)
        forms = self._text[self._starts[first] : self._starts[last]].split("\n")[:-1]
        found = extract(folded, forms, scorer=OSA.distance, score_cutoff=allowed, limit=None)
        return ((self._names[first + at], int(distance)) for _, distance, at in found)

    def _span(self, shortest: int, longest: int) -> tuple[int, int]:
        return bisect_left(self._lengths, shortest), bisect_right(self._lengths, longest)


class _Side:
    """The names in source, or in tests. One that has gone stays listed, and finds no symbol."""

    def __init__(self, files: Iterable[File]) -> None:
        self.known = _names_in(files)
        self.first = _NameList(self.known)
        self.added: set[str] = set()
        self.later = _NameList(())

    def add(self, files: Iterable[File]) -> None:
        if new := _names_in(files) - self.known:
            self.known |= new
            self.added |= new
            self.later = _NameList(self.added)


class _Names(Derived):
    def __init__(self, graph: Graph) -> None:
        files = graph.files.values()
        self._sides = {
            is_test: _Side(file for file in files if file.is_test is is_test)
            for is_test in (False, True)
        }

    def update(self, graph: Graph, paths: set[str]) -> bool:
        files = [graph.files[path] for path in paths if path in graph.files]
        for is_test, side in self._sides.items():
            side.add(file for file in files if file.is_test is is_test)
        return all(len(side.added) < _MOST_ADDED for side in self._sides.values())

    def lists(self) -> list[tuple[bool, _NameList]]:
        """Source before tests."""
        sides = self._sides.items()
        return [(is_test, names) for is_test, side in sides for names in (side.later, side.first)]


def _names_in(files: Iterable[File]) -> set[str]:
    return {s.name for file in files for s in file.symbols if not s.flags & HIDDEN}
