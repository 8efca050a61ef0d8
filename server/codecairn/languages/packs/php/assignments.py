"""PHP's assignments, and the fields that they define."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.packs.php.definitions import define_field
from codecairn.languages.packs.php.expressions import on_variable_name
from codecairn.languages.packs.php.names import last_name, parse_type, tags_above, type_in
from codecairn.languages.walk.walker import child_of_type, parts


def on_assignment_expression(w: PhpWalker, node: Node) -> Expr:
    left, value = node.child_by_field_name("left"), w.field(node, "right")
    if left is None:
        return value
    statement = node.parent if node.parent and node.parent.start_byte == node.start_byte else node
    value = parse_type(w, type_in(tags_above(w, statement), "var", w.text(left))) or value
    store(w, left, value)
    return value


def on_augmented_assignment_expression(w: PhpWalker, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    if left is None or not child_of_type(node, "??="):
        return w.children(node)
    before, value = w.visit(left), w.field(node, "right")
    store(w, left, w.make.first(before, value) if left.type == "variable_name" else value)
    return w.make.first(before, value)


def store(w: PhpWalker, target: Node, value: Expr) -> None:
    kind, inner = target.type, parts(target)
    if kind == "variable_name":
        w.scopes.bind(w.text(target), value)
    elif kind in ("list_literal", "by_ref"):
        for item in inner:
            store(w, item, value if kind == "by_ref" else w.make.index(value))
    elif kind == "subscript_expression" and inner:
        w.each(inner[1:])
        if inner[0].type == "variable_name":
            held = w.make.union([w.make.index(w.visit(inner[0])), value])
            store(
                w,
                inner[0],
                w.make.first(_declared_value(w, inner[0]), w.make.library("array", held)),
            )
        else:
            w.assign(w.visit(inner[0]), w.make.library("array", value))
            _store_field(w, inner[0], w.make.library("array", value), defines=False)
    else:
        w.assign(w.visit(target), value)
        _store_field(w, target, value, defines=True)


def _declared_value(w: PhpWalker, variable: Node) -> Expr:
    """What a variable holds, unless that is an array which assignments fill."""
    value = on_variable_name(w, variable)
    return UNKNOWN if isinstance(w.terms[value], (op.Library, op.Union)) else value


def _store_field(w: PhpWalker, target: Node, value: Expr, *, defines: bool) -> None:
    inner = parts(target)
    if w.type is None or len(inner) != 2 or w.text(inner[0]) not in ("$this", "self", "static"):
        return
    name = last_name(inner[1])
    is_known = (w.type.index, w.text(name)) in w.fields
    if is_known or (defines and inner[1].type == "name"):
        field = define_field(w, name, target, facts.ASSIGNED)
        if not w.detail(field).type:
            w.add_value(field, w.make.guess(value))
