"""The knowledge base's answers: paged, and saying why when they are empty."""

from collections.abc import Iterable
from difflib import get_close_matches

from msgspec.structs import replace

from codecairn.base.paging import page
from codecairn.knowledge.query import listing
from codecairn.knowledge.query.impact import component_impact
from codecairn.knowledge.query.repos import repo_edges
from codecairn.knowledge.query.search import (
    MAX_BATCH,
    MAX_GROUPS,
    groups_of,
    search_group,
    without_repeats,
)
from codecairn.knowledge.store.queries import Filter
from codecairn.knowledge.values import (
    Components,
    FactRow,
    Facts,
    Modules,
    RepoEdgeRow,
    RepoEdges,
)
from codecairn.workspace.knowledge import Knowledge, consulting
from codecairn.workspace.session import Session

_STALE = (
    "A fact with `state` changed or gone was recorded about code that has since moved on: "
    "check it, then record it again or retract it with revise_memo."
)


def search(session: Session, query: str, wanted: Filter, limit: int, offset: int) -> Facts:
    groups = groups_of(query)
    with consulting(session, wanted.repo) as known:
        notes = known.notes + _unknown_repo(known, wanted.repo)
        if len(groups) == 1:
            found, total = search_group(known.shelves, groups[0], wanted, offset + limit + 1)
            facts, next_offset = page(found, limit, offset)
            missing = [] if total else groups
        else:
            batch = {
                g: search_group(known.shelves, g, wanted, limit)[0] for g in groups[:MAX_GROUPS]
            }
            found = without_repeats(fact for facts in batch.values() for fact in facts)
            facts, next_offset = page(found, MAX_BATCH, offset)
            total, missing = len(found), [group for group in batch if not batch[group]]
    if len(groups) > MAX_GROUPS:
        notes.append(f"Only the first {MAX_GROUPS} of {len(groups)} searches were run.")
    if missing:
        named = "; ".join(group[:60] for group in missing)
        notes.append(f"No fact matches: {named}. Try other keywords, or fewer filters.")
    if not groups:
        notes.append("The query has no word to search for.")
    return Facts(facts=facts, total=total, next_offset=next_offset, notes=_noting(facts, notes))


def module_facts(
    session: Session, module_id: str, wanted: Filter, limit: int, offset: int
) -> Facts:
    with consulting(session, wanted.repo) as known:
        notes = known.notes + _unknown_repo(known, wanted.repo)
        found = listing.module_facts(known.shelves, module_id, wanted)
        if not found:
            ids = {module for s in known.shelves for _, module, _ in s.modules(wanted.repo)}
            near = _near(listing.scan_module_id(module_id), ids)
            notes.append(f"No facts are in {module_id[:200]}.{near} list_modules gives the ids.")
    facts, next_offset = page(found, limit, offset)
    facts = tuple(replace(fact, timestamp="", triggered_by="") for fact in facts)
    return Facts(
        facts=facts, total=len(found), next_offset=next_offset, notes=_noting(facts, notes)
    )


def recent_changes(session: Session, wanted: Filter, limit: int, offset: int) -> Facts:
    with consulting(session, wanted.repo) as known:
        notes = known.notes + _unknown_repo(known, wanted.repo)
        found = listing.recent_facts(known.shelves, wanted, offset + limit + 1)
    facts, next_offset = page(found, limit, offset)
    return Facts(facts=facts, next_offset=next_offset, notes=_noting(facts, notes))


def impact(session: Session, name: str, section: str, limit: int, offset: int) -> Components:
    with consulting(session) as known:
        found = component_impact(known.shelves, name)
    notes = known.notes
    if not found.dependencies:
        why = "Rows for common libraries are hidden." if found.hidden else "Try a shorter name."
        notes.append(f"No dependency row matches {name[:200]}. {why}")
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


def modules(session: Session, repo: str, limit: int, offset: int) -> Modules:
    with consulting(session, repo) as known:
        notes = tuple(known.notes + _unknown_repo(known, repo))
        if repo:
            found = listing.list_modules(known.shelves, repo)
            rows, after = page(found, limit, offset)
            return Modules(modules=rows, total=len(found), next_offset=after, notes=notes)
        every = listing.list_repos(known.shelves)
    repos, after = page(every, limit, offset)
    return Modules(repos=repos, total=len(every), next_offset=after, notes=notes)


def repo_dependencies(
    session: Session, repo: str, direction: str, limit: int, offset: int
) -> RepoEdges:
    with consulting(session) as known:
        found = repo_edges(known.shelves, repo, direction)
        notes = known.notes + ([] if found else _unknown_repo(known, repo))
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
    return RepoEdges(
        dependencies=rows, total=len(found), next_offset=next_offset, notes=tuple(notes)
    )


def _unknown_repo(known: Knowledge, repo: str) -> list[str]:
    if not repo or any(shelf.has_repo(repo) for shelf in known.shelves):
        return []
    names = {name for shelf in known.shelves for name in shelf.repo_names()}
    return [f"No facts are about a repo named {repo}.{_near(repo, names)} list_modules names them."]


def _near(given: str, names: Iterable[str]) -> str:
    spelt = {name.lower(): name for name in names}
    near = [spelt[name] for name in get_close_matches(given.lower()[:200], spelt)]
    return f" Near: {', '.join(near)}." if near else ""


def _noting(facts: Iterable[FactRow], notes: list[str]) -> tuple[str, ...]:
    return (*notes, _STALE) if any(fact.state for fact in facts) else tuple(notes)
