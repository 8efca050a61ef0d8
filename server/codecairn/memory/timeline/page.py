"""Putting the memos, the commits, the styles and the script into one file."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path

from msgspec import to_builtins

from codecairn.base.errors import GitFailed, StorageFailed
from codecairn.files.git import git
from codecairn.files.ignore.filter import TIMELINE_FILE
from codecairn.files.root import find_checkout
from codecairn.files.text import write_atomically
from codecairn.memory.categories import topic_of
from codecairn.memory.store.records import stamp
from codecairn.memory.values import MemoRow

MOST_COMMITS = 2000

_GIT_SECONDS = 20


def write(root: Path, memos: Sequence[MemoRow]) -> Path:
    path = root / TIMELINE_FILE
    if path.is_symlink():
        raise StorageFailed(f"{path} is a link, so it was not written", "Remove it and try again.")
    write_atomically(path, page_of(root, memos).encode(errors="replace"))
    return path


def page_of(root: Path, memos: Sequence[MemoRow]) -> str:
    return render(root.name, memos, _commits(root))


def render(project: str, memos: Sequence[MemoRow], commits: Sequence[dict[str, object]]) -> str:
    data = {
        "written": stamp(),
        "memos": [to_builtins(memo) | {"topic": topic_of(memo.category)} for memo in memos],
        "commits": commits,
        "moreCommits": len(commits) >= MOST_COMMITS,
    }
    style, script = _asset("page.css"), _asset("labels.js") + _asset("page.js")
    parts = {
        "project": escape(project),
        # Only our own style and script can run, and nothing can be fetched.
        "policy": f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        "style": style,
        "script": script,
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _asset("page.html"))


def _commits(root: Path) -> list[dict[str, object]]:
    if (checkout := find_checkout(root)) is None:
        return []
    options = ("-z", f"--max-count={MOST_COMMITS}", "--format=%h%x1f%at%x1f%aN%x1f%s")
    try:
        paths = [] if checkout.top == root else ["."]
        output = git(root, "log", *options, paths=paths, timeout=_GIT_SECONDS)
    except GitFailed:
        return []
    rows = (entry.split("\x1f", 3) for entry in output.decode(errors="replace").split("\0"))
    return [
        {"id": row[0], "time": int(row[1]), "author": row[2], "subject": row[3][:300]}
        for row in rows
        if len(row) == 4 and row[1].isdecimal()
    ]


def _asset(name: str) -> str:
    return files("codecairn.memory.timeline").joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
