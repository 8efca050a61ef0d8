"""Where a project begins, and where its git data is. Runs no program, so the relay may use it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from codecairn.base.environment import client_environment, expand_home
from codecairn.base.errors import NoProject

ROOT_VARIABLES = ("CODECAIRN_ROOT", "MPM_PROJECT_ROOT")


class Checkout(NamedTuple):
    top: Path
    git_dir: Path
    common_dir: Path  # the same for all worktrees of one clone


def find_root(
    named: str | Path | None = None,
    environment: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Path | None:
    """The real path of `named`, else of a root variable, else of the checkout around `cwd`, else
    of `cwd`. None for a home directory or drive root. Raises NoProject if it is not a folder.
    """
    variables = client_environment() if environment is None else environment
    named = named or next(filter(None, (variables.get(v, "").strip() for v in ROOT_VARIABLES)), "")
    try:
        given = Path(expand_home(named))
        folder = (given if given.is_absolute() else (cwd or Path.cwd()) / given).resolve()
        exists = folder.is_dir()
    except (OSError, ValueError, RuntimeError):
        exists = False
    if not exists:
        raise NoProject(
            f"{str(named or cwd or 'the working directory')[:300]!r} is not a folder",
            "Give the absolute path of the project's folder.",
        )
    if not named and (checkout := find_checkout(folder)):
        return checkout.top
    return folder if can_be_project(folder) else None


def can_be_project(folder: Path) -> bool:
    """False for a drive root, the home directory and the folders above it."""
    home = Path(os.path.realpath(expand_home("~")))
    return folder != folder.parent and not home.is_relative_to(folder)


def find_checkout(folder: Path) -> Checkout | None:
    """The git checkout around a folder. A home directory's dotfiles repository does not count."""
    for top in (folder, *folder.parents):
        if not can_be_project(top):
            break
        if checkout := checkout_at(top):
            return checkout
    return None


def checkout_at(top: Path) -> Checkout | None:
    """The checkout whose top level is exactly this folder."""
    git_dir = top / ".git"
    try:
        if git_dir.is_file():
            git_dir = top / _first_line(git_dir).removeprefix("gitdir:").strip()
        if not (git_dir / "HEAD").is_file():
            return None
        pointer = git_dir / "commondir"
        common_dir = git_dir / _first_line(pointer) if pointer.is_file() else git_dir
        return Checkout(top, git_dir.resolve(), common_dir.resolve())
    except (OSError, ValueError):
        return None


def prefix_of(folder: Path, top: Path) -> str:
    """A folder's path under one above it: "" or "services/api/"."""
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def _first_line(path: Path) -> str:
    with path.open("rb") as file:
        return os.fsdecode(file.readline(8192).rstrip(b"\r\n"))
