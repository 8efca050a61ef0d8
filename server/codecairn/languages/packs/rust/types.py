"""Rust's types. Visiting one gives a value of that type. References are left out."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.paths import Paths
from codecairn.languages.vocabulary import word_set
from codecairn.languages.walk.walker import child_of_type, parts

#: Bounds that give a value no method of a project's.
_MARKERS = word_set("Send Sync Sized Unpin Copy Clone Debug Display Eq PartialEq Hash UnwindSafe")
_NOT_TRAITS = ("lifetime", "removed_trait_bound", "use_bounds")


class Types(Paths):
    #: What `_` stands for in the type being read.
    _hole = UNKNOWN

    on_reference_type = on_pointer_type = on_bracketed_type = Paths.last
    on_dynamic_type = on_abstract_type = on_higher_ranked_trait_bound = Paths.last

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        if name == "_":
            return self._hole
        if name in self.types:
            return self.types[name]
        return self.typed(self.site(facts.REFERS, self.lookup(name), node, name))

    def on_primitive_type(self, node: Node) -> Expr:
        return self.library(self.text(node))

    def on_scoped_type_identifier(self, node: Node) -> Expr:
        found, name = self.named(node)
        if type(term := self.terms[found]) is op.ClassOf:
            return term.value
        return self.typed(self.site(facts.REFERS, found, name) if name and found else found)

    def on_generic_type(self, node: Node) -> Expr:
        plain = self.terms[self.visit(node.children[0])]
        arguments = self.type_arguments(node)
        return self.typed(plain.type, arguments) if type(plain) is op.Typed else UNKNOWN

    on_generic_type_with_turbofish = on_generic_type

    def on_type_binding(self, node: Node) -> Expr:
        return self.field(node, "type")

    def on_qualified_type(self, node: Node) -> Expr:
        return self.first(self.field(node, "type"), self.field(node, "alias"))

    def on_array_type(self, node: Node) -> Expr:
        self.field(node, "length")
        return self.library("slice", self.field(node, "element"))

    def on_tuple_type(self, node: Node) -> Expr:
        return self.library("tuple", *[self.visit(item) for item in parts(node)])

    def on_function_type(self, node: Node) -> Expr:
        taken = [self.visit(item) for item in parts(node.child_by_field_name("parameters"))]
        return self.function(taken, self.field(node, "return_type"))

    def on_parameter(self, node: Node) -> Expr:
        return self.field(node, "type")

    def on_bounded_type(self, node: Node) -> Expr:
        bounds = self.bounds([node])
        # A type variable has the members of each of its bounds, where a union has one's.
        return self.term(op.TypeVariable("", bounds)) if self._is_union(bounds) else bounds

    def bounds(self, lists: list[Node]) -> Expr:
        found: list[Expr] = []
        pending = [item for listed in reversed(lists) for item in reversed(parts(listed))]
        while pending:
            item = pending.pop()
            if item.type == "bounded_type":
                pending += reversed(parts(item))
            elif item.type not in _NOT_TRAITS:
                bound = self.visit(item)
                if self.text(item).rpartition(":")[2] not in _MARKERS:
                    found.append(bound)
        return self.union(filter(None, found))

    @contextmanager
    def generics(self, item: Node) -> Iterator[tuple[str, ...]]:
        """Bind an item's type parameters, with the bounds beside them and in its `where`."""
        outer = self.types
        self.types = dict(outer)
        written: dict[str, list[Node]] = {}
        defaults: dict[str, Node | None] = {}
        for parameter in parts(item.child_by_field_name("type_parameters")):
            name = parameter.child_by_field_name("name")
            if name is not None and name.type != "lifetime":
                written[self.text(name)] = parameter.children_by_field_name("bounds")
                if item.type != "trait_item":
                    defaults[self.text(name)] = parameter.child_by_field_name("default_type")
                self.types[self.text(name)] = self.term(op.TypeVariable(self.text(name), UNKNOWN))
        names = tuple(written)
        for predicate in parts(child_of_type(item, "where_clause")):
            subject = self.text(predicate.child_by_field_name("left") or predicate)
            written.setdefault(subject, []).extend(predicate.children_by_field_name("bounds"))
        # Twice, as a bound may name another parameter, whose own bounds then matter.
        first_site = len(self.sites)
        for _ in range(1 + (len(written) > 1)):
            del self.sites[first_site:]
            for subject, lists in written.items():
                bounds = self.bounds(lists)
                self._bound(
                    subject,
                    # A variable that is given no argument stands for its bound.
                    self.visit(defaults.get(subject)) or bounds,
                    UNKNOWN if subject in names else outer.get(subject, UNKNOWN),
                )
        yield names
        self.types = outer

    def _bound(self, subject: str, bound: Expr, earlier: Expr) -> None:
        term = self.terms[earlier]
        if earlier and type(term) is not op.TypeVariable:
            return
        inherited = term.bound if type(term) is op.TypeVariable else UNKNOWN
        both = self.union(filter(None, (inherited, bound)))
        self.types[subject] = self.term(op.TypeVariable(subject, both))

    def filled(self, written: Node | None, hole: Expr) -> Expr:
        """A type in which `_` stands for `hole`."""
        outer, self._hole = self._hole, hole
        found = self.visit(written)
        self._hole = outer
        return found

    def _is_union(self, expr: Expr) -> bool:
        return bool(type(self.terms[expr]) is op.Union)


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
