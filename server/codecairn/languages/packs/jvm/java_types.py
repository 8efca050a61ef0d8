"""Java's types, as the values that they describe."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import ClassWalker
from codecairn.languages.walk.walker import child_of_type, parts


class Types(ClassWalker):
    def named_type(self, node: Node) -> tuple[Expr, Node, list[Expr]]:
        """What names a type, the node of its last name, and its type arguments."""
        kind = node.type
        if kind in ("type_identifier", "identifier"):
            return self.type_name(self.text(node)), node, []
        inner = parts(node)
        if not inner:
            return UNKNOWN, node, []
        if kind == "generic_type":
            name, last, _ = self.named_type(inner[0])
            return name, last, [self.visit(argument) for argument in parts(inner[-1])]
        if kind == "annotated_type":
            return self.named_type(inner[-1])
        if kind in ("scoped_type_identifier", "scoped_identifier"):
            # A loop, because a dotted name nests as deep as it is long.
            names = []
            last = inner[-1]
            while node.type == kind and len(inner := parts(node)) > 1:
                names.append(self.text(inner[-1]))
                node = inner[0]
            start = self.named_type(node)[0] if names else UNKNOWN
            return self.path(start, reversed(names)), last, []
        return UNKNOWN, node, []

    def on_generic_type(self, node: Node) -> Expr:
        return self.instance(*self.named_type(node))

    on_scoped_type_identifier = on_generic_type

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        return UNKNOWN if name == "var" else self.instance(self.type_name(name), node)

    def on_integral_type(self, node: Node) -> Expr:
        return self.library(self.text(node))

    on_floating_point_type = on_boolean_type = on_void_type = on_integral_type

    def on_array_type(self, node: Node) -> Expr:
        return self.array(self.field(node, "element"), node.child_by_field_name("dimensions"))

    def on_annotated_type(self, node: Node) -> Expr:
        return self.last(node)

    def on_wildcard(self, node: Node) -> Expr:
        return self.visit(node.children[-1]) if node.child_count > 2 else UNKNOWN

    def array(self, element: Expr, dimensions: Node | None) -> Expr:
        for _ in range(self.text(dimensions).count("[") if dimensions else 0):
            element = self.library("Array", element)
        return element

    def standard(self, name: str, *arguments: Expr) -> Expr:
        """A type of `java.lang`, which is the project's own when the project is the JDK."""
        return self.typed(self.module("java.lang." + name), arguments)

    def generics(self, declaration: Node) -> tuple[str, ...]:
        """Bind a declaration's type parameters. A bound may name any of them."""
        listed = parts(declaration.child_by_field_name("type_parameters"))
        named = [(n, p) for p in listed if (n := child_of_type(p, "type_identifier"))]
        for name, _ in named:
            self.generic(self.text(name))
        for name, parameter in named:
            if bounds := parts(child_of_type(parameter, "type_bound")):
                self.generic(self.text(name), self.union([self.visit(b) for b in bounds]))
        return tuple(self.text(name) for name, _ in named)
