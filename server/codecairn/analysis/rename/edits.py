"""Replacements of single words, and the texts that they give."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from codecairn.analysis.navigation.spans import Lines
from codecairn.analysis.rename.places import Place
from codecairn.base.words import NAME_BYTES, split_words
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
    "".join,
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


def respellings(graph: Graph, edges: Iterable[Edge], old: str, new: str) -> Iterator[Edit]:
    """For the uses that a convention spells its own way: `<user-card>`, `get_status_display`."""
    lines = Lines(graph)
    old_words, new_words = ([word.lower() for word in split_words(name)] for name in (old, new))
    for edge in edges:
        if edge.site < 0 or not is_by_convention(edge) or not (old_words and new_words):
            continue
        path = graph.symbol(edge.source).file
        line = lines.text(path, edge.line).encode()
        if not (found := _WORD.match(line, edge.column)):
            continue
        # The link may be to a later step of a path that is written as one word.
        starts = found.start(2), len(line[: found.start(2)].rstrip(NAME_BYTES))
        for start, style in product(starts, _STYLES):
            if (at := line.find(style(old_words).encode(), start, found.end())) >= 0:
                # One word in lower case shows no style. A type's name is then run together.
                is_run_on = old[0].isupper() and len(old_words) == 1 and style is _STYLES[0]
                spelt = "".join(new_words) if is_run_on else style(new_words)
                yield Edit(path, edge.line, at, style(old_words), spelt, 0, edge)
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
