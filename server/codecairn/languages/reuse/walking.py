"""Walks a file while noting its pieces. Those that have not changed are copied instead."""

from collections.abc import Mapping
from functools import partial

from tree_sitter import Node

from codecairn.languages.reuse.copying import Copier
from codecairn.languages.reuse.pieces import Candidate, Piece
from codecairn.languages.reuse.unchanged import Unchanged
from codecairn.languages.walk.walker import Handler, Walker


def walk_pieces(
    w: Walker, root: Node, candidates: Mapping[int, Candidate], unchanged: Unchanged | None
) -> list[Piece]:
    """Walk the tree, and give its outermost pieces. `candidates` are by their first byte."""
    pieces: list[Piece] = []
    copier = Copier(w, unchanged.earlier) if unchanged else None
    runs = unchanged.runs if unchanged else {}

    def visit(usual: Handler[Walker], w: Walker, node: Node) -> None:
        start = node.start_byte
        if copier and start in runs:
            line = node.start_point[0] + 1
            for placed in runs[start]:
                line, start = line + w.source.count(b"\n", start, placed.start), placed.start
                pieces.append(copier.copy(placed, line))
        elif start in candidates:
            _walk(w, usual, candidates[start], pieces)
        else:
            usual(w, node)

    usual = w.handlers
    kinds = {candidate.node.kind_id for candidate in candidates.values()}
    w.handlers = usual | {kind: partial(visit, usual[kind]) for kind in kinds}
    w.visit(root)
    w.handlers = usual
    return pieces


def _walk(w: Walker, handler: Handler[Walker], candidate: Candidate, pieces: list[Piece]) -> None:
    """Walk a candidate. If it is a piece, it takes the place of those found within it."""
    symbols, sites, asked, inner = len(w.symbols), len(w.sites), len(w.make.asked), len(pieces)
    reached, w.reached = w.reached, symbols
    handler(w, candidate.node)
    if w.reached == symbols:
        places = range(candidate.body.named_child_count)
        first, last = (_statement_start(candidate.body, order) for order in (places, places[::-1]))
        # In a shortened tree, the last statement may be a run of pieces.
        last = max(last, pieces[-1].start if pieces else 0)
        piece = Piece(
            *candidate.node.byte_range,
            candidate.depth,
            (first, last),
            (symbols, len(w.symbols)),
            (sites, len(w.sites)),
            list(dict.fromkeys(w.make.asked[asked:])),
            pieces[inner:],
        )
        pieces[inner:] = [piece]
    w.reached = min(w.reached, reached)


def _statement_start(body: Node, places: range) -> int:
    """Of the first child at one of these places that is no comment."""
    for place in places:
        if (child := body.named_child(place)) and not child.is_extra:
            return child.start_byte
    return body.start_byte
