"""A copy of every entry in the per-user folder, one file for all clones of an origin."""

import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from codecairn.base.home import user_folder
from codecairn.files.git import git_line, repository
from codecairn.files.text import write_atomically
from codecairn.memory.store import exchange
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Entry, Record, digest, erasures_among

_LOCK_SECONDS = 10
_ADDRESS = re.compile(r"(?:\w[\w+.-]*://)?(?:[^/@]*@)?([^/:]{2,})(?::\d+(?=/))?[:/]+(.*)")


class Backup:
    """An export that grows by a line with each change, so that it is never behind.

    Beside it, a mark for each store says how much of that store it has.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.path = user_folder() / "backups" / name / "memos.jsonl"

    def exists(self) -> bool:
        return os.path.isfile(self.path)

    def update(self, store: MemoStore) -> None:
        """Add what it lacks of this store. Raises OSError."""
        version = store.version()
        if not version.entries:
            return
        mark = self.path.with_name(f"{digest(version.identity, str(store.path))}.mark")
        with self._alone():
            if (lines := self._lines_after(mark, store)) is None:
                present = self._parsed()
                # Another clone may have erased something.
                if erasures := [r for r in erasures_among(present.entries) if store.record(r.id)]:
                    store.add(erasures)
                lines = store.lines()
                self._rewrite(present, store.entries())
            elif lines:
                self._append(b"".join(data + b"\n" for _, _, data in lines))
            if lines:
                number, key, _ = lines[-1]
                mark.write_text(f"{number} {self.path.stat().st_size} {digest(key)}")

    def read(self) -> list[Entry]:
        with self._alone():
            return self._parsed().entries

    def merge(self, entries: Sequence[Entry] = ()) -> None:
        """Write it again with these entries, and without repeats or the text of what is erased."""
        with self._alone():
            self._rewrite(self._parsed(), entries)

    def _lines_after(self, mark: Path, store: MemoStore) -> list[tuple[int, str, bytes]] | None:
        """The lines to append, or None if appending is not enough.

        Either side may have been put back from a snapshot, and an erasure must remove lines.
        """
        try:
            number, size, key = mark.read_text().split()
            last, *lines = store.lines(after=int(number) - 1)
            trusted = digest(last[1]) == key and self.path.stat().st_size >= int(size)
        except (FileNotFoundError, ValueError):
            return None
        return lines if trusted and not any(k.endswith(" erased") for _, k, _ in lines) else None

    def _rewrite(self, present: exchange.Parsed, entries: Sequence[Entry]) -> None:
        both = exchange.merged(present, entries)
        # Without its mark a store compares everything, and so learns of an erasure or a loss.
        if not present.lines or present.lines.keys() - both.keys():
            for mark in self.path.parent.glob("*.mark"):
                mark.unlink()
        write_atomically(self.path, exchange.as_text(both).encode(), 0o600)

    def _parsed(self) -> exchange.Parsed:
        data = self.path.read_bytes() if self.exists() else b""
        return exchange.parse(data.decode(errors="replace"), self.path)

    def _append(self, data: bytes) -> None:
        with self.path.open("a+b") as file:
            # A process killed while it appended may have left half a line.
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                data = data if file.read(1) == b"\n" else b"\n" + data
            file.write(data)

    def _alone(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        user_folder("backups", self.name)
        return FileLock(self.path.with_name("lock"), timeout=_LOCK_SECONDS)


def backup_of(location: Location) -> Backup:
    origin = _origin(location)
    name = re.sub(r"[^\w.-]", "_", origin.rpartition("/")[2], flags=re.ASCII)[:40]
    return Backup(f"{name}-{digest(origin)}")


def all_backups() -> list[Backup]:
    return [
        Backup(path.parent.name) for path in sorted(user_folder().glob("backups/*/memos.jsonl"))
    ]


def backups_by_history(location: Location) -> list[Backup]:
    """Those with a memo written at a commit of this repository, whatever its address was then."""
    commits = set(git_line(location.root, "rev-list", "--all").split() if location.in_git else ())
    return [
        backup
        for backup in (all_backups() if commits else ())
        if any(isinstance(entry, Record) and entry.commit in commits for entry in backup.read())
    ]


def _origin(location: Location) -> str:
    """One name for a repository's SSH and HTTPS addresses, and for a folder and its clones."""
    found = repository(location.root)
    if found is None:
        return location.root.as_posix()
    origin = found.origin.removeprefix("file://")
    if ":" in origin and (address := _ADDRESS.fullmatch(origin)):
        text = f"{address[1]}/{address[2]}".lower()
    else:
        text = (found.top / origin if origin else found.common_dir).resolve().as_posix()
    return text.rstrip("/").removesuffix(".git").rstrip("/")
