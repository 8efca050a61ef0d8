"""Functions, however they are written."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.annotations import (
    THIS_POSITION,
    awaited,
    bind_generics,
    documented_type,
    key_of,
    read_type,
    tags_above,
)
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.places import Place, define_at, unscoped_place
from codecairn.languages.packs.typescript.statements import (
    bind_node,
    or_default,
    read_statements,
    unpack,
)
from codecairn.languages.packs.typescript.syntax import FUNCTIONS, keywords_before
from codecairn.languages.walk.walker import parts

#: JavaScript accepts any further arguments.
_ANY_MORE = Parameter("arguments", UNKNOWN, facts.REST)


class _Signature(NamedTuple):
    """A function's parameters, and its result as declared and as inferred."""

    parameters: tuple[Parameter, ...]
    declared: Expr
    inferred: Expr


def named_function(
    w: ScriptWalker, node: Node, place: Place, kind: str = "", decorators: Sequence[Node] = ()
) -> Symbol:
    kind = kind or ("method" if place.is_member else "function")
    symbol = define_at(w, kind, place, node.child_by_field_name("body"))
    decorate(w, symbol, decorators)
    function_body(w, symbol, node, place)
    return symbol


def function_body(w: ScriptWalker, symbol: Symbol, node: Node, place: Place) -> None:
    detail, tags = w.detail(symbol), tags_above(w, place.whole)
    with w.inside(symbol):
        detail.generics = bind_generics(w, node, tags)
        own = node.child_by_field_name("name") if node.type in FUNCTIONS else None
        if own is not None and not symbol.flags & facts.HIDDEN:
            bind_node(w, own, w.make.symbol(symbol))
        detail.parameters, declared, result = _read_function(w, node, place, symbol, tags)
    if symbol.kind == "property" and detail.parameters and node.type.startswith("method"):
        declared = declared or detail.parameters[0].type
    detail.type, detail.value = (declared, UNKNOWN) if declared else (UNKNOWN, result)


def decorate(w: ScriptWalker, symbol: Symbol, decorators: Sequence[Node]) -> None:
    if decorators:
        with w.owning(symbol):
            w.detail(symbol).decorators += tuple(w.visit(d) for d in decorators)
        symbol.start_line = min(symbol.start_line, decorators[0].start_point[0] + 1)


def on_arrow_function(w: ScriptWalker, node: Node) -> Expr:
    return unnamed_function(w, node, UNKNOWN)


def unnamed_function(w: ScriptWalker, node: Node, this: Expr) -> Expr:
    """A function that is not stored under a name, though it may have one of its own."""
    wanted = w.expected(node)
    if (name := node.child_by_field_name("name")) is not None:
        place = replace(unscoped_place(w, w.text(name), name, node), wanted=wanted, this=this)
        return w.make.symbol(named_function(w, node, place))
    with w.anonymous():
        bind_generics(w, node)
        place = Place("", node, node, wanted=wanted, this=this)
        parameters, declared, result = _read_function(w, node, place, None, tags_above(w, node))
    return w.make.function([p.type for p in parameters if p is not _ANY_MORE], declared or result)


def _read_function(
    w: ScriptWalker, node: Node, place: Place, symbol: Symbol | None, tags: list[jsdoc.Tag]
) -> _Signature:
    """Walk a function. Gives its parameters, and its declared and inferred results."""
    if node.type != "arrow_function":
        this = place.this or w.make.parameter_of(place.wanted, THIS_POSITION)
        w.scopes.bind("this", documented_type(w, jsdoc.type_of(tags, "this")) or this)
    parameters = _read_parameters(w, node, place.wanted, symbol, tags)
    declared = read_type(w, node.child_by_field_name("return_type"))
    declared = declared or documented_type(w, jsdoc.type_of(tags, "returns"))
    body = node.child_by_field_name("body")
    if body is None:
        return _Signature(parameters, declared, UNKNOWN)
    promised = place.wanted and w.call(place.wanted, None)
    is_async = "async" in keywords_before(node, body)
    with w.returning(awaited(w, declared or promised) if is_async else declared or promised):
        if body.type == "statement_block":
            read_statements(w, body.named_children)
        else:
            w.give(body)
    yielded = [r for r in w.returns if w.is_library(r, "Generator")]
    result = w.make.union(yielded or w.returns)
    if is_async and not yielded:
        result = w.make.library("Promise", awaited(w, result))
    if symbol is not None and not place.is_member:
        result = w.make.first(promised, result)
    return _Signature(parameters, declared, result)


def _read_parameters(
    w: ScriptWalker, node: Node, wanted: Expr, symbol: Symbol | None, tags: list[jsdoc.Tag]
) -> tuple[Parameter, ...]:
    single = node.child_by_field_name("parameter")
    found: list[Parameter] = []
    for item in [single] if single else parts(node.child_by_field_name("parameters")):
        pattern, default, declared = item, None, UNKNOWN
        if item.type in ("required_parameter", "optional_parameter"):
            pattern = item.child_by_field_name("pattern") or item
            default = item.child_by_field_name("value")
            declared = read_type(w, item.child_by_field_name("type"))
        elif item.type == "assignment_pattern":
            pattern = item.child_by_field_name("left") or item
            default = item.child_by_field_name("right")
        if pattern.type == "this":
            w.scopes.bind("this", declared)
            continue
        is_rest, is_plain = pattern.type == "rest_pattern", pattern.type == "identifier"
        name = w.text(pattern).lstrip(".") if is_plain or is_rest else f"#{len(found) + 1}"
        if tags:
            listed = [t.type for t in tags if t.tag == "param" and "." not in t.name]
            by_place = listed[len(found)] if name[0] == "#" and len(found) < len(listed) else ""
            declared = documented_type(w, by_place or jsdoc.type_of(tags, "param", name))
        value = declared or (UNKNOWN if is_rest else w.make.parameter_of(wanted, len(found)))
        if not value and symbol is not None and is_plain and default is None:
            value = w.make.term(op.Parameter(symbol.index, name))
        if default is not None:
            given = w.visit_as(default, value)
            value = declared or or_default(w, value, given)
        unpack(w, pattern, value, partial(bind_node, w))
        if declared and is_plain and w.scopes.current is not None:
            w.scopes.current.declared[name] = declared
        if w.is_typed and item.start_byte < pattern.start_byte:
            _parameter_property(w, item, pattern, declared, value)
        if is_rest:
            found.append(Parameter(name, w.make.element(declared), facts.REST))
        else:
            required = w.is_typed and not default and item.type != "optional_parameter"
            found.append(Parameter(name, declared, 0 if required else facts.OPTIONAL))
    if not w.is_typed and not (found and found[-1].flags & facts.REST):
        found.append(_ANY_MORE)
    return tuple(found)


def _parameter_property(
    w: ScriptWalker, item: Node, name: Node, declared: Expr, value: Expr
) -> None:
    """A parameter with decorators or modifiers, which may make it a field too."""
    marks = [child for child in item.children if child.start_byte < name.start_byte]
    applied = tuple(w.visit(mark) for mark in marks if mark.type == "decorator")
    if w.type is not None and len(applied) < len(marks):
        field = define_at(w, "field", Place(w.text(name), name, item, w.type))
        detail = w.detail(field)
        detail.type, detail.value, detail.decorators = declared, value, applied


def on_method_signature(w: ScriptWalker, item: Node) -> Expr:
    """A method that a type literal lists. Those of classes and interfaces do not come here."""
    name = item.child_by_field_name("name") or item
    place = unscoped_place(w, key_of(w, name), name, item)
    place.flags = facts.LOCAL | facts.ABSTRACT
    return w.make.symbol(named_function(w, item, place, "method"))
