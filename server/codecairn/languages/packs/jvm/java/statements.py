"""Java's statements and patterns."""

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import common_type, named_instance
from codecairn.languages.packs.jvm.java.types import array_of, named_type
from codecairn.languages.walk.walker import Walker, child_of_type, parts


def on_local_variable_declaration(w: Walker, node: Node) -> None:
    declared = w.field(node, "type")
    for declarator in node.children_by_field_name("declarator"):
        _declare(w, declarator, declared)


def on_resource(w: Walker, node: Node) -> Expr:
    if node.child_by_field_name("name") is None:
        return w.children(node)
    _declare(w, node, w.field(node, "type"))
    return UNKNOWN


def _declare(w: Walker, node: Node, declared: Expr) -> None:
    declared = array_of(w, declared, node.child_by_field_name("dimensions"))
    value = w.visit_as(node.child_by_field_name("value"), declared)
    if (name := node.child_by_field_name("name")) is not None:
        w.scopes.bind(w.text(name), declared or value)


def on_enhanced_for_statement(w: Walker, node: Node) -> Expr:
    declared = array_of(w, w.field(node, "type"), node.child_by_field_name("dimensions"))
    items = w.field(node, "value")
    with w.scopes.block():
        if (name := node.child_by_field_name("name")) is not None:
            w.scopes.bind(w.text(name), declared or w.make.element(items))
        return w.field(node, "body")


def on_catch_formal_parameter(w: Walker, node: Node) -> None:
    caught = w.make.union(w.each(parts(child_of_type(node, "catch_type"))))
    if (name := node.child_by_field_name("name")) is not None:
        w.scopes.bind(w.text(name), caught)


def on_labeled_statement(w: Walker, node: Node) -> Expr:
    return w.visit(node.children[-1])


def on_instanceof_expression(w: Walker, node: Node) -> Expr:
    w.field(node, "left")
    tested = w.field(node, "right")
    if (name := node.child_by_field_name("name")) is not None:
        w.scopes.bind(w.text(name), tested)
    w.field(node, "pattern")
    return w.make.library("boolean")


def on_type_pattern(w: Walker, node: Node) -> None:
    inner = parts(node)
    if len(inner) > 1:
        w.scopes.bind(w.text(inner[-1]), w.visit(inner[-2]) or w.expected(node))


def on_record_pattern(w: Walker, node: Node) -> None:
    inner = parts(node)
    if len(inner) > 1:
        record = named_instance(w, *named_type(w, inner[0]))
        for position, component in enumerate(parts(inner[-1])):
            w.visit_as(component, w.make.invoke(record, f"component{position + 1}"))


def on_switch_expression(w: Walker, node: Node) -> Expr:
    subject = w.field(node, "condition")
    results = []
    with w.scopes.block():
        for case in parts(node.child_by_field_name("body")):
            for item in parts(case):
                if item.type == "switch_label":
                    _read_label(w, item, subject)
                elif case.type == "switch_rule" and item.type == "expression_statement":
                    results.append(w.visit(item))
                else:
                    w.visit(item)
    return common_type(w, results[:4])


def _read_label(w: Walker, node: Node, subject: Expr) -> None:
    for item in parts(node):
        if item.type == "identifier":
            # An enum's constant needs no qualifier here.
            name = w.text(item)
            w.site(facts.REFERS, w.make.within(subject, name, w.scopes.lookup(name)), item)
        else:
            w.visit(item)
