"""Anchors on files that the index does not parse, such as documents and configuration."""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from pathlib import Path

from codecairn.base.errors import CodecairnError
from codecairn.files.paths import read_bytes
from codecairn.files.text import decode, is_binary

KIND = "text"

_MAX_BYTES = 16 * 1024 * 1024
_MOST_COMPARED = 20


def fingerprint(root: Path, path: str) -> str:
    """Of the file without its white space; "" if it cannot be read."""
    try:
        data = read_bytes(root, path, _MAX_BYTES)
    except (CodecairnError, OSError, ValueError):
        return ""
    plain = data if is_binary(data) else "".join(decode(data).split()).encode()
    return blake2b(plain, digest_size=8).hexdigest()


def moved_to(root: Path, path: str, wanted: str, listing: Callable[[], Iterable[str]]) -> str:
    """The one unchanged copy that has the file's name or is in its folder, else ""."""
    folder, _, name = path.rpartition("/")
    ending = Path(name).suffix
    listed = [(other, *other.rpartition("/")) for other in listing()]
    near = [other for other, _, _, base in listed if base == name]
    near += [other for other, at, _, base in listed if at == folder and Path(base).suffix == ending]
    found = [other for other in near[:_MOST_COMPARED] if fingerprint(root, other) == wanted]
    return found[0] if len(found) == 1 else ""
