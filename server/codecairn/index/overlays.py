"""What stands in for a file's disk content: an editor's unsaved text, or its last good form.

Overlays live in memory and never reach the saved index.
"""

import threading
from collections.abc import Iterator

from codecairn.facts.files import File, Packed, text_digest
from codecairn.facts.symbols import HIDDEN
from codecairn.files.text import unix_lines, well_formed
from codecairn.index.reading import unfit
from codecairn.index.workers.pool import shared_pool
from codecairn.index.workers.worker import Request

_RECENT_VERSIONS = 8


class Buffers:
    """The texts that editors hold. Its methods return at once, on any thread."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {}  # by path, then editor: the latest last
        self._changed: set[str] = set()
        self._lock = threading.Lock()

    def put(self, editor: str, path: str, text: str | None) -> None:
        with self._lock:
            held = self._texts.setdefault(path, {})
            held.pop(editor, None)
            if text is not None:
                held[editor] = text
            if not held:
                del self._texts[path]
            self._changed.add(path)

    def paths(self, editor: str | None = None) -> list[str]:
        with self._lock:
            return [path for path, held in self._texts.items() if editor is None or editor in held]

    def texts(self, path: str) -> list[str]:
        """The latest change first."""
        with self._lock:
            return list(reversed(self._texts.get(path, {}).values()))

    def mark_all_changed(self) -> None:
        with self._lock:
            self._changed.update(self._texts)

    def take_changed(self) -> set[str]:
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed


class Overlays:
    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        #: LSP has no dirty flag: a buffer is unsaved when it matches no recent disk content.
        self._recent: dict[str, list[bytes]] = {}
        self._last_good: dict[str, Packed] = {}
        #: For each path with unsaved text, the disk content that the text started from.
        self.unsaved: dict[str, bytes] = {}
        self.overtaken: set[str] = set()

    def note_replaced(self, old: File) -> None:
        """The disk no longer holds this version, but an editor may yet."""
        recent = self._recent.setdefault(old.path, [])
        recent[:] = [*recent[1 - _RECENT_VERSIONS :], old.packed.digest]

    def live(self, path: str, language: str, disk: File | None, shown: File | None) -> File | None:
        """The version that questions see. `shown` is the one that they have seen until now."""
        on_disk = disk.packed.digest if disk else b""
        file = self._buffered(path, language, on_disk, shown) if language else None
        if file is None:
            self.unsaved.pop(path, None)
        if file is not None and self.unsaved.setdefault(path, on_disk) != on_disk:
            self.overtaken.add(path)
        else:
            self.overtaken.discard(path)
        file = file or disk
        if file is None or not file.errors:
            self._last_good.pop(path, None)
            return file
        if shown is not None and shown.language == file.language and shown.errors < file.errors:
            self._last_good.setdefault(path, shown.packed)
        return self._mended(file) if path in self._last_good and not file.mended else file

    def _buffered(self, path: str, language: str, disk: bytes, shown: File | None) -> File | None:
        texts = self._buffers.texts(path)
        sources = [well_formed(unix_lines(t.removeprefix("\ufeff"))).encode() for t in texts]
        digests = [text_digest(language, source) for source in sources]
        if digests and all(digest == disk for digest in digests):
            # Every editor has caught up, so an older text can now only come from an undo.
            self._recent.pop(path, None)
        for source, digest in zip(sources, digests, strict=True):
            if digest == disk or digest in self._recent.get(path, ()) or unfit(source):
                continue
            if shown is not None and shown.unsaved and shown.packed.digest == digest:
                return shown
            file = parse(path, Request(language, source))
            if file is not None:
                file.unsaved = True
            return file
        return None

    def _mended(self, broken: File) -> File:
        good = File(broken.path, self._last_good[broken.path])
        if broken.errors <= good.errors:
            del self._last_good[broken.path]
            return broken
        if set(_names(good)) <= set(_names(broken)):
            return broken
        request = Request(broken.language, broken.text.encode(), good.text.encode())
        mended = parse(broken.path, request)
        if mended is None or set(_names(mended)) <= set(_names(broken)):
            return broken
        mended.mended, mended.unsaved = True, broken.unsaved
        return mended


def parse(path: str, request: Request) -> File | None:
    (packed,) = shared_pool().parse([request])
    return None if isinstance(packed, str) else File(path, packed)


def _names(file: File) -> Iterator[str]:
    return (symbol.qualified for symbol in file.symbols if not symbol.flags & HIDDEN)
