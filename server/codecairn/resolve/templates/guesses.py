"""The member that a template means, when the type of the value before it is not known."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codecairn.base.paths import folder_of, shared_depth
from codecairn.base.words import split_words, word_set
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, MIXIN, Symbol
from codecairn.resolve.by_name import (
    NAMED_FOR_TYPE,
    UNIQUE_NAME,
    members_named,
    sole_member,
    types_named,
)
from codecairn.resolve.spaces import is_library
from codecairn.resolve.values import (
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Value,
    alternatives,
    concrete,
    doubt,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


#: A name of several words and this many letters is unlikely to be a library's too.
_FEWEST_LETTERS = 8
#: Names for a library's objects, or for objects of any type.
_ANYTHING = word_set(
    "form formset field view model object item record row column page paginator request response "
    "user message error data value result type list set table widget filter entry context file "
    "helper builder config option node"
)
_PLURAL = re.compile(r"(?:(?<=ss)es|(?<=ch)es|s|_list|_set|List)\[\]$")


class Receiver(NamedTuple):
    value: Value
    #: What it is called.
    names: Sequence[str]
    #: All that the template reads of it.
    members: Collection[str]


def guessed_member(resolver: "Resolver", template: File, receiver: Receiver, name: str) -> Value:
    """By the type that the receiver is named after, else by a name that only one member has."""
    value, receivers, _ = receiver
    items = [concrete(v.instance if type(v) is Class else v) for v in alternatives(value)]
    types = [item.type for item in items if type(item) is Instance]
    if any(map(is_library, types)):
        return None
    if not resolver.rules.untyped and any(type(v) is Library and not v.opaque for v in items):
        return None
    if not types:
        types = next(filter(None, _namesakes(resolver, template, receivers)), [])
        if found := _member_of_one(resolver, template, types, name):
            return doubt(found, NAMED_FOR_TYPE)
        member_of_kind = None if types else _member_of_kind(resolver, template, receivers, name)
        if member_of_kind and _has_most(resolver, member_of_kind.receiver, receiver.members):
            return doubt(member_of_kind, NAMED_FOR_TYPE)
    words = split_words(name)
    if len(words) < 2 or sum(map(len, words)) < _FEWEST_LETTERS:
        return None
    if (member := sole_member(resolver, name, template.path)) is None:
        return None
    owner = resolver.lookup.parent(member)
    # A subtype may have the member, and a type may get a mixin in ways that nothing shows.
    lineage = [a.type for a in resolver.members.lineage(owner) if type(a) is Instance]
    if types and not owner.flags & MIXIN and not {*types} & {*lineage}:
        return None
    return doubt(Named((member,), Instance(owner)), UNIQUE_NAME)


def _namesakes(
    resolver: "Resolver", template: File, receivers: Sequence[str]
) -> Iterator[list[Symbol]]:
    """For `last_order_line`, the types called `LastOrderLine`, `OrderLine` and `Line`."""
    for receiver in receivers:
        words = _words(receiver)
        for start in range(len(words)):
            found = types_named(resolver, "".join(words[start:]), template.path)
            yield [symbol for symbol in found if symbol.kind != "module"]


def _member_of_kind(
    resolver: "Resolver", template: File, receivers: Sequence[str], name: str
) -> Named | None:
    """For `revision.url`, the only `url` in a type whose name ends as `PageRevision` does."""
    kinds = {word for receiver in receivers for word in _words(receiver)[-1:]} - _ANYTHING
    found = [
        Named((member,), Instance(owner))
        for member in (members_named(resolver, name, template.path) if kinds else ())
        if kinds.intersection(split_words((owner := resolver.lookup.parent(member)).name)[-1:])
        if not member.flags & ASSIGNED
    ]
    return found[0] if len({named.receiver for named in found}) == 1 else None


def _has_most(resolver: "Resolver", owner: Value, names: Collection[str]) -> bool:
    """The rest may be members that a framework adds."""
    found = sum(type(resolver.members.declared(owner, name, AS_VALUE)) is Named for name in names)
    return 3 * found > 2 * len({*names} - {"id", "pk"})


def _words(receiver: str) -> Sequence[str]:
    return split_words(_PLURAL.sub("", receiver.replace("ies[]", "y")))


def _member_of_one(resolver: "Resolver", template: File, types: list[Symbol], name: str) -> Value:
    """Of types with one name, that whose folder the template's path names, or the nearest."""
    found: dict[Symbol, Named] = {}
    folders = folder_of(template.path).split("/")
    for symbol in types:
        member = resolver.members.attribute(Instance(symbol), name, AS_VALUE, template.path)
        for item in alternatives(member):
            if type(item) is Named:
                found[item.symbols[0]] = item
    near = [s for s in found if folder_of(s.file).rpartition("/")[2] in folders]
    depths = {symbol: shared_depth(symbol.file, template.path) for symbol in found}
    chosen = near or [symbol for symbol in found if depths[symbol] == max(depths.values())]
    return found[chosen[0]] if len(chosen) == 1 else None
