"""Changing several files of a project as one, whatever becomes of the process.

Every file's old and new bytes are first saved in a journal in the per-user folder. A journal that
is found with its lock free was left by a process that died, and `recover` settles it.
"""

import glob
import logging
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from msgspec import DecodeError, Struct
from msgspec.msgpack import decode, encode

from codecairn.base.errors import CodecairnError, FileChanged, StorageFailed
from codecairn.base.home import user_folder
from codecairn.files.paths import real_path
from codecairn.files.text import write_atomically

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 30


class Change(Struct, frozen=True):
    """`path` is root-relative. None stands for no file, so a move is two changes."""

    path: str
    old: bytes | None
    new: bytes | None
    #: For a file that has to be created.
    mode: int = 0o666


def write_together(root: Path, changes: Sequence[Change]) -> None:
    """Make all the changes, or raise and leave every file as it was."""
    journal = _journal_of(root)
    with _turn(journal):
        _settle(root, journal)
        for change in changes:
            _check(root, change)
        write_atomically(journal, encode(list(changes)), stat.S_IRUSR | stat.S_IWUSR)
        _flush_folder(journal.parent)
        try:
            for change in changes:
                _check(root, change)
                _put(root, change, change.new)
        except BaseException:
            _undo(root, changes)
            journal.unlink()
            raise
        _close(root, changes, journal)


def recover(root: Path) -> None:
    """Finish or undo the changes of a process that died while making them. Never raises."""
    journal = _journal_of(root)
    if not os.path.exists(journal):
        return
    try:
        with _turn(journal):
            _settle(root, journal)
    except CodecairnError as error:
        log.warning("An interrupted rename could not be undone yet: %s", error)


def _settle(root: Path, journal: Path) -> None:
    for draft in _drafts(journal):
        draft.unlink()
    if not journal.exists():
        return
    try:
        changes = decode(journal.read_bytes(), type=list[Change])
    except DecodeError as error:
        raise StorageFailed(
            f"the journal of an interrupted rename, {journal}, cannot be read",
            "Check the project's files for a rename that is half done, then delete the journal.",
        ) from error
    for change in changes:
        _mend_torn(root, change)
    held = [_content(root, change) for change in changes]
    done = [at for at, change in enumerate(changes) if held[at] == change.new]
    edited = [at for at, change in enumerate(changes) if held[at] not in (change.old, change.new)]
    # Files are written in order. One that was written and has been edited since cannot be put back.
    if len(done) == len(changes) or (done and edited and edited[0] < done[-1]):
        outcome = "finished"
        for change, content in zip(changes, held, strict=True):
            if content == change.old:
                _put(root, change, change.new)
    else:
        outcome = "undone"
        _undo(root, changes)
    names = ", ".join(changes[at].path for at in edited)
    left = f" Edited since, and left alone: {names}." if edited else ""
    log.warning("An interrupted rename was %s.%s", outcome, left)
    _close(root, changes, journal)


def _undo(root: Path, changes: Sequence[Change]) -> None:
    for change in reversed(changes):
        if _content(root, change) == change.new:
            _put(root, change, change.old)


def _mend_torn(root: Path, change: Change) -> None:
    """A file with hard links is overwritten in place, while its draft stands beside it."""
    drafts = _drafts(real_path(root, change.path))
    content, versions = _content(root, change), (change.old, change.new)
    if content not in versions and any(draft.read_bytes() in versions for draft in drafts):
        _put(root, change, change.old)
    for draft in drafts:
        draft.unlink()


def _check(root: Path, change: Change) -> None:
    if _content(root, change) != change.old:
        raise FileChanged(
            f"{change.path} has changed since it was read", "Nothing was written. Ask again."
        )
    place = real_path(root, change.path)
    if change.old is not None and not (
        os.access(place, os.W_OK) and place.stat().st_mode & stat.S_IWUSR
    ):
        raise StorageFailed(
            f"{change.path} is read-only", "Nothing was written. Make it writable, and ask again."
        )


def _content(root: Path, change: Change) -> bytes | None:
    with _failing_as("read", change.path):
        place = real_path(root, change.path)
        return place.read_bytes() if place.is_file() else None


def _put(root: Path, change: Change, content: bytes | None) -> None:
    place = real_path(root, change.path)
    with _failing_as("written", change.path):
        if content is None:
            place.unlink()
            return
        is_new = not place.exists()
        write_atomically(place, content, change.mode)
        if is_new:
            place.chmod(change.mode)


def _close(root: Path, changes: Sequence[Change], journal: Path) -> None:
    for folder in {real_path(root, change.path).parent for change in changes}:
        _flush_folder(folder)
    journal.unlink()


def _drafts(file: Path) -> list[Path]:
    """What `write_atomically` leaves behind when it is killed."""
    return list(file.parent.glob(f".{glob.escape(file.name[:100])}.{'[0-9a-f]' * 8}.tmp"))


def _flush_folder(folder: Path) -> None:
    """So that its new names outlast a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _journal_of(root: Path) -> Path:
    name = blake2b(os.fsencode(root), digest_size=8).hexdigest()
    return user_folder("renames") / f"{name}.journal"


@contextmanager
def _turn(journal: Path) -> Iterator[None]:
    """The system frees this lock when its holder dies."""
    from filelock import FileLock

    with (
        _failing_as("used", f"the journal {journal}"),
        FileLock(journal.with_suffix(".lock"), timeout=_PATIENCE_SECONDS),
    ):
        yield


@contextmanager
def _failing_as(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageFailed(
            f"{name} cannot be {verb}: {error.strerror or 'another rename is under way'}",
            "Check its permissions and the free space on its disk, then try again.",
        ) from error
