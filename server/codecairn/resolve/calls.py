"""What a call gives, and what it expects of an argument."""

from typing import TYPE_CHECKING

from codecairn.facts.edges import INFERRED, STORED
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    LOCAL,
    STATIC,
    Symbol,
    is_type,
)
from codecairn.resolve.members import type_kind
from codecairn.resolve.signatures import NO_ARGUMENTS, Arguments
from codecairn.resolve.spaces import is_library
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Library,
    Named,
    Record,
    Several,
    Signature,
    Space,
    Super,
    Value,
    alternatives,
    class_of,
    concrete,
    each,
    is_open,
    substitute,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


class Calls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules
        self._signatures = resolver.signatures

    def result(self, callee: Value, given: Arguments = NO_ARGUMENTS) -> Value:
        if callee is None:
            return None
        callee = self._resolver.flows.expand(self._resolver.read(callee))
        if type(callee) is Several:
            results = [self.result(item, given) for item in callee.items]
            return unite(results, callee.via)
        if type(callee) is Named:
            return self._returned(callee, given)
        if type(callee) is Class:
            return self._constructed(callee.instance, given)
        if type(callee) is Signature:
            return callee.result
        if type(callee) is Library:
            constructs = callee.name.rpartition(".")[2][:1].isupper()
            made = Library(callee.name[:150] + "()", (), callee.opaque or not constructs)
            return made if constructs else self._wrapping(made, given)
        stand_in = self.stand_in(callee)
        return self.result(stand_in, given) if type(stand_in) in (Named, Signature) else None

    def applied(self, callee: Value, types: tuple[Value, ...]) -> Value:
        """A generic function or type, given its type arguments."""
        if type(callee) is Several:
            return each(callee, self.applied, types)
        if type(callee) is not Named:
            return callee
        if is_type(callee.symbols[0]):
            return class_of(self._resolver.instance_of(callee, types))
        return Named(callee.symbols, callee.receiver, callee.owner, types)

    def decorated(self, function: Named) -> Value:
        """The object that a function's decorators put in its place, if they do."""
        symbol = function.symbols[-1]
        if symbol.kind != "function" or not self._lookup.detail(symbol).decorators:
            return None
        return self._lookup.remember((symbol, "decorated"), self._decorated, symbol)

    def _decorated(self, symbol: Symbol) -> Value:
        value: Value = Named((symbol,))
        for expr in reversed(self._lookup.detail(symbol).decorators):
            # Any number but 0 stands for the one argument.
            given = Arguments((1,), (), {1: value}.get)
            value = self.result(self._resolver.evaluate(symbol, expr), given) or value
        objects = [v for v in alternatives(value) if type(v) is Instance]
        return unite(objects, INFERRED)

    def factory(self, callee: Value, given: Arguments) -> Named | None:
        """What a companion object runs for a call of its type that suits no constructor."""
        if type(callee) is not Named or not is_type(callee.symbols[0]):
            return None
        members, fits = self._resolver.members, self._resolver.overloads.fits
        made = Instance(callee.symbols[0])
        found = members.declared(Class(made), self._rules.call_member, AS_CALLEE)
        if type(found) is not Named:
            return None
        constructor = members.constructor(made)
        if constructor and any(fits(constructor, s, given) for s in constructor.symbols):
            return None
        static = (
            s for s in found.symbols if s.flags & STATIC or self._lookup.parent(s).kind == "object"
        )
        fitting = tuple(s for s in static if fits(found, s, given))
        return Named(fitting, found.receiver, found.owner) if fitting else None

    def stand_in(self, callee: Value) -> Value:
        """What is really called when an instance or a module is."""
        callee = concrete(callee)
        if type(callee) is Space:
            return self._resolver.read(self._resolver.names.called(callee, AS_CALLEE))
        if type(callee) is Super:
            bases = self._resolver.members.lineage(callee.instance.type)[1:2]
            # A class that only implements interfaces has the language's own root as its base.
            is_class = bases and type_kind(bases[0]) != "interface"
            return Class(bases[0]) if is_class else Library("super") if bases else None
        if type(callee) is Record and callee.rest and self._rules.call_member not in callee.names:
            return next(filter(None, map(self.stand_in, callee.rest)), None)
        if type(callee) in (Instance, Record) and (member := self._rules.call_member):
            return self._resolver.members.declared(callee, member, AS_CALLEE)
        return callee if type(callee) in (Signature, Named, Class) else None

    def expected(self, callee: Value, given: Arguments, position: int) -> Value:
        """The type of the parameter that the argument at `position` is for."""
        callee = self._resolver.read(callee)
        if type(callee) is Several:
            return each(callee, self.expected, given, position)
        if type(callee) is not Named and type(callee) is not Class:
            callee = self.stand_in(callee)
        if type(callee) is Signature:
            return callee.parameters[position] if position < len(callee.parameters) else None
        if type(callee) is Class and type(made := concrete(callee.instance)) is Instance:
            callee = self._resolver.members.constructor(made)
        if type(callee) is not Named or callee.symbols[0].kind not in CALLABLE_KINDS:
            return None
        symbol, _ = self._resolver.overloads.choose(callee, given)
        if (wanted := self._signatures.wanted(callee, symbol, given, position)) is None:
            return None
        return substitute(wanted, self._resolver.generics.infer(callee, symbol, given))

    def _returned(self, function: Named, given: Arguments) -> Value:
        symbol, _ = self._resolver.overloads.choose(function, given)
        if symbol.kind == "constructor":
            return function.receiver
        result = self._resolver.result(symbol)
        if result is None:
            return None
        if is_open(result):
            result = self._resolver.generics.result(function, symbol, given, result)
        if any(type(v) is Named and v.symbols[0].flags & LOCAL for v in alternatives(result)):
            return self._wrapping(result, given)
        return result

    def _wrapping(self, wrapper: Value, given: Arguments) -> Value:
        """A function that is handed another and returns one most likely passes calls on to it."""
        first = given.value(given.exprs[0]) if given.exprs else None
        inner = [
            v for v in alternatives(first) if type(v) is Named and not is_library(v.symbols[0])
        ]
        return unite([*inner, wrapper], STORED) if inner else wrapper

    def _constructed(self, made: Value, given: Arguments) -> Value:
        if type(made) is not Instance or made.arguments or not given.exprs:
            return made
        names = self._lookup.detail(made.type).generics
        own = self._resolver.own_instance(made.type)
        constructor = self._resolver.members.constructor(own) if names else None
        if constructor is None:
            return made
        symbol, _ = self._resolver.overloads.choose(constructor, given)
        taught: dict[str, Value] = {}
        seen = self._resolver.bindings(constructor)
        for position, expr in enumerate(given.exprs):
            if is_open(wanted := self._signatures.wanted(constructor, symbol, given, position)):
                self._resolver.generics.unify(substitute(wanted, seen), given.value(expr), taught)
        return Instance(made.type, tuple(taught.get(name) for name in names))
