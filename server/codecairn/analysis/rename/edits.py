"""Replacements of single words, and the texts that they give."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.navigation.spans import Lines
from codecairn.analysis.rename.family import Family
from codecairn.analysis.rename.places import Place
from codecairn.base.words import split_words
from codecairn.facts.edges import DECLARED, INFERRED, STORED, Edge
from codecairn.index.graph import Graph

_WORD = re.compile(rb"([@$#:'\"<]*)([\w-]+)")
#: How a convention may spell the words of a name.
_STYLES: tuple[Callable[[list[str]], str], ...] = (
    "_".join,
    "-".join,
    lambda words: "".join(map(str.title, words)),
    lambda words: words[0] + "".join(map(str.title, words[1:])),
    lambda words: "_".join(words).upper(),
)


class Edit(NamedTuple):
    """Lines count from 1, and columns count UTF-8 bytes from 0."""

    path: str
    line: int
    column: int
    old: str
    new: str
    #: Where the new name starts in `new`, which for a shorthand holds the old one too.
    name_at: int = 0
    #: The link that it follows, if it follows one.
    edge: Edge | None = None


def edit_at(place: Place, new: str) -> Edit:
    old, at = place.at.written.decode(), place.at
    edit = Edit(place.path, at.line, at.column, old, new, 0, place.edge)
    if not place.half:
        return edit
    # Some languages write a shorthand with its colon, as `total:`.
    has_colon = at.after.startswith(b":")
    if place.half == "key":
        return edit._replace(old=old + ":" * has_colon, new=f"{new}: {old}")
    name_at = len(old.encode()) + len(": ")
    return edit._replace(old=old + ":" * has_colon, new=f"{old}: {new}", name_at=name_at)


def respellings(graph: Graph, family: Family, new: str) -> Iterator[Edit]:
    """For the uses that a convention spells its own way: `<user-card>`, `get_status_display`."""
    lines = Lines(graph)
    old_words, new_words = ([w.lower() for w in split_words(n)] for n in (family.name, new))
    for edge in (edge for symbol in family.symbols for edge in graph.incoming(symbol)):
        if edge.site < 0 or not is_by_convention(edge) or not (old_words and new_words):
            continue
        path = graph.symbol(edge.source).file
        if not (found := _WORD.match(lines.text(path, edge.line).encode(), edge.column)):
            continue
        for style in _STYLES:
            if (at := found[2].find(style(old_words).encode())) >= 0:
                column = found.start(2) + at
                yield Edit(path, edge.line, column, style(old_words), style(new_words), 0, edge)
                break


def is_by_convention(edge: Edge) -> bool:
    return edge.via not in (DECLARED, INFERRED, STORED)


def by_file(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    """In reading order."""
    found = defaultdict(list)
    for edit in sorted(edits, key=lambda edit: edit[:3]):
        found[edit.path].append(edit)
    return found


def edited(text: str, edits: list[Edit]) -> str:
    """`edits` are those of one file, in reading order."""
    lines = text.encode().split(b"\n")
    for edit in reversed(edits):
        line, end = lines[edit.line - 1], edit.column + len(edit.old.encode())
        lines[edit.line - 1] = line[: edit.column] + edit.new.encode() + line[end:]
    return b"\n".join(lines).decode()


def shifted(edits: list[Edit], line: int, column: int) -> int:
    """Where a column of one file is once its `edits` are made."""
    before = (edit for edit in edits if edit.line == line and edit.column < column)
    return column + sum(len(edit.new.encode()) - len(edit.old.encode()) for edit in before)
