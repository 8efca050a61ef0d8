"""The symbols of a project and the edges between them, indexed both ways."""

from collections import deque
from collections.abc import Iterable, Iterator, KeysView, Sequence

from codecairn.model.edges import Edge, Resolution
from codecairn.model.facts import HIDDEN, INHERITS, OVERRIDES, Symbol
from codecairn.model.files import File
from codecairn.resolve.inspection import Inspection
from codecairn.resolve.linker import Batch
from codecairn.resolve.tables import Tables

_REMEMBERED_CHANGES = 20_000


class Graph:
    """Read it only inside `Index.fresh` or its like, and change it only through `Index`."""

    def __init__(self) -> None:
        self.tables = Tables()
        self.files: dict[str, File] = self.tables.files
        #: Grows with every change to a file's symbols or edges.
        self.version = 0
        self.symbol_count = 0
        self._changes: deque[str] = deque(maxlen=_REMEMBERED_CHANGES)
        self._symbols: dict[int, Symbol] = {}
        self._named: dict[str, list[Symbol]] = {}
        self._incoming: dict[int, list[Edge]] = {}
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
            for symbol in old.symbols:
                del self._symbols[symbol.id]
                self.symbol_count -= not symbol.flags & HIDDEN
            for name in {s.name for s in old.symbols if not s.flags & HIDDEN}:
                if others := [s for s in self._named[name] if s.file != path]:
                    self._named[name] = others
                else:
                    del self._named[name]
        self.tables.put(path, file)
        if file is not None:
            for symbol in file.symbols:
                self._symbols[symbol.id] = symbol
                if not symbol.flags & HIDDEN:
                    self._named.setdefault(symbol.name, []).append(symbol)
                    self.symbol_count += 1
            self._link(file)
        self._note(path)

    def set_resolution(self, file: File, resolution: Resolution) -> None:
        old = file.resolution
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

    def _questions(self) -> Batch:
        if self._batch is None:
            self._batch = Batch(self.tables)
        return self._batch

    def _note(self, path: str) -> None:
        self._batch = None
        self.version += 1
        self._changes.append(path)

    def _link(self, file: File) -> None:
        incoming = self._incoming
        for edge in file.resolution.edges:
            incoming.setdefault(edge.target, []).append(edge)
        for name, sites in file.resolution.unresolved.items():
            self._unresolved.setdefault(name, {})[file.path] = sites

    def _unlink(self, file: File) -> None:
        edges = file.resolution.edges
        sources = {edge.source for edge in edges}
        for target in _targets(edges):
            if others := [e for e in self._incoming[target] if e.source not in sources]:
                self._incoming[target] = others
            else:
                del self._incoming[target]
        for name in file.resolution.unresolved:
            del self._unresolved[name][file.path]
            if not self._unresolved[name]:
                del self._unresolved[name]


_LINEAGE = (INHERITS, OVERRIDES)


def _targets(edges: Iterable[Edge]) -> set[int]:
    return {edge.target for edge in edges}
