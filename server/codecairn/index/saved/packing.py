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
    tangled: tuple[int, ...] = ()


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
    own = {symbol.id: symbol.id for symbol in symbols}
    ids = [own.get(end, end) for end in packed.ids]
    edges = _edges(packed, ids, _columns(packed))
    return Resolution(edges, packed.unresolved, packed.reads, packed.tangled)


def unpack_edges_to(packed: PackedResolution, target: int) -> list[Edge]:
    """Only those that end at one symbol."""
    if target not in packed.ids:
        return []
    columns, wanted = _columns(packed), packed.ids.index(target)
    rows = [row for row, place in enumerate(columns[1]) if place == wanted]
    return _edges(packed, packed.ids, [[column[row] for row in rows] for column in columns])


def _columns(packed: PackedResolution) -> list[Sequence[int]]:
    count = len(packed.small) // (len(_SMALL) + 1)
    halves = memoryview(packed.wide).cast("i"), packed.small
    return [half[n * count : (n + 1) * count] for half in halves for n in range(5)]


def _edges(packed: PackedResolution, ids: list[int], table: Sequence[Sequence[int]]) -> list[Edge]:
    sources, targets, lines, columns, sites, kinds, sure, access, bound, ways = table
    vias = [via_named(via) if isinstance(via, str) else via for via in packed.vias]
    ends = map(ids.__getitem__, sources), map(ids.__getitem__, targets)
    places = _shared(lines), columns, _shared(sites)
    edges = map(
        Edge, kinds, *ends, *places, sure, map(vias.__getitem__, ways), map(bool, bound), access
    )
    return list(edges)


def _shared(numbers: Sequence[int]) -> Sequence[int]:
    try:
        return list(map(_numbers().__getitem__, numbers))
    except KeyError:
        return numbers


@cache
def _numbers() -> dict[int, int]:
    return {number: number for number in range(-1, _SHARED_NUMBERS)}
