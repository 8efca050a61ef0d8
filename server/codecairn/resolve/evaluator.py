"""Works out the expressions of one file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from codecairn.facts import expressions as op
from codecairn.facts.edges import FLOWED
from codecairn.facts.expressions import Expr, Term
from codecairn.facts.files import File
from codecairn.resolve.conventions import Called, last_name
from codecairn.resolve.macros import block_receiver
from codecairn.resolve.signatures import Arguments
from codecairn.resolve.spaces import is_library, types_space
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    NULL,
    Instance,
    Library,
    Named,
    Record,
    Several,
    Signature,
    Super,
    Value,
    Variable,
    alternatives,
    class_of,
    concrete,
    doubt,
    each,
    is_passed,
    merge,
    passed,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_LONGEST_CHAIN = 150
_OWNED = (op.Attr, op.Within)


class Evaluator:
    """Serves one question: what it remembers was charged to that question's dependencies."""

    __slots__ = ("_depth", "_found", "_resolver", "_values", "file", "terms", "was_cut")

    def __init__(self, resolver: "Resolver", file: File) -> None:
        self._resolver = resolver
        self.file = file
        self.terms = resolver.lookup.body(file).terms
        self._values: dict[Expr, Value] = {0: None}
        self._found: dict[int, Value] = {}
        self._depth = 0
        #: Whether a chain was too long to follow, which depends on what was evaluated before it.
        self.was_cut = False

    def value(self, expr: Expr) -> Value:
        values = self._values
        if expr in values:
            return values[expr]
        if self._depth > _LONGEST_CHAIN:
            self.was_cut = True
            return None
        values[expr] = None  # what a cycle through a forward reference sees
        term = self.terms[expr]
        self._depth += 1
        try:
            handler = _HANDLERS.get(type(term))
            if handler is None:
                value = self._resolver.read(self.find(expr, AS_VALUE))
            else:
                value = handler(self, term)
        finally:
            self._depth -= 1
        values[expr] = value
        return value

    def find(self, expr: Expr, want: int) -> Value:
        """As `value`, but a name gives the symbols that it leads to, unread."""
        slot = expr * 3 + want
        known = self._found
        if slot in known:
            return known[slot]
        term = self.terms[expr]
        resolver = self._resolver
        if type(term) is op.Attr or type(term) is op.Implicit:
            owner = self._qualifier(term.owner) if want == AS_TYPE else self.value(term.owner)
            found = resolver.members.attribute(owner, term.name, want, self.file.path)
        elif type(term) is op.Name:
            found = resolver.names.lexical(self.file, term.context, term.name, want)
        elif type(term) is op.Same:
            known[slot] = None
            found = self.find(term.value, want)
        elif type(term) is op.Symbol:
            symbol = self.file.symbols[term.symbol]
            resolver.lookup.detail(symbol)
            found = Named((symbol,))
        elif type(term) is op.Applied:
            found = resolver.calls.applied(self.find(term.value, want), self._all(term.arguments))
        elif type(term) is op.Within:
            owner = resolver.flows.expand(self.value(term.owner))
            found = resolver.members.supplied(owner, term.name, want, self.file.path)
            if found is None:
                found = resolver.members.conventional(owner, term.name, want)
            if found is None:
                found = self.find(term.fallback, want)
            if found is None:
                found = resolver.members.below(owner, term.name, want, self.file.path)
        elif type(term) is op.Module:
            found = resolver.names.module(self.file, term.specifier)
        else:
            found = self.value(expr)
        known[slot] = found
        return found

    def callee(self, term: op.Call | op.New) -> Value:
        """What a call calls, unread."""
        if type(term) is op.New:
            made = self._resolver.instance_of(self.find(term.callee, AS_TYPE))
            if type(self.terms[term.callee]) is op.Typed:
                made = self.value(term.callee)
            return class_of(made) or self.find(term.callee, AS_CALLEE)
        if self._resolver.rules.factories:
            found = self.find(term.callee, AS_CALLEE)
            return self._resolver.calls.factory(found, self.arguments(term)) or found
        if not self._resolver.rules.impls:
            return self.find(term.callee, AS_CALLEE)
        named = self.terms[term.callee]
        callee, trait = (
            (named.callee, named.trait) if type(named) is op.Through else (term.callee, 0)
        )
        found = self.find(callee, AS_CALLEE)
        return self._resolver.impls.pick(found, self.arguments(term), self.value(trait))

    def arguments(self, term: op.Call | op.New | op.Expected) -> Arguments:
        return Arguments(term.arguments, term.keywords, self.value)

    def _qualifier(self, expr: Expr) -> Value:
        """What stands before the dot in a type's name is itself a type or a namespace."""
        return self._resolver.read(self.find(expr, AS_TYPE))

    def _all(self, exprs: tuple[Expr, ...]) -> tuple[Value, ...]:
        return tuple([self.value(expr) for expr in exprs])

    def _call(self, term: op.Call | op.New) -> Value:
        resolver = self._resolver
        callee = self.callee(term)
        named = self.terms[term.callee]
        if (name := last_name(named)) in resolver.conventional_calls:
            for convention in resolver.conventions:
                result = None
                if name in convention.functions:
                    result = convention.returned(Called(self, self._expr_of(term)))
                if result is None and name in convention.methods and isinstance(named, _OWNED):
                    result = convention.result(self.value(named.owner), name)
                if result is not None:
                    return result
        if type(term) is op.New and type(callee) is Library:
            return Library(callee.name, callee.arguments)
        return resolver.calls.result(callee, self.arguments(term))

    def _expr_of(self, term: Term) -> Expr:
        """Of a term that is being evaluated, and so is among the latest to have been asked for."""
        return next(expr for expr in reversed(self._values) if self.terms[expr] is term)

    def _string(self, term: op.String) -> Value:
        return self._resolver.builtin(self._resolver.rules.string_type)

    def _library(self, term: op.Library) -> Value:
        return self._resolver.builtin(term.name, self._all(term.arguments))

    def _self(self, term: op.Self | op.Super) -> Value:
        return self._resolver.members.receiver(self.file.symbols[term.symbol])

    def _super(self, term: op.Super) -> Value:
        instance = concrete(self._self(term))
        return Super(instance) if type(instance) is Instance else None

    def _typed(self, term: op.Typed) -> Value:
        return self._resolver.instance_of(self.find(term.type, AS_TYPE), self._all(term.arguments))

    def _type_called(self, term: op.TypeCalled) -> Value:
        lookup = self._resolver.lookup
        named = lookup.members(types_space(self._resolver.rules.family), term.name.lower())
        own = [s for s in named if not is_library(s) and not lookup.tables.file_of(s).is_test]
        return Instance(own[0]) if len(own) == 1 else None

    def _first(self, term: op.First) -> Value:
        for expr in term.options:
            value = self.value(expr)
            if value is not NULL and any(map(_says_something, alternatives(value))):
                return value
        values = self._all(term.options)
        return next((v for v in values if any(map(is_passed, alternatives(v)))), values[0])

    def _parameter(self, term: op.Parameter) -> Value:
        function = self.file.symbols[term.symbol]
        for convention in self._resolver.conventions:
            if (value := convention.parameter(function, term.name)) is not None:
                return value
        return passed(function, term.name)

    def _expected(self, term: op.Expected) -> Value:
        return self._resolver.calls.expected(
            self.find(term.callee, AS_CALLEE), self.arguments(term), term.position
        )

    def _parameter_of(self, term: op.ParameterOf) -> Value:
        function = self.value(term.function)
        if type(function) is Several and function.via == FLOWED:
            return each(function, self._taken_by, term.position)
        return self._taken_by(function, term.position)

    def _taken_by(self, function: Value, position: int) -> Value:
        signature = self._resolver.signatures.signature(function)
        taken = signature.parameters if signature else ()
        return taken[position] if position < len(taken) else None


def _says_something(value: Value) -> bool:
    if type(value) is Library:
        return not value.opaque
    return not is_passed(value)


_HANDLERS: dict[type[Term], Callable[[Evaluator, Any], Value]] = {
    op.Nothing: lambda e, t: None,
    op.Call: Evaluator._call,
    op.New: Evaluator._call,
    op.String: Evaluator._string,
    op.Library: Evaluator._library,
    op.Self: Evaluator._self,
    op.Super: Evaluator._super,
    op.Through: lambda e, t: e.value(t.callee),
    op.Qualifier: lambda e, t: e._qualifier(t.value),
    op.Typed: Evaluator._typed,
    op.ClassOf: lambda e, t: class_of(e.value(t.value)),
    op.TypeVariable: lambda e, t: Variable(t.name, e.value(t.bound)),
    op.Function: lambda e, t: Signature(e._all(t.parameters), e.value(t.result)),
    op.Union: lambda e, t: unite(e._all(t.options)),
    op.TypeCalled: Evaluator._type_called,
    op.First: Evaluator._first,
    op.Guess: lambda e, t: doubt(e.value(t.value)),
    op.Index: lambda e, t: e._resolver.containers.item(e.value(t.container)),
    op.Element: lambda e, t: e._resolver.containers.element(e.value(t.container)),
    op.Part: lambda e, t: e._resolver.containers.part(e.value(t.sequence), t.position),
    op.Unwrap: lambda e, t: e._resolver.containers.unwrap(e.value(t.value), t.names),
    op.Parameter: Evaluator._parameter,
    op.Expected: Evaluator._expected,
    op.ParameterOf: Evaluator._parameter_of,
    op.Record: lambda e, t: Record(t.names, e._all(t.values)),
    op.Merged: lambda e, t: merge(e._all(t.objects)),
    op.Assign: lambda e, t: e.value(t.value),
    op.BlockReceiver: lambda e, t: block_receiver(e._resolver, e.find(t.callee, AS_CALLEE)),
    op.Null: lambda e, t: NULL,
}
