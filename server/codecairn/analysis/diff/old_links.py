"""The edges that files' old versions would give, and their present ones do not.

Only a lost name can leave a use dangling. The files that may have used it without naming it are
resolved whole, and of the others only the sites that spell it. The graph's edges are not touched.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from codecairn.analysis.diff.lost_names import Sought, is_data, leading_keys, lost_symbols
from codecairn.analysis.diff.spellings import Spellings, folded
from codecairn.analysis.mentions.meanings import named_by
from codecairn.base.cancellation import checkpoint
from codecairn.facts.edges import Edge
from codecairn.facts.expressions import UNKNOWN, Parameter
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, OVERRIDES, Site, Symbol
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.index.supposition import Supposition
from codecairn.resolve.inspection import Inspection

#: Where a bare name is sought once nothing in its file defines it, such as a script's globals.
_LAST_RESORT = re.compile(r"^<\w+>\.")


class Route(NamedTuple):
    """How a site names its target: enough to know it again after edits around it."""

    spelling: str
    imports: frozenset[int]  # what its first name is imported as


class OldLink(NamedTuple):
    """An edge of the old graph, in terms that outlast it."""

    site: Site  # made up, for an edge that no site shows
    edge: Edge
    target: Symbol
    #: The top-level definition around the target.
    outermost: int
    #: As an import of the target spelt it, in a language of packages.
    full_name: str
    is_data: bool
    route: Route | None  # in a file that was itself put back


class OldLinks(NamedTuple):
    links: list[OldLink]
    #: The files that were too many to resolve whole, so a use without the name may be missing.
    skimmed: list[str]


def old_links(index: Index, graph: Graph, olds: Iterable[File], most_lines: int) -> OldLinks:
    """Call it inside a question. Files of `most_lines` in all are resolved whole."""
    lost = {old: lost_symbols(old, graph.files.get(old.path)) for old in olds}
    lost = {old: gone for old, gone in lost.items() if any(not s.flags & ASSIGNED for s in gone)}
    if not lost:
        return OldLinks([], [])
    put_back = {old.path for old in lost}
    with index.supposition() as before:
        changed = {old: before.put(old) for old in lost}
        sought, leading = Sought(), set[int]()
        for old, gone in lost.items():
            sought.add(old, before.present(old.path), gone)
            leading |= leading_keys(old, gone, changed[old], before.inspect(old.path))
        suspects = before.readers_of(leading)
        found = dict(_whole_edges(before, suspects, most_lines))
        skimmed = sorted(suspects - found.keys())
        readers = before.readers_of(set().union(*changed.values()))
        if readers != found.keys():
            found = _spelt_edges(before, sorted(readers), sought) | found
        links = [
            _link(before, before.files[path], edge, is_put_back=path in put_back)
            for path in sorted(found)
            if found[path] and (now := before.present(path))
            for edge in _not_in(now, found[path])
            if edge.source not in sought.ids or _is_own_use(before, edge, sought.ids)
        ]
    return OldLinks(list({_sameness(link): link for link in links}.values()), skimmed)


def likeness(site: Site, owner: int) -> Hashable:
    return site.kind, site.name, owner, site.slot, site.before


def route_of(inspection: Inspection, file: File, site: Site) -> Route:
    expr = site.call or named_by(file, site)
    spelling = _LAST_RESORT.sub("", inspection.spelling(expr))
    if type(file.body.terms[expr]) is Parameter:
        spelling = f"parameter {spelling}"
    first = spelling.partition(".")[0]
    return Route(spelling, frozenset(_imports_in(file).get(first, ())))


def _whole_edges(
    before: Supposition, paths: set[str], most_lines: int
) -> Iterator[tuple[str, list[Edge]]]:
    """Of as many files as there is room for. One that was deleted has no uses left to break."""
    lines = {p: now.symbols[0].end_line if (now := before.present(p)) else 0 for p in paths}
    for path in sorted(paths, key=lambda path: (lines[path], path)):
        checkpoint()
        if (most_lines := most_lines - lines[path]) < 0:
            return
        yield path, before.edges_of(path) if before.present(path) else []


def _spelt_edges(before: Supposition, paths: list[str], sought: Sought) -> dict[str, list[Edge]]:
    """Each round may find aliases of what is gone, and the next then looks for those."""
    gone, own = sought.ids, sought.names
    texts = {path: folded(before.files[path].text) for path in paths}
    found: dict[str, list[Edge]] = {path: [] for path in paths}
    done: dict[str, set[int]] = {path: set() for path in paths}
    while own:
        aliases = Spellings()
        for path in paths:
            checkpoint()
            file = before.files[path]
            sites = own.sites_in(file) if own.are_in(texts[path]) else set()
            if own is sought.names:
                sites |= _member_sites(before, file, texts[path], sought)
            # A site in a definition that is itself gone has no present counterpart.
            owners = ((n, file.symbols[file.body.sites[n].owner]) for n in sites - done[path])
            if sites := {number for number, owner in owners if owner.id not in gone}:
                edges = before.edges_at(path, sorted(sites))
                # A lost import leaves its target in place, and only the edge is gone.
                if edges and ((now := before.present(path)) is None or _not_in(now, edges)):
                    aliases.add(file, own.aliases_in(file))
                found[path] += edges
                done[path] |= sites
        own = aliases
    return found


def _member_sites(before: Supposition, file: File, text: bytes, sought: Sought) -> set[int]:
    """A member of a type that is gone matters only where nothing has taken its place."""
    sites = sought.removed.sites_in(file) if sought.removed.are_in(text) else set()
    if sought.renamed.are_in(text) and before.has_read(file.path, sought.renamed_keys):
        sites |= sought.renamed.sites_in(file)
    return sites.difference([edge.site for edge in file.resolution.edges]) if sites else sites


def _not_in(now: File, edges: list[Edge]) -> list[Edge]:
    sources = {edge.source for edge in edges}
    kept = {(e.source, e.target) for e in now.resolution.edges if e.source in sources}
    return [e for e in edges if e.kind != OVERRIDES and (e.source, e.target) not in kept]


def _is_own_use(before: Supposition, edge: Edge, gone: set[int]) -> bool:
    """Whether a lost definition used its own name, which it may still do under a new one."""
    user, target = before.symbol(edge.source), before.symbol(edge.target)
    is_inside = user.file == target.file and target.spans(user.line) and target.id in gone
    return is_inside and before.files[target.file].symbols[target.parent].id not in gone


def _link(before: Supposition, file: File, edge: Edge, *, is_put_back: bool) -> OldLink:
    target = before.symbol(edge.target)
    if edge.site < 0:
        site = Site(edge.kind, UNKNOWN, target.name, edge.line, edge.column, 0)
    else:
        site = file.body.sites[edge.site]
    home, outermost = before.files[target.file], target
    while outermost.parent > 0:
        outermost = home.symbols[outermost.parent]
    route = route_of(before.inspect(file.path), file, site) if is_put_back else None
    full_name = f"{home.package}.{target.qualified}"
    return OldLink(site, edge, target, outermost.id, full_name, is_data(home, target), route)


def _sameness(link: OldLink) -> Hashable:
    """In a changed file, a link stands for every site like its own, so one of them is enough."""
    edge = link.edge
    place = likeness(link.site, edge.source) if link.route else (edge.source, edge.site)
    return place, link.route, edge.target, edge.kind, edge.via, edge.confidence, edge.access


@lru_cache(maxsize=4)
def _imports_in(file: File) -> dict[str, list[int]]:
    """The shapes of its imports, by name."""
    found: dict[str, list[int]] = {}
    for symbol in file.symbols:
        if symbol.kind == "import":
            found.setdefault(symbol.name, []).append(symbol.shape)
    return found
