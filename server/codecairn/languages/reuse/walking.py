"""Walks a file while noting its pieces, and copies the facts of those that have not changed."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

from msgspec.structs import astuple, replace
from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.symbols import EXTENDS, Detail, Facts, Parameter
from codecairn.languages.digests import LAYOUTS
from codecairn.languages.reuse.pieces import Outermost, Piece
from codecairn.languages.reuse.unchanged import Placed, Unchanged
from codecairn.languages.walk.walker import Handler, Walker, parts

_WITHOUT_NUMBERS = frozenset([op.String, op.Module, op.Null, op.Nothing])


def walk_pieces(
    w: Walker, root: Node, functions: Mapping[int, Outermost], unchanged: Unchanged | None
) -> list[Piece]:
    """`functions` are by their first byte."""
    pieces: list[Piece] = []
    copier = _Copier(w, unchanged.earlier) if unchanged else None
    runs = unchanged.runs if unchanged else {}

    def visit(usual: Handler[Walker], w: Walker, node: Node) -> None:
        start = node.start_byte
        if copier and start in runs:
            line = node.start_point[0] + 1
            for placed in runs[start]:
                line, start = line + w.source.count(b"\n", start, placed.start), placed.start
                pieces.append(copier.copy(placed, line))
        elif start not in functions:
            usual(w, node)
        elif piece := _walked(w, usual, functions[start]):
            pieces.append(piece)

    for kind in {function.node.kind_id for function in functions.values()}:
        w.handlers = {**w.handlers, kind: partial(visit, w.handlers[kind])}
    w.visit(root)
    return pieces


def _walked(w: Walker, handler: Handler[Walker], function: Outermost) -> Piece | None:
    symbols, sites, with_locals = len(w.symbols), len(w.sites), len(w.locals)
    w.make.asked.clear()
    w.reaches_out = False
    handler(w, function.node)
    if w.reaches_out:
        return None
    start, statements = function.node.start_byte, parts(function.body) or [function.body]
    return Piece(
        start,
        function.node.end_byte - start,
        function.depth,
        (statements[0].start_byte - start, statements[-1].start_byte - start),
        (symbols, len(w.symbols)),
        (sites, len(w.sites)),
        list(dict.fromkeys(w.make.asked)),
        dict(islice(reversed(w.locals.items()), len(w.locals) - with_locals)),
    )


class _Copier:
    """Adds earlier facts to a walker, with the numbers and lines that walking would give them."""

    def __init__(self, w: Walker, earlier: Facts) -> None:
        self._w = w
        self._symbols, self._body = earlier.head.symbols, earlier.body
        #: By earlier index, the present one.
        self._moved: dict[int, int] = {}
        #: By earlier number, the present one, or UNKNOWN until the term has been copied.
        self._numbers = [UNKNOWN] * len(earlier.body.terms)

    def copy(self, placed: Placed, line: int) -> Piece:
        """Gives the piece as it is now."""
        w, moved, piece = self._w, self._moved, placed.piece
        indexes = range(*piece.symbols)
        lines = line - self._symbols[indexes[0]].start_line
        self._place(indexes)
        numbers = self._copy_terms(piece.terms)
        self._copy_symbols(indexes, lines)
        sites = self._body.sites[slice(*piece.sites)]
        for site in sites:
            site.line += lines
            site.owner = moved[site.owner]
            if site.expr:
                site.expr = numbers[site.expr]
            if site.call:
                site.call, site.outer = numbers[site.call], numbers[site.outer]
        w.sites += sites
        piece.locals = {
            moved[index]: [{name: numbers[expr] for name, expr in s.items()} for s in scopes]
            for index, scopes in piece.locals.items()
        }
        w.locals |= piece.locals
        return replace(
            piece,
            start=placed.start,
            symbols=(len(w.symbols) - len(indexes), len(w.symbols)),
            sites=(len(w.sites) - len(sites), len(w.sites)),
            terms=list(map(numbers.__getitem__, piece.terms)),
        )

    def _place(self, indexes: range) -> None:
        """Give present indexes to a piece's symbols and to the types around it."""
        symbols, moved = self._w.symbols, self._moved
        moved.update(zip(indexes, range(len(symbols), len(symbols) + len(indexes)), strict=True))
        earlier, present = self._symbols[indexes[0]].parent, self._w.parent.index
        while earlier >= 0:
            if moved.setdefault(earlier, present) != present:
                # A type was split in two, so the terms that name it must be copied again.
                moved[earlier], self._numbers = present, [UNKNOWN] * len(self._numbers)
            earlier, present = self._symbols[earlier].parent, symbols[present].parent

    def _copy_terms(self, asked: list[Expr]) -> list[Expr]:
        """A term's operands were asked for before it, except for a placeholder's."""
        terms, numbers, make = self._body.terms, self._numbers, self._w.make
        number, waiting = make.term, []
        for expr in asked:
            if numbers[expr]:
                continue
            term = terms[expr]
            if type(term) is op.Attr:
                numbers[expr] = number(op.Attr(numbers[term.owner], term.name))
            elif type(term) is op.Call:
                arguments = tuple(map(numbers.__getitem__, term.arguments))
                numbers[expr] = number(op.Call(numbers[term.callee], arguments, term.keywords))
            elif type(term) in _WITHOUT_NUMBERS:
                numbers[expr] = number(term)
            elif type(term) is op.Same:
                numbers[expr] = make.placeholder()
                waiting.append((expr, term.value))
            else:
                numbers[expr] = number(self._renumbered(term))
        for expr, value in waiting:
            make.settle(numbers[expr], numbers[value])
        return numbers

    def _renumbered(self, term: Term) -> Term:
        fields: list[Any] = list(astuple(term))
        for at, annotation in enumerate(LAYOUTS[type(term)][1]):
            if annotation == "Expr":
                fields[at] = self._numbers[fields[at]]
            elif annotation == "Exprs":
                fields[at] = tuple(map(self._numbers.__getitem__, fields[at]))
            elif annotation == "SymbolIndex":
                fields[at] = self._moved[fields[at]]
        return type(term)(*fields)

    def _copy_symbols(self, indexes: range, lines: int) -> None:
        w, number = self._w, self._numbers.__getitem__
        for index in indexes:
            symbol, detail = self._symbols[index], self._body.details[index]
            symbol.index, symbol.parent = self._moved[index], self._moved[symbol.parent]
            symbol.line += lines
            symbol.start_line += lines
            symbol.end_line += lines
            symbol.flags &= ~EXTENDS  # the whole file decides that
            if symbol.qualified:
                around = w.symbols[symbol.parent].qualified
                own = symbol.qualified.rpartition(".")[2]
                symbol.qualified = f"{around}.{own}" if around else own
            parameters = detail.parameters and tuple(
                [Parameter(p.name, number(p.type), p.flags) for p in detail.parameters]
            )
            w.symbols.append(symbol)
            w.details.append(
                Detail(
                    number(detail.value),
                    number(detail.type),
                    parameters,
                    tuple(map(number, detail.bases)),
                    tuple(map(number, detail.decorators)),
                    detail.generics,
                )
            )
