"""C#'s statements and query clauses."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.packs.csharp.expressions import value_in
from codecairn.languages.packs.csharp.patterns import designate
from codecairn.languages.packs.csharp.types import declared_type
from codecairn.languages.walk.walker import child_of_type, parts


def on_switch_statement(w: CSharpWalker, node: Node) -> None:
    subject = w.field(node, "value")
    with w.scopes.block():
        for section in parts(node.child_by_field_name("body")):
            for part in parts(section):
                w.visit_as(part, subject if part.type.endswith("pattern") else UNKNOWN)


def on_return_statement(w: CSharpWalker, node: Node) -> None:
    w.give(value_in(node))


def on_variable_declaration(w: CSharpWalker, node: Node) -> None:
    declared = declared_type(w, node)
    for item in (part for part in parts(node) if part.type == "variable_declarator"):
        value = w.visit_as(initial_value(item), declared)
        designate(w, item.children[0] if item.child_count else item, declared or value)


def on_foreach_statement(w: CSharpWalker, node: Node) -> Expr:
    item = w.make.element(w.field(node, "right"))
    with w.scopes.block():
        left = node.child_by_field_name("left")
        if left is not None and left.type in ("identifier", "tuple_pattern"):
            designate(w, left, declared_type(w, node) or item)
        else:
            w.visit_as(left, item)
        return w.field(node, "body")


def on_catch_declaration(w: CSharpWalker, node: Node) -> None:
    caught = declared_type(w, node)
    designate(w, node.child_by_field_name("name") or node, caught)


def on_query_expression(w: CSharpWalker, node: Node) -> Expr:
    with w.scopes.block():
        return w.make.library("IEnumerable", w.last(node))


def on_from_clause(w: CSharpWalker, node: Node) -> None:
    word = child_of_type(node, "in", "=")
    name, source = (word.prev_sibling, word.next_sibling) if word else (None, None)
    if name is not None and source is not None:
        value = w.visit(source)
        item = (
            value if node.type == "let_clause" else declared_type(w, node) or w.make.element(value)
        )
        designate(w, name, item)
        for later in (part for part in parts(node) if part.start_byte >= source.end_byte):
            w.visit(later)


def initial_value(declarator: Node) -> Node | None:
    return declarator.children[-1] if child_of_type(declarator, "=") else None
