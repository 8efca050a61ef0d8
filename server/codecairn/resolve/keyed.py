"""What a key leads to. `languages.keys` records the keys that a file defines and uses."""

from collections.abc import Iterable

from codecairn.facts import expressions as op
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import CALLS, HIDDEN, Symbol
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.resolver import Resolver
from codecairn.resolve.tables import is_library, rules_of
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    Class,
    Instance,
    Named,
    Value,
    alternatives,
    concrete,
)


def targets_of(
    resolver: Resolver, evaluator: Evaluator, term: op.Key | op.Implied, kind: int
) -> list[Symbol]:
    """A call reaches all that a key is an alias of, and another use only its foremost symbol."""
    if isinstance(term, op.Implied):
        return denoted(evaluator.find(term.value, AS_CALLEE if kind == CALLS else AS_VALUE))
    found = resolver.lookup.members(term.space, term.name)
    if kind == CALLS:
        return [_named(resolver, alias) for alias in found if resolver.lookup.detail(alias).type]
    return [_named(resolver, foremost(found))] if found else []


def foremost(symbols: Iterable[Symbol]) -> Symbol:
    """The one that stands for a key: a definition before a use, in the project proper, high up."""
    return min(symbols, key=_rank)


def denoted(value: Value) -> list[Symbol]:
    """The definitions that a found value is."""
    found = []
    for item in alternatives(value):
        if type(item) is Named:
            found += [symbol for symbol in item.symbols if not symbol.flags & HIDDEN][:1]
        elif type(item) is Class and type(made := concrete(item.instance)) is Instance:
            found.append(made.type)
    return [symbol for symbol in found if not is_library(symbol)]


def _named(resolver: Resolver, keyed: Symbol) -> Symbol:
    expr = resolver.lookup.detail(keyed).type
    if not expr:
        return keyed
    file = resolver.lookup.tables.file_of(keyed)
    if rules_of(file).family == resolver.rules.family:
        for symbol in denoted(resolver.evaluator(file).find(expr, AS_VALUE)):
            return symbol
    return file.symbols[keyed.parent]


def _rank(symbol: Symbol) -> tuple[bool, bool, bool, int, str]:
    path = symbol.file
    is_only_used = bool(symbol.flags & HIDDEN) and not symbol.parent
    return is_only_used, role_by_place(path) is not None, not symbol.parent, path.count("/"), path
