"""Every symbol by space and name, and which keys an edit changes."""

import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, takewhile
from operator import eq
from typing import Final

from msgspec import Struct

from codecairn.base.paths import folder_of, folders_above
from codecairn.facts.files import File, pack
from codecairn.facts.spaces import inside, key_space, namespace, prelude_space, private_space
from codecairn.facts.symbols import (
    ABSTRACT,
    GLOBAL,
    HIDDEN,
    KEYED,
    LOCAL,
    MIXIN,
    PRIVATE,
    Symbol,
    is_type,
)
from codecairn.facts.templates import files_space, slot_of
from codecairn.languages.extract import extract
from codecairn.languages.registry import pack_for, packs
from codecairn.languages.rules import Rules
from codecairn.resolve import keys
from codecairn.resolve.fingerprints import fingerprints
from codecairn.resolve.givers import Givers, giver_keys
from codecairn.resolve.keys import key

# Names that no source can spell.
CONSTRUCTOR: Final = "<constructor>"
EXTENSIONS: Final = "<extension>"
ABSTRACTS: Final = "<abstract>"

_ANY_NAME: Final = "<any>"
_MOST_ASKED = 100_000
_NO_MEMBERS: dict[str, list[Symbol]] = {}

_Slot = tuple[str, str]
_Surface = dict[_Slot, list[tuple[object, ...]]]


class _Outward(Struct, gc=False):
    """What other files can learn of a symbol. Each of the last three has a key of its own."""

    id: int
    declared: object
    inferred: int
    written: str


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
        for symbol, space, name in _slots(file):
            found = self._members.setdefault(space, {}).setdefault(name, [])
            if found and found[-1].file > symbol.file:
                bisect.insort(found, symbol, key=lambda s: s.file)
            else:
                found.append(symbol)

    def _leave(self, file: File) -> None:
        self._givers.leave(file)
        for space, name in {(space, name) for _, space, name in _slots(file)}:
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


def rules_of(file: File) -> Rules:
    return pack_for(file.language).rules


def is_library(symbol: Symbol) -> bool:
    return symbol.file[0] == "\0"


def extension_space(family: str, type_name: str) -> str:
    """Where the members of every extension of a type of this name are listed."""
    return f"+{family}:{type_name}"


def interface_space(family: str) -> str:
    """Where abstract methods are listed by name, in a language with structural typing."""
    return f"?{family}"


def hosts_space(family: str) -> str:
    """Where every use of a mixin is listed, by the mixin's name."""
    return f"<{family}"


def members_space(family: str) -> str:
    """Where the members of every type are listed by name."""
    return f"*{family}"


def types_space(family: str) -> str:
    """Where every type is listed by its name in lower case."""
    return f"**{family}"


def slot_name(symbol: Symbol) -> str:
    return CONSTRUCTOR if symbol.kind == "constructor" else symbol.name


def inner_space(symbol: Symbol) -> str:
    """The space of a type's or a namespace's members."""
    if symbol.flags & LOCAL:
        return f"{symbol.space}>{symbol.name}#{symbol.key}"
    return inside(symbol.space, symbol.name)


def place(file: File, public: str = "") -> None:
    """Say which space each of a file's symbols is in."""
    place_symbols(file, file.symbols, public)


def place_symbols(file: File, symbols: list[Symbol], public: str = "") -> None:
    rules = rules_of(file)
    private = private_space(file.path)
    top = symbols[0]
    top.space = public or rules.space(file.path, file.package)
    inner = {0: top.space}
    is_included = rules.is_included(file.path)
    for symbol in symbols[1:]:
        if symbol.flags & KEYED:
            continue
        parent = symbols[symbol.parent]
        is_private = symbol.flags & PRIVATE and (symbol.kind == "import" or not is_included)
        if symbol.kind == "mixing":
            symbol.space = hosts_space(rules.family)
        elif is_private and (parent is top or _is_namespace(parent)):
            symbol.space = private
        elif symbol.flags & GLOBAL and parent is top:
            symbol.space = namespace(rules.family)
        elif symbol.kind == "extension" or (symbol.flags & LOCAL and not _holds_members(parent)):
            symbol.space = f"{private}#{parent.key}"
        else:
            if parent.index not in inner:
                extends = parent.kind == "extension"
                space = extension_space(rules.family, parent.name) if extends else ""
                inner[parent.index] = space or inner_space(parent)
            symbol.space = inner[parent.index]


def table_keys(file: File) -> set[int]:
    """A key for each list that a placed file adds to, and for each space that it has members in."""
    slots = {(space, name) for _, space, name in _slots(file)}
    slots |= {(space, _ANY_NAME) for space, _ in slots}
    return {key(space, name) for space, name in slots}.union(giver_keys(file))


def changed_keys(old: File | None, new: File | None) -> set[int]:
    """The keys whose answers differ between two placed versions of a file."""
    was, now = _outward(old), _outward(new)
    # An edit leaves most symbols at either end alone, and those cannot make any list differ.
    start = _alike(was, now)
    end = _alike(was[start:][::-1], now[start:][::-1])
    before = _surface(old, was, range(start, len(was) - end))
    after = _surface(new, now, range(start, len(now) - end))
    differing = (s for s in before.keys() | after.keys() if before.get(s) != after.get(s))
    return {key(space, name) for space, name in differing}


def _outward(file: File | None) -> list[_Outward]:
    if file is None:
        return []
    number, own = fingerprints(file).of, (file.package, file.language)
    return [
        _Outward(s.id, (s.shape, s.space, own), number(detail.value), s.signature)
        for s, detail in zip(file.symbols, file.declarations.details, strict=True)
    ]


def _alike(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items they begin with that are equal."""
    return sum(takewhile(bool, map(eq, one, other)))


def _surface(file: File | None, outward: list[_Outward], part: range) -> _Surface:
    surface: _Surface = {}
    for symbol, space, name in _slots(file, part) if file else ():
        own = outward[symbol.index]
        surface.setdefault((space, name), []).append((own.id, own.declared))
        surface.setdefault((space, name + keys.INFERRED), []).append((own.id, own.inferred))
        surface.setdefault((space, name + keys.WRITTEN), []).append((own.id, own.written))
    return surface


def _slots(file: File, part: range | None = None) -> Iterator[tuple[Symbol, str, str]]:
    """The lists that each symbol is in, or each of those in a part."""
    rules = rules_of(file)
    start, stop = (0, None) if part is None else (part.start, part.stop)
    members, types = members_space(rules.family), types_space(rules.family)
    if (own := packs()[file.language]).is_template and start == 0 != stop:
        yield file.symbols[0], files_space(rules.family * (own.level < 4)), slot_of(file.path)
    for symbol in file.symbols[max(start, 1) : stop]:
        if _is_namespace(symbol):
            continue
        yield symbol, symbol.space, slot_name(symbol)
        if not symbol.flags & (HIDDEN | LOCAL | KEYED):
            if is_type(symbol):
                yield symbol, types, symbol.name.lower()
            elif is_type(file.symbols[symbol.parent]):
                yield symbol, members, symbol.name
        if symbol.kind == "extension":
            if file.declarations.details[symbol.index].bases:
                yield symbol, extension_space(rules.family, symbol.name), EXTENSIONS
        elif symbol.flags & KEYED:
            yield symbol, key_space(), symbol.name
        elif symbol.flags & ABSTRACT:
            yield symbol, symbol.space, ABSTRACTS
            if rules.structural:
                yield symbol, interface_space(rules.family), symbol.name


def namespaces_of(file: File) -> Iterator[str]:
    space = file.symbols[0].space
    while ">" in space:
        yield space
        space = space.rpartition(">")[0]
    yield from (inner_space(symbol) for symbol in file.symbols if _is_namespace(symbol))


def _is_namespace(symbol: Symbol) -> bool:
    return symbol.kind == "module" and not symbol.flags & MIXIN


def _holds_members(symbol: Symbol) -> bool:
    return is_type(symbol) or symbol.kind in ("extension", "module")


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
