"""From a cursor to definitions, and from a definition to its uses."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis.clients import clients_in
from codecairn.analysis.mentions.finding import mentions_of
from codecairn.analysis.navigation.spans import Lines, Span
from codecairn.analysis.navigation.usage import callers, is_called
from codecairn.analysis.search.query import search_symbols
from codecairn.base.errors import InvalidArgument, OutsideProject
from codecairn.facts import expressions as op
from codecairn.facts.edges import BY_NAME, OVERRIDE, Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, HIDDEN, Symbol
from codecairn.index.graph import Graph

_RECEIVER = re.compile(r"([\w$]+(?:\??\.[\w$]+)*)?(\??\.|->|::)$")
_LONGEST_RECEIVER = 200
_LONGEST_QUERY = 500


class Target(NamedTuple):
    """A name, and what it defines or refers to, surest first."""

    span: Span
    symbols: list[Symbol]


class Calls(NamedTuple):
    """The calls between a definition and one other."""

    other: Symbol
    sites: list[Span]


def target_at(lines: Lines, path: str, line: int, column: int) -> Target | None:
    graph = lines.graph
    file = graph.files[path]
    found: dict[Span, list[Symbol]] = {}
    for symbol in file.symbols:
        if symbol.line == line and not symbol.flags & HIDDEN:
            found.setdefault(lines.name_of(symbol), []).append(symbol)
    edges = [e for e in file.resolution.edges if e.line == line and e.site >= 0 and _is_named(e)]
    for edge in sorted(edges, key=lambda e: e.confidence):
        symbols = found.setdefault(lines.site_of(edge), [])
        if (symbol := graph.symbol(edge.target)) not in symbols:
            symbols.append(symbol)
    # Between two names that touch, the cursor is on the second.
    if under := [span for span in found if span.holds(line, column)]:
        span = max(under, key=lambda span: span.start)
        return Target(span, found[span])
    return _value_at(lines, file, line, column) or _request_at(graph, path, line, column)


def definition_around(file: File, line: int) -> Symbol:
    """On `self.total = 0` in a method, that is the method, not the field which the line defines."""
    symbol = file.enclosing(line)
    if is_called(symbol):
        return symbol
    bodies = [s for s in file.symbols if is_called(s) and s.spans(line)]
    inner = max(bodies, key=lambda each: each.start_line, default=symbol)
    return inner if inner.kind in (*CALLABLE_KINDS, "property") else symbol


def references(lines: Lines, symbol: Symbol, *, with_declaration: bool) -> list[Span]:
    """Every use that is known to mean it, and the calls that name a method which it overrides."""
    graph = lines.graph
    edges = (*graph.incoming(symbol), *(callers(graph, symbol) if symbol.index else ()))
    spans = {lines.site_of(edge) for edge in edges if edge.site >= 0 and edge.via != BY_NAME}
    spans.update(map(lines.site_of, clients_in(graph).edges_to(symbol)))
    spans.update(_unlinked_uses(lines, symbol))
    own = lines.name_of(symbol)
    return [own] * with_declaration + sorted(spans - {own})


def incoming_calls(lines: Lines, symbol: Symbol) -> list[Calls]:
    return _grouped(lines, ((edge.source, edge) for edge in callers(lines.graph, symbol)))


def outgoing_calls(lines: Lines, symbol: Symbol) -> list[Calls]:
    edges = (e for e in lines.graph.outgoing(symbol) if e.kind == CALLS and _is_named(e))
    return _grouped(lines, ((edge.target, edge) for edge in edges))


def outline(file: File) -> dict[int, list[Symbol]]:
    """By the index of each visible symbol, or 0 for the file, the ones shown directly under it."""
    under: dict[int, list[Symbol]] = {}
    for symbol in file.symbols[1:]:
        if symbol.flags & HIDDEN:
            continue
        parent = file.symbols[max(symbol.parent, 0)]
        while parent.index and (parent.flags & HIDDEN or not parent.spans(symbol.line)):
            parent = file.symbols[max(parent.parent, 0)]
        under.setdefault(parent.index, []).append(symbol)
    return under


def find_symbols(graph: Graph, root: Path, query: str, limit: int) -> list[Symbol]:
    """Best first. A picker opens with an empty query, and is given some to start from."""
    if not query.strip():
        return list(islice(graph.visible(), limit))
    try:
        return search_symbols(graph, root, query[:_LONGEST_QUERY], limit)
    except (InvalidArgument, OutsideProject):
        # A half-typed query can look like a path that leads nowhere.
        return []


def _request_at(graph: Graph, path: str, line: int, column: int) -> Target | None:
    """A URL, or a route's name, leads to the route's handler."""
    found: dict[Span, list[Symbol]] = {}
    for client, handler in clients_in(graph).on_lines(path, line, line):
        span = Span(path, line, client.request.column, client.request.end_column)
        if span.holds(line, column):
            found.setdefault(span, []).append(handler)
    return Target(*max(found.items(), key=lambda item: item[0])) if found else None


def _unlinked_uses(lines: Lines, symbol: Symbol) -> Iterator[Span]:
    """Reads and type annotations leave no edge: these are the mentions that lead to `symbol`."""
    for mention in mentions_of(lines.graph, symbol, thorough=True).found:
        path, line = mention.source.path, mention.place.line
        if mention.kind != "code" or path not in lines.graph.files:
            continue
        for found in re.finditer(re.escape(symbol.name.encode()), lines.text(path, line).encode()):
            target = target_at(lines, path, line, found.start())
            if target and symbol in target.symbols:
                yield target.span


def _grouped(lines: Lines, pairs: Iterable[tuple[int, Edge]]) -> list[Calls]:
    sites: dict[int, set[Span]] = {}
    for other, edge in pairs:
        sites.setdefault(other, set()).add(lines.site_of(edge))
    calls = [Calls(lines.graph.symbol(other), sorted(spans)) for other, spans in sites.items()]
    return sorted(calls, key=lambda each: each.sites[0])


def _is_named(edge: Edge) -> bool:
    """Whether the site names the target, rather than merely being able to reach it."""
    return edge.via not in (OVERRIDE, BY_NAME)


def _value_at(lines: Lines, file: File, line: int, column: int) -> Target | None:
    """Reading a variable or naming a type may leave no edge, so it is found by its text."""
    word = lines.word_at(file.path, line, column)
    if word is None:
        return None
    text = lines.text(file.path, line).encode()
    name = text[word.start : word.end].decode()
    before = text[: word.start].decode()[-_LONGEST_RECEIVER:]
    receiver = _RECEIVER.search(before)
    inspection = lines.graph.inspect(file.path)
    terms = file.body.terms
    symbols: set[Symbol | None] = set()
    for expr, term in enumerate(terms):
        if receiver is None:
            fits = type(term) is op.Name and term.name == name
        else:
            written = re.sub(r"^this\b", "self", receiver[1] or "").replace("?", "")
            fits = (
                type(term) is op.Attr
                and term.name == name
                and inspection.spelling(term.owner) == written
            )
        if fits and _may_be_on(file, terms, term, line):
            symbols.add(inspection.definition(expr))
    symbol = symbols.pop() if len(symbols) == 1 else None
    return Target(word, [symbol]) if symbol else None


def _may_be_on(file: File, terms: list[op.Term], term: op.Term, line: int) -> bool:
    """Whether an expression's first name was met in the scope that this line is in."""
    while type(term) is op.Attr:
        term = terms[term.owner]
    if type(term) is op.Self:
        return file.symbols[term.symbol].spans(line)
    if type(term) is not op.Name:
        return False
    scope = file.enclosing(line)
    # A signature or an initialiser is read in the scope around its definition.
    in_head = line <= scope.line or file.body.details[scope.index].parameters is None
    return max(term.context, 0) in (scope.index, scope.parent if in_head else scope.index)
