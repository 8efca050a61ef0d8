"""What a project is called in the knowledge base."""

import re
from pathlib import Path

from codecairn.base.errors import CodecairnError
from codecairn.files.git import repository
from codecairn.files.root import find_checkout
from codecairn.files.settings import load_settings
from codecairn.files.text import well_formed
from codecairn.files.watch.stamps import stamp_at


class ProjectName:
    """Every connection asks for this as it opens, so it needs none of the scanner."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._named: tuple[object, str] | None = None

    def get(self) -> str:
        try:
            if configured := load_settings(self._root).repo_name.strip():
                return configured
        except CodecairnError:
            pass  # the index reports bad settings
        checkout = find_checkout(self._root)
        # The origin is in git's configuration, and asking git takes milliseconds.
        stamp = checkout and stamp_at(checkout.common_dir / "config")
        if self._named is None or self._named[0] != stamp:
            self._named = stamp, name_from_git(self._root)
        return self._named[1]


def name_from_git(root: Path) -> str:
    """The origin's name, else the main worktree's folder, so that every checkout agrees."""
    found = repository(root)
    if found is None:
        return well_formed(root.name)
    address = re.sub(r"[?#].*", "", found.origin) if "://" in found.origin else found.origin
    origin = re.split(r"[/\\:]", re.sub(r"[/\\]?\.git$", "", address.rstrip("/\\")))[-1]
    store = found.common_dir
    folder = store.parent.name if store.name.startswith(".") else store.name.removesuffix(".git")
    return well_formed(origin if origin.strip(".") else folder)
