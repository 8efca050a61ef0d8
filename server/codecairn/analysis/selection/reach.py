"""Walks backward from changed definitions to the tests that reach them, nearest first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.dispatch import ancestors
from codecairn.analysis.roles import in_tests
from codecairn.analysis.rows import located
from codecairn.analysis.selection.guards import Guards
from codecairn.index.graph import Graph
from codecairn.model import expressions as op
from codecairn.model.edges import Edge
from codecairn.model.facts import (
    CALLABLE_KINDS,
    CALLS,
    IMPORTS,
    INHERITS,
    LOCAL,
    REFERS,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.model.results import SymbolRow
from codecairn.resolve.tables import rules_of

_CASE_NAME = re.compile(r"test|Test|Fuzz|Example|Benchmark")
_CASE_MARK = re.compile(r"(?:[Tt]est\w*|Fact|Theory|rstest|quickcheck)(?:\(\))?$")
_RUNNABLE_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*[._-](?:test|spec)\.\w+|__tests__/.*)$")
#: A call on something unknown is followed only if this few definitions have its name.
_RARE = 3
#: How many steps a quick search takes.
NEAR = 3
#: A definition with more uses than this leads to most of a suite. A way is followed through one
#: only if it has little doubt.
_HUB = 30
_MOST_DOUBT = 1
_PASSED_ON = 1
_GUESSED = 2
_VARIABLES = ("variable", "constant")
_ALWAYS_RUN = ("__get__", "__set__", "__set_name__", "__init_subclass__", "__post_init__")
_MEMBERS = ("method", "property")
_USES = (CALLS, REFERS, INHERITS)


class Test(NamedTuple):
    """A test function; or a class or file of tests, where its shared code is what reaches."""

    symbol: Symbol
    depth: int
    #: What it uses directly on the way, and the changed definition at the end of that way.
    through: Symbol
    origin: Symbol
    by_name: bool = False
    #: How unlikely the way is to be taken: the sum over its guarded calls and its guesses.
    doubt: int = 0
    #: Every step so far is a call, so running this symbol may run the changed code.
    is_called: bool = True


class TestRow(SymbolRow, frozen=True, kw_only=True):
    """A test that reaches the changed code in `depth` steps."""

    depth: int
    reason: str


class Selection(NamedTuple):
    tests: list[Test]
    #: False if the walk stopped at its limit, with further tests not reached.
    complete: bool


def tests_for(
    graph: Graph, changed: Iterable[Symbol], limit: int, *, near_only: bool = False
) -> Selection:
    """`limit` bounds how many definitions are visited. `near_only` is much quicker."""
    guards = None if near_only else Guards(graph)
    level = [Test(symbol, 0, symbol, symbol) for symbol in dict.fromkeys(changed)]
    least = {step.symbol.id: 0 for step in level}
    tests: dict[int, Test] = {}
    while level:
        following: dict[int, Test] = {}
        for step in sorted(level, key=lambda s: (s.by_name, s.symbol.file, s.symbol.line)):
            if _is_test(graph, step.symbol):
                tests.setdefault(step.symbol.id, step)
                if step.symbol.kind in CALLABLE_KINDS:
                    continue
            if len(least) > limit or (near_only and step.depth >= NEAR):
                continue
            for user in _next_steps(graph, step, guards):
                if user.doubt < least.get(user.symbol.id, user.doubt + 1):
                    least[user.symbol.id] = user.doubt
                    following[user.symbol.id] = user
        level = list(following.values())
    return Selection(list(tests.values()), len(least) <= limit)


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


def _next_steps(graph: Graph, step: Test, guards: Guards | None) -> Iterator[Test]:
    symbol = step.symbol

    def onward(user: Symbol, doubt: int, *, called: bool = False, by_name: bool = False) -> Test:
        marks = (by_name or step.by_name, step.doubt + doubt, called and step.is_called)
        return Test(user, step.depth + 1, symbol, step.origin, *marks)

    def guarded(user: Symbol, line: int) -> int:
        return guards.doubt(user, line) if guards and not in_tests(graph, user) else 0

    uses = _uses(graph, symbol)
    if step.doubt > _MOST_DOUBT and len(uses) > _HUB:
        return
    if not symbol.index and (step.doubt or not step.is_called):
        return
    for edge in uses:
        user = graph.symbol(edge.source)
        is_passed = edge.kind == REFERS and symbol.kind in CALLABLE_KINDS
        is_passed = is_passed and not in_tests(graph, symbol)
        yield onward(user, guarded(user, edge.line) + is_passed * _PASSED_ON, called=not is_passed)
        # An initialiser at the top level runs when its file is imported.
        if edge.kind == CALLS and step.is_called and user.kind in _VARIABLES and not user.parent:
            yield onward(graph.files[user.file].symbols[0], 0, called=True)
    parent = graph.parent(symbol)
    if parent and (doubt := _unasked(graph, symbol, parent, uses)) is not None:
        yield onward(parent, doubt)
    if len(graph.named(symbol.name)) <= _RARE:
        for path, numbers in sorted(graph.unresolved(symbol.name).items()):
            file = graph.files[path]
            for site in (file.body.sites[number] for number in numbers):
                user = file.symbols[site.owner]
                yield onward(user, guarded(user, site.line) + _PASSED_ON, by_name=True)


def _uses(graph: Graph, symbol: Symbol) -> list[Edge]:
    if not symbol.index:
        symbols = graph.files[symbol.file].symbols
        return [edge for s in symbols for edge in graph.incoming(s) if edge.kind == IMPORTS]
    forms = [symbol]
    if symbol.kind == "property":  # its getter and its setter are used through one name
        forms = [s for s in graph.named(symbol.name) if s.space == symbol.space]
    edges = [edge for form in forms for edge in graph.incoming(form) if edge.kind in _USES]
    for base in ancestors(graph, symbol) if symbol.kind in _MEMBERS else ():
        above = (edge for edge in graph.incoming(base) if edge.kind in _USES)
        edges += [edge for edge in above if graph.symbol(edge.source).name != symbol.name]
    return edges


def _unasked(graph: Graph, symbol: Symbol, parent: Symbol, uses: list[Edge]) -> int | None:
    """The doubt that whoever uses its parent runs a symbol without naming it, if they may."""
    if in_tests(graph, symbol):
        return 0 if symbol.flags & LOCAL or not uses else None
    if symbol.flags & LOCAL:
        return _GUESSED
    if not is_type(parent) or symbol.kind not in _MEMBERS:
        return None
    file = graph.files[symbol.file]
    if symbol.name in (rules_of(file).call_member, *_ALWAYS_RUN):
        return 0
    # A library's base calls the methods that replace its own, which often pass the call on.
    if any(site.owner == symbol.index and site.name == symbol.name for site in file.body.sites):
        bases = graph.inspect(file.path).ancestry(parent)
        if any(isinstance(base, str) for base in bases) and not ancestors(graph, symbol):
            return 0
    only_tested = all(in_tests(graph, graph.symbol(edge.source)) for edge in uses)
    if only_tested and not symbol.name.startswith("_") and _is_lent(graph, parent):
        return 0
    return None if uses else _GUESSED


def _is_lent(graph: Graph, symbol: Symbol, room: int = 2) -> bool:
    """Whether a stored instance of a type is handed to a library, which may call any method."""
    for edge in graph.incoming(symbol)[:_HUB]:
        user = graph.symbol(edge.source)
        if in_tests(graph, user) or edge.kind not in (CALLS, REFERS) or edge.site < 0:
            continue
        if room and user.kind in VALUE_KINDS and _is_lent(graph, user, room - 1):
            return True
        body = graph.files[user.file].body
        lent = body.sites[edge.site].expr
        terms = body.terms if symbol.kind in VALUE_KINDS else ()
        takers = (term[1] for term in terms if term[0] == op.CALL and lent in term[2])
        if any("." in graph.inspect(user.file).library_name(taker) for taker in takers):
            return True
    return False
