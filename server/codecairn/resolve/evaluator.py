"""Works out the expressions of one file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr, Term
from codecairn.facts.files import File
from codecairn.resolve.signatures import Arguments
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    NULL,
    PASSED,
    Instance,
    Library,
    Named,
    Record,
    Signature,
    Super,
    Value,
    Variable,
    alternatives,
    class_of,
    concrete,
    doubt,
    merge,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_LONGEST_CHAIN = 150


class Evaluator:
    """Serves one question: what it remembers was charged to that question's dependencies."""

    __slots__ = ("_depth", "_found", "_resolver", "_values", "file", "terms")

    def __init__(self, resolver: "Resolver", file: File) -> None:
        self._resolver = resolver
        self.file = file
        self.terms = resolver.lookup.body(file).terms
        self._values: dict[Expr, Value] = {0: None}
        self._found: dict[int, Value] = {}
        self._depth = 0

    def value(self, expr: Expr) -> Value:
        values = self._values
        if expr in values:
            return values[expr]
        if self._depth > _LONGEST_CHAIN:
            return None
        values[expr] = None  # what a cycle through a forward reference sees
        term = self.terms[expr]
        self._depth += 1
        try:
            handler = _HANDLERS.get(term[0])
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
        kind = term[0]
        resolver = self._resolver
        if kind == op.ATTR or kind == op.IMPLICIT:
            owner = self._qualifier(term[1]) if want == AS_TYPE else self.value(term[1])
            found = resolver.members.attribute(owner, term[2], want, self.file.path)
        elif kind == op.NAME:
            found = resolver.names.lexical(self.file, term[2], term[1], want)
        elif kind == op.SAME:
            known[slot] = None
            found = self.find(term[1], want)
        elif kind == op.SYMBOL:
            symbol = self.file.symbols[term[1]]
            resolver.lookup.detail(symbol)
            found = Named((symbol,))
        elif kind == op.APPLIED:
            found = resolver.calls.applied(self.find(term[1], want), self._all(term[2]))
        elif kind == op.WITHIN:
            found = resolver.members.supplied(self.value(term[1]), term[2], want, self.file.path)
            if found is None:
                found = self.find(term[3], want)
        elif kind == op.MODULE:
            found = resolver.names.module(self.file, term[1])
        else:
            found = self.value(expr)
        known[slot] = found
        return found

    def callee(self, term: Term) -> Value:
        """What a CALL or NEW term calls, unread."""
        if term[0] == op.NEW:
            made = self._resolver.instance_of(self.find(term[1], AS_TYPE))
            if self.terms[term[1]][0] == op.TYPED:
                made = self.value(term[1])
            return class_of(made) or self.find(term[1], AS_CALLEE)
        if not self._resolver.rules.impls:
            return self.find(term[1], AS_CALLEE)
        named = self.terms[term[1]]
        callee, trait = named[1:] if named[0] == op.THROUGH else (term[1], 0)
        found = self.find(callee, AS_CALLEE)
        return self._resolver.impls.pick(found, self.arguments(term), self.value(trait))

    def arguments(self, term: Term) -> Arguments:
        return Arguments(term[2], term[3], self.value)

    def _qualifier(self, expr: Expr) -> Value:
        """What stands before the dot in a type's name is itself a type or a namespace."""
        return self._resolver.read(self.find(expr, AS_TYPE))

    def _all(self, exprs: tuple[Expr, ...]) -> tuple[Value, ...]:
        return tuple([self.value(expr) for expr in exprs])

    def _call(self, term: Term) -> Value:
        resolver = self._resolver
        callee = self.callee(term)
        if resolver.frameworks and (named := self.terms[term[1]])[0] == op.ATTR:
            for framework in resolver.frameworks:
                if named[2] in framework.methods:
                    result = framework.result(self.value(named[1]), named[2])
                    if result is not None:
                        return result
        if term[0] == op.NEW and type(callee) is Library:
            return Library(callee.name, callee.arguments)
        return resolver.calls.result(callee, self.arguments(term))

    def _string(self, term: Term) -> Value:
        return self._resolver.builtin(self._resolver.rules.string_type)

    def _library(self, term: Term) -> Value:
        return self._resolver.builtin(term[1], self._all(term[2]))

    def _self(self, term: Term) -> Value:
        return self._resolver.members.receiver(self.file.symbols[term[1]])

    def _super(self, term: Term) -> Value:
        instance = concrete(self._self(term))
        return Super(instance) if type(instance) is Instance else None

    def _typed(self, term: Term) -> Value:
        return self._resolver.instance_of(self.find(term[1], AS_TYPE), self._all(term[2]))

    def _first(self, term: Term) -> Value:
        for expr in term[1]:
            value = self.value(expr)
            if value is not NULL and any(map(_says_something, alternatives(value))):
                return value
        return self.value(term[1][0])

    def _parameter(self, term: Term) -> Value:
        function = self.file.symbols[term[1]]
        for framework in self._resolver.frameworks:
            if (value := framework.parameter(function, term[2])) is not None:
                return value
        return Variable(PASSED + term[2])

    def _expected(self, term: Term) -> Value:
        return self._resolver.calls.expected(
            self.find(term[1], AS_CALLEE), self.arguments(term), term[4]
        )

    def _parameter_of(self, term: Term) -> Value:
        signature = self._resolver.signatures.signature(self.value(term[1]))
        taken = signature.parameters if signature else ()
        return taken[term[2]] if term[2] < len(taken) else None


def _says_something(value: Value) -> bool:
    if type(value) is Library:
        return not value.opaque
    return not (type(value) is Variable and value.name.startswith(PASSED))


_HANDLERS: dict[int, Callable[[Evaluator, Any], Value]] = {
    op.NOTHING: lambda e, t: None,
    op.CALL: Evaluator._call,
    op.NEW: Evaluator._call,
    op.STRING: Evaluator._string,
    op.LIBRARY: Evaluator._library,
    op.SELF: Evaluator._self,
    op.SUPER: Evaluator._super,
    op.THROUGH: lambda e, t: e.value(t[1]),
    op.QUALIFIER: lambda e, t: e._qualifier(t[1]),
    op.TYPED: Evaluator._typed,
    op.CLASS_OF: lambda e, t: class_of(e.value(t[1])),
    op.TYPE_VARIABLE: lambda e, t: Variable(t[1], e.value(t[2])),
    op.FUNCTION: lambda e, t: Signature(e._all(t[1]), e.value(t[2])),
    op.UNION: lambda e, t: unite(e._all(t[1])),
    op.FIRST: Evaluator._first,
    op.GUESS: lambda e, t: doubt(e.value(t[1])),
    op.INDEX: lambda e, t: e._resolver.containers.item(e.value(t[1])),
    op.ELEMENT: lambda e, t: e._resolver.containers.element(e.value(t[1])),
    op.PART: lambda e, t: e._resolver.containers.part(e.value(t[1]), t[2]),
    op.UNWRAP: lambda e, t: e._resolver.containers.unwrap(e.value(t[1]), t[2]),
    op.PARAMETER: Evaluator._parameter,
    op.EXPECTED: Evaluator._expected,
    op.PARAMETER_OF: Evaluator._parameter_of,
    op.RECORD: lambda e, t: Record(t[1], e._all(t[2])),
    op.MERGED: lambda e, t: merge(e._all(t[1])),
    op.NULL: lambda e, t: NULL,
}
