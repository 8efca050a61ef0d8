"""Who uses a definition, directly and through others, and how risky that makes a change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from codecairn.analysis.clients import clients_in
from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.analysis.impact.dispatch import Lineage, ancestors, descendants, reachable
from codecairn.analysis.impact.paths import path_mentions
from codecairn.analysis.keys import same_key
from codecairn.analysis.mentions.finding import Mentions, is_distinctive, mentions_of
from codecairn.analysis.mentions.kinds import KINDS
from codecairn.analysis.roles import in_test_module, in_tests, is_component, is_template
from codecairn.base.cancellation import checkpoint
from codecairn.base.wording import counted
from codecairn.facts.edges import EXACT, FLOWED, OVERRIDE, POSSIBLE, Edge
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    CALLS,
    HIDDEN,
    IMPORTS,
    INHERITS,
    LOCAL,
    REFERS,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

Level = Literal["low", "medium", "high"]

#: Direct callers are one step away. Indirect ones are followed this far.
DEEPEST = 3
#: The search for indirect callers stops once it has this many.
MOST_INDIRECT = 500

_MEDIUM, _HIGH = 4, 11
#: Receivers' types are worked out for this many calls of a base's method; more stay `possible`.
_MOST_TYPED = 12
_MOST_READ = 40
_REMEMBERED = 16
_POSITION = attrgetter("file", "line", "column")


class Risk(NamedTuple):
    level: Level
    reasons: tuple[str, ...]


class Split(NamedTuple):
    """Symbols in source, and in tests. A hot symbol's users are nearly all tests."""

    source: list[Symbol]
    tests: list[Symbol]

    @classmethod
    def of(cls, graph: Graph, symbols: Iterable[Symbol]) -> "Split":
        files, split = graph.files, cls([], [])
        for symbol in symbols:
            split[files[symbol.file].is_test or in_test_module(symbol)].append(symbol)
        return split

    @property
    def total(self) -> int:
        return len(self.source) + len(self.tests)

    def first(self, count: int) -> list[Symbol]:
        """Source before tests, then by path and position."""
        found = nsmallest(count, self.source, key=_POSITION)
        return found + nsmallest(count - len(found), self.tests, key=_POSITION)


class Callers(Struct, frozen=True):
    """The direct uses of one definition. Each edge is a different site."""

    symbol: Symbol
    #: Calls, reads, and places where a function is passed as a value. Imports, for a file.
    edges: list[Edge]
    #: Where a type is named without being called.
    references: list[Edge]
    #: The symbols around all those sites, by id.
    sources: dict[int, Symbol]
    #: The same, parted by whether they are among tests.
    split: Split
    #: By path, the sites that call this name on something unknown.
    unresolved: dict[str, list[int]]
    #: Where a definition is imported. These count towards nothing.
    imports: list[Edge]

    @property
    def total(self) -> int:
        return len(self.edges)

    @property
    def total_unresolved(self) -> int:
        return sum(map(len, self.unresolved.values()))


class Reach(Struct, frozen=True):
    """All that a change to one definition may disturb."""

    callers: Callers
    #: The callers of callers, then theirs: an item for each step, with no symbol twice.
    indirect: list[Split]
    #: Its subtypes, or the methods that override it.
    below: Split
    #: The routes and commands that it handles.
    entries: list[EntryPoint]
    #: As a quick search finds them.
    mentions: Mentions
    risk: Risk
    #: There may be more indirect callers or subtypes than were counted.
    capped: bool

    @property
    def total_indirect(self) -> int:
        return sum(step.total for step in self.indirect)


def callers_of(graph: Graph, symbol: Symbol) -> Callers:
    references: list[Edge] = []
    if symbol.kind == "route":
        edges: list[Edge] = []  # a handler written in place, which only requests reach
    elif not symbol.index:
        edges = _importers(graph, symbol)
    elif is_type(symbol):
        edges = _once([e for e in graph.incoming(symbol) if e.kind == CALLS])
        references = _once([e for e in graph.incoming(symbol) if e.kind == REFERS])
    else:
        edges = _once(
            [e for s in _accessors(graph, symbol) for e in graph.incoming(s) if e.kind <= REFERS]
        )
        if dispatched := _dispatched(graph, symbol):
            edges = list({(e.source, e.site): e for e in (*dispatched, *edges)}.values())
    edges += clients_in(graph).edges_to(symbol)
    ids = {edge.source for group in (edges, references) for edge in group}
    sources = dict(zip(ids, map(graph.symbol, ids), strict=True))
    split = Split.of(graph, sources.values())
    imports = _once([e for e in graph.incoming(symbol) if e.kind == IMPORTS and symbol.index])
    unresolved = _unlinked(graph, _unresolved(graph, symbol), edges)
    return Callers(symbol, edges, references, sources, split, unresolved, imports)


def mentions_beside(graph: Graph, callers: Callers, *, thorough: bool = False) -> Mentions:
    """Where the name is written, apart from the lines that these callers account for."""
    symbol = callers.symbol
    overrides = [] if is_type(symbol) else descendants(graph, symbol, MOST_INDIRECT)
    inherits = [e for e in graph.incoming(symbol) if e.kind == INHERITS]
    edges = chain(callers.edges, callers.references, callers.imports, inherits)
    listed: dict[str, set[int]] = defaultdict(set)
    for edge in edges:
        listed[graph.symbol(edge.source).file].add(edge.line)
    for other in (*overrides, *_accessors(graph, symbol)):
        listed[other.file].add(other.line)
    named = mentions_of(graph, symbol, listed, _kin(graph, symbol), thorough=thorough)
    for mention in named.found:
        listed[mention.source.path].add(mention.place.line)
    paths = path_mentions(graph, clients_in(graph).handled_by(symbol), listed)
    ranked = sorted(paths, key=lambda mention: KINDS.index(mention.kind))
    return named._replace(found=sorted([*ranked, *named.found], key=lambda m: not m.is_likely))


def reach_of(graph: Graph, symbol: Symbol) -> Reach:
    """Do not change what it returns: paging and hovering ask again, and get the same one."""
    recent = derived(graph, _Recent).reaches(graph)
    reach = recent.pop(symbol) if symbol in recent else _reach(graph, symbol)
    recent[symbol] = reach
    if len(recent) > _REMEMBERED:
        del recent[next(iter(recent))]
    return reach


def first_sites(callers: Callers, edges: Sequence[Edge], count: int) -> list[Edge]:
    """Some of these callers' edges: source before tests, and there sure before possible."""

    def position(edge: Edge) -> tuple[str, int, int]:
        return callers.sources[edge.source].file, edge.line, edge.column

    in_source = {symbol.id for symbol in callers.split.source}
    own = [edge for edge in edges if edge.source in in_source]
    found = nsmallest(count, own, key=lambda e: (e.confidence == POSSIBLE, position(e)))
    if len(found) < count:
        # Each of these has a site, so the first sites are in the files of the first of them.
        tests = callers.split.tests
        if callers.references:
            having = {edge.source for edge in edges}
            tests = [symbol for symbol in tests if symbol.id in having]
        last = max(nsmallest(count, (symbol.file for symbol in tests)), default="")
        early = {symbol.id for symbol in tests if symbol.file <= last}
        found += nsmallest(count - len(found), (e for e in edges if e.source in early), position)
    return found


def risk_level(affected: int) -> Level:
    return "high" if affected >= _HIGH else "medium" if affected >= _MEDIUM else "low"


class _Recent(Derived):
    is_fleeting = True

    def __init__(self, graph: Graph) -> None:
        self._reaches: dict[Symbol, Reach] = {}
        self._version = graph.texts.version

    def reaches(self, graph: Graph) -> dict[Symbol, Reach]:
        if self._version != graph.texts.version:
            self._reaches, self._version = {}, graph.texts.version
        return self._reaches


def _reach(graph: Graph, symbol: Symbol) -> Reach:
    callers = callers_of(graph, symbol)
    indirect, capped = _indirect(graph, callers)
    below = Split.of(graph, descendants(graph, symbol, MOST_INDIRECT))
    capped = capped or below.total > MOST_INDIRECT
    entries, mentions = entries_of(graph, symbol), mentions_beside(graph, callers)
    risk = _risk(graph, callers, indirect, below, len(entries), mentions)
    return Reach(callers, indirect, below, entries, mentions, risk, capped)


def entries_of(graph: Graph, symbol: Symbol) -> list[EntryPoint]:
    """The routes and commands whose handler is a definition, or the class around it."""
    parent = graph.parent(symbol)
    own = {symbol.id, parent.id} if parent and is_type(parent) else {symbol.id}
    return [
        entry
        for entry in entry_points(graph)
        if entry.handler and entry.handler.id in own and entry.kind != "main"
        if entry.handler.spans(symbol.line)
    ]


def _accessors(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """A property's getter and setter are used by one name, and links lead to the first."""
    if symbol.kind != "property":
        return same_key(graph, symbol)
    return [other for other in graph.namesakes(symbol) if other.kind == "property"] or [symbol]


def _kin(graph: Graph, symbol: Symbol) -> set[int]:
    """The fields of its name in the types above and below its own, which no edge ties to it."""
    owner = graph.parent(symbol)
    fields = [s for s in graph.named(symbol.name) if s.kind in VALUE_KINDS and s is not symbol]
    if owner is None or not is_type(owner) or not fields:
        return set()
    related = {owner, *ancestors(graph, owner), *descendants(graph, owner, MOST_INDIRECT)}
    return {field.id for field in fields if graph.parent(field) in related}


def _once(edges: list[Edge]) -> list[Edge]:
    """One edge for each site. A site's edges to one target follow one another."""
    later = [
        e for before, e in pairwise(edges) if e.site != before.site or e.source != before.source
    ]
    return edges[:1] + later


def _importers(graph: Graph, top: Symbol) -> list[Edge]:
    """The first import, in each other file, of this one or of something in it.

    A template is used wherever it is rendered, and a component wherever its tag is.
    """
    symbols = graph.files[top.file].symbols
    own = {symbol.id for symbol in symbols}
    imports = (e for s in symbols for e in graph.incoming(s) if e.kind == IMPORTS)
    latest_first = sorted((e for e in imports if e.source not in own), key=lambda e: -e.line)
    shown = [s for s in symbols if s.qualified == "default" and is_component(graph.files[top.file])]
    renderings = [edge for s in (top, *shown) for edge in graph.incoming(s) if edge.kind == REFERS]
    return [*{graph.symbol(edge.source).file: edge for edge in latest_first}.values(), *renderings]


def _dispatched(graph: Graph, method: Symbol) -> list[Edge]:
    """The uses of the methods that this one overrides, which may reach it."""
    edges = [
        e for base in ancestors(graph, method) for e in graph.incoming(base) if e.kind <= REFERS
    ]
    by_type = len(edges) <= _MOST_TYPED
    return [
        Edge(e.kind, e.source, method.id, e.line, e.column, e.site, POSSIBLE, OVERRIDE, e.bound)
        for e in edges
        if (
            reachable(graph, e, [method], by_type=by_type)
            if len(edges) <= _MOST_READ
            # An override that names its base's method is nearly always passing the call upward.
            else graph.symbol(e.source).name != method.name
        )
    ]


def _unresolved(graph: Graph, symbol: Symbol) -> dict[str, list[int]]:
    if symbol.flags & HIDDEN:
        return {}
    parent = graph.parent(symbol)
    name = parent.name if parent and symbol.kind == "constructor" else symbol.name
    sites, files = graph.unresolved(name), graph.files
    if symbol.flags & LOCAL and parent and not is_type(parent):
        return {path: sites[path] for path in sites if path == symbol.file}
    family = rules_of(files[symbol.file]).family
    return {path: sites[path] for path in sites if rules_of(files[path]).family == family}


def _unlinked(graph: Graph, sites: dict[str, list[int]], edges: list[Edge]) -> dict[str, list[int]]:
    """A call on a type that only flows in stays unresolved too. It is listed once, as a caller."""
    linked = {(graph.symbol(e.source).file, e.site) for e in edges if e.via in (FLOWED, OVERRIDE)}
    left = ((path, [n for n in sites[path] if (path, n) not in linked]) for path in sites)
    return {path: numbers for path, numbers in left if numbers} if linked else sites


def _indirect(graph: Graph, callers: Callers) -> tuple[list[Split], bool]:
    lineage, incoming = derived(graph, Lineage), graph.incoming
    seen = {callers.symbol.id, *callers.sources}
    steps = [callers.split]
    room = MOST_INDIRECT
    while len(steps) < DEEPEST and room >= 0:
        found: set[int] = set()
        source, tests = steps[-1]
        # Source comes first, so that it is the tests that the cap leaves out.
        for symbol in chain(sorted(source, key=_POSITION), _used(graph, tests)):
            checkpoint()
            ids = {e.source for e in incoming(symbol) if e.kind <= REFERS}
            if symbol.kind == "method" and not graph.files[symbol.file].is_test:
                for base in lineage.above(graph, symbol):
                    calls = {e.source for e in incoming(base) if e.kind == CALLS} - seen
                    ids.update(i for i in calls if graph.symbol(i).name != symbol.name)
            found |= ids - seen
            if len(found) > room:
                break
        seen |= found
        room -= len(found)
        steps.append(Split.of(graph, map(graph.symbol, found)))
    return steps[1:], room < 0


def _used(graph: Graph, symbols: list[Symbol]) -> Iterator[Symbol]:
    yield from sorted(filter(graph.incoming, symbols), key=_POSITION)


def _risk(
    graph: Graph,
    callers: Callers,
    indirect: list[Split],
    below: Split,
    entries: int,
    mentions: Mentions,
) -> Risk:
    """Tests make a change safer, so they count only for a definition that is itself among them."""
    symbol = callers.symbol
    of_test = in_tests(graph, symbol)

    def counting(split: Split) -> list[Symbol]:
        return split.source + split.tests if of_test else split.source

    sources = {s.id: s.file for s in counting(callers.split) if s is not symbol}
    sites = [
        e for group in (callers.edges, callers.references) for e in group if e.source in sources
    ]
    further = sum(len(counting(step)) for step in indirect)
    heirs = len(counting(below))
    is_used = symbol.index or is_template(graph, symbol)
    noun = "call site" if symbol.kind in CALLABLE_KINDS else "use" if is_used else "import"
    outside = "" if of_test else " outside tests"
    reasons = [f"no {noun}s{outside}"]
    if sites:
        reasons = [
            f"{counted(len(sites), noun)} in {counted(len({*sources.values()}), 'file')}{outside}"
        ]
    if unsure := sum(edge.confidence != EXACT for edge in sites):
        reasons[0] += f", {unsure:,} not exact"
    if entries:
        reasons.append(f"it handles {counted(entries, 'route or command', 'routes or commands')}")
    if likely := mentions.likely:
        reasons.append(f"{counted(likely, 'likely use')} that no link explains")
    if further:
        reasons.append(counted(further, "indirect caller"))
    if heirs:
        reasons.append(counted(heirs, "subtype" if is_type(symbol) else "override"))
    if callers.unresolved and symbol.kind not in VALUE_KINDS:
        reasons.append(counted(callers.total_unresolved, "unresolved call") + " of this name")
    affected = len(sites) + further + heirs + entries + likely
    is_unsure = likely or (callers.unresolved and is_distinctive(symbol.name))
    return Risk(risk_level(max(affected, _MEDIUM) if is_unsure else affected), tuple(reasons))
