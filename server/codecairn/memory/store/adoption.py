"""Taking over the memory that a folder had before `git init`."""

import os
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from codecairn.base.errors import CodecairnError
from codecairn.files.root import prefix_of
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import DATABASE_NAME, FOLDER_WITHOUT_GIT, Location
from codecairn.memory.store.permissions import set_access
from codecairn.memory.store.records import Anchor, Entry, Look, Move, Track
from codecairn.personas.api import ACTIVE_PERSONA, IMPORTED_PERSONAS

_ROOT_SETTINGS = (ACTIVE_PERSONA, IMPORTED_PERSONAS, "mpm:")


def adopt_older_stores(store: MemoStore, location: Location) -> list[str]:
    """Copy in what is new in the older stores, which stay where they are. Returns notices."""
    notices = []
    for folder, path in older_stores(location):
        set_access(path.parent, 0)
        try:
            with closing(MemoStore(path)) as older:
                _adopt(store, older, prefix_of(folder, location.top))
                if older.set_aside:
                    notices.append(f"{path} was damaged. It is kept as {older.set_aside}.")
        except CodecairnError as error:
            notices.append(f"The memos made before `git init` could not be read. {error}")
    return notices


def older_stores(location: Location) -> list[tuple[Path, Path]]:
    """Each with the folder that it was made for."""
    folders = dict.fromkeys((location.root, location.top)) if location.in_git else ()
    paths = ((folder, f"{folder}/{FOLDER_WITHOUT_GIT}/{DATABASE_NAME}") for folder in folders)
    return [(folder, Path(path)) for folder, path in paths if os.path.exists(path)]


def _adopt(store: MemoStore, older: MemoStore, prefix: str) -> None:
    version = older.version()
    marker = f"adopted:{version.identity}"
    taken = store.setting(marker)
    if taken == str(version.entries):
        return
    with store.write():
        store.add(_entry_under(prefix, entry) for entry in older.entries(int(taken or 0)))
        if taken is None:
            tracks = (_track_under(prefix, track) for track in older.tracks().values())
            store.put_tracks({track.anchor.key: track for track in tracks})
            if marks := older.census():
                store.add_census(marks)
            for name in _ROOT_SETTINGS:
                value = older.setting(name)
                if value is not None and store.setting(name + prefix) is None:
                    store.set_setting(name + prefix, value)
        store.set_setting(marker, str(version.entries))


def _entry_under(prefix: str, entry: Entry) -> Entry:
    if isinstance(entry, Move):
        anchor = _anchor_under(prefix, entry.anchor)
        return replace(entry, anchor=anchor, to=_look_under(prefix, entry.to))
    return replace(
        entry,
        root=prefix,
        path=entry.path and prefix + entry.path,
        files=tuple(prefix + path for path in entry.files),
        anchors=tuple(_anchor_under(prefix, anchor) for anchor in entry.anchors),
    )


def _track_under(prefix: str, track: Track) -> Track:
    trail = tuple(_look_under(prefix, look) for look in track.trail)
    return replace(track, anchor=_anchor_under(prefix, track.anchor), trail=trail)


def _anchor_under(prefix: str, anchor: Anchor) -> Anchor:
    return replace(anchor, look=_look_under(prefix, anchor.look))


def _look_under(prefix: str, look: Look) -> Look:
    return replace(look, path=prefix + look.path)
