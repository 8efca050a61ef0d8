"""What a function takes, as its callers see it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from codecairn.facts.arguments import parameter_for
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    CLASS_RECEIVER,
    RECEIVER,
    STATIC,
    Parameter,
    Symbol,
)
from codecairn.resolve.members import Ancestor, same_type
from codecairn.resolve.spaces import ABSTRACTS, inner_space
from codecairn.resolve.values import (
    Class,
    Instance,
    Named,
    Signature,
    Value,
    alternatives,
    concrete,
    substitute,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


class Arguments(Struct, frozen=True):
    """A call's arguments. They are evaluated only if needed, which is seldom."""

    exprs: Sequence[int] = ()
    keywords: Sequence[str] = ()
    value: Callable[[int], Value] = lambda expr: None


NO_ARGUMENTS = Arguments()


class Signatures:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules

    def is_bound(self, function: Named, symbol: Symbol) -> bool:
        """Whether the receiver takes the place of the first parameter."""
        if not symbol.flags & RECEIVER or function.receiver is None:
            return False
        if symbol.flags & STATIC and function.owner:
            # An extension that is named as a member of its own class is given all its arguments.
            return inner_space(function.owner.type) != symbol.space
        return type(function.receiver) is not Class or bool(symbol.flags & CLASS_RECEIVER)

    def parameters(self, function: Named, symbol: Symbol) -> Sequence[Parameter]:
        parameters = self._lookup.parameters(symbol)
        return parameters[1:] if self.is_bound(function, symbol) else parameters

    def type_of(self, symbol: Symbol, parameter: Parameter) -> Value:
        if not parameter.type:
            return None
        question = (symbol, "type", parameter.type)
        return self._lookup.remember(question, self._resolver.evaluate, symbol, parameter.type)

    def wanted(self, function: Named, symbol: Symbol, given: Arguments, position: int) -> Value:
        """The type of the parameter that receives the argument at `position`."""
        parameter = parameter_for(self.parameters(function, symbol), position, given.keywords)
        return self.type_of(symbol, parameter) if parameter else None

    def signature(self, value: Value) -> Signature | None:
        """A value as a function type."""
        for option in alternatives(concrete(value)):
            option = concrete(option)
            if type(option) is Instance:
                option = self._resolver.calls.stand_in(option) or self._only_method(option)
            if type(option) is Signature:
                return option
            if type(option) is Class:
                return Signature((), option.instance)
            if type(option) is Named and option.symbols[0].kind in CALLABLE_KINDS:
                symbol = option.symbols[0]
                taken = tuple(self.type_of(symbol, p) for p in self.parameters(option, symbol))
                whole = Signature(taken, self._resolver.result(symbol))
                seen = substitute(whole, self._resolver.bindings(option))
                return seen if type(seen) is Signature else None
        return None

    def alike(self, one: Symbol, other: Symbol) -> bool:
        """Whether two functions take the same types, as an override and its original do."""
        mine, theirs = (self._lookup.parameters(s) for s in (one, other))
        if len(mine) != len(theirs):
            return False
        for a, b in zip(mine, theirs, strict=True):
            first, second = self.type_of(one, a), self.type_of(other, b)
            known = isinstance(first, Ancestor)
            if known and isinstance(second, Ancestor) and not same_type(first, second):
                return False
        return True

    def _only_method(self, instance: Instance) -> Value:
        if self._rules.functional_interfaces:
            for ancestor in self._resolver.members.ancestors(instance):
                if type(ancestor) is Instance:
                    abstract = self._lookup.members(inner_space(ancestor.type), ABSTRACTS)
                    if abstract:
                        is_only = len(abstract) == 1
                        return Named((abstract[0],), instance, ancestor) if is_only else None
        return None
