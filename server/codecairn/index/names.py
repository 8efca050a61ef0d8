"""The distinct names of definitions, in a form that is quick to search, to save and to restore."""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import accumulate

from msgspec import Struct

from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN

_NOISE = ("_", "-", " ")
_MOST_ADDED = 5000


def fold(text: str) -> str:
    """One spelling for `UserName`, `user_name` and `user name`."""
    text = text.lower()
    for mark in _NOISE:
        text = text.replace(mark, "")
    return text


def names_in(file: File) -> set[str]:
    return {symbol.name for symbol in file.symbols if not symbol.flags & HIDDEN}


class _Lines(Struct, array_like=True, gc=False):
    """Many strings as one, so that a search is one scan in C."""

    text: str
    packed_starts: bytes

    @classmethod
    def of(cls, lines: Sequence[str]) -> "_Lines":
        starts = array("I", accumulate((len(line) + 1 for line in lines), initial=0))
        return cls("\n".join([*lines, ""]), starts.tobytes())

    @property
    def starts(self) -> Sequence[int]:
        return memoryview(self.packed_starts).cast("I")


class NameList(Struct, array_like=True, gc=False):
    """Names and their folded forms, by the length of the form and then by name."""

    names: _Lines
    forms: _Lines

    @classmethod
    def of(cls, names: Iterable[str]) -> "NameList":
        plain = sorted(name for name in names if "\n" not in name)
        forms = fold("\n".join(plain)).split("\n") if plain else []
        order = sorted(range(len(plain)), key=list(map(len, forms)).__getitem__)
        return cls(*(_Lines.of([lines[at] for at in order]) for lines in (plain, forms)))

    def all(self) -> list[str]:
        return self.names.text.split("\n")[:-1]

    def has(self, name: str) -> bool:
        text, starts, size = self.names.text, self.names.starts, len(fold(name))
        first, last = self._span(size, size)
        at = bisect_left(
            range(last), name, first, key=lambda n: text[starts[n] : starts[n + 1] - 1]
        )
        return at < last and text.startswith(name + "\n", starts[at])

    def containing(self, part: str, shortest: int, longest: int) -> Iterator[tuple[str, str]]:
        text, starts = self.forms.text, self.forms.starts
        names, name_starts = self.names.text, self.names.starts
        at, end = (starts[number] for number in self._span(shortest, longest))
        while at < end and (at := text.find(part, at, end)) >= 0:
            number = bisect_right(starts, at) - 1
            at = starts[number + 1]
            name = names[name_starts[number] : name_starts[number + 1] - 1]
            yield name, text[starts[number] : at - 1]

    def near(self, folded: str, allowed: int) -> Iterator[tuple[str, int]]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        first, last = self._span(len(folded) - allowed, len(folded) + allowed)
        forms = self.forms.text[self.forms.starts[first] : self.forms.starts[last]].split("\n")[:-1]
        found = extract(folded, forms, scorer=OSA.distance, score_cutoff=allowed, limit=None)
        names, starts = self.names.text, self.names.starts[first:]
        return ((names[starts[at] : starts[at + 1] - 1], int(far)) for _, far, at in found)

    def _span(self, shortest: int, longest: int) -> tuple[int, int]:
        starts = self.forms.starts
        numbers = range(len(starts) - 1)

        def length(number: int) -> int:
            return starts[number + 1] - starts[number] - 1

        return bisect_left(numbers, shortest, key=length), bisect_right(
            numbers, longest, key=length
        )


class Names:
    """The names in source, or in tests. One that has gone stays listed, and finds no symbol."""

    def __init__(self, first: NameList) -> None:
        self._first = first
        self._added: set[str] = set()
        self._later = NameList.of(())

    def add(self, names: set[str]) -> None:
        if len(names) + len(self._added) > _MOST_ADDED:
            self._first = NameList.of(self._added.union(names, self._first.all()))
            self._added, self._later = set(), NameList.of(())
        elif new := {name for name in names - self._added if not self._first.has(name)}:
            self._added |= new
            self._later = NameList.of(self._added)

    def equal(self, folded: str) -> Iterator[str]:
        return (name for name, _ in self.containing(folded, len(folded), len(folded)))

    def containing(
        self, part: str, shortest: int, longest: int = sys.maxsize
    ) -> Iterator[tuple[str, str]]:
        """Each name of such a length that holds `part`, with its folded form. Shortest first."""
        found = [names.containing(part, shortest, longest) for names in (self._first, self._later)]
        return merge(*found, key=lambda pair: (len(pair[1]), pair[0])) if self._added else found[0]

    def near(self, folded: str, allowed: int) -> Iterator[tuple[str, int]]:
        """Each name that is this few keystrokes away, with how many."""
        yield from self._first.near(folded, allowed)
        yield from self._later.near(folded, allowed)
