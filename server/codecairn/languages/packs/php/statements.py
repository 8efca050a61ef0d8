"""PHP's control flow, and what `instanceof` shows."""

import re

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.php.assignments import store
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.packs.php.names import (
    class_named,
    is_object,
    last_name,
    parse_type,
    read_annotation,
)
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import Steps, child_of_type, parts

_EXIT = re.compile(rb"(?:return|throw|continue|break)\b")


def on_conditional_expression(w: PhpWalker, node: Node) -> Steps:
    test, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
    chosen = w.visit(test)
    with w.scopes.fork() as fork:
        if body is not None:
            narrow(w, test, fork)
            chosen = w.visit(body)
    return w.make.union([chosen, (yield node.child_by_field_name("alternative"))])


def on_binary_expression(w: PhpWalker, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    sign, first = _operator(node), w.visit(left)
    if sign == "instanceof" and right is not None:
        class_named(w, right)
        return UNKNOWN
    if sign not in ("&&", "||"):
        second = w.visit(right)
        return w.make.union([first, second]) if sign == "??" else UNKNOWN
    with w.scopes.fork() as fork:
        narrow(w, left, fork, holds=sign == "&&")
        w.visit(right)
    return UNKNOWN


def on_match_block(w: PhpWalker, node: Node) -> Expr:
    return w.make.union([w.last(arm) for arm in parts(node)])


def on_yield_expression(w: PhpWalker, node: Node) -> None:
    value = w.last(node)
    w.returns.append(value if child_of_type(node, "from") else w.make.library("array", value))


def on_if_statement(w: PhpWalker, node: Node) -> Steps:
    first = node.child_by_field_name("condition")
    w.visit(first)
    fork = w.scopes.fork()
    test = first
    for clause in (node, *node.children_by_field_name("alternative")):
        test, body = clause.child_by_field_name("condition"), clause.child_by_field_name("body")
        if clause is not node:
            narrow(w, first, fork, holds=False)
            w.visit(test)
        narrow(w, test, fork)
        yield body
        last = last_name(body) if body and body.type == "compound_statement" else body
        fork.end(falls_through=not (last and _EXIT.match(w.source, last.start_byte)))
    if test is not None:
        narrow(w, first, fork, holds=False)
        fork.end()
    fork.join(exhaustive=True)
    return UNKNOWN


def on_foreach_statement(w: PhpWalker, node: Node) -> Expr:
    if len(inner := parts(node)) < 2:
        return w.children(node)
    items = w.visit(inner[0])
    iterated = w.make.index(w.make.invoke(items, "getIterator"))
    each = w.make.first(iterated, w.make.invoke(items, "current"), w.make.index(items))
    store(w, last_name(inner[1]) if inner[1].type == "pair" else inner[1], each)
    w.each(inner[2:])
    return UNKNOWN


def on_catch_clause(w: PhpWalker, node: Node) -> None:
    caught = read_annotation(w, node.child_by_field_name("type"))
    with w.scopes.fork():
        if (name := node.child_by_field_name("name")) is not None:
            store(w, name, caught)
        w.field(node, "body")


def narrow(w: PhpWalker, test: Node | None, fork: Fork, *, holds: bool = True) -> None:
    """Apply what `instanceof` shows when a test holds, or when it fails."""
    if test is None or w.source.find(b"instanceof", test.start_byte, test.end_byte) < 0:
        return
    stack = [(test, holds)]
    while stack:
        node, holds = stack.pop()
        sign, inner = _operator(node), parts(node)
        if node.type == "parenthesized_expression" or sign == ("&&" if holds else "||"):
            stack.extend((child, holds) for child in inner)
        elif sign == "!":
            stack.extend((child, not holds) for child in inner)
        elif sign == "instanceof" and holds and len(inner) == 2:
            name, shown = w.text(inner[0]), parse_type(w, w.text(inner[1]))
            if shown and w.scopes.holder(name):
                # An interface that the test shows adds to what was known already.
                known = w.scopes.lookup(name)
                fork.narrow(name, w.make.merged([shown, known]) if is_object(w, known) else shown)


def _operator(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return {"and": "&&", "or": "||"}.get(sign.type, sign.type) if sign else ""
