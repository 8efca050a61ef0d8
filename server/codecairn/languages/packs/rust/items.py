"""Rust's modules, types, traits, implementations and functions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import ANY_TYPE
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.rust.attributes import attributes_of, is_usual
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.modules import DECLARES
from codecairn.languages.packs.rust.paths import name_of, read_use
from codecairn.languages.packs.rust.patterns import bind_pattern
from codecairn.languages.packs.rust.types import binding_generics, read_bounds, type_name
from codecairn.languages.rules import FOR_REFERENCES
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_DERIVED = frozenset(["Clone", "Default", "Debug", "PartialEq", "PartialOrd", "Ord", "Hash"])
#: The associated type that the prelude makes the type parameter of a standard trait.
_ASSOCIATED = {"Iterator": "Item", "Future": "Output", "Stream": "Item"}
_BUILT_IN = {"array_type": "slice", "tuple_type": "tuple"}


class _Extended(NamedTuple):
    """What an `impl` adds to."""

    name: str
    type: Expr


def on_source_file(w: RustWalker, node: Node) -> Expr:
    lines = re.findall(rb"^//!(.*)", w.source[:4000], re.MULTILINE)
    lines = lines or re.findall(rb"(?s)\A\s*/\*!(.*?)(?:\*/|\Z)", w.source[:4000])
    w.symbols[0].doc = prose.doc(b"\n".join(lines).decode(errors="ignore"))
    return w.children(node)


def on_use_declaration(w: RustWalker, node: Node) -> None:
    flags = _conditions(w, attributes_of(node)) | _visibility(node)
    read_use(w, node.child_by_field_name("argument"), flags)


def on_extern_crate_declaration(w: RustWalker, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None:
        word = w.text(name)
        crate = w.make.module("crate" if word == "self" else f"extern {word}")
        given = node.child_by_field_name("alias") or name
        w.alias(w.text(given), w.imports(crate, name), node)


def on_mod_item(w: RustWalker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or w.in_template:
        return w.visit(body)
    if body is not None:
        with _inside_item(w, "module", name, node):
            w.modules.append(name_of(w, name))
            w.children(body)
            w.modules.pop()
        return UNKNOWN
    attributes = attributes_of(node)
    paths = (re.match(r'path\s*=\s*"(.*)"', w.text(a)) for a in attributes)
    path = next((found[1] for found in paths if found), None)
    relative = "/".join([*w.modules, path or name_of(w, name)])
    child = w.make.module(f"path {relative}" if path else f"mod {relative}")
    w.alias(name_of(w, name), w.imports(child, name), node, flags=_conditions(w, attributes))
    marker = DECLARES + name_of(w, name)
    w.define("import", name, node, name=marker, flags=facts.HIDDEN, parent=w.symbols[0])
    return UNKNOWN


def on_struct_item(w: RustWalker, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or w.in_template:
        return
    with _inside_item(w, "enum" if node.type == "enum_item" else "struct", name, node) as symbol:
        generics = [w.types[generic] for generic in w.detail(symbol).generics]
        own = w.types["Self"] = w.make.typed(w.make.symbol(symbol), generics)
        if symbol.kind == "struct":
            _define_fields(w, body, "")
        for variant in parts(body) if symbol.kind == "enum" else ():
            _define_variant(w, variant, own)


def _define_variant(w: RustWalker, node: Node, enum: Expr) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is not None:
        variant = _define(w, "variant", name, node, [])
        with w.owning(variant):
            held = _define_fields(w, body, variant.name + ".")
            w.field(node, "value")
        is_function = body is not None and body.type.startswith("ordered")
        w.detail(variant).type = w.make.function(held, enum) if is_function else enum


def _define_fields(w: RustWalker, body: Node | None, prefix: str) -> list[Expr]:
    """A variant's fields are hidden members of its enum, named as `Variant.field`."""
    found = []
    listed = body.children_by_field_name("type") or parts(body) if body else []
    for position, item in enumerate(listed):
        if item.type == "field_declaration":
            name, written = item.child_by_field_name("name"), item.child_by_field_name("type")
        elif body is not None and body.type.startswith("ordered"):
            name, written = None, item
        else:
            continue
        if name is not None and not prefix:
            field = _define(w, "field", name, item, [])
        else:
            key = prefix + (name_of(w, name) if name else str(position))
            field = w.define("field", item, item, name=key, flags=facts.HIDDEN)
        if name is not None and not any(w.text(a).startswith("cfg(") for a in attributes_of(item)):
            field.flags |= facts.REQUIRED
        w.detail(field).type = w.visit(written)
        found.append(w.detail(field).type)
    return found


def on_trait_item(w: RustWalker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or w.in_template:
        return w.visit(body)
    with _inside_item(w, "trait", name, node) as symbol:
        w.types["Self"] = w.this()
        for bound in parts(node.child_by_field_name("bounds")):
            if base := w.visit(bound):
                w.inherit(symbol, base, type_name(bound))
        return w.visit(body)


def on_impl_item(w: RustWalker, node: Node) -> Expr:
    written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
    if written is None or w.in_template:
        return w.visit(body)
    outer, w.trait = (w.flags, w.implemented, w.trait), UNKNOWN
    w.flags, w.implemented = _conditions(w, attributes_of(node)), written
    trait = node.child_by_field_name("trait")
    with binding_generics(w, node) as generics:
        extended = w.types["Self"] = w.visit(written)
        name = type_name(written)
        word = _BUILT_IN.get(name.type) or name_of(w, name)
        if word in generics:
            word, extended = _blanket(w, word, written)
        elif word == "Pin":
            # Its methods take `Pin<&mut Self>`, so a call on a pin means the pinned type's.
            word = "&Pin"
        extension = w.define("extension", name, node, name=w.renamed.get(word, word))
        extension.flags |= FOR_REFERENCES if written.type == "reference_type" else 0
        w.detail(extension).type = extended
        with _inside_members(w, extension):
            for item in parts(body):
                if item.type == "type_item":
                    w.visit(item)
            if trait is not None and not child_of_type(node, "!"):
                _implement(w, extension, trait)
            for item in parts(body):
                if item.type != "type_item":
                    w.visit(item)
    w.flags, w.implemented, w.trait = outer
    return UNKNOWN


def _blanket(w: RustWalker, generic: str, written: Node) -> _Extended:
    """`impl<T: A> B for T` adds to the trait A. For `&T` it only passes calls along."""
    variable = w.terms[w.types[generic]]
    bound = variable.bound if type(variable) is op.TypeVariable else UNKNOWN
    if type(several := w.terms[bound]) is op.Union:
        bound = several.options[0]
    term = w.terms[bound]
    if written.type != "type_identifier" or type(term) is op.Function:
        return _Extended("&" + generic, UNKNOWN)
    named = w.terms[term.type] if type(term) is op.Typed else op.Nothing()
    w.types[generic] = w.types["Self"] = w.make.term(op.TypeVariable("Self", bound))
    if isinstance(named, (op.Name, op.Attr)):
        return _Extended(named.name, bound)
    return _Extended(ANY_TYPE, UNKNOWN)


def _implement(w: RustWalker, extension: Symbol, trait: Node) -> None:
    base, name = w.visit(trait), type_name(trait)
    associated = w.types.get(f"Self::{_ASSOCIATED.get(w.text(name))}")
    if associated and type(term := w.terms[base]) is op.Typed:
        base = w.make.typed(term.type, [associated])
    w.inherit(extension, base, name)
    w.trait = base


def on_type_item(w: RustWalker, node: Node) -> None:
    name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name is None or w.in_template:
        return
    is_associated = w.parent.kind == "extension"
    with _inside_item(w, "type", name, node) as symbol:
        meaning = w.visit(written) or read_bounds(w, node.children_by_field_name("bounds"))
        w.detail(symbol).type = meaning
    if is_associated:
        w.types[f"Self::{symbol.name}"] = meaning
    elif written is not None and w.parent.kind != "trait":
        w.renamed.setdefault(symbol.name, name_of(w, type_name(written)))


def on_const_item(w: RustWalker, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    if name is None or w.in_template or w.text(name) == "_":
        return w.field(node, "value")
    kind = "variable" if child_of_type(node, "mutable_specifier") else "constant"
    symbol = _define(w, kind, name, node, attributes_of(node))
    symbol.signature = short(symbol.signature)
    detail = w.detail(symbol)
    with w.owning(symbol):
        detail.type = w.field(node, "type")
        value = w.visit_as(node.child_by_field_name("value"), detail.type)
    detail.value = value if w.is_string(value) else UNKNOWN
    return UNKNOWN


def on_function_item(w: RustWalker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or w.in_template:
        with w.scopes.block(), binding_generics(w, node):
            _read_parameters(w, node)
            return w.visit(body) and UNKNOWN
    is_method = w.parent.kind in ("extension", "trait")
    flags = facts.ABSTRACT if is_method and body is None else 0
    with _inside_item(w, "method" if is_method else "function", name, node, flags) as symbol:
        detail = w.detail(symbol)
        if is_method and child_of_type(node, "where_clause"):
            _rebound_self(w)
        detail.parameters = _read_parameters(w, node)
        if detail.parameters and detail.parameters[0].name == "self":
            symbol.flags |= facts.RECEIVER
        detail.type = w.field(node, "return_type")
        if child_of_type(child_of_type(node, "function_modifiers"), "async"):
            detail.type = w.make.library("Future", detail.type)
        w.visit_as(body, detail.type)
    return UNKNOWN


def _rebound_self(w: RustWalker) -> None:
    """A method's `where` may add bounds to the type parameters of its `impl`."""
    if w.type is not None and w.type.kind == "extension":
        first_site = len(w.sites)
        w.types["Self"] = w.visit(w.implemented)
        del w.sites[first_site:]


def _read_parameters(w: RustWalker, function: Node) -> tuple[Parameter, ...]:
    found = []
    for item in parts(function.child_by_field_name("parameters")):
        if item.type == "self_parameter":
            bind_pattern(w, item.children[-1], w.types.get("Self", UNKNOWN))
            found.append(Parameter("self"))
        elif item.type == "variadic_parameter":
            found.append(Parameter("...", UNKNOWN, facts.REST))
        elif item.type == "parameter":
            pattern, held = item.child_by_field_name("pattern"), w.field(item, "type")
            bind_pattern(w, pattern, held)
            name = w.text(pattern or item)
            found.append(Parameter(name, UNKNOWN if name == "self" else held))
        elif item.type != "attribute_item":
            found.append(Parameter("_", w.visit(item)))
    return tuple(found)


@contextmanager
def _inside_item(
    w: RustWalker, kind: str, name: Node, node: Node, flags: int = 0
) -> Iterator[Symbol]:
    """Define an item and walk its inside, with its type parameters bound."""
    outer = w.flags
    symbol = _define(w, kind, name, node, attributes_of(node), flags)
    w.flags = symbol.flags & facts.UNUSUAL
    with _inside_members(w, symbol), binding_generics(w, node) as generics:
        w.detail(symbol).generics = generics
        yield symbol
    w.flags = outer


@contextmanager
def _inside_members(w: RustWalker, symbol: Symbol) -> Iterator[None]:
    """As `inside`, but a bare name never means a member of a type."""
    context, around = w.scopes.context, w.type
    with w.inside(symbol):
        if symbol.kind != "module":
            w.scopes.context = context
        if symbol.kind == "type":
            w.type = around
        yield


def _define(
    w: RustWalker, kind: str, name: Node, node: Node, attributes: list[Node], flags: int = 0
) -> Symbol:
    body = node.child_by_field_name("body")
    is_brief = body is None or body.type.startswith("ordered")
    twin = (
        w.scopes.current.hoisted.get(name_of(w, name)) if w.scopes.current and w.is_local else None
    )
    symbol = w.define(
        kind,
        name,
        node,
        name=name_of(w, name),
        flags=flags | _conditions(w, attributes) | (0 if w.type else _visibility(node)),
        signature=w.header(node, None if is_brief else body),
        doc=w.comment_above(node),
    )
    if twin and w.scopes.current and symbol.flags & facts.UNUSUAL:
        w.scopes.current.hoisted[symbol.name] = twin
        w.scopes.bind(symbol.name, twin)
    if attributes:
        symbol.start_line = attributes[0].start_point[0] + 1
        detail = w.detail(symbol)
        detail.decorators = tuple(_read_attribute(w, attribute) for attribute in attributes)
        derived = (t for t in map(w.text, attributes) if t.startswith("derive"))
        names = (word for text in derived for word in re.findall(r"\w+", text))
        detail.bases = tuple(w.make.library(word) for word in names if word in _DERIVED)
    return symbol


def _read_attribute(w: RustWalker, node: Node) -> Expr:
    first, *rest = w.text(node.children[0]).split("::") if node.child_count else [""]
    given = node.child_by_field_name("arguments") or node
    strings = [w.visit(item) for item in parts(given) if item.type == "string_literal"]
    return w.call(w.make.path(w.scopes.outer(first), rest), None, strings)


def _conditions(w: RustWalker, attributes: list[Node]) -> int:
    usual = all(is_usual(w.text(attribute)) for attribute in attributes)
    return w.flags if usual else facts.UNUSUAL


def _visibility(item: Node) -> int:
    return 0 if child_of_type(item, "visibility_modifier") else facts.UNEXPORTED
