"""Where a parameter has the name of a field: as the field itself, or as something else."""

import re

from codecairn.analysis.mentions.occurrences import Occurrence
from codecairn.analysis.rename.family import Family, detail_of, owner_of
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import VALUE_KINDS, Symbol, is_type
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

_DECLARES_FIELD = re.compile(rb"\b(?:private|protected|public|readonly|val|var)\b[^,(;{]*$")


def declaring_constructors(graph: Graph, family: Family) -> list[Symbol]:
    """Those in which a parameter declares one of the fields, as `private total` does."""
    found = []
    for field in family.symbols:
        if field.kind not in VALUE_KINDS or (owner := owner_of(graph, field)) is None:
            continue
        line = graph.files[field.file].text.split("\n")[field.line - 1].encode()
        if _DECLARES_FIELD.search(line[: field.column]):
            found += [
                constructor
                for constructor in _constructors(graph, owner)
                if constructor.spans(field.line)
                if _takes(graph, constructor, family.name)
            ]
    return found


def functions_taking(graph: Graph, file: File, keyword: Occurrence) -> list[Symbol]:
    """The functions with a parameter that takes this keyword argument."""
    sites = (s for s in file.body.sites if (s.line, s.column) == (keyword.line, keyword.column))
    site = next(sites, None)
    call = file.body.terms[site.call] if site and not site.slot else None
    if not isinstance(call, op.Call | op.New):
        return []
    called = graph.inspect(file.path).symbols(call.callee)
    called += [c for symbol in called if is_type(symbol) for c in _constructors(graph, symbol)]
    return [function for function in called if _takes(graph, function, keyword.written.decode())]


def _constructors(graph: Graph, owner: Symbol) -> list[Symbol]:
    return list(filter(rules_of(graph.files[owner.file]).is_constructor, graph.children(owner)))


def _takes(graph: Graph, function: Symbol, name: str) -> bool:
    return any(p.name.lstrip("$") == name for p in detail_of(graph, function).parameters or ())
