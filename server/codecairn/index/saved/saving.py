"""What of a project goes into the saved index, and how it comes back."""

import os
import sys
import zlib
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

import codecairn
from codecairn.base.home import user_folder
from codecairn.facts.files import File, Outline, Saved
from codecairn.files.root import find_checkout
from codecairn.files.watch.stamps import Stamp
from codecairn.index.directory import Directory
from codecairn.index.graph import Graph
from codecairn.index.reading import Entry
from codecairn.index.saved.shelf import Shelf
from codecairn.index.saved.store import IndexStore, SavedFile

_SHAPING_PACKAGES = ("base", "facts", "ecosystems", "languages", "resolve", "frameworks", "index")
#: Files that the directory does not describe are unpacked at each start. It is brought up to date
#: once there are more than this many, and more than this share of all.
_FEW_FILES, _SMALL_SHARE = 20, 0.01


class _State(Struct, array_like=True, gc=False):
    stamp: Stamp | None
    rules: str
    manifest: str | None
    skipped: str
    problem: str
    file: tuple[Outline, Saved] | None = None


_STATE = Decoder(_State)
_DIRECTORY = Decoder(Directory)


def open_store(root: Path) -> IndexStore:
    checkout = find_checkout(root)
    shared = checkout.common_dir if checkout else root
    name = blake2b(os.fsencode(shared), digest_size=8).hexdigest()
    return IndexStore(user_folder("indexes") / f"{name}.db", root, _build_stamp())


def to_saved(path: str, entry: Entry, shelf: Shelf) -> SavedFile:
    """The entry's file must hold the edges that the disk alone gives it."""
    state = _State(entry.stamp, entry.rules, entry.manifest, entry.skipped, entry.problem)
    if (file := entry.file) is not None:
        if file.saved is None:
            shelf.take_in(file)
        assert file.saved is not None
        state.file = file.outline, file.saved
    return SavedFile(path, file.digest if file else None, encode(state))


def updated_directory(graph: Graph, *, whole: bool) -> bytes:
    """Empty while the saved one will do. Every file of the graph must have its saved form."""
    files = [file for file in graph.files.values() if not graph.directory.describes(file)]
    if not whole and len(files) <= max(_FEW_FILES, _SMALL_SHARE * len(graph.files)):
        return b""
    if graph.directory.is_wasteful:
        graph.directory.clear()
        files = list(graph.files.values())
    if (gone := graph.directory.marks.keys() - graph.files.keys()) or files:
        graph.directory.add(files, gone)
    return encode(graph.directory)


def load(store: IndexStore, shelf: Shelf) -> tuple[dict[str, Entry], Directory]:
    rows, directory = store.load()
    entries = {}
    for path, _, data in rows:
        state, file = _STATE.decode(data), None
        if state.file is not None:
            file = File(path, state.file[0])
            shelf.keep(file, state.file[1])
        entries[path] = Entry(
            state.stamp, sys.intern(state.rules), file, state.manifest, state.skipped, state.problem
        )
    return entries, _DIRECTORY.decode(directory) if directory else Directory()


def fill(graph: Graph, entries: Mapping[str, Entry], directory: Directory) -> None:
    """Put what was loaded in an empty graph."""
    files = [entry.file for entry in entries.values() if entry.file is not None]
    graph.restore(directory, list(filter(directory.describes, files)))
    for file in files:
        if file.path not in graph.files:
            graph.put(file.path, file)
    for path, entry in entries.items():
        if entry.manifest is not None:
            graph.put_manifest(path, entry.manifest)


@cache
def _build_stamp() -> str:
    """Changes with any code or query that shapes the index. Grammars are pinned by version."""
    stamp = zlib.crc32(f"{codecairn.__version__} {sys.version_info[:2]} {sys.maxsize}".encode())
    for package in _SHAPING_PACKAGES:
        for folder, inner, names in os.walk(Path(codecairn.__file__).with_name(package)):
            inner[:] = sorted(name for name in inner if name != "__pycache__")
            for name in sorted(names):
                stamp = zlib.crc32(Path(folder, name).read_bytes(), stamp)
    return str(stamp)
