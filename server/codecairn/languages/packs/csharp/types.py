"""C#'s types, as the values that they describe."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import bind_generic, lookup_type, named_instance
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.walk.records import TypeName
from codecairn.languages.walk.walker import child_of_type, parts

_KEYWORDS = {"string": "String", "object": "Object"}
_WRAPPERS = ("nullable_type", "pointer_type", "ref_type", "scoped_type")
_NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")


def read_type(w: CSharpWalker, node: Node | None) -> Expr:
    """A node that stands where a type must."""
    while node is not None and node.type in _WRAPPERS:
        node = node.child_by_field_name("type")
    if node is None:
        return UNKNOWN
    if node.type == "array_type":
        w.field(node, "rank")
        return w.make.library("Array", declared_type(w, node))
    if node.type == "tuple_type":
        items = [(i.child_by_field_name("name"), declared_type(w, i)) for i in parts(node)]
        return tuple_of(w, [(w.text(n) if n else "", value) for n, value in items])
    if node.type not in _NAMES:
        return w.visit(node)
    name, last, arguments = named_type(w, node)
    word = w.text(last)
    if word == "Func" and arguments:
        return w.make.function(arguments[:-1], arguments[-1])
    if word in ("Action", "Predicate") and arguments:
        return w.make.function(arguments, UNKNOWN)
    if word in ("Expression", "Nullable") and len(arguments) == 1:
        return arguments[0]
    return UNKNOWN if word in ("var", "dynamic") else named_instance(w, name, last, arguments)


def declared_type(w: CSharpWalker, node: Node) -> Expr:
    return read_type(w, node.child_by_field_name("type"))


def tuple_of(w: CSharpWalker, items: list[tuple[str, Expr]]) -> Expr:
    """A tuple has its parts by position and by name."""
    numbered = {f"Item{at}": value for at, (_, value) in enumerate(items, 1)}
    return w.make.record(numbered | {name: value for name, value in items if name})


def named_type(w: CSharpWalker, node: Node) -> TypeName:
    """What names a type or a namespace, the node of its last name, and its type arguments."""
    steps = []
    while node.type == "qualified_name" and len(inner := parts(node)) > 1:
        steps.append(inner[-1])
        node = inner[0]
    is_global = node.type == "alias_qualified_name"
    steps.append(node.children[-1] if is_global else node)
    first, *rest = (w.text(bare_name(step)) for step in reversed(steps))
    start = w.make.module(first) if is_global else lookup_type(w, first)
    return TypeName(w.make.path(start, rest), bare_name(steps[0]), type_arguments(w, steps[0]))


def type_arguments(w: CSharpWalker, name: Node) -> list[Expr]:
    return [read_type(w, t) for t in parts(child_of_type(name, "type_argument_list"))]


def on_predefined_type(w: CSharpWalker, node: Node) -> Expr:
    word = w.text(node)
    return w.make.library(_KEYWORDS.get(word, word))


def bind_generics(w: CSharpWalker, declaration: Node) -> tuple[str, ...]:
    """Bind a declaration's type parameters, with their constraints."""
    listed = parts(child_of_type(declaration, "type_parameter_list"))
    names = tuple(w.text(p.child_by_field_name("name") or p) for p in listed)
    for name in names:
        bind_generic(w, name)
    for clause in parts(declaration) if names else ():
        if clause.type == "type_parameter_constraints_clause" and (inner := parts(clause)):
            bounds = filter(None, [declared_type(w, constraint) for constraint in inner[1:]])
            bind_generic(w, w.text(inner[0]), w.make.union(bounds))
    return names


def bare_name(name: Node) -> Node:
    """A name without its type arguments."""
    return name.children[0] if name.type == "generic_name" else name
