"""Rust's blocks, control flow and closures."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.calls import declared_type, read_instance
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.paths import name_of
from codecairn.languages.packs.rust.patterns import VARIABLE, bind_pattern, item_of
from codecairn.languages.walk.walker import Steps, parts


def on_let_declaration(w: RustWalker, node: Node) -> None:
    written, given = node.child_by_field_name("type"), node.child_by_field_name("value")
    if written is None:
        value = read_instance(w, given)
    elif "_" in w.text(written):
        value = declared_type(w, written, read_instance(w, given))
    else:
        w.visit_as(given, value := w.visit(written))
    w.field(node, "alternative")
    bind_pattern(w, node.child_by_field_name("pattern"), value)


def on_let_condition(w: RustWalker, node: Node) -> None:
    bind_pattern(w, node.child_by_field_name("pattern"), w.field(node, "value"))


def on_assignment_expression(w: RustWalker, node: Node) -> None:
    children = node.children
    value, held = w.visit(children[-1]), w.visit(children[0])
    if children[0].type == "identifier" and isinstance(w.terms[held], (op.Nothing, op.Null)):
        w.scopes.assign(VARIABLE + name_of(w, children[0]), value)


def on_block(w: RustWalker, node: Node) -> Expr:
    statements = parts(node)
    tail = statements.pop() if statements else None
    with w.scopes.block():
        w.each(statements)
        return w.visit_as(tail, w.expected(node))


def on_expression_statement(w: RustWalker, node: Node) -> Expr:
    children = node.children
    value = w.visit(children[0])
    return UNKNOWN if children[-1].type == ";" else value


def on_async_block(w: RustWalker, node: Node) -> Expr:
    with w.anonymous():
        return w.make.library("Future", w.last(node))


def on_if_expression(w: RustWalker, node: Node) -> Steps:
    with w.scopes.block():
        w.field(node, "condition")
        chosen = w.field(node, "consequence")
    return one_of(w, [chosen, (yield node.child_by_field_name("alternative"))])


def on_match_expression(w: RustWalker, node: Node) -> Expr:
    subject = w.field(node, "value")
    values = []
    for arm in parts(node.child_by_field_name("body")):
        pattern = arm.child_by_field_name("pattern")
        with w.scopes.block():
            if pattern is not None and pattern.child_count:
                bind_pattern(w, pattern.children[0], subject)
                w.field(pattern, "condition")
            values.append(w.field(arm, "value"))
    return one_of(w, values)


def one_of(w: RustWalker, branches: list[Expr]) -> Expr:
    """Every branch has the same type, so any that is known will do."""
    return w.make.first(*list(dict.fromkeys(filter(None, branches)))[:4])


def on_for_expression(w: RustWalker, node: Node) -> None:
    items = w.field(node, "value")
    with w.scopes.block():
        bind_pattern(w, node.child_by_field_name("pattern"), item_of(w, items))
        w.field(node, "body")


def on_loop_expression(w: RustWalker, node: Node) -> Expr:
    outer, w.breaks = w.breaks, []
    w.children(node)
    value, w.breaks = one_of(w, w.breaks), outer
    return value


def on_break_expression(w: RustWalker, node: Node) -> None:
    value = w.last(node)
    if w.breaks is not None:
        w.breaks.append(value)


def on_return_expression(w: RustWalker, node: Node) -> None:
    w.returns.append(w.last(node))


def on_closure_expression(w: RustWalker, node: Node) -> Expr:
    wanted, taken = w.expected(node), []
    listed = node.child_by_field_name("parameters")
    items = [c for c in listed.children if c.is_named or c.type == "_"] if listed else []
    with w.anonymous() as returns:
        for position, item in enumerate(i for i in items if not i.is_extra):
            value = w.make.parameter_of(wanted, position)
            if item.type == "parameter":
                value = w.make.first(w.field(item, "type"), value)
            bind_pattern(
                w, item.child_by_field_name("pattern") if item.type == "parameter" else item, value
            )
            taken.append(value if item.type == "parameter" else UNKNOWN)
        declared = w.field(node, "return_type")
        body = w.field(node, "body")
        return w.make.function(taken, declared or one_of(w, [body, *returns]))
