"""Taking turns, between threads and processes, at changing a file of the working tree."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from codecairn.base.errors import StorageFailed
from codecairn.base.home import user_folder
from codecairn.facts.files import stable_hash

_PATIENCE_SECONDS = 30


@contextmanager
def editing(path: Path) -> Iterator[None]:
    """Hold this from reading the file to replacing it. The lock is in the per-user folder."""
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            lock = user_folder("locks") / f"{stable_hash(str(path)):x}.lock"
            stack.enter_context(FileLock(lock, timeout=_PATIENCE_SECONDS))
        except OSError as error:
            raise StorageFailed(
                f"{path} could not be locked for writing: {error}",
                "Check the per-user folder's permissions and space, then try again.",
            ) from error
        yield
