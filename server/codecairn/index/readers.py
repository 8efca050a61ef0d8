"""Which files' resolutions asked for a key, found without looking at every file."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from codecairn.facts.files import File
from codecairn.resolve.keys import unpack_keys

_GROUPS = 128
#: Seeking one key in a group costs about as much as passing over this many.
_SEEK_COST = 30
#: This many changed files are looked at one by one, rather than gathering their groups again.
_FEW = 16
#: Gathering the groups costs about as much as looking at every file this many times.
_MOST_SCANS = 8


class Readers:
    """Files fall into groups, and each group has the sorted keys that any of its files read."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self._files = files
        self._paths: list[set[str]] = [set() for _ in range(_GROUPS)]
        self._keys: list[Sequence[int]] = [()] * _GROUPS
        #: The files whose keys their group may lack.
        self._changed: set[str] = set()
        self._scans = 0

    def note(self, path: str) -> None:
        """A file has come, gone or been resolved."""
        self._paths[hash(path) % _GROUPS].add(path)
        self._changed.add(path)

    def catch_up(self) -> bool:
        """Bring one group up to date. False once none is left."""
        if self._changed:
            group = hash(self._changed.pop()) % _GROUPS
            self._changed -= self._paths[group]
            self._paths[group] = {path for path in self._paths[group] if path in self._files}
            keys: set[int] = set().union(*map(self._read_by, self._paths[group]))
            self._keys[group] = array("I", sorted(keys))
        return bool(self._changed)

    def of(self, keys: set[int]) -> list[str]:
        """The paths of the files that read any of these keys, in order."""
        self._scans = self._scans + 1 if len(self._changed) > _FEW else 0
        while self._scans > _MOST_SCANS and len(self._changed) > _FEW:
            self.catch_up()
        groups = zip(self._paths, self._keys, strict=True)
        suspects = self._changed.union(*(paths for paths, read in groups if _has_any(read, keys)))
        return sorted(path for path in suspects if not keys.isdisjoint(self._read_by(path)))

    def _read_by(self, path: str) -> Sequence[int]:
        file = self._files.get(path)
        return unpack_keys(file.reads) if file else ()


def _has_any(read: Sequence[int], keys: set[int]) -> bool:
    if len(keys) * _SEEK_COST >= len(read):
        return not keys.isdisjoint(read)
    return any(read[bisect_left(read, key, hi=len(read) - 1)] == key for key in keys)
