"""The order of a first index, which matters when a question comes before its end."""

from collections.abc import Iterable, Mapping

from codecairn.base.paths import folder_of
from codecairn.files.paths import is_within
from codecairn.files.watch.stamps import Stamp

_RECENT_FILES = 20


def by_priority(
    stamps: Mapping[str, Stamp], open_paths: Iterable[str], asked: Iterable[str]
) -> list[str]:
    """Asked-for folders, then those with open files, then the most recently changed."""
    scopes = list(asked)
    opened = {folder_of(path) for path in open_paths}
    newest = sorted(stamps, key=lambda path: -stamps[path].mtime_ns)[:_RECENT_FILES]
    recent = {folder_of(path) for path in newest}

    def rank(path: str) -> tuple[bool, bool, bool, str]:
        folder = folder_of(path)
        wanted = any(is_within(path, scope) for scope in scopes)
        return not wanted, folder not in opened, folder not in recent, path

    return sorted(stamps, key=rank)
