"""Whether this Python's SQLite can do what the stores ask of it."""

import sqlite3
from contextlib import closing

from codecairn.base.fulltext import TOKENIZER

SQLITE_VERSION = sqlite3.sqlite_version

_TRIALS = {
    "FTS5": f'CREATE VIRTUAL TABLE words USING fts5(text, tokenize="{TOKENIZER}")',
    "JSON": "SELECT value FROM json_each('[1]')",
    "RETURNING": "CREATE TABLE rows (id); INSERT INTO rows VALUES (1) RETURNING id",
}


def sqlite_features() -> dict[str, bool]:
    with closing(sqlite3.connect(":memory:")) as connection:
        return {name: _runs(connection, script) for name, script in _TRIALS.items()}


def _runs(connection: sqlite3.Connection, script: str) -> bool:
    try:
        connection.executescript(script)
    except sqlite3.Error:
        return False
    return True
