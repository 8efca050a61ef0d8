"""A project's files, and what has changed among them."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from codecairn.base.environment import client_environment
from codecairn.base.errors import CodecairnError
from codecairn.files.ignore.filter import Filter
from codecairn.files.listing import NO_SUCH_FILE, Listing
from codecairn.files.settings import SETTINGS_FILE, Settings, load_settings
from codecairn.files.watch.choice import open_watcher
from codecairn.files.watch.events import Events, NoEvents, Watcher
from codecairn.files.watch.stamps import Inputs, Stamp, inode_at

__all__ = ["Stamp", "Tree"]

WATCH_VARIABLE = "CODECAIRN_WATCH"

_POLL_SECONDS = 2.0
# Polling in the background takes at most this share of one core.
_POLL_SHARE = 0.02
#: Beside a watcher that may lose events, the background polls this many times more seldom.
_CHECK_FACTOR = 15


class Tree:
    """All files, of any type, that ignore rules and settings let in. Thread-safe.

    `files` and `skipped` change only during `scan` and `changes`.
    """

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.settings = Settings()
        self.problems: list[str] = []
        #: How changes are noticed.
        self.method = "not started"
        self._listing = Listing(self.root, self._watch, self._forget)
        self.files: dict[str, Stamp] = self._listing.files
        #: By path, why something that no rule leaves out could not be taken in.
        self.skipped: dict[str, str] = self._listing.skipped
        self._filter: Filter | None = None
        self._events: Watcher | None = None
        self._settings_problem = ""
        self._why_polling = ""
        self._must_poll = False
        self._is_portable = False
        self._touched: deque[str] = deque()
        self._root_inode = 0
        self._walked_ns = 0
        self._next_poll = 0.0
        self._is_check_due = False
        self._closed = False
        self._woken = threading.Event()
        self._lock = threading.Lock()

    def scan(self) -> None:
        """Walk the whole project, and start watching it."""
        with self._lock:
            self._walk_all(self._configure())
            self._finish()
        self.wake()

    def changes(self) -> dict[str, Stamp | None]:
        """Every write that finished before this call and was not yet reported. None is gone.

        A file may be reported although its content is the same, and so may its stamp be.
        """
        with self._lock:
            if self._filter is None or self._closed:
                return {}
            paths, written, overflowed = self._drain()
            was_watching = self._events is not None and not self._poll_if_asked()
            overflowed, self._is_check_due = overflowed or self._is_check_due, False
            for tracked in self._filter.tracked():
                paths |= tracked.refresh()
            walked_ns = self._walked_ns
            if self._filter.inputs.may_have_changed() or self._root_inode != inode_at(self.root):
                self._walk_all(self._configure())
            elif overflowed or not was_watching:
                self._walk_all(self._filter)
            elif paths:
                self._listing.recheck(paths)
            if overflowed or not was_watching:
                written |= {path for path, stamp in self.files.items() if stamp.is_racy(walked_ns)}
            return self._finish() | {p: self.files[p] for p in written if p in self.files}

    def touch(self, paths: Iterable[str]) -> None:
        """Look at these files or folders again at the next `changes`. Never blocks."""
        parts = (path.split("/") for path in paths)
        self._touched.extend(
            "/".join(name for name in names if name not in ("", "."))
            for names in parts
            if ".." not in names
        )
        self.wake()

    def wait(self, timeout: float) -> bool:
        """Block until something may have changed, or `wake` or `close`. False after `timeout`."""
        if self._closed:
            return True
        if (events := self._events) is not None:
            woken = self._woken.is_set() or events.wait(timeout)
            if not woken and events.may_lose_events and 0 < self._next_poll < time.monotonic():
                woken = self._is_check_due = True
        else:
            due = self._next_poll - time.monotonic() if self._next_poll else timeout + 1
            woken = self._woken.wait(max(min(timeout, due), 0)) or due <= timeout
        if woken:
            self._woken.clear()
        return woken

    def wake(self) -> None:
        self._woken.set()
        if (events := self._events) is not None:
            events.wake()

    def explain(self, path: str) -> str:
        """Why a file or folder is left out, or "" if it is not."""
        with self._lock:
            return self._listing.explain(path)

    def is_vacant(self, path: str) -> bool:
        """Whether no file is at a path, and no rule would leave one out."""
        return self.explain(path) == NO_SUCH_FILE

    def close(self) -> None:
        self._closed = True
        self.wake()
        with self._lock:
            self._stop_events("it is closed")

    def _drain(self) -> Events:
        events = Events(set(), set(), False)
        try:
            events = self._events.drain() if self._events else events
        except NoEvents as reason:
            self._stop_events(str(reason))
        while self._touched:
            path = self._touched.popleft()
            events.written.add(path)
            events.paths.add(path)
        return events

    def _configure(self) -> Filter:
        inputs = Inputs()
        inputs.add(self.root / SETTINGS_FILE)
        try:
            self.settings, self._settings_problem = load_settings(self.root), ""
        except CodecairnError as error:
            kept = "The last good settings are" if self.settings != Settings() else "Defaults are"
            self._settings_problem = f"{error.what.rstrip('.')}. {kept} in use. {error.next_step}"
        if self.settings.watch == "poll":
            self._stop_events(f"`watch` is set to poll in {SETTINGS_FILE}")
        elif not self._poll_if_asked() and not self._closed:
            self._start_events("portable" in (self.settings.watch, _asked_method()))
        self._filter = Filter(self.root, self.settings, inputs)
        return self._filter

    def _start_events(self, portable: bool) -> None:
        if portable != self._is_portable:
            self._stop_events("the watcher is being changed")
        if self._events is None:
            try:
                self._events = open_watcher(self.root, portable=portable)
                self._is_portable, self._why_polling = portable, ""
            except NoEvents as reason:
                self._why_polling = str(reason)

    def _poll_if_asked(self) -> bool:
        """Once any client has asked for polling, all get it: they share this object."""
        self._must_poll |= _asked_method() == "poll"
        if self._must_poll:
            self._stop_events(f"{WATCH_VARIABLE} is set to poll")
        return self._must_poll

    def _walk_all(self, path_filter: Filter) -> None:
        started = time.monotonic()
        self._walked_ns = time.time_ns()
        self._root_inode = inode_at(self.root)
        self._listing.rebuild(path_filter, self.settings.max_files)
        ended = time.monotonic()
        pause = max(_POLL_SECONDS, (ended - started) / _POLL_SHARE)
        self._next_poll = ended + pause * (_CHECK_FACTOR if self._events else 1)

    def _finish(self) -> dict[str, Stamp | None]:
        """Bring the status up to date, and hand over what has changed."""
        polling = f"comparing file times, as {self._why_polling}"
        self.method = self._events.method if self._events else polling
        problems = [self._settings_problem]
        if "fs.inotify" in self._why_polling:
            problems.append(f"Answers are slower, because {self._why_polling}.")
        if self._listing.overfull:
            problems.append(
                f"Only {self.settings.max_files:,} files are indexed. "
                f"Raise `max_files` or add to `exclude` in {SETTINGS_FILE}."
            )
        if "." in self.skipped:
            problems.append(f"{self.root}: {self.skipped['.']}.")
            # Nothing is watched now, and a new folder of this name may get the old one's inode.
            self._root_inode = -1
        problems += self._filter.problems() if self._filter else ()
        self.problems = list(dict.fromkeys(filter(None, problems)))
        changed, self._listing.changed = self._listing.changed, {}
        return changed

    def _watch(self, folder: str) -> None:
        if self._events is not None:
            try:
                self._events.watch(folder)
            except NoEvents as reason:
                self._stop_events(str(reason))

    def _forget(self, folder: str) -> None:
        if self._events is not None:
            self._events.forget(folder)

    def _stop_events(self, reason: str) -> None:
        events, self._events, self._why_polling = self._events, None, reason
        if events is not None:
            events.close()


def _asked_method() -> str:
    return client_environment().get(WATCH_VARIABLE, "").lower()
