"""What a project is called in the knowledge base."""

import re
from pathlib import Path

from codecairn.files.git import repository
from codecairn.files.text import well_formed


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
