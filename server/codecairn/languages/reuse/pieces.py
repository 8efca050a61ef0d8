"""A piece is a function or a type whose facts follow from its text and its nesting alone."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct
from tree_sitter import Node

from codecairn.facts.expressions import Expr
from codecairn.languages.walk.table import HandlerTable

#: A smaller file is read whole quickly enough, and so has no pieces noted.
LARGE_BYTES = 20_000


class Candidate(NamedTuple):
    """A definition that no function, no branch and no type parameter is around."""

    node: Node  # with its decorators
    body: Node
    depth: int  # how many types are around it


class Piecewise(NamedTuple):
    """How a pack's files fall into pieces.

    Its handlers must call `Builder.reach` wherever one definition has a bearing on another.
    Its key readers must not use `Keys.assume`, which changes what the walk has found.
    """

    handlers: HandlerTable[Any]
    #: Given the root of a tree without errors.
    candidates: Callable[[Node], Iterable[Candidate]]


class Piece(Struct, array_like=True, gc=False):
    start: int
    end: int
    depth: int
    #: The starts of its first and its last statement. It has the same start and end in a tree
    #: that lacks the text between them.
    gap: tuple[int, int]
    #: Slices of the file's symbols, and of its sites without those that keys added.
    symbols: tuple[int, int]
    sites: tuple[int, int]
    #: In the order in which it first asked for them, since that order gives terms their numbers.
    terms: list[Expr]
    #: Those within it, which are of use when it has changed.
    inner: list["Piece"]


class Pieces(Struct, array_like=True, gc=False):
    """What `Body.pieces` holds."""

    outermost: list[Piece]
    #: As `Facts.locals`.
    locals: dict[int, list[dict[str, Expr]]]
    #: The positions of the sites that keys added.
    key_sites: list[int]
    #: For each offset that a key reader asked about, whether it is in a comment or a string.
    is_text: dict[int, bool]
