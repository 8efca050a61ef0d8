"""The texts that editors hold, and which of them have unsaved edits.

LSP has no dirty flag. A buffer is clean if, when it was last opened or changed, it held something
that its file held, or if it has been saved since. It stays clean whatever is then written to the
file, because an editor need not reload it.
"""

import threading
from pathlib import Path

from codecairn.files.text import (
    MAX_DOCUMENT_BYTES,
    read_regular,
    source_text,
    unix_lines,
    well_formed,
)
from codecairn.files.watch.stamps import Stamp, stamp_at


class Buffers:
    """Its methods wait for no index, and may be called on any thread."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._held: dict[str, dict[str, _Buffer]] = {}  # by path, then editor: the latest last
        self._changed: set[str] = set()
        self._lock = threading.Lock()

    def put(self, editor: str, path: str, text: str | None) -> None:
        """An editor has opened or changed a file, or with None has closed it."""
        with self._lock:
            held = self._held.setdefault(path, {})
            buffer = held.pop(editor, None) or _Buffer(self._root / path)
            if text is not None:
                buffer.change(text)
                held[editor] = buffer
            if not held:
                del self._held[path]
            self._changed.add(path)

    def note_saved(self, editor: str, path: str) -> None:
        with self._lock:
            if buffer := self._held.get(path, {}).get(editor):
                buffer.mark_saved()
                self._changed.add(path)

    def note_written(self, path: str, text: str) -> None:
        """The index has read this version from the disk. An editor may be about to reload it."""
        with self._lock:
            for buffer in self._held.get(path, {}).values():
                buffer.add_version({_fingerprint(text)})

    def paths(self, editor: str | None = None) -> list[str]:
        """Every open file, clean or not."""
        with self._lock:
            return [path for path, held in self._held.items() if editor is None or editor in held]

    def texts(self, path: str) -> list[str]:
        """The texts that have unsaved edits, the latest change first."""
        with self._lock:
            held = reversed(self._held.get(path, {}).values())
            return [buffer.text for buffer in held if not buffer.is_clean]

    def mark_all_changed(self) -> None:
        with self._lock:
            self._changed.update(self._held)

    def take_changed(self) -> set[str]:
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed


class _Buffer:
    def __init__(self, file: Path) -> None:
        self.text = ""
        self.is_clean = False
        self._file = file
        self._stamp: Stamp | None = None
        self._fingerprint = 0
        #: What the file has held since the buffer last matched it, oldest first. Older versions
        #: are dropped, as going back to one of them is an undo and so an unsaved edit.
        self._versions: list[set[int]] = []

    def change(self, text: str) -> None:
        self.text = well_formed(unix_lines(text.removeprefix("\ufeff")))
        self._fingerprint = _fingerprint(self.text)
        # The index may not be running, or may not get to this version before the next write.
        if (stamp := stamp_at(self._file)) != self._stamp:
            self._stamp = stamp
            self._versions.append(_readings(self._file))
        self._compare()

    def mark_saved(self) -> None:
        self.add_version({self._fingerprint})

    def add_version(self, fingerprints: set[int]) -> None:
        self._versions.append(fingerprints)
        if self._fingerprint in fingerprints:
            self._compare()

    def _compare(self) -> None:
        matches = [at for at, each in enumerate(self._versions) if self._fingerprint in each]
        self.is_clean = bool(matches)
        del self._versions[: max(matches, default=0)]


def _readings(file: Path) -> set[int]:
    """The fingerprints of a file as we decode it, and as editors do when it is not UTF-8."""
    try:
        data = read_regular(file, MAX_DOCUMENT_BYTES)
    except OSError:
        return set()
    guesses = (unix_lines(data.decode(name, "replace")) for name in ("utf-8", "latin-1"))
    return {*map(_fingerprint, (source_text(data), *guesses))}


def _fingerprint(text: str) -> int:
    # Vim sends a last line end whether or not the file has one.
    return hash(text.removesuffix("\n"))
