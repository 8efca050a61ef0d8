"""What an edited file can keep from its earlier version's resolution.

This applies only while no key that the earlier version read has changed. A site then has the
edges that it had, if its line, its expression and the symbol around it are the same.

There is one more input. An answer that was cut short by a cycle is kept for the rest of the file,
so a site may depend on which sites entered cycles before it. Those must be the same too.
"""

from collections.abc import Hashable, Sequence
from itertools import groupby, repeat
from operator import attrgetter

from codecairn.facts import expressions as op
from codecairn.facts.edges import Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import Body, Symbol
from codecairn.languages.registry import pack_for
from codecairn.resolve.fingerprints import fingerprints

#: In `Resolution.tangled`, for the edges that no site shows.
IMPLIED = -1
#: In `Resolution.tangled`, if the order of evaluation mattered in some other way.
EVERYWHERE = -2

_KEYED = frozenset({op.Key, op.Implied})
_EXPRESSIONS = attrgetter("expr"), attrgetter("call"), attrgetter("outer")
_PLAIN_PARTS = attrgetter("kind", "name", "column", "access", "slot", "before")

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
        resolution = old.resolution
        self.reads = resolution.reads
        self._old_symbols = {symbol.key: symbol.shape for symbol in old.symbols}
        self._edges = {at: [*own] for at, own in groupby(resolution.edges, attrgetter("site"))}
        self._implied: dict[int, list[Edge]] = {}
        for edge in self._edges.get(IMPLIED, ()):
            self._implied.setdefault(edge.source, []).append(edge)
        self._unresolved = {at for numbers in resolution.unresolved.values() for at in numbers}
        marks = _marks(old)
        numbers = dict(zip(reversed(marks), reversed(range(len(marks))), strict=True))
        #: For each of the new sites, the number of an old one that is like it.
        self._like = [*map(numbers.get, _marks(new))]
        self._tangled = resolution.tangled
        #: How many of those have entered their cycles again, or None once another site has.
        self._entered: int | None = 0

    def of_site(self, number: int) -> Kept | None:
        if (at := self._like[number]) is None or self._entered is None:
            return None
        if self._tangled and (at in self._tangled or self._entered != self._tangled_before(at)):
            return None
        return self._edges.get(at, ()), at not in self._unresolved

    def of_symbol(self, symbol: Symbol) -> Sequence[Edge] | None:
        is_same = self._old_symbols.get(symbol.key) == symbol.shape
        if not is_same or self._entered != len(self._tangled) or IMPLIED in self._tangled:
            return None
        return self._implied.get(symbol.id, ())

    def note_tangled(self, number: int) -> None:
        """A cycle has been entered from this site, or with IMPLIED from a symbol."""
        if self._entered is not None:
            following = self._tangled[self._entered : self._entered + 1]
            is_as_before = number != IMPLIED and following == (self._like[number],)
            self._entered = self._entered + 1 if is_as_before else None

    def _tangled_before(self, at: int) -> int:
        return sum(IMPLIED < other < at for other in self._tangled)


def _marks(file: File) -> list[Hashable]:
    """Sites with equal marks have equal edges. A file has thousands, so `map` does the work."""
    body, numbers, unlike = fingerprints(file).body, fingerprints(file).plain, object()
    sites = body.sites
    lines = dict(enumerate(file.text.split("\n"), 1))
    keys = [symbol.key for symbol in file.symbols]
    terms = (map(numbers.get, map(part, sites), repeat(unlike)) for part in _EXPRESSIONS)
    texts = map(lines.get, map(attrgetter("line"), sites))
    owners = map(keys.__getitem__, map(attrgetter("owner"), sites))
    marks: list[Hashable] = [*zip(*terms, texts, owners, map(_PLAIN_PARTS, sites), strict=True)]
    for at in _beside_keys(body):
        marks[at] = unlike
    return marks


def _beside_keys(body: Body) -> list[int]:
    """A key's edge may take the place of another site's at its position, so they go together."""
    terms, sites = enumerate(body.terms), body.sites
    if not (keyed := {at for at, term in terms if type(term) in _KEYED}):
        return []
    places = {(site.line, site.column) for site in sites if site.expr in keyed}
    return [at for at, site in enumerate(sites) if (site.line, site.column) in places]
