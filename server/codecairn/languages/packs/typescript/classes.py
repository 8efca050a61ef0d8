"""Classes, interfaces, type aliases and enums."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.typescript import jsdoc, values
from codecairn.languages.packs.typescript.annotations import (
    bind_generics,
    documented_type,
    key_of,
    operands,
    read_constructor_type,
    read_type,
    tags_above,
    type_arguments,
)
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.functions import decorate, named_function
from codecairn.languages.packs.typescript.places import (
    Place,
    define_at,
    inside_type,
    unscoped_place,
)
from codecairn.languages.packs.typescript.statements import bind_node
from codecairn.languages.packs.typescript.syntax import CALLED, INDEXED, keywords_before, last_name
from codecairn.languages.walk.walker import child_of_type, first_part, parts

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
#: Every object has these.
_OF_OBJECT = ("constructor", "toString", "toLocaleString", "valueOf", "hasOwnProperty")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")


def on_class(w: ScriptWalker, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    place = unscoped_place(w, w.text(name) if name else "class", name or node, node)
    return w.make.symbol(named_class(w, node, place))


def named_class(w: ScriptWalker, node: Node, place: Place) -> Symbol:
    body = node.child_by_field_name("body")
    symbol = define_at(w, "class", place, body)
    holders = (node,) if place.whole == node else (place.whole, node)
    decorate(w, symbol, [d for n in holders for d in n.children_by_field_name("decorator")])
    tags = tags_above(w, place.whole)
    with inside_type(w, symbol):
        if node.type == "class" and (own := node.child_by_field_name("name")):
            bind_node(w, own, w.make.symbol(symbol))
        w.detail(symbol).generics = bind_generics(w, node, tags)
        for clause in parts(child_of_type(node, "class_heritage")):
            if clause.type == "implements_clause":
                _implement(w, symbol, parts(clause))
            else:
                _extend(w, symbol, clause, documented_type(w, jsdoc.type_of(tags, "extends")))
        define_members(w, symbol, parts(body))
    return symbol


def _extend(w: ScriptWalker, symbol: Symbol, clause: Node, documented: Expr) -> None:
    is_clause = clause.type == "extends_clause"
    written = (clause.child_by_field_name("value") if is_clause else None) or clause
    base = w.visit(written)
    arguments = type_arguments(w, clause) if is_clause else []
    w.inherit(symbol, documented or w.make.typed(base, arguments), last_name(written))
    # A mixin's class derives from the class that it is given.
    for _ in range(8):
        if written.type != "call_expression" or type(term := w.terms[base]) is not op.Call:
            break
        given = parts(written.child_by_field_name("arguments"))
        if not given or not term.arguments:
            break
        written, base = given[0], term.arguments[0]
        w.detail(symbol).bases += (w.make.typed(base),)


def _implement(w: ScriptWalker, symbol: Symbol, bases: Sequence[Node]) -> None:
    for base in bases:
        count = len(w.sites)
        value, name = read_type(w, base), last_name(base)
        place = (name.start_point[0] + 1, name.start_point[1])
        w.sites[count:] = [s for s in w.sites[count:] if (s.line, s.column) != place]
        w.inherit(symbol, value, name)


def named_interface(w: ScriptWalker, node: Node, place: Place) -> Symbol:
    body = node.child_by_field_name("body")
    symbol = define_at(w, "interface", place, body)
    with inside_type(w, symbol):
        w.detail(symbol).generics = bind_generics(w, node)
        _implement(w, symbol, parts(child_of_type(node, "extends_type_clause")))
        define_members(w, symbol, parts(body))
    return symbol


def named_alias(w: ScriptWalker, node: Node, place: Place) -> Symbol:
    """An alias that lists members, or joins other types, is an interface in all but name."""
    value = node.child_by_field_name("value")
    joined = operands(value) if value and value.type == "intersection_type" else [value]
    listing = [part for part in joined if part is not None and _lists_members(part)]
    is_interface = bool(listing) or len(joined) > 1
    symbol = define_at(w, "interface" if is_interface else "type", place, next(iter(listing), None))
    with inside_type(w, symbol):
        detail = w.detail(symbol)
        detail.generics = bind_generics(w, node)
        for part in joined:
            if part in listing:
                define_members(w, symbol, parts(part))
            elif is_interface:
                detail.bases += (read_type(w, part),)
            else:
                detail.type = read_type(w, part)
    return symbol


def named_enum(w: ScriptWalker, node: Node, place: Place) -> Symbol:
    body = node.child_by_field_name("body")
    symbol = define_at(w, "enum", place, body)
    for item in parts(body):
        name = item.child_by_field_name("name") or item
        with w.owning(define_at(w, "variant", Place(key_of(w, name), name, item, symbol))):
            w.field(item, "value")
    return symbol


def define_members(w: ScriptWalker, owner: Symbol, items: Sequence[Node]) -> None:
    decorators: list[Node] = []
    named = [(i, i.child_by_field_name("name") or i.child_by_field_name("property")) for i in items]
    bodies = {w.text(n) for i, n in named if n and i.type == "method_definition"}
    for item, name in named:
        kind = item.type
        if kind == "decorator":
            decorators.append(item)
            continue
        if name is not None and (kind in _METHODS or kind in _FIELDS):
            decorators += item.children_by_field_name("decorator")
            _define_member(w, owner, item, name, decorators, w.text(name) in bodies)
        elif kind == "call_signature":
            named_function(w, item, Place(CALLED, item, item, owner, facts.DECLARATION), "method")
        elif kind == "index_signature":
            symbol = define_at(w, "method", Place(INDEXED, item, item, owner, facts.DECLARATION))
            w.detail(symbol).type = read_type(w, item.child_by_field_name("type"))
        elif kind == "construct_signature":
            symbol = define_at(w, "field", Place(CALLED, item, item, owner, facts.HIDDEN))
            w.detail(symbol).type = read_constructor_type(w, item)
        else:
            with w.scopes.block(is_function=True):
                w.scopes.bind("this", w.make.class_of(w.this()))
                w.visit(item)
        decorators = []


def _define_member(
    w: ScriptWalker, owner: Symbol, item: Node, name: Node, decorators: list[Node], has_body: bool
) -> None:
    marks = keywords_before(item, name)
    place = Place(key_of(w, name), name, item, owner, is_member=True, this=w.this())
    if "static" in marks:
        place.flags, place.this = facts.STATIC, w.make.class_of(place.this)
    if name.type == "computed_property_name":
        w.visit(name)
    elif owner.kind == "interface" and place.name not in _OF_OBJECT:
        place.flags |= 0 if child_of_type(item, "?") else facts.REQUIRED
    is_abstract = "abstract" in marks or owner.kind == "interface"
    if item.type in _FIELDS:
        _define_field(w, item, place, decorators, is_abstract)
        return
    if is_abstract:
        place.flags |= facts.ABSTRACT
    elif item.type == "method_signature" and has_body:
        place.flags |= facts.DECLARATION
    kind = "property" if marks & {"get", "set"} else "method"
    named_function(
        w, item, place, "constructor" if place.name == "constructor" else kind, decorators
    )


def _define_field(
    w: ScriptWalker, item: Node, place: Place, decorators: list[Node], is_abstract: bool
) -> None:
    written, value = item.child_by_field_name("type"), item.child_by_field_name("value")
    inner = first_part(written)
    if is_abstract and inner is not None and inner.type == "function_type":
        place.flags |= facts.ABSTRACT
        named_function(w, inner, place)
        return
    with w.scopes.block(is_local=False):
        w.scopes.bind("this", place.this)
        symbol = values.define_value(w, place, value, written)
    decorate(w, symbol, decorators)


def _lists_members(node: Node) -> bool:
    if node.type != "object_type":
        return False
    return any(item.type not in ("index_signature", "construct_signature") for item in parts(node))
