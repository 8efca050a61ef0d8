"""Linux's file events, for a set of folders.

The kernel queues an event before the write that caused it returns, and only `drain` takes events
off the queue. An empty queue therefore proves what a cookie file's event would, with no write.
"""

import ctypes
import errno
import os
import re
import select
import struct
import sys
import threading
from contextlib import suppress
from pathlib import Path

from codecairn.files.watch.events import Events, NoEvents

# This also tells the type checker to pass over the module on other systems.
assert sys.platform == "linux"

_WRITTEN = 0x2 | 0x8 | 0x80 | 0x100  # MODIFY, CLOSE_WRITE, MOVED_TO, CREATE
_OTHERWISE_CHANGED = 0x4 | 0x40 | 0x200  # ATTRIB, MOVED_FROM, DELETE
_FOLDER_LOST = 0x400 | 0x800 | 0x2000  # DELETE_SELF, MOVE_SELF, UNMOUNT
_OVERFLOW = 0x4000
_OPTIONS = 0x1000000 | 0x2000000 | 0x4000000  # ONLYDIR, DONT_FOLLOW, EXCL_UNLINK
_MASK = _WRITTEN | _OTHERWISE_CHANGED | _FOLDER_LOST | _OPTIONS
_HEADER = struct.Struct("iIII")
_READ_SIZE = 64 * 1024
_LONGEST_EVENT = _HEADER.size + 256
# Another machine, or the host of this one, can write to these without the kernel knowing.
_SILENT = r"nfs\d?|cifs|smb\w*|9p|v9fs|drvfs|wslfs|lxfs|vboxsf|vmhgfs|prl_fs|virtiofs|fakeowner" + (
    r"|ceph|afs|lustre|gpfs|gfs2|ocfs2|fuse|fuse\.(?!fuse-overlayfs).*"
)


class Inotify:
    """A `Watcher`."""

    method = "inotify"
    may_lose_events = False

    def __init__(self, root: Path) -> None:
        self._root = root
        self._silent = _silent_mounts(root)
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        self._queue = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._queue < 0:
            raise NoEvents("no inotify instance is free (raise fs.inotify.max_user_instances)")
        self._bell = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        self._closed = False
        self._waiting = threading.Lock()
        self._ringing = threading.Lock()

    def watch(self, folder: str) -> None:
        if folder in self._silent:
            raise NoEvents(f"the {self._silent[folder]} file system does not report every change")
        place = os.fsencode(f"{self._root}/{folder}" if folder else self._root)
        watch = self._libc.inotify_add_watch(self._queue, place, _MASK)
        if watch < 0:
            if ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
                raise NoEvents("inotify watches ran out (raise fs.inotify.max_user_watches)")
            # The folder is gone or unreadable, as listing it is about to show.
            return
        if self._watches.get(folder, watch) != watch:
            self.forget(folder)
        self._watches[folder], self._folders[watch] = watch, folder

    def forget(self, folder: str) -> None:
        watch = self._watches.pop(folder, -1)
        # A renamed folder keeps its watch, which may by now stand for its new name.
        if self._folders.get(watch) == folder:
            del self._folders[watch]
            self._libc.inotify_rm_watch(self._queue, watch)

    def drain(self) -> Events:
        paths: set[str] = set()
        written: set[str] = set()
        overflowed = False
        data, at = self._read_all(), 0
        while at < len(data):
            watch, mask, _, length = _HEADER.unpack_from(data, at)
            at += _HEADER.size + length
            overflowed |= bool(mask & _OVERFLOW)
            if (folder := self._folders.get(watch)) is None:
                continue
            if length:
                name = os.fsdecode(data[at - length : at].rstrip(b"\0"))
                path = f"{folder}/{name}" if folder else name
                paths.add(path)
                if mask & _WRITTEN:
                    written.add(path)
            elif mask & _FOLDER_LOST:
                paths.add(folder)
        return Events(paths, written, overflowed)

    def wait(self, timeout: float) -> bool:
        with self._waiting:
            if self._closed:
                return True
            poll = select.poll()
            poll.register(self._queue, select.POLLIN)
            poll.register(self._bell, select.POLLIN)
            ready = poll.poll(max(timeout, 0) * 1000)
            with suppress(BlockingIOError):
                os.eventfd_read(self._bell)
            return bool(ready)

    def wake(self) -> None:
        with self._ringing:
            if not self._closed:
                os.eventfd_write(self._bell, 1)

    def close(self) -> None:
        with self._ringing:
            self._closed = True
            os.eventfd_write(self._bell, 1)
        with self._waiting:
            os.close(self._bell)
            os.close(self._queue)

    def _read_all(self) -> bytes:
        chunks: list[bytes] = []
        with suppress(BlockingIOError):
            # A read with room to spare has emptied the queue, so a busy writer cannot hold us.
            while not chunks or len(chunks[-1]) > _READ_SIZE - _LONGEST_EVENT:
                chunks.append(os.read(self._queue, _READ_SIZE))
        return b"".join(chunks)


def _silent_mounts(root: Path) -> dict[str, str]:
    """By root-relative folder, the type of each file system there that misses events."""
    try:
        lines = Path("/proc/self/mounts").read_bytes().splitlines()
    except OSError:
        return {}
    kinds: dict[str, str] = {}
    nearest = 0
    for line in lines:
        _, escaped, kind, *_ = os.fsdecode(line).split(" ")
        mount = Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), escaped))
        if root.is_relative_to(mount):
            if len(mount.parts) >= nearest:
                nearest, kinds[""] = len(mount.parts), kind
        elif mount.is_relative_to(root):
            kinds[mount.relative_to(root).as_posix()] = kind
    return {folder: kind for folder, kind in kinds.items() if re.fullmatch(_SILENT, kind)}
