"""What a call gives: picks among overloads and infers type arguments."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeGuard

from codecairn.model.arguments import misfit, parameter_for
from codecairn.model.edges import STORED
from codecairn.model.facts import (
    CALLABLE_KINDS,
    CLASS_RECEIVER,
    DECLARATION,
    LOCAL,
    RECEIVER,
    REST,
    Parameter,
    Symbol,
    is_type,
)
from codecairn.resolve.members import Ancestor, same_type, type_name
from codecairn.resolve.records import matching_members
from codecairn.resolve.tables import ABSTRACTS, inner_space, is_library
from codecairn.resolve.values import (
    AS_CALLEE,
    PASSED,
    SELF,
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
    Variable,
    alternatives,
    class_of,
    concrete,
    each,
    substitute,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_SAME, _SUBTYPE, _UNSURE, _MISMATCH = 6, 4, 1, -100


class Arguments(NamedTuple):
    """A call's arguments. They are evaluated only if needed, which is seldom."""

    exprs: Sequence[int] = ()
    keywords: Sequence[str] = ()
    value: Callable[[int], Value] = lambda expr: None


NO_ARGUMENTS = Arguments()


class Calls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules

    def result(self, callee: Value, given: Arguments = NO_ARGUMENTS) -> Value:
        if callee is None:
            return None
        callee = self._resolver.read(callee)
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

    def stand_in(self, callee: Value) -> Value:
        """What is really called when an instance or a module is."""
        callee = concrete(callee)
        if type(callee) is Space:
            return self._resolver.read(self._resolver.names.called(callee, AS_CALLEE))
        if type(callee) is Super:
            bases = self._resolver.members.lineage(callee.instance.type)[1:2]
            return Class(bases[0]) if bases else None
        if type(callee) is Record and callee.rest and self._rules.call_member not in callee.names:
            return next(filter(None, map(self.stand_in, callee.rest)), None)
        if type(callee) in (Instance, Record) and (member := self._rules.call_member):
            return self._resolver.members.declared(callee, member, AS_CALLEE)
        return callee if type(callee) in (Signature, Named, Class) else None

    def choose(self, function: Named, given: Arguments) -> tuple[Symbol, bool]:
        """The overload that a call means, and whether that is certain."""
        symbols = function.symbols
        if len(symbols) == 1:
            return symbols[0], True
        declared = [s for s in symbols if s.flags & DECLARATION]
        if not self._rules.overloads and not declared:
            return symbols[-1 if symbols[0].file == symbols[-1].file else 0], True
        candidates = list(symbols) if self._rules.overloads else declared
        fitting = [s for s in candidates if self._fits(function, s, given)]
        if len(fitting) < 2:
            return (fitting or candidates)[0], bool(fitting) or not self._rules.overloads
        scores = [self._score(function, s, given) for s in fitting]
        best = [s for s, score in zip(fitting, scores, strict=True) if score == max(scores)]
        if len(best) == 1 or not self._rules.overloads:
            return best[0], True
        for symbol in best:
            others = (s for s in best if s is not symbol)
            if all(self._is_narrower(function, symbol, other, given) for other in others):
                known = all(self._is_known(given.value(expr)) for expr in given.exprs)
                return symbol, known or all(self.alike(s, symbol) for s in best)
        return best[0], False

    def may_mean_library(self, function: Named, symbol: Symbol, given: Arguments) -> bool:
        """Whether the arguments suit no overload here, while a library's base may have others."""
        if not self._rules.overloads or symbol.kind == "constructor":
            return False
        lineage = self._resolver.members.ancestors(function.receiver)
        if not any(type(ancestor) is Library for ancestor in lineage):
            return False
        # A value of a library's type may have been narrowed to one of the project's, unseen by us.
        if any(type(given.value(expr)) is Library for expr in given.exprs):
            return False
        return self._score(function, symbol, given) < _MISMATCH // 2

    def implementation(self, function: Named, symbol: Symbol) -> Symbol | None:
        """The definition behind a prototype or an overload's signature."""
        if not symbol.flags & DECLARATION:
            return symbol
        bodies = [s for s in function.symbols if not s.flags & DECLARATION]
        if self._rules.overloads:
            count = len(self._lookup.detail(symbol).parameters or ())
            bodies = [s for s in bodies if len(self._lookup.detail(s).parameters or ()) == count]
            bodies = [s for s in bodies if self.alike(s, symbol)] or bodies
        return bodies[0] if bodies else None

    def is_bound(self, function: Named, symbol: Symbol) -> bool:
        """Whether the receiver takes the place of the first parameter."""
        if not symbol.flags & RECEIVER or function.receiver is None:
            return False
        return type(function.receiver) is not Class or bool(symbol.flags & CLASS_RECEIVER)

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
        symbol, _ = self.choose(callee, given)
        parameter = parameter_for(self._parameters(callee, symbol), position, given.keywords)
        wanted = parameter and self.type_of(symbol, parameter)
        return substitute(wanted, self._infer(callee, symbol, given)) if wanted else None

    def signature(self, value: Value) -> Signature | None:
        """A value as a function type."""
        for option in alternatives(concrete(value)):
            option = concrete(option)
            if type(option) is Instance:
                option = self.stand_in(option) or self._only_method(option)
            if type(option) is Signature:
                return option
            if type(option) is Class:
                return Signature((), option.instance)
            if type(option) is Named and option.symbols[0].kind in CALLABLE_KINDS:
                symbol = option.symbols[0]
                taken = tuple(self.type_of(symbol, p) for p in self._parameters(option, symbol))
                whole = Signature(taken, self._resolver.result(symbol))
                seen = substitute(whole, self._resolver.bindings(option))
                return seen if type(seen) is Signature else None
        return None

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
            if (function := self.signature(actual)) is not None:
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
        return self.signature(pattern) if type(pattern) is Instance else None

    def _returned(self, function: Named, given: Arguments) -> Value:
        symbol, _ = self.choose(function, given)
        if symbol.kind == "constructor":
            return function.receiver
        result = self._resolver.result(symbol)
        if result is None:
            return None
        if is_open(result):
            result = substitute(result, self._infer(function, symbol, given))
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
        symbol, _ = self.choose(constructor, given)
        taught: dict[str, Value] = {}
        seen = self._resolver.bindings(constructor)
        for position, expr in enumerate(given.exprs):
            taken = parameter_for(self._parameters(constructor, symbol), position, given.keywords)
            if taken and is_open(wanted := self.type_of(symbol, taken)):
                self.unify(substitute(wanted, seen), given.value(expr), taught)
        return Instance(made.type, tuple(taught.get(name) for name in names))

    def _infer(self, function: Named, symbol: Symbol, given: Arguments) -> dict[str, Value]:
        found = dict(self._resolver.bindings(self._declaring(function, symbol)))
        for shadowed in self._lookup.detail(symbol).generics:
            found.pop(shadowed, None)
        if function.applied:
            found.update(zip(self._lookup.detail(symbol).generics, function.applied, strict=False))
        parameters = self._parameters(function, symbol)
        if self.is_bound(function, symbol) and (every := self._lookup.detail(symbol).parameters):
            self.unify(self.type_of(symbol, every[0]), function.receiver, found)
        untyped = not self._lookup.detail(symbol).type
        for position, expr in enumerate(given.exprs):
            parameter = parameter_for(parameters, position, given.keywords)
            if parameter is None or not expr:
                continue
            if not parameter.type:
                if untyped and not parameter.flags & REST:
                    found[PASSED + parameter.name] = given.value(expr)
            elif is_open(wanted := self.type_of(symbol, parameter)):
                self.unify(wanted, given.value(expr), found)
        return found

    def _declaring(self, function: Named, symbol: Symbol) -> Named:
        """An overload may come from further up the lineage, with other type parameters."""
        if symbol.space == function.symbols[0].space:
            return Named((symbol,), function.receiver, function.owner)
        for ancestor in self._resolver.members.ancestors(function.receiver):
            if type(ancestor) is Instance and inner_space(ancestor.type) == symbol.space:
                return Named((symbol,), function.receiver, ancestor)
        return Named((symbol,), function.receiver, function.owner)

    def _parameters(self, function: Named, symbol: Symbol) -> Sequence[Parameter]:
        parameters = self._lookup.detail(symbol).parameters or ()
        return parameters[1:] if self.is_bound(function, symbol) else parameters

    def type_of(self, symbol: Symbol, parameter: Parameter) -> Value:
        if not parameter.type:
            return None
        question = (symbol, "type", parameter.type)
        return self._lookup.remember(question, self._resolver.evaluate, symbol, parameter.type)

    def _fits(self, function: Named, symbol: Symbol, given: Arguments) -> bool:
        if self._lookup.detail(symbol).parameters is None:
            return True
        return not misfit(self._parameters(function, symbol), len(given.exprs), given.keywords)

    def _score(self, function: Named, symbol: Symbol, given: Arguments) -> int:
        parameters = self._parameters(function, symbol)
        score = -any(p.flags & REST for p in parameters)
        for position, expr in enumerate(given.exprs):
            parameter = parameter_for(parameters, position, given.keywords)
            wanted = self.type_of(symbol, parameter) if parameter else None
            pairs = [(a, w) for a in alternatives(given.value(expr)) for w in alternatives(wanted)]
            if parameter and parameter.flags & REST and len(given.exprs) == len(parameters):
                # An array can stand for the whole list.
                pairs += [(a.arguments[0], w) for a, w in pairs if _has_arguments(a)]
            score += max((self._likeness(*pair) for pair in pairs), default=_UNSURE)
        return score

    def _is_narrower(self, function: Named, one: Symbol, other: Symbol, given: Arguments) -> bool:
        """Whether `other` takes all that `one` does, so that a call prefers `one`."""
        if one.flags & other.flags & RECEIVER and one.space != other.space:
            return False  # two extensions of one type are rivals, and neither overrides
        mine, theirs = self._parameters(function, one), self._parameters(function, other)
        for position in range(len(given.exprs)):
            a, b = (parameter_for(p, position, given.keywords) for p in (mine, theirs))
            narrow = concrete(self.type_of(one, a)) if a else None
            wide = concrete(self.type_of(other, b)) if b else None
            both = isinstance(narrow, Ancestor) and isinstance(wide, Ancestor)
            if both and self._likeness(narrow, wide) <= _UNSURE:
                return False
        return len(mine) <= len(theirs)

    def _is_known(self, value: Value) -> bool:
        return concrete(value) is not None and not getattr(value, "opaque", False)

    def _likeness(self, actual: Value, wanted: Value) -> int:
        actual, wanted = concrete(actual), concrete(wanted)
        if type(actual) in (Signature, Named):
            if (function := self.signature(wanted)) is not None:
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

    def alike(self, one: Symbol, other: Symbol) -> bool:
        """Whether two functions take the same types, as an override and its original do."""
        mine, theirs = (self._lookup.detail(s).parameters or () for s in (one, other))
        if len(mine) != len(theirs):
            return False
        for a, b in zip(mine, theirs, strict=True):
            first, second = self.type_of(one, a), self.type_of(other, b)
            if isinstance(first, Ancestor) and isinstance(second, Ancestor):
                if not same_type(first, second):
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


def is_open(value: Value) -> bool:
    """Whether a value may hold type variables."""
    if type(value) is Several:
        return any(map(is_open, value.items))
    if isinstance(value, Ancestor):
        return any(map(is_open, value.arguments))
    if type(value) is Class:
        return is_open(value.instance)
    return type(value) in (Variable, Signature, Record)


def _has_arguments(value: Value) -> TypeGuard[Ancestor]:
    return isinstance(value, Ancestor) and bool(value.arguments)


def _from_library(value: Ancestor) -> bool:
    return isinstance(value, Library) or is_library(value.type)
