"""Rust's types. Visiting one gives a value of that type. References are left out."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.paths import name_of, read_path, type_arguments
from codecairn.languages.walk.walker import child_of_type, parts

#: Bounds that give a value no method of a project's.
_MARKERS = word_set("Send Sync Sized Unpin Copy Clone Debug Display Eq PartialEq Hash UnwindSafe")
_NOT_TRAITS = ("lifetime", "removed_trait_bound", "use_bounds")


def on_type_identifier(w: RustWalker, node: Node) -> Expr:
    name = name_of(w, node)
    if name == "_":
        return w.hole
    if name in w.types:
        return w.types[name]
    return w.make.typed(w.site(facts.REFERS, w.scopes.lookup(name), node, name))


def on_primitive_type(w: RustWalker, node: Node) -> Expr:
    return w.make.library(w.text(node))


def on_scoped_type_identifier(w: RustWalker, node: Node) -> Expr:
    found, name = read_path(w, node)
    if type(term := w.terms[found]) is op.ClassOf:
        return term.value
    return w.make.typed(w.site(facts.REFERS, found, name) if name and found else found)


def on_generic_type(w: RustWalker, node: Node) -> Expr:
    plain = w.terms[w.visit(node.children[0])]
    arguments = type_arguments(w, node)
    return w.make.typed(plain.type, arguments) if type(plain) is op.Typed else UNKNOWN


def on_type_binding(w: RustWalker, node: Node) -> Expr:
    return w.field(node, "type")


def on_qualified_type(w: RustWalker, node: Node) -> Expr:
    return w.make.first(w.field(node, "type"), w.field(node, "alias"))


def on_array_type(w: RustWalker, node: Node) -> Expr:
    w.field(node, "length")
    return w.make.library("slice", w.field(node, "element"))


def on_function_type(w: RustWalker, node: Node) -> Expr:
    taken = w.each(parts(node.child_by_field_name("parameters")))
    return w.make.function(taken, w.field(node, "return_type"))


def on_parameter(w: RustWalker, node: Node) -> Expr:
    return w.field(node, "type")


def on_bounded_type(w: RustWalker, node: Node) -> Expr:
    bounds = read_bounds(w, [node])
    # A union is one of its options, but a type variable has the members of all its bounds.
    return w.make.term(op.TypeVariable("", bounds)) if type(w.terms[bounds]) is op.Union else bounds


def read_bounds(w: RustWalker, lists: list[Node]) -> Expr:
    found: list[Expr] = []
    pending = [item for listed in reversed(lists) for item in reversed(parts(listed))]
    while pending:
        item = pending.pop()
        if item.type == "bounded_type":
            pending += reversed(parts(item))
        elif item.type not in _NOT_TRAITS:
            bound = w.visit(item)
            if w.text(item).rpartition(":")[2] not in _MARKERS:
                found.append(bound)
    return w.make.union(filter(None, found))


@contextmanager
def binding_generics(w: RustWalker, item: Node) -> Iterator[tuple[str, ...]]:
    """Bind an item's type parameters, with the bounds beside them and in its `where`."""
    outer = w.types
    w.types = dict(outer)
    written: dict[str, list[Node]] = {}
    defaults: dict[str, Node | None] = {}
    for parameter in parts(item.child_by_field_name("type_parameters")):
        name = parameter.child_by_field_name("name")
        if name is not None and name.type != "lifetime":
            written[w.text(name)] = parameter.children_by_field_name("bounds")
            if item.type != "trait_item":
                defaults[w.text(name)] = parameter.child_by_field_name("default_type")
            w.types[w.text(name)] = w.make.term(op.TypeVariable(w.text(name), UNKNOWN))
    names = tuple(written)
    for predicate in parts(child_of_type(item, "where_clause")):
        subject = w.text(predicate.child_by_field_name("left") or predicate)
        written.setdefault(subject, []).extend(predicate.children_by_field_name("bounds"))
    # Read the bounds twice: one may name another parameter, whose bounds are read later.
    first_site = len(w.sites)
    for _ in range(1 + (len(written) > 1)):
        del w.sites[first_site:]
        for subject, lists in written.items():
            bounds = read_bounds(w, lists)
            _add_bound(
                w,
                subject,
                # A variable that is given no argument stands for its bound.
                w.visit(defaults.get(subject)) or bounds,
                UNKNOWN if subject in names else outer.get(subject, UNKNOWN),
            )
    yield names
    w.types = outer


def _add_bound(w: RustWalker, subject: str, bound: Expr, earlier: Expr) -> None:
    term = w.terms[earlier]
    if earlier and type(term) is not op.TypeVariable:
        return
    inherited = term.bound if type(term) is op.TypeVariable else UNKNOWN
    both = w.make.union(filter(None, (inherited, bound)))
    w.types[subject] = w.make.term(op.TypeVariable(subject, both))


def fill_holes(w: RustWalker, written: Node | None, hole: Expr) -> Expr:
    """A type in which `_` stands for `hole`."""
    outer, w.hole = w.hole, hole
    found = w.visit(written)
    w.hole = outer
    return found


def type_name(node: Node) -> Node:
    """The `T` of `&dyn a::T<A>`. For a slice, a tuple or a function, the whole type."""
    while True:
        kind = node.type
        if kind in ("generic_type", "bounded_type"):
            node = node.children[0]
        elif kind in ("reference_type", "pointer_type", "dynamic_type", "scoped_type_identifier"):
            node = node.children[-1]
        else:
            return node
