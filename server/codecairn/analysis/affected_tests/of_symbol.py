"""The tests that reach one definition, found as thoroughly as a quick answer allows."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from operator import attrgetter
from typing import NamedTuple

from codecairn.analysis.affected_tests.reach import Selection, TestRow, spread, test_rows, tests_for
from codecairn.analysis.impact.callers import Reach
from codecairn.analysis.rows import located
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol
from codecairn.index.graph import Graph

#: How many definitions a search visits: when tests are what was asked for, in a small project,
#: and in a large one where plain calls lead to no test.
_ASKED_FOR, _ROOMY, _TIGHT = 5000, 300, 60
_SMALL_PROJECT = 300
_CASE_NAMES = ("test", "Test")


class ReachingTests(NamedTuple):
    #: A list for each depth, nearest first.
    steps: list[list[Symbol]]
    #: The first rows asked for: the nearest test of each file, then the rest.
    rows: list[TestRow]
    #: A longer search might find more.
    is_partial: bool
    #: Tests were left out as too unlikely.
    is_narrowed: bool = False


def nearest_tests(graph: Graph, reach: Reach, count: int = 0) -> ReachingTests:
    """As far as a quick answer can look."""
    symbol = reach.callers.symbol
    if len(graph.files) <= _SMALL_PROJECT:
        return _listed(graph, tests_for(graph, [symbol], _ROOMY), count)
    if any(steps := _among_callers(reach)):
        return ReachingTests(steps, list(islice(_rows(graph, symbol, steps), count)), True)
    near = _listed(graph, tests_for(graph, [symbol], _TIGHT, near_only=True), count)
    return near._replace(is_partial=True)


def all_tests(graph: Graph, reach: Reach, count: int) -> ReachingTests:
    """The nearest keep their places, so that a page goes on from where a quick answer ended."""
    near = nearest_tests(graph, reach, count)
    told = set(chain.from_iterable(near.steps))
    selection = tests_for(graph, [reach.callers.symbol], _ASKED_FOR)
    others = [test for test in selection.tests if test.symbol not in told]
    far = _listed(graph, selection._replace(tests=others), count - len(near.rows))
    steps = [[*a, *b] for a, b in zip_longest(near.steps, far.steps, fillvalue=())]
    return far._replace(steps=steps, rows=near.rows + far.rows)


def _listed(graph: Graph, selection: Selection, count: int) -> ReachingTests:
    tests = spread([test for test in selection.tests if test.depth])
    depths = range(1, max((test.depth for test in tests), default=0) + 1)
    steps = [[test.symbol for test in tests if test.depth == depth] for depth in depths]
    rows = test_rows(graph, tests[:count])
    return ReachingTests(steps, rows, not selection.complete, selection.is_narrowed)


def _among_callers(reach: Reach) -> list[list[Symbol]]:
    """These cost nothing more to find. Where tests are not known by their names, any will do."""
    steps = [step.tests for step in (reach.callers.split, *reach.indirect)]
    steps = [[s for s in step if s.kind in CALLABLE_KINDS or not s.index] for step in steps]
    cases = [[s for s in step if s.name.startswith(_CASE_NAMES)] for step in steps]
    return cases if any(cases) else steps


def _rows(graph: Graph, origin: Symbol, steps: list[list[Symbol]]) -> Iterator[TestRow]:
    def row(test: Symbol, depth: int) -> TestRow:
        reason = f"{'uses' if depth == 1 else 'reaches'} {origin.qualified}"
        return TestRow(**located(graph, test), depth=depth, reason=reason)

    firsts: dict[str, Symbol] = {}
    for depth, step in enumerate(steps, 1):
        for path in sorted({test.file for test in step} - firsts.keys()):
            firsts[path] = min((t for t in step if t.file == path), key=attrgetter("line"))
            yield row(firsts[path], depth)
    for depth, step in enumerate(steps, 1):
        for test in sorted(step, key=attrgetter("file", "line")):
            if test is not firsts[test.file]:
                yield row(test, depth)
