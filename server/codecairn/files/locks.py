"""Taking turns at changing a file, between threads, processes, users and containers."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from codecairn.base.errors import StorageFailed

_PATIENCE_SECONDS = 30
#: How long the lock of a writer that died in another container, or on another computer, lasts.
_LEASE_SECONDS = 15


@contextmanager
def editing(path: Path) -> Iterator[None]:
    """Hold this from reading the file to replacing it.

    The lock is a file beside it, because its folder is all that every writer is sure to share.
    As with git's own locks, that file exists only while the lock is held.
    """
    from filelock import SoftFileLease, lock_descriptor

    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name}.lock")
    with ExitStack() as stack:
        try:
            if not target.parent.exists():
                stack.callback(_remove_if_empty, target.parent)
            stack.enter_context(
                SoftFileLease(lock, lease_duration=_LEASE_SECONDS, timeout=_PATIENCE_SECONDS)
            )
            # A hard-linked file may be reached through another folder, so it is locked itself too.
            if os.name == "posix" and target.is_file() and target.stat().st_nlink > 1:
                lock_descriptor(stack.enter_context(target.open("r+b")).fileno())
        except OSError as error:
            raise StorageFailed(
                f"{path} cannot be written: {error.strerror or 'another writer has it locked'}",
                "Check its folder's permissions and space, then try again; it was left as it was.",
            ) from error
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
