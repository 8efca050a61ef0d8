"""Finds the hints of many key readers in a source, with few passes over it."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from codecairn.languages.keys import KeyReader


class _Search(NamedTuple):
    """For the hints that begin with one byte: a pattern seeks a fixed first byte quickly."""

    pattern: re.Pattern[bytes]
    hints: list[tuple[bytes, KeyReader]]


def find_hints(readers: tuple[KeyReader, ...], source: bytes) -> dict[KeyReader, list[int]]:
    """For each reader, the offsets at which one of its hints begins."""
    found: dict[KeyReader, list[int]] = {reader: [] for reader in readers}
    for pattern, hints in _searches(readers):
        for match in pattern.finditer(source):
            at = match.start()
            for hint, reader in hints:
                if source.startswith(hint, at):
                    found[reader].append(at)
    return found


@lru_cache(maxsize=256)
def _searches(readers: tuple[KeyReader, ...]) -> list[_Search]:
    by_first: dict[bytes, list[tuple[bytes, KeyReader]]] = defaultdict(list)
    for reader in readers:
        for hint in map(str.encode, reader.hints):
            by_first[hint[:1]].append((hint, reader))
    searches = []
    for first, hints in by_first.items():
        rests = b"|".join(re.escape(hint[1:]) for hint, _ in hints)
        searches.append(_Search(re.compile(re.escape(first) + b"(?=" + rests + b")"), hints))
    return searches
