"""Walks a syntax tree, handing each node to the pack's method for its type."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import filterfalse
from operator import attrgetter
from typing import Any, ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Facts
from codecairn.languages.parsing import load_grammar
from codecairn.languages.rules import Rules
from codecairn.languages.walk.builder import Builder

#: Syntax nested deeper than this is left out, so that no file can exhaust the stack.
MAX_DEPTH = 400
#: Enough for MAX_DEPTH. Python 3.11 and later keep these frames off the C stack.
RECURSION_LIMIT = 20_000

_IS_EXTRA = attrgetter("is_extra")
_ERROR_KIND = 0xFFFF
_Handler = Callable[[Any, Node], Expr]


class Walker(Builder):
    """A pack subclasses this, with a method `on_TYPE(node) -> Expr` for each node type it knows.

    Other nodes have their children visited and are UNKNOWN.
    """

    #: Node types with nothing to find inside, and the library type of those that are literals.
    leaves: ClassVar[dict[str, str]] = {}
    #: Node types, such as lambdas, that take their type from where they stand.
    contextual: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(source, rules)
        self.grammar = grammar
        self._handlers = _handlers(type(self), grammar)  # type: ignore[arg-type]
        self._depth = 0
        self._expected: dict[int, Expr] = {}

    def walk(self, root: Node) -> Facts:
        self.visit(root)
        return self.finish()

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        depth = self._depth
        if depth > MAX_DEPTH:
            self.problem = f"nested more than {MAX_DEPTH} deep near line {node.start_point[0] + 1}"
            return UNKNOWN
        self._depth = depth + 1
        expr = self._handlers[node.kind_id](self, node)
        self._depth = depth
        return expr

    def children(self, node: Node) -> Expr:
        self.each(node.named_children)
        return UNKNOWN

    def each(self, nodes: Sequence[Node]) -> list[Expr]:
        """As `visit` for each named node, without its cost: most nodes are reached this way."""
        depth = self._depth
        if depth > MAX_DEPTH:
            return [self.visit(node) for node in nodes]
        self._depth = depth + 1
        handlers, values = self._handlers, []
        for node in nodes:
            values.append(handlers[node.kind_id](self, node))
        self._depth = depth
        return values

    def field(self, node: Node, name: str) -> Expr:
        return self.visit(node.child_by_field_name(name))

    def last(self, node: Node) -> Expr:
        """Visit the children and be the last of them, as brackets are."""
        expr = UNKNOWN
        for child in node.named_children:
            if not child.is_extra:
                expr = self.visit(child)
        return expr

    def visit_as(self, node: Node | None, expected: Expr) -> Expr:
        """Visit a node that stands where a value of the `expected` type is wanted."""
        if node is not None and expected:
            self._expected[node.id] = expected
        return self.visit(node)

    def expected(self, node: Node) -> Expr:
        """The type wanted where this node stands, if `visit_as` gave one."""
        return self._expected.get(node.id, UNKNOWN)

    def arguments(
        self, callee: Expr, nodes: Sequence[Node], keywords: Sequence[str] = ()
    ) -> list[Expr]:
        """Visit a call's arguments, telling each contextual one what the callee expects."""
        values = [UNKNOWN] * len(nodes)
        for position, node in enumerate(nodes):
            if callee and node.type in self.contextual:
                named = tuple(keywords) if any(keywords) else ()
                wanted = self.term(op.Expected(callee, tuple(values), named, position))
                values[position] = self.visit_as(node, wanted)
            else:
                values[position] = self.visit(node)
        return values


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [] if node is None else list(filterfalse(_IS_EXTRA, node.named_children))


def child_of_type(node: Node | None, *types: str) -> Node | None:
    for child in () if node is None else node.children:
        if child.type in types:
            return child
    return None


@cache
def _handlers(walker: type[Walker], grammar: str) -> dict[int, _Handler]:
    language = load_grammar(grammar)
    kinds = [*range(language.node_kind_count), _ERROR_KIND]
    handlers: dict[int, _Handler] = dict.fromkeys(kinds, Walker.children)
    for kind_id in range(language.node_kind_count):
        kind = language.node_kind_for_id(kind_id) or ""
        if not language.node_kind_is_named(kind_id):
            continue
        if hasattr(walker, "on_" + kind):
            handlers[kind_id] = getattr(walker, "on_" + kind)
        elif kind in walker.leaves:
            handlers[kind_id] = _literal(walker.leaves[kind])
    return handlers


def _literal(type_name: str) -> _Handler:
    if not type_name:
        return lambda walker, node: UNKNOWN
    return lambda walker, node: walker.term(op.Library(type_name, ()))
