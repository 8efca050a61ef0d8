"""The definitions that must keep one name: overloads, overrides, accessors and the like."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.impact.dispatch import ancestors, descendants
from codecairn.analysis.keys import same_key
from codecairn.facts.edges import STORED
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    HIDDEN,
    INHERITS,
    LOCAL,
    OVERRIDES,
    PRIVATE,
    STATIC,
    Detail,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.languages.naming import Naming
from codecairn.languages.packs.namings import NAMINGS, USUAL
from codecairn.languages.rules import Rules
from codecairn.resolve.spaces import rules_of


class Family(NamedTuple):
    #: The one that was asked for comes first.
    symbols: list[Symbol]
    #: The name that they share, without any sigil.
    name: str
    rules: Rules

    @property
    def naming(self) -> Naming:
        return naming_of(self.rules)

    @property
    def ids(self) -> set[int]:
        return {symbol.id for symbol in self.symbols}


def family_of(graph: Graph, symbol: Symbol) -> Family:
    """A constructor that is called as its type is stands for that type."""
    rules = rules_of(graph.files[symbol.file])
    naming = naming_of(rules)
    name = naming.stem(symbol.name)
    if (owner := owner_of(graph, symbol)) and owner.name == name and _is_constructor(symbol):
        symbol = owner
    others = namesakes(graph, name, naming)
    others = [s for s in others if rules_of(graph.files[s.file]).family == rules.family]
    heirs = Heirs(graph)
    found = [symbol]
    for current in found:
        tied = [
            *(s for s in others if s not in found and _are_tied(graph, heirs, current, s)),
            *_linked_with(graph, current),
        ]
        found += [s for s in dict.fromkeys(tied) if s not in found and naming.stem(s.name) == name]
    return Family(found, name, rules)


def naming_of(rules: Rules) -> Naming:
    return NAMINGS.get(rules.family, USUAL)


def namesakes(graph: Graph, name: str, naming: Naming) -> list[Symbol]:
    """The visible symbols that have a name, with any sigil."""
    spellings = [name, *(sigil * count + name for sigil in naming.sigils for count in (1, 2))]
    spellings += [f"{name}="] * naming.has_accessors
    found = (symbol for spelling in spellings for symbol in graph.named(spelling))
    return sorted(found, key=lambda symbol: (symbol.file, symbol.index))


def owner_of(graph: Graph, symbol: Symbol) -> Symbol | None:
    """The type that it is a member of, also where it is written outside that type."""
    parent = graph.parent(symbol)
    if parent is None or parent.kind != "extension":
        return parent if parent and is_type(parent) else None
    extended = detail_of(graph, parent).type
    return next(iter(graph.inspect(parent.file).symbols(extended)), None)


def is_member(graph: Graph, symbol: Symbol) -> bool:
    """Of a type or of an object."""
    parent = graph.parent(symbol)
    if parent is None or not parent.index:
        return False
    if parent.kind in CALLABLE_KINDS or (parent.kind == "module" and not is_type(parent)):
        return symbol.kind in ("method", "field", "property")
    return True


class Heirs:
    """The types that have a member: its owner, and those that extend or implement the owner."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[Symbol, set[Symbol]] = {}

    def of(self, member: Symbol) -> set[Symbol]:
        if member not in self._known:
            owner = owner_of(self._graph, member)
            self._known[member] = self._below(owner) if owner else set()
        return self._known[member]

    def _below(self, owner: Symbol) -> set[Symbol]:
        graph = self._graph
        parts = [owner] if owner.flags & LOCAL else [*filter(is_type, graph.namesakes(owner))]
        found = _with_descendants(graph, [owner, *parts])
        if owner.kind != "interface" or not rules_of(graph.files[owner.file]).structural:
            return found
        # A type may have some of an interface's methods itself, and get the rest from a base.
        methods = (m for face in found if face.kind == "interface" for m in graph.members(face))
        edges = (e for method in methods for e in graph.incoming(method) if e.kind == OVERRIDES)
        owners = {owner_of(graph, graph.symbol(edge.source)) for edge in edges}
        return found | _with_descendants(graph, filter(None, owners))


def share_a_scope(graph: Graph, heirs: Heirs, one: Symbol, other: Symbol) -> bool:
    """Whether some scope or type has both, so that one name could not tell them apart."""
    rules = rules_of(graph.files[one.file])
    if rules.separate_names and (one.kind in CALLABLE_KINDS) != (other.kind in CALLABLE_KINDS):
        return False
    owners = owner_of(graph, one), owner_of(graph, other)
    in_classes = all(owner and owner.kind == "class" for owner in owners)
    if rules.separate_statics and in_classes and (one.flags ^ other.flags) & STATIC:
        return False
    parents = graph.parent(one), graph.parent(other)
    if parents[0] is parents[1]:
        return True
    if (one.flags | other.flags) & LOCAL and not any(owners):
        return False
    if not all(owners):
        return one.space == other.space
    if rules.impls or (rules.overloads and (one.flags | other.flags) & (PRIVATE | STATIC)):
        # Each trait's block has names of its own.
        blocks = [p for p in parents if p and p.kind == "extension"]
        return owners[0] is owners[1] and not any(detail_of(graph, b).bases for b in blocks)
    if is_type(one) or is_type(other):
        return one.space == other.space
    return not heirs.of(one).isdisjoint(heirs.of(other))


def detail_of(graph: Graph, symbol: Symbol) -> Detail:
    return graph.files[symbol.file].body.details[symbol.index]


def _are_tied(graph: Graph, heirs: Heirs, one: Symbol, other: Symbol) -> bool:
    if is_type(one) and _is_constructor(other):
        return owner_of(graph, other) is one
    if _is_constructor(one):
        return False
    has_accessors = naming_of(rules_of(graph.files[one.file])).has_accessors
    return (one.name == other.name or has_accessors) and share_a_scope(graph, heirs, one, other)


def _is_constructor(symbol: Symbol) -> bool:
    return symbol.kind == "constructor" or symbol.name.startswith("~")


def _linked_with(graph: Graph, symbol: Symbol) -> Iterator[Symbol]:
    """Those that it overrides or is overridden by, and those that one use may mean as well."""
    if not is_type(symbol):
        yield from (*ancestors(graph, symbol), *descendants(graph, symbol))
    yield from same_key(graph, symbol)
    for edge in graph.incoming(symbol):
        if edge.kind == INHERITS:
            # A type that embeds another has a field of that name.
            heir = graph.symbol(edge.source)
            inside = (s for s in graph.files[heir.file].symbols if s.parent == heir.index)
            yield from (s for s in inside if s.kind == "field" and s.flags & HIDDEN)
    sites: dict[str, set[int]] = {}
    for edge in graph.incoming(symbol):
        if edge.site >= 0 and edge.via != STORED:
            sites.setdefault(graph.symbol(edge.source).file, set()).add(edge.site)
    for path, numbers in sites.items():
        for edge in graph.files[path].resolution.edges:
            if edge.site in numbers and edge.via != STORED:
                yield graph.symbol(edge.target)


def _with_descendants(graph: Graph, types: Iterable[Symbol]) -> set[Symbol]:
    return {heir for each in set(types) for heir in (each, *descendants(graph, each))}
