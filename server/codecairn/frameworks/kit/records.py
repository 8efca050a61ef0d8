"""What the rules for several object mappers share."""

from codecairn.facts import expressions as op
from codecairn.facts.symbols import Symbol
from codecairn.resolve.conventions import Called, Convention
from codecairn.resolve.members import full_type_name
from codecairn.resolve.values import (
    AS_VALUE,
    Class,
    Instance,
    Named,
    Value,
    alternatives,
    concrete,
)


class RecordConvention(Convention):
    def own_member(self, owner: Symbol | None, name: str) -> Named | None:
        """A member that an instance of the class has by some declaration."""
        found = owner and self.resolver.members.declared(Instance(owner), name, AS_VALUE)
        return found if type(found) is Named else None

    def initialiser(self, field: Symbol) -> Called:
        """The call whose result a field is given. If there is none, its name is ""."""
        file = self.lookup.tables.file_of(field)
        return Called(self.resolver.evaluator(file), self.lookup.inferred(field))

    def class_around(self, symbol: Symbol) -> Symbol | None:
        """The symbol itself if it is a class, or else the nearest one that holds it."""
        while symbol.index and symbol.kind != "class":
            symbol = self.lookup.parent(symbol)
        return symbol if symbol.index else None

    def base_names(self, owner: Symbol) -> list[str]:
        return [full_type_name(base) for base in self.resolver.members.lineage(owner)[1:]]


def type_of(value: Value) -> Symbol | None:
    """The one type that a value is, or is an instance of."""
    options = (
        concrete(v.instance if type(v) is Class else v) for v in alternatives(concrete(value))
    )
    types = {option.type for option in options if type(option) is Instance}
    return types.pop() if len(types) == 1 else None


def argument_value(call: Called, place: int | str) -> Value:
    return call.evaluator.value(call.argument(place))


def chain_of(call: Called) -> list[Called]:
    """The calls of `a().b().c()`, from the last to the first."""
    chain, terms = [], call.evaluator.terms
    expr = call.expr
    for _ in range(60):
        term = terms[expr]
        if type(term) is op.Call:
            chain.append(Called(call.evaluator, expr))
            expr = term.callee
        elif type(term) is op.Attr:
            expr = term.owner
        elif type(term) is op.First:
            expr = term.options[0]
        else:
            break
    return chain
