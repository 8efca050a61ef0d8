"""From a symbol to the nodes that define it."""

from collections.abc import Iterator

from codecairn.facts.symbols import Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.kit.sources import Source, Sources
from codecairn.frameworks.kit.values import Call


def definition_of(source: Source, symbol: Symbol) -> Node | None:
    """Its function or class. A handler that is written in place is known by its lines."""
    if symbol.kind == "route":
        functions = source.syntax.of_kind(Kind.FUNCTION)
        lines = symbol.line, symbol.end_line
        return next((node for node in functions if (node.line, node.end_line) == lines), None)
    holder = source.syntax.at(symbol.line, symbol.column).parent if symbol.index else None
    while holder is not None and holder.kind == Kind.MEMBER:  # as in `class Admin::Users`
        holder = holder.parent
    if holder is not None and holder.kind in (Kind.ASSIGNMENT, Kind.PAIR):
        holder = holder.child("value")
    return holder if holder and holder.kind in (Kind.FUNCTION, Kind.CLASS) else None


def owner_of(sources: Sources, symbol: Symbol) -> Symbol | None:
    """The class that it is, or is a member of."""
    if is_type(symbol) or symbol.parent <= 0:
        return symbol if is_type(symbol) else None
    parent = sources[symbol.file].file.symbols[symbol.parent]
    return parent if is_type(parent) else None


def class_calls(source: Source, owner: Symbol) -> Iterator[Call]:
    """The calls that stand directly in a class's body, as `has_many :posts` does."""
    definition = definition_of(source, owner)
    for body in definition.all("body") if definition else ():
        yield from (source.call(node) for node in body.children if node.kind == Kind.CALL)
