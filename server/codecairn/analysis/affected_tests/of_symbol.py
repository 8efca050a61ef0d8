"""The tests that reach one definition, found as thoroughly as a quick answer allows."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from codecairn.analysis.affected_tests.reach import TestRow, spread, test_rows, tests_for
from codecairn.analysis.impact.callers import Reach
from codecairn.analysis.rows import located
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol
from codecairn.index.graph import Graph

#: How many definitions a search visits: when tests are what was asked for, in a small project,
#: and in a large one where plain calls lead to no test.
_ASKED_FOR, _ROOMY, _TIGHT = 5000, 300, 60
_SMALL_PROJECT = 300
_CASE_NAMES = ("test", "Test")


class Covering(NamedTuple):
    #: A list for each depth, nearest first.
    steps: list[list[Symbol]]
    #: The first rows asked for: the nearest test of each file, then the rest.
    rows: list[TestRow]
    #: A longer search might find more.
    is_partial: bool


def covering(graph: Graph, reach: Reach, count: int = 0, *, thorough: bool = False) -> Covering:
    symbol = reach.callers.symbol
    is_quick = not thorough and len(graph.files) > _SMALL_PROJECT
    if is_quick and any(steps := _among_callers(reach)):
        return Covering(steps, list(islice(_rows(graph, symbol, steps), count)), True)
    limit = _ASKED_FOR if thorough else _TIGHT if is_quick else _ROOMY
    selection = tests_for(graph, [symbol], limit, near_only=is_quick)
    tests = spread([test for test in selection.tests if test.depth])
    depths = range(1, max((test.depth for test in tests), default=0) + 1)
    steps = [[test.symbol for test in tests if test.depth == depth] for depth in depths]
    return Covering(steps, test_rows(graph, tests[:count]), is_quick or not selection.complete)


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
