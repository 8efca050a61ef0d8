"""Small projects on disk, with or without git."""

import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

Files = Mapping[str, str | bytes | None]


def write_files(root: Path, files: Files) -> Path:
    """Bytes are written as they are, and None deletes. Text is UTF-8 with its own line ends;
    if it opens with a line break, that and its common indentation are dropped.
    """
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
            continue
        if isinstance(content, str):
            content = (dedent(content[1:]) if content.startswith("\n") else content).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return root


def files_holding(text: str, *folders: Path) -> list[str]:
    """Their names. A file may vanish meanwhile, as an index is saved in the background."""
    found = []
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        with suppress(FileNotFoundError):
            found += [path.name] if text.encode() in path.read_bytes() else []
    return sorted(found)


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(
        ["git", "-C", str(root), *arguments], stdin=subprocess.DEVNULL, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode(errors="surrogateescape").rstrip("\n")


def commit(root: Path, files: Files | None = None, message: str = "Change") -> str:
    """Write `files`, commit everything, and return the commit's id."""
    write_files(root, files or {})
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(root, "rev-parse", "HEAD")


def make_repository(root: Path, files: Files | None = None, origin: str = "") -> Path:
    """A repository on branch `main`, with `files` in its first commit."""
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "--quiet", "--initial-branch=main")
    if origin:
        git(root, "remote", "add", "origin", origin)
    commit(root, files, "Start")
    return root
