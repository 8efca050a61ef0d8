"""What a rename changes beyond the code: a column, a JSON field, a setting, a route."""

import re
from collections.abc import Iterator

from codecairn.analysis.entrypoints import entry_points
from codecairn.analysis.impact.callers import entries_of
from codecairn.analysis.rename.family import Family, owner_of
from codecairn.analysis.roles import in_tests
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol, is_type
from codecairn.frameworks.exposure import EXPOSURES, SETTING
from codecairn.index.graph import Graph

_MOST_NAMED = 3

#: The kind of each route and command, its path or words, its label, and whether it has a handler.
Entries = set[tuple[str, str, str, bool]]


def outer_changes(graph: Graph, family: Family, new: str) -> Iterator[str]:
    for symbol in family.symbols:
        for change in _exposures(graph, family, symbol):
            yield f"Outside the code, this renames {change}."
    first = family.symbols[0]
    was_test, is_test = (name.lower().startswith("test") for name in (first.name, new))
    if was_test and not is_test and in_tests(graph, first):
        yield "The test runner may no longer find it, as its name will not begin with `test`."


def reflections(graph: Graph, family: Family) -> Iterator[tuple[str, int]]:
    """The lines where a type, or a base of it, asks for the name of its own class."""
    pattern = family.naming.own_type_name
    types = filter(is_type, family.symbols) if pattern else ()
    for each in dict.fromkeys(t for own in types for t in (own, *graph.ancestors(own))):
        lines = graph.files[each.file].text.split("\n")
        for number in range(each.start_line, min(each.end_line, len(lines)) + 1):
            if re.search(pattern, lines[number - 1]):
                yield each.file, number


def handles_entries(graph: Graph, family: Family) -> bool:
    members = (m for s in family.symbols if is_type(s) for m in graph.children(s))
    return any(entries_of(graph, symbol) for symbol in (*family.symbols, *members))


def entries_in(graph: Graph) -> Entries:
    return {(e.kind, e.name, e.label, e.handler is not None) for e in entry_points(graph)}


def entry_changes(before: Entries, after: Entries) -> Iterator[str]:
    gone, come = sorted(before - after), sorted(after - before)
    for kind, name, label, _ in gone[:_MOST_NAMED]:
        same = next((entry for entry in come if entry[:2] == (kind, name)), None)
        if same and same[3]:
            yield f"The {kind} {name} changes its name from `{label}` to `{same[2]}`."
        elif same or len(come) != len(gone):
            yield f"The {kind} {name} finds its handler by the old name, and will lose it."
        else:
            other = come[[entry[1] for entry in gone].index(name)][1]
            yield f"Outside the code, the {kind} {name} becomes {other}."
    if len(gone) > _MOST_NAMED:
        yield f"{len(gone) - _MOST_NAMED:,} more routes or commands change likewise."


def _exposures(graph: Graph, family: Family, symbol: Symbol) -> Iterator[str]:
    if symbol.kind == "setting":
        yield SETTING
        return
    of = "type" if is_type(symbol) else "function" if symbol.kind in CALLABLE_KINDS else "field"
    text = graph.files[symbol.file].text
    lines = text.split("\n")[symbol.start_line - 1 : symbol.end_line]
    whole = "\n".join(lines)
    own = whole if of == "field" else "\n".join(lines[: symbol.line - symbol.start_line + 1])
    around = _description(graph, symbol if of == "type" else owner_of(graph, symbol))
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
