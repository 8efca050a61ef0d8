"""What a rename changes beyond the code: a column, a JSON field, a setting, a route."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codecairn.analysis.entrypoints import entry_points
from codecairn.analysis.impact.callers import entries_of
from codecairn.analysis.rename.family import Family, owner_of
from codecairn.analysis.roles import in_tests
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol, is_type
from codecairn.frameworks.exposure import EXPOSURES, SETTING
from codecairn.index.graph import Graph

_MOST_NAMED = 3


class Entry(NamedTuple):
    """A route or a command, in terms that a rename leaves as they are."""

    kind: str
    name: str
    label: str
    #: The line of what handles it, or 0.
    handler: int


def outer_changes(graph: Graph, family: Family, new: str) -> Iterator[str]:
    for symbol in family.symbols:
        for change in exposures_of(graph, family, symbol):
            yield f"Outside the code, this renames {change}."
    first = family.symbols[0]
    was_test, is_test = (name.lower().startswith("test") for name in (first.name, new))
    if was_test and not is_test and in_tests(graph, first):
        yield "The test runner may no longer find it, as its name will not begin with `test`."


def handles_entries(graph: Graph, family: Family) -> bool:
    members = (m for s in family.symbols if is_type(s) for m in graph.children(s))
    return any(entries_of(graph, symbol) for symbol in (*family.symbols, *members))


def entries_in(graph: Graph) -> set[Entry]:
    found = entry_points(graph)
    return {Entry(e.kind, e.name, e.label, e.handler.line if e.handler else 0) for e in found}


def entry_changes(before: set[Entry], after: set[Entry]) -> Iterator[str]:
    gone, come = sorted(before - after), sorted(after - before)
    for old in gone[:_MOST_NAMED]:
        kept = [new for new in come if (new.kind, new.handler) == (old.kind, old.handler)]
        new = min(kept, key=lambda new: new.name != old.name, default=None)
        if new is None:
            yield f"The {old.kind} {old.name} finds its handler by the old name, and will lose it."
        elif new.name == old.name:
            yield f"The {old.kind} {old.name} changes its name from `{old.label}` to `{new.label}`."
        else:
            yield f"Outside the code, the {old.kind} {old.name} becomes {new.name}."
    if len(gone) > _MOST_NAMED:
        yield f"{len(gone) - _MOST_NAMED:,} more routes or commands change likewise."


def exposures_of(graph: Graph, family: Family, symbol: Symbol) -> Iterator[str]:
    if symbol.kind == "setting":
        yield SETTING
        return
    of = "type" if is_type(symbol) else "function" if symbol.kind in CALLABLE_KINDS else "field"
    text = graph.files[symbol.file].text
    lines = text.split("\n")[symbol.start_line - 1 : symbol.end_line]
    whole = "\n".join(lines)
    own = whole if of == "field" else "\n".join(lines[: symbol.line - symbol.start_line + 1])
    owner = symbol if of == "type" else owner_of(graph, symbol)
    heirs = graph.descendants(owner) if owner and of == "field" else []
    around = "\n".join(_description(graph, each) for each in (owner, *heirs))
    for each in EXPOSURES:
        if (each.family, each.of) == (family.rules.family, of):
            searches = ((each.owner, around), (each.own, own), (each.file, text))
            is_pinned = each.unless and re.search(each.unless, whole if of == "type" else own)
            if not is_pinned and all(re.search(*search) for search in searches):
                yield each.changes


def _description(graph: Graph, owner: Symbol | None) -> str:
    """The libraries' types that a type extends, and the lines that head it."""
    if owner is None:
        return ""
    bases = [base for base in graph.inspect(owner.file).ancestry(owner) if isinstance(base, str)]
    lines = graph.files[owner.file].text.split("\n")
    # A structural language says it in the tags of the type's fields.
    last = owner.end_line if owner.kind == "struct" else owner.line
    return "\n".join([*bases, *lines[owner.start_line - 1 : last]])
