"""A temporary store to read from, where the real one cannot or must not be written."""

from pathlib import Path
from tempfile import TemporaryDirectory

from codecairn.base.database import copy_with_log
from codecairn.files.watch.stamps import stamp_at
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import DATABASE_NAME


class TemporaryStore:
    def __init__(self) -> None:
        self.store: MemoStore | None = None
        self._folder: TemporaryDirectory[str] | None = None
        self._copied: object = None

    def empty(self) -> MemoStore:
        self.drop()
        self._folder = TemporaryDirectory(prefix="codecairn-")
        self.store = MemoStore(Path(self._folder.name, DATABASE_NAME))
        return self.store

    def copy_of(self, database: Path) -> MemoStore:
        """A copy that is made again whenever the original changes. Raises OSError."""
        stamps = stamp_at(database), stamp_at(f"{database}-wal")
        if self.store is not None and stamps == self._copied:
            return self.store
        store = self.empty()
        copy_with_log(database, store.path)
        self._copied = stamps
        return store

    def drop(self) -> None:
        if self.store is not None and self._folder is not None:
            self.store.close()
            self._folder.cleanup()
        self.store = self._folder = self._copied = None
