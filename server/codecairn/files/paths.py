"""Paths that users give, and reading a project's files without leaving it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from codecairn.base.errors import InvalidArgument, InvalidFile, NotFound, OutsideProject
from codecairn.files.text import read_regular

MAX_PATH_LENGTH = 4096


def relative_path(root: Path, given: str) -> str:
    """A relative or absolute path as a root-relative one with "/"; "" for the root itself.

    It need not exist. `root` is a real path. Raises OutsideProject, also through links.
    """
    if len(given) > MAX_PATH_LENGTH or re.search("[\0\ud800-\udfff]", given):
        raise InvalidArgument(f"{given[:80]!r} is not a path", "Give a path inside the project.")
    text = given.strip().replace("\\", "/")
    if os.name != "nt" and re.match("[A-Za-z]:/", text):
        raise _outside(root, given)
    place = Path(os.path.normpath(root / text))
    # On Windows, merely resolving a share's path would log in to that machine.
    if place.drive.startswith("\\\\") and place.drive.lower() != root.drive.lower():
        raise _outside(root, given)
    # The root may be reached through a link, as /tmp is on macOS.
    real = Path(os.path.realpath(place))
    if not real.is_relative_to(root):
        raise _outside(root, given)
    path = (place if place.is_relative_to(root) else real).relative_to(root).as_posix()
    return "" if path == "." else path


def real_path(root: Path, path: str) -> Path:
    """Where a root-relative path really is. It need not exist. Raises OutsideProject."""
    real = Path(os.path.realpath(root / path))
    if not real.is_relative_to(root):
        raise _outside(root, path)
    return real


def read_bytes(root: Path, path: str, limit: int) -> bytes:
    """Raises NotFound, OutsideProject, or InvalidFile (unreadable, a pipe, over `limit` bytes)."""
    try:
        return read_regular(real_path(root, path), limit)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise NotFound(f"{path} does not exist", "Give a path relative to the root.") from error
    except OSError as error:
        raise InvalidFile(
            f"{path} cannot be read: {error.strerror}",
            "Check the file, and `max_file_bytes` in .codecairn.toml.",
        ) from error


def read_listed(root: Path, path: str, inode: int, limit: int) -> bytes:
    """As `read_bytes`. Quicker while it is the very file that a listing found inside the root."""
    place = f"{root}/{path}"
    with suppress(OSError):
        if inode and os.lstat(place).st_ino == inode:
            return read_regular(place, limit)
    return read_bytes(root, path, limit)


def is_within(path: str, scope: str) -> bool:
    """Whether a root-relative path is `scope` or lies below it. Everything lies below ""."""
    return not scope or path == scope or path.startswith(f"{scope}/")


def _outside(root: Path, given: str) -> OutsideProject:
    return OutsideProject(
        f"{given[:300]!r} leads outside the project", f"Give a path inside {root}, relative to it."
    )
