"""Go's types. Visiting one gives a value of that type."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.vocabulary import word_set
from codecairn.languages.walk.walker import Walker, parts

_PREDECLARED = word_set(
    "bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string"
    " uint uint8 uint16 uint32 uint64 uintptr"
)
_SAME_AS = {"byte": "uint8", "rune": "int32"}


class Types(Walker):
    on_pointer_type = on_parenthesized_type = on_negated_type = Walker.last

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        found = self.lookup(name)
        kind = type(self.terms[found])
        if kind is op.TypeVariable:
            return found
        if kind is op.Name and name in _PREDECLARED:
            return self.library(_SAME_AS.get(name, name))
        return UNKNOWN if name == "any" else self.typed(self.site(facts.REFERS, found, node, name))

    def on_qualified_type(self, node: Node) -> Expr:
        children = node.children
        return self.typed(self.member(self.lookup(self.text(children[0])), children[-1]))

    def on_generic_type(self, node: Node) -> Expr:
        plain = self.terms[self.field(node, "type")]
        return (
            self.typed(plain.type, self.type_arguments(node))
            if type(plain) is op.Typed
            else UNKNOWN
        )

    def type_arguments(self, node: Node) -> list[Expr]:
        return [self.visit(item) for item in parts(node.child_by_field_name("type_arguments"))]

    def on_type_elem(self, node: Node) -> Expr:
        return self.union([self.visit(option) for option in parts(node)])

    on_type_constraint = on_type_elem

    def on_slice_type(self, node: Node) -> Expr:
        return self.library("slice", self.last(node))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: Node) -> Expr:
        return self.library("map", self.field(node, "key"), self.field(node, "value"))

    def on_channel_type(self, node: Node) -> Expr:
        return self.library("chan", self.last(node))

    def on_function_type(self, node: Node) -> Expr:
        with self.block():
            parameters, result = self.signature(node)
        return self.function([p.type for p in parameters], result)

    def on_struct_type(self, node: Node) -> Expr:
        """A struct with no name."""
        fields, embedded = {}, []
        for item in parts(node.named_child(0) if node.named_child_count else None):
            held = self.field(item, "type")
            names = item.children_by_field_name("name")
            if not names:
                names = [type_name(item.child_by_field_name("type") or item)]
                embedded.append(held)
            fields.update({self.text(name): held for name in names})
        return self._all_of([self.record(fields), *embedded])

    def on_interface_type(self, node: Node) -> Expr:
        """An interface with no name."""
        methods, embedded = {}, []
        for item in parts(node):
            if (name := item.child_by_field_name("name")) is not None:
                methods[self.text(name)] = self.on_function_type(item)
            else:
                embedded.append(self.visit(item))
        return self._all_of([self.record(methods), *embedded] if methods else embedded)

    def signature(self, node: Node) -> tuple[tuple[Parameter, ...], Expr]:
        """A function's parameters and result. Their names are bound in the innermost scope."""
        parameters = self._listed(node.child_by_field_name("parameters"))
        written = node.child_by_field_name("result")
        results = self._listed(written) if written and written.type == "parameter_list" else None
        if results is None:
            result = self.visit(written)
        else:
            held = [r.type for r in results]
            result = held[0] if len(held) == 1 else self.library("tuple", *held)
        for item in (*parameters, *(results or ())):
            rest = item.flags & facts.REST
            self.bind(item.name, self.library("slice", item.type) if rest else item.type)
        return parameters, result

    def generics(self, node: Node) -> dict[str, Expr]:
        """Bind the type parameters that a declaration lists, and give their bounds."""
        listed = [
            (self.text(name), item)
            for item in parts(node.child_by_field_name("type_parameters"))
            for name in item.children_by_field_name("name")
        ]
        bounds = {name: self.generic(name) for name, _ in listed}
        # Last first, as in `[S ~[]E, E Shape]` the earlier bound names the later parameter.
        for name, item in reversed(listed):
            bounds[name] = self.field(item, "type")
            self.generic(name, bounds[name])
        return bounds

    def _listed(self, node: Node | None) -> tuple[Parameter, ...]:
        found = []
        for item in parts(node):
            held = self.field(item, "type")
            flags = facts.REST if item.type == "variadic_parameter_declaration" else 0
            names = [self.text(name) for name in item.children_by_field_name("name")]
            found += [Parameter(name, held, flags) for name in names or ["_"]]
        return tuple(found)

    def _all_of(self, types: list[Expr]) -> Expr:
        """A value with the members of each type, as a type variable has those of its bounds."""
        whole = self.union(types)
        return whole if len(types) < 2 else self.term(op.TypeVariable("", whole))


def type_name(node: Node) -> Node:
    """The `T` of `*pkg.T[A]`."""
    while inner := parts(node):
        node = inner[-1 if node.type == "qualified_type" else 0]
    return node
