"""Repos, modules and their facts, over the sources and the open project together."""

from collections import Counter
from collections.abc import Sequence

from codecairn.knowledge.store.queries import Filter, Shelf
from codecairn.knowledge.values import FactRow, ModuleRow, RepoRow


def list_repos(shelves: Sequence[Shelf]) -> list[RepoRow]:
    modules: Counter[str] = Counter()
    facts: Counter[str] = Counter()
    for (repo, _), count in _fact_counts(shelves, "").items():
        modules[repo] += 1
        facts[repo] += count
    # The last stays: a written summary over a generated one, then the newer.
    ranked = sorted(summary for shelf in shelves for summary in shelf.summaries())
    summaries = {repo: text for repo, _, _, text in ranked}
    return [
        RepoRow(
            repo=repo, modules=modules[repo], facts=facts[repo], summary=summaries.get(repo, "")
        )
        for repo in sorted(modules)
    ]


def list_modules(shelves: Sequence[Shelf], repo: str) -> list[ModuleRow]:
    return [
        ModuleRow(module_id=module_id, repo=repo, fact_count=count)
        for (repo, module_id), count in sorted(_fact_counts(shelves, repo).items())
    ]


def module_facts(shelves: Sequence[Shelf], module_id: str, wanted: Filter) -> list[FactRow]:
    """By category, then surest first. A folder's path will do for its `SCAN:` module."""
    for spelling in (module_id, scan_module_id(module_id)):
        facts = [fact for shelf in shelves for fact in shelf.module_facts(spelling, wanted)]
        if facts:
            return sorted(facts, key=lambda fact: (fact.category, -fact.confidence))
    return []


def recent_facts(shelves: Sequence[Shelf], wanted: Filter, count: int) -> list[FactRow]:
    ranked = [row for shelf in shelves for row in shelf.recent_facts(wanted, count)]
    return [row.fact for row in sorted(ranked, key=lambda row: row.order)[:count]]


def scan_module_id(folder: str) -> str:
    path = folder.strip().removeprefix("SCAN:").replace("\\", "/").removeprefix("./").strip("/")
    return f"SCAN:{path or '.'}"


def _fact_counts(shelves: Sequence[Shelf], repo: str) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for shelf in shelves:
        for name, module_id, count in shelf.modules(repo):
            counts[name, module_id] += count
    return counts
