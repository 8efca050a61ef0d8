"""Follows one definition back through the commits of its file, and of the files it came from."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis.history.commits import Commit, FileEdit, edits_of, file_log
from codecairn.analysis.history.versions import Version
from codecairn.base.errors import GitFailed
from codecairn.facts.files import File
from codecairn.files.git import blobs, commit_of
from codecairn.files.text import source_text

#: How many commits have their files read by one run of git.
_BATCH = 24

Parse = Callable[[str, str], File | None]


class Revision(NamedTuple):
    commit: Commit
    change: str = ""


class Trace(NamedTuple):
    revisions: list[Revision]
    #: Whether the time ran out, and the last commit that was looked at.
    is_cut: bool
    reached: Commit | None
    #: Why older commits cannot be read, if they cannot.
    obstacle: str
    paths: set[str]


def trace(
    root: Path, head: str, present: Version, parse: Parse, count: int, seconds: float
) -> Trace:
    """Its newest `count` revisions, or as many as there are or the seconds allow."""
    tracer = _Tracer(root, present, parse, time.monotonic() + seconds)
    reached, is_cut, obstacle = None, False, ""
    try:
        with closing(tracer.follow(head, present)) as commits:
            for commit in commits:
                reached = commit
                if len(tracer.found) >= count:
                    break
    except TimeoutError:
        is_cut = True
    except GitFailed as error:
        obstacle = error.what
    return Trace(tracer.found, is_cut, reached, obstacle, tracer.paths)


class _Tracer:
    def __init__(self, root: Path, present: Version, parse: Parse, deadline: float) -> None:
        self.found: list[Revision] = []
        self.paths = {present.file.path}
        self._root = root
        self._parse = parse
        self._deadline = deadline
        #: The names that it has had, the oldest first.
        self._names = [present.symbol.qualified]
        self._texts: dict[str, str] = {}

    def follow(self, start: str, known: Version) -> Generator[Commit, None, None]:
        """Yields after each commit that it has looked at."""
        while start:
            path = known.file.path
            with closing(self._log(start, path)) as log:
                start = ""
                for commit, edit in log:
                    if (before := self._step(commit, edit, known)) is None:
                        return
                    known = before
                    yield commit
                    if known.file.path != path:
                        self.paths.add(known.file.path)
                        start = commit_of(self._root, f"{commit.id}^")
                        break

    def _step(self, commit: Commit, edit: FileEdit, known: Version) -> Version | None:
        """Note what a commit did to it. Returns what it was before, or None if it was added."""
        if (new := self._version_in(edit.path, edit.blob, known)) is None:
            return known
        if old := self._version_in(edit.path, edit.old_blob, new):
            self.found += [Revision(commit)] if old.differs_from(new) else []
            return old
        old = self._origin(commit, edit, new)
        self.found.append(Revision(commit, _arrival(old, new)))
        self._names[:0] = [old.symbol.qualified] if old else []
        return old

    def _log(self, start: str, path: str) -> Generator[tuple[Commit, FileEdit], None, None]:
        """Has the texts of each commit's blobs at hand."""
        with closing(file_log(self._root, start, path, self._seconds_left())) as batches:
            for batch in batches:
                for at, (commit, edit) in enumerate(batch):
                    self._seconds_left()
                    if not self._texts.keys() >= {edit.blob, edit.old_blob} - {""}:
                        self._read([edit for _, edit in batch[at : at + _BATCH]])
                    yield commit, edit

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def _read(self, edits: list[FileEdit]) -> None:
        wanted = {blob for edit in edits for blob in (edit.blob, edit.old_blob)} - {""}
        found = blobs(self._root, sorted(wanted), fetch=True)
        self._texts = {blob: source_text(data) for blob, data in found.items()}

    def _version_in(self, path: str, blob: str, like: Version) -> Version | None:
        if (text := self._texts.get(blob)) is None:
            return None
        if like.stands_in(text):
            return like
        file = self._file(path, blob)
        return like.namesake_in(file, self._names) if file else None

    def _origin(self, commit: Commit, edit: FileEdit, new: Version) -> Version | None:
        """What a definition was before the commit that gave it its name or its place."""
        for other in self._likely_origins(commit, edit, new):
            self._seconds_left()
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
            yield from sorted(others, key=lambda e: bool(e.blob))

    def _file(self, path: str, blob: str) -> File | None:
        if (text := self._texts.get(blob)) is None:
            return None
        self._seconds_left()
        return self._parse(path, text)


def _arrival(old: Version | None, new: Version) -> str:
    if old is None:
        return "added"
    is_renamed = new.symbol.index and old.symbol.qualified != new.symbol.qualified
    steps = [f"renamed from {old.symbol.qualified}"] if is_renamed else []
    steps += [f"moved from {old.file.path}"] if old.file.path != new.file.path else []
    return ", ".join(steps)
