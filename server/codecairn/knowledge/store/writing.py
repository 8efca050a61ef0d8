"""Writing a knowledge file: testigo-recall's tables as they are, and codecairn's beside them."""

import json
import os
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from codecairn.base.errors import StorageFailed
from codecairn.knowledge.values import FOREIGN, Contents, Part, seconds_of

#: Any version is read; a newer one is never written over. Version 2 withholds literals.
FORMAT_VERSION = 2

_SHARED_TABLES = """
CREATE TABLE pr_analyses (
    pr_id TEXT NOT NULL, repo TEXT NOT NULL, timestamp TEXT NOT NULL, files TEXT NOT NULL,
    kinds TEXT NOT NULL, triggered_by TEXT DEFAULT NULL, PRIMARY KEY (pr_id, repo));
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pr_id TEXT NOT NULL, repo TEXT NOT NULL,
    category TEXT NOT NULL, summary TEXT NOT NULL, detail TEXT NOT NULL, confidence REAL NOT NULL,
    source TEXT NOT NULL DEFAULT 'ai', source_files TEXT NOT NULL DEFAULT '[]',
    symbols TEXT NOT NULL DEFAULT '[]',
    FOREIGN KEY (pr_id, repo) REFERENCES pr_analyses(pr_id, repo));
CREATE TABLE dependencies (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pr_id TEXT NOT NULL, repo TEXT NOT NULL,
    from_component TEXT NOT NULL, to_component TEXT NOT NULL, relation TEXT NOT NULL,
    FOREIGN KEY (pr_id, repo) REFERENCES pr_analyses(pr_id, repo));
CREATE TABLE repo_summaries (
    repo TEXT PRIMARY KEY, summary TEXT NOT NULL, updated_at TEXT NOT NULL);
CREATE TABLE repo_dependencies (
    id INTEGER PRIMARY KEY AUTOINCREMENT, from_repo TEXT NOT NULL, to_repo TEXT NOT NULL,
    manifest TEXT NOT NULL, raw_import TEXT NOT NULL, relation TEXT NOT NULL DEFAULT 'depends_on',
    UNIQUE(from_repo, to_repo, manifest, raw_import));
CREATE VIRTUAL TABLE facts_fts USING fts5(
    summary, detail, symbols, content=facts, content_rowid=id, tokenize='porter unicode61');
"""
_SHARED_TRIGGERS = """
INSERT INTO facts_fts(facts_fts) VALUES ('rebuild');
CREATE TRIGGER facts_ai AFTER INSERT ON facts BEGIN
    INSERT INTO facts_fts(rowid, summary, detail, symbols)
    VALUES (new.id, new.summary, new.detail, new.symbols);
END;
CREATE TRIGGER facts_ad AFTER DELETE ON facts BEGIN
    INSERT INTO facts_fts(facts_fts, rowid, summary, detail, symbols)
    VALUES ('delete', old.id, old.summary, old.detail, old.symbols);
END;
"""
# Rows are marked by id, which AUTOINCREMENT never reuses: whatever another tool adds is unmarked.
_OWN_TABLES = """
CREATE TABLE codecairn_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE codecairn_builds (repo TEXT PRIMARY KEY, built_at TEXT NOT NULL, summary TEXT);
CREATE TABLE codecairn_parts (
    id INTEGER PRIMARY KEY, repo TEXT, pr_id TEXT, origin TEXT, key TEXT, timestamp TEXT,
    files TEXT, kinds TEXT, triggered_by TEXT, state TEXT, anchor TEXT);
CREATE TABLE codecairn_facts (id INTEGER PRIMARY KEY, part INTEGER, source TEXT);
CREATE TABLE codecairn_dependencies (
    id INTEGER PRIMARY KEY, part INTEGER, from_file TEXT, to_file TEXT, method TEXT, line INTEGER);
CREATE TABLE codecairn_edges (id INTEGER PRIMARY KEY);
CREATE TABLE codecairn_packages (repo TEXT, ecosystem TEXT, name TEXT);
CREATE TABLE codecairn_requirements (repo TEXT, ecosystem TEXT, name TEXT, manifest TEXT);
"""


def write_contents(path: Path, contents: Contents) -> None:
    """Replace `path` in one step, so that a failure leaves the previous file as it was."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = MEMORY; BEGIN; {_SHARED_TABLES} {_OWN_TABLES} COMMIT;"
            )
            _write_parts(connection, contents.parts)
            _write_repos(connection, contents)
            connection.commit()
            connection.executescript(f"BEGIN; {_SHARED_TRIGGERS} COMMIT;")
        os.replace(draft, path)
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise StorageFailed(
            f"{path} could not be written ({reason})",
            "Check that its folder is writable and that the disk has room.",
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _write_parts(connection: sqlite3.Connection, parts: Iterable[Part]) -> None:
    modules: dict[tuple[str, str], list[Part]] = defaultdict(list)
    for part in sorted(parts, key=lambda p: (p.repo, p.module_id, p.origin, p.key)):
        modules[part.repo, part.module_id].append(part)
    for (repo, module_id), own in modules.items():
        newest = max(own, key=lambda part: seconds_of(part.timestamp))
        files = _array(path for part in own for path in part.files)
        kinds = _array(kind for part in own for kind in part.kinds)
        by = newest.triggered_by or next((p.triggered_by for p in own if p.triggered_by), None)
        _add(connection, "pr_analyses", module_id, repo, newest.timestamp, files, kinds, by)
        divided = any(part.origin != FOREIGN for part in own)
        for part in own:
            _write_rows(connection, part, _mark(connection, part) if divided else None)


def _mark(connection: sqlite3.Connection, part: Part) -> int | None:
    names = part.repo, part.module_id, part.origin, part.key
    header = part.timestamp, _array(part.files), _array(part.kinds), part.triggered_by
    return _add(connection, "codecairn_parts", None, *names, *header, part.state, part.anchor)


def _write_rows(connection: sqlite3.Connection, part: Part, mark: int | None) -> None:
    place = None, part.module_id, part.repo
    for entry in part.entries:
        said = entry.category, entry.summary, entry.detail, entry.confidence, entry.source
        where = json.dumps(entry.source_files), json.dumps(entry.symbols)
        row = _add(connection, "facts", *place, *said, *where)
        if part.origin != FOREIGN:
            _add(connection, "codecairn_facts", row, mark, entry.source)
    for link in part.dependencies:
        ends = link.from_component, link.to_component
        row = _add(connection, "dependencies", *place, *ends, link.relation)
        if part.origin != FOREIGN:
            known = link.from_file, link.to_file, link.method, link.line
            _add(connection, "codecairn_dependencies", row, mark, *known)


def _write_repos(connection: sqlite3.Connection, contents: Contents) -> None:
    _add(connection, "codecairn_meta", "format_version", str(FORMAT_VERSION))
    summaries = {summary.repo: summary for summary in contents.summaries}
    for summary in summaries.values():
        _add(connection, "repo_summaries", summary.repo, summary.text, summary.updated_at)
    generated = {repo: summary.text for repo, summary in summaries.items() if summary.generated}
    for repo, at in contents.built.items():
        _add(connection, "codecairn_builds", repo, at, generated.get(repo))
    written = set()
    # Another tool's row sorts first, so an edge that both found stays theirs.
    for edge in sorted(contents.edges):
        key = edge.from_repo, edge.to_repo, edge.manifest, edge.raw_import
        if key not in written:
            written.add(key)
            row = _add(connection, "repo_dependencies", None, *key, edge.relation)
            if edge.generated:
                _add(connection, "codecairn_edges", row)
    for package in sorted(set(contents.packages)):
        _add(connection, "codecairn_packages", package.repo, package.ecosystem, package.name)
    for need in sorted(set(contents.requirements)):
        _add(
            connection,
            "codecairn_requirements",
            need.repo,
            need.ecosystem,
            need.name,
            need.manifest,
        )


def _add(connection: sqlite3.Connection, table: str, *values: object) -> int | None:
    marks = ", ".join("?" * len(values))
    return connection.execute(f"INSERT INTO {table} VALUES ({marks})", values).lastrowid


def _array(items: Iterable[str]) -> str:
    return json.dumps(list(dict.fromkeys(items)))
