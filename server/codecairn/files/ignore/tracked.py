"""The files that git tracks, which are part of a project whatever its ignore rules say."""

import os
from pathlib import Path

from codecairn.base.errors import GitFailed
from codecairn.files.git import fields, git
from codecairn.files.watch.stamps import Inputs


class Tracked:
    """Of one checkout. Git is asked only once there is a question."""

    def __init__(self, root: Path, base: str, git_dir: Path) -> None:
        #: Why git could not be asked, if it could not.
        self.problem = ""
        #: Folders with a `.git` of their own, whose fate depends on what is tracked.
        self.nested: set[str] = set()
        self._folder = root / base
        self._prefix = f"{base}/" if base else ""
        self._index = git_dir / "index"
        self._inputs = Inputs()
        # Git's sorted output is searched as it is: a set of it would be four times the size.
        self._listing: bytes | None = None

    def holds(self, path: str) -> bool:
        """Whether a root-relative path is a tracked file or a submodule."""
        name = os.fsencode(path[len(self._prefix) :])
        return self._first_from(name) == name

    def holds_below(self, folder: str) -> bool:
        start = os.fsencode(folder[len(self._prefix) :]) + b"/"
        return self._first_from(start).startswith(start)

    def refresh(self) -> set[str]:
        """The paths for which an answer may have changed."""
        if self._listing is None or not self._inputs.may_have_changed():
            return set()
        old, new = self._listing, self._load()
        if old == new:
            return set()
        changed = set(fields(old)) ^ set(fields(new))
        return {self._prefix + path for path in changed} | self.nested

    def _load(self) -> bytes:
        self._inputs = Inputs()
        self._inputs.add(self._index)
        try:
            self._listing, self.problem = git(self._folder, "ls-files", "-z"), ""
        except GitFailed as error:
            self._listing, self.problem = b"", error.what
        return self._listing

    def _first_from(self, name: bytes) -> bytes:
        """The first entry that does not sort before `name`, or nothing."""
        listing = self._load() if self._listing is None else self._listing
        low, high = 0, len(listing)
        while low < high:
            start = listing.rfind(b"\0", 0, (low + high) // 2) + 1
            end = listing.index(b"\0", start)
            if listing[start:end] < name:
                low = end + 1
            else:
                high = start
        return listing[low : listing.find(b"\0", low)]
