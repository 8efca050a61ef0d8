"""Go's statements that declare local variables."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.go.context import GoWalker
from codecairn.languages.walk.walker import parts


def on_short_var_declaration(w: GoWalker, node: Node) -> None:
    targets = parts(node.child_by_field_name("left"))
    values = spread_values(w, node.child_by_field_name("right"), len(targets))
    _declare(w, node, targets, values)


def on_range_clause(w: GoWalker, node: Node) -> None:
    items = w.field(node, "right")
    values = [w.make.element(items), w.make.index(items)]
    if type(w.terms[items]) is not op.Library:
        # A function that is ranged over hands its values to a callback.
        handed = (w.make.parameter_of(w.make.parameter_of(items, 0), at) for at in (0, 1))
        values = [w.make.first(*pair) for pair in zip(values, handed, strict=True)]
    _declare(w, node, parts(node.child_by_field_name("left")), values)


def on_type_switch_statement(w: GoWalker, node: Node) -> None:
    with w.scopes.block():
        w.field(node, "initializer")
        subject = w.field(node, "value")
        alias = node.child_by_field_name("alias")
        for case in parts(node):
            if case.type in ("type_case", "default_case"):
                _type_case(w, case, w.text(alias) if alias else "_", subject)


def _type_case(w: GoWalker, case: Node, name: str, subject: Expr) -> None:
    written = case.children_by_field_name("type")
    types = [w.visit(item) for item in written if item.is_named]
    with w.scopes.block():
        w.scopes.bind(name, types[0] if len(types) == 1 else subject)
        for statement in parts(case):
            if statement not in written:
                w.visit(statement)


def spread_values(w: GoWalker, values: Node | None, count: int) -> list[Expr]:
    """What each of `count` names is given. In `v, ok := m[k]` the first takes the value."""
    nodes = parts(values) if values is None or values.type == "expression_list" else [values]
    given = w.each(nodes)
    if len(nodes) == 1 and count > 1 and nodes[0].type.startswith(("call", "type_conv")):
        return [w.make.part(given[0], position) for position in range(count)]
    return given + [UNKNOWN] * (count - len(given))


def _declare(w: GoWalker, statement: Node, targets: list[Node], values: Sequence[Expr]) -> None:
    declares = any(child.type == ":=" for child in statement.children)
    for target, value in zip(targets, values, strict=False):
        if not declares:
            w.visit(target)
        elif w.scopes.current is not None:
            # A name that its own scope already has keeps its type.
            name = w.text(target)
            w.scopes.bind(name, w.scopes.current.names.get(name) or value)
