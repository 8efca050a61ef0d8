"""What an edited file can keep from its earlier version's resolution.

This applies only while no key that the earlier version read has changed. A site then has the
edges that it had, if its line, its expression and the symbol around it are the same.

There is one more input. An answer that was cut short by a cycle is kept for the rest of the file,
so a site may depend on which sites entered cycles before it. Its mark includes theirs.
"""

from collections.abc import Hashable, Sequence

from codecairn.facts import expressions as op
from codecairn.facts.edges import Edge, Resolution
from codecairn.facts.files import File
from codecairn.facts.symbols import Site, Symbol
from codecairn.languages.registry import pack_for
from codecairn.resolve.fingerprints import fingerprints

#: In `Resolution.tangled`, for the edges that no site shows.
IMPLIED = -1
#: In `Resolution.tangled`, if the order of evaluation mattered in a way that marks do not hold.
EVERYWHERE = -2

_NO_EDGES: Sequence[Edge] = ()
#: A site's edges, at their earlier place, and whether its meaning is known.
Kept = tuple[Sequence[Edge], bool]


def is_comparable(old: File, new: File) -> bool:
    """Whether the two agree in all that the resolver reads of its own file without a key."""
    if (old.language, old.package) != (new.language, new.package):
        return False
    if pack_for(new.language).is_template or EVERYWHERE in old.resolution.tangled:
        return False
    was = {symbol.key: (symbol.flags, symbol.space) for symbol in old.symbols}
    return all(was.get(s.key, now := (s.flags, s.space)) == now for s in new.symbols)


class Earlier:
    """Ask it about the new version's sites in order, and then about its symbols."""

    def __init__(self, old: File, new: File) -> None:
        resolution, marks = old.resolution, _Marks(old)
        self.reads = resolution.reads
        self._marks = _Marks(new)
        self._sites = _kept_sites(old, marks)
        self._implied: dict[Hashable, list[Edge]] = {}
        if IMPLIED not in resolution.tangled:
            self._implied = _kept_symbols(old.symbols, resolution, marks)

    def of_site(self, site: Site) -> Kept | None:
        return self._sites.get(self._marks.of_site(site))

    def of_symbol(self, symbol: Symbol) -> Sequence[Edge] | None:
        return self._implied.get(self._marks.of_symbol(symbol))

    def note_tangled(self, site: Site | None) -> None:
        """A cycle has been entered from this site, or from a symbol."""
        self._marks.note_tangled(site)


class _Marks:
    """Equal marks have equal edges."""

    def __init__(self, file: File) -> None:
        self._plain = fingerprints(file).plain
        self._symbols = file.symbols
        self._lines = file.text.split("\n")
        self._cycles = 0

    def of_site(self, site: Site) -> Hashable:
        plain = self._plain
        try:
            terms = plain[site.expr], plain[site.call], plain[site.outer]
            place = self._lines[site.line - 1], site.column, self._symbols[site.owner].key
        except LookupError:
            return object()
        return terms, place, site.kind, site.name, site.access, site.slot, site.before, self._cycles

    def of_symbol(self, symbol: Symbol) -> Hashable:
        return symbol.key, symbol.shape, self._cycles

    def note_tangled(self, site: Site | None) -> None:
        mark = self.of_site(site) if site else None
        # What has no mark is like nothing in the other version.
        self._cycles = hash(mark if type(mark) is tuple else (id(self), self._cycles))


def _kept_sites(old: File, marks: _Marks) -> dict[Hashable, Kept]:
    resolution, body = old.resolution, old.body
    edges: dict[int, list[Edge]] = {}
    for edge in resolution.edges:
        edges.setdefault(edge.site, []).append(edge)
    unresolved = {number for numbers in resolution.unresolved.values() for number in numbers}
    # A key's edge takes the place of others at its position, so what is left there is not whole.
    keyed = {at for at, term in enumerate(body.terms) if isinstance(term, (op.Key, op.Implied))}
    replaced = {(site.line, site.column) for site in body.sites if site.expr in keyed}
    tangled, kept = set(resolution.tangled), {}
    for number, site in enumerate(body.sites):
        if number in tangled:
            marks.note_tangled(site)
        elif not replaced or (site.line, site.column) not in replaced:
            kept[marks.of_site(site)] = edges.get(number, _NO_EDGES), number not in unresolved
    return kept


def _kept_symbols(
    symbols: Sequence[Symbol], resolution: Resolution, marks: _Marks
) -> dict[Hashable, list[Edge]]:
    edges: dict[int, list[Edge]] = {symbol.id: [] for symbol in symbols}
    for edge in resolution.edges:
        if edge.site == IMPLIED:
            edges[edge.source].append(edge)
    return {marks.of_symbol(symbol): edges[symbol.id] for symbol in symbols}
