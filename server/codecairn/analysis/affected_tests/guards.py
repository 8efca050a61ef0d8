"""How far a call is from always running, judged by the branches around it."""

import re
from bisect import bisect_left
from collections import Counter

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.excerpts import is_separable, without
from codecairn.facts.files import File
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.index.graph import Graph
from codecairn.index.syntax import syntax_of, syntax_of_text

#: The doubt that a construct's body is entered.
_ENTERED = {Kind.CATCH: 3.0, Kind.CASE: 1.5, Kind.FUNCTION: 1.0, Kind.LOOP: 0.25}
_IF, _ELSE_IF, _ELSE = 1.25, 1.5, 1.0
#: A block given to a call is most often a loop's body.
_BLOCK = 0.25
_RAISED, _AFTER_RETURN = 2.0, 0.35
_ON_ERROR = re.compile(r"err != nil$")
#: What is absent is usually made on the spot, and an option is usually absent.
_ON_ABSENCE = re.compile(r" is None$|== (?:null|nil|undefined)\b")
_ABSENT = 0.5
#: Parsing one function of a file costs about as much as this many lines of the whole.
_LINES_A_PARSE = 100


class Guards:
    """Make one for each walk. It parses a function only for a place not asked about before."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known = derived(graph, _Known).by_file
        self._trees: dict[Symbol, tuple[Syntax, list[int]]] = {}
        self._asked: Counter[str] = Counter()

    def doubt(self, function: Symbol, line: int, column: int) -> float:
        """0 for a place that runs whenever its function does; each 1 halves the chance."""
        if line <= function.line:
            return 0
        known = self._known.setdefault(function.file, {})
        if (line, column) not in known:
            syntax, exits = self._tree(function)
            node, start = syntax.at(line, column), syntax.offset(function.line, function.column)
            doubt = sum(_doubt(*guard) for guard in node.guards() if guard[0].start > start)
            doubt += _RAISED * any(outer.kind == Kind.RAISE for outer in node.ancestors())
            earlier_exits = bisect_left(exits, node.start) - bisect_left(exits, start)
            known[line, column] = doubt + _AFTER_RETURN * earlier_exits
        return known[line, column]

    def _tree(self, function: Symbol) -> tuple[Syntax, list[int]]:
        """One that holds a function, with the offsets at which its returns and jumps end."""
        file = self._graph.files[function.file]
        self._asked[file.path] += function not in self._trees
        top = file.symbols[0]
        if top in self._trees or self._asked[file.path] * _LINES_A_PARSE > top.end_line:
            function = top
        if function not in self._trees:
            syntax = syntax_of(file) if function is top else _syntax_around(file, function)
            exits = sorted(node.end for node in syntax.of_kind(Kind.RETURN, Kind.JUMP))
            self._trees[function] = syntax, exits
        return self._trees[function]


class _Known(Derived):
    def __init__(self, graph: Graph) -> None:
        self.by_file: dict[str, dict[tuple[int, int], float]] = {}

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in paths:
            self.by_file.pop(path, None)
        return True


def _syntax_around(file: File, function: Symbol) -> Syntax:
    first, last = function.start_line, function.end_line
    others = (s for s in file.symbols if s.end_line < first or s.start_line > last)
    source = without(file, filter(is_separable, others))
    return syntax_of_text(file.language, source)


def _doubt(guard: Node, branch: Node) -> float:
    if guard.kind != Kind.IF:
        return _BLOCK if guard.role == "block" else _ENTERED.get(guard.kind, 0)
    if branch.role == "otherwise":
        return 0 if branch.kind == Kind.IF else _ELSE
    test = guard.child("test") or guard
    if _ON_ERROR.search(test.written):
        return _ENTERED[Kind.CATCH]
    if guard.role == "otherwise":
        return _ELSE_IF
    return _ABSENT if _ON_ABSENCE.search(test.written) else _IF
