"""The knowledge tools' results: paged, and saying why when they are empty."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codecairn.base.errors import for_reader
from codecairn.base.paging import page
from codecairn.base.results import Result, Row
from codecairn.base.wording import listed
from codecairn.knowledge.values import DependencyRow, EntryRow, Filter, ModuleRow, RepoRow

if TYPE_CHECKING:
    from codecairn.knowledge.query.questions import Snapshot

_BATCH_PAGE = 65
_STALE = "A fact marked changed or gone was recorded about code that has since moved on"


class Facts(Result, frozen=True, kw_only=True):
    facts: tuple[EntryRow, ...]
    total: int | None = None


class Components(Result, frozen=True, kw_only=True):
    """`linked` has the other ends of the routes in `dependencies`, in any repo."""

    dependencies: tuple[DependencyRow, ...]
    total: int
    linked: tuple[DependencyRow, ...] = ()
    total_linked: int = 0


class Modules(Result, frozen=True, kw_only=True):
    """`modules` when a repo was named, else `repos`."""

    repos: tuple[RepoRow, ...] | None = None
    modules: tuple[ModuleRow, ...] | None = None
    total: int


class RepoEdgeRow(Row, frozen=True, kw_only=True):
    from_repo: str
    to_repo: str
    manifest: str
    raw_import: str
    relation: str


class RepoEdges(Result, frozen=True, kw_only=True):
    dependencies: tuple[RepoEdgeRow, ...]
    total: int


def search(known: Snapshot, query: str, wanted: Filter, limit: int, offset: int) -> Facts:
    from codecairn.knowledge.query.search import MAX_SEARCHES, searches_of

    searches = searches_of(query)
    is_batch = len(searches) > 1
    found = known.search(query, wanted, limit if is_batch else offset + limit + 1)
    entries, next_offset = page(found.entries, _BATCH_PAGE if is_batch else limit, offset)
    notes = _notes(known, wanted.repo)
    if found.not_run:
        notes.append(
            f"Only the first {MAX_SEARCHES} of {len(searches)} searches were run. "
            f"Ask again from: {found.not_run[0][:60]}."
        )
    if found.unused_keywords:
        notes.append(
            "A search has too many keywords, so these were left out: "
            f"{_named(found.unused_keywords)}. Put them in another search, after a `;`."
        )
    if found.with_more:
        notes.append(
            f"More than {limit} facts match: {_named(found.with_more)}. "
            "Search for one alone to page through it."
        )
    if found.unmatched:
        named = "; ".join(each[:60] for each in found.unmatched)
        notes.append(f"No fact matches: {named}. Try other keywords, or fewer filters.")
    if not searches:
        notes.append("The query has no word to search for.")
    return _facts(entries, found.total, next_offset, notes)


def module_facts(known: Snapshot, module_id: str, wanted: Filter, limit: int, offset: int) -> Facts:
    notes = _notes(known, wanted.repo)
    found = known.module_entries(module_id, wanted)
    if not found:
        near = _near(known.modules_like(module_id, wanted.repo))
        notes.append(f"No facts are in {module_id[:200]}.{near} list_modules gives the ids.")
    entries, next_offset = page(found, limit, offset)
    entries = tuple(replace(entry, timestamp="", triggered_by="") for entry in entries)
    return _facts(entries, len(found), next_offset, notes)


def recent_changes(known: Snapshot, wanted: Filter, limit: int, offset: int) -> Facts:
    entries, next_offset = page(known.recent_entries(wanted, offset + limit + 1), limit, offset)
    return _facts(entries, None, next_offset, _notes(known, wanted.repo))


def impact(known: Snapshot, name: str, section: str, limit: int, offset: int) -> Components:
    found, notes = known.impact(name), _notes(known, "")
    if found.hidden:
        notes.append(f"{found.hidden} rows for common libraries are hidden.")
    elif not found.dependencies:
        notes.append(f"No dependency row matches {name[:200]}. Try a shorter name.")
    dependencies, after = page(found.dependencies, limit, offset if section != "linked" else 0)
    linked, after_linked = page(found.linked, limit, offset if section == "linked" else 0)
    return Components(
        dependencies=dependencies,
        total=len(found.dependencies),
        linked=linked,
        total_linked=len(found.linked),
        next_offset=after_linked if section == "linked" else after,
        notes=tuple(notes),
    )


def modules(known: Snapshot, repo: str, limit: int, offset: int) -> Modules:
    notes = tuple(_notes(known, repo))
    if repo:
        found = known.modules(repo)
        rows, after = page(found, limit, offset)
        return Modules(modules=rows, total=len(found), next_offset=after, notes=notes)
    every = known.repos()
    repos, after = page(every, limit, offset)
    return Modules(repos=repos, total=len(every), next_offset=after, notes=notes)


def repo_dependencies(
    known: Snapshot, repo: str, direction: str, limit: int, offset: int
) -> RepoEdges:
    found = known.repo_edges(repo, direction)
    edges, next_offset = page(found, limit, offset)
    rows = tuple(
        RepoEdgeRow(
            from_repo=edge.from_repo,
            to_repo=edge.to_repo,
            manifest=edge.manifest,
            raw_import=edge.raw_import,
            relation=edge.relation,
        )
        for edge in edges
    )
    notes = tuple(_notes(known, "" if found else repo))
    return RepoEdges(dependencies=rows, total=len(found), next_offset=next_offset, notes=notes)


def _notes(known: Snapshot, repo: str) -> list[str]:
    """The snapshot's own, and one for a repo that it does not know."""
    if not repo or known.has_repo(repo):
        return [*known.notes]
    near = _near(known.repos_like(repo))
    listing = for_reader(" list_modules names them.", shell="", editor="")
    return [*known.notes, f"No facts are about a repo named {repo}.{near}{listing}"]


def _near(names: Sequence[str]) -> str:
    return f" Near: {', '.join(names)}." if names else ""


def _named(texts: Sequence[str]) -> str:
    return listed([text[:40] for text in texts], 8, "; ")


def _facts(
    entries: Iterable[EntryRow], total: int | None, next_offset: int, notes: list[str]
) -> Facts:
    rows = tuple(entries)
    advice = for_reader(
        ": check it, then record it again or retract it with revise_memo.", shell=".", editor="."
    )
    stale = [_STALE + advice] if any(entry.state for entry in rows) else []
    return Facts(facts=rows, total=total, next_offset=next_offset, notes=(*notes, *stale))
