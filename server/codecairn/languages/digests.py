"""Position-free digests of symbols, by which an edit's effect on other files is judged."""

from hashlib import blake2b

from codecairn.model.expressions import OPERANDS, Expr, Term, operands
from codecairn.model.facts import Detail, Symbol
from codecairn.model.files import stable_hash


def seal(symbols: list[Symbol], details: list[Detail], terms: list[Term]) -> None:
    """Set each symbol's `key`, `shape` and `value`."""
    seen: dict[str, int] = {}
    for symbol in symbols:
        around = symbols[symbol.parent].key if symbol.parent >= 0 else 0
        identity = f"{around} {symbol.name} {symbol.kind}"
        seen[identity] = seen.get(identity, 0) + 1
        symbol.key = stable_hash(f"{identity} {seen[identity]}")
    digests = _Digests(symbols, terms)
    for symbol, detail in zip(symbols, details, strict=True):
        parameters = detail.parameters and [
            (p.name, digests.of(p.type), p.flags) for p in detail.parameters
        ]
        declared = [digests.of(e) for e in (detail.type, *detail.bases, *detail.decorators)]
        shape = (symbol.flags, parameters, len(detail.bases), declared, detail.generics)
        symbol.shape = _digest(shape)
        symbol.value = digests.of(detail.value)


class _Digests:
    def __init__(self, symbols: list[Symbol], terms: list[Term]) -> None:
        self._symbols = symbols
        self._terms = terms
        self._known: dict[Expr, int] = {0: 0}

    def of(self, expr: Expr) -> int:
        known = self._known
        stack = [] if expr in known else [(expr, False)]
        while stack:
            current, ready = stack.pop()
            term = self._terms[current]
            if ready:
                known[current] = _digest(self._without_positions(term))
            elif current not in known:
                known[current] = 1  # what a cycle through a forward reference sees
                stack.append((current, True))
                stack.extend((inner, False) for inner in operands(term) if inner not in known)
        return known[expr]

    def _without_positions(self, term: Term) -> list[object]:
        parts: list[object] = [term[0]]
        for form, operand in zip(OPERANDS[term[0]], term[1:], strict=True):
            if form == "e":
                parts.append(self._known[operand])
            elif form == "E":
                parts.append([self._known[inner] for inner in operand])
            else:
                parts.append(self._symbols[operand].key if form == "s" else operand)
        return parts


def _digest(value: object) -> int:
    return int.from_bytes(blake2b(repr(value).encode(), digest_size=4).digest())
