"""What a mixin's own code finds in the types that use it."""

from typing import TYPE_CHECKING

from codecairn.facts.edges import INFERRED
from codecairn.facts.symbols import MIXIN, STATIC, Symbol
from codecairn.resolve.members import same_type
from codecairn.resolve.tables import hosts_space
from codecairn.resolve.values import (
    SELF,
    WIDEST,
    Class,
    Instance,
    Library,
    Named,
    Value,
    Variable,
    alternatives,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


class Mixins:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup

    def member(self, value: Value, name: str, want: int) -> Value:
        """If the value is a mixin's `self`, or its class: the member in each of its hosts."""
        own = value.instance if type(value) is Class else value
        if type(own) is not Variable or own.name != SELF or type(own.bound) is not Instance:
            return None
        mixin = own.bound.type
        if mixin.kind != "trait" and not mixin.flags & MIXIN:
            return None
        question = (mixin, name, want, type(value) is Class)
        return self._lookup.remember((*question, "hosts"), self._supplied, *question)

    def _supplied(self, mixin: Symbol, name: str, want: int, on_class: bool) -> Value:
        members = self._resolver.members
        found: dict[object, Value] = {}
        for use in self._lookup.remember((mixin, "uses"), self._uses, mixin) or ():
            host = members.receiver(self._lookup.parent(use))
            receiver = Class(host) if on_class or use.flags & STATIC else host
            # Mixins that inherit one member from a common base give it once.
            for member in alternatives(members.supplied(receiver, name, want)):
                found.setdefault(member.symbols if type(member) is Named else member, member)
        if len(found) > WIDEST:
            return Library(name, opaque=True)  # a few of them would pass for all
        return unite(found.values(), INFERRED)

    def _uses(self, mixin: Symbol) -> list[Symbol]:
        named = self._lookup.members(hosts_space(self._resolver.rules.family), mixin.name)
        return [use for use in named if same_type(self._resolver.result(use), Instance(mixin))]
