"""Matches types by their members, where an object literal or a structural type is involved."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codecairn.resolve.spaces import is_library
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    Instance,
    Named,
    Record,
    Several,
    Signature,
    Value,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_WIDEST = 40
_CONTAINERS = ("Array", "Promise", "PromiseLike", "Record")


def matching_members(
    resolver: "Resolver", pattern: Value, actual: Value
) -> Iterator[tuple[Value, Value]]:
    """Each member's type in `pattern`, with what `actual` has in its place."""
    members = resolver.members
    if type(pattern) is Record:
        for name, wanted in zip(pattern.names[:_WIDEST], pattern.values, strict=False):
            if _is_finite(wanted):
                yield wanted, resolver.read(members.attribute(actual, name, AS_VALUE))
        yield from ((part, actual) for part in pattern.rest)
    elif type(pattern) is Instance and type(actual) is Record:
        indexer = members.declared(pattern, resolver.rules.index_method, AS_CALLEE)
        if _is_finite(item := resolver.calls.result(indexer)):
            yield item, unite(actual.values[:_WIDEST])
        for name, given in zip(actual.names[:_WIDEST], actual.values, strict=False):
            wanted = resolver.read(members.declared(pattern, name, AS_VALUE))
            if type(wanted) is Named:
                wanted = resolver.signatures.signature(wanted)
            if _is_finite(wanted):
                yield wanted, given


def _is_finite(pattern: Value) -> bool:
    """Generic types may refer to each other for ever, so matching stops at them."""
    if type(pattern) is Instance:
        ends = is_library(pattern.type) and pattern.type.name in _CONTAINERS
        return not pattern.arguments or (ends and all(map(_is_finite, pattern.arguments)))
    if type(pattern) is Signature:
        return all(map(_is_finite, (pattern.result, *pattern.parameters)))
    if type(pattern) is Several:
        return all(map(_is_finite, pattern.items))
    if type(pattern) is Record:
        return all(map(_is_finite, (*pattern.values, *pattern.rest)))
    return True
