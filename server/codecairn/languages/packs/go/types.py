"""Go's types. Visiting one gives a value of that type."""

from typing import NamedTuple

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.go.context import GoWalker
from codecairn.languages.walk.walker import parts

_PREDECLARED = word_set(
    "bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string"
    " uint uint8 uint16 uint32 uint64 uintptr"
)
_SAME_AS = {"byte": "uint8", "rune": "int32"}


class Signature(NamedTuple):
    """What a function takes and returns."""

    parameters: tuple[Parameter, ...]
    result: Expr


def on_type_identifier(w: GoWalker, node: Node) -> Expr:
    name = w.text(node)
    found = w.scopes.lookup(name)
    kind = type(w.terms[found])
    if kind is op.TypeVariable:
        return found
    if kind is op.Name and name in _PREDECLARED:
        return w.make.library(_SAME_AS.get(name, name))
    return UNKNOWN if name == "any" else w.make.typed(w.site(facts.REFERS, found, node, name))


def on_qualified_type(w: GoWalker, node: Node) -> Expr:
    children = node.children
    return w.make.typed(w.member(w.scopes.lookup(w.text(children[0])), children[-1]))


def on_generic_type(w: GoWalker, node: Node) -> Expr:
    plain = w.terms[w.field(node, "type")]
    return w.make.typed(plain.type, type_arguments(w, node)) if type(plain) is op.Typed else UNKNOWN


def type_arguments(w: GoWalker, node: Node) -> list[Expr]:
    return w.each(parts(node.child_by_field_name("type_arguments")))


def on_type_elem(w: GoWalker, node: Node) -> Expr:
    return w.make.union(w.each(parts(node)))


def on_slice_type(w: GoWalker, node: Node) -> Expr:
    return w.make.library("slice", w.last(node))


def on_map_type(w: GoWalker, node: Node) -> Expr:
    return w.make.library("map", w.field(node, "key"), w.field(node, "value"))


def on_channel_type(w: GoWalker, node: Node) -> Expr:
    return w.make.library("chan", w.last(node))


def on_function_type(w: GoWalker, node: Node) -> Expr:
    with w.scopes.block():
        parameters, result = read_signature(w, node)
    return w.make.function([p.type for p in parameters], result)


def on_struct_type(w: GoWalker, node: Node) -> Expr:
    """A struct with no name."""
    fields, embedded = {}, []
    for item in parts(node.named_child(0) if node.named_child_count else None):
        held = w.field(item, "type")
        names = item.children_by_field_name("name")
        if not names:
            names = [type_name(item.child_by_field_name("type") or item)]
            embedded.append(held)
        fields.update({w.text(name): held for name in names})
    return _all_of(w, [w.make.record(fields), *embedded])


def on_interface_type(w: GoWalker, node: Node) -> Expr:
    """An interface with no name."""
    methods, embedded = {}, []
    for item in parts(node):
        if (name := item.child_by_field_name("name")) is not None:
            methods[w.text(name)] = on_function_type(w, item)
        else:
            embedded.append(w.visit(item))
    return _all_of(w, [w.make.record(methods), *embedded] if methods else embedded)


def read_signature(w: GoWalker, node: Node) -> Signature:
    """A function's parameters and result. Their names are bound in the innermost scope."""
    parameters = _read_parameters(w, node.child_by_field_name("parameters"))
    written = node.child_by_field_name("result")
    results = _read_parameters(w, written) if written and written.type == "parameter_list" else None
    if results is None:
        result = w.visit(written)
    else:
        held = [r.type for r in results]
        result = held[0] if len(held) == 1 else w.make.library("tuple", *held)
    for item in (*parameters, *(results or ())):
        rest = item.flags & facts.REST
        w.scopes.bind(item.name, w.make.library("slice", item.type) if rest else item.type)
    return Signature(parameters, result)


def bind_generics(w: GoWalker, node: Node) -> dict[str, Expr]:
    """Bind the type parameters that a declaration lists, and give their bounds."""
    listed = [
        (w.text(name), item)
        for item in parts(node.child_by_field_name("type_parameters"))
        for name in item.children_by_field_name("name")
    ]
    bounds = {name: w.generic(name) for name, _ in listed}
    # Last first, as in `[S ~[]E, E Shape]` the earlier bound names the later parameter.
    for name, item in reversed(listed):
        bounds[name] = w.field(item, "type")
        w.generic(name, bounds[name])
    return bounds


def _read_parameters(w: GoWalker, node: Node | None) -> tuple[Parameter, ...]:
    found = []
    for item in parts(node):
        held = w.field(item, "type")
        flags = facts.REST if item.type == "variadic_parameter_declaration" else 0
        names = [w.text(name) for name in item.children_by_field_name("name")]
        found += [Parameter(name, held, flags) for name in names or ["_"]]
    return tuple(found)


def _all_of(w: GoWalker, types: list[Expr]) -> Expr:
    """A value with the members of each type, as a type variable has those of its bounds."""
    whole = w.make.union(types)
    return whole if len(types) < 2 else w.make.term(op.TypeVariable("", whole))


def type_name(node: Node) -> Node:
    """The `T` of `*pkg.T[A]`."""
    while inner := parts(node):
        node = inner[-1 if node.type == "qualified_type" else 0]
    return node
