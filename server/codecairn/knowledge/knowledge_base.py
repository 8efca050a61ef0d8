"""One connection's knowledge base: its own sources, with its open project laid over them.

Every connection makes one, so what does the work is imported on first use.
"""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from codecairn.base.errors import CodecairnError, NoProject, SourceUnavailable
from codecairn.base.results import Result
from codecairn.base.status import Progress
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.values import EntryRow, SourceState

if TYPE_CHECKING:
    from codecairn.facts.symbols import Symbol
    from codecairn.index.graph import Graph
    from codecairn.knowledge.project import ProjectKnowledge
    from codecairn.knowledge.query.questions import Snapshot
    from codecairn.knowledge.sync.library import Library

log = logging.getLogger(__name__)

#: How long a question waits for a sync, a merge and the project's scan together.
PATIENCE_SECONDS = 20.0

_NAMING_SECONDS = 0.2
_RATE_LIMIT_PATIENCE = 10


class Synced(Result, frozen=True, kw_only=True):
    sources: tuple[SourceState, ...]
    repos: int
    facts: int


class KnowledgeBase:
    def __init__(
        self,
        settings: KnowledgeSettings,
        project: Callable[[], ProjectKnowledge],
        project_name: Callable[[], str],
        progress: Progress,
    ) -> None:
        self.settings = settings
        #: Raises NoProject when none is open.
        self.project = project
        self._project_name = project_name
        self.progress = progress
        self._library: Library | None = None
        self._lock = threading.Lock()

    @property
    def library(self) -> Library:
        from codecairn.knowledge.sync.library import Library

        with self._lock:
            self._library = self._library or Library(self.settings)
            return self._library

    def start(self) -> None:
        """Begin syncing and merging in the background."""
        if self.settings.has_sources:
            self.library.start()

    def source_states(self) -> list[SourceState]:
        """Never waits for a sync or a merge."""
        self.start()
        return self.library.states() if self.settings.has_sources else []

    def sync(self) -> Synced:
        """Fetch and merge everything now, however long it takes."""
        from codecairn.knowledge.query.listing import list_repos
        from codecairn.knowledge.store.queries import Shadow, reading

        self.library.sync(self.progress, _RATE_LIMIT_PATIENCE)
        merged, notes = self.library.current(math.inf, self.progress)
        if merged is None:
            raise SourceUnavailable(
                "No source is set", "Set CODECAIRN_DB_PATH, CODECAIRN_REPO or CODECAIRN_AZURE_URL."
            )
        with reading(merged, Shadow()) as shelf:
            repos = list_repos([shelf])
        return Synced(
            sources=tuple(self.library.states()),
            repos=len(repos),
            facts=sum(repo.facts for repo in repos),
            notes=tuple(notes),
        )

    def repo_name(self) -> str:
        """Of the open project. Raises NoProject."""
        return self.settings.repo_name or self._project_name()

    def repo_names(self) -> list[str]:
        """The open project, then the others that can be named without waiting."""
        names: list[str] = []
        with suppress(CodecairnError):
            names.append(self.repo_name())
        if self.settings.has_sources:
            names += sorted(self.library.repo_names(_NAMING_SECONDS))
        return list(dict.fromkeys(names))

    @contextmanager
    def snapshot(self, about: str = "") -> Iterator[Snapshot]:
        """Everything that is known now. With `about`, only that repo need be fresh."""
        from codecairn.knowledge.query.questions import Snapshot
        from codecairn.knowledge.store.queries import Shadow, reading

        deadline = time.monotonic() + PATIENCE_SECONDS
        self.start()
        own, shadow, notes = None, Shadow(), list[str]()
        try:
            repo = self.repo_name()
            if about in ("", repo):
                own, shadow, notes = self.project().current(repo, deadline, self.progress)
        except NoProject:
            if not self.settings.has_sources:
                notes = ["No project is open and no source is set: see CODECAIRN_DB_PATH."]
        merged, source_notes = self.library.current(deadline, self.progress)
        with ExitStack() as stack:
            stores = (own, Shadow()), (merged, shadow)
            shelves = [stack.enter_context(reading(store, hide)) for store, hide in stores if store]
            yield Snapshot(shelves, [*source_notes, *notes])

    def entries_about(self, graph: Graph, symbol: Symbol) -> list[EntryRow]:
        """For an editor's hover, inside `index.fresh()`. Waits for nothing and scans one file.

        What people and agents wrote comes first, then assumptions. Doc comments are not repeated.
        """
        from codecairn.knowledge.query.search import entries_naming, without_repeats
        from codecairn.knowledge.store.queries import reading

        try:
            repo = self.repo_name()
            entries, shadow = self.project().about(repo, graph, symbol)
            merged = self.library.as_it_is() if self.settings.has_sources else None
            if merged is not None:
                with reading(merged, shadow) as shelf:
                    entries += entries_naming(shelf, repo, symbol.file, symbol.qualified)
        except CodecairnError as error:
            log.info("no knowledge entries for a hover: %s", error)
            return []
        entries.sort(key=lambda entry: (not entry.source, entry.category != "assumption"))
        return without_repeats(entries)

    def close(self) -> None:
        if self._library is not None:
            self._library.close()
