"""The saved index. It is a cache: whatever is wrong with it, it is rebuilt.

One database serves a repository. Facts are kept by content, so its worktrees and branches share
them; each root has its own rows of files and edges, replaced in one transaction. A process reads
its rows at once, as another may replace them, and reads facts when it needs them.
"""

import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.base.database import Connection, Database
from codecairn.facts.files import Packed

_SCHEMA = """
CREATE TABLE facts (
    digest BLOB NOT NULL UNIQUE, language TEXT NOT NULL, checksum INTEGER NOT NULL,
    text_checksum INTEGER NOT NULL, text BLOB NOT NULL, head BLOB NOT NULL, body BLOB NOT NULL
);
CREATE TABLE roots (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, writer BLOB NOT NULL);
CREATE TABLE files (
    root INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE, path TEXT NOT NULL,
    digest BLOB, state BLOB NOT NULL, checksum INTEGER NOT NULL, UNIQUE (root, path)
);
CREATE TABLE directories (
    root INTEGER PRIMARY KEY REFERENCES roots ON DELETE CASCADE,
    checksum INTEGER NOT NULL, data BLOB NOT NULL
);
"""
#: Facts that no file has now are kept up to this many bytes, for switching back to a branch.
_SPARE_BYTES = 8 * 1024 * 1024
_SAVES_BETWEEN_SWEEPS = 100


class SavedFile(NamedTuple):
    path: str
    digest: bytes | None  # of its facts, if it has any
    state: bytes  # whatever else the index keeps about the file


class Saving(NamedTuple):
    changed: Sequence[SavedFile]
    removed: Sequence[str]
    #: Empty if the saved one will do.
    directory: bytes


class IndexStore:
    def __init__(self, path: Path, root: Path, stamp: str) -> None:
        self._database = Database(path, [_SCHEMA], stamp=stamp)
        #: A connection of its own, so that a question does not wait for a long save.
        self._reading = Database(path, [_SCHEMA], stamp=stamp)
        self._root = os.fsencode(root)
        #: Marks the rows as this object last saw them. Another process's save changes it.
        self._writer = b""
        self._saves = 0

    def load(self) -> tuple[list[SavedFile], bytes]:
        """This root's files and directory as last saved. Raises ValueError if damaged."""
        with self._database.read() as connection:
            root = connection.execute(
                "SELECT id, writer FROM roots WHERE path = ?", (self._root,)
            ).fetchone()
            if root is None:
                return [], b""
            rows = connection.execute(
                "SELECT path, digest, state, checksum FROM files WHERE root = ?"
                " AND (digest IS NULL OR digest IN (SELECT digest FROM facts))",
                root[:1],
            ).fetchall()
            query = "SELECT count(*) FROM files WHERE root = ?"
            (count,) = connection.execute(query, root[:1]).fetchone()
            query = "SELECT checksum, data FROM directories WHERE root = ?"
            checksum, directory = connection.execute(query, root[:1]).fetchone() or (0, b"")
        files = [SavedFile._make(row[:-1]) for row in rows]
        if len(files) != count or [*map(_row_checksum, files)] != [row[-1] for row in rows]:
            raise ValueError("some files or their facts are missing or damaged")
        if zlib.crc32(directory) != checksum:
            raise ValueError("the directory is damaged")
        self._writer = root[1]
        return files, directory

    def facts(self, digests: Sequence[bytes]) -> dict[bytes, Packed]:
        """Those that are there, and whole."""
        with self._reading.read() as connection:
            query = (
                "SELECT digest, language, head, body, text, checksum FROM facts WHERE digest = ?"
            )
            rows = [row for digest in digests for row in connection.execute(query, (digest,))]
        return {packed.digest: packed for packed in map(_checked, rows) if packed}

    def texts(self, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        """Only the packed texts of some facts: those that are there, and whole."""
        marks = ",".join("?" * len(digests))
        query = f"SELECT digest, text, text_checksum FROM facts WHERE digest IN ({marks})"
        with self._reading.read() as connection:
            rows = connection.execute(query, digests).fetchall()
        return {
            digest: text
            for digest, text, checksum in rows
            if isinstance(text, bytes) and _text_checksum(digest, text) == checksum
        }

    def lacking(self, digests: Iterable[bytes]) -> set[bytes]:
        query = "SELECT 1 FROM facts WHERE digest = ?"
        with self._database.read() as connection:
            return {each for each in digests if not connection.execute(query, (each,)).fetchone()}

    def add_facts(self, facts: Iterable[Packed]) -> None:
        with self._database.write() as connection:
            _insert(connection, facts)

    def save(self, saving: Saving, facts: Iterable[Packed], *, whole: bool = False) -> bool:
        """Unless `whole`, the rows must be as this object left them: else False, and no change."""
        writer = os.urandom(8)
        self._reading.close()  # Windows cannot put a damaged file aside while it is open
        with self._database.write() as connection:
            found = connection.execute(
                "SELECT writer FROM roots WHERE path = ?", (self._root,)
            ).fetchone()
            if not whole and (found is None or found[0] != self._writer):
                return False
            (root,) = connection.execute(
                "INSERT INTO roots (path, writer) VALUES (?, ?)"
                " ON CONFLICT (path) DO UPDATE SET writer = excluded.writer RETURNING id",
                (self._root, writer),
            ).fetchone()
            if whole:
                connection.execute("DELETE FROM files WHERE root = ?", (root,))
            connection.executemany(
                "DELETE FROM files WHERE root = ? AND path = ?", ((root, p) for p in saving.removed)
            )
            _insert(connection, facts)
            connection.executemany(
                "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)",
                ((root, *file, _row_checksum(file)) for file in saving.changed),
            )
            if saving.directory:
                connection.execute(
                    "INSERT OR REPLACE INTO directories VALUES (?, ?, ?)",
                    (root, zlib.crc32(saving.directory), saving.directory),
                )
            if self._saves % _SAVES_BETWEEN_SWEEPS == 0:
                _sweep(connection)
        self._saves += 1
        self._writer = writer
        if whole:
            self._database.checkpoint()
        return True

    def forget_facts(self) -> None:
        with self._database.write() as connection:
            connection.execute("DELETE FROM roots")
            connection.execute("DELETE FROM facts")

    def sizes(self) -> dict[str, int]:
        sizes = {}
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):
                path = Path(f"{self._database.path}{ending}")
                sizes[path.name] = path.stat().st_size
        return sizes

    def close(self) -> None:
        self._reading.close()
        self._database.close()


def _checked(row: Sequence[object]) -> Packed | None:
    match row:
        case [bytes(digest), str(language), bytes(head), bytes(body), bytes(text), checksum]:
            packed = Packed(digest, language, head, body, text)
            return packed if _checksum(packed) == checksum else None
    return None


def _checksum(packed: Packed) -> int:
    return _checksum_of(
        packed.digest, packed.language.encode(), packed.head, packed.body, packed.text
    )


def _text_checksum(digest: bytes, text: bytes) -> int:
    return _checksum_of(digest, text)


def _row_checksum(file: SavedFile) -> int:
    return zlib.crc32(file.state, zlib.crc32(bytes(file.path, "utf-8")))


def _checksum_of(*parts: bytes) -> int:
    return zlib.crc32(b"".join(parts))


def _insert(connection: Connection, facts: Iterable[Packed]) -> None:
    connection.executemany(
        "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (
                p.digest,
                p.language,
                _checksum(p),
                _text_checksum(p.digest, p.text),
                p.text,
                p.head,
                p.body,
            )
            for p in facts
        ),
    )


def _sweep(connection: Connection) -> None:
    """Drop the worktrees that have gone, and the oldest facts that no file has."""
    roots = connection.execute("SELECT id, path FROM roots").fetchall()
    gone = [(root,) for root, path in roots if not os.path.isdir(path)]
    connection.executemany("DELETE FROM roots WHERE id = ?", gone)
    connection.execute(
        """DELETE FROM facts WHERE rowid IN (
            SELECT id FROM (
                SELECT rowid AS id, sum(length(head) + length(body) + length(text))
                    OVER (ORDER BY rowid DESC) AS sum
                FROM facts WHERE digest IN (
                    SELECT digest FROM facts EXCEPT SELECT digest FROM files
                )
            ) WHERE sum > ?
        )""",
        (_SPARE_BYTES,),
    )
