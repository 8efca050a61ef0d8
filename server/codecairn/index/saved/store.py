"""The saved index. It is a cache: whatever is wrong with it, it is rebuilt.

One database serves a repository. Facts are kept by content, so its worktrees and branches share
them; each root has its own rows of files and edges, replaced in one transaction.
"""

import os
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.base.database import Connection, Database
from codecairn.facts.files import Packed

_SCHEMA = """
CREATE TABLE facts (
    digest BLOB NOT NULL UNIQUE, language TEXT NOT NULL, checksum INTEGER NOT NULL,
    head BLOB NOT NULL, body BLOB NOT NULL, text BLOB NOT NULL
);
CREATE TABLE roots (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, writer BLOB NOT NULL);
CREATE TABLE files (
    root INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE, path TEXT NOT NULL,
    digest BLOB, state BLOB NOT NULL, UNIQUE (root, path)
);
"""
#: Facts that no file has now are kept up to this many bytes, for switching back to a branch.
_SPARE_BYTES = 8 * 1024 * 1024
_SAVES_BETWEEN_SWEEPS = 100


class SavedFile(NamedTuple):
    path: str
    packed: Packed | None
    state: bytes  # whatever else the index keeps about the file


class IndexStore:
    def __init__(self, path: Path, root: Path, stamp: str) -> None:
        self._database = Database(path, [_SCHEMA], stamp=stamp)
        self._root = os.fsencode(root)
        #: Marks the rows as this object last saw them. Another process's save changes it.
        self._writer = b""
        self._saves = 0

    def load(self) -> list[SavedFile]:
        """This root's files as last saved. Raises ValueError if they are not whole."""
        with self._database.read() as connection:
            root = connection.execute(
                "SELECT id, writer FROM roots WHERE path = ?", (self._root,)
            ).fetchone()
            if root is None:
                return []
            rows = connection.execute(
                "SELECT path, state, files.digest, language, head, body, text, checksum FROM files"
                " LEFT JOIN facts USING (digest) WHERE root = ?",
                (root[0],),
            ).fetchall()
        files = [SavedFile(row[0], row[2] and _checked(row[2:]), row[1]) for row in rows]
        if any(row[2] and not file.packed for row, file in zip(rows, files, strict=True)):
            raise ValueError("some facts are missing or damaged")
        self._writer = root[1]
        return files

    def facts(self, digests: Sequence[bytes]) -> dict[bytes, Packed]:
        with self._database.read() as connection:
            query = (
                "SELECT digest, language, head, body, text, checksum FROM facts WHERE digest = ?"
            )
            rows = [row for digest in digests for row in connection.execute(query, (digest,))]
        return {packed.digest: packed for packed in map(_checked, rows) if packed}

    def add_facts(self, facts: Iterable[Packed]) -> None:
        with self._database.write() as connection:
            _insert(connection, facts)

    def save(
        self, changed: Sequence[SavedFile], removed: Iterable[str], *, whole: bool = False
    ) -> bool:
        """Unless `whole`, the rows must be as this object left them: else False, and no change."""
        writer = os.urandom(8)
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
                "DELETE FROM files WHERE root = ? AND path = ?", ((root, p) for p in removed)
            )
            is_absent = _absence(connection)
            _insert(connection, [f.packed for f in changed if f.packed and is_absent(f.packed)])
            connection.executemany(
                "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)",
                ((root, f.path, f.packed and f.packed.digest, f.state) for f in changed),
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
        self._database.close()


def _checked(row: Sequence[object]) -> Packed | None:
    match row:
        case [bytes(digest), str(language), bytes(head), bytes(body), bytes(text), checksum]:
            packed = Packed(digest, language, head, body, text)
            return packed if _checksum(packed) == checksum else None
    return None


def _checksum(packed: Packed) -> int:
    return zlib.crc32(packed.text, zlib.crc32(packed.body, zlib.crc32(packed.head)))


def _absence(connection: Connection) -> Callable[[Packed], bool]:
    query = "SELECT 1 FROM facts WHERE digest = ?"
    return lambda packed: connection.execute(query, (packed.digest,)).fetchone() is None


def _insert(connection: Connection, facts: Iterable[Packed]) -> None:
    connection.executemany(
        "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?, ?)",
        ((p.digest, p.language, _checksum(p), p.head, p.body, p.text) for p in facts),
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
