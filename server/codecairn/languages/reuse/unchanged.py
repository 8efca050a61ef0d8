"""Finds the pieces of a file's earlier version in its present text, and parses around them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec.msgpack import Decoder
from tree_sitter import Range, Tree

from codecairn.facts.symbols import Facts
from codecairn.languages.parsing import parse
from codecairn.languages.reuse.pieces import Outermost, Piece, Pieces

_PIECES = Decoder(Pieces)
_START = attrgetter("start")
_NEXT_TOKEN = re.compile(rb"\s*\S")
#: Each search that fails reads the rest of the file.
_MOST_CHANGED = 100


class Placed(NamedTuple):
    """A piece of the earlier version, and where it starts now."""

    start: int
    piece: Piece

    @property
    def end(self) -> int:
        return self.start + self.piece.length

    @property
    def gap_start(self) -> int:
        return self.start + self.piece.gap[0]

    @property
    def gap_end(self) -> int:
        return self.start + self.piece.gap[1]


class Unchanged:
    """The earlier facts are taken apart, and are of no use afterwards.

    The tree will be whole around the sorted offsets that are `needed`.
    """

    def __init__(
        self, source: bytes, needed: Sequence[int], earlier_source: bytes, earlier: Facts
    ) -> None:
        noted = _PIECES.decode(earlier.body.pieces)
        for position in reversed(noted.key_sites):
            del earlier.body.sites[position]
        self.earlier = earlier
        self._source = source
        self._is_text = noted.is_text
        self._placed = list(_found_again(noted.pieces, earlier_source, source))
        #: Neighbouring pieces, by their first byte. In the tree each run is one function, with
        #: the header of its first piece and the last statement of its last.
        self.runs: dict[int, list[Placed]] = {}
        self._shortened: list[list[Placed]] = []
        run: list[Placed] = []
        for placed in self._placed:
            if bisect_left(needed, placed.start) != bisect_left(needed, placed.end):
                self.runs[placed.start] = [placed]
            elif run and _continues(run, placed, source):
                run.append(placed)
            else:
                run = self.runs[placed.start] = [placed]
                self._shortened.append(run)

    def parse(self, grammar: str) -> Tree:
        source, edges = self._source, [0]
        for run in self._shortened:
            gap = run[0].gap_start, run[-1].gap_end
            edges += gap if gap[0] < gap[1] else ()
        edges.append(len(source))
        points, row, counted = [], 0, 0
        for edge in edges:
            row, counted = row + source.count(b"\n", counted, edge), edge
            points.append((row, len(_before(edge, source))))
        ranges = map(Range, points[::2], points[1::2], edges[::2], edges[1::2])
        return parse(grammar, source, list(ranges))

    def are_among(self, functions: Mapping[int, Outermost]) -> bool:
        """Whether each run is a whole function of the tree, as deep in types as it was."""
        return all(
            (function := functions.get(start))
            and (function.node.end_byte, function.depth) == (run[-1].end, run[-1].piece.depth)
            for start, run in self.runs.items()
        )

    def earlier_offset(self, offset: int) -> int | None:
        """None outside the pieces."""
        at = bisect_right(self._placed, offset, key=_START)
        if at and offset < (placed := self._placed[at - 1]).end:
            return offset - placed.start + placed.piece.start
        return None

    def was_text(self, earlier_offset: int) -> bool | None:
        """None if no key reader asked."""
        return self._is_text.get(earlier_offset)


def _continues(run: list[Placed], placed: Placed, source: bytes) -> bool:
    """Whether only blank lines stand between them, and their headers and bodies line up."""
    first = run[0]
    return (
        source[run[-1].end : placed.start].isspace()
        and first.piece.depth == placed.piece.depth
        and _before(first.start, source) == _before(placed.start, source)
        and _before(first.gap_start, source) == _before(placed.gap_end, source)
    )


def _before(offset: int, source: bytes) -> bytes:
    """The part of its line that precedes an offset."""
    return source[source.rfind(b"\n", 0, offset) + 1 : offset]


def _found_again(pieces: list[Piece], old: bytes, new: bytes) -> Iterator[Placed]:
    """A piece is sought with the line above and the next token, where an edit may extend it."""
    shift = taken = changed = 0
    for piece in pieces:
        if (following := _NEXT_TOKEN.match(old, piece.start + piece.length)) is None:
            return
        above = old.rfind(b"\n", 0, max(old.rfind(b"\n", 0, piece.start), 0)) + 1
        text, lead = old[above : following.end()], piece.start - above
        at, earliest = above + shift, max(taken - lead, 0)
        if at < earliest or not new.startswith(text, at):
            at = new.find(text, earliest)
        if at >= 0:
            shift, taken = at - above, at + lead + piece.length
            yield Placed(at + lead, piece)
        elif (changed := changed + 1) > _MOST_CHANGED:
            return
