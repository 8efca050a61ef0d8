"""Which of many texts may hold a whole word. It lives in memory."""

import sqlite3
from collections.abc import Iterable

from codecairn.base.words import NAME_BYTES, NAMES_ONLY

_LETTERS = frozenset(bytes([b]) for b in NAME_BYTES)
_TABLE = """CREATE VIRTUAL TABLE words USING fts5(
    text, content='', columnsize=0, detail=none, tokenize="ascii tokenchars '_'"
)"""


def has_whole(text: bytes, name: bytes) -> bool:
    """Whether a name stands in a text without being part of a longer word."""
    opens, ends = name[:1] in _LETTERS, name[-1:] in _LETTERS
    at = -1
    while (at := text.find(name, at + 1)) >= 0:
        before, after = text[at - 1 : at], text[at + len(name) : at + len(name) + 1]
        if not (opens and before in _LETTERS) and not (ends and after in _LETTERS):
            return True
    return False


class WordIndex:
    """A word is a run of ASCII letters, digits and `_`, in any case. Not thread-safe."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._connection.execute(_TABLE)

    def __del__(self) -> None:
        self._connection.close()

    def add(self, texts: Iterable[tuple[int, bytes]]) -> None:
        """Each text comes with a number that is higher than all before it."""
        rows = ((number, text.translate(NAMES_ONLY)) for number, text in texts)
        with self._connection:
            self._connection.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", rows)

    def holding(self, name: str) -> list[int] | None:
        """The texts that have every word of a name, or None if it has no word that is listed."""
        query = " ".join(f'"{w}"' for w in name.encode().translate(NAMES_ONLY).decode().split())
        if not query:
            return None
        rows = self._connection.execute("SELECT rowid FROM words WHERE words MATCH ?", [query])
        return [number for (number,) in rows]
