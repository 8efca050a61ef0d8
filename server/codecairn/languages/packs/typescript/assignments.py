"""Assignments that define something: exports of CommonJS, prototypes, fields and globals."""

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.functions import unnamed_function
from codecairn.languages.packs.typescript.members import is_import, read_receiver
from codecairn.languages.packs.typescript.places import (
    WHOLE_EXPORTS,
    Place,
    export_whole,
    unscoped_place,
)
from codecairn.languages.packs.typescript.statements import bind_node, unpack
from codecairn.languages.packs.typescript.syntax import (
    FUNCTIONS,
    GLOBALS,
    OWN_EXPORTS,
    bare,
    first_argument,
    last_name,
)
from codecairn.languages.packs.typescript.values import (
    define_value,
    fill_members,
    function_in,
    note_value,
    store_function,
    store_member,
)
from codecairn.languages.packs.typescript.variables import assign_name


def on_augmented_assignment_expression(w: ScriptWalker, node: Node) -> Expr:
    before, value = w.field(node, "left"), w.field(node, "right")
    sign, left = node.child_by_field_name("operator"), node.child_by_field_name("left")
    if sign is None or left is None or sign.type not in ("||=", "??="):
        return UNKNOWN
    value = w.make.first(before, value)
    if left.type == "identifier" and w.scopes.holder(w.text(left)):
        assign_name(w, left, value)
    return value


def on_assignment_expression(w: ScriptWalker, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return w.children(node)
    if left.type == "member_expression":
        return _assign_member(w, node, left, right)
    if left.type == "subscript_expression" and bare(right).type == "function_expression":
        owner = w.field(left, "object")
        w.field(left, "index")
        return unnamed_function(w, bare(right), owner)
    if left.type == "identifier" and bare(right).type in FUNCTIONS:
        place = unscoped_place(w, w.text(left), left, node)
        place.wanted = w.scopes.lookup(place.name)
        value = w.make.symbol(store_function(w, right, bare(right), place))
    else:
        value = w.visit(right)
    if left.type == "subscript_expression" and not w.is_typed:
        w.assign(w.field(left, "object"), w.make.library("Record", UNKNOWN, value))
        w.field(left, "index")
    elif w.source.startswith(b"using ", node.start_byte) and w.is_local:
        bind_node(w, left, value)
    else:
        unpack(w, left, value, partial(assign_name, w))
    return value


def assign_exports(w: ScriptWalker, statement: Node, target: Node, value: Node) -> Expr:
    """`module.exports = value`, or TypeScript's `export = value`."""
    while value.type == "assignment_expression":
        left, right = value.child_by_field_name("left"), value.child_by_field_name("right")
        if left is None or right is None or w.text(left) not in WHOLE_EXPORTS:
            break
        value = right
    inner = bare(value)
    if inner.type == "object":
        fill_members(w, w.symbols[0], inner, w.make.module(OWN_EXPORTS))
        return w.make.module(OWN_EXPORTS)
    if inner.type in ("identifier", "member_expression") or is_import(w, inner):
        exported = w.visit(value)
    else:
        own = inner.child_by_field_name("name")
        name = w.text(own) if own else "default"
        place = Place(name, own or target, statement, w.symbols[0], facts.PRIVATE)
        exported = w.make.symbol(define_value(w, place, value))
    export_whole(w, exported, target)
    return exported


def _assign_member(w: ScriptWalker, node: Node, left: Node, right: Node) -> Expr:
    name, holder = left.child_by_field_name("property"), left.child_by_field_name("object")
    if name is None or holder is None:
        return w.children(node)
    owner, word = read_receiver(w, holder), w.text(name)
    whole = node.parent if node.parent and node.parent.type == "expression_statement" else node
    if word == "exports" and w.text(holder) == "module":
        return assign_exports(w, whole, name, right)
    if word == "prototype":
        return assign_prototype(w, owner, holder, right)
    place = Place(word, name, whole, this=owner)
    term = w.terms[owner]
    if term == op.Module(OWN_EXPORTS) and w.text(right) != "void 0":
        return store_member(w, replace(place, parent=w.symbols[0]), right)
    if term == op.Module(GLOBALS) and _defines_global(w, right):
        place.parent, place.flags = w.symbols[0], facts.GLOBAL
        return store_member(w, place, right)
    parent = _holder_of_members(w, owner, holder)
    if (value := _assign_own(w, replace(place, parent=parent), right)) is not None:
        return value
    wanted = w.member(owner, name)
    if bare(right).type not in FUNCTIONS:
        value = w.visit_as(right, wanted if right.type in w.contextual else UNKNOWN)
        w.assign(wanted if owner else UNKNOWN, value)
        return value
    place = replace(unscoped_place(w, word, name, whole), wanted=wanted, this=owner, is_member=True)
    value = w.make.symbol(store_function(w, right, bare(right), place))
    w.assign(wanted if owner else UNKNOWN, value)
    return value


def _defines_global(w: ScriptWalker, value: Node) -> bool:
    """A module that sets `window.x` is more often replacing the platform's, as tests do."""
    if w.is_typed or not w.package or w.parent.index:
        return False
    if value.type == "identifier":
        return w.scopes.holder(w.text(value)) is not None
    return value.type in FUNCTIONS or value.type in ("object", "class")


def _assign_own(w: ScriptWalker, place: Place, right: Node) -> Expr | None:
    """An assignment to a member of something that this file defines."""
    if (parent := place.parent) is None or place.name == "constructor":
        return None
    place.is_member = True
    is_self = isinstance(w.terms[place.this], (op.Self, op.ClassOf))
    earlier = w.defined.get((parent.index, place.name))
    if earlier is not None and earlier.kind in facts.VALUE_KINDS:
        wanted = w.member(place.this, place.name_node)
        value = w.visit_as(right, wanted if w.detail(earlier).type else UNKNOWN)
        if not (w.is_typed and w.detail(earlier).value):
            note_value(w, earlier, value)
        w.assign(wanted, value)
        return value
    is_function = function_in(w, right, place.name) is not None
    if earlier is not None or (w.is_typed and (is_self or parent.kind == "class")):
        return None
    if not isinstance(w.terms[place.this], (op.Self, op.Typed)):
        place.flags |= facts.STATIC
    if not is_self:
        if type(w.terms[place.this]) is op.Typed and parent.kind == "class":
            place.this = w.make.term(op.Self(parent.index))
        return store_member(w, place, right)
    if is_function:
        return w.make.symbol(define_value(w, place, right))
    if f".{place.name}.bind(" in w.text(right)[:200]:
        return None
    place.flags |= facts.ASSIGNED
    count = len(w.sites)
    field = define_value(w, place, right)
    w.assign(w.make.attr(place.this, place.name), w.detail(field).value)
    for site in w.sites[count:]:
        site.owner = w.owner.index if site.owner == field.index else site.owner
    return w.make.symbol(field)


def _holder_of_members(w: ScriptWalker, owner: Expr, node: Node) -> Symbol | None:
    term = w.terms[owner]
    if type(term) is op.Typed and w.text(last_name(node)) == "prototype":
        return prototype_of(w, term.type, node.child_by_field_name("object") or node)
    if type(term) is op.ClassOf:
        term = w.terms[term.value]
    if type(term) is op.Self:
        return w.symbols[term.symbol]
    symbol = _symbol_of(w, owner)
    if symbol is None or symbol.kind in ("class", "object"):
        return symbol
    return symbol if symbol.kind == "function" and not symbol.flags & facts.LOCAL else None


def _symbol_of(w: ScriptWalker, value: Expr) -> Symbol | None:
    term = w.terms[value]
    if type(term) is op.Symbol:
        return w.symbols[term.symbol]
    if type(term) is op.Attr:
        is_export = w.terms[term.owner] == op.Module(OWN_EXPORTS)
        owner = w.symbols[0] if is_export else _symbol_of(w, term.owner)
        return owner and w.defined.get((owner.index, term.name))
    return w.defined.get((term.context, term.name)) if type(term) is op.Name else None


def prototype_of(w: ScriptWalker, constructor: Expr, node: Node) -> Symbol:
    """The class, if this file has defined it; else an extension of it."""
    symbol = _symbol_of(w, constructor)
    if symbol is not None and symbol.kind == "class":
        return symbol
    name = last_name(node)
    extension = w.define("extension", name, node, parent=w.symbols[0])
    w.detail(extension).type = w.make.typed(constructor)
    return extension


def assign_prototype(w: ScriptWalker, constructor: Expr, holder: Node, value: Node) -> Expr:
    symbol = prototype_of(w, constructor, holder)
    if value.type == "object":
        fill_members(w, symbol, value, w.make.term(op.Self(symbol.index)))
    else:
        is_create = w.source.startswith(b"Object.create(", value.start_byte)
        base = (first_argument(value) if is_create else None) or value
        derive(w, symbol, w.visit(base), base)
    return w.make.typed(constructor)


def derive(w: ScriptWalker, symbol: Symbol, base: Expr, node: Node) -> None:
    if symbol.kind == "extension":
        w.detail(symbol).bases += (base,)
    else:
        named = node.child_by_field_name("object") or node.child_by_field_name("constructor")
        w.inherit(symbol, base, last_name(named or node))
