"""Which keys an edit changes: those of all that other files can learn of a file's symbols."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from codecairn.facts.files import File
from codecairn.resolve import keys
from codecairn.resolve.fingerprints import fingerprints
from codecairn.resolve.keys import key
from codecairn.resolve.spaces import rules_of, slots

#: What is added to a name in the key for each part of a symbol. The first is for all the rest.
_PARTS = ("", keys.PARAMETERS, keys.INFERRED, keys.WRITTEN)

#: A symbol's id, and then each of its parts.
_Outward = tuple[object, ...]
_Surface = dict[tuple[str, str], list[tuple[object, object]]]


def changed_keys(old: File | None, new: File | None) -> set[int]:
    """The keys whose answers differ between two placed versions of a file."""
    was, now = _outward(old), _outward(new)
    # An edit leaves most symbols at either end alone, and those cannot make any list differ.
    start = _alike(was, now)
    end = _alike(was[start:][::-1], now[start:][::-1])
    before = _surface(old, was, range(start, len(was) - end))
    after = _surface(new, now, range(start, len(now) - end))
    differing = (s for s in before.keys() | after.keys() if before.get(s) != after.get(s))
    return {key(space, name) for space, name in differing}


def _outward(file: File | None) -> list[_Outward]:
    if file is None:
        return []
    number, found = fingerprints(file).of, list[_Outward]()
    # A pack that chooses between the branches of an `#if` may compare whole shapes.
    by_shape = rules_of(file).conditional
    for symbol, detail in zip(file.symbols, file.declarations.details, strict=True):
        place = file.language, file.package, symbol.space
        marks = [*map(number, detail.bases)], [*map(number, detail.decorators)]
        typed = number(detail.type), detail.generics, detail.parameters is None
        declared = place, symbol.flags, marks, typed, by_shape and symbol.shape
        found.append((symbol.id, declared, symbol.shape, number(detail.value), symbol.signature))
    return found


def _alike(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items they begin with that are equal."""
    return sum(takewhile(bool, map(eq, one, other)))


def _surface(file: File | None, outward: list[_Outward], among: range) -> _Surface:
    surface: _Surface = {}
    for symbol, space, name in slots(file, among) if file else ():
        for ending, part in zip(_PARTS, outward[symbol.index][1:], strict=True):
            surface.setdefault((space, name + ending), []).append((symbol.id, part))
    return surface
