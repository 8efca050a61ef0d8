"""One definition in different versions of its file."""

import re
from collections.abc import Iterable
from functools import cached_property

from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, Symbol
from codecairn.languages.comparison.fingerprints import Code

_WORD = re.compile(r"\w+")
#: How alike two definitions must be to count as one, if they have one name and if they do not.
_ALIKE, _ALIKE_RENAMED = 0.5, 0.7
#: Definitions with fewer words than this resemble each other by chance.
_FEW_WORDS = 8


class Version:
    def __init__(self, file: File, symbol: Symbol, lines: list[str] | None = None) -> None:
        self.file = file
        self.symbol = symbol
        self._lines = lines or file.text.split("\n")
        self._start = symbol.start_line - 1 if symbol.index else 0
        self._end = symbol.end_line if symbol.index else len(self._lines)
        self.text = "\n".join(self._lines[self._start : self._end])

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)

    def stands_in(self, text: str) -> bool:
        """Whether another version of the file has it unchanged, which spares parsing that one."""
        return f"\0\n{text}\n\0".count(self._with_neighbours) == 1

    def differs_from(self, other: "Version") -> bool:
        """In its code or its comments, and not only in what a formatter changes."""
        if self.text == other.text:
            return False
        if _letters(self.words) != _letters(other.words):
            return True
        prints = {Code.of(each.file).fingerprint(each.symbol) for each in (self, other)}
        return len(prints) > 1 or self.symbol.name != other.symbol.name

    def namesake_in(self, file: File, names: Iterable[str]) -> "Version | None":
        """Under the first of these qualified names that the file has. Of overloads, the likest."""
        if not self.symbol.index:
            return Version(file, file.symbols[0])
        for name in names:
            if found := _versions(file, (s for s in _visible(file) if s.qualified == name)):
                return max(found, key=self._likeness)
        return None

    def forerunner_in(self, before: File, after: File | None) -> "Version | None":
        """The definition that left a file in one commit, and is so like this as to have been it."""
        stayed = {symbol.qualified for symbol in _visible(after)} if after else set()
        is_callable = self.symbol.kind in CALLABLE_KINDS
        left = (
            symbol
            for symbol in _visible(before)
            if symbol.qualified not in stayed and (symbol.kind in CALLABLE_KINDS) == is_callable
        )
        return max(
            filter(self._may_have_been, _versions(before, left)),
            key=lambda other: (other.symbol.name == self.symbol.name, self._likeness(other)),
            default=None,
        )

    def _may_have_been(self, other: "Version") -> bool:
        if other.symbol.name == self.symbol.name:
            return self._likeness(other) >= _ALIKE
        return self._likeness(other) >= (_ALIKE_RENAMED if len(self.words) >= _FEW_WORDS else 1)

    def _likeness(self, other: "Version") -> float:
        own, others = ([w for w in v.words if w != v.symbol.name] for v in (self, other))
        from rapidfuzz.distance import Indel

        return Indel.normalized_similarity(own, others)

    @cached_property
    def _with_neighbours(self) -> str:
        """The nearest lines around it show that it neither starts sooner nor ends later."""
        lines = ["\0", *self._lines, "\0"]
        start, end = self._start, min(self._end + 1, len(lines) - 1)
        while not lines[start].strip():
            start -= 1
        while not lines[end].strip():
            end += 1
        return "\n".join(lines[start : end + 1])


def _letters(words: list[str]) -> str:
    """Without what formatters respell: the case of digits, and zeros after a point."""
    return "".join(word.lower().rstrip("0") if word[0].isdigit() else word for word in words)


def _visible(file: File) -> list[Symbol]:
    return [symbol for symbol in file.symbols if not symbol.flags & HIDDEN]


def _versions(file: File, symbols: Iterable[Symbol]) -> list[Version]:
    lines = file.text.split("\n")
    return [Version(file, symbol, lines) for symbol in symbols]
