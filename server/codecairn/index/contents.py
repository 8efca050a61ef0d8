"""A project's disk, its overlays, and the one table that they feed. Not thread-safe."""

import gc
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from msgspec import DecodeError

from codecairn.base.errors import CodecairnError
from codecairn.facts.files import File, Packed, forget_unpacked
from codecairn.files.tree import Tree
from codecairn.files.watch.stamps import Stamp
from codecairn.index import heap
from codecairn.index.buffers import Buffers
from codecairn.index.overlays import Overlays
from codecairn.index.reading import Entry, is_wanted, reading_rules
from codecairn.index.saved import saving
from codecairn.index.saved.shelf import Shelf
from codecairn.index.saved.store import IndexStore, Saving
from codecairn.index.table import Table
from codecairn.index.unparsed import UnparsedFiles
from codecairn.languages.registry import language_for

log = logging.getLogger(__name__)


class Contents:
    def __init__(self, tree: Tree, buffers: Buffers, shelf: Shelf) -> None:
        self.shelf = shelf
        self.table = Table()
        self.overlays = Overlays(buffers)
        self.disk: dict[str, Entry] = {}
        #: The paths whose entry has changed since the last save.
        self.unwritten: set[str] = set()
        #: For each file that has changed, its first version here; None if it was created since.
        self.originals: dict[str, Packed | None] = {}
        self.is_whole = False
        self._tree = tree
        self._buffers = buffers
        self._overlaid: set[str] = set()
        self._unparsed = self.table.graph.texts.unparsed = UnparsedFiles(tree, buffers)

    def restore(self, store: IndexStore) -> None:
        try:
            self.disk, directory = saving.load(store, self.shelf)
        except (CodecairnError, ValueError, TypeError, IndexError, DecodeError) as error:
            log.warning("the saved index is being rebuilt: %s", error)
            return
        saving.fill(self.table.graph, self.disk, directory)

    def outdated(self) -> dict[str, Stamp | None]:
        """Compare every entry with the tree, as after a start or a change of settings."""
        settings = self._tree.settings
        files, rules = self._tree.files, reading_rules(settings)
        found: dict[str, Stamp | None] = {p: None for p in self.disk if p not in files}
        directory = self.table.graph.directory
        known, unwanted = directory.unwanted.get(rules, ()), set()
        for path, stamp in files.items():
            entry = self.disk.get(path)
            if entry is None:
                if path in known or not is_wanted(path, settings):
                    unwanted.add(path)
                else:
                    found[path] = stamp
            elif entry.stamp != stamp or entry.rules != rules:
                found[path] = stamp if is_wanted(path, settings) else None
        directory.unwanted = {rules: unwanted}
        return found

    def put(self, path: str, entry: Entry | None) -> None:
        before = self.disk_file(path)
        if entry is not None:
            self.disk[path] = entry
        elif self.disk.pop(path, None) is None:
            return
        self.unwritten.add(path)
        self.table.put_manifest(path, entry.manifest if entry else None)
        if before is not self.disk_file(path):
            if entry is not None and entry.file is not None and path in self._buffers.paths():
                self._buffers.note_written(path, entry.file.text)
            self.show(path)
            self.shelf.forget(path)

    def show(self, path: str) -> None:
        """Put the right version of a file in the table."""
        disk = self.disk_file(path)
        shown = self.table.graph.files.get(path)
        language = disk.language if disk else self._new_language(path)
        file = self.overlays.live(path, language, disk, shown)
        if file is disk:
            self._overlaid.discard(path)
        else:
            self._overlaid.add(path)
        if self.is_whole and file is not shown:
            self.originals.setdefault(path, shown.packed if shown else None)
        elif disk is not None and file is not disk:
            # An edit made during the first index is a change too.
            self.originals.setdefault(path, disk.packed)
        self.table.put(path, file)
        if file is None:
            self.note_changed([path])

    def note_changed(self, paths: Iterable[str]) -> None:
        """Files of any type, whose text is read again when it is next needed."""
        texts = self.table.graph.texts
        texts.note(paths)
        # An open file is read at once: its buffer is compared with each version that is saved.
        for path in self._open_unparsed():
            texts.get(path)

    def disk_file(self, path: str) -> File | None:
        entry = self.disk.get(path)
        return entry.file if entry else None

    @contextmanager
    def without_overlays(self) -> Iterator[None]:
        texts, opened = self.table.graph.texts, self._open_unparsed()
        unsaved = [path for path in opened if (text := texts.get(path)) and text.unsaved]
        showed, self._unparsed.shows_buffers = self._unparsed.shows_buffers, False
        texts.note(unsaved)
        try:
            with self.table.swapped({path: self.disk_file(path) for path in self._overlaid}):
                yield
        finally:
            self._unparsed.shows_buffers = showed
            texts.note(unsaved)

    def take_unwritten(self, *, whole: bool) -> Saving:
        """The rows to save and the paths to drop, as the disk alone gives them."""
        with self.without_overlays():
            paths = list(self.disk) if whole else self.unwritten | self.table.resolved
            rows = [saving.to_saved(p, self.disk[p], self.shelf) for p in paths if p in self.disk]
            self.unwritten, self.table.resolved = set(), set()
            directory = saving.updated_directory(self.table.graph, whole=whole)
        return Saving(rows, [path for path in paths if path not in self.disk], directory)

    def make_room(self) -> None:
        """Let go of unpacked files, if a large project has too many. Only between questions."""
        if self.shelf.is_overfull:
            self.table.shelve()
            gc.collect()  # resolvers hold symbols in cycles
            self.shelf.make_room()
            forget_unpacked()
            heap.give_back()

    def _open_unparsed(self) -> list[str]:
        return [path for path in self._buffers.paths() if path not in self.table.graph.files]

    def _new_language(self, path: str) -> str:
        """For a buffer whose file is not on disk, unless a rule leaves the path out."""
        if not self._buffers.texts(path) or not self._tree.is_vacant(path):
            return ""
        return language_for(path, self._tree.settings.extensions) or ""


def chunks(stamps: Mapping[str, Stamp], order: Iterable[str]) -> Iterator[list[tuple[str, Stamp]]]:
    """Batches of files, each large enough to be worth a round trip to a worker."""
    chunk: list[tuple[str, Stamp]] = []
    size = 0
    for path in order:
        chunk.append((path, stamps[path]))
        size += stamps[path].size
        if len(chunk) >= 64 or size >= 256_000:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
