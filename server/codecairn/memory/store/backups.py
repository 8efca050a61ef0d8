"""A copy of every entry in the per-user folder, one file for all clones of an origin."""

import os
import re
from contextlib import AbstractContextManager
from pathlib import Path

from codecairn.base.home import user_folder
from codecairn.files.git import repository
from codecairn.files.text import write_atomically
from codecairn.memory.store import exchange
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Entry, digest

_LOCK_SECONDS = 10
_ADDRESS = re.compile(r"(?:\w[\w+.-]*://)?(?:[^/@]*@)?([^/:]{2,})(?::\d+(?=/))?[:/]+(.*)")


class Backup:
    """An export that grows by a line with each change, so that it is never behind."""

    def __init__(self, location: Location) -> None:
        origin = _origin(location)
        name = re.sub(r"[^\w.-]", "_", origin.rpartition("/")[2], flags=re.ASCII)[:40]
        self.path = user_folder() / "backups" / f"{name}-{digest(origin)}" / "memos.jsonl"

    def exists(self) -> bool:
        return self.path.is_file()

    def update(self, store: MemoStore) -> None:
        """Append what it lacks of this store. Raises OSError."""
        version = store.version()
        if not version.entries:
            return
        mark = self.path.with_name(f"{digest(version.identity, str(store.path))}.mark")
        with self._alone():
            if not self.exists():
                for stale in self.path.parent.glob("*.mark"):
                    stale.unlink()
            saved = _number_in(mark)
            lines = store.lines(after=saved if saved <= store.version().entries else 0)
            if lines:
                self._append(b"".join(data + b"\n" for _, _, data in lines))
                mark.write_text(str(lines[-1][0]))

    def read(self) -> list[Entry]:
        with self._alone():
            return self._parsed().entries if self.exists() else []

    def compact(self) -> None:
        """Drop the repeats that come of several clones having the same entries."""
        with self._alone():
            text = exchange.as_text(self._parsed().lines.items())
            write_atomically(self.path, text.encode())

    def _parsed(self) -> exchange.Parsed:
        return exchange.parse(self.path.read_bytes().decode(errors="replace"), self.path)

    def _append(self, data: bytes) -> None:
        with self.path.open("a+b") as file:
            # A process killed while it appended may have left half a line.
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                data = data if file.read(1) == b"\n" else b"\n" + data
            file.write(data)

    def _alone(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        user_folder("backups", self.path.parent.name)
        return FileLock(self.path.with_name("lock"), timeout=_LOCK_SECONDS)


def _origin(location: Location) -> str:
    """The same for the SSH and HTTPS addresses of a repository, and for a folder and its clones."""
    found = repository(location.root)
    if found is None:
        return location.root.as_posix()
    origin = found.origin.removeprefix("file://")
    if ":" in origin and (address := _ADDRESS.fullmatch(origin)):
        text = f"{address[1]}/{address[2]}".lower()
    else:
        text = (found.top / origin if origin else found.common_dir).resolve().as_posix()
    return text.rstrip("/").removesuffix(".git").rstrip("/")


def _number_in(path: Path) -> int:
    try:
        return int(path.read_text())
    except (FileNotFoundError, ValueError):
        return 0
