"""The calls of a record's generated constructor that lack a field which it has come to require."""

from collections.abc import Iterator

from codecairn.facts import expressions as op
from codecairn.facts.edges import STORED, Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, COMPONENT, REQUIRED, Symbol
from codecairn.index.graph import Graph
from codecairn.resolve.tables import rules_of

_MOST_HEIRS = 200


def calls_lacking_fields(graph: Graph, old: File) -> Iterator[tuple[Edge, Symbol]]:
    """Each such call, with the field."""
    new = graph.files.get(old.path)
    before = {symbol.qualified: symbol.flags for symbol in old.symbols}
    for field in new.symbols if new else ():
        if field.flags & REQUIRED and not before.get(field.qualified, 0) & REQUIRED:
            owner = graph.files[old.path].symbols[field.parent]
            if owner.qualified in before and _is_record(graph, owner):
                for record in (owner, *graph.descendants(owner)[:_MOST_HEIRS]):
                    yield from ((edge, field) for edge in _lacking(graph, record, field))


def _is_record(graph: Graph, owner: Symbol) -> bool:
    file, inspection = graph.files[owner.file], graph.inspect(owner.file)
    marks = [inspection.spelling(mark) for mark in file.body.details[owner.index].decorators]
    bases = [base for base in inspection.ancestry(owner) if isinstance(base, str)]
    return rules_of(file).is_record([*marks, *bases])


def _lacking(graph: Graph, record: Symbol, field: Symbol) -> Iterator[Edge]:
    lineage = (*reversed(graph.ancestors(record)), record)
    members = [member for owner in lineage for member in graph.children(owner)]
    # A subclass's field replaces its base's, and keeps that one's position.
    last = {m.name: m for m in members if m.flags & COMPONENT or m.name == field.name}
    if last.get(field.name) is not field:
        return
    position = [*last].index(field.name)
    for edge in graph.incoming(record):
        if edge.kind != CALLS or edge.via == STORED or edge.site < 0:
            continue
        file = graph.files[graph.symbol(edge.source).file]
        call = file.body.terms[file.body.sites[edge.site].expr]
        if isinstance(call, op.Call | op.New) and not {"*", "**", field.name} & {*call.keywords}:
            given = call.keywords.count("") if call.keywords else len(call.arguments)
            callees = (graph.symbol(e.target) for e in file.resolution.edges if e.site == edge.site)
            if given <= position and not any(s.kind in CALLABLE_KINDS for s in callees):
                yield edge
