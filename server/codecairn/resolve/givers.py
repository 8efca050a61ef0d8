"""Which files pass or assign something under a name. `facts.flows` says what the names are."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence

from codecairn.facts.files import File, stable_hash
from codecairn.facts.flows import unpack_flows
from codecairn.languages.registry import packs
from codecairn.resolve import keys
from codecairn.resolve.fingerprints import fingerprints
from codecairn.resolve.keys import key

#: How many files are read for one name: of the project proper, and of its tests.
_MOST_FILES = (16, 4)


class Givers:
    """`find_shelved` gives the files that have one of `giver_keys` and have not been entered."""

    def __init__(self, find_shelved: Callable[[int], Iterable[str]]) -> None:
        self._find_shelved = find_shelved
        #: Sorted paths, by the family of languages and whether they are tests, then by name.
        self._paths: dict[tuple[str, bool], dict[str, list[str]]] = {}

    def chosen(self, family: str, name: str) -> list[str]:
        """The files that are read for a name. A change to this list changes `list_key`."""
        return [
            path
            for is_test in (False, True)
            for path in self._giving(family, is_test, name)[: _MOST_FILES[is_test]]
        ]

    def enter(self, file: File) -> None:
        lists = self._lists(file)
        for name in unpack_flows(file.flows):
            insort(lists.setdefault(name, []), file.path)

    def leave(self, file: File) -> None:
        lists = self._lists(file)
        for name in unpack_flows(file.flows):
            del lists[name][bisect_left(lists[name], file.path)]
            if not lists[name]:
                del lists[name]

    def changed_keys(self, old: File | None, new: File | None) -> set[int]:
        """The keys whose answers will differ once a new version of a file has replaced the old."""
        was, now, changed = _digests(old), _digests(new), set()
        for file, mine, theirs in ((old, was, now), (new, now, was)):
            if file is None:
                continue
            family, path = _family(file), file.path
            changed |= {file_key(path, name) for name in mine if mine[name] != theirs.get(name)}
            stays = old and new and _family(old) == _family(new)
            for name in mine.keys() - theirs.keys() if stays else mine:
                giving = self._giving(family, file.is_test, name)
                if bisect_left(giving, path) < _MOST_FILES[file.is_test]:
                    changed.add(list_key(family, name))
        return changed

    def _giving(self, family: str, is_test: bool, name: str) -> Sequence[str]:
        entered = self._paths.get((family, is_test), {}).get(name, ())
        shelved = self._find_shelved(_giver_key(family, is_test, name))
        return sorted({*entered, *shelved}) if shelved else entered

    def _lists(self, file: File) -> dict[str, list[str]]:
        return self._paths.setdefault((_family(file), file.is_test), {})


def giver_keys(file: File) -> list[int]:
    family = _family(file)
    return [_giver_key(family, file.is_test, name) for name in unpack_flows(file.flows)]


def list_key(family: str, name: str) -> int:
    return key(keys.GIVERS + family, name)


def file_key(path: str, name: str) -> int:
    """For what one file gives under a name."""
    return key(f"{keys.GIVERS}/{path}", name)


def _giver_key(family: str, is_test: bool, name: str) -> int:
    """Longer than a `key`, as the files that have it are believed without being read."""
    return stable_hash(f"{family} {is_test} {name}")


def _digests(file: File | None) -> dict[str, list[int]]:
    if file is None or not file.flows:
        return {}
    number = fingerprints(file).of
    return {name: [*map(number, exprs)] for name, exprs in unpack_flows(file.flows).items()}


def _family(file: File) -> str:
    return packs()[file.language].rules.family
