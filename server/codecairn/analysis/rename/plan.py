"""The plan of one rename."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.impact.callers import entries_of
from codecairn.analysis.mentions.finding import Mention, Subject, in_order
from codecairn.analysis.mentions.kinds import LIVE_KINDS
from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.analysis.mentions.rows import unsearched_notes
from codecairn.analysis.rename import outside, refusals
from codecairn.analysis.rename.attributes import spelt_out
from codecairn.analysis.rename.edits import Edit, edit_at, is_by_convention, respellings
from codecairn.analysis.rename.family import Family, family_of
from codecairn.analysis.rename.indirect import indirect_uses
from codecairn.analysis.rename.places import Place, is_guessed, places_of
from codecairn.analysis.rename.trial import Bench, Link, Outcome, Trial, link_of, try_edits
from codecairn.base.errors import RenameRefused
from codecairn.base.wording import counted
from codecairn.base.words import split_words
from codecairn.facts.edges import Edge
from codecairn.facts.symbols import HIDDEN, Symbol, is_type
from codecairn.index.graph import Graph

_MOST_NAMED = 3
_IN_SENTENCE = re.compile(rb"(?:[A-Za-z,]+ ){2}$")


class Plan(NamedTuple):
    family: Family
    #: The new name, without any sigil.
    name: str
    #: In reading order.
    edits: list[Edit]
    #: The new paths of the files that must be called as their type is.
    moves: dict[str, str]
    #: What is left alone, likeliest first.
    mentions: list[Mention]
    notes: list[str]


def plan_rename(graph: Graph, bench: Bench, symbol: Symbol, new_name: str) -> Plan:
    """Raises RenameRefused, or InvalidArgument for a name that the language does not allow."""
    refusals.check_renamable(graph, symbol)
    family = family_of(graph, symbol)
    new = refusals.checked_name(graph, family, new_name)
    places = list(places_of(graph, family))
    renamed = [place for place in places if place.is_renamed]
    _check_written(family, renamed)
    is_used = any(place.verdict == "uses" for place in renamed)
    is_used = is_used or any(e.handler is s for s in family.symbols for e in entries_of(graph, s))
    unseen = refusals.check_not_a_librarys(graph, family, is_used)
    refusals.check_collisions(graph, family, new)
    refusals.check_visibility(family, new, renamed)

    entries = outside.entries_in(graph) if outside.handles_entries(graph, family) else None
    tried, outcome = _settled(Trial(graph, bench, family, new, entries is not None), renamed)
    lost = _broken(graph, family, new, tried, outcome.lost)
    made = {edit[:3] for edit in tried}
    left = [p for p in places if p.verdict == "unknown" and (p.path, *p.at[1:3]) not in made]
    unnamed = [*(link[:2] for link in lost), *indirect_uses(graph, family, tried)]
    mentions = [*map(_mention, left), *_whole_lines(graph, unnamed)]
    subject = Subject(family.symbols[0], graph.files[family.symbols[0].file])
    moves = _moves(family, new)
    notes = [
        *outside.outer_changes(graph, family, new),
        *(outside.entry_changes(entries, outcome.entries) if entries else ()),
        *_lost_notes(lost),
        *_file_notes(family, moves),
        *(f"It may override a member of {base}, which is not indexed." for base in unseen[:1]),
        *unsearched_notes(graph),
    ]
    tried.sort(key=lambda edit: edit[:3])
    return Plan(family, new, tried, moves, in_order(subject, mentions), list(dict.fromkeys(notes)))


def _settled(trial: Trial, places: list[Place]) -> tuple[list[Edit], Outcome]:
    """The edits that keep the most links, and what comes of them."""
    graph, family, new = trial.graph, trial.family, trial.new
    uses = (edge for symbol in family.symbols for edge in graph.incoming(symbol))
    uses = (edge for edge in uses if not is_guessed(edge))
    found = {edit[:3]: edit for edit in respellings(graph, uses, family.name, new)}
    found |= {edit[:3]: edit for edit in (edit_at(place, new) for place in places)}
    edits = [spelt_out(graph, family, edit) for edit in found.values()]
    outcome = try_edits(trial, edits)
    if failed := set(outcome.failed):
        # The word may be a variable's or a key's own name, which only leads to the definition.
        kept = set(try_edits(trial, [e for e in edits if e not in failed], outcome.failed).kept)
        _check_reachable(new, [edit for edit in outcome.failed if edit not in kept], places)
        if kept:
            edits = [edit for edit in edits if edit not in kept]
            outcome = try_edits(trial, edits)
    # A convention may make another thing's name from this one, as `channel_set` from `Channel`.
    derived = {e[:3]: e for e in respellings(graph, _edges(graph, outcome.lost), family.name, new)}
    if further := [edit for at, edit in derived.items() if at not in found]:
        outcome = try_edits(trial, [*edits, *further])
        hopeless = set(_edges(graph, outcome.lost))
        edits += [edit for edit in further if edit.edge not in hopeless]
        if any(edit.edge in hopeless for edit in further):
            outcome = try_edits(trial, edits)
    return edits, outcome


def _edges(graph: Graph, links: list[Link]) -> Iterator[Edge]:
    wanted = set(links)
    for path in sorted({link.path for link in links}):
        yield from (e for e in graph.files[path].resolution.edges if link_of(graph, e) in wanted)


def _broken(
    graph: Graph, family: Family, new: str, edits: list[Edit], lost: list[Link]
) -> list[Link]:
    """The lost links that rest on the name itself. The others only follow from those."""
    defined = {(symbol.file, symbol.line) for symbol in family.symbols}
    edited = {edit[:2] for edit in edits}
    made = {edit[:3] for edit in edits}
    spelt = {
        e[:2]
        for e in respellings(graph, _edges(graph, lost), family.name, new)
        if e[:3] not in made
    }
    return [
        link
        for link in lost
        if link[:2] in defined
        or link[:2] in spelt
        or (link.target in defined and link[:2] not in edited)
    ]


def _check_written(family: Family, renamed: list[Place]) -> None:
    lines = {(place.path, place.at.line) for place in renamed if place.verdict == "defines"}
    for symbol in family.symbols:
        if (symbol.file, symbol.line) not in lines and not symbol.flags & HIDDEN:
            raise RenameRefused(
                f"The name of {symbol.qualified} is not written at {symbol.file}:{symbol.line}, "
                "but follows from something else",
                "Rename what gives it the name.",
            )


def _check_reachable(new: str, failed: list[Edit], places: list[Place]) -> None:
    """A member's link may rest on an inference that the old name helped. A bare name's cannot."""
    by_position = {(place.path, place.at.line, place.at.column): place for place in places}
    for edit in failed:
        place = by_position.get(edit[:3])
        if place and place.is_bare and not (edit.edge and is_by_convention(edit.edge)):
            raise RenameRefused(
                f"At {edit.path}:{edit.line}, `{new}` would mean something else, or nothing",
                refusals.ANOTHER_NAME,
            )


def _mention(place: Place) -> Mention:
    kind = place.page.kind_at(place.at)
    # A word in the middle of a sentence is seldom a use.
    is_prose = place.form in ("string", "") and _IN_SENTENCE.search(place.at.before) is not None
    return Mention(place.page.source, place.at, kind, kind in LIVE_KINDS and not is_prose)


def _whole_lines(graph: Graph, lines: Iterable[tuple[str, int]]) -> Iterator[Mention]:
    """Lines that depend on the name, and do not spell it."""
    for path, number in lines:
        if (text := graph.texts.get(path)) is not None:
            line = text.data.split(b"\n")[number - 1]
            yield Mention(text, Occurrence(0, number, 0, b"", b"", line), Page(text).kind, True)


def _lost_notes(lost: list[Link]) -> Iterator[str]:
    if lost:
        named = "; ".join(
            f"{link.path}:{link.line} to {link.target[0]}:{link.target[1]} ({link.via})"
            for link in lost[:_MOST_NAMED]
        )
        count = counted(len(lost), "link")
        yield f"This breaks {count} that a convention makes from the old name: {named}."


def _moves(family: Family, new: str) -> dict[str, str]:
    moves = {}
    for symbol in filter(is_type, family.symbols):
        folder, name = posixpath.split(symbol.file)
        stem, ending = posixpath.splitext(name)
        if stem == symbol.qualified and ending in family.naming.files_named_for_types:
            moves[symbol.file] = posixpath.join(folder, new + ending)
    return moves


def _file_notes(family: Family, moves: dict[str, str]) -> Iterator[str]:
    for old, new in moves.items():
        yield f"{old} becomes {new}."
    first = family.symbols[0]
    stem = posixpath.basename(first.file).partition(".")[0]
    words = [[word.lower() for word in split_words(name)] for name in (stem, family.name)]
    if is_type(first) and not moves and words[0] == words[1]:
        yield f"{first.file} keeps its name. Move it if the type is loaded by its file's name."
