"""Ruby's assignments, and the constants and fields that they define."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.definitions import define_type, doc_of, first_line
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import parts

_MAKES_CLASS = (b"Struct.new", b"Class.new", b"Data.define", b"Module.new")


def on_assignment(w: RubyWalker, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return w.children(node)
    if left.type == "constant":
        return _define_constant(w, node, left, right)
    value = w.visit(right)
    store(w, left, value)
    return value


def on_operator_assignment(w: RubyWalker, node: Node) -> Expr:
    left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
    if left is None or sign is None or sign.type != "||=":
        return w.children(node)
    before = w.visit(left) if w.scopes.holder(w.text(left)) else UNKNOWN
    value = w.field(node, "right")
    store(w, left, value := w.make.first(before, value))
    return value


def _define_constant(w: RubyWalker, node: Node, name: Node, right: Node) -> Expr:
    if right.type == "call" and w.source.startswith(_MAKES_CLASS, right.start_byte):
        block = right.child_by_field_name("block")
        given = parts(right.child_by_field_name("arguments"))
        base = given[0] if given and given[0].type in ("constant", "scope_resolution") else None
        define_type(w, "class", name, node, base, block and block.child_by_field_name("body"))
        return UNKNOWN
    symbol = w.define(
        "constant",
        name,
        node,
        signature=short(first_line(w, node)),
        doc=doc_of(w, node),
        parent=w.type or w.symbols[0],
    )
    with w.owning(symbol):
        w.detail(symbol).value = w.visit(right)
    return UNKNOWN


def store(w: RubyWalker, target: Node, value: Expr) -> None:
    kind = target.type
    if kind == "identifier":
        if not w.scopes.assign(w.text(target), value):
            w.scopes.bind(w.text(target), value)
    elif kind in ("instance_variable", "class_variable"):
        _store_field(w, target, value)
    elif kind in ("left_assignment_list", "destructured_left_assignment", "rest_assignment"):
        for position, item in enumerate(parts(target)):
            store(w, item, UNKNOWN if kind == "rest_assignment" else w.make.part(value, position))
    elif kind == "call" and (method := target.child_by_field_name("method")):
        name = w.text(method) + "="
        setter = w.make.attr(w.field(target, "receiver"), name)
        w.site(facts.CALLS, w.call(setter, None, [value]), method, name)
    else:
        w.visit(target)


def _store_field(w: RubyWalker, target: Node, value: Expr) -> None:
    if w.type is None:
        return
    is_static = type(w.terms[w.itself]) is op.ClassOf
    name, side = w.text(target), facts.STATIC if is_static else 0
    key = (w.type.index, name, side)
    if key not in w.fields:
        flags = facts.ASSIGNED | side
        w.fields[key] = w.define(
            "field", target, target, flags=flags, signature=name, parent=w.type
        )
    w.add_value(w.fields[key], value)


def collect(w: RubyWalker, target: Node, container: Expr, item: Expr) -> None:
    is_array = w.is_library(container, "Array")
    if is_array or target.type == "instance_variable":
        earlier = op.arguments_of(w.terms[container]) if is_array else ()
        store(w, target, w.make.library("Array", w.make.union([*earlier, w.make.guess(item)])))
