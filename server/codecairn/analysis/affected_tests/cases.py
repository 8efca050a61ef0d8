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


class Cases:
    """Make one for each question: it remembers what it has worked out."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._cases: dict[Symbol, bool] = {}
        self._suites: dict[Symbol, bool] = {}
        self._holders: dict[Symbol, bool] = {}

    def is_test(self, symbol: Symbol) -> bool:
        """Whether a runner can be asked for this function, class or file by name."""
        if not symbol.index:
            return self._is_test_file(symbol)
        if symbol.flags & LOCAL or not in_tests(self._graph, symbol):
            return False
        if is_type(symbol):
            return self._has_cases(symbol) and self._is_suite(symbol)
        owner = self._graph.parent(symbol)
        return self.is_case(symbol) and (not (owner and is_type(owner)) or self._is_suite(owner))

    def is_case(self, symbol: Symbol) -> bool:
        """Whether it is written as a test. One in a mixin or abstract class runs in subclasses."""
        graph = self._graph
        if symbol.kind not in CALLABLE_KINDS or symbol.flags & LOCAL or not in_tests(graph, symbol):
            return False
        if symbol not in self._cases:
            self._cases[symbol] = style_for(graph, symbol).is_case(_Definition(graph, symbol))
        return self._cases[symbol]

    def suites_in(self, path: str) -> list[Symbol]:
        return [s for s in self._graph.files[path].symbols if is_type(s) and self.is_test(s)]

    def _is_test_file(self, top: Symbol) -> bool:
        graph = self._graph
        file, style = graph.files[top.file], style_for(graph, top)
        if re.search(style.files, file.path):
            # A file may be named like a test and hold only a base for others.
            types = (s for s in file.symbols if is_type(s) and _Definition(graph, s).is_extended)
            return not any(map(self._has_cases, types)) or any(map(self.is_test, file.symbols[1:]))
        may_have_blocks = file.is_test and bool(style.blocks)
        return may_have_blocks and any(site.name in style.blocks for site in file.body.sites)

    def _has_cases(self, suite: Symbol) -> bool:
        """Its own or inherited."""
        return self._holds_cases(suite) or any(
            map(self._holds_cases, ancestors(self._graph, suite))
        )

    def _holds_cases(self, owner: Symbol) -> bool:
        if owner not in self._holders:
            members = self._graph.children(owner)
            self._holders[owner] = in_tests(self._graph, owner) and any(map(self.is_case, members))
        return self._holders[owner]

    def _is_suite(self, suite: Symbol) -> bool:
        if suite not in self._suites:
            style = style_for(self._graph, suite)
            self._suites[suite] = style.is_suite(_Definition(self._graph, suite))
        return self._suites[suite]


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
