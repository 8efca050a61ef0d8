"""The questions that the knowledge base answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from codecairn.knowledge.query import listing
from codecairn.knowledge.query.impact import Impact, component_impact
from codecairn.knowledge.query.repos import repo_edges
from codecairn.knowledge.query.search import Found, search
from codecairn.knowledge.store.queries import Shelf
from codecairn.knowledge.values import EntryRow, Filter, ModuleRow, RepoEdge, RepoRow


@dataclass(frozen=True)
class Snapshot:
    """The sources and the open project at one moment."""

    shelves: list[Shelf]
    #: What is missing from it or out of date, and why.
    notes: list[str]

    def search(self, query: str, wanted: Filter, count: int) -> Found:
        return search(self.shelves, query, wanted, count)

    def module_entries(self, module_id: str, wanted: Filter) -> list[EntryRow]:
        return listing.module_entries(self.shelves, module_id, wanted)

    def recent_entries(self, wanted: Filter, count: int) -> list[EntryRow]:
        return listing.recent_entries(self.shelves, wanted, count)

    def impact(self, component: str) -> Impact:
        return component_impact(self.shelves, component)

    def repos(self) -> list[RepoRow]:
        return listing.list_repos(self.shelves)

    def modules(self, repo: str) -> list[ModuleRow]:
        return listing.list_modules(self.shelves, repo)

    def repo_edges(self, repo: str, direction: str) -> list[RepoEdge]:
        return repo_edges(self.shelves, repo, direction)

    def has_repo(self, repo: str) -> bool:
        return any(shelf.has_repo(repo) for shelf in self.shelves)

    def repos_like(self, repo: str) -> list[str]:
        return _near(repo, (name for shelf in self.shelves for name in shelf.repo_names()))

    def modules_like(self, module_id: str, repo: str) -> list[str]:
        ids = (module for shelf in self.shelves for _, module, _ in shelf.modules(repo))
        return _near(listing.scan_module_id(module_id), ids)


def _near(given: str, names: Iterable[str]) -> list[str]:
    spelt = {name.lower(): name for name in names}
    return [spelt[name] for name in get_close_matches(given.lower()[:200], spelt)]
