"""C#'s namespaces, directives, types and members."""

import re
from contextlib import ExitStack
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.c.preprocessor import is_left_out
from codecairn.languages.packs.classes import (
    annotate,
    context_around,
    imply,
    imply_constructor,
    list_as_extension,
    named_instance,
)
from codecairn.languages.packs.csharp.calls import argument_nodes, read_call, read_parameters
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.packs.csharp.statements import initial_value
from codecairn.languages.packs.csharp.types import (
    bare_name,
    bind_generics,
    declared_type,
    named_type,
    read_type,
)
from codecairn.languages.texts import short
from codecairn.languages.walk.scopes import Scope
from codecairn.languages.walk.walker import child_of_type, first_part, parts

INDEXER = "this[]"
_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_BODIES = ("block", "arrow_expression_clause", "accessor_list")
_TAG = re.compile(r"""<\w+\s+(?:cref|name|langword)="(?:\w:)?([^"]*)"\s*/>|</?\w[^<>]*>""")
_AFTER_SUMMARY = re.compile(r"</summary>.*|<[^>]*$", re.DOTALL)


class _FunctionName(NamedTuple):
    """Where a function is named, and its name if that is not the text there."""

    at: Node | None
    name: str


def on_compilation_unit(w: CSharpWalker, node: Node) -> None:
    declared = [part for part in parts(node) if part.type.endswith("declaration")]
    scoped = declared and declared[0].type == "file_scoped_namespace_declaration"
    if scoped or (len(declared) == 1 and declared[0].type in _NAMESPACES):
        w.package_node = declared[0]
    with ExitStack() as statements:
        for part in parts(node):
            if part.type != "global_statement":
                statements.close()
            elif not w.is_local:
                statements.enter_context(w.scopes.block())
            w.visit(part)


def on_namespace_declaration(w: CSharpWalker, node: Node) -> None:
    name = node.child_by_field_name("name")
    dotted = "".join(w.text(name).split()) if name else ""
    with ExitStack() as levels:
        if node == w.package_node:
            w.package = dotted
        elif name is not None:
            for word in dotted.split("."):
                symbol = w.define("module", name, node, name=word, signature="namespace " + dotted)
                levels.enter_context(w.inside(symbol))
        for part in parts(node):
            if part != name:
                w.visit(part)


def on_using_directive(w: CSharpWalker, node: Node) -> None:
    inner, renamed = parts(node), node.child_by_field_name("name")
    if not inner:
        return
    dotted = "".join(w.text(inner[-1]).split()).removeprefix("global::").partition("<")[0]
    last = bare_name(inner[-1].child_by_field_name("name") or inner[-1])
    value = w.imports(w.make.module(dotted), last)
    flags = 0 if child_of_type(node, "global") else facts.PRIVATE
    w.alias(w.text(renamed) if renamed else WILDCARD, value, node, flags=flags)
    if w.package and not renamed:
        # Inside a namespace, a directive may leave out the part that the two share.
        levels = w.package.split(".")
        is_absolute = dotted.partition(".")[0] == levels[0]
        for length in () if is_absolute else range(len(levels), 0, -1):
            relative = w.make.module(".".join([*levels[:length], dotted]))
            w.alias(WILDCARD, relative, node, flags=facts.PRIVATE)


def on_class_declaration(w: CSharpWalker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return w.children(node)
    word = child_of_type(node, "interface", "enum", "struct")
    symbol = _define(w, word.type if word else "class", name, node, body)
    with w.inside(symbol):
        w.detail(symbol).generics = bind_generics(w, node)
        if (listed := child_of_type(node, "parameter_list")) is not None:
            _primary_constructor(w, symbol, listed, node.type == "record_declaration")
        _read_bases(w, symbol, child_of_type(node, "base_list"))
        w.visit(body)
        if symbol.kind == "struct":
            imply(w, "constructor", symbol.name, name)
        elif symbol.kind == "class":
            imply_constructor(w, name)
    return UNKNOWN


def _primary_constructor(w: CSharpWalker, owner: Symbol, listed: Node, is_record: bool) -> None:
    signature = prose.signature(owner.name + w.text(listed))
    symbol = w.define("constructor", listed, listed, name=owner.name, signature=signature)
    symbol.flags |= _completeness(w, listed.parent)
    taken = read_parameters(w, listed)
    w.detail(symbol).parameters = tuple(taken)
    if not is_record:
        _bind_all(w, taken)
        return
    for number, (item, parameter) in enumerate(zip(parts(listed), taken, strict=False), 1):
        if (name := item.child_by_field_name("name")) is not None:
            member = _define(w, "property", name, item, None)
            member.flags |= facts.PARAMETER
            w.detail(member).type = parameter.type
            imply(w, "field", f"Item{number}", name, parameter.type)


def _read_bases(w: CSharpWalker, symbol: Symbol, listed: Node | None) -> None:
    base, last = UNKNOWN, None
    for item in parts(listed) if symbol.kind != "enum" else ():
        if item.type != "argument_list":
            inner, w.scopes.context = w.scopes.context, context_around(w, symbol)
            base, last, arguments = named_type(w, item.child_by_field_name("type") or item)
            w.scopes.context = inner
            w.inherit(symbol, w.make.typed(base, arguments), last)
        if listed is not None and item.type in ("argument_list", "primary_constructor_base_type"):
            read_call(w, base, last, listed if item.type == "argument_list" else item)
    w.detail(symbol).bases += (w.make.library("Object"),)


def on_enum_member_declaration(w: CSharpWalker, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is not None and w.type is not None:
        symbol = _define(w, "variant", name, node, None, facts.STATIC)
        w.detail(symbol).type = w.make.instance(w.type)
        with w.owning(symbol):
            w.field(node, "value")


def on_delegate_declaration(w: CSharpWalker, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None:
        symbol = _define(w, "type", name, node, None)
        with w.scopes.block(), w.owning(symbol):
            w.detail(symbol).generics = bind_generics(w, node)
            taken = [p.type for p in read_parameters(w, node.child_by_field_name("parameters"))]
            w.detail(symbol).type = w.make.function(taken, declared_type(w, node))


def on_method_declaration(w: CSharpWalker, node: Node) -> Expr:
    at, name = _function_name(w, node)
    if at is None:
        return w.children(node)
    body, words = child_of_type(node, *_BODIES), _modifiers(w, node)
    listed = node.child_by_field_name("parameters")
    first = first_part(listed)
    extends = first is not None and "this" in _modifiers(w, first)
    receiver = [w.extended] if w.extended and not w.is_local and "static" not in words else []
    flags = facts.RECEIVER | facts.STATIC if extends or receiver else 0
    if body is None and "extern" not in words:
        flags |= facts.DECLARATION if "partial" in words else facts.ABSTRACT
    kind = "function" if w.is_local else "method"
    if node.type == "constructor_declaration" and "static" not in words:
        kind = "constructor"
    symbol = _define(w, kind, at, node, body, flags, name)
    detail = w.detail(symbol)
    with w.inside(symbol):
        detail.generics = bind_generics(w, node)
        detail.type = read_type(w, node.child_by_field_name("returns")) or declared_type(w, node)
        detail.parameters = tuple(taken := receiver + read_parameters(w, listed))
        _bind_all(w, taken)
        w.visit(child_of_type(node, "constructor_initializer"))
        awaited = w.make.unwrap(detail.type, "Task", "ValueTask")
        with w.returning(awaited if "async" in words else detail.type):
            w.visit(body)
    if extends and taken:
        list_as_extension(w, symbol, taken[0].type, node)
    return UNKNOWN


def on_extension_declaration(w: CSharpWalker, node: Node) -> None:
    """Its members stay in their static class, and are listed as the extended type's too."""
    receiver, first = child_of_type(node, "receiver_parameter"), len(w.symbols)
    if receiver is None:
        return
    name = receiver.child_by_field_name("name")
    scope = w.scopes.current = Scope(w.scopes.current, False, False)
    bind_generics(w, node)
    w.extended = extended = Parameter(w.text(name) if name else "_", declared_type(w, receiver))
    w.scopes.bind(extended.name, extended.type)
    w.visit(child_of_type(node, "extension_body"))
    w.extended = None
    w.scopes.close(scope)
    for member in w.symbols[first:]:
        if member.parent == w.parent.index:
            list_as_extension(w, member, extended.type, node)


def _function_name(w: CSharpWalker, node: Node) -> _FunctionName:
    name = node.child_by_field_name("name")
    if node.type == "indexer_declaration":
        return _FunctionName(child_of_type(node, "this"), INDEXER)
    if name is None:
        sign = node.child_by_field_name("operator") or node.child_by_field_name("type")
        return _FunctionName(
            child_of_type(node, "operator"), "operator " + (w.text(sign) if sign else "")
        )
    if node.type == "destructor_declaration":
        return _FunctionName(name, "~" + w.text(name))
    is_static = node.type == "constructor_declaration" and "static" in _modifiers(w, node)
    return _FunctionName(name, "static " + w.text(name) if is_static else "")


def _bind_all(w: CSharpWalker, taken: list[Parameter]) -> None:
    for parameter in taken:
        many = parameter.flags & facts.REST
        w.scopes.bind(
            parameter.name, w.make.library("Array", parameter.type) if many else parameter.type
        )


def on_constructor_initializer(w: CSharpWalker, node: Node) -> Expr:
    word = child_of_type(node, "this", "base")
    if word is None or w.type is None:
        return w.children(node)
    own = w.make.symbol(w.type)
    return read_call(w, own if word.type == "this" else w.super(), word, node)


def on_property_declaration(w: CSharpWalker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), child_of_type(node, *_BODIES)
    if name is None:
        return w.children(node)
    symbol = _define(w, "property", name, node, body)
    with w.inside(symbol):
        declared = w.detail(symbol).type = declared_type(w, node)
        with w.returning(declared):
            w.field(node, "accessors")
            w.visit_as(node.child_by_field_name("value"), declared)
    return UNKNOWN


def on_accessor_declaration(w: CSharpWalker, node: Node) -> Expr:
    with w.scopes.block():
        if not child_of_type(node, "get"):
            w.scopes.bind("value", w.wanted)
        return w.field(node, "body")


def on_field_declaration(w: CSharpWalker, node: Node) -> None:
    kind = "constant" if "const" in _modifiers(w, node) else "field"
    declaration = child_of_type(node, "variable_declaration")
    for item in parts(declaration):
        name = item.child_by_field_name("name") if item.type == "variable_declarator" else None
        if name is not None and declaration is not None:
            symbol = _define(w, kind, name, node, None)
            symbol.signature = short(symbol.signature)
            with w.owning(symbol), w.scopes.block():
                w.detail(symbol).type = declared_type(w, declaration)
                w.visit_as(initial_value(item), w.detail(symbol).type)


def on_attribute(w: CSharpWalker, node: Node) -> Expr:
    written = node.child_by_field_name("name")
    if written is None:
        return UNKNOWN
    name, last, _ = named_type(w, written)
    word = w.text(last)
    is_short = written.type == "identifier" and not word.endswith("Attribute")
    named_instance(w, w.scopes.outer(word + "Attribute") if is_short else name, last)
    nodes, keywords = argument_nodes(w, child_of_type(node, "attribute_argument_list"))
    return w.call(name, None, w.each(nodes), keywords)


def _modifiers(w: CSharpWalker, node: Node) -> list[str]:
    return [w.text(child) for child in node.children if child.type == "modifier"]


def _completeness(w: CSharpWalker, node: Node | None) -> int:
    marks = (w.text(part) for part in parts(node) if part.type == "attribute_list")
    return facts.COMPLETE if any("SetsRequiredMembers" in mark for mark in marks) else 0


def _define(
    w: CSharpWalker,
    kind: str,
    at: Node,
    node: Node,
    body: Node | None,
    flags: int = 0,
    name: str = "",
) -> Symbol:
    lists = [part for part in node.named_children if part.type == "attribute_list"]
    start = lists[-1].end_byte if lists else node.start_byte
    signature = prose.signature(w.opening(start, body.start_byte if body else node.end_byte))
    words = _modifiers(w, node)
    flags |= facts.STATIC if "static" in words and w.type else 0
    flags |= facts.PRIVATE if "file" in words else 0
    flags |= facts.REQUIRED if "required" in words else 0
    flags |= _completeness(w, node) if kind == "constructor" else 0
    flags |= facts.EXPLICIT if child_of_type(node, "explicit_interface_specifier") else 0
    flags |= facts.UNUSUAL if is_left_out(w.marked, w.marks, at.start_byte) else 0
    doc = _TAG.sub(r"\1", _AFTER_SUMMARY.sub("", w.comment_above(node)))
    symbol = w.define(
        kind, at, node, name=name, flags=flags, signature=signature, doc=prose.doc(doc)
    )
    annotate(w, symbol, [mark for listed in lists for mark in parts(listed)])
    return symbol
