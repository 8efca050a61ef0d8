"""The tests to read and run for a task."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from codecairn.analysis.affected_tests.reach import TestRow, spread, test_rows, tests_for
from codecairn.analysis.rows import located
from codecairn.analysis.search.words import Scored
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

_MOST_TESTS = 5
_MOST_NAMED = 3
_FOR_EACH = 2
_MOST_VISITED = 60


def tests_near(graph: Graph, best: Sequence[Scored]) -> tuple[TestRow, ...]:
    """Those that the task names, then the nearest of each match in turn."""
    named = best[0].evidence.tests[:_MOST_NAMED] if best else []
    rows = [TestRow(**located(graph, test), depth=0, reason="named in the task") for test in named]
    near = (_nearest(graph, hit.symbol) for hit in best)
    rows += filter(None, chain.from_iterable(zip_longest(*near)))
    distinct: dict[tuple[str, int], TestRow] = {}
    for row in rows:
        distinct.setdefault((row.file, row.line), row)
    return tuple(distinct.values())[:_MOST_TESTS]


def _nearest(graph: Graph, symbol: Symbol) -> list[TestRow]:
    """By links alone, as finding the tests that request a handler's URL can take seconds."""
    found = tests_for(graph, [symbol], _MOST_VISITED, near_only=True).tests
    return test_rows(graph, spread([test for test in found if test.depth])[:_FOR_EACH])
