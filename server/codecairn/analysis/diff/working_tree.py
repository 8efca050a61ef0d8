"""Which files differ from a commit, also where `git diff` does not look."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codecairn.files.git import commit_of, fields, files_at, git, is_partial

_SUBMODULE = "160000"
_ABSENT = "000000"
_PATHS_IN_A_FETCH = 100


class Entry(NamedTuple):
    """A path that differs, or may."""

    #: Whether the commit has it. None if git did not compare it, so the contents must be.
    existed: bool | None
    is_checked_out: bool = True


class WorkingTree:
    """Paths are relative to the root, also those inside submodules."""

    def __init__(self, root: Path, commit: str, is_wanted: Callable[[str], bool]) -> None:
        """`is_wanted` says whether to look into a submodule."""
        self.entries: dict[str, Entry] = {}
        #: By path, why a submodule that has changed could not be looked into.
        self.closed: dict[str, str] = {}
        #: Tracked files that a sparse checkout leaves out.
        self.absent: list[str] = []
        self._root = root
        self._is_wanted = is_wanted
        #: By folder, with its closing slash: the commit to compare with, or "" for a new submodule.
        self._commits: dict[str, str] = {}
        self._read("", commit)

    def old_contents(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Of those that the commit has."""
        by_folder: dict[str, list[str]] = {}
        for path in paths:
            folder = max(filter(path.startswith, self._commits), key=len)
            by_folder.setdefault(folder, []).append(path.removeprefix(folder))
        return {
            folder + path: data
            for folder, inside in by_folder.items()
            for path, data in _files(self._root / folder, self._commits[folder], inside).items()
        }

    def _read(self, folder: str, commit: str) -> None:
        place = self._root / folder
        self._commits[folder] = commit
        #: The commit that each submodule was at, or "" if it is new.
        submodules: dict[str, str] = {}
        options = ("--raw", "--no-abbrev", "--no-renames", "--relative", "-z")
        # Each of these looks at every file, and none needs another's answer.
        with ThreadPoolExecutor(2, "git") as threads:
            tracked, others = (
                threads.submit(copy_context().run, partial(git, place, "ls-files", *which, "-z"))
                for which in (("-v", "--stage"), ("--others", "--exclude-standard"))
            )
            diff = git(place, "diff", *options, revisions=[commit], fetch=True) if commit else b""
        raw = fields(diff)
        for header, name in zip(raw[::2], raw[1::2], strict=True):
            old_mode, new_mode, old_id = header.lstrip(":").split()[:3]
            self.entries[folder + name] = Entry(old_mode != _ABSENT)
            if _SUBMODULE in (old_mode, new_mode):
                submodules[folder + name] = old_id if old_mode == _SUBMODULE else ""
        for line in fields(tracked.result()):
            if not commit or not line.startswith("H 100"):
                header, _, name = line.partition("\t")
                flag, mode, object_id = header.split()[:3]
                if mode == _SUBMODULE:
                    submodules.setdefault(folder + name, object_id if commit else "")
                elif not commit:
                    self.entries[folder + name] = Entry(False)
                elif flag == "S" or flag.islower():
                    self._add_unwatched(folder + name, flag)
        for name in fields(others.result()):
            path = folder + name.removesuffix("/")
            self.entries[path] = Entry(None if path in self.entries else False)
        for path, old_id in submodules.items():
            if self._is_wanted(path):
                self._enter(path, old_id)

    def _add_unwatched(self, path: str, flag: str) -> None:
        """A file marked skip-worktree (`S`) or assume-unchanged (lower case)."""
        known = self.entries.get(path)
        if flag in "Ss" and not os.path.lexists(self._root / path):
            self.absent.append(path)
            if known:
                self.entries[path] = known._replace(is_checked_out=False)
        elif not os.path.islink(self._root / path):
            self.entries[path] = Entry(None)

    def _enter(self, path: str, old_id: str) -> None:
        place = self._root / path
        if not os.path.lexists(place / ".git") or place.is_symlink():
            if old_id and path in self.entries:
                self.closed[path] = (
                    "this submodule is not checked out. Run `git submodule update --init`."
                    if place.is_dir() and not any(place.iterdir())
                    else "this submodule was removed, and its old files are not at hand."
                )
        elif old_id and not commit_of(place, old_id):
            self.closed[path] = (
                f"this submodule lacks its old commit. Run `git fetch origin {old_id}` in it."
            )
        else:
            self._read(f"{path}/", old_id)


def _files(place: Path, commit: str, paths: list[str]) -> dict[str, bytes]:
    # A partial clone would fetch the files one by one. A diff of their lines fetches them at once.
    if commit and len(paths) > 2 and is_partial(place):
        for at in range(0, len(paths), _PATHS_IN_A_FETCH):
            some = paths[at : at + _PATHS_IN_A_FETCH]
            git(place, "diff", "--numstat", revisions=[commit], paths=some, fetch=True)
    return files_at(place, commit, paths)
