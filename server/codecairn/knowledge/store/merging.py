"""The disposable database into which knowledge is merged, one unit at a time.

A unit is whatever changes as a whole: a source file, or a module of the open project. Every
version of a part is kept and one is marked as the winner, so removing a unit brings back what
it had replaced, and the result does not depend on the order of arrival.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from msgspec.json import decode, encode

from codecairn import __version__
from codecairn.base.database import Connection, Database, run_script
from codecairn.base.fulltext import TOKENIZER, searchable
from codecairn.base.wording import shortened
from codecairn.knowledge.components import (
    bare_route,
    files_by_component,
    method_of,
    path_key,
    route_key,
    target_key,
)
from codecairn.knowledge.values import SCANNED, Contents, Entry, Part, seconds_of

# What a file may say is unbounded; what an answer shows is not.
_NAME, _SUMMARY, _DETAIL, _LISTED = 300, 1000, 6000, 40

_SCHEMA = f"""
CREATE TABLE units (id INTEGER PRIMARY KEY, name TEXT UNIQUE, stamp TEXT, problem TEXT, facts INT);
CREATE TABLE parts (
    id INTEGER PRIMARY KEY, unit INT, repo TEXT, module TEXT, origin TEXT, key TEXT, slot TEXT,
    timestamp TEXT, at REAL, rank REAL, triggered_by TEXT, state TEXT, facts INT, wins INT);
CREATE INDEX parts_by_unit ON parts (unit);
CREATE INDEX parts_by_slot ON parts (repo, origin, slot);
CREATE INDEX parts_by_module ON parts (module);
CREATE INDEX parts_by_cause ON parts (triggered_by) WHERE triggered_by != '';
CREATE INDEX parts_by_time ON parts (at);
CREATE TABLE facts (
    id INTEGER PRIMARY KEY, part INT, category TEXT, confidence REAL, source TEXT, summary TEXT,
    detail TEXT, symbols TEXT, files TEXT);
CREATE INDEX facts_by_part ON facts (part);
CREATE VIRTUAL TABLE search USING fts5(
    summary, detail, symbols, files, content='', tokenize="{TOKENIZER}");
CREATE TABLE links (
    part INT, from_component TEXT, to_component TEXT, relation TEXT, from_keys TEXT, to_key TEXT,
    route TEXT, bare TEXT, internal INT, method TEXT, file TEXT, line INT);
CREATE INDEX links_by_part ON links (part);
CREATE INDEX links_by_route ON links (route) WHERE route != '';
CREATE INDEX links_by_bare ON links (bare) WHERE bare != '';
CREATE TABLE builds (unit INT, repo TEXT, at REAL);
CREATE INDEX builds_by_repo ON builds (repo);
CREATE TABLE summaries (unit INT, repo TEXT, text TEXT, at REAL, generated INT);
CREATE TABLE edges (
    unit INT, repo TEXT, to_repo TEXT, manifest TEXT, raw_import TEXT, relation TEXT,
    generated INT);
CREATE TABLE packages (unit INT, repo TEXT, ecosystem TEXT, name TEXT);
CREATE TABLE requirements (unit INT, repo TEXT, ecosystem TEXT, name TEXT, manifest TEXT);
CREATE INDEX requirements_by_unit ON requirements (unit);
"""
# A scanned module that a later scan of the same repo lacks has been deleted.
_ELECT = f"""
UPDATE parts SET wins = id = (
    SELECT rival.id FROM parts rival JOIN units ON units.id = rival.unit
    WHERE (rival.repo, rival.origin, rival.slot) = (parts.repo, parts.origin, parts.slot)
    ORDER BY rival.rank DESC, rival.facts DESC, units.name, rival.id LIMIT 1
) AND NOT (origin = '{SCANNED}' AND EXISTS (
    SELECT 1 FROM builds WHERE builds.repo = parts.repo AND builds.at > parts.rank))
WHERE repo = ?
"""


class Transactions(Protocol):
    def read(self) -> AbstractContextManager[Connection]: ...
    def write(self) -> AbstractContextManager[Connection]: ...
    def close(self) -> None: ...


class MergedKnowledge:
    """In a file that processes share, or with no path in this process's memory."""

    def __init__(self, path: Path | None) -> None:
        self._writer: Transactions = _on_disk(path) if path else _InMemory()
        #: On disk a connection of its own, so that questions are answered during a long write.
        self.reader: Transactions = _on_disk(path) if path else self._writer

    def units(self) -> dict[str, tuple[str, str]]:
        """By name, each unit's stamp and the reason why it has no contents, if so."""
        with self.reader.read() as db:
            rows = db.execute("SELECT name, stamp, problem FROM units")
            return {name: (stamp, problem) for name, stamp, problem in rows}

    def put(
        self,
        name: str,
        contents: Contents,
        stamp: str = "",
        problem: str = "",
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """Replace a unit in one transaction. `check` is called often, and may raise to abandon."""
        with self._writer.write() as db:
            _elect(db, _delete(db, name) | _insert(db, (name, stamp, problem), contents, check))

    def exchange(self, changed: Mapping[str, Contents], removed: Iterable[str]) -> None:
        """Replace and remove several units in one transaction."""
        with self._writer.write() as db:
            repos: set[str] = set()
            for name in (*changed, *removed):
                repos |= _delete(db, name)
            for name, contents in changed.items():
                repos |= _insert(db, (name, "", ""), contents, lambda: None)
            _elect(db, repos)

    def close(self) -> None:
        self.reader.close()
        self._writer.close()


def _on_disk(path: Path) -> Database:
    # Deleting from the index repeats the words that went in, so they must be split the same way.
    return Database(path, [_SCHEMA], stamp=__version__)


class _InMemory:
    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = threading.RLock()
        run_script(self._connection, _SCHEMA)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._lock, self._connection:
            yield self._connection

    read = write

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _elect(db: Connection, repos: Iterable[str]) -> None:
    db.executemany(_ELECT, (_short(repo) for repo in repos))


def _delete(db: Connection, name: str) -> set[str]:
    """Returns the repos that the unit spoke of."""
    found = db.execute("SELECT id FROM units WHERE name = ?", (name,)).fetchone()
    if found is None:
        return set()
    spoken_of = (
        "SELECT repo FROM parts WHERE unit = ?1 UNION SELECT repo FROM builds WHERE unit = ?1"
    )
    repos = {repo for (repo,) in db.execute(spoken_of, found)}
    own = "WHERE part IN (SELECT id FROM parts WHERE unit = ?)"
    indexed = db.execute(f"SELECT id, summary, detail, symbols, files FROM facts {own}", found)
    db.executemany(
        "INSERT INTO search (search, rowid, summary, detail, symbols, files)"
        " VALUES ('delete', ?, ?, ?, ?, ?)",
        map(_words, sorted(indexed)),
    )
    for table in ("facts", "links"):
        db.execute(f"DELETE FROM {table} {own}", found)
    for table in ("parts", "builds", "summaries", "edges", "packages", "requirements"):
        db.execute(f"DELETE FROM {table} WHERE unit = ?", found)
    db.execute("DELETE FROM units WHERE id = ?", found)
    return repos


def _insert(
    db: Connection, header: tuple[str, str, str], contents: Contents, check: Callable[[], None]
) -> set[str]:
    """Returns the repos that the unit speaks of."""
    count = sum(len(part.entries) for part in contents.parts)
    unit = db.execute("INSERT INTO units VALUES (NULL, ?, ?, ?, ?)", (*header, count)).lastrowid
    for part in contents.parts:
        check()
        _insert_part(db, unit, part, contents.built.get(part.repo, ""))
    _insert_repos(db, unit, contents)
    return {part.repo for part in contents.parts} | contents.built.keys()


def _insert_part(db: Connection, unit: int | None, part: Part, built: str) -> None:
    at = seconds_of(part.timestamp)
    # A build vouches for each of its modules, also those that it found unchanged.
    rank = max(at, seconds_of(built)) if part.origin == SCANNED else at
    names = part.repo, part.module_id, part.origin, part.key, part.key or part.module_id
    notes = part.triggered_by[:_NAME], part.state[:_NAME], len(part.entries)
    part_id = db.execute(
        "INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        (unit, *_short(*names, part.timestamp), at, rank, *notes),
    ).lastrowid
    first = db.execute("SELECT coalesce(max(id), 0) + 1 FROM facts").fetchone()[0]
    texts = [(first + number, *_texts(entry)) for number, entry in enumerate(part.entries)]
    db.executemany(
        "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                row[0],
                part_id,
                entry.category[:_NAME],
                entry.confidence,
                entry.source[:_NAME],
                *row[1:],
            )
            for row, entry in zip(texts, part.entries, strict=True)
        ),
    )
    db.executemany(
        "INSERT INTO search (rowid, summary, detail, symbols, files) VALUES (?, ?, ?, ?, ?)",
        map(_words, texts),
    )
    db.executemany(f"INSERT INTO links VALUES (?{', ?' * 11})", _links(part_id, part))


def _links(part_id: int | None, part: Part) -> Iterator[tuple[object, ...]]:
    components = files_by_component(part.files) if part.dependencies else {}
    for link in part.dependencies:
        files = [link.from_file] if link.from_file else components.get(link.from_component, [])
        said = _short(link.from_component, link.to_component, link.relation)
        from_keys = "\n".join(path_key(path[:_NAME]) for path in files)
        to_key = target_key(link, files[0] if files else "")[:_NAME]
        route = route_key(said[1])
        spelt = from_keys, to_key, route, route and bare_route(said[1]), bool(link.from_file)
        place = link.from_file[:_NAME] if route else "", link.line
        yield part_id, *said, *spelt, link.method or method_of(said[1]), *place


def _insert_repos(db: Connection, unit: int | None, contents: Contents) -> None:
    tables: dict[str, list[tuple[object, ...]]] = {
        "builds": [(*_short(repo), seconds_of(at)) for repo, at in contents.built.items()],
        "summaries": [
            (*_short(s.repo), shortened(s.text, _SUMMARY), seconds_of(s.updated_at), s.generated)
            for s in contents.summaries
        ],
        "edges": [
            (*_short(e.from_repo, e.to_repo, e.manifest, e.raw_import, e.relation), e.generated)
            for e in contents.edges
        ],
        "packages": [_short(p.repo, p.ecosystem, p.name) for p in contents.packages],
        "requirements": [
            _short(r.repo, r.ecosystem, r.name, r.manifest) for r in contents.requirements
        ],
    }
    for table, rows in tables.items():
        if rows:
            marks = ", ?" * len(rows[0])
            db.executemany(f"INSERT INTO {table} VALUES (?{marks})", ((unit, *r) for r in rows))


def _short(*names: str) -> tuple[str, ...]:
    return tuple(shortened(name, _NAME) for name in names)


def _texts(entry: Entry) -> tuple[str, str, str, str]:
    symbols, files = map(_array, (entry.symbols, entry.source_files))
    return shortened(entry.summary, _SUMMARY), shortened(entry.detail, _DETAIL), symbols, files


def _array(names: tuple[str, ...]) -> str:
    more = [f"… and {len(names) - _LISTED} more"] if len(names) > _LISTED else []
    return encode([*_short(*names[:_LISTED]), *more]).decode()


def _words(row: tuple[int, str, str, str, str]) -> tuple[int, str, str, str, str]:
    entry_id, summary, detail, symbols, files = row
    return entry_id, searchable(summary), searchable(detail), _listed(symbols), _listed(files)


@lru_cache(maxsize=64)
def _listed(array: str) -> str:
    return searchable(*decode(array, type=list[str]))
