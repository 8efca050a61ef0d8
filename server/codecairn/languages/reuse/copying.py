"""Adds a piece's earlier facts to a walker, with the numbers that walking it would give them."""

from typing import Any

from msgspec.structs import astuple

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.symbols import EXTENDS, Facts, Parameter
from codecairn.languages.digests import LAYOUTS
from codecairn.languages.reuse.pieces import Piece
from codecairn.languages.reuse.unchanged import Placed
from codecairn.languages.walk.walker import Walker

_WITHOUT_NUMBERS = frozenset([op.String, op.Module, op.Null, op.Nothing])


class Copier:
    """It changes the earlier symbols, details and sites in place, so a piece is copied once."""

    def __init__(self, w: Walker, earlier: Facts) -> None:
        self._w = w
        self._symbols, self._body, self._locals = earlier.head.symbols, earlier.body, earlier.locals
        #: By earlier index, the present one.
        self._moved: dict[int, int] = {}
        #: By earlier number, the present one, or UNKNOWN until the term has been copied.
        self._numbers = [UNKNOWN] * len(earlier.body.terms)

    def copy(self, placed: Placed, line: int) -> Piece:
        """Add the facts of a piece that now starts on `line`. Gives the piece as it is now."""
        w, moved, piece = self._w, self._moved, placed.piece
        indexes, asked = range(*piece.symbols), len(w.make.asked)
        lines = line - self._symbols[indexes[0]].start_line
        self._place(indexes)
        numbers = self._copy_terms(piece.terms)
        more_symbols, more_sites = len(w.symbols) - indexes[0], len(w.sites) - piece.sites[0]
        now = self._now(piece, placed.shift, more_symbols, more_sites)
        w.make.asked[asked:] = now.terms
        self._copy_symbols(indexes, lines)
        sites = self._body.sites[slice(*piece.sites)]
        for site in sites:
            site.line += lines
            site.owner = moved[site.owner]
            site.expr = numbers[site.expr]
            if site.call:
                site.call, site.outer = numbers[site.call], numbers[site.outer]
        w.sites += sites
        return now

    def _now(self, piece: Piece, shift: int, symbols: int, sites: int) -> Piece:
        """The piece, moved on by so many bytes, symbols and sites."""
        return Piece(
            piece.start + shift,
            piece.end + shift,
            piece.depth,
            (piece.gap[0] + shift, piece.gap[1] + shift),
            (piece.symbols[0] + symbols, piece.symbols[1] + symbols),
            (piece.sites[0] + sites, piece.sites[1] + sites),
            list(map(self._numbers.__getitem__, piece.terms)),
            [self._now(inner, shift, symbols, sites) for inner in piece.inner],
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
            detail.value, detail.type = number(detail.value), number(detail.type)
            if detail.bases or detail.decorators:
                detail.bases = tuple(map(number, detail.bases))
                detail.decorators = tuple(map(number, detail.decorators))
            if detail.parameters and any(p.type for p in detail.parameters):
                typed = (Parameter(p.name, number(p.type), p.flags) for p in detail.parameters)
                detail.parameters = tuple(typed)
            w.symbols.append(symbol)
            w.details.append(detail)
            if (scopes := self._locals.get(index)) is not None:
                w.locals[symbol.index] = [{n: number(e) for n, e in s.items()} for s in scopes]
