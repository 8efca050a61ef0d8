"""What some sites would link to if other versions of some files stood in the tables."""

from collections.abc import Iterable

from codecairn.facts.edges import Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import Symbol
from codecairn.frameworks import conventions_for
from codecairn.index.graph import Graph
from codecairn.resolve.inspection import Inspection
from codecairn.resolve.keys import unpack_keys
from codecairn.resolve.linker import Batch


class Supposition:
    """Get one from `Table.supposition`. The graph must not be read meanwhile."""

    def __init__(self, graph: Graph) -> None:
        self.files = graph.files
        self._graph = graph
        self._present: dict[str, File | None] = {}
        self._changed = graph.tables.changed
        self._symbols: dict[int, Symbol] = {}
        self._batch = Batch(graph.tables, conventions_for)

    def put(self, file: File) -> set[int]:
        """Put every file before asking anything. Returns the keys whose answers now differ."""
        tables = self._graph.tables
        if (present := self.files.get(file.path)) is not None:
            self._graph.find(present.symbols[0].id)  # or the graph might list the other version
        self._present.setdefault(file.path, present)
        changed = tables.changed = set[int]()
        tables.put(file.path, file)
        tables.changed = None
        self._symbols.update((symbol.id, symbol) for symbol in file.symbols)
        return changed

    def readers_of(self, keys: set[int]) -> set[str]:
        """The files whose edges may differ for these keys, and those that were put."""
        return {*self._present, *(self._graph.readers.of(keys) if keys else ())}

    def present(self, path: str) -> File | None:
        """The version that the graph really has."""
        return self._present.get(path, self.files[path])

    def has_read(self, path: str, keys: set[int]) -> bool:
        """Whether a file's present edges rest on any of these keys."""
        file = self.present(path)
        return file is None or not keys.isdisjoint(unpack_keys(file.reads))

    def edges_of(self, path: str) -> list[Edge]:
        return self._batch.resolve(self.files[path]).edges

    def edges_at(self, path: str, sites: Iterable[int]) -> list[Edge]:
        return self._batch.edges_at(self.files[path], sites)

    def symbol(self, symbol_id: int) -> Symbol:
        return self._symbols.get(symbol_id) or self._graph.symbol(symbol_id)

    def inspect(self, path: str) -> Inspection:
        return Inspection(self._batch, self.files[path])

    def close(self) -> None:
        self._batch.close()
        graph = self._graph
        graph.tables.changed = None
        for path, file in self._present.items():
            graph.tables.put(path, file)
            graph.readers.note(path)
        graph.tables.changed = self._changed
        graph.forget_inferences()
