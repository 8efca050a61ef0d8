"""The symbols of a project and the edges between them, indexed both ways."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator, KeysView, Sequence
from operator import attrgetter

from codecairn.facts.edges import Edge, Resolution
from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, INHERITS, OVERRIDES, Symbol
from codecairn.frameworks import conventions_for
from codecairn.index.readers import Readers
from codecairn.index.texts import Texts
from codecairn.languages.registry import packs
from codecairn.resolve.inspection import Inspection
from codecairn.resolve.linker import Batch
from codecairn.resolve.tables import Tables

_REMEMBERED_CHANGES = 20_000
_LISTED_AT_ONCE = 50
_MAIN_LANGUAGES = 3
_LINEAGE = (INHERITS, OVERRIDES)
_TARGET = attrgetter("target")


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
        self._symbols: dict[int, Symbol] = {}
        self._named: dict[str, list[Symbol]] = {}
        #: In each list a file's edges stand together, in the order of `_linked_at`.
        self._incoming: dict[int, list[Edge]] = {}
        self._linked_at: dict[str, int] = {}
        self._unresolved: dict[str, dict[str, list[int]]] = {}
        self._batch: Batch | None = None

    def symbol(self, symbol_id: int) -> Symbol:
        """The symbol at either end of an edge. It may be hidden: a file's top level, say."""
        return self._symbols[symbol_id]

    def find(self, symbol_id: int) -> Symbol | None:
        return self._symbols.get(symbol_id)

    def named(self, name: str) -> Sequence[Symbol]:
        """The visible symbols with this unqualified name, in no particular order."""
        return self._named.get(name, ())

    def namesakes(self, symbol: Symbol) -> list[Symbol]:
        """The visible symbols of its name in its own scope, as a getter and its setter are."""
        return [other for other in self.named(symbol.name) if other.space == symbol.space]

    def names(self) -> KeysView[str]:
        return self._named.keys()

    def visible(self) -> Iterator[Symbol]:
        for symbols in self._named.values():
            yield from symbols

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
        """The edges of every kind that end at a symbol, in no particular order."""
        return self._incoming.get(symbol.id, ())

    def outgoing(self, symbol: Symbol) -> list[Edge]:
        """The edges of every kind that start in a symbol itself, in the order of evaluation."""
        return [e for e in self.files[symbol.file].resolution.edges if e.source == symbol.id]

    def descendants(self, symbol: Symbol) -> list[Symbol]:
        """A type's subtypes, or the methods that override a method, nearest first."""
        found = {symbol.id: symbol}
        queue = [symbol]
        for current in queue:
            below = [self._symbols[e.source] for e in self.incoming(current) if e.kind in _LINEAGE]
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
                    found[edge.target] = self._symbols[edge.target]
                    queue.append(found[edge.target])
        return queue[1:]

    def unresolved(self, name: str) -> dict[str, list[int]]:
        """By path, the sites that call this name on something whose type is not known."""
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
        return {self._changes[-back] for back in range(1, count + 1)}

    def put(self, path: str, file: File | None) -> None:
        """Replace or remove a file, with the edges that it comes with."""
        if (old := self.files.get(path)) is not None:
            self._unlink(old)
            self._remove(old.symbols)
        self.tables.put(path, file)
        if file is not None:
            self._add(file.symbols)
            self._link(file)
        self.readers.note(path)
        self.texts.note([path])
        self._note(path)

    def set_resolution(self, file: File, resolution: Resolution) -> None:
        old = file.resolution
        self.readers.note(file.path)
        if old.edges == resolution.edges and old.unresolved == resolution.unresolved:
            old.reads = resolution.reads
            return
        self._unlink(file)
        file.resolution = resolution
        self._link(file)
        self._note(file.path)

    def put_manifest(self, path: str, text: str | None) -> None:
        self.tables.put_manifest(path, text)
        self._batch = None

    def catch_up(self) -> bool:
        """Do a little of the work that has been put off until needed. False once none is left."""
        if self.tables.catch_up(_LISTED_AT_ONCE) or self.readers.catch_up():
            return True
        for language in self.main_languages():
            self.tables.load_prelude(packs()[language].rules)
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
        self.version += 1
        self._changes.append(path)

    def _add(self, symbols: list[Symbol]) -> None:
        by_id, by_name, count = self._symbols, self._named, 0
        for symbol in symbols:
            by_id[symbol.id] = symbol
            if not symbol.flags & HIDDEN:
                count += 1
                if symbol.name in by_name:
                    by_name[symbol.name].append(symbol)
                else:
                    by_name[symbol.name] = [symbol]
        self.symbol_count += count

    def _remove(self, symbols: list[Symbol]) -> None:
        for symbol in symbols:
            del self._symbols[symbol.id]
            if not symbol.flags & HIDDEN:
                self.symbol_count -= 1
                self._named[symbol.name].remove(symbol)
                if not self._named[symbol.name]:
                    del self._named[symbol.name]

    def _link(self, file: File) -> None:
        incoming = self._incoming
        self._linked_at[file.path] = self.version
        for edge in file.resolution.edges:
            if (edges := incoming.get(edge.target)) is None:
                incoming[edge.target] = [edge]
            else:
                edges.append(edge)
        for name, sites in file.resolution.unresolved.items():
            self._unresolved.setdefault(name, {})[file.path] = sites

    def _unlink(self, file: File) -> None:
        def linked_at(edge: Edge) -> int:
            return self._linked_at[self._symbols[edge.source].file]

        own = self._linked_at[file.path]
        for target, count in Counter(map(_TARGET, file.resolution.edges)).items():
            edges = self._incoming[target]
            if len(edges) == count:
                del self._incoming[target]
            else:
                start = bisect_left(edges, own, key=linked_at)
                del edges[start : start + count]
        del self._linked_at[file.path]
        for name in file.resolution.unresolved:
            del self._unresolved[name][file.path]
            if not self._unresolved[name]:
                del self._unresolved[name]
