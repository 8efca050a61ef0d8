"""Settings, translations and handed-over work, as the links that go by a key give them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codecairn.facts.edges import READ, WRITE, Edge, via_name
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import CALLS, HIDDEN, KEYED, REFERS, VALUE_KINDS, Symbol
from codecairn.frameworks.jobs import HANDED_OVER
from codecairn.frameworks.settings.python import DJANGO
from codecairn.frameworks.settings.spring import APP_SETTING, PROPERTY
from codecairn.index.graph import Graph
from codecairn.resolve.keyed import foremost

#: The kinds of symbol that stand for a key.
KEY_KINDS = ("setting", "translation")
#: The spaces whose keys an environment variable of a like name overrides.
_OVERRIDDEN = {key_space(PROPERTY.name), key_space(APP_SETTING.name)}


class Setting(NamedTuple):
    """A read's position leads to its default: see `frameworks.settings.environment`."""

    name: str
    #: What stands for it. Its signature holds its value, unless it is in a file of secrets.
    symbol: Symbol
    #: The variables and fields that hold it. Their signatures have its type and default.
    holders: list[Symbol]
    #: The sources of the reads are what it governs. Each edge's `via` tells the sort of setting.
    reads: list[Edge]
    writes: list[Edge]


class Handover(NamedTuple):
    kind: str  # "job", "signal", "event" or "command"
    producer: Symbol
    line: int  # in the producer's file
    consumer: Symbol


def settings_of(graph: Graph) -> Iterator[Setting]:
    """Each setting once, by name."""
    told: set[Symbol] = set()
    for name in graph.tables.names_in(key_space()):
        for symbol in keys_named(graph, name):
            if symbol.kind != "translation" and symbol not in told:
                told.update(same := same_key(graph, symbol))
                edges = [e for s in same for e in graph.incoming(s) if e.kind <= REFERS]
                holders = [s for s in same if s.kind in VALUE_KINDS]
                reads = [edge for edge in edges if edge.access != WRITE]
                yield Setting(name, symbol, holders, reads, [e for e in edges if e.access == WRITE])


def handovers_of(graph: Graph) -> Iterator[Handover]:
    for path in sorted(graph.files):
        for edge in graph.files[path].resolution.edges:
            if edge.kind == CALLS and edge.via and (kind := via_name(edge.via)) in HANDED_OVER:
                yield Handover(
                    kind, graph.symbol(edge.source), edge.line, graph.symbol(edge.target)
                )


def keys_named(graph: Graph, name: str) -> list[Symbol]:
    """For each space that has this key, the one symbol that its uses lead to."""
    spaces = defaultdict(list)
    for symbol in _keyed(graph, name):
        if symbol.kind in KEY_KINDS:
            spaces[symbol.space].append(symbol)
    return [_named(graph, foremost(spaces[space])) for space in sorted(spaces)]


def same_key(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """The symbols whose uses are all uses of one key, beginning with this one.

    In `TIMEOUT = env("APP_TIMEOUT")`, the variable and the environment's key are one setting.
    """
    found = [symbol]
    for current in found:
        if current.kind in KEY_KINDS or current.kind in VALUE_KINDS:
            found += [s for s in dict.fromkeys(_twins(graph, current)) if s not in found]
    return found


def is_only_used(symbol: Symbol) -> bool:
    """Whether it stands for a key that the project reads and does not define."""
    return symbol.flags & (KEYED | HIDDEN) == KEYED | HIDDEN and not symbol.parent


def _keyed(graph: Graph, name: str) -> Sequence[Symbol]:
    return graph.tables.members(key_space(), name)


def _named(graph: Graph, keyed: Symbol) -> Symbol:
    return graph.files[keyed.file].symbols[keyed.parent] if keyed.parent else keyed


def _twins(graph: Graph, symbol: Symbol) -> Iterator[Symbol]:
    keyed = [s for s in _keyed(graph, symbol.name) if s.kind in KEY_KINDS]
    spaces = {s.space for s in keyed if _named(graph, s) is symbol}
    # A name in capitals is one setting, however the code that reads it comes by it.
    is_shared = symbol.kind == "setting" and symbol.name.isupper()
    for other in keyed:
        if other.space in spaces or (is_shared and other.kind == "setting" and not other.parent):
            yield _named(graph, other)
    # Django's settings may be in any module.
    unset = [s for s in keyed if s.space == key_space(DJANGO.name)]
    if unset and all(map(is_only_used, unset)) and (is_shared or not symbol.parent):
        yield from unset
        yield from (s for s in graph.named(symbol.name) if s.kind in VALUE_KINDS and not s.parent)
    if spaces & _OVERRIDDEN:
        for variable in (re.sub(r"\W", "_", symbol.name).upper(), symbol.name.replace(":", "__")):
            yield from keys_named(graph, variable) if variable != symbol.name else ()
    if symbol.kind == "setting":
        readers = (graph.symbol(e.source) for e in graph.incoming(symbol) if e.access == READ)
        yield from (reader for reader in readers if _holds(reader, symbol))
    if symbol.kind != "translation":
        read = (graph.symbol(e.target) for e in graph.outgoing(symbol) if e.access == READ)
        yield from (key for key in read if key.kind == "setting" and _holds(symbol, key))


def _holds(reader: Symbol, key: Symbol) -> bool:
    """Whether a variable, field or key that reads a key is named after it."""
    if reader.kind not in VALUE_KINDS and reader.kind != "setting":
        return False
    own, other = (re.sub(r"[\W_]", "", s.name).lower() for s in (reader, key))
    return bool(own) and other.endswith(own)
