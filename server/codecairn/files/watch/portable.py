"""File events on any system, through watchfiles.

They arrive some time after the write. So `drain` makes a cookie file and waits for its event: by
then, those of all earlier writes have come too.
"""

import itertools
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from watchfiles import Change
from watchfiles._rust_notify import RustNotify

from codecairn.base.home import user_folder
from codecairn.base.paths import folder_of
from codecairn.files.root import find_checkout
from codecairn.files.watch.events import Events, NoEvents
from codecairn.files.watch.stamps import inode_at

_COOKIE_SECONDS = 5
_MOST_COOKIES = 4
_IDLE_STEP_MS = 50
#: The systems drop events that come too fast, and watchfiles does not pass on that they did.
_BURST = 40
_numbers = itertools.count()

_Changes = set[tuple[int, str]]


class Portable:
    """A `Watcher`.

    A wait that times out makes watchfiles discard any event that arrives just then. So `drain`
    reads a stream that never waits in vain, and `wait` has another.
    """

    method = "watchfiles"
    may_lose_events = True

    def __init__(self, root: Path) -> None:
        self._root = root
        self._prefix = f"{root}{os.sep}"
        self._folders: set[str] = set()
        self._cookies = _cookie_folder(root)
        self._bell = threading.Event()
        self._waiting = threading.Lock()
        self._closed = False
        #: Of the folder that is watched. None once it may be gone: a new one can get its number.
        self._inode: int | None = None
        self._start()

    def watch(self, folder: str) -> None:
        self._folders.add(folder)
        if not folder and self._inode != inode_at(self._root):
            self._stop()
            self._start()

    def forget(self, folder: str) -> None:
        self._folders.discard(folder)
        if not folder:
            self._inode = None

    def drain(self) -> Events:
        changes: _Changes = set()
        for cookie in range(_MOST_COOKIES):
            changes |= (latest := self._up_to_cookie())
            # A new folder may not be watched yet, and two watched trees may not keep step.
            is_unsure = any(kind == Change.added and os.path.isdir(path) for kind, path in latest)
            if not is_unsure and (cookie or self._cookies.is_relative_to(self._root)):
                break
        if is_unsure or len(changes) >= _BURST:
            return Events(set(), self._paths(changes), overflowed=True)
        paths = self._paths(changes)
        if "" in paths:
            self._inode = None
        listed = {path if self._is_spelt_so(path) else folder_of(path) for path in paths}
        return Events(listed, paths, overflowed=False)

    def wait(self, timeout: float) -> bool:
        ends = time.monotonic() + timeout
        with self._waiting:
            while not self._bell.is_set() and not self._closed:
                if (left := int((ends - time.monotonic()) * 1000)) <= 0:
                    return False
                try:
                    changes = self._hints.watch(0, _IDLE_STEP_MS, left, self._bell)
                except RuntimeError:
                    break
                if isinstance(changes, set) and self._paths(changes):
                    break
            self._bell.clear()
            return True

    def wake(self) -> None:
        self._bell.set()

    def close(self) -> None:
        self._stop()

    def _start(self) -> None:
        inside = self._cookies.is_relative_to(self._root)
        paths = [str(self._root), *([] if inside else [str(self._cookies)])]
        try:
            self._inode = inode_at(self._root)
            self._stream, self._hints = _recursive_stream(paths), _recursive_stream(paths)
        except (OSError, RuntimeError) as error:
            raise NoEvents(f"the project cannot be watched: {error}") from error
        self._closed = False

    def _stop(self) -> None:
        self._closed = True
        self._bell.set()
        with self._waiting:
            self._stream.close()
            self._hints.close()

    def _up_to_cookie(self) -> _Changes:
        cookie = self._cookies / f"{os.getpid()}-{next(_numbers)}"
        changes: _Changes = set()
        try:
            cookie.touch()
            while all(path != str(cookie) for _, path in changes):
                found = self._stream.watch(0, 1, _COOKIE_SECONDS * 1000, None)
                if isinstance(found, str):
                    raise NoEvents("file events did not arrive")
                changes |= found
        except (OSError, RuntimeError) as error:
            raise NoEvents(f"file events failed: {error}") from error
        finally:
            with suppress(OSError):
                cookie.unlink()
        return {change for change in changes if not change[1].startswith(str(self._cookies))}

    def _paths(self, changes: _Changes) -> set[str]:
        """Of those directly in a listed folder. A new folder's own event stands for its files."""
        paths = {
            path[len(self._prefix) :].replace(os.sep, "/")
            for kind, path in changes
            if f"{path}{os.sep}".startswith(self._prefix)
            # Windows also reports each folder whose files changed.
            and not (os.name == "nt" and kind == Change.modified and os.path.isdir(path))
        }
        return {path for path in paths if folder_of(path) in self._folders}

    def _is_spelt_so(self, path: str) -> bool:
        """Where letter case is ignored, a file still answers to the name that it has just lost."""
        place = self._root / path
        with suppress(OSError):
            return not (path and os.path.lexists(place)) or place.name in os.listdir(place.parent)
        return True


def is_local(root: Path) -> bool:
    """Another machine's writes to a shared disk may bring no event. In doubt, it is not local."""
    if sys.platform == "win32":
        return not root.drive.startswith("\\\\")
    return _device(root) == _device(user_folder())


def _recursive_stream(paths: list[str]) -> RustNotify:
    return RustNotify(
        paths,
        debug=False,
        force_polling=False,
        poll_delay_ms=0,
        recursive=True,
        ignore_permission_denied=False,
    )


def _cookie_folder(root: Path) -> Path:
    """On the project's disk, where events keep their order, yet outside the working tree."""
    checkout = find_checkout(root)
    folder = checkout.git_dir / "codecairn-cookies" if checkout else user_folder("cookies")
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    if not folder.is_dir() or _device(folder) != _device(root):
        raise NoEvents("there is no place on the project's disk for a cookie file")
    return Path(os.path.realpath(folder))


def _device(path: Path) -> int | None:
    with suppress(OSError):
        return os.stat(path).st_dev
    return None
