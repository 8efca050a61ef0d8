"""Who depends on a definition, counted as `code_impact` counts it."""

from typing import NamedTuple

from codecairn.analysis.impact.callers import Reach, Risk, callers_of, reach_of
from codecairn.analysis.impact.report import tests_reaching
from codecairn.facts.edges import Edge
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, Symbol
from codecairn.index.graph import Graph

_CALLED_KINDS = CALLABLE_KINDS | {"class", "struct", "property"}


class Usage(NamedTuple):
    callers: int
    #: Those that are likely uses.
    mentions: int
    tests: int
    risk: Risk


def is_called(symbol: Symbol) -> bool:
    return symbol.kind in _CALLED_KINDS and not symbol.flags & HIDDEN


def callers(graph: Graph, symbol: Symbol) -> list[Edge]:
    return callers_of(graph, symbol).edges


def tests_of(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """Nearest first."""
    return _tests(graph, reach_of(graph, symbol))


def usage_of(graph: Graph, symbol: Symbol) -> Usage:
    reach = reach_of(graph, symbol)
    return Usage(reach.callers.total, reach.mentions.likely, len(_tests(graph, reach)), reach.risk)


def _tests(graph: Graph, reach: Reach) -> list[Symbol]:
    steps = tests_reaching(graph, reach)
    return [test for step in steps for test in sorted(step, key=lambda s: (s.file, s.line))]
