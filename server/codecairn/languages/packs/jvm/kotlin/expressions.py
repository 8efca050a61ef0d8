"""Kotlin's literals, operators and statements."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import common_type, use_operator
from codecairn.languages.packs.jvm.kotlin.calls import declare
from codecairn.languages.packs.jvm.kotlin.context import KotlinWalker
from codecairn.languages.packs.jvm.kotlin.types import written_type
from codecairn.languages.walk import common
from codecairn.languages.walk.walker import Steps, child_of_type, parts

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem", "..": "rangeTo"}
_UNARY_OPERATORS = {"+": "unaryPlus", "-": "unaryMinus", "!": "not", "++": "inc", "--": "dec"}
DECLARATIONS = ("variable_declaration", "multi_variable_declaration")


def on_string_literal(w: KotlinWalker, node: Node) -> Expr:
    w.children(node)
    return w.make.string(w.text(node).strip('"'))


def on_control_structure_body(w: KotlinWalker, node: Node) -> Steps:
    with w.scopes.block():
        return (yield from common.last_steps(w, node))


def on_as_expression(w: KotlinWalker, node: Node) -> Expr:
    subject = node.children[0]
    w.visit(subject)
    cast = written_type(w, node)
    if subject.type == "simple_identifier" and child_of_type(node, "as") and w.is_local:
        w.scopes.bind(w.text(subject), cast)
    return cast


def on_additive_expression(w: KotlinWalker, node: Node) -> Expr:
    values = w.each(parts(node))
    sign = child_of_type(node, *_OPERATORS)
    if sign is None or not values or not values[0]:
        return UNKNOWN
    use_operator(w, values[0], _OPERATORS[sign.type], sign, values[1:])
    method = w.make.term(op.Implicit(values[0], _OPERATORS[sign.type]))
    return w.make.first(
        w.call(method, None, values[1:]), UNKNOWN if sign.type == ".." else values[0]
    )


def on_prefix_expression(w: KotlinWalker, node: Node) -> Expr:
    operand = w.last(node)
    if (sign := child_of_type(node, *_UNARY_OPERATORS)) is not None:
        use_operator(w, operand, _UNARY_OPERATORS[sign.type], sign, [])
    return operand


def on_equality_expression(w: KotlinWalker, node: Node) -> Expr:
    values = w.each(parts(node))
    if values and (sign := child_of_type(node, "<", "<=", ">", ">=")) is not None:
        use_operator(w, values[0], "compareTo", sign, values[1:])
    return w.make.library("boolean")


def on_elvis_expression(w: KotlinWalker, node: Node) -> Expr:
    return common_type(w, w.each(parts(node)))


def on_assignment(w: KotlinWalker, node: Node) -> Expr:
    inner = parts(node)
    if len(inner) == 2:
        target = w.visit(inner[0])
        value, sign = w.visit_as(inner[1], target), inner[0].next_sibling
        if sign is not None and (name := _OPERATORS.get(sign.type.removesuffix("="))):
            use_operator(w, target, name + "Assign", sign, [value])
            use_operator(w, target, name, sign, [value])
        return UNKNOWN
    return w.children(node)


def on_jump_expression(w: KotlinWalker, node: Node) -> Expr:
    value = next((part for part in parts(node) if part.type != "label"), None)
    w.visit_as(value, w.wanted)
    return w.make.null()


def on_for_statement(w: KotlinWalker, node: Node) -> None:
    target = child_of_type(node, *DECLARATIONS)
    body = child_of_type(node, "control_structure_body")
    items = [w.visit(part) for part in parts(node) if part not in (target, body)]
    with w.scopes.block():
        declare(w, target, w.make.element(items[-1]) if items else UNKNOWN)
        w.visit(body)


def on_try_expression(w: KotlinWalker, node: Node) -> Expr:
    return common_type(w, [_in_block(w, part) for part in parts(node)][:1])


def _in_block(w: KotlinWalker, node: Node) -> Expr:
    with w.scopes.block():
        return w.visit(node)


def on_catch_block(w: KotlinWalker, node: Node) -> Expr:
    declare(w, node, UNKNOWN)
    return w.visit(child_of_type(node, "statements"))
