"""C#'s patterns, which give the parts of a value to local variables."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.packs.csharp.types import declared_type
from codecairn.languages.walk.walker import child_of_type, parts


def on_declaration_pattern(w: CSharpWalker, node: Node) -> Expr:
    """Also `out var name`, and the left side of a deconstruction."""
    value = declared_type(w, node) or w.expected(node)
    designate(w, node.children[-1], value)
    return value


def designate(w: CSharpWalker, node: Node, value: Expr) -> None:
    if node.type == "identifier":
        w.scopes.bind(w.text(node), value)
    elif node.type in ("parenthesized_variable_designation", "tuple_pattern"):
        for position, item in enumerate(parts(node)):
            designate(w, item, tuple_part(w, value, position))


def tuple_part(w: CSharpWalker, whole: Expr, position: int) -> Expr:
    """One part of a tuple, a record or a dictionary's entry."""
    return w.make.within(whole, f"Item{position + 1}", UNKNOWN)


def on_recursive_pattern(w: CSharpWalker, node: Node) -> Expr:
    value = declared_type(w, node) or w.expected(node)
    for item in parts(child_of_type(node, "property_pattern_clause")):
        if inner := parts(item):
            named = len(inner) > 1 and inner[0].type == "identifier"
            w.visit_as(inner[-1], w.member(value, inner[0]) if named else UNKNOWN)
    for position, item in enumerate(parts(child_of_type(node, "positional_pattern_clause"))):
        for pattern in parts(item)[-1:]:
            w.visit_as(pattern, tuple_part(w, value, position))
    if (name := node.child_by_field_name("name")) is not None:
        designate(w, name, value)
    return value


def on_negated_pattern(w: CSharpWalker, node: Node) -> None:
    for inner in parts(node):
        w.visit_as(inner, w.expected(node))


def on_type_pattern(w: CSharpWalker, node: Node) -> Expr:
    return declared_type(w, node)
