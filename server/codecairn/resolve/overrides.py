"""Which methods a method overrides or implements."""

from collections.abc import Iterator

from codecairn.facts.symbols import (
    ABSTRACT,
    CALLABLE_KINDS,
    HIDDEN,
    STATIC,
    Symbol,
    is_type,
)
from codecairn.resolve.members import Ancestor
from codecairn.resolve.resolver import Resolver
from codecairn.resolve.spaces import ABSTRACTS, inner_space, interface_space
from codecairn.resolve.values import AS_CALLEE, Instance, Named, Value, alternatives, concrete


def overridden(resolver: Resolver, method: Symbol) -> list[Symbol]:
    """The nearest one along each direct base."""
    owner = resolver.lookup.parent(method)
    rules = resolver.rules
    if rules.is_constructor(method):
        return []
    if not is_type(owner) and owner.kind != "extension":
        return list(_supplied(resolver, method))
    if method.flags & STATIC and rules.overloads:
        return []
    if rules.structural:
        receiver = concrete(resolver.members.receiver(owner))
        return [] if method.flags & ABSTRACT else list(_implemented(resolver, receiver, method))
    bases = resolver.members.shared_bases(owner)
    if owner.kind == "extension" and not bases and rules.overloads:
        receiver = concrete(resolver.members.receiver(owner))
        bases = resolver.members.bases(receiver.type) if type(receiver) is Instance else []
    found = (_nearest(resolver, base, method) for base in bases)
    return list(dict.fromkeys(s for s in found if s is not None and s is not method))


def _supplied(resolver: Resolver, method: Symbol) -> Iterator[Symbol]:
    """An object literal's method has as its base the member that it is expected to supply."""
    for expr in resolver.lookup.detail(method).bases if method.kind == "method" else ():
        for member in alternatives(resolver.evaluate(method, expr)):
            if type(member) is Named and member.symbols[0].flags & ABSTRACT:
                yield member.symbols[0]


def twins(resolver: Resolver, function: Symbol) -> list[Symbol]:
    """The definition whose place this one takes on another platform, and so whose callers."""
    if not resolver.rules.conditional:
        return []
    named = resolver.lookup.members(function.space, function.name)
    if len(named) < 2 or function in (usual := resolver.names.in_force(named, "")):
        return []
    owner = resolver.lookup.parent(function)
    if owner.kind == "extension":
        # Extensions of unrelated types that have one name share a space.
        extended = resolver.members.extended(owner)
        own = resolver.members.own(extended, function.name) if type(extended) is Instance else []
        usual = [s for s in usual if s in own]
    alike = [s for s in usual if s.kind == function.kind and not s.flags & HIDDEN]
    return alike if len(alike) == 1 else []


def _nearest(resolver: Resolver, base: Ancestor, method: Symbol) -> Symbol | None:
    lineage = resolver.members.lineage(base.type) if isinstance(base, Instance) else ()
    for ancestor in lineage:
        for other in resolver.members.own(ancestor, method.name):
            comparable = other.kind in CALLABLE_KINDS or other.kind == "property"
            if resolver.rules.separate_statics and (other.flags ^ method.flags) & STATIC:
                continue
            if not comparable or other.flags & HIDDEN:
                continue
            if not resolver.rules.overloads or resolver.signatures.alike(method, other):
                return other
    return None


def _implemented(resolver: Resolver, receiver: Value, method: Symbol) -> Iterator[Symbol]:
    """The methods of every interface that the receiver satisfies by having them all."""
    lookup = resolver.lookup
    for wanted in lookup.members(interface_space(resolver.rules.family), method.name):
        if not resolver.signatures.alike(method, wanted):
            continue
        required = [
            abstract
            for ancestor in resolver.members.lineage(lookup.parent(wanted))
            if isinstance(ancestor, Instance)
            for abstract in lookup.members(inner_space(ancestor.type), ABSTRACTS)
        ]
        if all(_supplies(resolver, receiver, abstract) for abstract in required):
            yield wanted


def _supplies(resolver: Resolver, receiver: Value, abstract: Symbol) -> bool:
    found = resolver.members.declared(receiver, abstract.name, AS_CALLEE)
    return type(found) is Named and resolver.signatures.alike(found.symbols[0], abstract)
