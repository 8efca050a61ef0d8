"""Kotlin's packages, imports, classes, functions and properties."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.classes import (
    annotate,
    context_around,
    define_extension,
    imply,
    imply_constructor,
    list_as_extension,
    named_instance,
    visit_arguments,
)
from codecairn.languages.packs.jvm.kotlin.calls import argument_nodes, declare, outline
from codecairn.languages.packs.jvm.kotlin.context import KotlinWalker
from codecairn.languages.packs.jvm.kotlin.types import (
    TYPES,
    bind_generics,
    named_type,
    receiving,
    written_type,
)
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_BODIES = ("class_body", "enum_class_body")
_ACCESSORS = ("getter", "setter")


class _Declared(NamedTuple):
    """A parameter, and the value that its name has."""

    parameter: Parameter
    held: Expr


def on_package_header(w: KotlinWalker, node: Node) -> None:
    w.package = ".".join(map(w.text, parts(child_of_type(node, "identifier"))))


def on_import_header(w: KotlinWalker, node: Node) -> None:
    nodes = parts(child_of_type(node, "identifier"))
    if not nodes:
        return
    *around, name = map(w.text, nodes)
    value = w.imports(w.make.attr(w.make.module(".".join(around)), name), nodes[-1])
    if child_of_type(node, "wildcard_import"):
        name = WILDCARD
    elif renamed := parts(child_of_type(node, "import_alias")):
        name = w.text(renamed[0])
    w.imported[name] = value
    w.alias(name, value, node, flags=facts.PRIVATE)


def on_type_alias(w: KotlinWalker, node: Node) -> None:
    if (name := child_of_type(node, "type_identifier")) is not None:
        symbol = _define_declared(w, "type", name, node, None)
        with w.scopes.block(), w.owning(symbol):
            w.detail(symbol).generics = bind_generics(w, node)
            w.detail(symbol).type = written_type(w, node)


def on_class_declaration(w: KotlinWalker, node: Node) -> Expr:
    name, body = child_of_type(node, "type_identifier"), child_of_type(node, *_BODIES)
    if name is None:
        return w.children(node)
    word = child_of_type(node, "interface", "enum", "object")
    symbol = _define_declared(w, word.type if word else "class", name, node, body)
    with _inside_type(w, symbol):
        w.detail(symbol).generics = bind_generics(w, node)
        _primary_constructor(w, symbol, node, name)
        _read_bases(w, symbol, node)
        if symbol.kind == "enum":
            own = w.make.instance(symbol)
            imply(w, "method", "values", name, w.make.library("Array", own))
            imply(w, "field", "entries", name, w.make.library("List", own))
            imply(w, "method", "valueOf", name, own, [Parameter("name")])
        w.visit(body)
        if symbol.kind != "interface":
            imply_constructor(w, name)
    return UNKNOWN


def on_object_literal(w: KotlinWalker, node: Node, base: Expr = UNKNOWN) -> Expr:
    written = child_of_type(node, "delegation_specifier", "simple_identifier")
    label = w.text(written).partition("(")[0].partition("<")[0] if written else "object"
    with w.scopes.block():
        name = "$" + label.rpartition(".")[2].strip()
        symbol = w.define("class", node.children[0], node, name=name, flags=facts.HIDDEN)
        w.detail(symbol).bases = (base,) if base else ()
        with _inside_type(w, symbol):
            _read_bases(w, symbol, node)
            w.visit(child_of_type(node, "class_body"))
    return w.make.instance(symbol)


def on_companion_object(w: KotlinWalker, node: Node) -> None:
    name = child_of_type(node, "type_identifier")
    if w.type is not None:
        own = w.make.symbol(w.type)
        w.alias(w.text(name) if name else "Companion", own, node)
    saved, w.static = w.static, facts.STATIC
    for part in parts(node):
        if part != name:
            w.visit(part)
    w.static = saved


@contextmanager
def _inside_type(w: KotlinWalker, symbol: Symbol) -> Iterator[None]:
    saved, w.static = w.static, 0
    # Where there are other receivers, the class's members must come before theirs.
    with w.inside(symbol), receiving(w, w.this() if w.receivers else UNKNOWN):
        yield
    w.static = saved


def _read_bases(w: KotlinWalker, symbol: Symbol, node: Node) -> None:
    for specifier in (p for p in parts(node) if p.type == "delegation_specifier"):
        holder = child_of_type(specifier, "constructor_invocation", "explicit_delegation")
        if (written := child_of_type(holder or specifier, "user_type")) is None:
            continue
        inner, w.scopes.context = w.scopes.context, context_around(w, symbol)
        name, last, arguments = named_type(w, written)
        w.scopes.context = inner
        if symbol.flags & facts.HIDDEN:
            w.detail(symbol).bases += (named_instance(w, name, last, arguments),)
        else:
            w.inherit(symbol, w.make.typed(name, arguments), last)
        if holder is not None and holder.type == "constructor_invocation":
            _construct(w, name, last, holder)
        elif holder is not None:
            w.visit(parts(holder)[-1])
    w.detail(symbol).bases += (w.make.library("Object"),)


def _construct(w: KotlinWalker, callee: Expr, name: Node | None, node: Node) -> Expr:
    nodes, keywords = argument_nodes(w, child_of_type(node, "value_arguments"))
    return w.call(callee, name, visit_arguments(w, outline, callee, nodes, keywords), keywords)


def _primary_constructor(w: KotlinWalker, owner: Symbol, node: Node, name: Node) -> None:
    primary = child_of_type(node, "primary_constructor")
    if primary is None:
        return
    signature = prose.signature(owner.name + w.text(primary))
    symbol = w.define("constructor", primary, primary, name=owner.name, signature=signature)
    taken = []
    for item in parts(primary):
        if (word := child_of_type(item, "simple_identifier")) is None:
            continue
        equals = child_of_type(item, "=")
        with w.owning(symbol):
            parameter, held = _read_parameter(w, item, item, parts(item)[-1] if equals else None)
        taken.append(parameter)
        if child_of_type(item, "binding_pattern_kind"):
            field = _define_declared(w, "field", word, item, equals)
            field.flags |= facts.PARAMETER
            w.detail(field).type = held
        else:
            w.scopes.bind(parameter.name, held)
    w.detail(symbol).parameters = tuple(taken)
    if "data" in _modifiers(w, node):
        optional = [Parameter(p.name, p.type, facts.OPTIONAL) for p in taken]
        imply(w, "method", "copy", name, w.this(), optional)
        for number, parameter in enumerate(taken, 1):
            imply(w, "method", f"component{number}", name, parameter.type)


def _read_parameter(
    w: KotlinWalker, node: Node, modifiers: Node | None, default: Node | None
) -> _Declared:
    name, declared = child_of_type(node, "simple_identifier"), written_type(w, node)
    w.visit_as(default, declared)
    before = w.opening(modifiers.start_byte, name.start_byte) if modifiers and name else ""
    flags = facts.REST if "vararg" in before.split() else facts.OPTIONAL if default else 0
    held = w.make.library("Array", declared) if flags == facts.REST else declared
    return _Declared(Parameter(w.text(name) if name else "", declared, flags), held)


def _read_parameters(w: KotlinWalker, node: Node) -> list[Parameter]:
    listed = parts(child_of_type(node, "function_value_parameters"))
    found: list[Parameter] = []
    for at, item in enumerate(listed):
        if item.type != "parameter":
            continue
        marked = at and listed[at - 1].type == "parameter_modifiers"
        after = listed[at + 1] if at + 1 < len(listed) else None
        default = after if after and not after.type.startswith("parameter") else None
        parameter, held = _read_parameter(w, item, listed[at - 1] if marked else None, default)
        if any(p.flags & facts.REST for p in found):
            parameter = Parameter(parameter.name, held, parameter.flags | facts.KEYWORD_ONLY)
        found.append(parameter)
        w.scopes.bind(parameter.name, held)
    return found


def on_secondary_constructor(w: KotlinWalker, node: Node) -> Expr:
    word, owner = child_of_type(node, "constructor"), w.type
    if word is None or owner is None:
        return w.children(node)
    symbol = _define_declared(
        w, "constructor", word, node, child_of_type(node, "{"), name=owner.name
    )
    with w.inside(symbol):
        w.detail(symbol).parameters = tuple(_read_parameters(w, node))
        if (call := child_of_type(node, "constructor_delegation_call")) is not None:
            own = w.make.symbol(owner)
            word = call.children[0]
            _construct(w, own if word.type == "this" else w.super(), word, call)
        w.visit(child_of_type(node, "statements"))
    return UNKNOWN


def on_enum_entry(w: KotlinWalker, node: Node) -> None:
    name, body = child_of_type(node, "simple_identifier"), child_of_type(node, "class_body")
    if name is not None and w.type is not None:
        symbol = _define_declared(w, "variant", name, node, body, facts.STATIC)
        w.detail(symbol).type = w.make.instance(w.type)
        with w.owning(symbol):
            _construct(w, w.make.symbol(w.type), name, node)
            if body is not None:
                on_object_literal(w, node, w.detail(symbol).type)


def on_function_declaration(w: KotlinWalker, node: Node) -> Expr:
    name, body = child_of_type(node, "simple_identifier"), child_of_type(node, "function_body")
    if name is None:
        return w.children(node)
    written, words = node.child_by_field_name("receiver"), _modifiers(w, node)
    is_member = w.type is not None and not w.is_local
    flags = facts.RECEIVER if written else 0
    if is_member and body is None and "external" not in words:
        flags |= facts.ABSTRACT
    symbol = _define_declared(w, "method" if is_member else "function", name, node, body, flags)
    detail = w.detail(symbol)
    with w.inside(symbol):
        detail.generics = bind_generics(w, node)
        receiver = w.visit(written)
        w.scopes.bind("this@" + symbol.name, receiver)
        with receiving(w, receiver):
            taken = _read_parameters(w, node)
            if "override" in words:
                # An override cannot repeat default values, so any parameter may have one.
                taken = [Parameter(p.name, p.type, p.flags | facts.OPTIONAL) for p in taken]
            detail.parameters = (*([Parameter("this", receiver)] if written else []), *taken)
            detail.type = written_type(w, node)
            value = _read_body(w, body, detail.type)
            detail.value = UNKNOWN if detail.type else value
    if written is not None:
        list_as_extension(w, symbol, receiver, node)
    return UNKNOWN


def _read_body(w: KotlinWalker, body: Node | None, declared: Expr) -> Expr:
    """Visit a function's body. Gives its result, where the body is one expression."""
    with w.returning(declared):
        if body is not None and child_of_type(body, "=") and (inner := parts(body)):
            return w.visit_as(inner[-1], declared)
        w.visit(body)
    return UNKNOWN


def on_anonymous_function(w: KotlinWalker, node: Node) -> Expr:
    with w.anonymous():
        taken = [p.type for p in _read_parameters(w, node)]
        declared = written_type(w, node)
        value = _read_body(w, child_of_type(node, "function_body"), declared)
        return w.make.function(taken, declared or value)


def on_property_declaration(w: KotlinWalker, node: Node) -> None:
    target = child_of_type(node, "variable_declaration", "multi_variable_declaration")
    name = child_of_type(target, "simple_identifier")
    if w.is_local or name is None:
        declared = written_type(w, target)
        value = _initial_value(w, node, declared)
        if name is None:
            declare(w, target, value)
        else:
            w.scopes.bind(w.text(name), declared or value)
        return
    written = node.child_by_field_name("receiver")
    if written is None:
        _define_property(w, node, name)
        return
    with w.scopes.block(is_local=False):
        bind_generics(w, node)
        extension = define_extension(w, w.visit(written), node)
        with w.inside(extension), receiving(w, w.this()):
            _define_property(w, node, name)


def _define_property(w: KotlinWalker, node: Node, name: Node) -> None:
    accessors = [part for part in parts(node) if part.type in _ACCESSORS]
    after = node.next_named_sibling
    while after is not None and (after.type in _ACCESSORS or after.is_extra):
        accessors += [] if after.is_extra else [after]
        after = after.next_named_sibling
    kind = "property" if accessors else "field" if w.type else "variable"
    kind = "constant" if "const" in _modifiers(w, node) else kind
    symbol = _define_declared(w, kind, name, node, child_of_type(node, *_ACCESSORS))
    symbol.signature = short(symbol.signature)
    symbol.end_line = max([symbol.end_line, *(a.end_point[0] + 1 for a in accessors)])
    detail = w.detail(symbol)
    with w.owning(symbol), w.scopes.block():
        detail.type = written_type(w, name.parent)
        value = _initial_value(w, node, detail.type)
        for accessor in accessors:
            with w.anonymous():
                w.scopes.bind("field", detail.type or value)
                given = child_of_type(accessor, "parameter_with_optional_type")
                declare(w, given, detail.type or value)
                result = _read_body(w, child_of_type(accessor, "function_body"), detail.type)
            value = value or (result if accessor.type == "getter" else UNKNOWN)
    detail.value = UNKNOWN if detail.type else value


def _initial_value(w: KotlinWalker, node: Node, declared: Expr) -> Expr:
    if (delegate := child_of_type(node, "property_delegate")) is not None:
        return w.make.invoke(w.last(delegate), "getValue")
    given = [part for part in parts(node) if part.type not in _ACCESSORS]
    return w.visit_as(given[-1], declared) if given and child_of_type(node, "=") else UNKNOWN


def on_annotation(w: KotlinWalker, node: Node) -> Expr:
    holder = child_of_type(node, "constructor_invocation") or node
    if (written := child_of_type(holder, *TYPES)) is None:
        return UNKNOWN
    name, last, _ = named_type(w, written)
    named_instance(w, name, last)
    return _construct(w, name, None, holder)


def _modifiers(w: KotlinWalker, node: Node) -> list[str]:
    before = parts(child_of_type(node, "modifiers"))
    return [w.text(part) for part in before if part.type != "annotation"]


def _define_declared(
    w: KotlinWalker,
    kind: str,
    at: Node,
    node: Node,
    body: Node | None,
    flags: int = 0,
    name: str = "",
) -> Symbol:
    before, words = child_of_type(node, "modifiers"), _modifiers(w, node)
    start = before.end_byte if before else node.start_byte
    rest = w.opening(start, body.start_byte if body else node.end_byte)
    flags |= w.static | (facts.PRIVATE if "private" in words and not w.type else 0)
    signature = prose.signature(" ".join([*words, rest]))
    doc = w.comment_above(node) or _swallowed_doc(w, node)
    symbol = w.define(kind, at, node, name=name, flags=flags, signature=signature, doc=doc)
    annotate(w, symbol, [part for part in parts(before) if part.type == "annotation"])
    return symbol


def _swallowed_doc(w: KotlinWalker, node: Node) -> str:
    """The grammar gives the comment above a declaration to whatever came before that."""
    before = node.prev_sibling
    while before is not None and before.child_count:
        before = before.children[-1]
    text = w.text(before) if before is not None and "comment" in before.type else ""
    return prose.comment_text(text) if text.startswith("/**") else ""
