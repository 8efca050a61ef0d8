"""The symbols of a project and the edges between them, indexed both ways.

The indexes hold only the files that have been needed. The others are shelved: before an index is
read, the directory says which of them belong in the answer, and those are entered first.
"""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from codecairn.facts.edges import Edge, Resolution
from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, INHERITS, OVERRIDES, Symbol
from codecairn.frameworks import conventions_for
from codecairn.index.directory import DEFINED, UNRESOLVED, Directory, shortened
from codecairn.index.names import Names, names_in
from codecairn.index.readers import Readers
from codecairn.index.texts import Texts
from codecairn.languages.registry import packs
from codecairn.resolve.inspection import Inspection
from codecairn.resolve.keys import key
from codecairn.resolve.linker import Batch
from codecairn.resolve.tables import Tables

_REMEMBERED_CHANGES = 20_000
_REMEMBERED_UNDOINGS = 32
_LISTED_AT_ONCE = 50
_MAIN_LANGUAGES = 3
#: Counting every shelved edge costs about as much as this many single counts for each file.
_COUNTS_A_FILE = 3
_MOST_ASKED = 100_000
#: With more shelved files using a symbol, only the edges to it are unpacked. A file that has been
#: picked from too often is unpacked whole.
_FEW_FILES, _MOST_PICKS = 8, 8
_LINEAGE = (INHERITS, OVERRIDES)
_TARGET, _FILE = attrgetter("target"), attrgetter("file")


class Graph:
    """Read it only inside `Index.fresh` or its like, and change it only through `Index`."""

    def __init__(self) -> None:
        self.tables = Tables()
        self.files: dict[str, File] = self.tables.files
        self.readers = Readers(self.files)
        self.texts = Texts(self.files)
        #: Grows with every change to a file's symbols or edges.
        self.version = 0
        self.symbol_count = 0
        self._changes: deque[str] = deque(maxlen=_REMEMBERED_CHANGES)
        self._undone: deque[tuple[int, int]] = deque(maxlen=_REMEMBERED_UNDOINGS)
        self._symbols: dict[int, Symbol] = {}
        self._named: dict[str, list[Symbol]] = {}
        self._incoming: dict[int, list[Edge]] = {}
        #: The targets whose lists have been read, and so are complete and kept in order.
        self._ordered: set[int] = set()
        self._unresolved: dict[str, dict[str, list[int]]] = {}
        self._batch: Batch | None = None
        #: For what questions work out from unpacked files. It is emptied when they are shelved.
        self.fleeting: dict[Any, Any] = {}
        self.directory = Directory()
        self.tables.find_shelved = self.directory.having
        #: The shelved files, whose symbols and whose edges are not in the indexes above.
        self._unlisted: set[str] = set()
        self._unlinked: set[str] = set()
        #: The edges to much-used symbols, picked out of files that stay unlinked.
        self._picked: dict[int, list[Edge]] = {}
        self._picks: Counter[str] = Counter()
        #: The keys whose files have been entered.
        self._asked: set[int] = set()
        #: The edges of `_unlinked`, counted for a question that asks about most symbols.
        self._totals: dict[int, int] | None = None
        self._counts_asked = 0
        self._names = [Names(names) for names in self.directory.names]
        #: The files whose names may be missing from `_names`.
        self._unnamed: set[str] = set()

    def symbol(self, symbol_id: int) -> Symbol:
        """The symbol at either end of an edge. It may be hidden: a file's top level, say."""
        try:
            return self._symbols[symbol_id]
        except KeyError:
            self._list(self.directory.having(symbol_id))
            return self._symbols[symbol_id]

    def find(self, symbol_id: int) -> Symbol | None:
        if self._unlisted and symbol_id not in self._symbols:
            self._list(self.directory.having(symbol_id))
        return self._symbols.get(symbol_id)

    def named(self, name: str) -> Sequence[Symbol]:
        """The visible symbols with this unqualified name, by path and then as written."""
        if self._unlisted:
            self._list(self._not_yet_asked(key(DEFINED, name)))
        return self._named.get(name, ())

    def is_common(self, name: str, most: int) -> bool:
        """As `len(named(name)) > most`, without unpacking the many files of a common name."""
        wanted = key(DEFINED, name)
        files = self.directory.having(wanted) if self._unlisted else ()
        return len(self._unlisted.intersection(files)) > most or len(self.named(name)) > most

    def namesakes(self, symbol: Symbol) -> list[Symbol]:
        """The visible symbols of its name in its own scope, as a getter and its setter are."""
        return [other for other in self.named(symbol.name) if other.space == symbol.space]

    def names(self) -> Sequence[Names]:
        """Those of the visible symbols in source, and those in tests."""
        if self._unnamed:
            files = [self.files[path] for path in self._unnamed if path in self.files]
            for is_test, names in enumerate(self._names):
                names.add(set().union(*(names_in(f) for f in files if f.is_test == is_test)))
            self._unnamed.clear()
        return self._names

    def visible(self) -> Iterator[Symbol]:
        """By path. Going through them all unpacks every file."""
        for path in sorted(self.files):
            yield from (symbol for symbol in self.files[path].symbols if not symbol.flags & HIDDEN)

    def parent(self, symbol: Symbol) -> Symbol | None:
        return self.files[symbol.file].symbols[symbol.parent] if symbol.parent >= 0 else None

    def children(self, symbol: Symbol) -> list[Symbol]:
        """The visible symbols written directly inside this one."""
        inside = self.files[symbol.file].symbols[symbol.index + 1 :]
        return [s for s in inside if s.parent == symbol.index and not s.flags & HIDDEN]

    def members(self, symbol: Symbol) -> list[Symbol]:
        """A type's own visible members, wherever they are written: parts and `impl` blocks too."""
        return self.inspect(symbol.file).members(symbol)

    def incoming(self, symbol: Symbol) -> Sequence[Edge]:
        """The edges of every kind that end at a symbol, by path and then as evaluated."""
        if symbol.id not in self._ordered:
            if self._unlinked and (picked := self._pick_or_link(symbol.id)) is not None:
                return picked
            if len(edges := self._incoming.get(symbol.id, [])) > 1:
                edges.sort(key=self._path_of)
            self._ordered.add(symbol.id)
        return self._incoming.get(symbol.id, ())

    def count_incoming(self, symbol: Symbol) -> int:
        """As `len(incoming(symbol))`, without unpacking the files that the edges are in."""
        linked = len(self._incoming.get(symbol.id, ()))
        if not self._unlinked or symbol.id in self._ordered:
            return linked
        self._counts_asked += 1
        if self._totals is None and self._counts_asked > _COUNTS_A_FILE * len(self.files):
            self._totals = self.directory.totals(self._unlinked)
        if self._totals is not None:
            return linked + self._totals.get(shortened(symbol.id), 0)
        counts = self.directory.linking_to(symbol.id)
        return linked + sum(counts[path] for path in self._unlinked.intersection(counts))

    def outgoing(self, symbol: Symbol) -> list[Edge]:
        """The edges of every kind that start in a symbol itself, in the order of evaluation."""
        return [e for e in self.files[symbol.file].resolution.edges if e.source == symbol.id]

    def descendants(self, symbol: Symbol) -> list[Symbol]:
        """A type's subtypes, or the methods that override a method, nearest first."""
        found = {symbol.id: symbol}
        queue = [symbol]
        for current in queue:
            below = [self.symbol(e.source) for e in self.incoming(current) if e.kind in _LINEAGE]
            for other in sorted(below, key=lambda s: (s.file, s.line)):
                if other.id not in found:
                    found[other.id] = other
                    queue.append(other)
        return queue[1:]

    def ancestors(self, symbol: Symbol) -> list[Symbol]:
        """A type's bases, or the methods that a method overrides, nearest first."""
        found = {symbol.id: symbol}
        queue = [symbol]
        for current in queue:
            for edge in self.outgoing(current):
                if edge.kind in _LINEAGE and edge.target not in found:
                    found[edge.target] = self.symbol(edge.target)
                    queue.append(found[edge.target])
        return queue[1:]

    def unresolved(self, name: str) -> dict[str, list[int]]:
        """By path, the sites that call this name on something whose type is not known."""
        if self._unlinked:
            self._link_shelved(self._not_yet_asked(key(UNRESOLVED, name)))
        return self._unresolved.get(name, {})

    def full_name(self, symbol: Symbol) -> str:
        """The dotted path with its module or package: `django.utils.text.slugify`."""
        module = self.module_name(symbol.file)
        return ".".join(filter(None, (module, symbol.qualified if symbol.index else "")))

    def module_name(self, path: str) -> str:
        file = self.files[path]
        resolver = self._questions().resolver(file)
        return resolver.rules.module_name(resolver.lookup, path, file.package)

    def inspect(self, path: str) -> Inspection:
        """A way to ask what any expression of a file means. Do not keep it past the question."""
        return Inspection(self._questions(), self.files[path])

    def changed_since(self, version: int) -> set[str] | None:
        """The paths whose symbols or edges changed, or None if that is too long ago to tell."""
        count = self.version - version
        if count > len(self._changes):
            return None
        versions = set(range(version + 1, self.version + 1))
        for start, end in self._undone:
            if start >= version:
                versions.difference_update(range(start + 1, end + 1))
        return {self._changes[each - self.version - 1] for each in versions}

    def note_undone(self, version: int) -> None:
        """The graph is as it was at this version, so who last saw it then has missed nothing."""
        if version != self.version:
            self._undone.append((version, self.version))

    def put(self, path: str, file: File | None) -> None:
        """Replace or remove a file, with the edges that it comes with."""
        if (old := self.files.get(path)) is not None:
            self._unlink(old)
            self._remove(old)
        self.tables.put(path, file)
        if file is not None:
            self.symbol_count += visible_count(file)
            self._add(file)
            self._link(file)
            self._unnamed.add(path)
        self.readers.note(path)
        self.texts.note([path])
        self._note(path)

    def restore(self, directory: Directory, files: Sequence[File]) -> None:
        """Fill an empty graph with the files that a directory describes, unpacking none."""
        saved = [file.saved for file in files if file.saved]
        self.directory, self.symbol_count = directory, sum(each.visible for each in saved)
        self.tables.find_shelved = directory.having
        self._names = [Names(names) for names in directory.names]
        self.tables.restore(files, (space for each in saved for space in each.namespaces))
        self._unlisted, self._unlinked = set(self.files), set(self.files)
        for path in self.files:
            self.readers.note(path)
        self.texts.note(self.files)

    def shelve(self) -> None:
        """Empty the indexes of the files that the directory describes. No answer changes."""
        self.names()
        shelved = {path for path, file in self.files.items() if self.directory.describes(file)}
        self._symbols, self._named, self._incoming = {}, {}, {}
        self._unresolved, self._batch = {}, None
        self._asked, self._ordered = set(), set()
        self._picked, self._picks = {}, Counter()
        self._unlisted, self._unlinked = set(shelved), set(shelved)
        self._totals, self._counts_asked = None, 0
        self.tables.shelve(shelved)
        self.fleeting.clear()
        for path in self.files.keys() - shelved:
            self._add(self.files[path])
            self._link(self.files[path])

    def unshelve_some(self) -> bool:
        """Enter a few of the shelved files in every index. False once none is left."""
        left = self._unlisted or self._unlinked or self.tables.shelved
        paths = list(islice(left, _LISTED_AT_ONCE))
        self._list(paths)
        self._link_shelved(paths)
        self.tables.unshelve(paths)
        return bool(paths)

    def set_resolution(self, file: File, resolution: Resolution) -> None:
        old = file.resolution
        self.readers.note(file.path)
        if old.edges == resolution.edges and old.unresolved == resolution.unresolved:
            if (old.reads, old.tangled) != (resolution.reads, resolution.tangled):
                file.resolution = replace(resolution, edges=old.edges, unresolved=old.unresolved)
            return
        self._unlink(file)
        file.resolution = resolution
        self._link(file)
        self._note(file.path)

    def put_manifest(self, path: str, text: str | None) -> None:
        self.tables.put_manifest(path, text)
        self._batch = None

    def forget_inferences(self) -> None:
        """After the tables were changed behind the graph's back."""
        self._batch = None

    def catch_up(self) -> bool:
        """Do a little of the work that has been put off until needed. False once none is left."""
        if self.tables.catch_up(_LISTED_AT_ONCE) or self.readers.catch_up():
            return True
        for language in self.main_languages():
            self.tables.load_prelude(packs()[language].rules)
        self.names()
        return self.texts.catch_up()

    def main_languages(self) -> list[str]:
        """Those that an edit is likely to be in."""
        counts = Counter(file.language for file in self.files.values())
        return [language for language, _ in counts.most_common(_MAIN_LANGUAGES)]

    def _questions(self) -> Batch:
        if self._batch is None:
            self._batch = Batch(self.tables, conventions_for)
        return self._batch

    def _note(self, path: str) -> None:
        self._batch = None
        self._picked.clear()
        self.version += 1
        self._changes.append(path)

    def _not_yet_asked(self, wanted: int) -> Sequence[str]:
        if wanted in self._asked:
            return ()
        if len(self._asked) > _MOST_ASKED:
            self._asked.clear()
        self._asked.add(wanted)
        return self.directory.having(wanted)

    def _list(self, paths: Iterable[str]) -> None:
        for path in self._unlisted.intersection(paths):
            self._add(self.files[path])
            self._unlisted.remove(path)

    def _pick_or_link(self, target: int) -> list[Edge] | None:
        """All the edges to a symbol that many shelved files use. Else None, and they are linked."""
        if target in self._picked:
            return self._picked[target]
        paths = self._unlinked.intersection(self.directory.linking_to(target))
        if len(paths) <= _FEW_FILES:
            self._link_shelved(paths)
            return None
        self._picks.update(paths)
        self._link_shelved([path for path in paths if self._picks[path] > _MOST_PICKS])
        by_path = {path: self.files[path].edges_to(target) for path in paths & self._unlinked}
        for edge in self._incoming.get(target, ()):
            by_path.setdefault(self._path_of(edge), []).append(edge)
        self._picked[target] = [edge for path in sorted(by_path) for edge in by_path[path]]
        return self._picked[target]

    def _link_shelved(self, paths: Iterable[str]) -> None:
        for path in self._unlinked.intersection(paths):
            self._link(self.files[path])
            self._note_linked(path)

    def _note_linked(self, path: str) -> None:
        self._unlinked.remove(path)
        self._totals, self._counts_asked = None, 0

    def _add(self, file: File) -> None:
        by_id, by_name, path = self._symbols, self._named, file.path
        for symbol in file.symbols:
            by_id[symbol.id] = symbol
            if not symbol.flags & HIDDEN:
                if (namesakes := by_name.get(symbol.name)) is None:
                    by_name[symbol.name] = [symbol]
                elif namesakes[-1].file <= path:
                    namesakes.append(symbol)
                else:
                    insort(namesakes, symbol, key=_FILE)

    def _remove(self, file: File) -> None:
        self.symbol_count -= visible_count(file)
        if file.path in self._unlisted:
            self._unlisted.remove(file.path)
            return
        for symbol in file.symbols:
            del self._symbols[symbol.id]
            if not symbol.flags & HIDDEN:
                self._named[symbol.name].remove(symbol)
                if not self._named[symbol.name]:
                    del self._named[symbol.name]

    def _path_of(self, edge: Edge) -> str:
        return self.symbol(edge.source).file

    def _link(self, file: File) -> None:
        incoming, ordered = self._incoming, self._ordered
        inserted: dict[int, list[Edge]] = {}
        for edge in file.resolution.edges:
            if (edges := incoming.get(edge.target)) is None:
                incoming[edge.target] = [edge]
            elif edge.target in ordered:
                inserted.setdefault(edge.target, []).append(edge)
            else:
                edges.append(edge)
        for target, own in inserted.items():
            at = bisect_right(incoming[target], file.path, key=self._path_of)
            incoming[target][at:at] = own
        for name, sites in file.resolution.unresolved.items():
            self._unresolved.setdefault(name, {})[file.path] = sites

    def _unlink(self, file: File) -> None:
        if file.path in self._unlinked:
            self._note_linked(file.path)
            return
        own = {edge.source for edge in file.resolution.edges}
        for target, count in Counter(map(_TARGET, file.resolution.edges)).items():
            edges = self._incoming[target]
            if len(edges) == count:
                del self._incoming[target]
            elif target in self._ordered:
                start = bisect_left(edges, file.path, key=self._path_of)
                del edges[start : start + count]
            else:
                edges[:] = [edge for edge in edges if edge.source not in own]
        for name in file.resolution.unresolved:
            del self._unresolved[name][file.path]
            if not self._unresolved[name]:
                del self._unresolved[name]


def visible_count(file: File) -> int:
    return sum(not symbol.flags & HIDDEN for symbol in file.symbols)
