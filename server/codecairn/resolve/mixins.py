"""Members that a value has only in some of the types that it may turn out to be.

A mixin's code finds them in the types that use it, a base's in its subclasses, and an untyped
parameter in the types that are passed to it.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from codecairn.facts import expressions as op
from codecairn.facts.edges import FLOWED, INFERRED
from codecairn.facts.flows import deriving
from codecairn.facts.symbols import FORWARDS, MIXIN, STATIC, Symbol
from codecairn.resolve.members import same_type
from codecairn.resolve.spaces import hosts_space, is_library
from codecairn.resolve.values import (
    SELF,
    WIDEST,
    Class,
    Instance,
    Library,
    Named,
    Super,
    Value,
    Variable,
    alternatives,
    concrete,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_MOST_HEIRS = 24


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

    def in_heirs(self, value: Value, name: str, want: int, asker: str) -> Value:
        """If the value is a class's `self` or `super`: the member that its subclasses bring."""
        own = value.instance if type(value) is Class else value
        if type(own) is Super:
            return self._after(own.instance.type, name, want)
        if type(own) is not Variable or own.name != SELF or type(own.bound) is not Instance:
            return None
        if own.bound.type.flags & MIXIN:
            return None  # `member` asks its hosts, each on the side that it was mixed into
        heirs = map(Instance, self.heirs(own.bound.type))
        return self.common(heirs if own is value else map(Class, heirs), name, want, asker)

    def of_passed(self, values: list[Value], name: str, want: int, asker: str) -> Value:
        """A member of what flows in. What was passed as a base may be one of its subclasses."""
        if (found := self.common(values, name, want, asker)) is not None:
            return found
        bases = [v.type for v in values[:WIDEST] if type(v) is Instance and not is_library(v.type)]
        heirs = dict.fromkeys(heir for base in bases for heir in self.heirs(base))
        return self.common(map(Instance, heirs), name, want, asker)

    def heirs(self, base: Symbol) -> list[Symbol]:
        """The nearest of the classes that derive from one."""
        return self._lookup.remember((base, "heirs"), self._heirs, base) or []

    def common(self, values: Iterable[Value], name: str, want: int, asker: str) -> Value:
        """A member of any of the values. Where they override one definition, it is that one.

        Code outside the tests is never led to a test's own classes.
        """
        file = self._lookup.tables.files.get(asker)
        in_test = file is not None and file.is_test
        others: list[Value] = []
        families: dict[Symbol, list[list[Named]]] = {}
        for value in values:
            for member in alternatives(self._resolver.members.known(value, name, want, asker)):
                if type(member) is not Named or is_library(member.symbols[0]):
                    others.append(member)
                    continue
                chain = [member, *self._overridden(member, name)]
                if chain := [m for m in chain if in_test or not self._is_in_test(m.symbols[0])]:
                    families.setdefault(chain[-1].symbols[0], []).append(chain)
        if len(families) > WIDEST:
            return None  # a few of them would pass for all
        return unite([*map(_shared, families.values()), *others], FLOWED)

    def _is_in_test(self, symbol: Symbol) -> bool:
        return self._lookup.tables.file_of(symbol).is_test

    def _overridden(self, member: Named, name: str) -> list[Named]:
        """The definitions of a name that a member hides, nearest first."""
        receiver, members = member.receiver, self._resolver.members
        subject = concrete(receiver.instance if type(receiver) is Class else receiver)
        if type(subject) is not Instance:
            return []
        first, found = member.symbols[0], []
        for ancestor in members.lineage(subject.type):
            if type(ancestor) is Instance and not is_library(ancestor.type):
                if own := members.own(ancestor, name):
                    own = [s for s in own if not (s.flags ^ first.flags) & STATIC]
                if own and first not in own and own[0].kind == first.kind:
                    seen = Class(ancestor) if type(receiver) is Class else ancestor
                    found.append(Named(tuple(own), seen, ancestor))
        return found

    def _after(self, mixin: Symbol, name: str, want: int) -> Value:
        """What `super` reaches from a class once others have put further bases after it."""
        members = self._resolver.members
        found: dict[tuple[Symbol, ...], Value] = {}
        uses = self._uses_of(mixin)
        hosts = [(concrete(members.receiver(self._lookup.parent(u))), u.flags) for u in uses]
        for host, flags in hosts or [(Instance(heir), 0) for heir in self.heirs(mixin)]:
            if type(host) is Instance:
                member = members.after(host.type, None if flags & FORWARDS else mixin, name, want)
                if type(member) is Named and self._lookup.parent(member.symbols[0]) is not mixin:
                    found.setdefault(member.symbols, member)
        return unite(found.values(), FLOWED) if len(found) <= WIDEST else None

    def _heirs(self, base: Symbol) -> list[Symbol]:
        lookup, found = self._lookup, [base]
        for parent in found:
            name = deriving(parent.name)
            for path in lookup.givers(self._resolver.rules.family, name, parent.file):
                file = lookup.tables.files[path]
                for expr in lookup.given(path, name):
                    term = lookup.body(file).terms[expr]
                    if type(term) is not op.Symbol or (heir := file.symbols[term.symbol]) in found:
                        continue
                    if any(
                        same_type(b, Instance(parent)) for b in self._resolver.members.bases(heir)
                    ):
                        found.append(heir)
                    if len(found) > _MOST_HEIRS:
                        return found[1:]
        return found[1:]

    def _supplied(self, mixin: Symbol, name: str, want: int, on_class: bool) -> Value:
        members = self._resolver.members
        found: dict[object, Value] = {}
        for use in self._uses_of(mixin):
            host = members.receiver(self._lookup.parent(use))
            receiver = Class(host) if on_class or use.flags & STATIC else host
            supplied = members.supplied(receiver, name, want)
            # Mixins that inherit one member from a common base give it once.
            for member in alternatives(supplied or self.in_heirs(receiver, name, want, mixin.file)):
                found.setdefault(member.symbols if type(member) is Named else member, member)
        if len(found) > WIDEST:
            return Library(name, opaque=True)  # a few of them would pass for all
        return unite(found.values(), INFERRED)

    def _uses_of(self, mixin: Symbol) -> list[Symbol]:
        if not self._resolver.rules.mixins:
            return []
        return self._lookup.remember((mixin, "uses"), self._uses, mixin) or []

    def _uses(self, mixin: Symbol) -> list[Symbol]:
        named = self._lookup.members(hosts_space(self._resolver.rules.family), mixin.name)
        return [use for use in named if same_type(self._resolver.result(use), Instance(mixin))]


def _shared(chains: list[list[Named]]) -> Named:
    """The nearest definition that is in every chain. They all end with the same one."""
    symbols = [{member.symbols[0] for member in chain} for chain in chains[1:]]
    return next(m for m in chains[0] if all(m.symbols[0] in other for other in symbols))
