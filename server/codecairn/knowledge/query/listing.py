"""Repos, modules and their facts, over the sources and the open project together."""

from collections import Counter
from collections.abc import Sequence

from codecairn.knowledge.store.queries import Shelf
from codecairn.knowledge.values import EntryRow, Filter, ModuleRow, RepoRow


def list_repos(shelves: Sequence[Shelf]) -> list[RepoRow]:
    modules: Counter[str] = Counter()
    entries: Counter[str] = Counter()
    for (repo, _), count in _entry_counts(shelves, "").items():
        modules[repo] += 1
        entries[repo] += count
    # The last stays: a written summary over a generated one, then the newer.
    ranked = sorted(summary for shelf in shelves for summary in shelf.summaries())
    summaries = {repo: text for repo, _, _, text in ranked}
    return [
        RepoRow(
            repo=repo, modules=modules[repo], facts=entries[repo], summary=summaries.get(repo, "")
        )
        for repo in sorted(modules)
    ]


def list_modules(shelves: Sequence[Shelf], repo: str) -> list[ModuleRow]:
    return [
        ModuleRow(module_id=module_id, repo=repo, fact_count=count)
        for (repo, module_id), count in sorted(_entry_counts(shelves, repo).items())
    ]


def module_entries(shelves: Sequence[Shelf], module_id: str, wanted: Filter) -> list[EntryRow]:
    """By category, then surest first. A folder's path will do for its `SCAN:` module."""
    for spelling in (module_id, scan_module_id(module_id)):
        entries = [entry for shelf in shelves for entry in shelf.module_entries(spelling, wanted)]
        if entries:
            return sorted(entries, key=lambda entry: (entry.category, -entry.confidence))
    return []


def recent_entries(shelves: Sequence[Shelf], wanted: Filter, count: int) -> list[EntryRow]:
    ranked = [row for shelf in shelves for row in shelf.recent_entries(wanted, count)]
    return [row.entry for row in sorted(ranked, key=lambda row: row.order)[:count]]


def scan_module_id(folder: str) -> str:
    path = folder.strip().removeprefix("SCAN:").replace("\\", "/").removeprefix("./").strip("/")
    return f"SCAN:{path or '.'}"


def _entry_counts(shelves: Sequence[Shelf], repo: str) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for shelf in shelves:
        for name, module_id, count in shelf.modules(repo):
            counts[name, module_id] += count
    return counts
