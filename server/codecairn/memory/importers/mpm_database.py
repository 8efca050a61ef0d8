"""Reading MPM-Coding's database without touching it."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from codecairn.base.database import as_text, copy_with_log
from codecairn.base.errors import InvalidFile

Rows = list[dict[str, str]]

_TABLES = ("memos", "known_facts", "pending_hooks", "task_chains", "system_state")


def read_tables(path: Path) -> dict[str, Rows]:
    """Those of its tables that are worth keeping, with every value as text."""
    try:
        # Even a read-only connection writes beside a database in WAL mode, so a copy is read.
        with tempfile.TemporaryDirectory(prefix="codecairn-") as folder:
            copy = Path(folder, "copy.db")
            copy_with_log(path, copy)
            with closing(sqlite3.connect(copy)) as db:
                db.text_factory = lambda data: data.decode(errors="replace")
                listed = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
                present = {name for (name,) in listed}
                return {name: _rows(db, name) for name in _TABLES if name in present}
    except (sqlite3.Error, OSError) as error:
        raise InvalidFile(
            f"{path} cannot be read as MPM-Coding's database: {error}",
            "Import dev-log-archive/memo_archive.jsonl instead, or another copy of it.",
        ) from error


def _rows(db: sqlite3.Connection, table: str) -> Rows:
    cursor = db.execute(f"SELECT * FROM {table}")
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, map(as_text, row), strict=True)) for row in cursor]
