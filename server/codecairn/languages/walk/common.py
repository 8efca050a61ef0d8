"""Handlers that suit many languages."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.walk.walker import Steps, Walker, parts

#: The binary operators that give a truth value, in languages that are written like C.
TEST_OPERATORS = frozenset(["==", "!=", "<", "<=", ">", ">=", "&&", "||"])


def on_null(w: Walker, node: Node) -> Expr:
    return w.make.null()


def on_this(w: Walker, node: Node) -> Expr:
    return w.this()


def on_super(w: Walker, node: Node) -> Expr:
    return w.super()


def on_quoted(w: Walker, node: Node) -> Expr:
    """A string with one quotation mark at each end."""
    start = node.start_byte + 1
    text = w.source[start : min(node.end_byte - 1, start + 400)]
    return w.make.string(text.decode(errors="ignore"))


def on_tuple(w: Walker, node: Node) -> Expr:
    return w.make.library("tuple", *w.each(parts(node)))


def on_subscript(w: Walker, node: Node) -> Expr:
    """`container[keys]`, where the container is the node's first part."""
    values = w.each(parts(node))
    return w.make.index(values[0]) if values else UNKNOWN


def on_block(w: Walker, node: Node) -> Expr:
    """The locals that are declared inside the node end with it."""
    with w.scopes.block():
        return w.children(node)


def on_return(w: Walker, node: Node) -> None:
    if node.named_child_count:
        w.returns.append(w.last(node))


def on_typed_return(w: Walker, node: Node) -> None:
    """A `return` whose value takes its type from the function's declaration."""
    for value in parts(node):
        w.give(value)


def children_steps(w: Walker, node: Node) -> Steps:
    """As `Walker.children`, for a ladder."""
    yield from last_steps(w, node)
    return UNKNOWN


def block_steps(w: Walker, node: Node) -> Steps:
    """As `on_block`, for a ladder."""
    with w.scopes.block():
        yield from last_steps(w, node)
    return UNKNOWN


def last_steps(w: Walker, node: Node) -> Steps:
    """As `Walker.last`, for a ladder."""
    value = UNKNOWN
    for child in node.named_children:
        if child.is_extra:
            yield child
        else:
            value = yield child
    return value
