"""Java's literals and operators."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.jvm.java.types import array_of, standard_type
from codecairn.languages.packs.jvm.rules import PRIMITIVES
from codecairn.languages.walk.common import TEST_OPERATORS
from codecairn.languages.walk.walker import Walker, operator_of, parts

_BY_WIDTH = ("double", "float", "long")


def on_string_literal(w: Walker, node: Node) -> Expr:
    return w.make.string(w.text(node).strip('"'))


def on_decimal_integer_literal(w: Walker, node: Node) -> Expr:
    return w.make.library("long" if w.source[node.end_byte - 1] in b"lL" else "int")


def on_class_literal(w: Walker, node: Node) -> Expr:
    return standard_type(w, "Class", w.last(node))


def on_binary_expression(w: Walker, node: Node) -> Expr:
    left, right = w.field(node, "left"), w.field(node, "right")
    sign = operator_of(node)
    if sign in TEST_OPERATORS:
        return w.make.library("boolean")
    terms = [w.terms[left], w.terms[right]]
    if sign == "+" and any(w.is_string(v) or w.is_library(v, "String") for v in (left, right)):
        return w.make.library("String")
    names = [t.name if type(t) is op.Library and t.name in PRIMITIVES else "" for t in terms]
    if sign in ("<<", ">>", ">>>"):
        names[1] = names[0]
    if wide := next((name for name in (*_BY_WIDTH, "boolean") if name in names), None):
        return w.make.library(wide)
    return w.make.library("int") if all(names) else right if names[0] else left


def on_cast_expression(w: Walker, node: Node) -> Expr:
    types = w.each(node.children_by_field_name("type"))
    w.visit_as(node.child_by_field_name("value"), types[0] if types else UNKNOWN)
    return (
        w.make.term(op.TypeVariable("&", w.make.union(types))) if types[1:] else w.make.union(types)
    )


def on_assignment_expression(w: Walker, node: Node) -> Expr:
    target = w.field(node, "left")
    w.visit_as(node.child_by_field_name("right"), target)
    return target


def on_array_access(w: Walker, node: Node) -> Expr:
    return w.make.index(w.field(node, "array"), w.field(node, "index"))


def on_array_creation_expression(w: Walker, node: Node) -> Expr:
    made = w.field(node, "type")
    for dimensions in node.children_by_field_name("dimensions"):
        w.children(dimensions)
        sized = dimensions.type == "dimensions_expr"
        made = w.make.library("Array", made) if sized else array_of(w, made, dimensions)
    w.visit_as(node.child_by_field_name("value"), made)
    return made


def on_array_initializer(w: Walker, node: Node) -> None:
    wanted = w.make.index(w.expected(node))
    for item in parts(node):
        w.visit_as(item, wanted)
