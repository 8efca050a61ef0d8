"""The calls of a record's generated constructor that lack a field which it has come to require."""

from collections.abc import Iterator

from codecairn.facts import expressions as op
from codecairn.facts.arguments import misfit
from codecairn.facts.edges import STORED, Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    CALLS,
    COMPLETE,
    COMPONENT,
    DECLARATION,
    REQUIRED,
    Parameter,
    Symbol,
)
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of


def newly_required(graph: Graph, old: File) -> dict[Symbol, list[Symbol]]:
    """The fields that each type which was there before has come to require."""
    new = graph.files.get(old.path)
    before = {symbol.qualified for symbol in old.symbols}
    required = {symbol.qualified for symbol in old.symbols if symbol.flags & REQUIRED}
    found: dict[Symbol, list[Symbol]] = {}
    for field in new.symbols if new else ():
        if field.flags & REQUIRED and field.qualified not in required:
            owner = graph.files[old.path].symbols[field.parent]
            if owner.qualified in before:
                found.setdefault(owner, []).append(field)
    return found


def calls_lacking_fields(graph: Graph, old: File) -> Iterator[tuple[Edge, Symbol]]:
    """Each such call, with the field."""
    for owner, fields in newly_required(graph, old).items():
        for field in fields:
            if field.flags & COMPONENT and _is_record(graph, owner):
                for record in (owner, *graph.descendants(owner)):
                    yield from ((edge, field) for edge in _lacking(graph, record, field))


def calls_unfit_for_generated(graph: Graph, old: File) -> Iterator[tuple[Edge, str]]:
    """Where an annotation writes a type's constructors: the calls that none fits now, and why."""
    new = graph.files.get(old.path)
    before, now = _constructors(old), _constructors(new) if new else {}
    for record, forms in now.items():
        was = next((f for owner, f in before.items() if owner.id == record.id), forms)
        is_generated = any(s.flags & COMPLETE and s.flags & DECLARATION for s in (*was, *forms))
        if not is_generated or [*was.values()] == [*forms.values()]:
            continue
        for edge in graph.incoming(record):
            if edge.kind != CALLS or edge.via == STORED or edge.site < 0:
                continue
            body = graph.files[graph.symbol(edge.source).file].body
            if isinstance(call := body.terms[body.sites[edge.site].expr], op.Call | op.New):
                given = (len(call.arguments), call.keywords)
                problems = [misfit(p, *given) for p in sorted(forms.values(), key=len)]
                if all(problems) and not all(misfit(p, *given) for p in was.values()):
                    yield edge, problems[-1]


def _constructors(file: File) -> dict[Symbol, dict[Symbol, tuple[Parameter, ...]]]:
    """By type, the parameters of each."""
    found: dict[Symbol, dict[Symbol, tuple[Parameter, ...]]] = {}
    for symbol in file.symbols:
        if symbol.kind == "constructor":
            taken = file.body.details[symbol.index].parameters or ()
            found.setdefault(file.symbols[symbol.parent], {})[symbol] = taken
    return found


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
    # A private field may be passed without its underscore.
    enough = {"*", "**", field.name, field.name.lstrip("_")}
    for edge in graph.incoming(record):
        if edge.kind != CALLS or edge.via == STORED or edge.site < 0:
            continue
        file = graph.files[graph.symbol(edge.source).file]
        call = file.body.terms[file.body.sites[edge.site].expr]
        if isinstance(call, op.Call | op.New) and enough.isdisjoint(call.keywords):
            given = call.keywords.count("") if call.keywords else len(call.arguments)
            callees = (graph.symbol(e.target) for e in file.resolution.edges if e.site == edge.site)
            if given <= position and not any(s.kind in CALLABLE_KINDS for s in callees):
                yield edge
