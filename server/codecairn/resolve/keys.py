"""The keys by which a file's resolution depends on other files."""

from array import array
from collections.abc import Iterable, Iterator
from typing import Final
from zlib import crc32

from codecairn.model.files import File

# Spaces for questions about the tree of files rather than about symbols.
PATHS: Final = "?path"
FILE_NAMES: Final = "?file"
FOLDER_NAMES: Final = "?folder"
NAMESPACES: Final = "?namespace"
#: Added to a name, for what is inferred from its symbols as opposed to what they declare.
INFERRED: Final = "="

_FEW = 12


def key(space: str, name: str) -> int:
    """Two keys may collide, which costs a needless re-resolution and nothing else."""
    return crc32(f"{space}\0{name}".encode())


def pack_keys(keys: set[int]) -> bytes:
    return array("I", list(keys)).tobytes()


def readers(files: Iterable[File], keys: set[int]) -> Iterator[File]:
    """The files whose resolution asked for any of these keys."""
    if len(keys) > _FEW:
        return (f for f in files if not keys.isdisjoint(memoryview(f.resolution.reads).cast("I")))
    packed = [array("I", [one]).tobytes() for one in keys]
    return (f for f in files if any(map(f.resolution.reads.__contains__, packed)))
