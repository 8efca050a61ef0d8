"""Who may read the memory: its owner alone, unless git's `core.sharedRepository` says more."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from codecairn.files.git import git_line
from codecairn.memory.store.location import Location

_SHARING = {
    **dict.fromkeys(("group", "true", "yes", "on", "1"), 0o060),
    **dict.fromkeys(("all", "world", "everybody", "2"), 0o064),
}


def protect(location: Location) -> None:
    """Give the memory's folder, and every file in it, the permissions that they should have.

    SQLite gives its side files those of the database.
    """
    set_access(location.folder, _shared_bits(location.root) if location.in_git else 0)


def set_access(folder: Path, shared: int) -> None:
    """`shared` is a file's permission bits for its group and for others."""
    # Whoever may read may enter the folder. Its new files take its group, as in git's folders.
    entering = (shared & 0o044) >> 2 | (stat.S_ISGID if shared & 0o060 else 0)
    with suppress(OSError):
        _set_bits(folder, shared | entering)
        for path in () if folder.is_symlink() else folder.iterdir():
            if path.is_file():
                _set_bits(path, shared)


def _shared_bits(root: Path) -> int:
    value = git_line(root, "config", "core.sharedRepository")
    if re.fullmatch("[0-7]{3,4}", value):
        return int(value, 8) & 0o066
    return _SHARING.get(value.lower(), 0)


def _set_bits(path: Path, bits: int) -> None:
    # Only its owner can change a file, so another user's is left for that user.
    with suppress(OSError):
        mode = path.lstat().st_mode
        if not stat.S_ISLNK(mode) and stat.S_IMODE(mode) != (wanted := mode & 0o700 | bits):
            os.chmod(path, wanted)
