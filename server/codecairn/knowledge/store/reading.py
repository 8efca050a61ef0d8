"""Reading a knowledge file in any of its layouts, as untrusted data and without altering it."""

import json
import math
import shutil
import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codecairn.base.database import as_text
from codecairn.base.errors import InvalidFile
from codecairn.base.uris import sqlite_uri
from codecairn.knowledge.values import (
    FOREIGN,
    Contents,
    Dependency,
    Entry,
    Package,
    Part,
    RepoEdge,
    Requirement,
    Summary,
    seconds_of,
)

_MAGIC = b"SQLite format 3\0"
_LONGEST_VALUE = 16 << 20
_PATIENCE_SECONDS = 300
_REQUIRED = {
    "pr_analyses": {"pr_id", "repo", "timestamp"},
    "facts": {"pr_id", "repo", "category", "summary", "detail"},
}
_EDGE_COLUMNS = {"from_repo", "to_repo"}


def read_contents(path: Path, max_bytes: int) -> Contents:
    with _opened(path, max_bytes) as file:
        return Contents(
            parts=_parts(file),
            summaries=_summaries(file),
            edges=_edges(file),
            packages=_packages(file),
            requirements=[
                Requirement(*row)
                for row in file.texts("codecairn_requirements", "repo ecosystem name manifest")
            ],
            built={row[0]: row[1] for row in file.texts("codecairn_builds", "repo built_at")},
            version=_version(file),
        )


def read_packages(path: Path, max_bytes: int) -> list[Package]:
    with _opened(path, max_bytes) as file:
        return _packages(file)


def read_repo_names(path: Path, max_bytes: int) -> set[str]:
    with _opened(path, max_bytes) as file:
        return {repo for (repo,) in file.texts("pr_analyses", "repo")}


def check_file(path: Path, max_bytes: int) -> None:
    """Raise `InvalidFile` unless this is a whole, sound knowledge file."""
    with _opened(path, max_bytes) as file:
        # Table by table, so that no virtual table, which is code, is ever connected to.
        for table in ("pr_analyses", "facts", "dependencies", "repo_dependencies"):
            if file.columns(table):
                verdict = file.connection.execute(f"PRAGMA quick_check({table})").fetchone()[0]
                if verdict != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def too_large(name: str, size: int, max_bytes: int) -> InvalidFile:
    return InvalidFile(
        f"{name} is too large ({size / (1 << 20):.1f} MB; the limit is {max_bytes / (1 << 20):g})",
        "Raise CODECAIRN_KB_MAX_MB if the file is what you expect.",
    )


class _File:
    """Reads stored columns of ordinary tables only: views and generated columns can compute."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._tables = {
            str(name).lower()
            for (name,) in connection.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
                " AND sql LIKE 'CREATE TABLE%'"
            )
        }

    def columns(self, table: str) -> set[str]:
        if table not in self._tables:
            return set()
        described = self.connection.execute(f"PRAGMA table_xinfo({table})")
        return {row[1].lower() for row in described if not row[6]}

    def rows(self, table: str, names: str) -> Iterator[tuple[Any, ...]]:
        """A missing column reads as NULL, and a missing table as empty."""
        present = self.columns(table)
        if not present:
            return iter(())
        wanted = ", ".join(f'"{name}"' if name in present else "NULL" for name in names.split())
        return self.connection.execute(f"SELECT {wanted} FROM {table} NOT INDEXED")

    def texts(self, table: str, names: str) -> Iterator[tuple[str, ...]]:
        return (tuple(map(as_text, row)) for row in self.rows(table, names))


@contextmanager
def _opened(path: Path, max_bytes: int) -> Iterator[_File]:
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(closing(_connect(path, max_bytes, stack)))
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
            deadline = time.monotonic() + _PATIENCE_SECONDS
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
            for pragma in ("trusted_schema = OFF", "cell_size_check = ON", "query_only = ON"):
                connection.execute(f"PRAGMA {pragma}")
            file = _File(connection)
            has_facts = all(names <= file.columns(table) for table, names in _REQUIRED.items())
            has_only_edges = not any(map(file.columns, _REQUIRED)) and (
                file.columns("repo_dependencies") >= _EDGE_COLUMNS
            )
            if not (has_facts or has_only_edges):
                raise _foreign(path, "it lacks the tables pr_analyses and facts")
            yield file
    except (sqlite3.Error, UnicodeError) as error:
        raise InvalidFile(
            f"{path.name} is corrupt ({error})", "Build or publish it again."
        ) from error
    except OSError as error:
        raise InvalidFile(
            f"{path.name} cannot be read ({error.strerror})", "Check its path and permissions."
        ) from error


def _connect(path: Path, max_bytes: int, stack: ExitStack) -> sqlite3.Connection:
    path = path.resolve()
    companions = [Path(f"{path}{suffix}") for suffix in ("-wal", "-journal")]
    companions = [each for each in companions if each.is_file() and each.stat().st_size]
    size = sum(each.stat().st_size for each in (path, *companions))
    if size > max_bytes:
        raise too_large(path.name, size, max_bytes)
    if not path.is_file():
        raise _foreign(path, "it is not a regular file")
    with path.open("rb") as stream:
        if stream.read(len(_MAGIC)) != _MAGIC:
            raise _foreign(path, "it is not an SQLite database")
    if not companions:
        # Merely read-only, SQLite would still put -wal and -shm files beside a WAL database.
        return sqlite3.connect(f"{sqlite_uri(path)}?mode=ro&immutable=1", uri=True)
    # Applying a log writes, so that is done to a copy.
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="codecairn-")))
    for each in (path, *companions):
        shutil.copyfile(each, scratch / each.name)
    return sqlite3.connect(scratch / path.name)


def _foreign(path: Path, reason: str) -> InvalidFile:
    return InvalidFile(
        f"{path.name} is not a knowledge base: {reason}", "Remove it from the source."
    )


def _version(file: _File) -> int:
    stated = {row[0]: row[1] for row in file.texts("codecairn_meta", "key value")}
    version = stated.get("format_version", "0")
    return int(version) if version.isdecimal() and len(version) < 9 else 0


def _packages(file: _File) -> list[Package]:
    return [Package(*row) for row in file.texts("codecairn_packages", "repo ecosystem name")]


def _parts(file: _File) -> list[Part]:
    modules = {
        (repo, module_id): Part(
            repo=repo,
            module_id=module_id,
            timestamp=at,
            files=_strings(files),
            kinds=_strings(kinds),
            triggered_by=triggered_by,
        )
        for module_id, repo, at, files, kinds, triggered_by in file.texts(
            "pr_analyses", "pr_id repo timestamp files kinds triggered_by"
        )
    }
    marked = _marked_parts(file, modules)
    others = {(p.repo, p.module_id): p for p in marked.values() if p.origin == FOREIGN}

    def owner(part_id: str, repo: str, module_id: str) -> Part:
        part = marked.get(part_id)
        if part is not None and (part.repo, part.module_id) == (repo, module_id):
            return part
        place = repo, module_id
        if place not in others:
            # The reference from a fact to its module is declared, but nothing enforces it.
            others[place] = modules.get(place) or Part(repo=repo, module_id=module_id, timestamp="")
        return others[place]

    entries: dict[int, list[Entry]] = defaultdict(list)
    entry_marks = {row[0]: row[1:] for row in file.texts("codecairn_facts", "id part source")}
    for row_id, module_id, repo, category, summary, detail, confidence, *rest in file.rows(
        "facts", "id pr_id repo category summary detail confidence source source_files symbols"
    ):
        source, files, symbols = map(as_text, rest)
        part_id, source_written = entry_marks.get(as_text(row_id), ("", ""))
        # Someone who changed a generated fact's source, to `human` say, has made it theirs.
        part = owner(part_id if source == source_written else "", as_text(repo), as_text(module_id))
        entries[id(part)].append(
            Entry(
                as_text(category),
                as_text(summary),
                as_text(detail),
                _confidence(confidence),
                source or "ai",
                _strings(files),
                _strings(symbols),
            )
        )
    dependencies: dict[int, list[Dependency]] = defaultdict(list)
    marked_rows = file.texts("codecairn_dependencies", "id part from_file to_file method line")
    marks = {row[0]: row[1:] for row in marked_rows}
    for row_id, module_id, repo, source, target, relation in file.texts(
        "dependencies", "id pr_id repo from_component to_component relation"
    ):
        part_id, from_file, to_file, method, line = marks.get(row_id, ("",) * 5)
        number = int(line) if line.isdecimal() and len(line) < 9 else 0
        dependency = Dependency(source, target, relation, from_file, to_file, method[:10], number)
        dependencies[id(owner(part_id, repo, module_id))].append(dependency)

    ours = [part for part in marked.values() if part.origin != FOREIGN]
    for place in modules.keys() - {(part.repo, part.module_id) for part in ours}:
        owner("", *place)  # an empty module still replaces an older one
    kept = [part for part in ours if entries[id(part)] or dependencies[id(part)]]
    return [
        replace(part, entries=tuple(entries[id(part)]), dependencies=tuple(dependencies[id(part)]))
        for part in (*others.values(), *kept)
    ]


def _marked_parts(file: _File, modules: dict[tuple[str, str], Part]) -> dict[str, Part]:
    """The parts into which codecairn divided modules, by their row id."""
    parts: dict[str, Part] = {}
    newest: dict[tuple[str, str], float] = defaultdict(float)
    columns = "id repo pr_id origin key timestamp files kinds triggered_by state anchor"
    for row_id, repo, module_id, origin, key, at, files, kinds, by, state, anchor in file.texts(
        "codecairn_parts", columns
    ):
        if (repo, module_id) in modules:
            newest[repo, module_id] = max(newest[repo, module_id], seconds_of(at))
            parts[row_id] = Part(
                repo=repo,
                module_id=module_id,
                origin=origin,
                key=key,
                timestamp=at,
                files=_strings(files),
                kinds=_strings(kinds),
                triggered_by=by,
                state=state,
                anchor=anchor,
            )
    for row_id, part in parts.items():
        module = modules[part.repo, part.module_id]
        if seconds_of(module.timestamp) != newest[part.repo, part.module_id]:
            # Another tool has saved the module since, and its header is the true one.
            saved = replace(part, timestamp=module.timestamp)
            parts[row_id] = module if part.origin == FOREIGN else saved
    return parts


def _summaries(file: _File) -> list[Summary]:
    generated = set(file.texts("codecairn_builds", "repo summary"))
    return [
        Summary(repo, text, at, (repo, text) in generated)
        for repo, text, at in file.texts("repo_summaries", "repo summary updated_at")
    ]


def _edges(file: _File) -> list[RepoEdge]:
    generated = {row_id for (row_id,) in file.texts("codecairn_edges", "id")}
    return [
        RepoEdge(source, target, manifest, name, relation or "depends_on", row_id in generated)
        for row_id, source, target, manifest, name, relation in file.texts(
            "repo_dependencies", "id from_repo to_repo manifest raw_import relation"
        )
    ]


def _confidence(value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return 0.0
    return 0.0 if math.isnan(number) else min(max(number, 0.0), 1.0)


def _strings(text: str) -> tuple[str, ...]:
    # Every fact of a module usually repeats one list of files.
    return _remembered_strings(text) if len(text) < 4096 else _parsed_strings(text)


def _parsed_strings(text: str) -> tuple[str, ...]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        return ()
    if not isinstance(items, list):
        return ()
    # An escape can spell a lone surrogate, which SQLite would refuse to store.
    return tuple(item.encode(errors="replace").decode() for item in items if isinstance(item, str))


_remembered_strings = lru_cache(maxsize=256)(_parsed_strings)
