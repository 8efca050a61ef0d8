import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from codecairn.base.database import Damaged, Database
from codecairn.base.errors import InvalidFile, StorageFailed

FIRST = "CREATE TABLE note (text); -- a comment; with a semicolon\nCREATE INDEX i ON note (text);"
SECOND = "ALTER TABLE note ADD COLUMN author DEFAULT 'a;b'"


@pytest.fixture
def path(root: Path) -> Path:
    return root / "folder" / "notes.db"


def add(database: Database, text: str = "kept") -> None:
    with closing(database), database.write() as connection:
        connection.execute("INSERT INTO note (text) VALUES (?)", [text])


def rows(database: Database) -> list[tuple[str, ...]]:
    with closing(database), database.read() as connection:
        return connection.execute("SELECT * FROM note").fetchall()


def test_a_failed_write_keeps_nothing(path: Path) -> None:
    database = Database(path, [FIRST])
    with pytest.raises(KeyError), database.write():
        with database.write() as connection:
            connection.execute("INSERT INTO note VALUES ('lost')")
        raise KeyError
    assert rows(database) == []


def test_writing_is_migrated_after_a_backup_and_never_downgraded(path: Path) -> None:
    older = Database(path, [FIRST])
    with older.write() as connection:
        connection.execute("INSERT INTO note VALUES ('kept')")
    assert rows(Database(path, [FIRST, SECOND])) == [("kept", "a;b")]
    assert rows(Database(path.with_name("notes.db.v1.backup"), [FIRST])) == [("kept",)]
    for database in (older, Database(path, [FIRST])):
        with pytest.raises(InvalidFile, match="newer codecairn"):
            add(database)


def test_a_failed_migration_leaves_the_old_version(path: Path) -> None:
    add(Database(path, [FIRST]))
    with pytest.raises(StorageFailed):
        rows(Database(path, [FIRST, "DELETE FROM note; nonsense"]))
    assert rows(Database(path, [FIRST])) == [("kept",)]


def test_a_disposable_database_starts_again_on_another_stamp(path: Path) -> None:
    add(Database(path, [FIRST], stamp="1"))
    assert rows(Database(path, [FIRST], stamp="1")) == [("kept",)]
    assert rows(Database(path, [FIRST], stamp="2")) == []


def test_an_open_disposable_database_survives_another_release(path: Path) -> None:
    first = Database(path, [FIRST], stamp="1")
    with first.read():
        pass
    add(Database(path, [FIRST], stamp="2"))
    assert rows(first) == []


@pytest.mark.parametrize("damage", ["garbage", "truncated"])
def test_a_file_too_damaged_to_open_is_kept_aside(path: Path, damage: str) -> None:
    add(Database(path, [FIRST]), "x" * 50_000)
    data = b"garbage" * 1000 if damage == "garbage" else path.read_bytes()[:6000]
    path.write_bytes(data)
    database = Database(path, [FIRST])
    assert rows(database) == []
    assert database.set_aside is not None
    assert database.set_aside.read_bytes() == data


@pytest.mark.parametrize("stamp", [None, "1"])
def test_damage_met_later_empties_only_a_disposable_database(path: Path, stamp: str | None) -> None:
    database = Database(path, [FIRST], stamp=stamp)
    add(database)
    data = path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")
    path.write_bytes(data)
    with pytest.raises(Damaged, match=r"notes\.db is damaged"):
        rows(database)
    assert rows(database) == [] if stamp else path.read_bytes() == data


def test_a_deleted_file_is_made_again_rather_than_written_into_the_void(path: Path) -> None:
    database = Database(path, [FIRST])
    with database.write() as connection:
        connection.execute("INSERT INTO note VALUES ('deleted')")
    path.unlink()
    add(database)
    assert rows(Database(path, [FIRST])) == [("kept",)]


def test_failures_name_the_file_and_the_next_step(path: Path) -> None:
    database = Database(path, [FIRST])
    with pytest.raises(StorageFailed, match="Free some space"), database.write() as connection:
        connection.execute("PRAGMA max_page_count = 4")
        connection.execute("INSERT INTO note VALUES (zeroblob(100000))")
    database.close()
    with pytest.raises(StorageFailed, match=r"below\.db cannot be used"):
        rows(Database(path / "below.db", [FIRST]))


def test_processes_that_start_together_lose_no_write(path: Path) -> None:
    program = f"""
from pathlib import Path
from codecairn.base.database import Database
database = Database(Path({str(path)!r}), [{FIRST!r}])
for _ in range(10):
    with database.write() as connection:
        connection.execute("INSERT INTO note SELECT count(*) FROM note")
"""
    writers = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(5)]
    assert [writer.wait() for writer in writers] == [0] * 5
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT count(DISTINCT text) FROM note").fetchone() == (50,)
