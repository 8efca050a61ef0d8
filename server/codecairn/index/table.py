"""Keeps the graph's edges in step with its files, resolving no more than a change requires."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from codecairn.facts.edges import Resolution
from codecairn.facts.files import File
from codecairn.frameworks import conventions_for
from codecairn.index.graph import Graph
from codecairn.index.supposition import Supposition
from codecairn.resolve.fingerprints import fingerprints
from codecairn.resolve.keys import unpack_keys
from codecairn.resolve.linker import Batch


class Table:
    def __init__(self) -> None:
        self.graph = Graph()
        #: The files whose edges may be wrong or missing, in the order that they will be resolved.
        self.stale: dict[str, None] = {}
        #: The files resolved since whoever saves the index last emptied this.
        self.resolved: set[str] = set()
        #: How many times a file has been resolved, which tests and the benchmark watch.
        self.resolutions = 0
        #: For each use of `swapped` that is under way, the resolutions that it has replaced.
        self.swaps: list[dict[File, Resolution]] = []
        self._batch: Batch | None = None
        #: For a stale file, its last resolved version, while nothing that this read has changed.
        self._earlier: dict[str, File] = {}

    def put(self, path: str, file: File | None) -> None:
        if file is (old := self.graph.files.get(path)):
            return
        self._prepare()
        self.graph.put(path, file)
        if file is None:
            self.stale.pop(path, None)
            self._earlier.pop(path, None)
            return
        if old is not None and path not in self.stale and old.reads:
            self._earlier[path] = old
        self.stale[path] = None

    def put_manifest(self, path: str, text: str | None) -> None:
        if text != self.graph.tables.manifests.get(path):
            self._prepare()
            self.graph.put_manifest(path, text)

    def find_stale(self) -> None:
        """Add the readers of the keys that have changed."""
        tables = self.graph.tables
        if changed := tables.changed:
            self.stale.update(dict.fromkeys(self.graph.readers.of(changed)))
            for path, old in list(self._earlier.items()):
                if not changed.isdisjoint(unpack_keys(old.reads)):
                    del self._earlier[path]
        tables.changed = None

    def resolve(self, paths: Iterable[str]) -> None:
        """Call `find_stale` first."""
        for path in paths:
            if path in self.stale:
                self._batch = self._batch or Batch(self.graph.tables, conventions_for)
                file, old = self.graph.files[path], self._earlier.get(path)
                self.accept([(path, self._batch.resolve(file, old))])
        if not self.stale:
            self._end_batch()
            fingerprints.cache_clear()

    def accept(self, resolutions: Iterable[tuple[str, Resolution]]) -> None:
        for path, resolution in resolutions:
            if path in self.stale:
                file = self.graph.files[path]
                if self.swaps:
                    self.swaps[-1].setdefault(file, file.resolution)
                self.graph.set_resolution(file, resolution)
                del self.stale[path]
                self._earlier.pop(path, None)
                self.resolved.add(path)
                self.resolutions += 1

    def settle(self) -> None:
        self.find_stale()
        self.resolve(list(self.stale))

    def drop_stale_edges(self) -> None:
        """Make an unsettled graph safe to read: no edge may end at a symbol that has gone."""
        self._earlier.clear()
        for path in self.stale:
            if (file := self.graph.files[path]).resolution.edges:
                self.graph.set_resolution(file, Resolution([], {}, b""))

    @contextmanager
    def swapped(self, files: Mapping[str, File | None]) -> Iterator[None]:
        """For a while, a settled graph in which these files stand in for the present ones."""
        present = {path: self.graph.files.get(path) for path in files}
        was_settled = not self.stale and not self.graph.tables.changed
        version = self.graph.version
        self.swaps.append({})
        try:
            self._put_all(files)
            yield
        finally:
            replaced = self.swaps.pop()
            if was_settled:
                self._put_back(present, replaced)
                self.graph.note_undone(version)
            else:
                self._put_all(present)

    @contextmanager
    def supposition(self) -> Iterator[Supposition]:
        """As `swapped`, but only the sites that are asked about are resolved."""
        self._end_batch()
        self.swaps.append({})
        try:
            with closing(Supposition(self.graph)) as supposition:
                yield supposition
        finally:
            self.swaps.pop()

    def shelve(self) -> None:
        """Drop what holds the saved files' symbols and edges in memory."""
        self._end_batch()
        self.graph.shelve()

    def _put_all(self, files: Mapping[str, File | None]) -> None:
        for path, file in files.items():
            self.put(path, file)
        self.settle()

    def _put_back(self, files: Mapping[str, File | None], edges: dict[File, Resolution]) -> None:
        """Return to a settled state, resolving nothing."""
        self._end_batch()
        self.stale.clear()
        self._earlier.clear()
        graph = self.graph
        graph.tables.changed = None
        for path, file in files.items():
            if file is not graph.files.get(path):
                graph.put(path, file)
        for file, resolution in edges.items():
            if graph.files.get(file.path) is file:
                graph.set_resolution(file, resolution)
                self.resolved.add(file.path)

    def _prepare(self) -> None:
        self._end_batch()
        tables = self.graph.tables
        # While no file has edges, as in a first index, there is nobody to tell of a change.
        # An earlier version has edges too.
        if tables.changed is None and len(self.stale) < len(tables.files) + len(self._earlier):
            tables.changed = set()

    def _end_batch(self) -> None:
        if self._batch is not None:
            self._batch.close()
            self._batch = None
