"""The pull requests recorded in one clone. They are kept beside its memos, in git's folder."""

import hashlib
import os
from pathlib import Path

from msgspec.structs import replace

from codecairn.base.errors import GitFailed, StorageFailed
from codecairn.files.root import find_checkout
from codecairn.knowledge.publish.layering import Update, update_file
from codecairn.knowledge.store.reading import read_contents
from codecairn.knowledge.store.upgrading import upgraded
from codecairn.knowledge.values import Contents, Part
from codecairn.memory.store.location import locate
from codecairn.memory.store.permissions import protect

# The file is ours, and the repo's name may change, so it holds neither a limit nor the name.
_ANY_SIZE = 1 << 40
_THIS_REPO = "."


def history_file(root: Path) -> Path | None:
    checkout = find_checkout(root)
    if checkout is None:
        return None
    prefix = os.fsencode(root.relative_to(checkout.top).as_posix())
    which = "" if root == checkout.top else f"-{hashlib.sha256(prefix).hexdigest()[:12]}"
    return checkout.common_dir / "codecairn" / f"history{which}.db"


def read_history(root: Path, repo: str) -> list[Part]:
    path = history_file(root)
    if path is None or not path.exists():
        return []
    return [replace(part, repo=repo) for part in upgraded(read_contents(path, _ANY_SIZE)).parts]


def add_to_history(root: Path, part: Part) -> None:
    from filelock import FileLock

    path = history_file(root)
    if path is None:
        raise GitFailed(f"{root} is not in a git repository", "Run this in a clone.")
    try:
        path.parent.mkdir(0o700, exist_ok=True)
        protect(locate(root))
        with FileLock(f"{path}.lock", timeout=60):
            update_file(path, Update(Contents(parts=[replace(part, repo=_THIS_REPO)])), _ANY_SIZE)
            protect(locate(root))
    except OSError as error:
        raise StorageFailed(
            f"{path} could not be written ({error.strerror or 'it is locked'})",
            "Check its folder's permissions and space.",
        ) from error
