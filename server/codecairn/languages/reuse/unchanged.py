"""Finds the pieces of a file's earlier version in its present text, and parses around them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.msgpack import Decoder
from tree_sitter import Range, Tree

from codecairn.facts.symbols import Facts
from codecairn.languages.parsing import parse
from codecairn.languages.reuse.pieces import Candidate, Piece, Pieces

_PIECES = Decoder(Pieces)
_START = attrgetter("start")
#: The rest of a line and any blank lines, then the indentation of what follows.
_LINE_ENDS = re.compile(rb"\s*\n([ \t]*)|\s*\Z")
#: Each search that fails reads the rest of the file.
_MOST_CHANGED = 100


class Placed(Struct, gc=False):
    """A piece of the earlier version, and where it is now."""

    piece: Piece
    shift: int
    start: int
    end: int


#: Neighbouring pieces. In the tree they are one definition, with the header of the first and the
#: last statement of the last.
Run = list[Placed]


class Unchanged:
    """The pieces that an edit has left alone, and where they are now.

    The earlier facts are taken apart, and are of no use afterwards. The tree will be whole
    around the sorted offsets that are `needed`.
    """

    def __init__(
        self, source: bytes, needed: Sequence[int], earlier_source: bytes, earlier: Facts
    ) -> None:
        noted = _PIECES.decode(earlier.body.pieces)
        for position in reversed(noted.key_sites):
            del earlier.body.sites[position]
        self.earlier = Facts(earlier.head, earlier.body, noted.locals)
        self._source = source
        self._needed = needed
        self._is_text = noted.is_text
        self._placed = list(_Search(earlier_source, source).find(noted.outermost))
        #: The starts and ends of the text that is not parsed.
        self._gaps: list[int] = []
        #: By their first byte.
        self.runs = {run[0].start: run for run in self._shorten(self._placed)}

    def parse(self, grammar: str) -> Tree:
        source, edges = self._source, [0, *self._gaps, len(self._source)]
        points, row, counted = [], 0, 0
        for edge in edges:
            row, counted = row + source.count(b"\n", counted, edge), edge
            points.append((row, len(_before(edge, source))))
        ranges = map(Range, points[::2], points[1::2], edges[::2], edges[1::2])
        return parse(grammar, source, list(ranges))

    def are_among(self, candidates: Mapping[int, Candidate]) -> bool:
        """Whether each run is a whole definition of the tree, as deep in types as it was."""
        return all(
            (found := candidates.get(start))
            and (found.node.end_byte, found.depth) == (run[-1].end, run[-1].piece.depth)
            for start, run in self.runs.items()
        )

    def earlier_offset(self, offset: int) -> int | None:
        """Where a byte of an unchanged piece was in the earlier text. None for any other."""
        at = bisect_right(self._placed, offset, key=_START)
        if at and offset < (placed := self._placed[at - 1]).end:
            return offset - placed.shift
        return None

    def was_text(self, earlier_offset: int) -> bool | None:
        """Whether a byte was in a comment or a string. None if no key reader asked."""
        return self._is_text.get(earlier_offset)

    def _shorten(self, pieces: Iterable[Placed]) -> list[Run]:
        """Group pieces into runs, and note their gaps."""
        runs: list[Run] = []
        may_grow = False
        for placed in pieces:
            first, last = (at + placed.shift for at in placed.piece.gap)
            if bisect_left(self._needed, placed.start) != bisect_left(self._needed, placed.end):
                runs.append([placed])
                self._shorten(_placed(inner, placed.shift) for inner in placed.piece.inner)
                may_grow = False
            elif may_grow and self._continues(runs[-1], placed):
                runs[-1].append(placed)
                self._gaps[-1] = last
            else:
                runs.append([placed])
                self._gaps += first, last
                may_grow = True
        return runs

    def _continues(self, run: Run, placed: Placed) -> bool:
        """Whether only blank lines stand between them, and their headers and bodies line up."""
        source, first, last = self._source, self._gaps[-2], placed.piece.gap[1] + placed.shift
        return (
            source[run[-1].end : placed.start].isspace()
            and run[0].piece.depth == placed.piece.depth
            and _before(run[0].start, source) == _before(placed.start, source)
            and _before(first, source) == _before(last, source)
        )


class _Search:
    """Finds pieces in their earlier order, so one that has moved costs those that it passed."""

    def __init__(self, old: bytes, new: bytes) -> None:
        self._old, self._new = old, new
        self._shift = self._taken = self._changed = 0

    def find(self, pieces: list[Piece]) -> Iterator[Placed]:
        for piece in pieces:
            if self._changed > _MOST_CHANGED:
                return
            if placed := self._find(piece):
                self._shift, self._taken = placed.shift, placed.end
                yield placed
            else:
                self._changed += 1
                yield from self.find(piece.inner)

    def _find(self, piece: Piece) -> Placed | None:
        """It must have the same line above it, and nothing below that is indented further."""
        old, new = self._old, self._new
        line = old.rfind(b"\n", 0, piece.start) + 1
        above = old.rfind(b"\n", 0, max(line - 1, 0)) + 1
        text, at = old[above : piece.end], above + self._shift
        earliest = max(self._taken - (piece.start - above), 0)
        if at < earliest or not new.startswith(text, at):
            at = new.find(text, earliest)
        below = _LINE_ENDS.match(new, at + len(text)) if at >= 0 else None
        if below is None or len(below[1] or b"") > piece.start - line:
            return None
        return _placed(piece, at - above)


def _placed(piece: Piece, shift: int) -> Placed:
    return Placed(piece, shift, piece.start + shift, piece.end + shift)


def _before(offset: int, source: bytes) -> bytes:
    """The part of its line that precedes an offset."""
    return source[source.rfind(b"\n", 0, offset) + 1 : offset]
