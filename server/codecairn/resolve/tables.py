"""Every symbol by space and name."""

import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Final

from codecairn.base.paths import folder_of, folders_above
from codecairn.facts.files import File, pack
from codecairn.facts.spaces import prelude_space
from codecairn.facts.symbols import (
    Symbol,
)
from codecairn.languages.extract import extract
from codecairn.languages.rules import Rules
from codecairn.resolve import keys
from codecairn.resolve.givers import Givers, giver_keys
from codecairn.resolve.keys import key
from codecairn.resolve.spaces import namespaces_of, place, slots
from codecairn.resolve.surface import changed_keys

_ANY_NAME: Final = "<any>"
_MOST_ASKED = 100_000
_NO_MEMBERS: dict[str, list[Symbol]] = {}

_Slot = tuple[str, str]


class Tables:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        self.manifests: dict[str, str] = {}
        self._members: dict[str, dict[str, list[Symbol]]] = {}
        self._givers = Givers(self._shelved_with)
        self._waiting: dict[str, File] = {}
        #: The files whose members are listed only once they are wanted.
        self.shelved: set[str] = set()
        #: Given one of `table_keys`, the files that may have it.
        self.find_shelved: Callable[[int], Iterable[str]] = lambda _: ()
        self._asked: set[_Slot] = set()
        self.namespaces: Counter[str] = Counter()
        self.folders: Counter[str] = Counter()
        self.file_names: dict[str, list[str]] = {}
        self.folder_names: dict[str, list[str]] = {}
        self.preludes: dict[str, File] = {}
        #: The keys whose answers changed since the set was last emptied. None: not being noted.
        self.changed: set[int] | None = None

    def members(self, space: str, name: str) -> Sequence[Symbol]:
        """In the order of their files' paths, and then as written."""
        if self._waiting or self.shelved:
            self._prepare(space, name)
        return self._members.get(space, _NO_MEMBERS).get(name, ())

    @property
    def givers(self) -> Givers:
        self.catch_up(len(self._waiting))
        return self._givers

    def names_in(self, space: str) -> list[str]:
        self._prepare(space, _ANY_NAME)
        return sorted(self._members.get(space, ()))

    def restore(self, files: Iterable[File], namespaces: Iterable[str]) -> None:
        """Fill empty tables with shelved files, given `namespaces_of` them all."""
        self.files.update((file.path, file) for file in files)
        self.shelved = set(self.files)
        self.namespaces.update(namespaces)
        for path in sorted(self.files):
            self.file_names.setdefault(path.rpartition("/")[2], []).append(path)
        for folder, count in Counter(map(folder_of, self.files)).items():
            for each in (folder, *folders_above(folder)):
                self.folders[each] += count
        for folder in sorted(self.folders):
            self.folder_names.setdefault(folder.rpartition("/")[2], []).append(folder)

    def shelve(self, paths: set[str]) -> None:
        """Drop every list of members. Files that are not among these are listed again."""
        self._members, self.shelved = {}, set(paths)
        self._givers, self._asked = Givers(self._shelved_with), set()
        self._waiting = {path: file for path, file in self.files.items() if path not in paths}
        self._waiting |= self.preludes

    def unshelve(self, paths: Iterable[str]) -> None:
        for path in self.shelved.intersection(paths):
            self._enter(self.files[path])
            self.shelved.remove(path)

    def catch_up(self, count: int) -> bool:
        """List the members of some of the files that wait for it. False once none is left."""
        for path in list(islice(self._waiting, count)):
            self._enter(self._waiting.pop(path))
        return bool(self._waiting)

    def put(self, path: str, file: File | None) -> None:
        old = self.files.get(path)
        if file is not None:
            place(file)
        if self.changed is not None:
            self.changed |= changed_keys(old, file) | self.givers.changed_keys(old, file)
        if file is not None:
            self._count_namespaces(file, 1)
        if old is not None:
            self._count_namespaces(old, -1)
            if self._waiting.pop(path, None) is None and path not in self.shelved:
                self._leave(old)
            self.shelved.discard(path)
        if file is None:
            self.files.pop(path, None)
        else:
            self.files[path] = self._waiting[path] = file
        if (old is None) != (file is None) and path not in self.manifests:
            self._count_path(path, 1 if old is None else -1)

    def put_manifest(self, path: str, text: str | None) -> None:
        old = self.manifests.pop(path, None)
        if text is not None:
            self.manifests[path] = text
        if old != text:
            self._note(keys.PATHS, path)
        if (old is None) != (text is None):
            self._note(keys.MANIFESTS, "")
            if path not in self.files:
                self._count_path(path, 1 if old is None else -1)

    def load_prelude(self, rules: Rules) -> None:
        path = _prelude_path(rules)
        if rules.prelude is not None and path not in self.preludes:
            self.preludes[path] = _prelude(rules)
            self._enter(self.preludes[path])

    def file_of(self, symbol: Symbol) -> File:
        return self.files.get(symbol.file) or self.preludes[symbol.file]

    def _prepare(self, space: str, name: str) -> None:
        if self._waiting:
            self.catch_up(len(self._waiting))
        if self.shelved and (space, name) not in self._asked:
            if len(self._asked) > _MOST_ASKED:
                self._asked.clear()
            self.unshelve(self.find_shelved(key(space, name)))
            self._asked.add((space, name))

    def _shelved_with(self, wanted: int) -> set[str]:
        return self.shelved.intersection(self.find_shelved(wanted) if self.shelved else ())

    def _enter(self, file: File) -> None:
        self._givers.enter(file)
        for symbol, space, name in slots(file):
            found = self._members.setdefault(space, {}).setdefault(name, [])
            if found and found[-1].file > symbol.file:
                bisect.insort(found, symbol, key=lambda s: s.file)
            else:
                found.append(symbol)

    def _leave(self, file: File) -> None:
        self._givers.leave(file)
        for space, name in {(space, name) for _, space, name in slots(file)}:
            names = self._members[space]
            names[name] = [s for s in names[name] if s.file != file.path]
            if not names[name]:
                del names[name]
            if not names:
                del self._members[space]

    def _count_namespaces(self, file: File, step: int) -> None:
        for space in namespaces_of(file):
            if _count(self.namespaces, space, step):
                self._note(keys.NAMESPACES, space)

    def _count_path(self, path: str, step: int) -> None:
        self._list(self.file_names, keys.FILE_NAMES, path, step)
        for folder in folders_above(path):
            if _count(self.folders, folder, step):
                self._list(self.folder_names, keys.FOLDER_NAMES, folder, step)

    def _list(self, names: dict[str, list[str]], space: str, path: str, step: int) -> None:
        name = path.rpartition("/")[2]
        if step > 0:
            bisect.insort(names.setdefault(name, []), path)
        else:
            names[name].remove(path)
            if not names[name]:
                del names[name]
        self._note(space, name)
        self._note(keys.PATHS, path)

    def _note(self, space: str, name: str) -> None:
        if self.changed is not None:
            self.changed.add(key(space, name))


def table_keys(file: File) -> set[int]:
    """A key for each list that a placed file adds to, and for each space that it has members in."""
    lists = {(space, name) for _, space, name in slots(file)}
    lists |= {(space, _ANY_NAME) for space, _ in lists}
    return {key(space, name) for space, name in lists}.union(giver_keys(file))


def _count(counts: Counter[str], name: str, step: int) -> bool:
    """Whether the name appeared or disappeared."""
    counts[name] += step
    if not counts[name]:
        del counts[name]
        return True
    return counts[name] == step


def _prelude_path(rules: Rules) -> str:
    return "\0" + rules.family


@cache
def _prelude(rules: Rules) -> File:
    source = rules.prelude.read_bytes() if rules.prelude else b""
    language = rules.prelude_language or rules.family
    file = File(_prelude_path(rules), pack(language, source, extract(language, source)))
    place(file, prelude_space(rules.family))
    return file
