"""A background thread that brings a merged database up to date with its source files."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from codecairn.base.errors import CodecairnError, InvalidFile
from codecairn.base.home import user_folder
from codecairn.files.text import well_formed
from codecairn.knowledge.store.merging import MergedKnowledge
from codecairn.knowledge.store.reading import read_contents
from codecairn.knowledge.sync.inputs import Inputs
from codecairn.knowledge.sync.remotes.base import RemoteFile
from codecairn.knowledge.values import Contents

log = logging.getLogger(__name__)

_UNUSED_SECONDS = 14 * 24 * 3600


class _Closed(Exception):
    pass


class Merger:
    """Merges are numbered, so that a question can wait for one that began after it was asked."""

    def __init__(self, survey: Callable[[], Inputs], max_bytes: int) -> None:
        #: The number of the last merge that ended, what it took in, or why it failed.
        self.served = 0
        self.merged: Inputs | None = None
        self.failure = ""
        #: Files done and files in all, of the merge under way.
        self.counts = 0, 0
        self._survey = survey
        self._max_bytes = max_bytes
        self._asked = 1
        self._problems: dict[str, str] = {}
        self._databases: dict[str, MergedKnowledge] = {}
        self._closing = threading.Event()
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._keep_merging, name="knowledge", daemon=True)

    @property
    def is_pending(self) -> bool:
        """Whether there is no merge to answer from yet, and one is coming."""
        return self.merged is None and self.served < self._asked

    def start(self) -> None:
        self._thread.start()

    def ask(self) -> int:
        """Ask for a merge. It has been done once `served` reaches the number returned."""
        with self._changed:
            self._asked += 1
            self._changed.notify_all()
            return self._asked

    def wait(self, deadline: float) -> bool:
        """Pause briefly, or until a merge is asked for or ends. False if it is too late to."""
        if time.monotonic() >= deadline or self._closing.is_set():
            return False
        with self._changed:
            self._changed.wait(0.05)
        return True

    def database(self, inputs: Inputs) -> MergedKnowledge:
        with self._changed:
            if inputs.database not in self._databases:
                self._databases[inputs.database] = MergedKnowledge(_database_path(inputs))
            return self._databases[inputs.database]

    def file_problems(self, source: str, inputs: Inputs) -> list[str]:
        return [
            problem
            for name, problem in list(self._problems.items())
            if problem and name in inputs.files and name.startswith(f"{source}\n")
        ]

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        if self._thread.is_alive():
            self._thread.join(5)
        for merged in self._databases.values():
            merged.close()

    def _keep_merging(self) -> None:
        _forget_unused_databases()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closing.is_set() or self._asked > self.served)
                ticket = self._asked
            try:
                self._check_open()
                inputs = self._survey()
                self._merge(inputs)
                self.merged, self.failure = inputs, ""
            except _Closed:
                return
            except (CodecairnError, OSError) as error:
                self.merged, self.failure = None, f"Merging failed: {error}"
            except Exception as error:
                log.exception("merging knowledge failed")
                self.merged, self.failure = None, f"Merging failed: {error!r}."
            with self._changed:
                self.served = ticket
                self._changed.notify_all()

    def _merge(self, inputs: Inputs) -> None:
        from filelock import FileLock

        merged = self.database(inputs)
        stamps = {name: f"{f.version} {self._max_bytes}" for name, f in inputs.files.items()}
        path = _database_path(inputs)
        Path(f"{path}.used").touch()
        lock = FileLock(f"{path}.merging")
        # Another connection may be merging the same files, and leave nothing to do.
        while any(self._outstanding(merged, stamps)):
            self._check_open()
            with suppress(TimeoutError), lock.acquire(timeout=0.2):
                stale, removed = self._outstanding(merged, stamps)
                merged.exchange({}, removed)
                for name in stale:
                    self._merge_file(merged, name, inputs.files[name], stamps[name])
                    self.counts = self.counts[0] + 1, len(stamps)
                return

    def _outstanding(
        self, merged: MergedKnowledge, stamps: dict[str, str]
    ) -> tuple[list[str], list[str]]:
        """The units to read again, and those to remove. Takes note of how the rest fared."""
        units = merged.units()
        stale = [name for name, stamp in stamps.items() if units.get(name, ("",))[0] != stamp]
        self.counts = len(stamps) - len(stale), len(stamps)
        self._problems = {name: problem for name, (_, problem) in units.items() if problem}
        return stale, [name for name in units if name not in stamps]

    def _merge_file(self, merged: MergedKnowledge, name: str, file: RemoteFile, stamp: str) -> None:
        path = Path(file.address)
        try:
            contents, problem = read_contents(path, self._max_bytes), ""
        except InvalidFile as error:
            what = error.what.replace(path.name, file.name, 1)
            contents, problem = Contents(), well_formed(f"{what}. {error.next_step}")
        merged.put(name, contents, stamp, problem, self._check_open)
        self._problems[name] = problem

    def _check_open(self) -> None:
        if self._closing.is_set():
            raise _Closed


def _database_path(inputs: Inputs) -> Path:
    return user_folder("knowledge", "v1", "merged") / f"{inputs.database}.sqlite"


def _forget_unused_databases() -> None:
    with suppress(OSError):
        for marker in user_folder("knowledge", "v1", "merged").glob("*.used"):
            if marker.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                for path in sorted(marker.parent.glob(f"{marker.stem}*")):
                    path.unlink()
