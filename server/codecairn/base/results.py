"""What every tool result is built from."""

from typing import Literal

from msgspec import Struct

Confidence = Literal["exact", "likely", "possible"]


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Part of a result. A field with no default is always sent; others only when they differ.

    Subclasses repeat `frozen=True, kw_only=True`, which msgspec does not fully inherit.
    """


class Result(Row, frozen=True, kw_only=True):
    """A tool's whole answer."""

    notes: tuple[str, ...] = ()
    next_offset: int = 0


class SymbolRow(Row, frozen=True, kw_only=True):
    """A definition, or a place inside one. `file` is root-relative and `line` is 1-based."""

    name: str
    kind: str
    file: str
    line: int
    unsaved: bool = False
