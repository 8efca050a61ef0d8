"""Paging a long list with `limit`, `offset` and `next_offset`."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Meta

T = TypeVar("T")

Limit: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
Offset: TypeAlias = Annotated[int, Meta(ge=0, le=1_000_000)]


def page(rows: Sequence[T], limit: int, offset: int = 0) -> tuple[tuple[T, ...], int]:
    """The rows of one page, and the offset of the next page or 0 if this is the last."""
    end = offset + limit
    return tuple(rows[offset:end]), end if end < len(rows) else 0
