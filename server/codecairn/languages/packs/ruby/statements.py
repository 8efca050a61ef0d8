"""Ruby's control flow. Each statement has a value."""

import re

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.definitions import instance_named
from codecairn.languages.packs.ruby.variables import store
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import Steps, last_part, parts

_RAISES = re.compile(rb"raise\b")


def on_body_statement(w: RubyWalker, node: Node) -> Expr:
    value, rescued = UNKNOWN, []
    for child in parts(node):
        if child.type == "rescue":
            rescued.append(w.visit(child))
        elif child.type == "ensure":
            w.visit(child)
        else:
            value = w.visit(child)
    return w.make.union([value, *rescued])


def on_return(w: RubyWalker, node: Node) -> Expr:
    values = [w.visit(item) for given in parts(node) for item in parts(given)]
    if values:
        w.returns.append(w.make.library("tuple", *values) if values[1:] else values[0])
    return w.make.null()


def on_if(w: RubyWalker, node: Node) -> Steps:
    test = node.child_by_field_name("condition")
    w.visit(test)
    body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
    holds = not node.type.startswith("unless")
    fork, values = w.scopes.fork(), []
    for branch, taken in ((body, holds), (node.child_by_field_name("alternative"), not holds)):
        if taken and test is not None:
            _narrow(w, test, fork)
        values.append((yield branch) if branch else w.make.null())
        last = last_part(branch) if branch and branch.type == "then" else branch
        fork.end(falls_through=last is None or not _jumps_away(w, last))
    fork.join(exhaustive=True)
    return w.make.union(values)


def _jumps_away(w: RubyWalker, statement: Node) -> bool:
    """Not under a modifier, as in `return if done`, which may go on."""
    if statement.type in ("identifier", "call"):
        return _RAISES.match(w.source, statement.start_byte) is not None
    return statement.type in ("return", "next")


def _narrow(w: RubyWalker, test: Node, fork: Fork) -> None:
    method, tested = test.child_by_field_name("method"), test.child_by_field_name("receiver")
    given = parts(test.child_by_field_name("arguments"))
    if method and tested and given and w.text(method) in ("is_a?", "kind_of?", "instance_of?"):
        fork.narrow(w.text(tested), instance_named(w, w.text(given[0])))


def on_case(w: RubyWalker, node: Node) -> Expr:
    subject = node.child_by_field_name("value")
    w.visit(subject)
    fork, values = w.scopes.fork(), []
    for clause in parts(node):
        if clause == subject:
            continue
        patterns = clause.children_by_field_name("pattern")
        if subject is not None and patterns:
            shown = w.make.union([instance_named(w, w.text(p)) for p in patterns])
            fork.narrow(w.text(subject), shown)
        for pattern in patterns if clause.type == "in_clause" else ():
            _capture(w, pattern)
        values.append(w.last(clause))
        fork.end()
    fork.join()
    return w.make.union(values)


def _capture(w: RubyWalker, pattern: Node) -> None:
    stack = [(pattern, UNKNOWN)]
    while stack:
        node, value = stack.pop()
        if node.type in ("identifier", "hash_key_symbol"):
            w.scopes.bind(w.text(node), value)
        elif inner := parts(node):
            shown = instance_named(w, w.text(inner[0])) if node.type == "as_pattern" else 0
            stack.extend((child, shown) for child in inner)


def on_rescue(w: RubyWalker, node: Node) -> Expr:
    caught = [w.make.typed(w.visit(n)) for n in parts(node.child_by_field_name("exceptions"))]
    with w.scopes.fork():
        for name in parts(node.child_by_field_name("variable")):
            store(w, name, w.make.union(caught))
        return w.field(node, "body")


def on_for(w: RubyWalker, node: Node) -> Expr:
    items = w.field(node, "value")
    if (target := node.child_by_field_name("pattern")) is not None:
        store(w, target, w.make.element(items))
    w.field(node, "body")
    return items
