"""Opening a project's memory: finding, adopting, importing, recovering and backing it up."""

import logging
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from codecairn.base.database import Damaged
from codecairn.base.errors import CodecairnError, InvalidFile, NotFound, StorageFailed
from codecairn.files.text import well_formed
from codecairn.files.watch.stamps import stamp_at
from codecairn.memory.importers import mpm
from codecairn.memory.store.adoption import adopt_older_stores, older_stores
from codecairn.memory.store.backups import Backup, all_backups, backup_of, backups_by_history
from codecairn.memory.store.erasing import COPIES, purge_erased
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location, locate
from codecairn.memory.store.permissions import protect
from codecairn.memory.store.records import Entry, Record
from codecairn.memory.store.temporary import TemporaryStore
from codecairn.personas.api import ACTIVE_PERSONA

T = TypeVar("T")

log = logging.getLogger(__name__)

_NOTICES = "notices"
#: A file beside the store that names its backup. It outlives damage and a change of origin.
_BACKUP_NAME = "backup-name"
_OFFER = (
    "There is a backup of this project's memos from another clone. "
    "Run `codecairn memo restore` to bring them in."
)


class StoreProvider:
    """Hands out the store. Ask it anew for each operation: `git init` moves the store."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.RLock()
        self._git_paths = [str(folder / ".git") for folder in (root, *root.parents)]
        self._git_signs: object = None
        self._location = locate(root)
        self._store: MemoStore | None = None
        self._prepared: object = None
        self._protected: object = None
        self._backed_up: object = None
        self._legacy_paths = [str(root / n) for n in (*mpm.DATABASES, mpm.ARCHIVE, mpm.LOG)]
        self._legacy: tuple[object, mpm.Legacy] | None = None
        self._preview = TemporaryStore()
        self._copy = TemporaryStore()
        self._backup: tuple[object, Backup] | None = None

    @property
    def location(self) -> Location:
        with self._lock:
            signs = [
                (path, os.path.exists(f"{path}/HEAD"))
                for path in self._git_paths
                if os.path.exists(path)
            ]
            if signs != self._git_signs:
                self._git_signs = signs
                if (location := locate(self._root)) != self._location:
                    self.close()
                    self._location = location
            return self._location

    def writable(self) -> MemoStore:
        """The store, created if need be."""
        with self._lock:
            location = self.location
            if self._store is None:
                self._store = MemoStore(location.database)
            store = self._store
            if not store.path.exists():
                self._make_folder(location)
            # Git's configuration decides where the backup is, and who may read the store.
            state = store.version().identity, self._configuration()
            if state != self._prepared or store.set_aside:
                protect(location)
                self._prepare(store, location)
                self._prepared = state
            self._copy.drop()
            return store

    def readable(self) -> MemoStore | None:
        """The store, created only if there is something to import into it."""
        with self._lock:
            if store := self._existing():
                return store
            if not self._legacy_data():
                return None
            try:
                return self.writable()
            except StorageFailed:
                return self._previewed()

    def peek(self) -> MemoStore | None:
        """The store, if any. It creates none: MPM-Coding's data is read into a temporary one."""
        with self._lock:
            return self._existing() or (self._previewed() if self._legacy_data() else None)

    def setting(self, name: str) -> str:
        """A setting of this root, or "". Reading it creates nothing."""

        def read() -> str:
            store = self.peek()
            return (store and store.setting(name + self.location.prefix)) or ""

        return self.surviving_damage(read)

    def set_setting(self, name: str, value: str) -> None:
        key = name + self.location.prefix
        self.surviving_damage(lambda: self.writable().set_setting(key, value))

    def note_copy(self, path: Path) -> None:
        """Remember an export or a timeline, so that erasing a memo reaches it."""
        with suppress(StorageFailed):
            if (store := self._existing()) and str(path) not in store.remembered(COPIES):
                store.remember(COPIES, well_formed(str(path)))

    def surviving_damage(self, work: Callable[[], T]) -> T:
        """Do the work, again on a restored store if this one proves to be damaged."""
        try:
            return work()
        except Damaged:
            with self._lock:
                if self._store is None or self._copy.store:
                    raise
                self._store.abandon()
                self.writable()
            return work()

    def saved(self, store: MemoStore) -> list[str]:
        """After a write: back it up, and finish any erasure. Returns notes."""
        if store is not self._store:
            return []
        return [*self._back_up(store), *purge_erased(store, self.location)]

    def restore(self) -> list[Entry]:
        """Take in this project's backup. Returns what was new."""
        try:
            found = self._own_backups() or backups_by_history(self.location)
            if found:
                return self._restore(self.writable(), found)
        except OSError as error:
            what = f"The backup cannot be read: {error}"
            raise InvalidFile(what, "Check its permissions, then try again.") from error
        raise NotFound(
            f"There is no backup of this project at {self._find_backup().path}",
            "Check `git remote -v`, or import a file with `codecairn memo import FILE`.",
        )

    def notices(self) -> list[str]:
        """What the user has not been told yet: an import, damage, a backup to restore."""
        store = self._existing()
        notices: list[str] = []
        if store is not None and (notices := store.remembered(_NOTICES)):
            try:
                with store.write_if_free():
                    store.forget(_NOTICES, *notices)
            except StorageFailed as error:
                log.warning("notices could not be cleared: %s", error)
        # While the memory is empty, every answer offers the backup.
        if not (store and store.version().entries) and self._find_backup().exists():
            notices.append(_OFFER)
        return list(dict.fromkeys(notices))

    def close(self) -> None:
        with self._lock:
            if self._store is not None:
                self._store.close()
            self._preview.drop()
            self._copy.drop()
            self._store, self._prepared, self._backed_up = None, None, None

    def _existing(self) -> MemoStore | None:
        with self._lock:
            location = self.location
            exists = _exists(self._store.path if self._store else location.database)
            # The folder may hold recorded changes and no store.
            if not exists and self._protected != location and os.path.isdir(location.folder):
                protect(location)
                self._protected = location
            try:
                return self.writable() if exists or older_stores(location) else None
            except StorageFailed as error:
                # SQLite cannot even read without writing beside the file.
                if exists and not isinstance(error, Damaged):
                    with suppress(OSError):
                        return self._copy.copy_of(location.database)
                raise

    def _make_folder(self, location: Location) -> None:
        try:
            if not self._root.is_dir():
                raise FileNotFoundError(0, "the project has been moved or deleted")
            location.folder.mkdir(0o700, exist_ok=True)
            if not location.in_git:
                (location.folder / ".gitignore").write_text("*\n")
        except OSError as error:
            raise StorageFailed(
                f"The memory cannot be kept in {location.folder}: {error.strerror}",
                "Check that the folder is writable and that its disk has room; nothing was saved.",
            ) from error

    def _prepare(self, store: MemoStore, location: Location) -> None:
        if aside := store.set_aside:
            store.set_aside = None
            self._recover(store, aside)
        elif store.setting(_NOTICES) is None:
            # The store is new, so a backup that exists already is another clone's.
            offered = self._find_backup().exists() and not older_stores(location)
            store.set_setting(_NOTICES, _OFFER if offered else "")
        _tell(store, adopt_older_stores(store, location))
        marker = f"mpm:{location.prefix}"
        if store.setting(marker) is None and (legacy := self._legacy_data()):
            with store.write():
                if store.setting(marker) is None:
                    store.set_setting(marker, "imported")
                    added = take_in(store, legacy, location)
                    _tell(store, [*_import_notice(added), *legacy.notes])
        self._preview.drop()
        self._back_up(store)
        _tell(store, purge_erased(store, location))

    def _recover(self, store: MemoStore, aside: Path) -> None:
        _tell(store, [f"The memory file was damaged. It is kept, unchanged, as {aside}."])
        try:
            count = memo_count(self._restore(store, self._own_backups()))
            _tell(store, [f"{count} restored from the backup."])
        except (OSError, CodecairnError) as error:
            _tell(store, [f"The backup could not be restored: {error}"])

    def _restore(self, store: MemoStore, backups: list[Backup]) -> list[Entry]:
        added = store.add(entry for backup in backups for entry in backup.read())
        store.forget(_NOTICES, _OFFER)
        _tell(store, self.saved(store))
        if added and self._find_backup().exists():
            self._find_backup().merge()
        return added

    def _back_up(self, store: MemoStore) -> list[str]:
        try:
            backup = self._find_backup()
            if (state := (backup, store.version()[:2])) != self._backed_up:
                backup.update(store)
                if backup.exists() and backup.name != self._last_backup_name():
                    store.path.with_name(_BACKUP_NAME).write_text(backup.name)
                    protect(self.location)
                self._backed_up = state
        except (OSError, CodecairnError) as error:
            return [f"This is saved, but the backup in the per-user folder failed: {error}"]
        return []

    def _own_backups(self) -> list[Backup]:
        """The backup of the present origin, and the one that this clone last wrote to."""
        names = {self._find_backup().name, self._last_backup_name()}
        return [backup for backup in all_backups() if backup.name in names]

    def _last_backup_name(self) -> str:
        with suppress(OSError, ValueError):
            return (self.location.folder / _BACKUP_NAME).read_text()
        return ""

    def _find_backup(self) -> Backup:
        with self._lock:
            # Asking git for the origin takes milliseconds.
            key = self.location, self._configuration()
            if self._backup is None or self._backup[0] != key:
                self._backup = key, backup_of(self.location)
            return self._backup[1]

    def _configuration(self) -> object:
        return stamp_at(self._location.folder.parent / "config")

    def _legacy_data(self) -> mpm.Legacy:
        stamps = [stamp_at(path) for path in self._legacy_paths]
        if self._legacy is None or self._legacy[0] != stamps:
            self._preview.drop()
            self._legacy = stamps, mpm.Legacy()
            self._legacy[1].read_project(self._root)
        return self._legacy[1]

    def _previewed(self) -> MemoStore:
        legacy = self._legacy_data()
        if (store := self._preview.store) is None:
            take_in(store := self._preview.empty(), legacy, self._location)
        return store


def take_in(store: MemoStore, legacy: mpm.Legacy, location: Location) -> list[Entry]:
    """Add MPM-Coding's records, and its choice of persona unless one has been made here."""
    with store.write():
        if legacy.active_persona and store.setting(ACTIVE_PERSONA + location.prefix) is None:
            store.set_setting(ACTIVE_PERSONA + location.prefix, legacy.active_persona)
        return store.add(legacy.records(location))


def new_records(entries: Iterable[Entry], kind: str) -> int:
    """How many records of a kind begin among these entries."""
    return sum(isinstance(e, Record) and e.kind == kind and not e.revision for e in entries)


def memo_count(entries: Iterable[Entry]) -> str:
    count = new_records(entries, "memo")
    return "1 memo was" if count == 1 else f"{count:,} memos were"


def _import_notice(added: list[Entry]) -> list[str]:
    if not new_records(added, "memo"):
        return []
    return [f"{memo_count(added)} imported from MPM-Coding's files, which are unchanged."]


def _tell(store: MemoStore, notices: list[str]) -> None:
    """Store notices for the next answer to show, in whichever process."""
    if notices:
        store.remember(_NOTICES, *notices)


def _exists(database: Path) -> bool:
    """Another user's memory must not pass for an empty one."""
    try:
        return bool(database.stat())
    except PermissionError as error:
        raise StorageFailed(
            f"The memory in {database.parent} is private to another user",
            "To share it, run `git config core.sharedRepository group`, then let that user run "
            "`codecairn recall`.",
        ) from error
    except OSError:
        return False
