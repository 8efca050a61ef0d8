"""A name as a whole word in one text."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from codecairn.analysis.mentions.kinds import Kind, kind_of
from codecairn.base.words import NAME_BYTES
from codecairn.facts.files import File
from codecairn.index.texts import Text
from codecairn.languages.notation import notation_of

#: How far to each side of a name its line is looked at.
_NEAR = 100
_RECEIVER = re.compile(rb"(\w*)[)\]]*(?:[?&!]?(?<!\.)\.|->|::)$")
_TEST_TITLE = re.compile(rb"^\s*(?:describe|context|it|test|scenario|t\.Run)[ (]\Z", re.MULTILINE)
_ASSIGNMENT = re.compile(rb" *(?:\|\||[+-])?=(?![=~>])")
_END = re.compile(rb"(?!\w)")
_END_WITHOUT_MARK = re.compile(rb"(?!\w|[?!](?!=))")
_QUOTES = b"\"'`"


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
    """One text, unpacked for a question. `file` has its facts, if it is parsed."""

    def __init__(self, source: Text, file: File | None = None) -> None:
        self.source = source
        self.data = source.data
        self.kind = kind_of(source.path)
        self._notation = notation_of(source.path)
        self._file = file if self.kind == "code" else None
        #: The comments and strings between the two offsets that have been read.
        self._spans: list[tuple[int, int]] = []
        self._read_from = self._read_to = 0

    def occurrences(self, name: str, except_on: Container[int] = ()) -> list[Occurrence]:
        """`except_on` has the numbers of lines to pass over."""
        found: list[Occurrence] = []
        data, line, counted = self.data, 1, 0
        for at, end in _spans_of(name, data, self._notation.has_marks):
            line, counted = line + data.count(b"\n", counted, at), at
            if line in except_on or not self._is_whole(at, end):
                continue
            if found and found[-1].line == line:
                column = found[-1].column + at - found[-1].offset
            else:
                column = at - data.rfind(b"\n", 0, at) - 1
            before = data[at - min(column, _NEAR) : at]
            after = data[end : end + _NEAR].partition(b"\n")[0]
            found.append(Occurrence(at, line, column, before, data[at:end], after))
        return found

    def kind_at(self, place: Occurrence) -> Kind:
        if self.kind in ("docs", "data", "generated") or (start := self._span_at(place)) is None:
            return self.kind
        return "comment" if self.data[start] not in _QUOTES or self._is_prose(start) else self.kind

    def is_text(self, place: Occurrence) -> bool:
        """Whether it is in a comment, or in a string and not interpolated there."""
        if (start := self._span_at(place)) is None:
            return False
        opened = place.before[max(len(place.before) - (place.offset - start), 0) :]
        is_interpolated = opened.count(b"{") > opened.count(b"}") or opened.endswith(b"$")
        return self.data[start] not in _QUOTES or not is_interpolated

    def _is_whole(self, at: int, end: int) -> bool:
        data = self.data
        if at and data[at - 1] in NAME_BYTES and data[at] in NAME_BYTES:
            return False
        if data[max(at - 1, 0) : end + 1].isascii():
            return True
        sides = data[max(at - 2, 0) : at], data[end : end + 2]
        # A letter of two bytes, as in `café`, is part of the word. Scripts with longer ones have
        # no spaces between words.
        return not any(
            len(side) == 2 and 0xC2 <= side[0] < 0xE0 and side.decode().isalpha() for side in sides
        )

    def _span_at(self, place: Occurrence) -> int | None:
        """Where the comment or string around a place starts."""
        if not self._read_from <= place.offset < self._read_to:
            start = self._code_before(place)
            if not self._read_from <= start <= self._read_to:
                self._spans, self._read_from, self._read_to = [], start, start
            while self._read_to <= place.offset:
                span = self._notation.pattern.search(self.data, self._read_to)
                self._read_to = span.end() if span else len(self.data)
                self._spans += [span.span()] if span else []
        at = bisect_right(self._spans, (place.offset, len(self.data))) - 1
        return self._spans[at][0] if at >= 0 and place.offset < self._spans[at][1] else None

    def _code_before(self, place: Occurrence) -> int:
        """The start of the last definition's line, so that what lies above need not be read."""
        if not (above := bisect_right(self._defining_lines, place.line)):
            return 0
        start = place.offset - place.column
        for _ in range(place.line - self._defining_lines[above - 1]):
            if start <= self._read_to and place.offset >= self._read_from:
                return self._read_to
            start = self.data.rfind(b"\n", 0, start - 1) + 1
        return start

    @cached_property
    def _defining_lines(self) -> list[int]:
        return sorted(symbol.line for symbol in self._file.symbols) if self._file else []

    def _is_prose(self, start: int) -> bool:
        """Whether a string is a docstring or the title of a test."""
        if _TEST_TITLE.search(self.data, max(start - _NEAR, 0), start):
            return True
        if not self._notation.has_docstrings or self.data[start : start + 3].strip(b"\"'"):
            return False
        earlier, _, opening = self.data[max(start - _NEAR, 0) : start].rpartition(b"\n")
        return not opening.strip(b" \tr") and not earlier.rstrip().endswith((b"(", b"[", b","))


def _spans_of(name: str, data: bytes, has_marks: bool) -> Iterator[tuple[int, int]]:
    """Where a name is written and ends. `_is_whole` looks at what comes before it."""
    ending = None
    if name.endswith("=") and name[:-1].isidentifier():
        # A setter is used by assigning to its name.
        name, ending = name[:-1], _ASSIGNMENT
    elif name[-1].isalnum() or name[-1] == "_":
        ending = _END_WITHOUT_MARK if has_marks else _END
    # Compiling a pattern for each name would cost more than the search.
    written, start = name.encode(), 0
    while (at := data.find(written, start)) >= 0:
        start = at + 1
        if ending is None or ending.match(data, at + len(written)):
            start = at + len(written)
            yield at, start
