"""The files through which a server is found: its address, its locks and its log."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.base.home import user_folder

MAX_LOG_BYTES = 1024 * 1024
#: Held by the server for as long as it lives.
SERVER_LOCK = "server.lock"
#: Held by the one client that may start or replace the server.
LAUNCH_LOCK = "launch.lock"

_REPLACE_ATTEMPTS = 100


class Address(NamedTuple):
    """A server removes its address when it ends in good order; a crash leaves it behind."""

    pid: int
    token: str
    socket: str = ""
    port: int = 0


def read_address() -> Address | None:
    try:
        fields = json.loads(run_file("server.json").read_bytes())
        return Address(
            int(fields["pid"]), str(fields["token"]), str(fields["socket"]), int(fields["port"])
        )
    except (OSError, ValueError, TypeError, KeyError):
        return None


def write_address(address: Address) -> None:
    draft = run_file("server.json.new")
    draft.unlink(missing_ok=True)
    with open(draft, "x", encoding="utf-8", opener=_owner_only) as file:
        json.dump(address._asdict(), file)
    # Windows cannot replace a dead server's address while a waiting client is reading it.
    for _ in range(_REPLACE_ATTEMPTS):
        with suppress(PermissionError):
            draft.replace(run_file("server.json"))
            return
        time.sleep(0.01)
    draft.replace(run_file("server.json"))


def remove_address(address: Address) -> None:
    """Unless it has become another server's."""
    if read_address() == address:
        for path in filter(None, (str(run_file("server.json")), address.socket)):
            with suppress(OSError):
                os.unlink(path)


def run_file(name: str) -> Path:
    return user_folder("run") / name


@contextmanager
def trying_lock(name: str) -> Iterator[bool]:
    """Whether the lock was free, in which case it is held. The system frees a dead holder's.

    `filelock` would do, but importing it takes longer than the rest of a relay's launch.
    """
    descriptor = _owner_only(run_file(name), os.O_RDWR | os.O_CREAT)
    try:
        yield _lock(descriptor)
    finally:
        os.close(descriptor)


def server_is_alive() -> bool:
    """Not for the server itself, which would lose its lock by asking."""
    with trying_lock(SERVER_LOCK) as free:
        return not free


def log_file() -> Path:
    return user_folder("logs") / "server.log"


def open_log() -> int:
    trim_log()
    return _owner_only(log_file(), os.O_WRONLY | os.O_CREAT | os.O_APPEND)


def trim_log() -> None:
    """Move a full log's last part aside. It is emptied in place, as workers write to it too."""
    with suppress(OSError):
        path = log_file()
        if path.stat().st_size > MAX_LOG_BYTES:
            with open(path, "r+b") as log, open(f"{path}.1", "wb", opener=_owner_only) as older:
                log.seek(-MAX_LOG_BYTES, os.SEEK_END)
                older.write(log.read(MAX_LOG_BYTES))
                log.truncate(0)


def _owner_only(path: str | Path, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            # Unlike flock, this is not inherited by a forked worker that outlives the server.
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
