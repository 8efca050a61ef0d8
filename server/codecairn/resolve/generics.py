"""Infers type arguments from a call's receiver and arguments."""

from collections.abc import Container
from typing import TYPE_CHECKING

from codecairn.facts.arguments import parameter_for
from codecairn.facts.symbols import (
    REST,
    Symbol,
)
from codecairn.resolve.members import Ancestor, same_type, type_name
from codecairn.resolve.records import matching_members
from codecairn.resolve.signatures import Arguments
from codecairn.resolve.spaces import inner_space
from codecairn.resolve.values import (
    SELF,
    Class,
    Instance,
    Named,
    Record,
    Several,
    Signature,
    Value,
    Variable,
    alternatives,
    concrete,
    is_open,
    passed,
    substitute,
    unite,
    variables_in,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


class Generics:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules
        self._signatures = resolver.signatures

    def result(self, function: Named, symbol: Symbol, given: Arguments, result: Value) -> Value:
        """A function's result for one call. Arguments that have no bearing on it are not read."""
        names = variables_in(result)
        if names == {SELF}:
            return substitute(result, self._resolver.bindings(self._declaring(function, symbol)))
        return substitute(result, self.infer(function, symbol, given, names))

    def infer(
        self, function: Named, symbol: Symbol, given: Arguments, needed: Container[str] = ()
    ) -> dict[str, Value]:
        """What untyped parameters are given is included only if it is `needed`."""
        found = dict(self._resolver.bindings(self._declaring(function, symbol)))
        for shadowed in self._lookup.detail(symbol).generics:
            found.pop(shadowed, None)
        if function.applied:
            found.update(zip(self._lookup.detail(symbol).generics, function.applied, strict=False))
        parameters = self._signatures.parameters(function, symbol)
        if self._signatures.is_bound(function, symbol) and (
            every := self._lookup.parameters(symbol)
        ):
            self.unify(self._signatures.type_of(symbol, every[0]), function.receiver, found)
        untyped = not self._lookup.detail(symbol).type
        if untyped:
            # What other calls pass says nothing of this call's result.
            found.update((passed(symbol, p.name).name, None) for p in parameters if not p.type)
        for position, expr in enumerate(given.exprs):
            parameter = parameter_for(parameters, position, given.keywords)
            if parameter is None or not expr:
                continue
            if not parameter.type:
                name = passed(symbol, parameter.name).name
                if untyped and name in needed and not parameter.flags & REST:
                    found[name] = given.value(expr)
            elif is_open(wanted := self._signatures.type_of(symbol, parameter)):
                self.unify(wanted, given.value(expr), found)
        return found

    def unify(
        self, pattern: Value, actual: Value, found: dict[str, Value], *, anew: bool = False
    ) -> None:
        """Bind the type variables in `pattern` to the matching parts of `actual`."""
        if pattern is None or actual is None:
            return
        if type(pattern) is Variable:
            if pattern.name != SELF and (anew or found.get(pattern.name) is None):
                found[pattern.name] = actual
                if self._rules.impls and is_open(pattern.bound):
                    # `F: Fn() -> R` also says what R is.
                    self.unify(pattern.bound, actual, found)
        elif type(pattern) is Several:
            # In `T | list[T]`, a list should match the list.
            for item in sorted(pattern.items, key=lambda item: type(item) is Variable):
                self.unify(item, actual, found)
        elif type(pattern) is Class:
            if (made := self._resolver.instance_of(actual)) is not None:
                self.unify(pattern.instance, made, found)
        elif type(pattern) is Signature:
            if (function := self._signatures.signature(actual)) is not None:
                self.unify(pattern.result, function.result, found)
                for mine, theirs in zip(pattern.parameters, function.parameters, strict=False):
                    self.unify(mine, theirs, found)
        elif isinstance(pattern, Ancestor) and pattern.arguments:
            self._unify_arguments(pattern, actual, found, anew)
        if type(pattern) is Record or (type(actual) is Record and is_open(pattern)):
            for mine, theirs in matching_members(self._resolver, pattern, actual):
                self.unify(mine, theirs, found)

    def _unify_arguments(
        self, pattern: Ancestor, actual: Value, found: dict[str, Value], anew: bool
    ) -> None:
        for option in alternatives(concrete(actual)):
            if type(option) in (Signature, Named, Class):
                self.unify(self._open_signature(pattern), option, found)
                return
            for ancestor in self._resolver.members.ancestors(option):
                if same_type(ancestor, pattern):
                    doubted = actual.via if type(actual) is Several else 0
                    for mine, theirs in zip(pattern.arguments, ancestor.arguments, strict=False):
                        self.unify(mine, unite((theirs,), doubted), found, anew=anew)
                    return
        if len(pattern.arguments) == 1 and type_name(pattern).startswith(("Itera", "Array")):
            self.unify(pattern.arguments[0], self._resolver.containers.element(actual), found)

    def _open_signature(self, pattern: Ancestor) -> Value:
        return self._signatures.signature(pattern) if type(pattern) is Instance else None

    def _declaring(self, function: Named, symbol: Symbol) -> Named:
        """An overload may come from further up the lineage, with other type parameters."""
        if symbol.space == function.symbols[0].space:
            return Named((symbol,), function.receiver, function.owner)
        for ancestor in self._resolver.members.ancestors(function.receiver):
            if type(ancestor) is Instance and inner_space(ancestor.type) == symbol.space:
                return Named((symbol,), function.receiver, ancestor)
        return Named((symbol,), function.receiver, function.owner)
