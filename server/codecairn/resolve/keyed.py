"""What a key leads to. `languages.keys` records the keys that a file defines and uses."""

from collections.abc import Iterable

from codecairn.base.paths import name_of, shared_depth
from codecairn.facts import expressions as op
from codecairn.facts.edges import WRITE
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, HIDDEN, Symbol
from codecairn.facts.templates import FILTERS, FUNCTIONS, TAGS, TEMPLATES
from codecairn.languages.registry import packs
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.resolver import Resolver
from codecairn.resolve.spaces import is_library, rules_of
from codecairn.resolve.templates.files import extensions_named, templates_named
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    Class,
    Instance,
    Named,
    alternatives,
    concrete,
)


def targets_of(
    resolver: Resolver, evaluator: Evaluator, term: op.Key | op.Implied, kind: int
) -> list[Symbol]:
    """A call reaches all that a key is an alias of, and another use only its foremost symbol."""
    if isinstance(term, op.Implied):
        if term.language:
            other = Resolver(resolver.lookup, packs()[term.language].rules, ())
            evaluator = other.evaluator(evaluator.file)
        return [
            symbol
            for symbol in _denoted(evaluator, term.value, kind)
            if not term.role or any(c.confirms(term.role, symbol) for c in resolver.conventions)
        ]
    if term.space == TEMPLATES:
        return [*templates_named(resolver, evaluator.file, term.name)]
    if term.space in (FILTERS, TAGS, FUNCTIONS):
        registered = extensions_named(resolver, evaluator.file, term)[:1]
        return [target for keyed in registered for target in _named(resolver, keyed, kind)]
    name = term.name
    if term.of:
        owner = concrete(evaluator.value(term.of))
        types = [item.type for item in alternatives(owner) if type(item) is Instance]
        name += f" {types[0].name}" if len(types) == 1 else " "
    found = resolver.lookup.members(term.space, name)
    if found and kind != CALLS:
        found = [foremost(found, "" if term.access == WRITE else evaluator.file.path)]
    return [target for keyed in found for target in _named(resolver, keyed, kind)]


def foremost(symbols: Iterable[Symbol], reader: str = "") -> Symbol:
    """The one that stands for a key: a definition in the project proper, near the reader's path."""

    def rank(symbol: Symbol) -> tuple[object, ...]:
        path = symbol.file
        is_only_used = bool(symbol.flags & HIDDEN) and not symbol.parent
        near = 0 if is_only_used else shared_depth(path, reader)
        is_base = name_of(path).startswith(("base", "common", "default"))
        place = (role_by_place(path) is not None, -near, path.count("/"), not is_base, len(path))
        return is_only_used, *place, path

    return min(symbols, key=rank)


def _named(resolver: Resolver, keyed: Symbol, kind: int) -> list[Symbol]:
    expr = resolver.lookup.detail(keyed).type
    if not expr:
        return [] if kind == CALLS else [keyed]
    file = resolver.lookup.tables.file_of(keyed)
    is_own = resolver.lookup.body(file).terms[expr] == op.Symbol(keyed.parent)
    if is_own or rules_of(file).family != resolver.rules.family:
        return [file.symbols[keyed.parent]]
    return _denoted(resolver.evaluator(file), expr, kind)


def _denoted(evaluator: Evaluator, expr: op.Expr, kind: int) -> list[Symbol]:
    """The definitions that an expression names. Only a function can be called."""
    found = []
    for item in alternatives(evaluator.find(expr, AS_CALLEE if kind == CALLS else AS_VALUE)):
        if type(item) is Named:
            found += [symbol for symbol in item.symbols if not symbol.flags & HIDDEN][:1]
        elif type(item) is Class and type(made := concrete(item.instance)) is Instance:
            found.append(made.type)
    return [s for s in found if not is_library(s) and (kind != CALLS or s.kind in CALLABLE_KINDS)]
