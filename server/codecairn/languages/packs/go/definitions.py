"""Go's packages, functions, types and variables."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.go.constraints import is_usual_header
from codecairn.languages.packs.go.context import GoWalker
from codecairn.languages.packs.go.modules import BY_PLATE, NAME_PLATE, SIGNATURE, likely_name
from codecairn.languages.packs.go.statements import spread_values
from codecairn.languages.packs.go.types import bind_generics, read_signature, type_name
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


def on_package_clause(w: GoWalker, node: Node) -> None:
    name = node.children[-1]
    w.package = w.text(name)
    w.symbols[0].doc = w.comment_above(node)
    if not is_usual_header(w.source[: node.start_byte].decode(errors="replace")):
        w.flags = facts.UNUSUAL
    with w.inside(w.define("module", name, node, name=NAME_PLATE, flags=facts.HIDDEN)):
        w.alias(w.package, w.make.module("."), node)


def on_import_spec(w: GoWalker, node: Node) -> None:
    written, given = node.children[-1], node.child_by_field_name("name")
    path = w.text(written).strip('"`')
    package = w.site(facts.IMPORTS, w.make.module(path), written, path)
    name = w.text(given) if given else likely_name(path)
    if name != "_":
        w.alias(WILDCARD if name == "." else name, package, node, flags=facts.PRIVATE)
    # Go forbids unused imports. If the guessed name is unused, the package has a different one.
    if given is None and not _is_used(w, name, node.end_byte):
        w.alias(WILDCARD, w.make.module(BY_PLATE + path), node, flags=facts.PRIVATE)


def _is_used(w: GoWalker, package: str, start: int) -> bool:
    qualifier = package.encode() + b"."
    while (start := w.source.find(qualifier, start + 1)) > 0:
        if re.match(rb"[^\w./][^.]+\.[A-Z]", w.source[start - 1 : start + len(qualifier) + 1]):
            return True
    return False


def on_function_declaration(w: GoWalker, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is not None:
        # No code can name these, and a package may have any number of them.
        flags = facts.PRIVATE if w.text(name) in ("init", "_") else 0
        _read_function(w, _define(w, "function", name, node, flags), node)
    return UNKNOWN


def on_method_declaration(w: GoWalker, node: Node) -> Expr:
    name, receivers = node.child_by_field_name("name"), node.child_by_field_name("receiver")
    receiver = child_of_type(receivers, "parameter_declaration")
    written = receiver and receiver.child_by_field_name("type")
    if name is None or receiver is None or written is None:
        return on_function_declaration(w, node)
    owner = type_name(written)
    extension = w.define("extension", owner, node)
    with w.inside(extension):
        plain = w.make.typed(w.scopes.lookup(extension.name))
        listed = w.text(written).partition("[")[2].rstrip("])").split(",")
        for position, generic in enumerate(filter(None, map(str.strip, listed))):
            w.generic(generic, w.make.attr(plain, _bound_name(position)))
        method = _define(w, "method", name, node)
        with w.owning(method):
            w.detail(extension).type = w.visit(written)
        with w.scopes.block():
            if (variable := receiver.child_by_field_name("name")) is not None:
                w.scopes.bind(w.text(variable), w.detail(extension).type)
            _read_function(w, method, node)
    return UNKNOWN


def _read_function(w: GoWalker, symbol: Symbol, node: Node) -> None:
    detail = w.detail(symbol)
    with w.inside(symbol):
        detail.generics = tuple(bind_generics(w, node))
        detail.parameters, detail.type = read_signature(w, node)
        if (body := node.child_by_field_name("body")) is not None:
            w.children(body)


def on_type_spec(w: GoWalker, node: Node) -> None:
    name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name is None or written is None:
        return
    is_alias = node.type == "type_alias"
    symbol = _define(w, _KINDS.get(written.type, "type"), name, node)
    if symbol.kind != "type":
        symbol.signature = w.header(node, written) + " " + symbol.kind
    symbol.signature = "type " + symbol.signature
    detail = w.detail(symbol)
    # In the type's own context, a field named as a type would hide that type.
    context = w.scopes.context
    with w.inside(symbol):
        w.scopes.context = context
        bounds = bind_generics(w, node)
        detail.generics = tuple(bounds)
        for position, bound in enumerate(bounds.values()):
            w.alias(_bound_name(position), bound, node)
        if symbol.kind == "struct":
            _define_fields(w, symbol, child_of_type(written, "field_declaration_list"))
        elif symbol.kind == "interface":
            _define_methods(w, symbol, written)
        elif is_alias:
            detail.type = w.visit(written)
        else:
            underlying = w.visit(written)
            if type(w.terms[underlying]) is op.Function:
                detail.bases = (w.make.library("func"),)
                _hidden_field(w, SIGNATURE, name, underlying)
            else:
                detail.bases = (underlying,)


def _define_fields(w: GoWalker, struct: Symbol, body: Node | None) -> None:
    for item in parts(body):
        names, written = item.children_by_field_name("name"), item.child_by_field_name("type")
        held = w.visit(written)
        for name in names:
            w.detail(_define(w, "field", name, item, facts.REQUIRED)).type = held
        if not names and written is not None:
            name = type_name(written)
            w.inherit(struct, held, name)
            _hidden_field(w, w.text(name), name, held).flags |= facts.REQUIRED


def _define_methods(w: GoWalker, interface: Symbol, body: Node) -> None:
    for item in parts(body):
        if (name := item.child_by_field_name("name")) is not None:
            _read_function(w, _define(w, "method", name, item, facts.ABSTRACT), item)
        elif (embedded := w.visit(item)) and len(parts(item)) == 1:
            w.inherit(interface, embedded, type_name(item))


def _hidden_field(w: GoWalker, name: str, node: Node, held: Expr) -> Symbol:
    field = w.define("field", node, node, name=name, flags=facts.HIDDEN)
    w.detail(field).type = held
    return field


def on_const_declaration(w: GoWalker, node: Node) -> None:
    repeated = UNKNOWN
    for spec in parts(node):
        is_bare = spec.child_by_field_name("value") is None
        repeated = _define_variables(w, "constant", spec, repeated if is_bare else UNKNOWN)


def on_var_spec(w: GoWalker, node: Node) -> Expr:
    return _define_variables(w, "variable", node, UNKNOWN)


def _define_variables(w: GoWalker, kind: str, spec: Node, repeated: Expr) -> Expr:
    """Returns the first one's value, which the constants that follow may repeat."""
    names = [name for name in spec.children_by_field_name("name") if name.is_named]
    given = spec.child_by_field_name("value")
    if w.is_local or not names:
        declared = w.field(spec, "type") or repeated
        values = [declared or value for value in spread_values(w, given, len(names))]
        for name, value in zip(names, values, strict=False):
            w.scopes.bind(w.text(name), value)
        return next(iter(values), UNKNOWN)
    if [item.type for item in parts(given)] == ["func_literal"] and len(parts(spec)) == 2:
        function = _define(w, "function", names[0], spec)
        function.signature = w.header(spec, parts(given)[0].child_by_field_name("body"))
        _read_function(w, function, parts(given)[0])
        return UNKNOWN
    symbols = [
        _define(w, kind, name, spec, facts.HIDDEN if w.text(name) == "_" else 0) for name in names
    ]
    with w.owning(w.owner if symbols[0].flags & facts.HIDDEN else symbols[0]):
        declared = w.field(spec, "type")
        values = [value or repeated for value in spread_values(w, given, len(names))]
    for symbol, value in zip(symbols, values, strict=False):
        symbol.signature = short(symbol.signature)
        w.detail(symbol).type, w.detail(symbol).value = declared, value
    return declared or values[0]


def _define(w: GoWalker, kind: str, name: Node, node: Node, flags: int = 0) -> Symbol:
    # The comment on a declaration of one thing stands above its keyword.
    around = node.parent if node.type.endswith(("_spec", "_alias")) else None
    whole = around if around and around.start_point[0] == node.start_point[0] else node
    signature = w.header(node, node.child_by_field_name("body"))
    doc = w.comment_above(whole)
    return w.define(kind, name, node, flags=flags | w.flags, signature=signature, doc=doc)


def _bound_name(position: int) -> str:
    """The hidden member from which a method learns the bound of its receiver's type parameter."""
    return f"<bound {position}>"
