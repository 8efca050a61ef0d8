"""Which saved files define a name or link to a symbol, so that only those need unpacking."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from struct import Struct as Layout
from typing import Final

from msgspec import Struct, field

from codecairn.facts.files import File
from codecairn.index.names import NameList, names_in
from codecairn.resolve.keys import key
from codecairn.resolve.tables import table_keys

# Spaces for keys, beside those of `resolve.keys`.
DEFINED: Final = "?defined"
UNRESOLVED: Final = "?unresolved"

#: More edges than this, from one file to one symbol, take several entries.
_MOST = 1023
_BUCKET_BITS = 10
_BUCKET_MASK = (1 << _BUCKET_BITS) - 1
_COUNT_BITS = _MOST.bit_length()
#: What the bucket does not tell of a key, then a file's number and a count of its edges.
_ENTRY = Layout("<II")
_WORD = Layout("<I")
_WORD_MASK = (1 << 32) - 1
_TARGET = attrgetter("target")


class Directory(Struct, array_like=True, gc=False):
    """A hash table that is only bytes, so that restoring it makes no object for each entry.

    A key is a symbol's id or a `resolve.keys.key`. Keys that collide cost a needless unpacking.
    It says which version of each file it describes, so it can be out of date but never wrong.
    """

    #: By number, a file's path, or "" once a later version has been added.
    paths: list[str] = []
    #: By path, the mark of the version that is described.
    marks: dict[str, bytes] = {}
    buckets: list[bytes] = field(default_factory=lambda: [b""] * (_BUCKET_MASK + 1))
    #: Those in source, and those in tests.
    names: list[NameList] = field(default_factory=lambda: [NameList.of(())] * 2)
    #: Under some reading rules, the files that are not to be read. Working that out again would
    #: have a start import every language.
    unwanted: dict[str, set[str]] = {}

    @property
    def is_wasteful(self) -> bool:
        return len(self.paths) > 2 * len(self.marks) + 1000

    def describes(self, file: File) -> bool:
        return file.saved is not None and self.marks.get(file.path) == file.saved.mark

    def having(self, wanted: int) -> list[str]:
        """The files that have a key, or that define the symbol with an id."""
        return [path for path, count in self._entries(wanted) if not count]

    def linking_to(self, symbol_id: int) -> dict[str, int]:
        """By path, how many edges end at a symbol."""
        counts: dict[str, int] = {}
        for path, count in self._entries(symbol_id):
            if count:
                counts[path] = counts.get(path, 0) + count
        return counts

    def totals(self, paths: set[str]) -> dict[int, int]:
        """By `shortened` id, how many edges of these files end at a symbol: all in one pass."""
        is_wanted = [path in paths for path in self.paths]
        totals: dict[int, int] = {}
        for low, bucket in enumerate(self.buckets):
            for rest, value in _ENTRY.iter_unpack(bucket):
                if value & _MOST and is_wanted[value >> _COUNT_BITS]:
                    target = rest << _BUCKET_BITS | low
                    totals[target] = totals.get(target, 0) + (value & _MOST)
        return totals

    def clear(self) -> None:
        empty = Directory()
        self.paths, self.marks, self.buckets, self.names = [], {}, empty.buckets, empty.names

    def add(self, files: Sequence[File], gone: set[str]) -> None:
        """Describe these saved files, in place of their earlier versions."""
        outdated = gone.union(file.path for file in files)
        self.paths = ["" if path in outdated else path for path in self.paths]
        self.marks = {path: mark for path, mark in self.marks.items() if path not in outdated}
        added = [bytearray() for _ in self.buckets]
        names = [set(known.all()) for known in self.names]
        for file in files:
            assert file.saved is not None
            defined = names_in(file)
            names[file.is_test] |= defined
            _enter(added, file, len(self.paths), defined)
            self.paths.append(file.path)
            self.marks[file.path] = file.saved.mark
        self.buckets = [old + new for old, new in zip(self.buckets, added, strict=True)]
        self.names = [NameList.of(side) for side in names]

    def _entries(self, wanted: int) -> Iterator[tuple[str, int]]:
        bucket, rest = self.buckets[wanted & _BUCKET_MASK], wanted >> _BUCKET_BITS & _WORD_MASK
        needle, at = _WORD.pack(rest), -1
        while (at := bucket.find(needle, at + 1)) >= 0:
            if not at % _ENTRY.size:
                _, value = _ENTRY.unpack_from(bucket, at)
                yield self.paths[value >> _COUNT_BITS], value & _MOST


def shortened(symbol_id: int) -> int:
    return symbol_id & (_WORD_MASK << _BUCKET_BITS | _BUCKET_MASK)


def _enter(buckets: list[bytearray], file: File, number: int, defined: set[str]) -> None:
    resolution, own = file.resolution, number << _COUNT_BITS
    keys = table_keys(file)
    keys.update(symbol.id for symbol in file.symbols)
    keys.update(key(DEFINED, name) for name in defined)
    keys.update(key(UNRESOLVED, name) for name in resolution.unresolved)
    counts = Counter(map(_TARGET, resolution.edges))
    entries = [(each, own) for each in keys]
    for target, count in counts.items():
        while count > _MOST:
            entries.append((target, own | _MOST))
            count -= _MOST
        entries.append((target, own | count))
    for each, value in entries:
        buckets[each & _BUCKET_MASK] += _ENTRY.pack(each >> _BUCKET_BITS & _WORD_MASK, value)
