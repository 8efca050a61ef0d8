"""One connection's sources, kept synced and merged by background threads."""

import hashlib
import logging
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from codecairn import __version__
from codecairn.knowledge.mirror import Mirror
from codecairn.knowledge.remotes.azure import AzureContainer
from codecairn.knowledge.remotes.base import RemoteFile
from codecairn.knowledge.remotes.folder import Folder, described, modified
from codecairn.knowledge.remotes.github import GitHubRelease
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.model.errors import CodecairnError, InvalidFile
from codecairn.model.home import user_folder
from codecairn.model.knowledge import Contents, Package, SourceState
from codecairn.model.status import Progress, no_progress
from codecairn.sources.text import well_formed
from codecairn.store.knowledge_merging import MergedKnowledge
from codecairn.store.knowledge_reading import read_contents, read_packages, read_repo_names

log = logging.getLogger(__name__)

#: After a start, how long a question waits for a source that has never been fetched.
FIRST_SYNC_SECONDS = 20.0
#: The same for one that has copies: long enough to see news, too short to matter offline.
RESYNC_SECONDS = 3.0

_UNUSED_SECONDS = 14 * 24 * 3600
_MAX_NOTES = 6


class _Closed(Exception):
    pass


class _Inputs(NamedTuple):
    """The files to merge, as they are at one moment."""

    #: Names the sources that this connection may see, and so the database that it may use.
    database: str
    files: dict[str, RemoteFile]


class Library:
    """Connections share a merged database only when they may see exactly the same sources."""

    def __init__(self, settings: KnowledgeSettings) -> None:
        self.settings = settings
        remotes = [
            *(GitHubRelease(repo, settings) for repo in settings.github_repos),
            *(AzureContainer(url, settings) for url in settings.azure_urls),
        ]
        self._mirrors = [Mirror(remote, settings.max_bytes) for remote in remotes]
        self._closing = threading.Event()
        for remote in remotes:
            remote.cancelled = self._closing
        self._changed = threading.Condition()
        self._started = 0.0
        self._threads: list[threading.Thread] = []
        self._unsynced = set(self._mirrors)
        self._databases: dict[str, MergedKnowledge] = {}
        # Merges are numbered, so that a question can wait for one that began after it was asked.
        self._asked = 1
        self._served = 0
        self._merged: _Inputs | None = None
        self._counts = 0, 0
        self._problems: dict[str, str] = {}
        self._failure = ""

    def start(self, *, syncing: bool = True) -> None:
        """Returns at once. Services are synced side by side, but each one request at a time."""
        with self._changed:
            if self._started or not self.settings.has_sources:
                return
            self._started = time.monotonic()
            self._threads = [threading.Thread(target=self._keep_merging, daemon=True)]
            for mirrors in self._by_service() if syncing else ():
                work = threading.Thread(target=self._keep_syncing, args=(mirrors,), daemon=True)
                self._threads.append(work)
            for thread in self._threads:
                thread.name = "knowledge"
                thread.start()

    def current(
        self, deadline: float, progress: Progress = no_progress
    ) -> tuple[MergedKnowledge | None, list[str]]:
        """The merge of the files as they are now, if it is ready by `deadline`, and notes."""
        if not self.settings.has_sources:
            return None, list(self.settings.problems)
        self.start()
        while any(map(self._worth_waiting_for, list(self._unsynced))) and self._wait(deadline):
            done = len(self._mirrors) - len(self._unsynced)
            progress(done, len(self._mirrors), "Fetching knowledge")
        inputs, states = self._survey()
        merged = self._database(inputs)
        complete = inputs == self._merged and len(merged.units()) == len(inputs.files)
        if not complete:
            ticket = self._ask_for_merge()
            while self._served < ticket and self._wait(deadline):
                progress(*self._counts, "Merging knowledge")
            complete = self._served >= ticket
        notes = [*self.settings.problems, *self._notes(inputs, states)]
        if not complete:
            done, total = self._counts
            notes.insert(0, f"Still merging ({done} of {total} files): ask again for the rest.")
        return merged, notes

    def as_it_is(self) -> MergedKnowledge | None:
        """Whatever has been merged so far, for those who cannot wait."""
        self.start()
        return self._database(self._merged) if self._merged else None

    def sync(self, progress: Progress, patience: float) -> None:
        """Sync every source now, in this thread, waiting up to `patience` for a rate limit."""
        self.start(syncing=False)
        for mirror in self._mirrors:
            mirror.remote.patience = patience
        for mirrors in self._by_service():
            self._sync(mirrors, progress)

    def states(self) -> list[SourceState]:
        inputs, states = self._survey()
        return [self._with_merge(state, inputs) for state in states]

    def repo_names(self, seconds: float) -> set[str]:
        """Without waiting for a merge. Files that there is no time to open go by their names."""
        deadline = time.monotonic() + seconds
        names: set[str] = set()
        for file in self._survey()[0].files.values():
            if time.monotonic() > deadline:
                names |= {Path(file.name).stem} - {"repo-deps"}
                continue
            with suppress(InvalidFile):
                names |= read_repo_names(Path(file.address), self.settings.max_bytes)
        return names

    def packages(self) -> list[Package]:
        """What the repos publish, from the files at hand. Fetches and merges nothing."""
        found: list[Package] = []
        for file in self._survey()[0].files.values():
            with suppress(InvalidFile):
                found += read_packages(Path(file.address), self.settings.max_bytes)
        return found

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        # The merge stops promptly. A sync may be stuck in a request, and is left to end by itself.
        for thread in self._threads[:1]:
            thread.join(5)
        for merged in self._databases.values():
            merged.close()

    def _by_service(self) -> list[list[Mirror]]:
        kinds = dict.fromkeys(mirror.remote.kind for mirror in self._mirrors)
        return [[m for m in self._mirrors if m.remote.kind == kind] for kind in kinds]

    def _worth_waiting_for(self, mirror: Mirror) -> bool:
        patience = RESYNC_SECONDS if mirror.admitted else FIRST_SYNC_SECONDS
        return time.monotonic() < self._started + patience

    def _wait(self, deadline: float) -> bool:
        if time.monotonic() >= deadline or self._closing.is_set():
            return False
        with self._changed:
            self._changed.wait(0.05)
        return True

    def _keep_syncing(self, mirrors: list[Mirror]) -> None:
        interval = self.settings.sync_seconds
        due = mirrors
        while True:
            self._sync(due, no_progress)
            soonest = min(mirror.due(interval) for mirror in mirrors)
            if self._closing.wait(max(soonest - time.time(), 0.05)):
                return
            due = [mirror for mirror in mirrors if mirror.due(interval) <= time.time()]

    def _sync(self, mirrors: list[Mirror], progress: Progress) -> None:
        limit = None
        for done, mirror in enumerate(mirrors):
            progress(done, len(mirrors), f"Fetching {mirror.remote.label}")
            met = mirror.sync(limit)
            # GitHub counts by token or address; each Azure account has its own limit.
            if mirror.remote.kind == "github":
                limit = met or limit
            self._unsynced.discard(mirror)
        self._ask_for_merge()

    def _ask_for_merge(self) -> int:
        with self._changed:
            self._asked += 1
            self._changed.notify_all()
            return self._asked

    def _keep_merging(self) -> None:
        _forget_unused_databases()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closing.is_set() or self._asked > self._served)
                ticket = self._asked
            try:
                self._check_open()
                inputs = self._survey()[0]
                self._merge(inputs)
                self._merged, self._failure = inputs, ""
            except _Closed:
                return
            except (CodecairnError, OSError) as error:
                self._merged, self._failure = None, f"Merging failed: {error}"
            except Exception as error:
                log.exception("merging knowledge failed")
                self._merged, self._failure = None, f"Merging failed: {error!r}."
            with self._changed:
                self._served = ticket
                self._changed.notify_all()

    def _merge(self, inputs: _Inputs) -> None:
        from filelock import FileLock

        merged = self._database(inputs)
        stamps = {
            name: f"{f.version} {self.settings.max_bytes}" for name, f in inputs.files.items()
        }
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
                    self._counts = self._counts[0] + 1, len(stamps)
                return

    def _outstanding(
        self, merged: MergedKnowledge, stamps: dict[str, str]
    ) -> tuple[list[str], list[str]]:
        """The units to read again, and those to remove. Takes note of how the rest fared."""
        units = merged.units()
        stale = [name for name, stamp in stamps.items() if units.get(name, ("",))[0] != stamp]
        self._counts = len(stamps) - len(stale), len(stamps)
        self._problems = {name: problem for name, (_, problem) in units.items() if problem}
        return stale, [name for name in units if name not in stamps]

    def _merge_file(self, merged: MergedKnowledge, name: str, file: RemoteFile, stamp: str) -> None:
        path = Path(file.address)
        try:
            contents, problem = read_contents(path, self.settings.max_bytes), ""
        except InvalidFile as error:
            what = error.what.replace(path.name, file.name, 1)
            contents, problem = Contents(), well_formed(f"{what}. {error.next_step}")
        merged.put(name, contents, stamp, problem, self._check_open)
        self._problems[name] = problem

    def _check_open(self) -> None:
        if self._closing.is_set():
            raise _Closed

    def _database(self, inputs: _Inputs) -> MergedKnowledge:
        with self._changed:
            if inputs.database not in self._databases:
                self._databases[inputs.database] = MergedKnowledge(_database_path(inputs))
            return self._databases[inputs.database]

    def _survey(self) -> tuple[_Inputs, list[SourceState]]:
        files: dict[str, RemoteFile] = {}
        states = []
        for path in self.settings.paths:
            found, state = _look_at(path)
            files |= _units(state.source, found)
            states.append(state)
        for mirror in self._mirrors:
            files |= _units(mirror.remote.label, mirror.copies())
            states.append(mirror.state())
        visible = [
            *map(str, self.settings.paths),
            *(mirror.remote.address for mirror in self._mirrors if mirror.admitted),
        ]
        named = "\n".join([__version__, str(self.settings.max_bytes), *sorted(visible)])
        return _Inputs(hashlib.sha256(os.fsencode(named)).hexdigest()[:24], files), states

    def _file_problems(self, source: str, inputs: _Inputs) -> list[str]:
        return [
            problem
            for name, problem in list(self._problems.items())
            if problem and name in inputs.files and name.startswith(f"{source}\n")
        ]

    def _with_merge(self, state: SourceState, inputs: _Inputs) -> SourceState:
        problems = self._file_problems(state.source, inputs)
        if problems:
            state = replace(state, problem=" ".join([state.problem, *problems[:3]]).strip())
        if problems and len(problems) == state.files:
            return replace(state, state="unavailable")
        if state.state == "ok" and self._merged is None and self._served < self._asked:
            return replace(state, state="pending")
        return state

    def _notes(self, inputs: _Inputs, states: list[SourceState]) -> list[str]:
        notes = []
        for state in states:
            if state.state == "pending":
                notes.append(f"{state.source} is still being fetched: ask again for all of it.")
            elif state.problem:
                stale = " Its cached files are used." if state.files else ""
                notes.append(f"{state.source}: {state.problem}{stale}")
            notes += [f"{state.source}: {p}" for p in self._file_problems(state.source, inputs)]
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = [f"{len(notes) - _MAX_NOTES} more problems: see index_status."]
        return [*filter(None, [self._failure]), *notes]


def _look_at(path: Path) -> tuple[list[RemoteFile], SourceState]:
    try:
        files = Folder(path).files({}) if path.is_dir() else [described(path.name, str(path))]
        problem = "" if files else "it holds no .db file."
    except OSError as error:
        files, problem = [], f"it cannot be read ({error.strerror}). Check CODECAIRN_DB_PATH."
    return files, SourceState(
        source=well_formed(str(path)),
        kind="local",
        state="unavailable" if problem else "ok",
        files=len(files),
        age_seconds=max(0, int(time.time() - max(map(modified, files)))) if files else None,
        problem=problem,
    )


def _units(source: str, files: Iterable[RemoteFile]) -> dict[str, RemoteFile]:
    return {f"{source}\n{well_formed(file.name)}": file for file in files}


def _database_path(inputs: _Inputs) -> Path:
    return user_folder("knowledge", "v1", "merged") / f"{inputs.database}.sqlite"


def _forget_unused_databases() -> None:
    with suppress(OSError):
        for marker in user_folder("knowledge", "v1", "merged").glob("*.used"):
            if marker.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                for path in sorted(marker.parent.glob(f"{marker.stem}*")):
                    path.unlink()
