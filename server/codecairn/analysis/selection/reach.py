"""Walks backward from changed definitions to the tests that reach them, nearest first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.dispatch import ancestors
from codecairn.analysis.roles import in_tests
from codecairn.analysis.rows import located
from codecairn.index.graph import Graph
from codecairn.model.facts import (
    CALLABLE_KINDS,
    CALLS,
    IMPORTS,
    INHERITS,
    LOCAL,
    REFERS,
    Symbol,
    is_type,
)
from codecairn.model.results import SymbolRow

_CASE_NAME = re.compile(r"test|Test|Fuzz|Example|Benchmark")
_CASE_MARK = re.compile(r"(?:[Tt]est\w*|Fact|Theory|rstest|quickcheck)(?:\(\))?$")
_RUNNABLE_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*[._-](?:test|spec)\.\w+|__tests__/.*)$")
#: A call on something unknown is followed only if this few definitions have its name.
_RARE = 3


class Test(NamedTuple):
    """A test function; or a class or file of tests, where its shared code is what reaches."""

    symbol: Symbol
    depth: int
    #: What it uses directly on the way, and the changed definition at the end of that way.
    through: Symbol
    origin: Symbol
    by_name: bool


class TestRow(SymbolRow, frozen=True, kw_only=True):
    """A test that reaches the changed code in `depth` steps."""

    depth: int
    reason: str


class Selection(NamedTuple):
    tests: list[Test]
    #: False if the walk stopped at its limit, with further tests not reached.
    complete: bool


def tests_for(graph: Graph, changed: Iterable[Symbol], limit: int) -> Selection:
    """`limit` bounds how many definitions are visited."""
    level = [Test(symbol, 0, symbol, symbol, False) for symbol in dict.fromkeys(changed)]
    seen = {step.symbol.id for step in level}
    tests: list[Test] = []
    while level:
        following: list[Test] = []
        for step in sorted(level, key=lambda s: (s.by_name, s.symbol.file, s.symbol.line)):
            if _is_test(graph, step.symbol):
                tests.append(step)
                if step.symbol.kind in CALLABLE_KINDS:
                    continue
            if len(seen) <= limit:
                for user, by_name in _users(graph, step, seen):
                    guessed = step.by_name or by_name
                    following.append(Test(user, step.depth + 1, step.symbol, step.origin, guessed))
        level = following
    return Selection(tests, len(seen) <= limit)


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
    return way + (" (by name alone)" if test.by_name else "")


def _is_test(graph: Graph, symbol: Symbol) -> bool:
    if not symbol.index:
        return _RUNNABLE_FILE.search(symbol.file) is not None
    if symbol.flags & LOCAL:
        return False
    if is_type(symbol):
        members = graph.children(symbol) if in_tests(graph, symbol) else ()
        return any(s.kind in CALLABLE_KINDS and _is_test(graph, s) for s in members)
    if symbol.kind not in CALLABLE_KINDS or not in_tests(graph, symbol):
        return False
    if _CASE_NAME.match(symbol.name):
        return True
    marks = graph.files[symbol.file].body.details[symbol.index].decorators
    return any(_CASE_MARK.search(graph.inspect(symbol.file).spelling(mark)) for mark in marks)


def _users(graph: Graph, step: Test, seen: set[int]) -> Iterator[tuple[Symbol, bool]]:
    """Those not yet seen, which are then marked."""
    symbol = step.symbol
    ids = _direct_users(graph, symbol)
    parent = graph.parent(symbol)
    if parent is not None and (symbol.flags & LOCAL or (not ids and _runs_unasked(graph, symbol))):
        ids.append(parent.id)
    for user in ids:
        if user not in seen:
            seen.add(user)
            yield graph.symbol(user), False
    if step.depth < 2 and len(graph.named(symbol.name)) <= _RARE:
        for path, numbers in sorted(graph.unresolved(symbol.name).items()):
            file = graph.files[path]
            for owner in (file.symbols[file.body.sites[number].owner] for number in numbers):
                if owner.id not in seen:
                    seen.add(owner.id)
                    yield owner, True


def _direct_users(graph: Graph, symbol: Symbol) -> list[int]:
    if not symbol.index:
        own = graph.files[symbol.file].symbols
        importers = (e.source for s in own for e in graph.incoming(s) if e.kind == IMPORTS)
        return [i for i in importers if graph.files[graph.symbol(i).file].is_test]
    kinds = (CALLS, REFERS, INHERITS)
    ids = [edge.source for edge in graph.incoming(symbol) if edge.kind in kinds]
    if symbol.kind in ("method", "property"):
        for base in ancestors(graph, symbol):
            uses = (edge.source for edge in graph.incoming(base) if edge.kind in kinds)
            ids += [i for i in uses if graph.symbol(i).name != symbol.name]
    return ids


def _runs_unasked(graph: Graph, symbol: Symbol) -> bool:
    """Whether the language or a framework may run what no code names: `__call__`, `setUp`."""
    parent = graph.parent(symbol)
    if parent is not None and is_type(parent):
        return (
            symbol.name.startswith("__")
            or in_tests(graph, symbol)
            or _has_library_base(graph, parent)
        )
    return in_tests(graph, symbol)


def _has_library_base(graph: Graph, symbol: Symbol) -> bool:
    return any(isinstance(base, str) for base in graph.inspect(symbol.file).ancestry(symbol))
