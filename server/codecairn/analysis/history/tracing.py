"""Follows one definition back through the commits of its file, and of the files it came from."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis.history.commits import Commit, FileEdit, edits_of, file_log
from codecairn.analysis.history.versions import Version
from codecairn.base.errors import GitFailed
from codecairn.facts.files import File
from codecairn.files.git import blobs, commit_of
from codecairn.files.text import source_text

#: The bytes that may be parsed for each commit that is asked for. Reading costs a fiftieth.
_BYTES_FOR_EACH = 200_000
_LEAST_BYTES = 600_000
_READING = 50
_BATCH = 24
#: git is first asked for a few commits, as it then stops early.
_LOG_SIZES = (48, 1000, 1_000_000)
_MOST_ORIGINS = 6

Parse = Callable[[str, str], File | None]


class Revision(NamedTuple):
    commit: Commit
    change: str = ""


class Trace(NamedTuple):
    revisions: list[Revision]
    #: Where the work that was allowed ran out, if it did.
    stopped_at: Commit | None
    #: Why older commits cannot be read, if they cannot.
    obstacle: str
    paths: set[str]


class Tracer:
    """Keeps what it has found, and goes further back only when asked for more. Thread-safe."""

    def __init__(self, root: Path, head: str, present: Version, parse: Parse) -> None:
        self._root = root
        self._parse = parse
        self._steps = self._follow(head, present)
        self._found: list[Revision] = []
        self._reached: Commit | None = None
        self._obstacle = ""
        self._has_ended = False
        self._paths = {present.file.path}
        #: The names that it has had, the oldest first.
        self._names = [present.symbol.qualified]
        self._spent = 0
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()

    def trace(self, count: int) -> Trace:
        """At least `count` revisions, newest first, if there are so many and the work allows."""
        allowed = max(count * _BYTES_FOR_EACH, _LEAST_BYTES)
        with self._lock:
            try:
                while len(self._found) < count and self._spent < allowed and not self._has_ended:
                    self._reached = next(self._steps, None)
                    self._has_ended = self._reached is None
            except GitFailed as error:
                self._has_ended, self._obstacle = True, error.what
            self._texts.clear()
            is_short = len(self._found) < count and not self._has_ended
            stopped_at = self._reached if is_short else None
            return Trace([*self._found], stopped_at, self._obstacle, {*self._paths})

    def _follow(self, start: str, known: Version) -> Iterator[Commit]:
        """Yields after each commit that it has looked at."""
        while start:
            path, log, start = known.file.path, self._log(start, known.file.path), ""
            for commit, edit in log:
                new = self._version_in(path, edit.blob, known)
                old = new and self._version_in(path, edit.old_blob, new)
                if new and not old:
                    old = self._origin(commit, edit, new)
                    self._found.append(Revision(commit, _arrival(old, new)))
                    if old is None:
                        return
                    self._names.insert(0, old.symbol.qualified)
                elif new and old and old.differs_from(new):
                    self._found.append(Revision(commit))
                known = old or known
                yield commit
                if known.file.path != path:
                    self._paths.add(known.file.path)
                    start = commit_of(self._root, f"{commit.id}^")
                    break

    def _log(self, start: str, path: str) -> Iterator[tuple[Commit, FileEdit]]:
        """Has the texts of each commit's blobs at hand."""
        at = 0
        for size in _LOG_SIZES:
            log = file_log(self._root, start, path, size)
            while at < len(log):
                edit = log[at][1]
                if not self._texts.keys() >= {edit.blob, edit.old_blob} - {""}:
                    self._read([edit for _, edit in log[at : at + min(_BATCH, 2 * at + 2)]])
                yield log[at]
                at += 1
            if len(log) < size:
                return

    def _read(self, edits: list[FileEdit]) -> None:
        wanted = {blob for edit in edits for blob in (edit.blob, edit.old_blob)} - {""}
        found = blobs(self._root, sorted(wanted), fetch=True)
        self._texts = {blob: source_text(data) for blob, data in found.items()}

    def _version_in(self, path: str, blob: str, like: Version) -> Version | None:
        if (text := self._texts.get(blob)) is None:
            return None
        self._spent += len(text) // _READING
        if like.stands_in(text):
            return like
        file = self._file(path, blob)
        return like.namesake_in(file, self._names) if file else None

    def _origin(self, commit: Commit, edit: FileEdit, new: Version) -> Version | None:
        """What a definition was before the commit that gave it its name or its place."""
        for other in self._likely_origins(commit, edit, new):
            self._read([other])
            before = self._file(other.old_path, other.old_blob)
            if before and other.old_path != other.path:
                return new.namesake_in(before, self._names) or new.forerunner_in(before, new.file)
            if before and (old := new.forerunner_in(before, self._file(other.path, other.blob))):
                return old
        return None

    def _likely_origins(self, commit: Commit, edit: FileEdit, new: Version) -> Iterator[FileEdit]:
        if edit.old_blob:
            yield edit
        else:
            yield from (e for e in edits_of(self._root, commit.id) if e.path == edit.path)
        if new.symbol.index:
            edits = edits_of(self._root, commit.id, new.symbol.name)
            others = [e for e in edits if e.old_blob and e.path != edit.path]
            # A file that was deleted is likelier than one that only lost or gained a use.
            yield from sorted(others, key=lambda e: bool(e.blob))[:_MOST_ORIGINS]

    def _file(self, path: str, blob: str) -> File | None:
        if (text := self._texts.get(blob)) is None:
            return None
        self._spent += len(text)
        return self._parse(path, text)


def _arrival(old: Version | None, new: Version) -> str:
    if old is None:
        return "added"
    is_renamed = new.symbol.index and old.symbol.qualified != new.symbol.qualified
    steps = [f"renamed from {old.symbol.qualified}"] if is_renamed else []
    steps += [f"moved from {old.file.path}"] if old.file.path != new.file.path else []
    return ", ".join(steps)
