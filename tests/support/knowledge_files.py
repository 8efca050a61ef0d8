"""Knowledge files as testigo-recall's own scanner writes them, and a connection to ask through."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec.json import encode

from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.knowledge import knowledge_of
from codecairn.workspace.session import Session

MARCH, APRIL, MAY = (f"2026-0{month}-02T09:00:00.250000+00:00" for month in (3, 4, 5))

_OLDEST = """
CREATE TABLE pr_analyses (pr_id TEXT NOT NULL, repo TEXT NOT NULL, timestamp TEXT NOT NULL,
    files TEXT NOT NULL, kinds TEXT NOT NULL, PRIMARY KEY (pr_id, repo));
CREATE TABLE facts (id INTEGER PRIMARY KEY AUTOINCREMENT, pr_id TEXT, repo TEXT, category TEXT,
    summary TEXT, detail TEXT, confidence REAL, source TEXT, source_files TEXT DEFAULT '[]');
CREATE TABLE dependencies (id INTEGER PRIMARY KEY AUTOINCREMENT, pr_id TEXT, repo TEXT,
    from_component TEXT, to_component TEXT, relation TEXT);
"""
_ADDED_SINCE = """
ALTER TABLE pr_analyses ADD triggered_by TEXT;
ALTER TABLE facts ADD symbols TEXT DEFAULT '[]';
CREATE TABLE repo_summaries (repo TEXT PRIMARY KEY, summary TEXT, updated_at TEXT);
CREATE TABLE repo_dependencies (id INTEGER PRIMARY KEY AUTOINCREMENT, from_repo TEXT, to_repo TEXT,
    manifest TEXT, raw_import TEXT, relation TEXT DEFAULT 'depends_on');
"""


def fact(summary: str, detail: str = "", **more: Any) -> dict[str, Any]:
    usual = {"category": "behavior", "confidence": 0.9, "source": "scan"}
    return {"summary": summary, "detail": detail, **usual, **more}


def module(
    pr_id: str,
    *facts: dict[str, Any] | str,
    at: str = MARCH,
    files: Sequence[str] = (),
    links: Iterable[str] = (),
    **more: Any,
) -> dict[str, Any]:
    """Each link is "from relation to"."""
    rows = [fact(each) if isinstance(each, str) else each for each in facts]
    header = {"pr_id": pr_id, "timestamp": at, "files": list(files), "kinds": [], **more}
    return {"header": header, "facts": rows, "links": [link.split() for link in links]}


def foreign_file(
    path: Path,
    repo: str,
    *modules: dict[str, Any],
    summary: str = "",
    uses: Iterable[tuple[str, str, str]] = (),
    oldest: bool = False,
) -> Path:
    """Replaces `path` in one step. `uses` holds a repo, a manifest and an import."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with closing(sqlite3.connect(draft)) as db, db:
        db.executescript("PRAGMA synchronous = OFF;" + _OLDEST + ("" if oldest else _ADDED_SINCE))
        for each in modules:
            header = each["header"]
            place = {"repo": repo, "pr_id": header["pr_id"]}
            _insert(db, "pr_analyses", place | header)
            for row in each["facts"]:
                _insert(db, "facts", place | {"source_files": header["files"]} | row)
            for source, relation, target in each["links"]:
                ends = {"from_component": source, "to_component": target, "relation": relation}
                _insert(db, "dependencies", place | ends)
        if summary:
            at = modules[0]["header"]["timestamp"]
            _insert(db, "repo_summaries", {"repo": repo, "summary": summary, "updated_at": at})
        for other, manifest, name in uses:
            edge = {"from_repo": repo, "to_repo": other, "manifest": manifest, "raw_import": name}
            _insert(db, "repo_dependencies", edge)
    return draft.replace(path)


def sql(path: Path, statement: str, *values: object) -> list[Any]:
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


class Connection:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.knowledge = knowledge_of(session)

    def __call__(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return json.loads(encode(call_tool(self.session, tool, arguments)))

    def found(self, query: str, **arguments: Any) -> list[str]:
        """The summaries that a search gives, in order."""
        return [f["summary"] for f in self("search_codebase", query=query, **arguments)["facts"]]

    def notes(self) -> str:
        return "\n".join(self("list_modules").get("notes", ()))


@contextmanager
def connect(
    root: Path | None = None, host: Host | None = None, **variables: object
) -> Iterator[Connection]:
    environment = {"GITHUB_API_URL": os.environ["GITHUB_API_URL"]}
    environment |= {name: str(value) for name, value in variables.items()}
    own = Host()
    session = Session(host or own, root, environment, cwd=Path.home())
    with closing(own), closing(session):
        yield Connection(session)


def _insert(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> None:
    values = [json.dumps(value) if isinstance(value, list) else value for value in row.values()]
    db.execute(f"INSERT INTO {table} ({','.join(row)}) VALUES ({','.join('?' * len(row))})", values)
