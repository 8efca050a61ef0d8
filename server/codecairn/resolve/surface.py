"""Which keys an edit changes: those of all that other files can learn of a file's symbols."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from codecairn.facts.files import File
from codecairn.resolve import keys
from codecairn.resolve.fingerprints import fingerprints
from codecairn.resolve.keys import key
from codecairn.resolve.spaces import rules_of, slot_name, slots

#: What is added to a symbol's name in the key for each of its parts.
_PARTS = (keys.DECLARED, keys.PARAMETERS, keys.INFERRED, keys.WRITTEN)

#: A symbol's id, and its parts.
_Outward = tuple[int, tuple[object, ...]]
_Lists = dict[tuple[str, str], list[tuple[int, object]]]


def changed_keys(old: File | None, new: File | None) -> set[int]:
    """The keys whose answers differ between two placed versions of a file."""
    was, now = _outward(old), _outward(new)
    # An edit leaves most symbols at either end alone, and those cannot make any list differ.
    start = _alike(was, now)
    end = _alike(was[start:][::-1], now[start:][::-1])
    was_among, now_among = range(start, len(was) - end), range(start, len(now) - end)
    before, after = _lists(old, was, was_among), _lists(new, now, now_among)
    changed = {key(*at) for at in before.keys() | after.keys() if before.get(at) != after.get(at)}
    # Whoever read a part of a symbol that has gone found it through something that has changed.
    present = dict(now[start : now_among.stop])
    for symbol in old.symbols[start : was_among.stop] if old else ():
        parts = was[symbol.index][1]
        for ending, one, other in zip(_PARTS, parts, present.get(symbol.id, parts), strict=True):
            if one != other:
                changed.add(key(symbol.space, slot_name(symbol) + ending))
    return changed


def _outward(file: File | None) -> list[_Outward]:
    if file is None:
        return []
    number, found = fingerprints(file).of, list[_Outward]()
    # A pack that chooses between the branches of an `#if` may compare whole shapes.
    by_shape = rules_of(file).conditional
    for symbol, detail in zip(file.symbols, fingerprints(file).body.details, strict=True):
        place = file.language, file.package, symbol.space
        marks = [*map(number, detail.bases)], [*map(number, detail.decorators)]
        typed = number(detail.type), detail.generics, detail.parameters is None
        declared = place, symbol.flags, marks, typed, by_shape and symbol.shape
        found.append((symbol.id, (declared, symbol.shape, number(detail.value), symbol.signature)))
    return found


def _alike(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items they begin with that are equal."""
    return sum(takewhile(bool, map(eq, one, other)))


def _lists(file: File | None, outward: list[_Outward], among: range) -> _Lists:
    """What these symbols add to the tables, each with what it declares."""
    lists: _Lists = {}
    for symbol, space, name in slots(file, among) if file else ():
        lists.setdefault((space, name), []).append((symbol.id, outward[symbol.index][1][0]))
    return lists
