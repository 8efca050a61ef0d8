"""Position-free digests of symbols, by which an edit's effect on other files is judged.

They are built with `hash`, which for tuples of numbers is the same in every process of one
version of Python. The saved index is stamped with that version.
"""

from typing import get_args
from zlib import crc32

from msgspec.structs import astuple

from codecairn.facts.expressions import Expr, Term
from codecairn.facts.files import ID_MASK
from codecairn.facts.symbols import Detail, Symbol

_DIGEST_MASK = (1 << 32) - 1
_IN_PROGRESS = 1  # what a cycle through a forward reference sees
#: For each kind of term, its tag and the annotation of each of its fields.
LAYOUTS = {
    kind: (kind.__struct_config__.tag, tuple(kind.__annotations__.values()))
    for kind in get_args(Term)
}


def seal(symbols: list[Symbol], details: list[Detail], terms: list[Term], first: int = 0) -> None:
    """Set each symbol's `key` and `shape`. Those before `first` have theirs."""
    taken: dict[int, int] = {}
    sealed = {symbol.key for symbol in symbols[:first]}
    for symbol in symbols[first:]:
        around = symbols[symbol.parent].key if symbol.parent >= 0 else 0
        identity = hash((around, crc32(symbol.name.encode()), crc32(symbol.kind.encode())))
        twins = taken.get(identity, 0) + 1
        while (key := hash((identity, twins)) & ID_MASK) in sealed:
            twins += 1
        symbol.key, taken[identity] = key, twins
    known = {0: 0}
    for symbol, detail in zip(symbols[first:], details[first:], strict=True):
        declared = detail.type and digest_of(detail.type, terms, symbols, known)
        shape = [symbol.flags, declared, detail.parameters is None, len(detail.bases)]
        for parameter in detail.parameters or ():
            typed = parameter.type and digest_of(parameter.type, terms, symbols, known)
            shape += (crc32(parameter.name.encode()), typed, parameter.flags)
        if detail.bases or detail.decorators or detail.generics:
            shape += (
                digest_of(e, terms, symbols, known) for e in (*detail.bases, *detail.decorators)
            )
            shape.append(crc32(" ".join(detail.generics).encode()))
        symbol.shape = hash(tuple(shape)) & _DIGEST_MASK


def digest_of(expr: Expr, terms: list[Term], symbols: list[Symbol], known: dict[Expr, int]) -> int:
    """The digest of an expression. `known` holds those worked out so far, and gains more."""
    stack = [] if expr in known else [expr]
    while stack:
        current = stack[-1]
        term = terms[current]
        known.setdefault(current, _IN_PROGRESS)
        height = len(stack)
        tag, annotations = LAYOUTS[type(term)]
        parts = [tag]
        for annotation, operand in zip(annotations, astuple(term), strict=False):
            if annotation == "str":
                parts.append(crc32(operand.encode()))
            elif annotation == "SymbolIndex":
                parts.append(symbols[operand].key)
            elif annotation != "Expr" and annotation != "Exprs":
                parts.append(crc32(repr(operand).encode()))
            else:
                for inner in operand if annotation == "Exprs" else (operand,):
                    if inner in known:
                        parts.append(known[inner])
                    else:
                        stack.append(inner)
        if len(stack) == height:
            known[stack.pop()] = hash(tuple(parts))
    return known[expr]
