"""Walks a syntax tree, handing each node to the function that a pack's table names for its type."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import filterfalse
from operator import attrgetter
from typing import Any, Final, NamedTuple, TypeVar

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.rules import Rules
from codecairn.languages.walk.builder import Builder

#: Brackets and blocks nested deeper than this are left out. Chains and ladders do not count.
MAX_DEPTH: Final = 400
#: The most steps of one chain or ladder that are read. Some handlers take quadratic time.
MAX_STEPS: Final = 5000

#: Down to this depth a chain is read by plain calls, which is quicker than by a loop.
_SHALLOW: Final = 50
_IS_EXTRA: Final = attrgetter("is_extra")

W = TypeVar("W", bound="Walker")
#: Gives the node's value. A statement has none.
Handler = Callable[[W, Node], Expr | None]
#: Yields each node that is to be visited, is sent that node's value, and returns its own.
Steps = Generator[Node | None, Expr, Expr]


class Dispatch(NamedTuple):
    """A `HandlerTable`, with its functions listed by one grammar's numbers for its node types."""

    handlers: dict[int, Handler[Any]]
    ladders: dict[int, Callable[[Any, Node], Steps]]
    chains: frozenset[str]
    contextual: frozenset[str]
    hoists: bool
    late_binding: bool


class Setup(NamedTuple):
    dispatch: Dispatch
    grammar: str
    source: bytes
    rules: Rules
    #: The source before it was prepared for the parser, if the pack asks for that.
    written: bytes = b""


class Walker(Builder):
    """The context that every handler is given, by convention as `w`."""

    def __init__(self, setup: Setup) -> None:
        table = setup.dispatch
        super().__init__(setup.source, setup.rules, table.hoists, table.late_binding)
        self.grammar = setup.grammar
        self.contextual = table.contextual
        #: The type that the innermost function or lambda is declared to return.
        self.wanted = UNKNOWN
        self.handlers, self._ladders = table.handlers, table.ladders
        self._chains = table.chains
        self._depth = 0
        self._expected: dict[int, Expr] = {}
        #: The first byte of the chain that the loop is reading, and the left sides read so far.
        self._chain_start = -1
        self._left_sides: dict[int, Expr] = {}

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        depth = self._depth
        if depth > _SHALLOW:
            return self._visit_deep(node)
        self._depth = depth + 1
        expr = self.handlers[node.kind_id](self, node)
        self._depth = depth
        return expr or UNKNOWN

    def each(self, nodes: Sequence[Node]) -> list[Expr]:
        """Visit several nodes. Most nodes are reached this way, so it saves a call for each."""
        depth = self._depth
        if depth > _SHALLOW:
            return [self._visit_deep(node) for node in nodes]
        self._depth = depth + 1
        handlers, values = self.handlers, []
        for node in nodes:
            values.append(handlers[node.kind_id](self, node) or UNKNOWN)
        self._depth = depth
        return values

    def children(self, node: Node) -> Expr:
        if node.named_child_count == 1:  # as most statements have; it saves building two lists
            self.visit(node.named_child(0))
        else:
            self.each(node.named_children)
        return UNKNOWN

    def field(self, node: Node, name: str) -> Expr:
        return self.visit(node.child_by_field_name(name))

    def last(self, node: Node) -> Expr:
        """Visit the children and give the value of the last, as brackets do."""
        expr = UNKNOWN
        for child in node.named_children:
            if not child.is_extra:
                expr = self.visit(child)
        return expr

    def visit_as(self, node: Node | None, expected: Expr) -> Expr:
        """Visit a node that stands where a value of the `expected` type is wanted."""
        return self.visit(self.expect(node, expected) if expected else node)

    def expect(self, node: Node | None, expected: Expr) -> Node | None:
        """Note the type that is wanted of a node which is about to be visited."""
        if node is not None and expected:
            self._expected[node.id] = expected
        return node

    def expected(self, node: Node) -> Expr:
        """The type wanted where this node stands, if one was noted."""
        return self._expected.get(node.id, UNKNOWN)

    def arguments(
        self, callee: Expr, nodes: Sequence[Node], keywords: Sequence[str] = ()
    ) -> list[Expr]:
        """Visit a call's arguments, telling each contextual one what the callee expects."""
        values = [UNKNOWN] * len(nodes)
        for position, node in enumerate(nodes):
            if callee and node.type in self.contextual:
                self.expect(node, self.make.expected(callee, values, keywords, position))
            values[position] = self.visit(node)
        return values

    @contextmanager
    def returning(self, wanted: Expr) -> Iterator[None]:
        """Walk the body of a function that is declared to return this type."""
        saved, self.wanted = self.wanted, wanted
        yield
        self.wanted = saved

    def give(self, node: Node | None) -> None:
        """Return a node's value from the innermost function or lambda."""
        if node is not None:
            self.returns.append(self.visit_as(node, self.wanted))

    def climb(self, node: Node) -> Expr:
        """Read a ladder. The handlers of its outer steps wait in a list, not on the stack."""
        ladders = self._ladders
        waiting = [ladders[node.kind_id](self, node)]
        value: Any = None  # a generator is started by sending it None
        while waiting:
            try:
                inner = waiting[-1].send(value)
            except StopIteration as finished:
                waiting.pop()
                value = finished.value
                continue
            if inner is None or inner.kind_id not in ladders:
                value = self.visit(inner)
            elif len(waiting) > 2 * MAX_STEPS:  # in some grammars `else` is a node of its own
                value = self._leave_out(inner, f"more than {MAX_STEPS} branches")
            else:
                waiting.append(ladders[inner.kind_id](self, inner))
                value = None
        return int(value)

    def _visit_deep(self, node: Node) -> Expr:
        """As `visit`, but a chain is read from its left end, so that it takes no further stack.

        A handler that asks for its left side is stopped. The left side is read first, and then
        the handler is started again and finds the value ready.
        """
        if node.id in self._left_sides:
            return self._left_sides.pop(node.id)
        is_chain = node.type in self._chains
        if is_chain and node.start_byte == self._chain_start:
            raise _LeftSideFirst(node)
        depth, outer_start = self._depth, self._chain_start
        if depth > MAX_DEPTH:
            return self._leave_out(node, f"nested more than {MAX_DEPTH} deep")
        self._depth, self._chain_start = depth + 1, node.start_byte if is_chain else -1
        waiting, site_count = [node], len(self.sites)
        while waiting:
            try:
                value = self.handlers[waiting[-1].kind_id](self, waiting[-1])
            except _LeftSideFirst as stopped:
                del self.sites[site_count:]
                waiting.append(stopped.node)
                if len(waiting) <= MAX_STEPS:
                    continue
                value = self._leave_out(node, f"a chain of more than {MAX_STEPS} steps")
            self._left_sides[waiting.pop().id] = value or UNKNOWN
            site_count = len(self.sites)
        self._depth, self._chain_start = depth, outer_start
        return self._left_sides.pop(node.id)

    def _leave_out(self, node: Node, reason: str) -> Expr:
        self.problem = f"{reason} near line {node.start_point[0] + 1}"
        return UNKNOWN


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [] if node is None else [*filterfalse(_IS_EXTRA, node.named_children)]


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def last_part(node: Node | None) -> Node | None:
    """The last of its `parts`, without making a list of them all."""
    place = node.named_child_count if node is not None else 0
    while node is not None and place:
        place -= 1
        if (child := node.named_child(place)) is not None and not child.is_extra:
            return child
    return None


def operator_of(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return sign.type if sign else ""


def child_of_type(node: Node | None, *types: str) -> Node | None:
    for child in () if node is None else node.children:
        if child.type in types:
            return child
    return None


class _LeftSideFirst(Exception):
    def __init__(self, node: Node) -> None:
        self.node = node
