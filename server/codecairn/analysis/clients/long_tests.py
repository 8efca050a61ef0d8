"""The part of a long file of tests that must be read to find the requests for one route."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable

from codecairn.analysis.excerpts import is_separable, without
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, CALLABLE_KINDS, LOCAL, VALUE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Syntax
from codecairn.index.graph import Graph
from codecairn.index.syntax import syntax_of_text


def definitions_around(graph: Graph, file: File, lines: Iterable[int]) -> list[Symbol]:
    """Those around the lines, and those that may get a URL from them. Empty for the whole file."""
    found = list(dict.fromkeys(map(file.enclosing, sorted(lines))))
    seen = set(found)
    for symbol in found:
        if not symbol.index:
            return []
        users = [graph.symbol(edge.source) for edge in graph.incoming(symbol)]
        parent = file.symbols[symbol.parent]
        if symbol.flags & LOCAL or (symbol.kind in VALUE_KINDS and parent.index):
            users.append(parent)
        for user in users:
            # A class that is only named, as where a test is registered, hands nothing on.
            if user.file == file.path and user not in seen and (user.index or not is_type(symbol)):
                seen.add(user)
                found.append(user)
    return [symbol for symbol in found if not _is_within(file, symbol, seen)]


def syntax_for(graph: Graph, file: File, wanted: Collection[Symbol]) -> Syntax:
    """A tree without the other tests. What they could call or read stays in it."""
    needed = sorted(s.line for s in (*wanted, *(s for s in file.symbols if s.flags & ASSIGNED)))
    firsts = {s.parent: s for s in reversed(file.symbols) if s.kind in CALLABLE_KINDS}
    idle = (
        symbol
        for symbol in file.symbols
        if symbol.kind in CALLABLE_KINDS and symbol.name.startswith(("test", "Test"))
        # A class with no member left may not parse.
        if is_separable(symbol) and firsts[symbol.parent] is not symbol
        if bisect_left(needed, symbol.start_line) == bisect_right(needed, symbol.end_line)
        if not graph.incoming(symbol) and not _is_within(file, symbol, wanted)
    )
    return syntax_of_text(file.language, without(file, idle, keep_offsets=True))


def _is_within(file: File, symbol: Symbol, others: Collection[Symbol]) -> bool:
    while symbol.parent > 0:
        outer = file.symbols[symbol.parent]
        if outer in others and outer.spans(symbol.line):
            return True
        symbol = outer
    return False
