"""Which definitions are tests, as the runner of their language sees them."""

import re
from collections.abc import Sequence

from codecairn.analysis.impact.dispatch import ancestors
from codecairn.analysis.roles import in_tests
from codecairn.ecosystems.registry import style_of_tests
from codecairn.ecosystems.testing import TestStyle
from codecairn.facts.symbols import CALLABLE_KINDS, INHERITS, LOCAL, Symbol, is_type
from codecairn.index.graph import Graph


def style_for(graph: Graph, symbol: Symbol) -> TestStyle:
    return style_of_tests(graph.files[symbol.file].language)


def is_test(graph: Graph, symbol: Symbol) -> bool:
    """Whether a runner can be asked for this function, class or file by name."""
    if not symbol.index:
        return _is_test_file(graph, symbol)
    if symbol.flags & LOCAL or not in_tests(graph, symbol):
        return False
    if is_type(symbol):
        return _has_cases(graph, symbol) and _is_suite(graph, symbol)
    owner = graph.parent(symbol)
    return is_case(graph, symbol) and (not (owner and is_type(owner)) or _is_suite(graph, owner))


def is_case(graph: Graph, symbol: Symbol) -> bool:
    """Whether it is written as a test. One in a mixin or abstract class runs only in subclasses."""
    if symbol.kind not in CALLABLE_KINDS or symbol.flags & LOCAL or not in_tests(graph, symbol):
        return False
    return style_for(graph, symbol).is_case(_Definition(graph, symbol))


def suites_in(graph: Graph, path: str) -> list[Symbol]:
    return [s for s in graph.files[path].symbols if is_type(s) and is_test(graph, s)]


def _is_test_file(graph: Graph, top: Symbol) -> bool:
    file, style = graph.files[top.file], style_for(graph, top)
    if re.search(style.files, file.path):
        # A file may be named like a test and hold only a base for others.
        types = (s for s in file.symbols if is_type(s) and _Definition(graph, s).is_extended)
        is_base = any(_has_cases(graph, s) for s in types)
        return not is_base or any(is_test(graph, s) for s in file.symbols[1:])
    may_have_blocks = file.is_test and bool(style.blocks)
    return may_have_blocks and any(site.name in style.blocks for site in file.body.sites)


def _has_cases(graph: Graph, suite: Symbol) -> bool:
    """Its own or inherited."""
    lineage = (kin for kin in (suite, *ancestors(graph, suite)) if in_tests(graph, kin))
    return any(is_case(graph, member) for kin in lineage for member in graph.children(kin))


def _is_suite(graph: Graph, suite: Symbol) -> bool:
    return style_for(graph, suite).is_suite(_Definition(graph, suite))


class _Definition:
    """Answers `ecosystems.testing.Definition` from the graph."""

    def __init__(self, graph: Graph, symbol: Symbol) -> None:
        self._graph, self._symbol = graph, symbol
        self.name, self.path, self.signature = symbol.name, symbol.file, symbol.signature
        self.is_method = symbol.kind == "method"

    @property
    def is_extended(self) -> bool:
        return any(edge.kind == INHERITS for edge in self._graph.incoming(self._symbol))

    @property
    def marks(self) -> Sequence[str]:
        marks = self._graph.files[self.path].declarations.details[self._symbol.index].decorators
        return [self._graph.inspect(self.path).spelling(mark) for mark in marks]

    @property
    def library_bases(self) -> Sequence[str]:
        owner = self._symbol if is_type(self._symbol) else self._graph.parent(self._symbol)
        if owner is None or not is_type(owner):
            return ()
        return [
            base for base in self._graph.inspect(self.path).ancestry(owner) if type(base) is str
        ]
