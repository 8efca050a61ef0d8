"""Compression for what the index keeps. Zstandard is several times as quick as zlib here."""

import threading

from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError


class _Contexts(threading.local):
    """Making one costs as much as using it on a small file, and none may be shared."""

    def __init__(self) -> None:
        self.compressor = ZstdCompressor(level=1, write_checksum=True)
        self.decompressor = ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes) -> bytes:
    # The copy is of the right size; the original keeps the room of the worst case.
    return bytes(memoryview(_contexts.compressor.compress(data)))


def decompress(data: bytes) -> bytes:
    """Raises ValueError if the data is damaged."""
    try:
        return _contexts.decompressor.decompress(data)
    except (ZstdError, MemoryError) as error:
        raise ValueError(f"compressed data is damaged: {error}") from None
