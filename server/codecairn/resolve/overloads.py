"""Picks the overload that a call means."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeGuard

from codecairn.facts.arguments import misfit, parameter_for
from codecairn.facts.symbols import (
    DECLARATION,
    RECEIVER,
    REST,
    UNUSUAL,
    Symbol,
)
from codecairn.resolve.members import Ancestor, same_type, type_name
from codecairn.resolve.signatures import Arguments
from codecairn.resolve.spaces import is_library
from codecairn.resolve.values import (
    Instance,
    Library,
    Named,
    Signature,
    Value,
    Variable,
    alternatives,
    concrete,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_SAME, _SUBTYPE, _UNSURE, _MISMATCH = 6, 4, 1, -100


class Overloads:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules
        self._signatures = resolver.signatures

    def choose(self, function: Named, given: Arguments) -> tuple[Symbol, bool]:
        """The overload that a call means, and whether that is certain."""
        symbols = function.symbols
        if len(symbols) == 1:
            return symbols[0], True
        declared = [s for s in symbols if s.flags & DECLARATION]
        if not self._rules.overloads and not declared:
            return symbols[-1 if symbols[0].file == symbols[-1].file else 0], True
        candidates = list(symbols) if self._rules.overloads else declared
        fitting = [s for s in candidates if self.fits(function, s, given)]
        if self._rules.overloads and any(self._signatures.is_bound(function, s) for s in fitting):
            # An extension is called only if no member takes the arguments.
            members = (s for s in fitting if not s.flags & RECEIVER)
            fitting = [s for s in members if self._accepts(function, s, given)] or fitting
        if len(fitting) < 2:
            return (fitting or candidates)[0], bool(fitting) or not self._rules.overloads
        scores = [self._score(function, s, given) for s in fitting]
        best = [s for s, score in zip(fitting, scores, strict=True) if score == max(scores)]
        best = [s for s in best if not s.flags & UNUSUAL] or best
        if len(best) == 1 or not self._rules.overloads:
            return best[0], True
        for symbol in best:
            others = (s for s in best if s is not symbol)
            if all(self._is_narrower(function, symbol, other, given) for other in others):
                known = all(self._is_known(given.value(expr)) for expr in given.exprs)
                return symbol, known or all(self._signatures.alike(s, symbol) for s in best)
        return best[0], False

    def called(self, function: Named, given: Arguments) -> tuple[Symbol | None, bool]:
        """As `choose`, but None if the call is for an overload that a library's base has."""
        symbol, certain = self.choose(function, given)
        if not self._rules.overloads or symbol.kind == "constructor":
            return symbol, certain
        if self.is_operator(symbol):
            return symbol if self._is_operator_for(function, symbol, given) else None, certain
        lineage = self._resolver.members.ancestors(function.receiver)
        is_extension = self._signatures.is_bound(function, symbol)
        if not any(_from_library(a) if is_extension else type(a) is Library for a in lineage):
            return symbol, certain
        if self._score(function, symbol, given) >= _MISMATCH // 2:
            # The wrong number of arguments is also what a call has that an edit broke.
            return symbol, certain and self.fits(function, symbol, given)
        # A value of a library's type may have been narrowed to one of the project's, unseen by us.
        may_be_narrowed = any(type(given.value(expr)) is Library for expr in given.exprs)
        return symbol if may_be_narrowed and self.fits(function, symbol, given) else None, False

    def implementation(self, function: Named, symbol: Symbol) -> Symbol | None:
        """The definition behind a prototype or an overload's signature."""
        if not symbol.flags & DECLARATION:
            return symbol
        bodies = [s for s in function.symbols if not s.flags & DECLARATION]
        if self._rules.overloads:
            count = len(self._lookup.parameters(symbol))
            bodies = [s for s in bodies if len(self._lookup.parameters(s)) == count]
            bodies = [s for s in bodies if self._signatures.alike(s, symbol)] or bodies
        return bodies[0] if bodies else None

    def fits(self, function: Named, symbol: Symbol, given: Arguments) -> bool:
        if self._lookup.detail(symbol).parameters is None:
            return True
        return not misfit(
            self._signatures.parameters(function, symbol), len(given.exprs), given.keywords
        )

    def is_operator(self, symbol: Symbol) -> bool:
        prefix = self._rules.operator_prefix
        return bool(prefix) and symbol.name.startswith(prefix) and not symbol.name.isidentifier()

    def _is_operator_for(self, function: Named, symbol: Symbol, given: Arguments) -> bool:
        """Most uses of an operator mean the built-in one, so an operand must show otherwise."""
        if not self.fits(function, symbol, given):
            return False
        scores = list(self._scores(function, symbol, given))
        operands = (concrete(given.value(expr)) for expr in given.exprs)
        return min(scores, default=0) > _MISMATCH and (
            function.receiver is not None
            or any(
                score >= _SUBTYPE and type(operand) is Instance and not _from_library(operand)
                for score, operand in zip(scores, operands, strict=True)
            )
        )

    def _accepts(self, function: Named, symbol: Symbol, given: Arguments) -> bool:
        return all(score >= _UNSURE for score in self._scores(function, symbol, given))

    def _score(self, function: Named, symbol: Symbol, given: Arguments) -> int:
        takes_any = any(p.flags & REST for p in self._signatures.parameters(function, symbol))
        return sum(self._scores(function, symbol, given)) - takes_any

    def _scores(self, function: Named, symbol: Symbol, given: Arguments) -> Iterator[int]:
        """How well each argument suits its parameter."""
        parameters = self._signatures.parameters(function, symbol)
        for position, expr in enumerate(given.exprs):
            parameter = parameter_for(parameters, position, given.keywords)
            wanted = self._signatures.type_of(symbol, parameter) if parameter else None
            pairs = [(a, w) for a in alternatives(given.value(expr)) for w in alternatives(wanted)]
            if parameter and parameter.flags & REST and len(given.exprs) == len(parameters):
                # An array can stand for the whole list.
                pairs += [(a.arguments[0], w) for a, w in pairs if _has_arguments(a)]
            yield max((self._likeness(*pair) for pair in pairs), default=_UNSURE)

    def _is_narrower(self, function: Named, one: Symbol, other: Symbol, given: Arguments) -> bool:
        """Whether `other` takes all that `one` does, so that a call prefers `one`."""
        if one.flags & other.flags & RECEIVER and one.space != other.space:
            return False  # two extensions of one type are rivals, and neither overrides
        mine, theirs = (
            self._signatures.parameters(function, one),
            self._signatures.parameters(function, other),
        )
        for position in range(len(given.exprs)):
            narrow = concrete(self._signatures.wanted(function, one, given, position))
            wide = concrete(self._signatures.wanted(function, other, given, position))
            both = isinstance(narrow, Ancestor) and isinstance(wide, Ancestor)
            if both and self._likeness(narrow, wide) <= _UNSURE:
                return False
        return len(mine) <= len(theirs)

    def _is_known(self, value: Value) -> bool:
        return concrete(value) is not None and not getattr(value, "opaque", False)

    def _likeness(self, actual: Value, wanted: Value) -> int:
        is_unbounded = type(actual) is Variable and actual.bound is None
        actual, wanted = concrete(actual), concrete(wanted)
        if is_unbounded and isinstance(wanted, Ancestor):
            refuses = self._rules.converts("Object", type_name(wanted)) is False
            return _MISMATCH if refuses else _UNSURE
        if type(actual) in (Signature, Named):
            if (function := self._signatures.signature(wanted)) is not None:
                taken = len(actual.parameters) if type(actual) is Signature else -1
                return _SUBTYPE + (self._rules.overloads and taken == len(function.parameters))
            return _MISMATCH if type(wanted) is Instance else _UNSURE - 1
        if not isinstance(actual, Ancestor):
            return _UNSURE
        if getattr(actual, "opaque", False):
            # What a library returns is seldom of one of the project's types.
            return _UNSURE - (type(wanted) is Instance and not is_library(wanted.type))
        if not isinstance(wanted, Ancestor):
            return _UNSURE - (type(wanted) is Signature)
        lineage = list(self._resolver.members.ancestors(actual))
        for distance, ancestor in enumerate(lineage):
            if same_type(ancestor, wanted):
                held = zip(ancestor.arguments[:1], wanted.arguments, strict=False)
                if any(self._likeness(*pair) < 0 for pair in held):
                    return _UNSURE + 1
                return _SAME if distance == 0 else _SUBTYPE
        if not _from_library(wanted):
            return _MISMATCH
        converts = self._rules.converts(type_name(actual), type_name(wanted))
        if converts is None:
            return _UNSURE - (not any(type(a) is Library for a in lineage))
        return _SUBTYPE - 1 if converts else _MISMATCH


def _has_arguments(value: Value) -> TypeGuard[Ancestor]:
    return isinstance(value, Ancestor) and bool(value.arguments)


def _from_library(value: Ancestor) -> bool:
    return isinstance(value, Library) or is_library(value.type)
