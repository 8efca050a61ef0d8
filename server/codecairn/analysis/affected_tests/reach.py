"""Walks backward from changed definitions, and chooses the tests that are likely to run them."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from codecairn.analysis.affected_tests.steps import Use, Way, Ways
from codecairn.analysis.roles import in_tests, is_template
from codecairn.analysis.rows import located
from codecairn.base.cancellation import checkpoint
from codecairn.base.results import SymbolRow
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

#: How many steps a quick search takes.
NEAR = 3
#: A test file is chosen if the doubt that it runs the change is at most `_LIKELY`, or at most
#: `_AS_GOOD` more than the best file's. More than `_MANY` likely files mean a change to shared
#: code, where a miss costs more than a few more files: then all the `_PLAUSIBLE` are chosen.
_LIKELY, _PLAUSIBLE, _CONCEIVABLE = 2, 4, 7
_AS_GOOD = 0.5
_MANY = 10
#: Tests of one file tend to take the same branches, so each doubling of them removes only this.
_REPEATED = 0.25


class Test(NamedTuple):
    """A test function; or a class or file of tests, where its shared code is what reaches."""

    symbol: Symbol
    depth: int
    #: What it uses directly on the way, and the changed definition at the end of that way.
    through: Symbol
    origin: Symbol
    by_name: bool = False
    #: How unlikely the way is to be taken: the sum over its steps.
    doubt: float = 0
    #: Every step so far is a call, so running this symbol may run the changed code.
    is_called: bool = True


#: A way that waits its turn, with the use whose branches are not yet in its doubt.
_Step = tuple[float, int, int, Test, Use | None]


class TestRow(SymbolRow, frozen=True, kw_only=True):
    """A test that reaches the changed code in `depth` steps."""

    depth: int
    reason: str


class Selection(NamedTuple):
    tests: list[Test]
    #: False if the walk stopped at its limit, with further tests not reached.
    complete: bool
    #: Some tests, or ways that may lead to tests, were left out as too unlikely.
    is_narrowed: bool = False
    #: The walk stopped at enough test files, or had gone wide enough. What it left is further away.
    has_enough: bool = False


def tests_for(
    graph: Graph,
    changed: Iterable[Symbol],
    limit: int,
    *,
    near_only: bool = False,
    enough: int = sys.maxsize,
    widest: int = sys.maxsize,
) -> Selection:
    """The likeliest first. It visits at most `limit` definitions.

    It stops at `enough` test files, or once it has left the changed files for `widest` others.
    """
    ways, origins = Ways(graph, weighed=not near_only), list(dict.fromkeys(changed))
    # Equally good ways from different changes take turns, so that none crowds out the others.
    turns = {origin: count(at, len(origins)) for at, origin in enumerate(origins)}
    queue: list[_Step] = [(0.0, 0, next(turns[s]), Test(s, 0, s, s), None) for s in origins]
    seen: set[int] = set()
    visited = {origin.file for origin in origins}
    widest += len(visited)
    by_file: dict[str, list[Test]] = {}
    while queue and len(seen) < limit:
        checkpoint()
        _, depth, turn, step, use = heappop(queue)
        symbol = step.symbol
        if symbol.id in seen:
            continue
        if step.doubt > (_PLAUSIBLE if len(by_file) >= _MANY else _CONCEIVABLE):
            return Selection(_chosen(by_file), complete=True, is_narrowed=True)
        if use and (guarded := ways.guarded(use)):
            step = step._replace(doubt=step.doubt + guarded)
            heappush(queue, (step.doubt, depth, turn, step, None))
            continue
        seen.add(symbol.id)
        visited.add(symbol.file)
        if len(visited) > widest:
            return Selection(_chosen(by_file), complete=False, has_enough=True)
        if ways.cases.is_test(symbol):
            (tests := by_file.setdefault(symbol.file, [])).append(step)
            if len(tests) == 1 and len(by_file) >= enough and (enough == 1 or _is_shared(by_file)):
                return Selection(_chosen(by_file), complete=False, has_enough=True)
        if ways.cases.is_case(symbol):
            onward: Iterable[Way] = ways.to_heirs(symbol)
        else:
            onward = () if near_only and step.depth >= NEAR else ways.to(symbol)
        for way in onward:
            if way.user.id in seen:
                continue
            is_called = way.is_call and step.is_called
            # Importing a file runs what its top level calls, but not what it only registers.
            is_idle = not (way.user.index or is_called or in_tests(graph, way.user))
            if not is_idle or is_template(graph, way.user):
                marks = way.by_name or step.by_name, step.doubt + way.doubt, is_called
                user = Test(way.user, step.depth + 1, symbol, step.origin, *marks)
                heappush(queue, (user.doubt, user.depth, next(turns[step.origin]), user, way.use))
    chosen = _chosen(by_file)
    is_narrowed = len(chosen) < sum(map(len, by_file.values()))
    return Selection(chosen, all(step[3].symbol.id in seen for step in queue), is_narrowed)


def _is_shared(by_file: dict[str, list[Test]]) -> bool:
    return sum(_doubt(tests) <= _LIKELY for tests in by_file.values()) > _MANY


def _chosen(by_file: dict[str, list[Test]]) -> list[Test]:
    doubts = {path: _doubt(tests) for path, tests in by_file.items()}
    ranked = sorted(doubts, key=doubts.__getitem__)
    if ranked and not _is_shared(by_file):
        most = max(_LIKELY, doubts[ranked[0]] + _AS_GOOD)
        ranked = [path for path in ranked if doubts[path] <= most]
    return [test for path in ranked for test in by_file[path]]


def _doubt(tests: list[Test]) -> float:
    """That any of a file's tests runs the change."""
    least = tests[0].doubt
    return least - _REPEATED * math.log2(sum(2 ** (least - test.doubt) for test in tests))


def spread(tests: Sequence[Test]) -> list[Test]:
    """The nearest test of every file, nearest first; then the rest likewise."""
    counts: Counter[str] = Counter()

    def turn(test: Test) -> tuple[bool, int]:
        counts[test.symbol.file] += 1
        return counts[test.symbol.file] > 1, test.depth

    return sorted(tests, key=turn)


def test_rows(graph: Graph, tests: Sequence[Test]) -> list[TestRow]:
    return [TestRow(**located(graph, t.symbol), depth=t.depth, reason=_reason(t)) for t in tests]


def _reason(test: Test) -> str:
    if not test.depth:
        return "is changed, or uses what is broken or gone"
    way = f"uses {test.through.qualified}"
    if test.through is not test.origin:
        way += f", which reaches {test.origin.qualified}"
    if test.by_name:
        return f"{way} (by name alone)"
    return f"{way} (by a rare path)" if test.doubt > _PLAUSIBLE else way
