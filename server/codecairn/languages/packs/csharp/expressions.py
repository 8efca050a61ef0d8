"""C#'s names, literals and operators."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.languages.packs.classes import common_type, use_operator
from codecairn.languages.packs.csharp.calls import argument_nodes
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.packs.csharp.patterns import tuple_part
from codecairn.languages.packs.csharp.types import (
    bare_name,
    declared_type,
    named_type,
    read_type,
    tuple_of,
    type_arguments,
)
from codecairn.languages.walk.common import TEST_OPERATORS
from codecairn.languages.walk.walker import child_of_type, first_part, operator_of, parts


def on_generic_name(w: CSharpWalker, node: Node) -> Expr:
    return w.make.applied(w.variable(bare_name(node)), type_arguments(w, node))


def on_qualified_name(w: CSharpWalker, node: Node) -> Expr:
    return named_type(w, node)[0]


def on_real_literal(w: CSharpWalker, node: Node) -> Expr:
    suffix = w.text(node)[-1:].lower()
    return w.make.library({"f": "float", "m": "decimal"}.get(suffix, "double"))


def on_string_literal(w: CSharpWalker, node: Node) -> Expr:
    w.children(node)
    return w.make.string(w.text(node).lstrip("$@").strip('"'))


def on_parenthesized_expression(w: CSharpWalker, node: Node) -> Expr:
    return w.visit_as(value_in(node), w.expected(node))


def on_await_expression(w: CSharpWalker, node: Node) -> Expr:
    return w.make.unwrap(w.last(node), "Task", "ValueTask")


def on_cast_expression(w: CSharpWalker, node: Node) -> Expr:
    cast = declared_type(w, node)
    w.visit_as(node.child_by_field_name("value"), cast)
    return cast


def on_as_expression(w: CSharpWalker, node: Node) -> Expr:
    w.field(node, "left")
    return read_type(w, node.child_by_field_name("right"))


def on_is_expression(w: CSharpWalker, node: Node) -> Expr:
    on_as_expression(w, node)
    return w.make.library("bool")


def on_is_pattern_expression(w: CSharpWalker, node: Node) -> Expr:
    w.visit_as(node.child_by_field_name("pattern"), w.field(node, "expression"))
    return w.make.library("bool")


def on_typeof_expression(w: CSharpWalker, node: Node) -> Expr:
    declared_type(w, node)
    return w.make.library("Type")


def on_default_expression(w: CSharpWalker, node: Node) -> Expr:
    return declared_type(w, node) or w.make.null()


def on_throw_expression(w: CSharpWalker, node: Node) -> Expr:
    w.children(node)
    return w.make.null()


def on_binary_expression(w: CSharpWalker, node: Node) -> Expr:
    left, sign = w.field(node, "left"), operator_of(node)
    right = w.visit_as(node.child_by_field_name("right"), left)
    if sign not in ("??", "&&", "||") and (written := node.child_by_field_name("operator")):
        use_operator(w, left, f"operator {sign}", written, [left, right], facts.REFERS)
    if sign in TEST_OPERATORS or w.is_string(right):
        return w.make.library("bool" if sign in TEST_OPERATORS else "String")
    if sign == "??":
        return w.make.first(left, right)
    # An overloaded operator may give another type.
    return left if isinstance(w.terms[left], (op.String, op.Library)) else w.make.guess(left)


def on_switch_expression(w: CSharpWalker, node: Node) -> Expr:
    subject = w.visit(node.children[0])
    values = []
    for arm in (part for part in parts(node) if part.type == "switch_expression_arm"):
        with w.scopes.block():
            for part in parts(arm)[:-1]:
                w.visit_as(part, subject)
            values.append(w.visit_as(arm.children[-1], w.expected(node)))
    return common_type(w, values[:4])


def on_assignment_expression(w: CSharpWalker, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is not None and left.type in ("declaration_expression", "tuple_expression"):
        return w.visit_as(left, w.visit(right))
    target = w.visit(left)
    w.visit_as(right, target)
    return target


def on_tuple_expression(w: CSharpWalker, node: Node) -> Expr:
    nodes, names = argument_nodes(w, node)
    wanted = w.expected(node)
    values = [w.visit_as(item, tuple_part(w, wanted, at)) for at, item in enumerate(nodes)]
    return tuple_of(w, list(zip(names, values, strict=True)))


def value_in(node: Node) -> Node | None:
    """The one expression in a node."""
    return first_part(node) or child_of_type(node, "this")
