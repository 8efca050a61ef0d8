"""Where a project's memory is kept, and how its paths are spelt there."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from codecairn.base.errors import CodecairnError
from codecairn.files.paths import relative_path
from codecairn.files.root import find_checkout, prefix_of

DATABASE_NAME = "memory.db"
FOLDER_WITHOUT_GIT = ".codecairn"


class Location(NamedTuple):
    root: Path
    top: Path  # of the checkout, or the root where there is no git
    prefix: str  # of the root under the top level: "" or "services/api/"
    folder: Path
    in_git: bool

    @property
    def database(self) -> Path:
        return self.folder / DATABASE_NAME

    def stored(self, given: str) -> str:
        """The stored form of a typed path. One outside the project is kept, but names no file."""
        given = given.strip()
        if given in ("", "-"):
            return ""
        try:
            path = relative_path(self.root, given)
        except (CodecairnError, OSError):
            return given if _is_foreign(given) else self.prefix + given
        return self.prefix + path if path else ""

    def local(self, stored: str) -> str | None:
        """A stored path relative to the root, or None if it is not under the root."""
        if not stored.startswith(self.prefix) or _is_foreign(stored):
            return None
        return stored[len(self.prefix) :]

    def shown(self, stored: str) -> str:
        if not stored or _is_foreign(stored):
            return stored
        local = self.local(stored)
        return posixpath.relpath(f"/{stored}", f"/{self.prefix}") if local is None else local

    def concerns(self, place: str) -> bool:
        """Whether a record on this path or folder belongs to this root, not to one beside it."""
        return place.startswith(self.prefix) or self.prefix.startswith(
            place.rstrip("/") + "/" if place else ""
        )


def locate(root: Path) -> Location:
    checkout = find_checkout(root)
    if checkout is None:
        return Location(root, root, "", root / FOLDER_WITHOUT_GIT, in_git=False)
    prefix = prefix_of(root, checkout.top)
    return Location(root, checkout.top, prefix, checkout.common_dir / "codecairn", in_git=True)


def _is_foreign(path: str) -> bool:
    return path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\")
