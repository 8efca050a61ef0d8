"""C#'s types and patterns, as the values that they describe."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import ClassWalker
from codecairn.languages.walk.walker import child_of_type, parts

_KEYWORDS = {"string": "String", "object": "Object"}
_WRAPPERS = ("nullable_type", "pointer_type", "ref_type", "scoped_type")
_NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")


class Types(ClassWalker):
    def type_of(self, node: Node | None) -> Expr:
        """A node that stands where a type must."""
        while node is not None and node.type in _WRAPPERS:
            node = node.child_by_field_name("type")
        if node is None:
            return UNKNOWN
        if node.type == "array_type":
            self.field(node, "rank")
            return self.library("Array", self.written(node))
        if node.type == "tuple_type":
            items = [(i.child_by_field_name("name"), self.written(i)) for i in parts(node)]
            return self.tuple_of([(self.text(n) if n else "", value) for n, value in items])
        if node.type not in _NAMES:
            return self.visit(node)
        name, last, arguments = self.named_type(node)
        word = self.text(last)
        if word == "Func" and arguments:
            return self.function(arguments[:-1], arguments[-1])
        if word in ("Action", "Predicate") and arguments:
            return self.function(arguments, UNKNOWN)
        if word in ("Expression", "Nullable") and len(arguments) == 1:
            return arguments[0]
        return UNKNOWN if word in ("var", "dynamic") else self.instance(name, last, arguments)

    def written(self, node: Node) -> Expr:
        return self.type_of(node.child_by_field_name("type"))

    def tuple_of(self, items: list[tuple[str, Expr]]) -> Expr:
        """A tuple has its parts by position and by name."""
        numbered = {f"Item{at}": value for at, (_, value) in enumerate(items, 1)}
        return self.record(numbered | {name: value for name, value in items if name})

    def named_type(self, node: Node) -> tuple[Expr, Node, list[Expr]]:
        """What names a type or a namespace, the node of its last name, and its type arguments."""
        steps = []
        while node.type == "qualified_name" and len(inner := parts(node)) > 1:
            steps.append(inner[-1])
            node = inner[0]
        is_global = node.type == "alias_qualified_name"
        steps.append(node.children[-1] if is_global else node)
        first, *rest = (self.text(self.bare(step)) for step in reversed(steps))
        start = self.module(first) if is_global else self.type_name(first)
        return self.path(start, rest), self.bare(steps[0]), self.type_arguments(steps[0])

    def bare(self, name: Node) -> Node:
        """A name without its type arguments."""
        return name.children[0] if name.type == "generic_name" else name

    def type_arguments(self, name: Node) -> list[Expr]:
        return [self.type_of(t) for t in parts(child_of_type(name, "type_argument_list"))]

    def on_predefined_type(self, node: Node) -> Expr:
        word = self.text(node)
        return self.library(_KEYWORDS.get(word, word))

    def generics(self, declaration: Node) -> tuple[str, ...]:
        """Bind a declaration's type parameters, with their constraints."""
        listed = parts(child_of_type(declaration, "type_parameter_list"))
        names = tuple(self.text(p.child_by_field_name("name") or p) for p in listed)
        for name in names:
            self.generic(name)
        for clause in parts(declaration) if names else ():
            if clause.type == "type_parameter_constraints_clause" and (inner := parts(clause)):
                bounds = filter(None, [self.written(constraint) for constraint in inner[1:]])
                self.generic(self.text(inner[0]), self.union(bounds))
        return names

    def match(self, pattern: Node | None, subject: Expr) -> None:
        self.visit_as(pattern, subject)

    def on_declaration_pattern(self, node: Node) -> Expr:
        """Also `out var name`, and the left side of a deconstruction."""
        value = self.written(node) or self.expected(node)
        self.designate(node.children[-1], value)
        return value

    on_declaration_expression = on_var_pattern = on_declaration_pattern

    def designate(self, node: Node, value: Expr) -> None:
        if node.type == "identifier":
            self.bind(self.text(node), value)
        elif node.type in ("parenthesized_variable_designation", "tuple_pattern"):
            for position, item in enumerate(parts(node)):
                self.designate(item, self.piece(value, position))

    def piece(self, whole: Expr, position: int) -> Expr:
        """One part of a tuple, a record or a dictionary's entry."""
        return self.within(whole, f"Item{position + 1}", UNKNOWN)

    def on_recursive_pattern(self, node: Node) -> Expr:
        value = self.written(node) or self.expected(node)
        for item in parts(child_of_type(node, "property_pattern_clause")):
            if inner := parts(item):
                named = len(inner) > 1 and inner[0].type == "identifier"
                self.match(inner[-1], self.member(value, inner[0]) if named else UNKNOWN)
        for position, item in enumerate(parts(child_of_type(node, "positional_pattern_clause"))):
            for pattern in parts(item)[-1:]:
                self.match(pattern, self.piece(value, position))
        if (name := node.child_by_field_name("name")) is not None:
            self.designate(name, value)
        return value

    def on_negated_pattern(self, node: Node) -> Expr:
        for inner in parts(node):
            self.match(inner, self.expected(node))
        return UNKNOWN

    on_and_pattern = on_or_pattern = on_parenthesized_pattern = on_negated_pattern

    def on_type_pattern(self, node: Node) -> Expr:
        return self.written(node)
