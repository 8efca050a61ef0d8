"""Java's types, as the values that they describe."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import bind_generic, lookup_type, named_instance
from codecairn.languages.walk.records import TypeName
from codecairn.languages.walk.walker import Walker, child_of_type, parts


def named_type(w: Walker, node: Node) -> TypeName:
    """What names a type, the node of its last name, and its type arguments."""
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        return TypeName(lookup_type(w, w.text(node)), node, [])
    inner = parts(node)
    if not inner:
        return TypeName(UNKNOWN, node, [])
    if kind == "generic_type":
        name, last, _ = named_type(w, inner[0])
        return TypeName(name, last, w.each(parts(inner[-1])))
    if kind == "annotated_type":
        return named_type(w, inner[-1])
    if kind in ("scoped_type_identifier", "scoped_identifier"):
        # A loop, because a dotted name nests as deep as it is long.
        names = []
        last = inner[-1]
        while node.type == kind and len(inner := parts(node)) > 1:
            names.append(w.text(inner[-1]))
            node = inner[0]
        start = named_type(w, node)[0] if names else UNKNOWN
        return TypeName(w.make.path(start, reversed(names)), last, [])
    return TypeName(UNKNOWN, node, [])


def on_generic_type(w: Walker, node: Node) -> Expr:
    return named_instance(w, *named_type(w, node))


def on_type_identifier(w: Walker, node: Node) -> Expr:
    name = w.text(node)
    return UNKNOWN if name == "var" else named_instance(w, lookup_type(w, name), node)


def on_integral_type(w: Walker, node: Node) -> Expr:
    return w.make.library(w.text(node))


def on_array_type(w: Walker, node: Node) -> Expr:
    return array_of(w, w.field(node, "element"), node.child_by_field_name("dimensions"))


def on_wildcard(w: Walker, node: Node) -> Expr:
    return w.visit(node.children[-1]) if node.child_count > 2 else UNKNOWN


def array_of(w: Walker, element: Expr, dimensions: Node | None) -> Expr:
    for _ in range(w.text(dimensions).count("[") if dimensions else 0):
        element = w.make.library("Array", element)
    return element


def standard_type(w: Walker, name: str, *arguments: Expr) -> Expr:
    """A type of `java.lang`, which is the project's own when the project is the JDK."""
    return w.make.typed(w.make.module("java.lang." + name), arguments)


def bind_generics(w: Walker, declaration: Node) -> tuple[str, ...]:
    """Bind a declaration's type parameters. A bound may name any of them."""
    listed = parts(declaration.child_by_field_name("type_parameters"))
    named = [(n, p) for p in listed if (n := child_of_type(p, "type_identifier"))]
    for name, _ in named:
        bind_generic(w, w.text(name))
    for name, parameter in named:
        if bounds := parts(child_of_type(parameter, "type_bound")):
            bind_generic(w, w.text(name), w.make.union(w.each(bounds)))
    return tuple(w.text(name) for name, _ in named)
