"""What stands in for a file's disk content: an editor's unsaved text, or its last good form.

Overlays live in memory and never reach the saved index.
"""

from collections.abc import Iterator

from codecairn.facts.files import File, Packed
from codecairn.facts.symbols import HIDDEN
from codecairn.index.buffers import Buffers
from codecairn.index.reading import unfit
from codecairn.index.workers.pool import shared_pool
from codecairn.index.workers.worker import Request, request_for


class Overlays:
    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self._last_good: dict[str, Packed] = {}
        #: For each path with unsaved text, the disk content that the text started from.
        self.unsaved: dict[str, bytes] = {}
        #: The paths whose file has been written since their unsaved edits began.
        self.overtaken: set[str] = set()

    def live(self, path: str, language: str, disk: File | None, shown: File | None) -> File | None:
        """The version that questions see. `shown` is the one that they have seen until now."""
        on_disk = disk.digest if disk else b""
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
        for text in self._buffers.texts(path):
            request = request_for(path, language, text)
            digest = request.digest
            if digest == disk or unfit(request.source):
                continue
            if shown is not None and shown.unsaved and shown.digest == digest:
                return shown
            if shown is not None and request.can_reuse:
                request.earlier = self._last_good.get(path) or shown.packed
            file = parse(path, request)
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
        request = request_for(broken.path, broken.language, broken.text, good.text.encode())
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
