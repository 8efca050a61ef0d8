"""Finds the hints of many key readers in a source, with few passes over it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from codecairn.languages.keys import KeyReader

#: A pattern seeks a fixed first byte quickly, but each takes a pass, and stops wherever its byte
#: is. So a hint is sought by the first of these that it has: many hints share them, or code has
#: few of them.
_SOUGHT = b"._Vvk("


class _Search(NamedTuple):
    pattern: re.Pattern[bytes]
    #: Each with the place in it of the byte that is sought.
    hints: list[tuple[bytes, int, KeyReader]]


class Hinted(NamedTuple):
    """The readers that may find something in a source."""

    readers: list[KeyReader]
    #: The sorted offsets around which they need its syntax. Without any, they may need all of it.
    near: list[int]


def hinted(readers: Sequence[KeyReader], source: bytes) -> Hinted:
    wanted = tuple(reader for reader in readers if reader.needs.encode() in source)
    found = _find_hints(wanted, source)
    active = [reader for reader in wanted if found[reader] or not reader.hints]
    asking = [found[reader] for reader in active if not reader.scans]
    return Hinted(active, sorted(chain(*asking)) if all(asking) else [])


def _find_hints(readers: tuple[KeyReader, ...], source: bytes) -> dict[KeyReader, list[int]]:
    """For each reader, the offsets at which one of its hints begins."""
    found: dict[KeyReader, list[int]] = {reader: [] for reader in readers}
    for pattern, hints in _searches(readers):
        for match in pattern.finditer(source):
            at = match.start()
            for hint, place, reader in hints:
                if at >= place and source.startswith(hint, at - place):
                    found[reader].append(at - place)
    return found


@lru_cache(maxsize=256)
def _searches(readers: tuple[KeyReader, ...]) -> list[_Search]:
    by_byte: dict[bytes, list[tuple[bytes, int, KeyReader]]] = defaultdict(list)
    for reader in readers:
        for hint in map(str.encode, reader.hints):
            place = next((hint.index(byte) for byte in _SOUGHT if byte in hint), 0)
            by_byte[hint[place : place + 1]].append((hint, place, reader))
    searches = []
    for byte, hints in by_byte.items():
        rests = (b"%s(?<=%s)" % (re.escape(h[at + 1 :]), re.escape(h)) for h, at, _ in hints)
        pattern = b"%s(?=%s)" % (re.escape(byte), b"|".join(rests))
        searches.append(_Search(re.compile(pattern), hints))
    return searches
