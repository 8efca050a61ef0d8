"""Keeps an answer with several lists short, dropping the least useful rows first."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.json import encode
from msgspec.structs import replace

from codecairn.analysis.rows import PAGE_BYTES, USUAL_BYTES
from codecairn.base.results import Result

R = TypeVar("R", bound=Result)


def shortened_page(
    whole: R,
    floors: Sequence[tuple[str, int]],
    paged: str,
    offset: int,
    *,
    is_asked_for: bool,
    room: int = USUAL_BYTES,
) -> R:
    """Drop last rows until the result fits: from each list in turn, down to its floor.

    A page that was asked for by section, offset or limit may be longer, and gives way last.
    """
    if is_asked_for:
        floors = [*(floor for floor in floors if floor[0] != paged), (paged, 1)]
    result, excess = whole, len(encode(whole)) - (PAGE_BYTES if is_asked_for else room)
    for name, floor in floors:
        rows = list(getattr(result, name))
        while excess > 0 and len(rows) > floor:
            excess -= len(encode(rows.pop())) + 1
        result = replace(result, **{name: tuple(rows)})
    kept = len(getattr(result, paged))
    return (
        replace(result, next_offset=offset + kept) if kept < len(getattr(whole, paged)) else result
    )
