"""Kotlin's types, and its names, which implicit receivers may supply."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import bind_generic, lookup_type, named_instance
from codecairn.languages.packs.jvm.kotlin.context import KotlinWalker
from codecairn.languages.walk.records import TypeName
from codecairn.languages.walk.walker import child_of_type, parts

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
#: A function type with a receiver takes one parameter more: a record with this one member.
THIS = "this"
_NUMBERS = ("Int", "Long", "Short", "Byte", "Float", "Double", "Char", "Boolean")
_AS_IN_JAVA = {
    "Any": "Object",
    "MutableIterable": "Iterable",
    "MutableIterator": "Iterator",
    "MutableCollection": "Collection",
    "MutableList": "List",
    "MutableSet": "Set",
    "MutableMap": "Map",
}


@contextmanager
def receiving(w: KotlinWalker, receiver: Expr, this: Expr = UNKNOWN) -> Iterator[None]:
    saved = w.receivers, w.current
    if receiver:
        w.receivers, w.current = [*w.receivers, receiver], this or receiver
    yield
    w.receivers, w.current = saved


def outer_name(w: KotlinWalker, name: str) -> Expr:
    """A bare name that is not a local."""
    found = w.scopes.outer(name)
    for receiver in w.receivers:
        found = w.make.within(receiver, name, found)
    return found


def written_type(w: KotlinWalker, node: Node | None) -> Expr:
    """The type among a node's children."""
    return w.visit(child_of_type(node, *TYPES))


def named_type(w: KotlinWalker, node: Node) -> TypeName:
    """What names a type, the node of its last name, and its type arguments."""
    names = [child for child in node.named_children if child.type == "type_identifier"]
    if not names:
        return TypeName(UNKNOWN, node, [])
    first, *rest = map(w.text, names)
    start = lookup_type(w, _AS_IN_JAVA.get(first, first))
    return TypeName(w.make.path(start, rest), names[-1], type_arguments(w, node))


def type_arguments(w: KotlinWalker, node: Node) -> list[Expr]:
    return [written_type(w, p) for p in parts(child_of_type(node, "type_arguments"))]


def on_user_type(w: KotlinWalker, node: Node) -> Expr:
    text = w.text(node)
    if text in _NUMBERS:
        return w.make.library(text.lower())
    if text.removesuffix("Array") in _NUMBERS:
        return w.make.library("Array", w.make.library(text.removesuffix("Array").lower()))
    return named_instance(w, *named_type(w, node))


def on_nullable_type(w: KotlinWalker, node: Node) -> Expr:
    return written_type(w, node)


def on_function_type(w: KotlinWalker, node: Node) -> Expr:
    listed = parts(child_of_type(node, "function_type_parameters"))
    taken = [w.visit(p) if p.type in TYPES else written_type(w, p) for p in listed]
    if (receiver := node.child_by_field_name("receiver")) is not None:
        taken.append(w.make.record({THIS: w.visit(receiver)}))
    return w.make.function(taken, w.visit(node.children[-1]))


def bind_generics(w: KotlinWalker, declaration: Node) -> tuple[str, ...]:
    """Bind a declaration's type parameters, with the bounds of its `where` clause too."""
    listed = parts(child_of_type(declaration, "type_parameters"))
    bounded = [*listed, *parts(child_of_type(declaration, "type_constraints"))]
    named = [(w.text(n), p) for p in bounded if (n := child_of_type(p, "type_identifier"))]
    bounds: dict[str, list[Expr]] = {name: [] for name, _ in named}
    for name in bounds:
        bind_generic(w, name)
    for name, parameter in named:
        if bound := written_type(w, parameter):
            bounds[name].append(bound)
            bind_generic(w, name, w.make.union(bounds[name]))
    return tuple(bounds)


def is_plain_value(w: KotlinWalker, value: Expr) -> bool:
    """Whether a local surely cannot be called, so that it hides no function."""
    return isinstance(w.terms[value], (op.Library, op.String))
