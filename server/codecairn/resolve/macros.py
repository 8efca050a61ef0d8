"""What a method does to its callers' code: it defines methods for them, or runs their blocks."""

from typing import TYPE_CHECKING

from codecairn.facts import expressions as op
from codecairn.facts.spaces import MACRO_USE
from codecairn.facts.symbols import STATIC, Symbol
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Named,
    Record,
    Value,
    alternatives,
    concrete,
    doubt,
    substitute,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


def made_member(resolver: "Resolver", value: Value, name: str) -> Value:
    """The method that a macro defined when the value's class called it with a name.

    A macro's result is a `Record` of the methods that it makes, with `{}` for the name given.
    """
    subject = concrete(value.instance if type(value) is Class else value)
    if type(subject) is not Instance:
        return None
    made = resolver.lookup.remember((subject.type, "made"), _made, resolver, subject.type) or {}
    method = made.get((name, type(value) is Class))
    return doubt(Named((method,), value)) if method else None


def block_receiver(resolver: "Resolver", callee: Value) -> Value:
    """The object whose code a block becomes when it is given to a callee, if it does."""
    found = []
    for option in alternatives(callee):
        if type(option) is Class and type(made := concrete(option.instance)) is Instance:
            option = resolver.members.constructor(made)
        if type(option) is Named and option.symbols[0].kind == "method":
            method = option.symbols[0]
            for expr in resolver.lookup.detail(method).bases[:1]:
                runner = resolver.lookup.remember((method, "runs"), resolver.evaluate, method, expr)
                found.append(substitute(runner, resolver.bindings(option)))
    return doubt(unite(found))


def _made(resolver: "Resolver", host: Symbol) -> dict[tuple[str, bool], Symbol]:
    """By name, and by whether they are the class's own."""
    found: dict[tuple[str, bool], Symbol] = {}
    for ancestor in resolver.members.lineage(host):
        for use in resolver.members.own(ancestor, MACRO_USE):
            evaluator = resolver.evaluator(resolver.lookup.tables.file_of(use))
            call = evaluator.terms[resolver.lookup.detail(use).type]
            if (
                type(call) is not op.Call
                or type(called := evaluator.terms[call.callee]) is not op.Attr
            ):
                continue
            macro = resolver.members.declared(evaluator.value(called.owner), called.name, AS_CALLEE)
            results = resolver.result(macro.symbols[0]) if type(macro) is Named else None
            given = [t.text for e in call.arguments if type(t := evaluator.terms[e]) is op.String]
            for record in (r for r in alternatives(results) if type(r) is Record):
                for pattern, made in zip(record.names, record.values, strict=True):
                    for name in given if "{}" in pattern and type(made) is Named else ():
                        method = made.symbols[0]  # type: ignore[union-attr]
                        key = (pattern.replace("{}", name), bool(method.flags & STATIC))
                        found.setdefault(key, method)
    return found
