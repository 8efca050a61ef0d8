"""Java's packages, imports, types and members."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.classes import (
    annotate,
    context_around,
    hide_captured,
    imply,
    imply_constructor,
    named_instance,
)
from codecairn.languages.packs.jvm.java.calls import read_arguments, read_parameter, read_parameters
from codecairn.languages.packs.jvm.java.lombok import (
    imply_accessors,
    imply_builder,
    imply_constructors,
)
from codecairn.languages.packs.jvm.java.types import (
    array_of,
    bind_generics,
    named_type,
    standard_type,
)
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import Walker, child_of_type, parts

_KINDS = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_ANNOTATIONS = ("annotation", "marker_annotation")
_BASE_LISTS = ("super_interfaces", "extends_interfaces")
#: An interface may repeat these and still be a function type.
_OF_OBJECT = ("equals", "hashCode", "toString")


def on_package_declaration(w: Walker, node: Node) -> None:
    name = child_of_type(node, "identifier", "scoped_identifier")
    w.package = "".join(w.text(name).split()) if name else ""
    w.symbols[0].doc = w.comment_above(node) if _has_javadoc(w, node) else ""


def _has_javadoc(w: Walker, node: Node) -> bool:
    above = node.prev_sibling
    text = w.text(above) if above is not None else ""
    return text.startswith("/**") and "Copyright" not in text


def on_import_declaration(w: Walker, node: Node) -> None:
    written = child_of_type(node, "identifier", "scoped_identifier")
    if written is None:
        return
    dotted = "".join(w.text(written).split())
    last = written.child_by_field_name("name") or written
    if child_of_type(node, "asterisk"):
        flags = facts.PRIVATE | (0 if child_of_type(node, "static") else facts.TYPES_ONLY)
        w.alias(WILDCARD, w.imports(w.make.module(dotted), last), node, flags=flags)
        return
    around, _, name = dotted.rpartition(".")
    value = w.imports(w.make.attr(_module_holding(w, around), name), last)
    value = _module_holding(w, dotted) if name.endswith("Kt") else value
    w.alias(name, value, node, flags=facts.PRIVATE)


def _module_holding(w: Walker, dotted: str) -> Expr:
    """Java sees the functions of Kotlin's `Name.kt` as members of a class `NameKt`."""
    return w.make.module(dotted.rpartition(".")[0] if dotted.endswith("Kt") else dotted)


def on_class_declaration(w: Walker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return w.children(node)
    symbol = _define(w, _KINDS.get(node.type, "class"), name, node, body)
    with w.inside(symbol):
        outer, w.scopes.context = w.scopes.context, context_around(w, symbol)
        w.detail(symbol).generics = bind_generics(w, node)
        _read_bases(w, symbol, node)
        w.scopes.context = outer
        if node.type == "record_declaration":
            _define_components(w, symbol, node, name)
        elif symbol.kind == "enum":
            own = w.make.instance(symbol)
            imply(w, "method", "values", name, w.make.library("Array", own), (), facts.STATIC)
            imply(w, "method", "valueOf", name, own, [Parameter("name")], facts.STATIC)
        _read_members(w, body)
        imply_builder(w, symbol, name)
        if node.type != "record_declaration":
            imply_constructors(w, symbol, body, name)
        if symbol.kind != "interface":
            imply_constructor(w, name)
    return UNKNOWN


def _read_bases(w: Walker, symbol: Symbol, node: Node) -> None:
    parent = parts(node.child_by_field_name("superclass"))
    listed = parts(child_of_type(child_of_type(node, *_BASE_LISTS), "type_list"))
    detail = w.detail(symbol)
    if symbol.kind == "enum":
        detail.bases = (standard_type(w, "Enum", w.make.instance(symbol)),)
    elif not parent and symbol.name != "Object":
        detail.bases = (standard_type(w, "Object"),)
    for base in (*parent, *listed):
        name, last, arguments = named_type(w, base)
        w.inherit(symbol, w.make.typed(name, arguments), last)


def _read_members(w: Walker, body: Node | None) -> None:
    if w.parent.flags & facts.LOCAL:
        declarators = (d for m in parts(body) for d in m.children_by_field_name("declarator"))
        hide_captured(w, [w.text(d.children[0]) for d in declarators if d.child_count])
    w.visit(body)


def _define_components(w: Walker, record: Symbol, node: Node, at: Node) -> None:
    members = parts(node.child_by_field_name("body"))
    written = {
        w.text(name)
        for member in members
        if (name := member.child_by_field_name("name"))
        and not parts(member.child_by_field_name("parameters"))
    }
    taken: list[Parameter] = []
    for item in parts(node.child_by_field_name("parameters")):
        name, declared, flags = read_parameter(w, item)
        if name is not None:
            taken.append(Parameter(w.text(name), declared, flags))
            held = w.make.library("Array", declared) if flags else declared
            needed = facts.COMPONENT | (0 if flags else facts.REQUIRED)
            field = w.define("field", name, item, flags=needed, signature=w.header(item))
            w.detail(field).type = held
            imply(w, "method", f"component{len(taken)}", name, held)
            if field.name not in written:
                w.detail(imply(w, "method", field.name, name, held)).value = w.make.symbol(field)
    imply(w, "constructor", record.name, at, UNKNOWN, taken)


def on_compact_constructor_declaration(w: Walker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    around = w.symbols[w.parent.index + 1 :]
    canonical = next((s for s in around if s.kind == "constructor"), None)
    if name is None or canonical is None:
        return w.children(node)
    symbol = _define(w, "constructor", name, node, body)
    w.detail(symbol).parameters = w.detail(canonical).parameters
    with w.inside(symbol):
        return w.visit(body)


def on_method_declaration(w: Walker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return w.children(node)
    words = _modifiers(w, node)
    flags = facts.STATIC if "static" in words else 0
    open_ended = "abstract" in words or (w.parent.kind == "interface" and not flags)
    if body is None and open_ended and w.text(name) not in _OF_OBJECT:
        flags |= facts.ABSTRACT
    kind = "constructor" if node.type == "constructor_declaration" else "method"
    symbol = _define(w, kind if w.type else "function", name, node, body, flags)
    detail = w.detail(symbol)
    with w.inside(symbol):
        detail.generics = bind_generics(w, node)
        detail.type = array_of(w, w.field(node, "type"), node.child_by_field_name("dimensions"))
        detail.parameters = read_parameters(w, node.child_by_field_name("parameters"))
        w.visit(child_of_type(node, "throws"))
        with w.returning(detail.type):
            w.visit(body)
    return UNKNOWN


def on_field_declaration(w: Walker, node: Node) -> None:
    words = _modifiers(w, node)
    fixed = {"static", "final"} <= words or node.type == "constant_declaration"
    flags = facts.STATIC if fixed or "static" in words else 0
    for declarator in node.children_by_field_name("declarator"):
        if (name := declarator.child_by_field_name("name")) is None:
            continue
        symbol = _define(w, "constant" if fixed else "field", name, node, None, flags)
        symbol.signature = short(symbol.signature)
        with w.owning(symbol), w.scopes.block():
            declared = w.field(node, "type")
            declared = array_of(w, declared, declarator.child_by_field_name("dimensions"))
            w.detail(symbol).type = declared
            w.visit_as(declarator.child_by_field_name("value"), declared)
        if not flags:
            imply_accessors(w, symbol, name, "boolean" in map(w.text, parts(node)[:2]))


def on_enum_constant(w: Walker, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or w.type is None:
        return w.children(node)
    symbol = _define(w, "variant", name, node, body, facts.STATIC)
    own = w.detail(symbol).type = w.make.instance(w.type)
    with w.owning(symbol), w.scopes.block():
        callee = w.make.symbol(w.type)
        values = read_arguments(w, callee, node)
        w.call(callee, name, values, new=True)
        if body is not None:
            _anonymous_class(w, own, name, node, body)
    return UNKNOWN


def on_object_creation_expression(w: Walker, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    if written is None:
        return w.children(node)
    name, last, arguments = named_type(w, written)
    if node.children[0].type != "new":
        name = w.make.attr(w.visit(node.children[0]), w.text(last))
    made = w.make.typed(name, arguments)
    callee = w.make.class_of(made) if arguments else name
    values = read_arguments(w, callee, node)
    result = w.call(made if arguments else name, last, values, new=True)
    body = child_of_type(node, "class_body")
    return result if body is None else _anonymous_class(w, made, last, node, body)


def _anonymous_class(w: Walker, base: Expr, name: Node, node: Node, body: Node) -> Expr:
    with w.scopes.block():
        label = "$" + w.text(name)
        symbol = w.define("class", name, node, name=label, flags=facts.HIDDEN)
        w.detail(symbol).bases = (base,)
        with w.inside(symbol):
            _read_members(w, body)
    return w.make.instance(symbol)


def on_annotation(w: Walker, node: Node) -> Expr:
    written = node.child_by_field_name("name")
    if written is None:
        return UNKNOWN
    name, last, _ = named_type(w, written)
    named_instance(w, name, last)
    values, keywords = [], []
    for item in parts(node.child_by_field_name("arguments")):
        key = item.child_by_field_name("key")
        values.append(w.field(item, "value") if key else w.visit(item))
        keywords.append(w.text(key) if key else "")
    return w.call(name, None, values, keywords)


def _modifiers(w: Walker, node: Node) -> set[str]:
    return {child.type for child in _modifier_nodes(node)}


def _modifier_nodes(node: Node) -> Sequence[Node]:
    first = node.child(0)
    return first.children if first is not None and first.type == "modifiers" else ()


def _define(
    w: Walker, kind: str, name: Node, node: Node, body: Node | None, flags: int = 0
) -> Symbol:
    """The signature leaves out annotations, which are kept as decorators."""
    before = _modifier_nodes(node)
    words = [child.type for child in before if not child.is_named]
    start = before[-1].end_byte if before else node.start_byte
    rest = w.opening(start, body.start_byte if body else node.end_byte)
    signature, doc = prose.signature(" ".join([*words, rest])), w.comment_above(node)
    symbol = w.define(kind, name, node, flags=flags, signature=signature, doc=doc)
    annotate(w, symbol, [child for child in before if child.type in _ANNOTATIONS])
    return symbol
