"""A file's resolution as columns of numbers: small to store, and quick to turn back into edges."""

from array import array
from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from msgspec import Struct

from codecairn.facts.edges import Edge, Resolution, via_name, via_named
from codecairn.facts.symbols import Symbol

_SMALL = ("kind", "confidence", "access", "bound")
_PLACES = ("line", "column", "site")
_SHARED_NUMBERS = 1 << 15


class PackedResolution(Struct, array_like=True, gc=False):
    ids: list[int]  # each id at an end of an edge, once
    wide: bytes  # 32-bit columns: source and target as places in `ids`, then _PLACES
    small: bytes  # 8-bit columns: _SMALL, then via as a place in `vias`
    vias: list[int | str]  # a convention's own is too large a number to pack
    unresolved: dict[str, list[int]]
    reads: bytes
    tangled: tuple[int, ...]


def pack_resolution(resolution: Resolution) -> PackedResolution:
    edges = resolution.edges
    ends = [*map(attrgetter("source"), edges), *map(attrgetter("target"), edges)]
    places = {end: place for place, end in enumerate(dict.fromkeys(ends))}
    wide = array("i", map(places.__getitem__, ends))
    for name in _PLACES:
        wide.extend(map(attrgetter(name), edges))
    small = b"".join(bytes(map(attrgetter(name), edges)) for name in _SMALL)
    ways = [*map(attrgetter("via"), edges)]
    vias = {via: place for place, via in enumerate(dict.fromkeys(ways))}
    small += bytes(map(vias.__getitem__, ways))
    named = [via if via < _SHARED_NUMBERS else via_name(via) for via in vias]
    rest = resolution.unresolved, resolution.reads, resolution.tangled
    return PackedResolution([*places], wide.tobytes(), small, named, *rest)


def unpack_resolution(packed: PackedResolution, symbols: Sequence[Symbol]) -> Resolution:
    """Edges share their number objects, which would otherwise take more room than they do."""
    count = len(packed.small) // (len(_SMALL) + 1)
    own = {symbol.id: symbol.id for symbol in symbols}
    ids = [own.get(end, end) for end in packed.ids]
    wide = memoryview(packed.wide).cast("i")
    sources, targets, lines, columns, sites = (wide[n * count : (n + 1) * count] for n in range(5))
    kinds, sure, access, bound, ways = (packed.small[n * count : (n + 1) * count] for n in range(5))
    vias = [via_named(via) if isinstance(via, str) else via for via in packed.vias]
    ends = map(ids.__getitem__, sources), map(ids.__getitem__, targets)
    places = _shared(lines), columns, _shared(sites)
    edges = map(
        Edge, kinds, *ends, *places, sure, map(vias.__getitem__, ways), map(bool, bound), access
    )
    return Resolution(list(edges), packed.unresolved, packed.reads, packed.tangled)


def _shared(numbers: Sequence[int]) -> Sequence[int]:
    try:
        return list(map(_numbers().__getitem__, numbers))
    except KeyError:
        return numbers


@cache
def _numbers() -> dict[int, int]:
    return {number: number for number in range(-1, _SHARED_NUMBERS)}
