"""One connection's knowledge base: its own sources, with its open project laid over them."""

from __future__ import annotations

import logging
import math
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from codecairn.base.errors import CodecairnError, NoProject, SourceUnavailable
from codecairn.base.results import Result
from codecairn.knowledge.settings import KnowledgeSettings, read_settings
from codecairn.knowledge.values import FactRow, SourceState
from codecairn.workspace.session import Session

if TYPE_CHECKING:
    from codecairn.facts.symbols import Symbol
    from codecairn.index.graph import Graph
    from codecairn.knowledge.store.queries import Shelf
    from codecairn.knowledge.sync.library import Library
    from codecairn.workspace.knowledge_project import ProjectKnowledge

log = logging.getLogger(__name__)

#: How long a question waits for a sync, a merge and the project's scan together.
PATIENCE_SECONDS = 20.0

_CATALOGUE_SECONDS = 0.2
_RATE_LIMIT_PATIENCE = 10
# Instructions are trusted by the model, and a repo's name comes from an untrusted file.
_PLAIN_NAME = re.compile(r"[\w.@/+-]{1,60}")


class Knowledge(NamedTuple):
    shelves: list[Shelf]
    notes: list[str]


class Synced(Result, frozen=True, kw_only=True):
    sources: tuple[SourceState, ...]
    repos: int
    facts: int


def settings_of(session: Session) -> KnowledgeSettings:
    return read_settings(session.environment, session.cwd)


def library_of(session: Session) -> Library:
    return session.part(_make_library)


def start_knowledge(session: Session) -> None:
    """Begin syncing and merging in the background."""
    if settings_of(session).has_sources:
        library_of(session).start()


def source_states(session: Session) -> list[SourceState]:
    """Never waits for a sync or a merge."""
    start_knowledge(session)
    return library_of(session).states() if settings_of(session).has_sources else []


def sync_sources(session: Session) -> Synced:
    """Fetch and merge everything now, however long it takes."""
    from codecairn.knowledge.query.listing import list_repos
    from codecairn.knowledge.store.queries import Shadow, reading

    library = library_of(session)
    library.sync(session.progress, _RATE_LIMIT_PATIENCE)
    merged, notes = library.current(math.inf, session.progress)
    if merged is None:
        raise SourceUnavailable(
            "No source is set", "Set CODECAIRN_DB_PATH, CODECAIRN_REPO or CODECAIRN_AZURE_URL."
        )
    with reading(merged, Shadow()) as shelf:
        repos = list_repos([shelf])
    facts = sum(repo.facts for repo in repos)
    return Synced(
        sources=tuple(library.states()), repos=len(repos), facts=facts, notes=tuple(notes)
    )


def repo_name(session: Session) -> str:
    """Of the open project. Raises NoProject."""
    return settings_of(session).repo_name or project_of(session).name()


def project_of(session: Session) -> ProjectKnowledge:
    from codecairn.workspace.knowledge_project import ProjectKnowledge

    return session.workspace().part(ProjectKnowledge)


@contextmanager
def consulting(session: Session, about: str = "") -> Iterator[Knowledge]:
    """Everything that this connection knows now. With `about`, only that repo need be fresh."""
    from codecairn.knowledge.store.queries import Shadow, reading

    deadline = time.monotonic() + PATIENCE_SECONDS
    library = library_of(session)
    library.start()
    own, shadow, notes = None, Shadow(), list[str]()
    try:
        repo = repo_name(session)
        if about in ("", repo):
            own, shadow, notes = project_of(session).current(repo, deadline, session.progress)
    except NoProject:
        if not library.settings.has_sources:
            notes = ["No project is open and no source is set: see CODECAIRN_DB_PATH."]
    merged, source_notes = library.current(deadline, session.progress)
    with ExitStack() as stack:
        stores = (own, Shadow()), (merged, shadow)
        shelves = [stack.enter_context(reading(store, hide)) for store, hide in stores if store]
        yield Knowledge(shelves, [*source_notes, *notes])


def repo_catalogue(session: Session, budget: int) -> str:
    """One sentence that names the repos, the open project first, in at most `budget` characters."""
    names: list[str] = []
    with suppress(CodecairnError):
        names.append(repo_name(session))
    has_sources = settings_of(session).has_sources
    if has_sources:
        names += sorted(library_of(session).repo_names(_CATALOGUE_SECONDS))
    names = [name for name in dict.fromkeys(names) if _PLAIN_NAME.fullmatch(name)]
    for shown in range(min(len(names), budget // 3), 0, -1):
        more = f" and {len(names) - shown} more" if shown < len(names) else ""
        text = f"Repos in the knowledge base: {', '.join(names[:shown])}{more}"
        text += " (list_modules has the current list)." if has_sources else "."
        if len(text) <= budget:
            return text
    return "list_modules names the repos in the knowledge base."[:budget] if has_sources else ""


def facts_about(session: Session, graph: Graph, symbol: Symbol, limit: int = 5) -> list[FactRow]:
    """For an editor's hover, inside `index.fresh()`. Waits for nothing and scans only one file.

    What people and agents wrote comes first, then assumptions. Doc comments are not repeated.
    """
    from codecairn.knowledge.query.search import facts_naming, without_repeats
    from codecairn.knowledge.store.queries import reading

    try:
        repo = repo_name(session)
        facts, shadow = project_of(session).about(repo, graph, symbol)
        merged = library_of(session).as_it_is() if settings_of(session).has_sources else None
        if merged is not None:
            with reading(merged, shadow) as shelf:
                facts += facts_naming(shelf, repo, symbol.file, symbol.qualified)
    except CodecairnError as error:
        log.info("no facts for a hover: %s", error)
        return []
    facts.sort(key=lambda fact: (not fact.source, fact.category != "assumption"))
    return without_repeats(facts)[:limit]


def _make_library(session: Session) -> Library:
    from codecairn.knowledge.sync.library import Library

    return Library(settings_of(session))
