"""One connection's sources, kept synced and merged by background threads."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from codecairn.base.errors import InvalidFile, for_reader
from codecairn.base.status import Progress, no_progress
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.store.merging import MergedKnowledge
from codecairn.knowledge.store.reading import read_packages, read_repo_names
from codecairn.knowledge.sync.inputs import Inputs, survey
from codecairn.knowledge.sync.merger import Merger
from codecairn.knowledge.sync.mirror import Mirror
from codecairn.knowledge.sync.remotes.azure import AzureContainer
from codecairn.knowledge.sync.remotes.base import Remote
from codecairn.knowledge.sync.remotes.github import GitHubRelease
from codecairn.knowledge.values import Package, SourceState

#: After a start, how long a question waits for a source that has never been fetched.
FIRST_SYNC_SECONDS = 20.0
#: The same for one that has copies: long enough to see news, too short to matter offline.
RESYNC_SECONDS = 3.0

_MAX_NOTES = 6


class Library:
    """Connections share a merged database only when they may see exactly the same sources."""

    def __init__(self, settings: KnowledgeSettings) -> None:
        self.settings = settings
        self._mirrors = [Mirror(remote, settings.max_bytes) for remote in remotes_of(settings)]
        self._closing = threading.Event()
        for mirror in self._mirrors:
            mirror.remote.cancelled = self._closing
        self._merger = Merger(lambda: self._survey()[0], settings.max_bytes)
        self._unsynced = set(self._mirrors)
        self._started = 0.0
        self._starting = threading.Lock()

    def start(self, *, syncing: bool = True) -> None:
        """Returns at once. Services are synced side by side, but each one request at a time."""
        with self._starting:
            if self._started or not self.settings.has_sources:
                return
            self._started = time.monotonic()
        self._merger.start()
        for mirrors in self._by_service() if syncing else ():
            threading.Thread(
                target=self._keep_syncing, args=[mirrors], name="knowledge", daemon=True
            ).start()

    def current(
        self, deadline: float, progress: Progress = no_progress
    ) -> tuple[MergedKnowledge | None, list[str]]:
        """The merge of the files as they are now, if it is ready by `deadline`, and notes."""
        if not self.settings.has_sources:
            return None, list(self.settings.problems)
        self.start()
        merger = self._merger
        while any(map(self._worth_waiting_for, list(self._unsynced))) and merger.wait(deadline):
            done = len(self._mirrors) - len(self._unsynced)
            progress(done, len(self._mirrors), "Fetching knowledge")
        inputs, states = self._survey()
        merged = merger.database(inputs)
        complete = inputs == merger.merged and len(merged.units()) == len(inputs.files)
        if not complete:
            ticket = merger.ask()
            while merger.served < ticket and merger.wait(deadline):
                progress(*merger.counts, "Merging knowledge")
            complete = merger.served >= ticket
        notes = [*self.settings.problems, *self._notes(inputs, states)]
        if not complete:
            done, total = merger.counts
            notes.insert(0, f"Still merging ({done} of {total} files): ask again for the rest.")
        return merged, notes

    def as_it_is(self) -> MergedKnowledge | None:
        """Whatever has been merged so far, for those who cannot wait."""
        self.start()
        inputs = self._merger.merged
        return self._merger.database(inputs) if inputs else None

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
        """The merge stops promptly. A sync may be stuck in a request, and is left to end."""
        self._closing.set()
        self._merger.close()

    def _survey(self) -> tuple[Inputs, list[SourceState]]:
        return survey(self.settings, self._mirrors)

    def _by_service(self) -> list[list[Mirror]]:
        kinds = dict.fromkeys(mirror.remote.kind for mirror in self._mirrors)
        return [[m for m in self._mirrors if m.remote.kind == kind] for kind in kinds]

    def _worth_waiting_for(self, mirror: Mirror) -> bool:
        patience = RESYNC_SECONDS if mirror.is_cached else FIRST_SYNC_SECONDS
        return time.monotonic() < self._started + patience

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
        self._merger.ask()

    def _with_merge(self, state: SourceState, inputs: Inputs) -> SourceState:
        problems = self._merger.file_problems(state.source, inputs)
        if problems:
            more = [f"And {len(problems) - 3} more."] if problems[3:] else []
            state = replace(state, problem=" ".join([state.problem, *problems[:3], *more]).strip())
        if problems and len(problems) == state.files:
            return replace(state, state="unavailable")
        if state.state == "ok" and self._merger.is_pending:
            return replace(state, state="pending")
        return state

    def _notes(self, inputs: Inputs, states: list[SourceState]) -> list[str]:
        notes = []
        for state in states:
            if state.state == "pending":
                notes.append(f"{state.source} is still being fetched: ask again for all of it.")
            elif state.problem:
                stale = " Its cached files are used." if state.files else ""
                notes.append(f"{state.source}: {state.problem}{stale}")
            problems = self._merger.file_problems(state.source, inputs)
            notes += [f"{state.source}: {problem}" for problem in problems]
        if len(notes) > _MAX_NOTES:
            status = for_reader(
                "index_status", shell="`codecairn status`", editor="`codecairn status`"
            )
            notes[_MAX_NOTES:] = [f"{len(notes) - _MAX_NOTES} more problems: see {status}."]
        return [*filter(None, [self._merger.failure]), *notes]


def remotes_of(settings: KnowledgeSettings) -> list[Remote]:
    return [
        *(GitHubRelease(repo, settings) for repo in settings.github_repos),
        *(AzureContainer(url, settings) for url in settings.azure_urls),
    ]
