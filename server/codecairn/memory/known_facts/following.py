"""Following the code that a known fact's scope names. The row itself is never rewritten."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import cast

from codecairn.base.errors import GitFailed
from codecairn.facts.symbols import Symbol
from codecairn.files.git import fields, git, git_line
from codecairn.files.paths import is_within
from codecairn.files.root import find_checkout
from codecairn.files.watch.stamps import stamp_at
from codecairn.memory.anchors.attaching import anchor_at, anchor_to
from codecairn.memory.anchors.targets import find_target
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.store.records import Anchor, Track

#: A folder is followed through this many of its files.
_FILES_OF_A_FOLDER = 3
_MOST_MOVES = 5
_GIT_SECONDS = 5


def start_following(tracker: Tracker, scopes: Iterable[str]) -> None:
    """Track what these scopes name, though no record is anchored to it."""
    anchors = [a for scope in scopes for a in _new_anchors(tracker, scope) if not a.pending]
    if anchors:
        with tracker.store.write_if_free():
            tracker.store.put_tracks({anchor.key: Track(anchor=anchor) for anchor in anchors})


def present_paths(root: Path, path: str, tracker: Tracker | None) -> list[str]:
    """Where a file or folder is now: itself while it exists, and nothing if it is lost."""
    if not _is_gone(root, path):
        return [path]
    moves = _tracked_moves(tracker, path) if tracker else {}
    if not moves and (checkout := find_checkout(root)):
        moves = _moves_in_git(root, path, stamp_at(checkout.git_dir / "index"))
    # A folder went where most of its files went, if they kept their names and are on their own.
    tails = {new: old[len(path) :] for old, new in moves.items()}
    places = Counter(new.removesuffix(tail) for new, tail in tails.items() if new.endswith(tail))
    for place, count in places.most_common(1):
        if count * 2 > len(moves) and not is_within(path, place):
            return [place]
    return list(moves.values())


def _is_gone(root: Path, path: str) -> bool:
    """A folder that was moved often leaves caches behind, such as `__pycache__`."""
    try:
        with os.scandir(root / path) as entries:
            return all(entry.name.startswith((".", "__")) and entry.is_dir() for entry in entries)
    except (OSError, ValueError):
        return not os.path.lexists(root / path)


def _new_anchors(tracker: Tracker, scope: str) -> Iterator[Anchor]:
    kind, _, target = scope.partition(":")
    graph, location = tracker.definitions.graph, tracker.location
    symbols: list[Symbol] = []
    if kind == "symbol":
        symbols += filter(None, [find_target(graph, location.root, target, "").symbol])
    elif os.path.isdir(location.root / (path := target.rstrip("*/"))):
        files = [file for name, file in graph.files.items() if is_within(name, path)]
        files.sort(key=lambda file: (not tracker.on_file(file.path), -len(file.symbols)))
        symbols += (file.symbols[0] for file in files[:_FILES_OF_A_FOLDER])
    elif os.path.isfile(location.root / path) and not tracker.on_file(path):
        yield from anchor_to(tracker, location, "", location.prefix + path).anchors
    for symbol in symbols:
        if not tracker.on_symbol(symbol):
            yield from anchor_at(tracker, symbol).anchors


def _tracked_moves(tracker: Tracker, path: str) -> dict[str, str]:
    """The present path of each tracked file that was once at or under `path`."""
    if _tracked_moves not in tracker.remembered:
        tracker.remembered[_tracked_moves] = [
            (tracker.location.local(look.path), key)
            for key, track in tracker.store.tracks().items()
            for look in track.looks
            if not look.name
        ]
    places = cast(list[tuple[str | None, str]], tracker.remembered[_tracked_moves])
    standings = {old: tracker.standing(key) for old, key in places if old and is_within(old, path)}
    return {old: now.file for old, now in standings.items() if now.line}


@lru_cache(maxsize=256)
def _moves_in_git(root: Path, path: str, index_stamp: object, depth: int = 0) -> dict[str, str]:
    """For moves made before this clone saw the row. They hold until git's index changes."""
    moves = _renames(root, path, "--cached")
    if not moves:
        with suppress(GitFailed):
            last = git(root, "log", "-1", "--format=%H", paths=[path], timeout=_GIT_SECONDS)
            if commit := last.decode().strip():
                moves = _renames(root, path, f"{commit}^", commit)
    found = {old: new for old, new in moves.items() if os.path.lexists(root / new)}
    if not found and depth < _MOST_MOVES:
        # They have moved on, and a few of them show where to.
        for old, new in list(moves.items())[:_FILES_OF_A_FOLDER]:
            if now := _moves_in_git(root, new, index_stamp, depth + 1).get(new):
                found[old] = now
    return found


def _renames(root: Path, path: str, *compared: str) -> dict[str, str]:
    options = ("-z", "-M", "--relative", "--name-status", "--diff-filter=R", *compared)
    listed = fields(git_line(root, "diff", *options).encode())
    pairs = zip(listed[1::3], listed[2::3], strict=True)
    return {old: new for old, new in pairs if is_within(old, path)}
