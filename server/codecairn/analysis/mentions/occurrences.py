"""A name as a whole word in one text."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from codecairn.analysis.mentions.kinds import Kind, kind_of
from codecairn.index.texts import Text
from codecairn.languages.notation import notation_of

#: How far to each side of a name its line is looked at.
_NEAR = 100
_RECEIVER = re.compile(rb"(\w*)[)\]]*(?:[?&!]?(?<!\.)\.|->|::)$")
_TEST_TITLE = re.compile(rb"^\s*(?:describe|context|it|test|scenario|t\.Run)[ (]\Z", re.MULTILINE)
_QUOTES = b"\"'`"
_WORD_BYTES = frozenset(b for b in range(128) if chr(b).isalnum() or chr(b) == "_")


class Occurrence(NamedTuple):
    """Lines count from 1, and columns count bytes from 0."""

    offset: int
    line: int
    column: int
    #: The name, between the nearest parts of its line.
    before: bytes
    written: bytes
    after: bytes

    @property
    def receiver(self) -> str | None:
        """The word before `.name`, "" if that is no word, and None for a bare name."""
        if self.before[-1:] not in (b".", b">", b":"):
            return None
        found = _RECEIVER.search(self.before[-40:])
        return found[1].decode() if found else None

    @property
    def is_call(self) -> bool:
        return self.after.startswith(b"(")


class Page:
    """One text, unpacked for a question."""

    def __init__(self, source: Text) -> None:
        self.source = source
        self.data = source.data
        self._notation = notation_of(source.path)
        self._spans = self._notation.pattern.finditer(self.data)
        self._starts: list[int] = []
        self._ends: list[int] = []

    def occurrences(self, name: str) -> list[Occurrence]:
        found: list[Occurrence] = []
        data, line, counted = self.data, 1, 0
        for match in _pattern(name, self._notation.has_marks).finditer(data):
            at, end = match.span()
            if not self._is_whole(at, end):
                continue
            line, counted = line + data.count(b"\n", counted, at), at
            before = data[max(at - _NEAR, 0) : at].rpartition(b"\n")[2]
            is_far = len(before) == _NEAR
            if is_far and found and found[-1].line == line:
                column = found[-1].column + at - found[-1].offset
            else:
                column = at - data.rfind(b"\n", 0, at) - 1 if is_far else len(before)
            after = data[end : end + _NEAR].partition(b"\n")[0]
            found.append(Occurrence(at, line, column, before, match[0], after))
        return found

    def kind_at(self, place: Occurrence) -> Kind:
        kind = kind_of(self.source.path)
        if kind in ("docs", "data", "generated") or (start := self._span_around(place)) is None:
            return kind
        return "comment" if self.data[start] not in _QUOTES or self._is_prose(start) else kind

    def string_at(self, place: Occurrence) -> bytes | None:
        """The string around a place, with its quotes."""
        start = self._span_around(place)
        if start is None or self.data[start] not in _QUOTES:
            return None
        return self.data[start : self._ends[bisect_right(self._starts, start) - 1]]

    def _is_whole(self, at: int, end: int) -> bool:
        data = self.data
        if at and data[at - 1] in _WORD_BYTES and data[at] in _WORD_BYTES:
            return False
        sides = data[max(at - 2, 0) : at], data[end : end + 2]
        # A letter of two bytes, as in `café`, is part of the word. Scripts with longer ones have
        # no spaces between words.
        return not any(
            len(side) == 2 and 0xC2 <= side[0] < 0xE0 and side.decode().isalpha() for side in sides
        )

    def _span_around(self, place: Occurrence) -> int | None:
        """Where the comment or string around a place starts. The text is read only that far."""
        while not self._starts or self._starts[-1] <= place.offset:
            start, end = span.span() if (span := next(self._spans, None)) else (len(self.data),) * 2
            self._starts.append(start)
            self._ends.append(end)
        at = bisect_right(self._starts, place.offset) - 1
        return self._starts[at] if at >= 0 and place.offset < self._ends[at] else None

    def _is_prose(self, start: int) -> bool:
        """Whether a string is a docstring or the title of a test."""
        if _TEST_TITLE.search(self.data, max(start - _NEAR, 0), start):
            return True
        if not self._notation.has_docstrings or self.data[start : start + 3].strip(b"\"'"):
            return False
        earlier, _, opening = self.data[max(start - _NEAR, 0) : start].rpartition(b"\n")
        return not opening.strip(b" \tr") and not earlier.rstrip().endswith((b"(", b"[", b","))


@lru_cache(maxsize=256)
def _pattern(name: str, has_marks: bool) -> re.Pattern[bytes]:
    """It opens with the name, which makes it quick; `_is_whole` looks at what comes before."""
    if name.endswith("=") and name[:-1].isidentifier():
        # A setter is used by assigning to its name.
        return re.compile(re.escape(name[:-1].encode()) + rb"(?= *(?:\|\||[+-])?=(?![=~>]))")
    ending = rb"(?!\w)" if name[-1].isalnum() or name[-1] == "_" else b""
    marks = rb"(?![?!](?!=))" if has_marks and ending else b""
    return re.compile(re.escape(name.encode()) + ending + marks)
