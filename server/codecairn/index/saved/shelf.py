"""Fetches the parts of saved files when they are needed, and lets them go again."""

import logging
import threading
from collections.abc import Callable
from hashlib import blake2b

from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from codecairn.base.compression import compress, decompress
from codecairn.base.errors import CodecairnError, IndexBuilding
from codecairn.facts.edges import Edge, Resolution
from codecairn.facts.files import File, Packed, Saved
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import visible_count
from codecairn.index.saved.packing import (
    PackedResolution,
    pack_resolution,
    unpack_edges_to,
    unpack_resolution,
)
from codecairn.index.saved.store import IndexStore
from codecairn.resolve.spaces import namespaces_of, place_symbols

log = logging.getLogger(__name__)

#: A project whose unpacked files take no more than this many bytes is kept whole.
WHOLE_BYTES = 200_000_000
#: Of a larger one, at most this many are kept between questions.
WORKING_BYTES = 50_000_000

_SYMBOL_BYTES = 450
_EDGE_BYTES = 150
_RESOLUTION = Decoder(PackedResolution)


class FactsLost(IndexBuilding):
    """Neither the store nor the disk has the version of a file that the graph holds."""

    def __init__(self) -> None:
        super().__init__(
            "the saved index has lost files, and is being rebuilt", "Ask again in a moment."
        )


class Shelf:
    """`reparse` gives a file's facts from the disk, or None if the disk has another version."""

    def __init__(self, store: IndexStore, reparse: Callable[[File], Packed | None]) -> None:
        self.lock = threading.RLock()
        #: Once set, the graph cannot be brought up to date, and must be built again.
        self.has_lost = False
        self._store = store
        self._reparse = reparse
        #: By path, the bytes that a saved file takes when all of it is unpacked.
        self._sizes: dict[str, int] = {}
        self._total = 0
        #: The files that have parts in memory, with their bytes.
        self._held: dict[str, tuple[File, int]] = {}
        self._held_bytes = 0

    @property
    def fits_whole(self) -> bool:
        return self._total <= WHOLE_BYTES

    @property
    def is_overfull(self) -> bool:
        return not self.fits_whole and self._held_bytes > WORKING_BYTES

    def keep(self, file: File, saved: Saved) -> None:
        """From now on the file's parts can be fetched."""
        file.source, file.saved = self, saved
        self._total += saved.size - self._sizes.get(file.path, 0)
        self._sizes[file.path] = saved.size

    def take_in(self, file: File) -> None:
        """Give a resolved file its saved form."""
        resolution = file.resolution
        edges = compress(encode(replace(pack_resolution(resolution), reads=b"")))
        mark = blake2b(edges, digest_size=8, key=file.digest).digest()
        size = _bytes_of(file.packed) + _SYMBOL_BYTES * len(file.symbols)
        size += _EDGE_BYTES * len(resolution.edges)
        spaces = tuple(namespaces_of(file))
        self.forget(file.path)
        self.keep(file, Saved(edges, resolution.reads, mark, visible_count(file), spaces, size))
        self._hold(file, size)

    def forget(self, path: str) -> None:
        """The file at this path has been replaced, or has gone."""
        with self.lock:
            self._total -= self._sizes.pop(path, 0)
            self._held_bytes -= self._held.pop(path, (None, 0))[1]

    def make_room(self) -> None:
        """All go at once: any that stayed would pin the memory around them."""
        with self.lock:
            for file, _ in self._held.values():
                file.release()
            self._held, self._held_bytes = {}, 0

    def packed(self, file: File) -> Packed:
        packed = self._saved(file) or self._parsed(file)
        self._hold(file, _bytes_of(packed))
        return packed

    def packed_texts(self, digests: list[bytes]) -> dict[bytes, bytes]:
        try:
            return self._store.texts(digests)
        except CodecairnError:
            return {}

    def resolution(self, file: File, saved: Saved, symbols: list[Symbol]) -> Resolution:
        resolution = unpack_resolution(_RESOLUTION.decode(decompress(saved.edges)), symbols)
        resolution.reads = saved.reads
        self._hold(file, _EDGE_BYTES * len(resolution.edges))
        return resolution

    def edges_to(self, saved: Saved, target: int) -> list[Edge]:
        return unpack_edges_to(_RESOLUTION.decode(decompress(saved.edges)), target)

    def place(self, file: File, symbols: list[Symbol]) -> None:
        place_symbols(file, symbols)
        self._hold(file, _SYMBOL_BYTES * len(symbols))

    def _hold(self, file: File, size: int) -> None:
        with self.lock:
            self._held[file.path] = file, self._held.get(file.path, (None, 0))[1] + size
            self._held_bytes += size

    def _saved(self, file: File) -> Packed | None:
        try:
            return self._store.facts([file.digest]).get(file.digest)
        except CodecairnError as error:
            log.warning("the saved facts of %s cannot be read: %s", file.path, error)
            return None

    def _parsed(self, file: File) -> Packed:
        """Another process may have swept the facts away, or the store may be damaged or deleted."""
        packed = self._reparse(file)
        if packed is None:
            self.has_lost = True
            raise FactsLost
        return packed


def _bytes_of(packed: Packed) -> int:
    return len(packed.head) + len(packed.body) + len(packed.text)
