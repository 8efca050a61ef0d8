"""Which watcher a project gets."""

import sys
from pathlib import Path

from codecairn.files.watch.events import NoEvents, Watcher


def open_watcher(root: Path, *, portable: bool) -> Watcher:
    """`portable` asks for the one that other systems use, on any disk. Raises NoEvents."""
    if sys.platform == "linux" and not portable:
        from codecairn.files.watch.inotify import Inotify

        return Inotify(root)
    from codecairn.files.watch.portable import Portable, is_local

    if not (portable or is_local(root)):
        raise NoEvents('the disk may be shared (if not, set `watch = "portable"`)')
    return Portable(root)
