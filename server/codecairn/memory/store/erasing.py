"""After a record is erased, taking its text out of free pages and out of every known copy."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from codecairn.base.errors import CodecairnError, GitFailed
from codecairn.files.git import fields, git
from codecairn.files.ignore.filter import TIMELINE_FILE
from codecairn.files.text import decode, read_document, write_atomically
from codecairn.memory.store import exchange
from codecairn.memory.store.adoption import older_stores
from codecairn.memory.store.backups import Backup, all_backups
from codecairn.memory.store.journal import TO_PURGE, MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Record

#: The setting that lists the exports and timelines that were written from this store.
COPIES = "copies"

_HEAD_BYTES = 4096


def purge_erased(store: MemoStore, location: Location) -> list[str]:
    """Returns notes on the files that were changed, and on those that could not be.

    The store lists what is left to purge, so the next process finishes what a killed one began.
    """
    if not (ids := store.remembered(TO_PURGE)):
        return []
    erasures = list(filter(None, map(store.record, ids)))
    notes = []
    for path, purge in _places(store, location):
        try:
            notes += purge(erasures)
        except (OSError, CodecairnError) as error:
            cause = error.what if isinstance(error, CodecairnError) else error.strerror or error
            notes.append(f"The text may still be in {path} ({cause}). Mend that, and erase again.")
    store.forget(TO_PURGE, *ids)
    return notes


def _places(
    store: MemoStore, location: Location
) -> Iterator[tuple[Path, Callable[[Sequence[Record]], list[str]]]]:
    yield store.path, partial(_from_store, store)
    for _, path in older_stores(location):
        yield path, partial(_from_older_store, path)
    for backup in all_backups():
        yield backup.path, partial(_from_backup, backup)
    written = [location.root / TIMELINE_FILE, *map(Path, store.remembered(COPIES))]
    for path in dict.fromkeys([*written, *_json_lines_files(location)]):
        if os.path.isfile(path):
            yield (
                path,
                partial(_from_timeline if path.name == TIMELINE_FILE else _from_export, path),
            )


def _json_lines_files(location: Location) -> list[Path]:
    """Exports also arrive through git, and from a shell's redirection."""
    found = None
    if location.in_git:
        with suppress(GitFailed):
            names = fields(git(location.top, "ls-files", "-zco", "--exclude-standard"))
            found = [location.top / name for name in names if name.endswith(".jsonl")]
    found = list(location.root.rglob("*.jsonl")) if found is None else found
    # A link in a cloned repository could lead anywhere.
    return [path for path in found if not path.is_symlink()]


def _from_store(store: MemoStore, erasures: Sequence[Record]) -> list[str]:
    """A copy made before a migration, or a damaged one, cannot be edited, so it is deleted."""
    store.purge()
    notes = []
    for pattern in ("v*.backup", "damaged-*[0-9]"):
        for copy in store.path.parent.glob(f"{store.path.name}.{pattern}"):
            parts = [copy, *copy.parent.glob(f"{copy.name}-*")]
            if any(_named_in(part.read_bytes(), erasures) for part in parts):
                for part in parts:
                    part.unlink()
                notes.append(f"Deleted {copy}, an old copy of the store that held the text.")
    return notes


def _from_older_store(path: Path, erasures: Sequence[Record]) -> list[str]:
    with closing(MemoStore(path)) as older:
        older.add(erasures)
        return _from_store(older, erasures)


def _from_backup(backup: Backup, erasures: Sequence[Record]) -> list[str]:
    if named := _named_in(backup.path.read_bytes(), erasures):
        backup.merge(named)
    return []


def _from_export(path: Path, erasures: Sequence[Record]) -> list[str]:
    with path.open("rb") as file:
        head = decode(file.read(_HEAD_BYTES))
    if not ('"format"' in head and ('"record"' in head or '"move"' in head)):
        return []
    document = read_document(path, exchange.MAX_FILE_BYTES)
    if not (document and (named := _named_in(document.text.encode(), erasures))):
        return []
    exchange.merge_into(path, named)
    return [f"Erased from {path} too."] if path.read_bytes() != document.data else []


def _from_timeline(path: Path, erasures: Sequence[Record]) -> list[str]:
    """The page holds each memo as an object in a JSON list."""
    page = before = path.read_bytes().decode(errors="replace")
    for erasure in erasures:
        if (start := page.find(f'{{"id":"{erasure.id}"')) >= 0:
            try:
                head, tail = page[:start], page[json.JSONDecoder().raw_decode(page, start)[1] :]
            except ValueError:
                raise OSError(0, "it is damaged") from None
            page = head + tail[1:] if tail.startswith(",") else head.removesuffix(",") + tail
    if page == before:
        return []
    write_atomically(path, page.encode())
    return [f"Erased from {path} too."]


def _named_in(data: bytes, erasures: Sequence[Record]) -> list[Record]:
    return [erasure for erasure in erasures if erasure.id.encode() in data]
