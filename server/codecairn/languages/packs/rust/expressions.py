"""Rust's names, literals and operators."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.paths import name_of, read_path
from codecairn.languages.packs.rust.patterns import VARIABLE, field_of, note_fields
from codecairn.languages.packs.rust.statements import one_of
from codecairn.languages.walk.walker import child_of_type, operator_of, parts

_OPERATORS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "div",
    "%": "rem",
    "&": "bitand",
    "|": "bitor",
    "^": "bitxor",
    "<<": "shl",
    ">>": "shr",
}
_POINTERS = ("Box", "Rc", "Arc", "Pin", "Ref", "RefMut", "MutexGuard", "Cow", "LazyLock")


def on_identifier(w: RustWalker, node: Node) -> Expr:
    name = name_of(w, node)
    if (scope := w.scopes.holder(VARIABLE + name)) is not None:
        return scope.names[VARIABLE + name]
    if name == "None":
        return w.make.null()
    return w.site(facts.REFERS, read_path(w, node).expr, node, name)


def on_scoped_identifier(w: RustWalker, node: Node) -> Expr:
    found, name = read_path(w, node)
    return w.site(facts.REFERS, found, name) if name and found else found


def on_integer_literal(w: RustWalker, node: Node) -> Expr:
    suffix = re.search(r"[iu](?:\d+|size)$|^[\d_]+(f32|f64)$", w.text(node))
    return w.make.library(suffix[1] or suffix[0] if suffix else "integer")


def on_float_literal(w: RustWalker, node: Node) -> Expr:
    return w.make.library("f32" if w.text(node).endswith("f32") else "f64")


def on_string_literal(w: RustWalker, node: Node) -> Expr:
    text = w.source[node.start_byte : min(node.end_byte, node.start_byte + 400)]
    if text.startswith(b"b"):
        return w.make.library("slice", w.make.library("u8"))
    return w.make.string(text.decode(errors="ignore").partition('"')[2].rstrip("#")[:-1])


def on_field_expression(w: RustWalker, node: Node) -> Expr:
    children = node.children
    owner, name = w.visit(children[0]), children[-1]
    if name.type == "integer_literal":
        return field_of(w, owner, w.text(name))
    return w.member(owner, name)


def on_await_expression(w: RustWalker, node: Node) -> Expr:
    future = w.visit(node.children[0])
    polled = field_of(w, w.make.invoke(future, "poll"), "Ready.0")
    return w.make.first(polled, future)


def on_try_expression(w: RustWalker, node: Node) -> Expr:
    return w.make.invoke(w.last(node), "unwrap")


def on_struct_expression(w: RustWalker, node: Node) -> Expr:
    path, name = read_path(w, node.children[0])
    if name is not None and type(w.terms[path]) is not op.ClassOf:
        w.site(facts.REFERS, path, name)
    made = w.make.typed(path)
    for item in parts(node.child_by_field_name("body")):
        field = item.child_by_field_name("field")
        if item.type == "shorthand_field_initializer":
            field = item.children[-1]
        wanted = w.fill(made, field) if field is not None else made
        w.visit_as(item.children[-1] if item.child_count else None, wanted)
    note_fields(w, node.child_by_field_name("body"), path)
    # The path of an enum's variant is no type, but holds a value of the enum.
    return w.make.first(made, path)


def on_array_expression(w: RustWalker, node: Node) -> Expr:
    values = w.each(parts(node))
    return w.make.library(
        "slice", one_of(w, values[: 1 if node.child_by_field_name("length") else 3])
    )


def on_range_expression(w: RustWalker, node: Node) -> Expr:
    name = "RangeInclusive" if child_of_type(node, "..=") else "Range"
    return w.make.library(name, w.last(node))


def on_index_expression(w: RustWalker, node: Node) -> Expr:
    container, *keys = w.each(parts(node)) or [UNKNOWN]
    return _apply_operator(w, container, "index", keys)


def on_unary_expression(w: RustWalker, node: Node) -> Expr:
    operand = w.last(node)
    if w.source.startswith(b"**self", node.start_byte) and node.children[-1].child_count == 2:
        return w.make.first(w.make.invoke(operand, "deref"), operand)
    return w.make.unwrap(operand, *_POINTERS) if node.children[0].type == "*" else operand


def on_binary_expression(w: RustWalker, node: Node) -> Expr:
    children = node.children
    left, right = w.visit(children[0]), w.visit(children[-1])
    if (method := _OPERATORS.get(operator_of(node))) is None:
        return w.make.library("bool")
    return w.make.first(_apply_operator(w, left, method, [right]), left)


def _apply_operator(w: RustWalker, operand: Expr, method: str, others: list[Expr]) -> Expr:
    return operand and w.call(field_of(w, operand, method), None, others)
