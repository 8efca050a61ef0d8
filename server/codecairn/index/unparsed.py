"""Reads the text files that the graph does not hold: templates, configuration, skipped source."""

import os
from functools import lru_cache
from pathlib import Path

from codecairn.base.compression import compress
from codecairn.base.errors import CodecairnError, NotFound
from codecairn.files.paths import read_listed, real_path
from codecairn.files.secrets import without_secrets
from codecairn.files.text import is_binary, source_text
from codecairn.files.tree import Tree
from codecairn.index.buffers import Buffers
from codecairn.index.texts import Text
from codecairn.languages.registry import language_for, packs

#: Files over `max_file_bytes` are kept for searching until they add up to this.
LARGE_FILES_BYTES = 256 * 1024 * 1024
#: The commonest binary formats, which are not worth opening.
_BINARY = (
    ".mo",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".ico",
    ".woff",
    ".woff2",
    ".ttf",
    ".pyc",
)
_SNIFFED_FROM = 256 * 1024
_SNIFFED_BYTES = 8192


class UnparsedFiles:
    def __init__(self, tree: Tree, buffers: Buffers) -> None:
        #: False while a question wants the disk alone.
        self.shows_buffers = True
        self._tree = tree
        self._buffers = buffers
        self._problems: dict[str, str] = {}
        self._large: dict[str, int] = {}

    def read(self, path: str) -> Text | None:
        disk = self._on_disk(path)
        extensions = self._tree.settings.extensions

        def shown(text: str) -> str:
            language = language_for(path, extensions)
            is_source = language is not None and not packs()[language].may_hold_secrets
            return text if is_source else without_secrets(path, text)

        if disk is not None and path in self._buffers.paths():
            self._buffers.note_written(path, source_text(disk))
        typed = self._buffers.texts(path) if self.shows_buffers else []
        if typed and (disk is not None or self._tree.is_vacant(path)):
            return Text(path, compress(shown(typed[0]).encode()), unsaved=True)
        if disk is None:
            return None
        return Text(path, compress(disk), decode=lambda data: shown(source_text(data)))

    def unsearched(self) -> dict[str, str]:
        skipped = self._tree.skipped.items()
        hiding = {path: why for path, why in skipped if _may_hide_text(self._tree.root, path, why)}
        return hiding | self._problems

    def _on_disk(self, path: str) -> bytes | None:
        self._problems.pop(path, None)
        self._large.pop(path, None)
        if (stamp := self._tree.files.get(path)) is None or path.lower().endswith(_BINARY):
            return None
        room = self._tree.settings.max_file_bytes
        try:
            if stamp.size > _SNIFFED_FROM:
                with real_path(self._tree.root, path).open("rb") as file:
                    if is_binary(file.read(_SNIFFED_BYTES)):
                        return None
            if stamp.size > room:
                room = LARGE_FILES_BYTES - sum(self._large.values())
                if stamp.size > room:
                    self._problems[path] = f"large files add up to over {LARGE_FILES_BYTES:,} bytes"
                    return None
                self._large[path] = stamp.size
            data = read_listed(self._tree.root, path, stamp.inode, room)
        except (NotFound, FileNotFoundError):
            return None
        except (CodecairnError, OSError):
            self._problems[path] = "it cannot be read"
            return None
        return None if is_binary(data) else data


@lru_cache(maxsize=4096)
def _may_hide_text(root: Path, path: str, why_skipped: str) -> bool:
    """Not so a pipe, a broken link, or a link to a file that is searched under its own name."""
    real = Path(os.path.realpath(root / path))
    if os.path.islink(root / path):
        return os.path.isdir(real) or (os.path.isfile(real) and not real.is_relative_to(root))
    return os.path.isdir(real) or os.path.isfile(real) or not os.path.lexists(real)
