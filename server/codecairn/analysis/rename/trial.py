"""Tries edits in the graph before they are made, to see that they change no meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from codecairn.analysis.rename.edits import Edit, by_file, edited, is_by_convention, shifted
from codecairn.analysis.rename.family import Family, is_member, namesakes
from codecairn.analysis.rename.outside import Entry, entries_in
from codecairn.analysis.rename.places import Place, is_guessed, places_of
from codecairn.analysis.rename.refusals import ANOTHER_NAME, collision
from codecairn.base.errors import InvalidArgument, RenameRefused
from codecairn.facts.edges import Edge, via_name
from codecairn.facts.files import File
from codecairn.facts.spaces import private_space
from codecairn.facts.symbols import CALLABLE_KINDS, OVERRIDES, Symbol
from codecairn.index.graph import Graph

Position = tuple[str, int, int]


class Bench(NamedTuple):
    """What a trial needs of the index: its `parse_all` and its `supposing`."""

    parse: Callable[[Mapping[str, str]], dict[str, File]]
    supposing: Callable[[Mapping[str, File | None]], AbstractContextManager[Graph]]


class Trial(NamedTuple):
    graph: Graph
    bench: Bench
    family: Family
    new: str
    with_entries: bool


class Link(NamedTuple):
    """An edge that no written name accounts for, in terms that a rename leaves as they are."""

    path: str
    line: int
    via: str  # "" for an override
    target: tuple[str, int]


class Outcome(NamedTuple):
    #: The edits after which the word no longer leads to the definition.
    failed: list[Edit]
    #: Those of the places left as they were that still do.
    kept: list[Edit]
    lost: list[Link]
    #: The routes and commands, if the trial asks for them.
    entries: set[Entry]


def try_edits(trial: Trial, edits: list[Edit], left: Iterable[Edit] = ()) -> Outcome:
    """`left` are edits that are not made. Raises RenameRefused for a capture."""
    graph, bench, family, new, with_entries = trial
    planned = by_file(edits)
    files = bench.parse({path: edited(graph.files[path].text, e) for path, e in planned.items()})
    for path, file in files.items():
        if file.errors > graph.files[path].errors:
            raise InvalidArgument(f"With `{new}` in it, {path} would not parse", ANOTHER_NAME)

    def moved(edit: Edit, inside: int) -> Position:
        column = shifted(planned.get(edit.path, []), edit.line, edit.column)
        return edit.path, edit.line, column + inside

    made = {moved(edit, edit.name_at): edit for edit in edits}
    version = graph.version
    with bench.supposing(files):
        renamed = _renamed(graph, family, new, made)
        places = {(p.path, p.at.line, p.at.column): p for p in places_of(graph, renamed)}
        _check_captures(graph, renamed, places, made)
        linked = _linked(graph, renamed)
        failed = [
            edit
            for at, edit in made.items()
            if not (places[at].is_renamed if at in places else _is_among(at, edit, linked))
        ]
        kept = [edit for edit in left if _is_among(moved(edit, 0), edit, linked)]
        changed = graph.changed_since(version) or set(files)
        after = _links(graph, changed)
        entries = entries_in(graph) if with_entries else set()
    before = _links(graph, changed)
    for links, verb in ((after - before, "come to"), (before - after, "no longer")):
        if link := next((link for link in links if not link.via), None):
            raise RenameRefused(
                f"With `{new}`, the method at {link.path}:{link.line} would {verb} override or "
                f"implement the one at {link.target[0]}:{link.target[1]}",
                ANOTHER_NAME if verb == "come to" else "Rename that one instead.",
            )
    return Outcome(failed, kept, list(before - after), entries)


def link_of(graph: Graph, edge: Edge) -> Link | None:
    if edge.kind != OVERRIDES and (not is_by_convention(edge) or is_guessed(edge)):
        return None
    target, via = graph.symbol(edge.target), "" if edge.kind == OVERRIDES else via_name(edge.via)
    return Link(graph.symbol(edge.source).file, edge.line, via, (target.file, target.line))


def _renamed(graph: Graph, family: Family, new: str, made: Mapping[Position, Edit]) -> Family:
    """The family as the edited files define it."""
    was = {(symbol.file, symbol.line, symbol.kind) for symbol in family.symbols}
    keyed = (s for path in {s.file for s in family.symbols} for s in graph.files[path].symbols)
    named = [*namesakes(graph, new, family.naming), *(s for s in keyed if s.name == new)]
    symbols = [
        symbol
        for symbol in dict.fromkeys(named)
        if (symbol.file, symbol.line, symbol.kind) in was
        if any((symbol.file, symbol.line, symbol.column + opening) in made for opening in range(4))
    ]
    first = family.symbols[0]
    symbols.sort(key=lambda s: (s.file, s.line, s.kind) != (first.file, first.line, first.kind))
    if not symbols:
        raise RenameRefused(
            f"With `{new}`, {first.file}:{first.line} would no longer define a {first.kind}",
            ANOTHER_NAME,
        )
    return Family(symbols, new, family.rules)


def _check_captures(
    graph: Graph, family: Family, places: Mapping[Position, Place], made: Mapping[Position, Edit]
) -> None:
    new = family.name
    variables = {
        function
        for place in places.values()
        if place.verdict == "local"
        for function in _functions_around(graph, place)[-1:]
    }
    for at, place in places.items():
        where = f"{place.path}:{place.at.line}"
        if at not in made:
            if place.is_renamed and not place.is_guess:
                raise RenameRefused(
                    f"`{new}` at {where} means something else, and would be captured", ANOTHER_NAME
                )
            continue
        is_definition_of_member = place.verdict == "defines" and is_member(graph, family.symbols[0])
        if not place.is_bare or is_definition_of_member:
            continue
        if place.verdict == "local" or not variables.isdisjoint(_functions_around(graph, place)):
            raise RenameRefused(
                f"A variable or parameter called `{new}` would capture the use at {where}",
                ANOTHER_NAME,
            )
    for path in {path for path, _, _ in made}:
        _check_file_scope(graph, family, graph.files[path], made)


def _check_file_scope(
    graph: Graph, family: Family, file: File, made: Mapping[Position, Edit]
) -> None:
    """A renamed import or definition must not meet one that the file had."""
    spaces = (file.symbols[0].space, private_space(file.path))
    named = [s for s in file.symbols[1:] if s.name == family.name and s.space in spaces]
    lines = {line for path, line, _ in made if path == file.path}
    others = [s for s in named if s.line not in lines]
    if others and len(others) < len(named):
        raise collision(family.name, others[0])


def _functions_around(graph: Graph, place: Place) -> list[Symbol]:
    """The outermost first."""
    symbols, line = graph.files[place.path].symbols, place.at.line
    functions = (s for s in symbols if s.kind in CALLABLE_KINDS or s.kind == "property")
    return [s for s in functions if s.spans(line)]


def _linked(graph: Graph, family: Family) -> dict[tuple[str, int], list[int]]:
    """By line, the columns of the links to a family."""
    found: dict[tuple[str, int], list[int]] = {}
    for edge in (edge for symbol in family.symbols for edge in graph.incoming(symbol)):
        found.setdefault((graph.symbol(edge.source).file, edge.line), []).append(edge.column)
    return found


def _is_among(at: Position, edit: Edit, linked: Mapping[tuple[str, int], list[int]]) -> bool:
    inset = edit.column - edit.edge.column if edit.edge else 0
    return at[2] - inset in linked.get(at[:2], ())


def _links(graph: Graph, paths: Iterable[str]) -> Counter[Link]:
    edges = (edge for path in sorted(paths) for edge in graph.files[path].resolution.edges)
    return Counter(filter(None, (link_of(graph, edge) for edge in edges)))
