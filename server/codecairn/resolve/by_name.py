"""Members and types found by their names alone, for uses whose receiver has no known type."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from codecairn.base.words import split_words
from codecairn.facts import expressions as op
from codecairn.facts.edges import via_named
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import ASSIGNED, CALLS, EXTENDS, HIDDEN, MIXIN, Site, Symbol
from codecairn.resolve.conventions import Convention
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.spaces import is_library, members_space, types_space
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    NULL,
    Class,
    Instance,
    Library,
    Named,
    Value,
    alternatives,
    concrete,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

UNIQUE_NAME, NAMED_FOR_TYPE = via_named("unique name"), via_named("variable's name")

_MOST_OVERRIDES = 12
#: Letters that make a name unlikely to be a library's too: at all, and with no other evidence.
_FEWEST, _PLENTY = 8, 15
_RECEIVER = re.compile(rb"\b(\w++)(?:\(\))?(?:&?\.|\??->)$")


def members_named(resolver: Resolver, name: str, asker: str) -> list[Symbol]:
    """Every type's members of this name. Those of tests are seen only from tests."""
    return _seen(resolver, members_space(resolver.rules.family), name, asker)


def types_named(resolver: Resolver, name: str, asker: str) -> list[Symbol]:
    """The types with this name, in any letter case."""
    return _seen(resolver, types_space(resolver.rules.family), name.lower(), asker)


def sole_member(resolver: Resolver, name: str, asker: str) -> Symbol | None:
    """The one member with this name, apart from its overrides, if no library gave it the name."""
    is_test = resolver.lookup.tables.files[asker].is_test
    return resolver.lookup.remember((name, is_test, "sole"), _sole_member, resolver, name, asker)


class Guesses:
    """Links one file's untyped uses, where the name leaves little doubt."""

    def __init__(self, resolver: Resolver, evaluator: Evaluator) -> None:
        self._resolver = resolver
        self._evaluator = evaluator
        self._path = evaluator.file.path
        self._held: dict[str, Value] = {}
        #: By expression, whether anything is known of its type.
        self._typed: dict[op.Expr, bool] = {}

    @property
    def are_possible(self) -> bool:
        return self._resolver.rules.untyped or bool(self._namers)

    def target(self, site: Site) -> tuple[Symbol, int] | None:
        """The member, and the `via` of its link."""
        term = self._evaluator.terms[site.expr]
        term = self._evaluator.terms[term.callee] if type(term) is op.Call else term
        if type(term) is not op.Attr and type(term) is not op.Within:
            return None
        if self._resolver.rules.untyped and (member := self._by_own_name(site, term)):
            return member, UNIQUE_NAME
        member = self._by_receivers_name(site, term)
        return (member, NAMED_FOR_TYPE) if member else None

    def _is_typed(self, expr: op.Expr) -> bool:
        if expr not in self._typed:
            self._typed[expr] = not all(map(_is_unknown, alternatives(self._evaluator.value(expr))))
        return self._typed[expr]

    def _by_receivers_name(self, site: Site, term: op.Attr | op.Within) -> Symbol | None:
        """`story.title` is a `Story`'s. So is `old_story.short_id`, with a more telling member."""
        if type(term) is not op.Attr or not self._namers or self._is_typed(term.owner):
            return None
        words, want = self._receivers_words(site), AS_CALLEE if site.kind == CALLS else AS_VALUE
        for start in range(len(words) if _letters(site.name) else min(len(words), 1)):
            if (value := self._held_by("_".join(words[start:]))) is not None:
                found = self._resolver.members.attribute(value, site.name, want, self._path)
                named = (s for v in alternatives(found) if type(v) is Named for s in v.symbols)
                return next((s for s in named if not s.flags & HIDDEN and not is_library(s)), None)
        return None

    def _held_by(self, variable: str) -> Value:
        if variable not in self._held:
            values = (convention.called(variable, self._path) for convention in self._namers)
            self._held[variable] = next((value for value in values if value is not None), None)
        return self._held[variable]

    @cached_property
    def _namers(self) -> list[Convention]:
        if role_by_place(self._path) == "migrations":
            return []
        return [c for c in self._resolver.conventions if type(c).called is not Convention.called]

    def _by_own_name(self, site: Site, term: op.Attr | op.Within) -> Symbol | None:
        if _letters(site.name) < _FEWEST:
            return None
        is_typed = self._is_typed(term.owner)
        if is_typed and not self._may_get_mixins(term.owner):
            return None
        member = sole_member(self._resolver, site.name, self._path)
        # A migration speaks of the code as it once was.
        if member is None or role_by_place(self._path) == "migrations":
            return None
        owner = self._resolver.lookup.parent(member)
        # A class may get a module's methods in ways that no `include` shows.
        if (is_typed or type(term) is op.Within) and not owner.flags & MIXIN:
            return None
        is_long = len(split_words(site.name)) > 2 or _letters(site.name) >= _PLENTY
        return member if is_long or is_typed or self._is_called_after(site, owner) else None

    def _may_get_mixins(self, expr: op.Expr) -> bool:
        receivers = alternatives(self._evaluator.value(expr))
        return self._resolver.rules.mixins and all(map(_is_own, receivers))

    def _is_called_after(self, site: Site, owner: Symbol) -> bool:
        """Whether the receiver's name ends as the type's does: `old_basket`, `AbstractBasket`."""
        last = self._receivers_words(site)[-1:]
        return bool(last) and owner.name.lower().endswith(last[0]) and len(last[0]) > 2

    def _receivers_words(self, site: Site) -> Sequence[str]:
        found = _RECEIVER.search(self._lines[site.line - 1][max(0, site.column - 80) : site.column])
        return split_words(found[1].decode()) if found else ()

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._evaluator.file.text.encode().split(b"\n")


@lru_cache(maxsize=16384)
def _letters(name: str) -> int:
    """None are counted in a name of one word, or in one that the language defines."""
    words = split_words(name)
    return sum(map(len, words)) if len(words) > 1 and not name.startswith("__") else 0


def _is_unknown(value: Value) -> bool:
    value = concrete(value)
    return value is None or value is NULL or (type(value) is Library and value.opaque)


def _is_own(value: Value) -> bool:
    value = concrete(value.instance if type(value) is Class else value)
    return type(value) is Instance and not is_library(value.type)


def _seen(resolver: Resolver, space: str, name: str, asker: str) -> list[Symbol]:
    files = resolver.lookup.tables.files
    found = (s for s in resolver.lookup.members(space, name) if not is_library(s))
    return [s for s in found if files[asker].is_test or not files[s.file].is_test]


def _sole_member(resolver: Resolver, name: str, asker: str) -> Symbol | None:
    members = members_named(resolver, name, asker)
    if not 0 < len(members) <= _MOST_OVERRIDES:
        return None
    lineages = [resolver.members.lineage(resolver.lookup.parent(member)) for member in members]
    root, lineage = min(zip(members, lineages, strict=True), key=lambda pair: len(pair[1]))
    if not all(_includes(other, resolver.lookup.parent(root)) for other in lineages):
        return None
    return None if root.flags & EXTENDS or _is_option(resolver, root, lineage) else root


def _includes(lineage: Sequence[Value], owner: Symbol) -> bool:
    return any(type(ancestor) is Instance and ancestor.type is owner for ancestor in lineage)


def _is_option(resolver: Resolver, member: Symbol, lineage: Sequence[Value]) -> bool:
    """Whether a field only sets what a library reads, as `template_name = "…"` does."""
    lookup = resolver.lookup
    if member.kind != "field" or member.flags & ASSIGNED or lookup.detail(member).type:
        return False
    if len(lineage) == 1 and not lookup.parent(member).parent:
        return False
    value = lookup.body(lookup.tables.file_of(member)).terms[lookup.inferred(member)]
    return type(value) is not op.Call
