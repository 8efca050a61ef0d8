"""Which repo uses which: stated edges, and those that follow from who publishes a package."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from codecairn.ecosystems.registry import normal_name
from codecairn.knowledge.store.queries import Shelf
from codecairn.knowledge.values import Package, RepoEdge, Requirement
from codecairn.languages.registry import packs

_AZURE_REPO = re.compile(r"/_git/([^/]+?)(?:\.git)?(?:/|$)")


def repo_edges(shelves: Sequence[Shelf], repo: str = "", direction: str = "both") -> list[RepoEdge]:
    """One hop from `repo`, or every edge, sorted by both repos."""
    packages = [package for shelf in shelves for package in shelf.packages()]
    asker = repo if direction == "outgoing" else ""
    needs = [need for shelf in shelves for need in shelf.requirements(asker)]
    stated = [edge for shelf in shelves for edge in shelf.edges()]
    edges = {
        RepoEdge(edge.from_repo, edge.to_repo, edge.manifest, edge.raw_import, edge.relation)
        for edge in (*stated, *link_requirements(needs, packages))
        if not repo
        or (edge.from_repo == repo and direction != "incoming")
        or (edge.to_repo == repo and direction != "outgoing")
    }
    return sorted(edge for edge in edges if edge.from_repo != edge.to_repo)


def link_requirements(
    needs: Iterable[Requirement], packages: Iterable[Package], prefixes: Mapping[str, str] = {}
) -> Iterator[RepoEdge]:
    """`prefixes` maps the start of a name to a repo that has no knowledge file to say so."""
    publishers: dict[tuple[str, str], set[str]] = {}
    for package in packages:
        key = package.ecosystem, normal_name(package.ecosystem, package.name)
        publishers.setdefault(key, set()).add(package.repo)
    longest_first = sorted(prefixes, key=len, reverse=True)
    for need in needs:
        repos = _publishers_of(need, publishers)
        if not repos and (prefix := next(filter(need.name.startswith, longest_first), "")):
            repos = {prefixes[prefix]}
        if not repos and (found := _AZURE_REPO.search(need.name)):
            repos = {found[1]}
        if need.repo not in repos:
            for repo in repos:
                yield RepoEdge(need.repo, repo, need.manifest, need.name, generated=True)


def _publishers_of(need: Requirement, publishers: Mapping[tuple[str, str], set[str]]) -> set[str]:
    name = normal_name(need.ecosystem, need.name)
    separator = _separators().get(need.ecosystem) if need.manifest == "source" else None
    while name:
        if found := publishers.get((need.ecosystem, name)):
            return found
        name = name.rpartition(separator)[0] if separator else ""
    return set()


@cache
def _separators() -> dict[str, str]:
    """By the ecosystem that a file states, what follows a package's name in a longer import."""
    conventions = (pack.conventions for pack in packs().values())
    return {each.ecosystem: each.separator for each in conventions if each.separator}
