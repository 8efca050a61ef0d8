"""What of a project goes into the saved index, and how it comes back."""

import os
import sys
import zlib
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

import codecairn
from codecairn.base.compression import compress, decompress
from codecairn.base.home import user_folder
from codecairn.facts.files import File
from codecairn.files.root import find_checkout
from codecairn.files.watch.stamps import Stamp
from codecairn.index.reading import Entry
from codecairn.index.saved.packing import PackedResolution, pack_resolution, unpack_resolution
from codecairn.index.saved.store import IndexStore, SavedFile

_SHAPING_PACKAGES = ("base", "facts", "ecosystems", "languages", "resolve", "frameworks", "index")


class _State(Struct, array_like=True, gc=False):
    stamp: Stamp | None
    language: str
    manifest: str | None
    skipped: str
    problem: str
    resolution: PackedResolution | None


_STATE = Decoder(_State)


def open_store(root: Path) -> IndexStore:
    checkout = find_checkout(root)
    shared = checkout.common_dir if checkout else root
    name = blake2b(os.fsencode(shared), digest_size=8).hexdigest()
    return IndexStore(user_folder("indexes") / f"{name}.db", root, _build_stamp())


def to_saved(path: str, entry: Entry) -> SavedFile:
    """The entry's file must hold the edges that the disk alone gives it."""
    file = entry.file
    resolution = pack_resolution(file.resolution) if file else None
    state = _State(
        entry.stamp, entry.language, entry.manifest, entry.skipped, entry.problem, resolution
    )
    return SavedFile(path, file.packed if file else None, compress(encode(state)))


def load(store: IndexStore) -> Iterator[tuple[str, Entry]]:
    for path, packed, data in store.load():
        state = _STATE.decode(decompress(data))
        file = File(path, packed) if packed else None
        entry = Entry(
            state.stamp, state.language, file, state.manifest, state.skipped, state.problem
        )
        if file is not None and state.resolution is not None:
            file.resolution = unpack_resolution(state.resolution, file)
        yield path, entry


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
