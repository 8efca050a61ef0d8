"""Anchors on files that the index does not parse, such as documents and configuration."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from pathlib import Path

from codecairn.base.errors import CodecairnError
from codecairn.files.paths import read_bytes
from codecairn.files.text import decode, is_binary
from codecairn.memory.store.records import SCHEME

KIND = "text"

_MAX_BYTES = 16 * 1024 * 1024
_MOST_COMPARED = 200
_WORD = re.compile(r'"[^"\n]*"|\w+|\S')
#: In these, line breaks and indentation mean nothing.
_FREE_FORM = (".json", ".jsonc", ".xml", ".svg", ".txt")


def fingerprint(root: Path, path: str, like: str = SCHEME) -> str:
    """Of a file's words, lines and nesting; "" if it cannot be read.

    If `like` is a fingerprint of format 1, so is the result: that one ignores all white space.
    """
    try:
        data = read_bytes(root, path, _MAX_BYTES)
    except (CodecairnError, OSError, ValueError):
        return ""
    scheme = SCHEME if like.startswith(SCHEME) else ""
    if not is_binary(data):
        text = decode(data)
        data = ("\0".join(_words(path, text)) if scheme else "".join(text.split())).encode()
    return scheme + blake2b(data, digest_size=8).hexdigest()


def moved_to(root: Path, path: str, wanted: str, listing: Callable[[], Iterable[str]]) -> str:
    """The one unchanged copy that has the file's name or is in its folder, else ""."""
    folder, _, name = path.rpartition("/")
    ending = Path(name).suffix
    listed = [(other, *other.rpartition("/")) for other in listing()]
    near = [other for other, _, _, base in listed if base == name]
    near += [other for other, at, _, base in listed if at == folder and Path(base).suffix == ending]
    found = [other for other in near[:_MOST_COMPARED] if fingerprint(root, other, wanted) == wanted]
    return found[0] if len(found) == 1 else ""


def _words(path: str, text: str) -> Iterator[str]:
    """Each line starts with its level of indentation, whose width does not count."""
    if path.lower().endswith(_FREE_FORM):
        yield from _WORD.findall(text)
        return
    widths: list[int] = []
    for line in filter(str.strip, text.splitlines()):
        width = len(line) - len(line.lstrip())
        widths[bisect_left(widths, width) :] = [width]
        yield f"\n{len(widths)}"
        yield from _WORD.findall(line)
