"""Numbers by which the expressions of two versions of a file are compared, wherever they stand.

They come from `hash`, so they mean nothing to another process.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice

from msgspec.structs import astuple

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr, Term
from codecairn.facts.files import File, unpack_body
from codecairn.languages.digests import LAYOUTS, digest_of

#: A term that refers to a later one waits for the next pass. After these, it counts as circular.
_PASSES = 6


class Fingerprints:
    def __init__(self, file: File) -> None:
        #: Not `file.body`, which would keep every version of a run of edits.
        self.body = unpack_body(file.packed.body)
        self._symbols, self._terms = file.symbols, self.body.terms
        self._keys = [symbol.key for symbol in file.symbols]
        #: Those of the expressions that lead to no cycle, and so mean the same in any order.
        self.plain: dict[Expr, int] = {}
        waiting = list(enumerate(self._terms))
        for _ in range(_PASSES):
            waiting = self._pass(waiting)
        self._all = dict(self.plain) if waiting else self.plain

    def of(self, expr: Expr) -> int:
        known = self._all
        if expr not in known:
            count = len(known)
            whole = digest_of(expr, self._terms, self._symbols, known)
            # A term inside a cycle was numbered without the rest of the cycle, which it rests on.
            for inner in list(islice(reversed(known), len(known) - count)):
                known[inner] = hash((known[inner], whole))
        return known[expr]

    def _pass(self, terms: list[tuple[Expr, Term]]) -> list[tuple[Expr, Term]]:
        """Returns the terms with an operand that has no number yet."""
        known, keys, left = self.plain, self._keys, []
        number = known.__getitem__
        for expr, term in terms:
            try:
                if type(term) is op.Attr:
                    known[expr] = hash((known[term.owner], term.name))
                elif type(term) is op.Call:
                    given = map(number, term.arguments)
                    known[expr] = hash((term.keywords, known[term.callee], *given))
                elif type(term) is op.String:
                    known[expr] = hash(term.text)
                elif type(term) is op.Name:
                    known[expr] = hash((term.name, keys[term.context]))
                elif type(term) is op.Library:
                    known[expr] = hash((op.Library, term.name, *map(number, term.arguments)))
                else:
                    known[expr] = hash((type(term), *self._operands(term, number)))
            except KeyError:
                left.append((expr, term))
        return left

    def _operands(self, term: Term, number: Callable[[Expr], int]) -> list[object]:
        found: list[object] = []
        for field, operand in zip(LAYOUTS[type(term)][1], astuple(term), strict=True):
            if field == "Expr":
                found.append(number(operand))
            elif field == "Exprs":
                found.append(hash(tuple(map(number, operand))))
            elif field == "SymbolIndex":
                found.append(self._keys[operand])
            else:
                found.append(repr(operand))  # as `hash` does not tell -1 from -2
        return found


@lru_cache(maxsize=4)
def fingerprints(file: File) -> Fingerprints:
    """An edit needs those of both versions three times over."""
    return Fingerprints(file)
