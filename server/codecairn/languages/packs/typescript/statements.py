"""Blocks, control flow and destructuring."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.narrowing import narrow
from codecairn.languages.packs.typescript.syntax import bound_names, leaves_block
from codecairn.languages.walk.walker import Steps, child_of_type, first_part, operator_of, parts

Store = Callable[[Node, Expr], None]
_NAMED_DECLARATIONS = frozenset(
    [
        "function_declaration",
        "generator_function_declaration",
        "class_declaration",
        "interface_declaration",
        "type_alias_declaration",
    ]
)


class _Target(NamedTuple):
    """A part of a pattern, and the value that it is given."""

    pattern: Node | None
    value: Expr


def on_statement_block(w: ScriptWalker, node: Node) -> None:
    with w.scopes.block():
        read_statements(w, node.named_children)


def read_statements(w: ScriptWalker, nodes: Sequence[Node]) -> None:
    """Walk a block. Above its declaration, a name means what it holds at the block's end."""
    if (scope := w.scopes.current) is None:
        return
    placeholders = {}
    for declared in _declared_in(nodes):
        if (name := w.text(declared)) not in scope.names:
            scope.names[name] = placeholders[name] = w.make.placeholder()
    w.each(nodes)
    for name, placeholder in placeholders.items():
        if (value := scope.names.get(name, placeholder)) != placeholder:
            w.make.settle(placeholder, value)


def on_yield_expression(w: ScriptWalker, node: Node) -> None:
    value = w.last(node)
    each = w.make.element(value) if child_of_type(node, "*") else value
    w.returns.append(w.make.library("Generator", each))


def on_if_statement(w: ScriptWalker, node: Node) -> Steps:
    test = node.child_by_field_name("condition")
    w.visit(test)
    fork = w.scopes.fork()
    otherwise = first_part(node.child_by_field_name("alternative"))
    for holds, branch in ((True, node.child_by_field_name("consequence")), (False, otherwise)):
        narrow(w, test, fork, holds=holds)
        yield branch
        fork.end(falls_through=not leaves_block(branch))
    fork.join(exhaustive=True)
    return UNKNOWN


def on_switch_body(w: ScriptWalker, node: Node) -> None:
    with w.scopes.block():
        fork = w.scopes.fork()
        for case in parts(node):
            w.children(case)
            fork.end()
        fork.join()


def on_for_in_statement(w: ScriptWalker, node: Node) -> Expr:
    items = w.field(node, "right")
    each = w.make.element(items) if operator_of(node) == "of" else w.make.library("string")
    with w.scopes.block():
        unpack(w, node.child_by_field_name("left"), each, partial(bind_node, w))
        return w.field(node, "body")


def on_catch_clause(w: ScriptWalker, node: Node) -> Expr:
    with w.scopes.block():
        unpack(w, node.child_by_field_name("parameter"), UNKNOWN, partial(bind_node, w))
        return w.field(node, "body")


def bind_node(w: ScriptWalker, name: Node, value: Expr) -> None:
    w.scopes.bind(w.text(name), value)


def unpack(w: ScriptWalker, pattern: Node | None, value: Expr, store: Store) -> None:
    """Hand each target in a pattern its part of a value."""
    stack = [(pattern, value)]
    while stack:
        node, value = stack.pop()
        if node is None:
            continue
        kind = node.type
        if kind == "object_pattern":
            stack.extend(_pattern_property(w, item, value) for item in reversed(parts(node)))
        elif kind == "array_pattern":
            position = 0
            for item in node.children:
                position += item.type == ","
                if item.type == "rest_pattern":
                    stack.append((item, w.make.library("Array", w.make.element(value))))
                elif item.is_named and not item.is_extra:
                    stack.append((item, w.make.part(value, position)))
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            with w.unchecked():  # a default widens the variable's type
                default = w.visit_as(node.child_by_field_name("right"), value)
            stack.append((node.child_by_field_name("left"), or_default(w, value, default)))
        elif kind == "rest_pattern":
            stack.append((node.named_child(0), value))
        else:
            store(node, value)


def or_default(w: ScriptWalker, value: Expr, default: Expr) -> Expr:
    """Without a declared type, a default is only one of the things that a name may hold."""
    return w.make.first(value, w.make.guess(default))


def _pattern_property(w: ScriptWalker, item: Node, owner: Expr) -> _Target:
    if item.type == "rest_pattern":
        return _Target(item, owner)
    key = item.child_by_field_name("key") or item.child_by_field_name("left") or item
    target = item.child_by_field_name("value") or item
    if key.type == "computed_property_name":
        w.visit(key)
        return _Target(target, w.make.index(owner))
    return _Target(target, w.member(owner, key) if owner else UNKNOWN)


def _declared_in(statements: Sequence[Node]) -> Iterator[Node]:
    for node in statements:
        kind = node.type
        if kind in ("lexical_declaration", "variable_declaration"):
            for declarator in node.named_children:
                yield from bound_names(declarator.child_by_field_name("name"))
        elif kind in _NAMED_DECLARATIONS and (name := node.child_by_field_name("name")):
            yield name
