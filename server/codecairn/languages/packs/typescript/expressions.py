"""Literals, operators and casts."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.annotations import (
    awaited,
    documented_type,
    read_type,
    tags_above,
    type_arguments,
)
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.narrowing import narrow
from codecairn.languages.walk import common
from codecairn.languages.walk.walker import Steps, first_part, operator_of, parts

_LONGEST_TUPLE = 6


def on_this(w: ScriptWalker, node: Node) -> Expr:
    return w.scopes.lookup("this") if w.scopes.holder("this") else UNKNOWN


def on_super(w: ScriptWalker, node: Node) -> Expr:
    is_static = type(w.terms[on_this(w, node)]) is op.ClassOf
    return w.make.class_of(w.super()) if is_static else w.super()


def on_template_string(w: ScriptWalker, node: Node) -> Expr:
    if w.source.find(b"${", node.start_byte, node.end_byte) < 0:
        return common.on_quoted(w, node)
    w.children(node)
    return w.make.library("string")


def on_parenthesized_expression(w: ScriptWalker, node: Node) -> Expr:
    value = UNKNOWN
    for child in parts(node):
        value = w.visit_as(child, w.expected(node))
    return documented_type(w, jsdoc.type_of(tags_above(w, node), "type")) or value


def on_as_expression(w: ScriptWalker, node: Node) -> Expr:
    inner = parts(node)
    if len(inner) < 2:
        return w.last(node)
    declared = read_type(w, inner[1])
    if node.type == "satisfies_expression":
        return w.visit_as(inner[0], declared)
    with w.unchecked():
        value = w.visit_as(inner[0], declared)
    # A cast to `any` hides the type from the compiler, but the object is still the same.
    return declared or w.make.guess(value)


def on_type_assertion(w: ScriptWalker, node: Node) -> Expr:
    inner = parts(node)
    declared = read_type(w, first_part(inner[0])) if inner else UNKNOWN
    value = w.visit(inner[-1]) if inner else UNKNOWN
    return declared or w.make.guess(value)


def on_instantiation_expression(w: ScriptWalker, node: Node) -> Expr:
    type_arguments(w, node)
    return w.visit(node.named_child(0))


def on_await_expression(w: ScriptWalker, node: Node) -> Expr:
    return awaited(w, w.last(node))


def on_spread_element(w: ScriptWalker, node: Node) -> Expr:
    return w.make.element(w.last(node))


def on_array(w: ScriptWalker, node: Node) -> Expr:
    wanted = w.make.element(w.expected(node))
    items = parts(node)
    values = [w.visit_as(item, wanted) for item in items]
    if 0 < len(values) <= _LONGEST_TUPLE and all(i.type != "spread_element" for i in items):
        return w.make.library("tuple", *values)
    terms = w.terms
    kinds = [w.make.library("string") if type(terms[v]) is op.String else v for v in values]
    return w.make.library("Array", w.make.union(kinds))


def on_ternary_expression(w: ScriptWalker, node: Node) -> Steps:
    test, wanted = node.child_by_field_name("condition"), w.expected(node)
    w.visit(test)
    fork = w.scopes.fork()
    values = []
    for holds, branch in ((True, "consequence"), (False, "alternative")):
        narrow(w, test, fork, holds=holds)
        values.append((yield w.expect(node.child_by_field_name(branch), wanted)))
        fork.end()
    fork.join(exhaustive=True)
    return w.make.union(values)


def on_binary_expression(w: ScriptWalker, node: Node) -> Expr:
    # The chain is read as one, as each operand of `a || b || c` is wanted as the same type.
    chain = [node]
    while (left := chain[-1].child_by_field_name("left")) and left.type == "binary_expression":
        chain.append(left)
    value = w.visit(left)
    for link in reversed(chain):
        sign, right = operator_of(link), link.child_by_field_name("right")
        if sign in ("&&", "||"):
            with w.scopes.fork() as fork:
                narrow(w, left, fork, holds=sign == "&&")
                second = w.visit_as(right, w.expected(node))
        else:
            second = w.visit(right)
        if sign in ("||", "??"):
            value = w.make.union([value, second])
        elif sign == "+" and (w.is_string(value) or w.is_string(second)):
            value = w.make.library("string")
        else:
            value = second if sign == "&&" else UNKNOWN
        left = link
    return value
