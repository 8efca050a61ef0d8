"""Finding definitions by their names: whole, in part, or misspelt."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from operator import attrgetter
from typing import TypeAlias

from codecairn.analysis.roles import in_tests, is_markup
from codecairn.base.words import split_words
from codecairn.facts.symbols import LOCAL, VALUE_KINDS, Symbol
from codecairn.index.graph import Graph
from codecairn.index.names import Names, fold

Wanted: TypeAlias = Callable[[Symbol], bool] | None

#: Partial matches arrive shortest first. This many are then ranked on their merits.
_RANKED = 100


def prominence(graph: Graph, symbol: Symbol) -> tuple[bool, int, int, str, int]:
    """Sorts first what people most likely mean: source, functions and types, much used."""
    is_minor = symbol.kind in VALUE_KINDS or symbol.flags & LOCAL != 0
    minor = 2 if is_markup(graph, symbol) else int(is_minor)
    return in_tests(graph, symbol), minor, -graph.count_incoming(symbol), symbol.file, symbol.line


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
    sides = graph.names() if folded else ()
    others = {name for names in sides for name in names.equal(folded)} - {query}
    groups = graph.named(query), [s for name in others for s in graph.named(name)]
    return [symbol for group in groups for symbol in by_prominence(graph, filter(wanted, group))]


def longer_names(graph: Graph, query: str, wanted: Wanted, most: int) -> list[Symbol]:
    """Up to `most` definitions whose names hold the query, or all of its parts; best first."""
    folded, parts = fold(query), split_words(query)
    if not folded or "\n" in folded:
        return []

    is_known = bool(graph.named(query))

    def holding(names: Names, of_tests: bool) -> Iterator[str]:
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
    distances = {name: far for names in graph.names() for name, far in names.near(folded, allowed)}
    found = filter(wanted, (symbol for name in distances for symbol in graph.named(name)))
    return sorted(found, key=lambda s: (distances[s.name], prominence(graph, s)))


def near_names(graph: Graph, name: str, wanted: Wanted = None) -> list[Symbol]:
    """Suggestions for a name that means nothing."""
    found = misspelt_names(graph, name, wanted) + longer_names(graph, name, wanted, _RANKED)
    return found or (misspelt_names(graph, name, wanted, slack=1) if len(name) > 4 else [])


def _symbols(
    graph: Graph, choose: Callable[[Names, bool], Iterable[str]], wanted: Wanted
) -> Iterator[Symbol]:
    files = graph.files
    for is_test, names in zip((False, True), graph.names(), strict=True):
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
