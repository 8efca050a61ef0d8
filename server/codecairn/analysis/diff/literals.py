"""The struct and object literals that lack a field which their type has come to require."""

from collections.abc import Iterator
from typing import NamedTuple

from codecairn.analysis.diff.required import newly_required
from codecairn.analysis.diff.written_types import WrittenTypes
from codecairn.facts import expressions as op
from codecairn.facts.arguments import misfit
from codecairn.facts.edges import EXACT, LIKELY
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    BUILDS,
    COMPLETE,
    COMPONENT,
    HIDDEN,
    REQUIRED,
    Site,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

#: The terms of a type that is worked out from the call or the collection around its literal.
_INFERRED = (op.Expected, op.Element, op.Index, op.Call, op.Guess)


class Lack(NamedTuple):
    owner: Symbol  # around the site
    site: Site
    record: Symbol
    fields: list[Symbol]
    confidence: int


def literals_lacking_fields(graph: Graph, old: File) -> Iterator[Lack]:
    gained = {
        owner: fields
        for owner, fields in newly_required(graph, old).items()
        if not fields[0].flags & COMPONENT and not _has_twin(graph, owner)
    }
    if not gained:
        return
    new = graph.files[old.path]
    lost = {_own_name(s) for s in old.symbols if graph.find(s.id) is None and s.parent > 0}
    for file in _files_near(graph, list(gained)):
        for site in file.body.sites if rules_of(file) is rules_of(new) else ():
            if site.kind != BUILDS or type(given := file.body.terms[site.call]) is not op.Record:
                continue
            lineage = _built(graph, file, site)
            added = [f for part in lineage for f in _fields(graph, part, gained)]
            if not added or _is_completed(graph, file, site, lineage[0]):
                continue
            if given.names[:1] == ("0",):
                # A field that takes another's place leaves the count as it was.
                wanted = [s for s in new.symbols if s.parent == added[0].parent]
                is_short = len(given.names) < sum(bool(s.flags & REQUIRED) for s in wanted)
                lacking = added if is_short and lineage[0] in gained else []
            else:
                lacking = [field for field in added if _own_name(field) not in given.names]
                # One that still gives a field under its old name is reported there.
                known = {_own_name(s) for part in lineage for s in _members(graph, part)}
                lacking = lacking if (lost - known).isdisjoint(given.names) else []
            if lacking:
                is_inferred = isinstance(file.body.terms[site.expr], _INFERRED)
                owner = file.symbols[site.owner]
                yield Lack(owner, site, lineage[0], lacking, LIKELY if is_inferred else EXACT)


def _has_twin(graph: Graph, record: Symbol) -> bool:
    """Whether the build chooses between it and another definition, which may not have changed."""
    return rules_of(graph.files[record.file]).guesses_build and any(
        other is not record and other.space == record.space and other.kind == record.kind
        for other in graph.named(record.name)
    )


def _files_near(graph: Graph, records: list[Symbol]) -> list[File]:
    """Those that use the types, or use something which is declared with them."""
    types = [*records, *(heir for record in records for heir in graph.descendants(record))]
    seen, paths = set(types), {record.file for record in types}
    for record in types:
        members = graph.children(record)
        for user in {graph.symbol(e.source) for s in (record, *members) for e in graph.incoming(s)}:
            paths.add(user.file)
            holder = user if is_type(user) else graph.parent(user)
            if holder and holder not in seen and holder.kind in ("type", "interface", "struct"):
                seen.add(holder)
                types.append(holder)
            if user.index:
                paths.update(graph.symbol(edge.source).file for edge in graph.incoming(user))
    return [graph.files[path] for path in sorted(paths)]


def _built(graph: Graph, file: File, site: Site) -> list[Symbol]:
    """The one type or variant that a literal makes, then those whose fields it must also give."""
    if rules_of(file).strict_wrappers:
        return WrittenTypes(graph).lineage(file, site.expr)
    inspection = graph.inspect(file.path)
    if (named := inspection.definition(site.expr)) and named.kind == "variant":
        return [named]
    made = inspection.symbols(site.expr)
    return [made[0], *graph.ancestors(made[0])] if len(made) == 1 else []


def _fields(graph: Graph, part: Symbol, gained: dict[Symbol, list[Symbol]]) -> list[Symbol]:
    owner = graph.files[part.file].symbols[part.parent] if part.kind == "variant" else part
    members = _members(graph, part) if owner in gained else []
    return [field for field in gained.get(owner, ()) if field in members]


def _members(graph: Graph, part: Symbol) -> list[Symbol]:
    """A variant's fields are members of its enum, named as `Variant.field`."""
    symbols = graph.files[part.file].symbols
    if part.kind == "variant":
        prefix = f"{part.name}."
        return [s for s in symbols if s.parent == part.parent and s.name.startswith(prefix)]
    return [s for s in symbols if s.parent == part.index]


def _own_name(field: Symbol) -> str:
    return field.name.rpartition(".")[2] if field.flags & HIDDEN else field.name


def _is_completed(graph: Graph, file: File, site: Site, record: Symbol) -> bool:
    """Whether a constructor that fills every field may be the one that is called."""
    if not isinstance(call := file.body.terms[site.outer], op.Call | op.New):
        return False
    complete = (member for member in graph.members(record) if member.flags & COMPLETE)
    forms = (graph.files[s.file].body.details[s.index].parameters or () for s in complete)
    return not all(misfit(form, len(call.arguments), call.keywords) for form in forms)
