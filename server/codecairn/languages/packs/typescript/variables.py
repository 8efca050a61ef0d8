"""Declarations of variables."""

from dataclasses import replace

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.annotations import declared_type
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.members import is_import
from codecairn.languages.packs.typescript.places import (
    WHOLE_EXPORTS,
    Place,
    export_whole,
    import_as,
)
from codecairn.languages.packs.typescript.statements import bind_node, unpack
from codecairn.languages.packs.typescript.syntax import bare
from codecairn.languages.packs.typescript.values import (
    define_callable,
    define_value,
    define_variable,
    note_value,
)
from codecairn.languages.walk.scopes import Scope


def declare_variables(w: ScriptWalker, node: Node, whole: Node, flags: int) -> None:
    declarators = [item for item in node.named_children if item.type == "variable_declarator"]
    outer = w.scopes.current
    home = _function_scope(w) if node.type == "variable_declaration" else None
    for item in declarators:
        name = item.child_by_field_name("name")
        if name is None:
            continue
        _declare(w, item, name, whole if len(declarators) == 1 else item, flags)
        # A `var` outlives its block.
        if outer is not None and home is not None and (word := w.text(name)) in outer.names:
            home.names.setdefault(word, outer.names[word])


def _function_scope(w: ScriptWalker) -> Scope | None:
    scope = w.scopes.current
    while scope is not None and not scope.is_function:
        scope = scope.parent
    return scope


def _declare(w: ScriptWalker, item: Node, name: Node, whole: Node, flags: int) -> None:
    value, written = item.child_by_field_name("value"), item.child_by_field_name("type")
    place = Place(w.text(name), name, whole, flags=flags)
    if not w.is_local and value is not None and is_import(w, value):
        unpack(w, name, w.visit(value), lambda n, v: import_as(w, n, v, flags))
    elif name.type != "identifier":
        declared = declared_type(w, whole, written)
        given = w.visit_as(value, declared)
        unpack(w, name, declared or given, lambda n, v: _declare_part(w, place, n, v))
    elif value is not None and bare(value).type == "assignment_expression":
        _declare_chain(w, place, bare(value))
    elif not w.is_local:
        define_value(w, place, value, written)
    else:
        _declare_local(w, place, value, written)


def _declare_part(w: ScriptWalker, place: Place, name: Node, value: Expr) -> None:
    if w.is_local:
        bind_node(w, name, value)
    else:
        part = replace(place, name=w.text(name), name_node=name)
        w.detail(define_variable(w, part, None)).value = value


def _declare_local(w: ScriptWalker, place: Place, value: Node | None, written: Node | None) -> None:
    place.wanted = declared = declared_type(w, place.whole, written)
    if define_callable(w, place, value) is not None or w.scopes.current is None:
        return
    if value is not None and value.type == "object":
        w.paths[value.id] = place.name + "."
    given = w.visit_as(value, declared)
    if place.name_node.id in w.exposed:
        detail = w.detail(define_variable(w, replace(place, wanted=UNKNOWN), None))
        detail.type, detail.value = declared, given
        return
    if declared:
        w.scopes.current.declared[place.name] = declared
    # An empty variable keeps its placeholder, so that closures see what it is given later.
    if declared or (value and given != w.make.null()) or place.name not in w.scopes.current.names:
        w.scopes.bind(place.name, declared or given)


def assign_name(w: ScriptWalker, name: Node, value: Expr) -> None:
    word = w.text(name)
    if name.type not in ("identifier", "shorthand_property_identifier_pattern"):
        w.visit(name)
    elif (scope := w.scopes.holder(word)) is not None:
        w.scopes.assign(word, scope.declared.get(word) or value)
    else:
        w.variable(name)
        if (symbol := w.defined.get((w.scopes.context, word))) is not None:
            note_value(w, symbol, value)


def _declare_chain(w: ScriptWalker, place: Place, assignment: Node) -> None:
    """`var app = module.exports = {}` defines `app`, and exports it."""
    value, exported = assignment, False
    while value.type == "assignment_expression":
        left, right = value.child_by_field_name("left"), value.child_by_field_name("right")
        if left is None or right is None or w.text(left) not in WHOLE_EXPORTS:
            break
        value, exported = right, True
    if exported:
        export_whole(w, w.make.symbol(define_value(w, place, value)), assignment)
    else:
        _declare_part(w, place, place.name_node, w.visit(assignment))
