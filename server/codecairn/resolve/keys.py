"""The keys by which a file's resolution depends on other files."""

from array import array
from collections.abc import Sequence
from typing import Final
from zlib import crc32

# Spaces for questions about the tree of files rather than about symbols.
PATHS: Final = "?path"
FILE_NAMES: Final = "?file"
FOLDER_NAMES: Final = "?folder"
MANIFESTS: Final = "?manifests"
NAMESPACES: Final = "?namespace"
GIVERS: Final = "?givers"
#: Added to a name, for what its symbols declare, once one is in hand.
DECLARED: Final = ":"
#: Added to a name, for what is inferred from its symbols as opposed to what they declare.
INFERRED: Final = "="
#: Added to a name, for its symbols' parameters. Most callers are linked without them.
PARAMETERS: Final = "("
#: Added to a name, for the text of its symbols' signatures.
WRITTEN: Final = "'"


def key(space: str, name: str) -> int:
    """Two keys may collide, which costs a needless re-resolution and nothing else."""
    return crc32(f"{space}\0{name}".encode("utf-8", "replace"))


def pack_keys(keys: set[int]) -> bytes:
    return array("I", list(keys)).tobytes()


def unpack_keys(packed: bytes) -> Sequence[int]:
    return memoryview(packed).cast("I")
