"""One SQLite file, shared safely between threads and processes."""

import os
import shutil
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from codecairn.base.errors import InvalidFile, StorageFailed

Connection: TypeAlias = sqlite3.Connection
#: SQL statements, or a function, that take a database from one version to the next.
Migration: TypeAlias = str | Callable[[Connection], None]

BUSY_SECONDS = 30.0

_RETRY_SECONDS = 0.005
_LOG_LIMIT_BYTES = 8 * 1024 * 1024
_LEAST_FREE_BYTES = 64 * 1024
_COMPANIONS = ("-wal", "-shm", "-journal")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_NEXT_STEPS = {
    sqlite3.SQLITE_BUSY: "Another process is writing to it; try again.",
    sqlite3.SQLITE_FULL: "Free some space on its disk, then try again.",
    sqlite3.SQLITE_TOOBIG: "Store less at once.",
}


class Damaged(StorageFailed):
    """Damage was met during use. A disposable database is empty again when this is raised."""


class Database:
    """Opened, created and migrated on first use. Its version is the number of its migrations.

    With a `stamp` the database is disposable: it starts empty again whenever the stamp or the
    migrations differ from those it was made with, or it is damaged. Without one it holds
    people's writing: it is copied before a migration, refused if a newer version made it, and
    kept under another name (see `set_aside`) if it is too damaged to open.
    """

    def __init__(
        self, path: Path, migrations: Sequence[Migration], *, stamp: str | None = None
    ) -> None:
        self.path = path
        #: Where a damaged file was moved to, if this object had to do that.
        self.set_aside: Path | None = None
        self._migrations = migrations
        self._disposable = stamp is not None
        self._version = len(migrations)
        if stamp is not None:
            schema = [stamp, *(m if isinstance(m, str) else m.__name__ for m in migrations)]
            self._version = zlib.crc32("\0".join(schema).encode()) >> 1 or 1
        self._connection: Connection | None = None
        self._inode = 0
        self._lock = threading.RLock()

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent view. Fetch rows inside it, and keep it short."""
        return self._transaction(lambda connection: bool(connection.execute("BEGIN")))

    def write(self, patience: float | None = None) -> AbstractContextManager[Connection]:
        """All of it is kept or, on any exception, none. `read` and `write` may nest inside it.

        It waits `patience` seconds for another process's write. Other threads can read meanwhile.
        """
        deadline = time.monotonic() + (BUSY_SECONDS if patience is None else patience)

        def begin(connection: Connection) -> bool:
            connection.execute("PRAGMA busy_timeout = 0")
            try:
                return bool(connection.execute("BEGIN IMMEDIATE"))
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise
                return False
            finally:
                connection.execute(f"PRAGMA busy_timeout = {int(BUSY_SECONDS * 1000)}")

        return self._transaction(begin)

    def purge(self) -> None:
        """Rewrite the file and empty its log, so that nothing deleted is left in either."""
        with self._lock, self._reporting():
            connection = self._connected()
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                what = f"The log of {self.path} cannot be emptied while another program reads it"
                raise StorageFailed(what, "Close that program, then try again.")

    def checkpoint(self) -> None:
        """Fold the write-ahead log into the file, as is worth doing after a bulk write."""
        with self._lock, self._reporting():
            self._connected().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Using it again opens it again."""
        with self._lock:
            connection, self._connection = self._connection, None
            if connection is not None:
                connection.close()

    @contextmanager
    def _transaction(self, begin: Callable[[Connection], bool]) -> Iterator[Connection]:
        """`begin` is tried, with pauses in which the connection is free, until it returns True."""
        while True:
            with self._lock:
                if self._connection is not None and self._connection.in_transaction:
                    yield self._connection
                    return
                with self._reporting():
                    if begin(connection := self._connected()):
                        with connection:
                            self._check_version(connection)
                            yield connection
                        return
            time.sleep(_RETRY_SECONDS)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if _code(error) not in _DAMAGE:
                cause, code = getattr(error, "strerror", None) or error, _code(error)
                # With no room for its shared memory, SQLite says only "disk I/O error".
                if code == sqlite3.SQLITE_IOERR and _is_full(self.path.parent):
                    cause, code = "its disk is full", sqlite3.SQLITE_FULL
                step = _NEXT_STEPS.get(code, "Check its folder's permissions and space.")
                raise StorageFailed(f"{self.path} cannot be used: {cause}", step) from error
            self.close()
            step = "Move it away and restore a backup or an export; nothing was deleted."
            if self._disposable:
                step = "It is being rebuilt; try again."
                with suppress(OSError), self._alone():
                    if _inode(self.path) == self._inode:
                        self._put_aside()
            raise Damaged(f"{self.path} is damaged: {error}", step) from error

    def _check_version(self, connection: Connection) -> None:
        """Another release may have migrated the file since it was opened here."""
        found = _version(connection)
        if found != self._version:
            raise self._newer(found)

    def _connected(self) -> Connection:
        # Writes to a file that has been deleted or replaced would be lost.
        if self._connection is not None and _inode(self.path) != self._inode:
            self.close()
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = self._open_if_current() or self._prepare()
            self._inode = _inode(self.path)
        return self._connection

    def _open_if_current(self) -> Connection | None:
        """The usual case, which needs no lock between processes."""
        if not self.path.exists():
            return None
        connection = self._connect()
        with suppress(sqlite3.DatabaseError):
            in_wal = connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
            if in_wal and _version(connection) == self._version:
                return self._configure(connection)
        connection.close()
        return None

    def _prepare(self) -> Connection:
        with self._alone():
            try:
                return self._open_and_migrate()
            except sqlite3.DatabaseError as error:
                if _code(error) not in _DAMAGE:
                    raise
            self._put_aside()
            return self._open_and_migrate()

    def _open_and_migrate(self) -> Connection:
        connection = self._connect()
        try:
            found = _version(connection)
            if self._disposable and found not in (0, self._version):
                connection.close()
                for ending in (*_COMPANIONS, ""):
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)
                connection, found = self._connect(), 0
            if found > self._version:
                raise self._newer(found)
            connection.execute("PRAGMA journal_mode = WAL")
            if found != self._version:
                self._migrate(connection, found)
            return self._configure(connection)
        except BaseException:
            connection.close()
            raise

    def _migrate(self, connection: Connection, found: int) -> None:
        if found:
            _copy(connection, self.path.with_name(f"{self.path.name}.v{found}.backup"))
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            for migration in self._migrations[found:]:
                if isinstance(migration, str):
                    run_script(connection, migration)
                else:
                    migration(connection)
            connection.execute(f"PRAGMA user_version = {self._version}")

    def _connect(self) -> Connection:
        return sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )

    def _configure(self, connection: Connection) -> Connection:
        connection.execute(f"PRAGMA synchronous = {'NORMAL' if self._disposable else 'FULL'}")
        connection.execute(f"PRAGMA journal_size_limit = {_LOG_LIMIT_BYTES}")
        connection.execute("PRAGMA foreign_keys = ON")
        # Reads the schema, so that damage to it shows now.
        connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
        return connection

    def _alone(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(f"{self.path}.lock", timeout=BUSY_SECONDS)

    def _put_aside(self) -> None:
        # One copy of a disposable file is enough; every copy of people's writing is kept.
        moment = "" if self._disposable else f"-{time.time_ns() // 1_000_000}"
        aside = self.path.with_name(f"{self.path.name}.damaged{moment}")
        for ending in (*_COMPANIONS, ""):
            with suppress(FileNotFoundError):
                os.replace(f"{self.path}{ending}", f"{aside}{ending}")
        self.set_aside = aside

    def _newer(self, found: int) -> InvalidFile:
        return InvalidFile(
            f"{self.path} has format {found}, from a newer codecairn; this one reads "
            f"{self._version}",
            "Upgrade codecairn. The file was left as it is.",
        )


def run_script(connection: Connection, script: str) -> None:
    """Run several statements inside the current transaction, which `executescript` would end."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""


def copy_with_log(source: Path, target: Path) -> None:
    """Copy a database without opening it, which would write beside it. Raises OSError."""
    shutil.copyfile(source, target)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{source}-wal", f"{target}-wal")


def as_text(value: object) -> str:
    """A value from another program's database, in which any column may hold any type."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def _copy(connection: Connection, target: Path) -> None:
    draft = target.with_name(f"{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with closing(sqlite3.connect(draft)) as copy:
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _version(connection: Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _code(error: Exception) -> int:
    """SQLite's primary result code, or 0."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_full(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
    except OSError:
        return False


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return 0
