"""Values that the functions of several packs pass to each other."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts.expressions import Expr


class Reference(NamedTuple):
    """What some syntax means, and the name in it at which a site belongs."""

    expr: Expr
    name: Node


class Callee(NamedTuple):
    """As a `Reference`, but it may have no name, as the `f()` of `f()()` has none."""

    expr: Expr
    name: Node | None


class TypeName(NamedTuple):
    """A `Reference` to a type, with the type arguments written after it."""

    expr: Expr
    name: Node
    arguments: list[Expr]


class Arguments(NamedTuple):
    """A call's arguments before they are visited. The keywords are as in a `Call` term."""

    nodes: list[Node]
    keywords: Sequence[str]


class Target(NamedTuple):
    """A part of a pattern, and the value that it is given."""

    pattern: Node
    value: Expr


class Passed(NamedTuple):
    """A call's arguments after they were visited."""

    values: list[Expr]
    keywords: list[str]


class Classified(NamedTuple):
    """The kind and flags for a symbol that is about to be defined."""

    kind: str
    flags: int
