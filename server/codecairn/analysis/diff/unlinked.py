"""The present sites that stand where an old link stood, and reach nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from codecairn.analysis.diff.lost_names import lost_symbols
from codecairn.analysis.diff.old_links import OldLink, likeness, route_of
from codecairn.analysis.keys import is_only_used
from codecairn.facts.edges import Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import Site, Symbol
from codecairn.index.graph import Graph


class Unlinked:
    """Each file is gone through once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._edges: dict[str, dict[int, list[Edge]]] = {}
        self._alike: dict[str, dict[Hashable, list[int]]] = {}
        self._new_users: dict[str, dict[str, set[int]]] = {}

    def standing_for(self, link: OldLink, owner: Symbol) -> Iterator[Site]:
        file = self._graph.files[owner.file]
        if link.route is None:
            if self._is_unlinked(file, link.edge.site):
                yield link.site
            return
        for number in self._sites_like(file).get(likeness(link.site, owner.index), ()):
            if self._is_unlinked(file, number):
                site = file.body.sites[number]
                route = route_of(self._graph.inspect(file.path), file, site)
                if route.spelling == link.route.spelling and route.imports <= link.route.imports:
                    yield site

    def new_users(self, old: File, name: str) -> list[Symbol]:
        """The definitions that a file has gained, and that use a name."""
        if old.path not in self._new_users:
            file, users = self._graph.files[old.path], defaultdict[str, set[int]](set)
            gained = {symbol.index for symbol in lost_symbols(file, old)}
            for site in file.body.sites:
                if site.owner in gained:
                    users[site.name].add(site.owner)
            self._new_users[old.path] = users
        symbols = self._graph.files[old.path].symbols
        return [symbols[index] for index in sorted(self._new_users[old.path][name])]

    def _is_unlinked(self, file: File, number: int) -> bool:
        if file.path not in self._edges:
            by_site = self._edges[file.path] = {}
            for edge in file.resolution.edges:
                by_site.setdefault(edge.site, []).append(edge)
        edges = self._edges[file.path].get(number, ())
        return all(is_only_used(self._graph.symbol(edge.target)) for edge in edges)

    def _sites_like(self, file: File) -> dict[Hashable, list[int]]:
        if file.path not in self._alike:
            alike = self._alike[file.path] = {}
            for number, site in enumerate(file.body.sites):
                alike.setdefault(likeness(site, site.owner), []).append(number)
        return self._alike[file.path]
