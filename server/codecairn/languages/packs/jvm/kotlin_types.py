"""Kotlin's types, and its names, which implicit receivers may supply."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import ClassWalker
from codecairn.languages.rules import Rules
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


class Types(ClassWalker):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The implicit receivers besides the enclosing classes, the innermost last.
        self.receivers: list[Expr] = []
        #: What `this` means, where a lambda or an extension has changed that.
        self.current = UNKNOWN
        self.imported: dict[str, Expr] = {}

    @contextmanager
    def receiving(self, receiver: Expr, this: Expr = UNKNOWN) -> Iterator[None]:
        saved = self.receivers, self.current
        if receiver:
            self.receivers, self.current = [*self.receivers, receiver], this or receiver
        yield
        self.receivers, self.current = saved

    def outer_name(self, name: str) -> Expr:
        """A bare name that is not a local."""
        found = self.free(name)
        for receiver in self.receivers:
            found = self.within(receiver, name, found)
        return found

    def written_type(self, node: Node | None) -> Expr:
        """The type among a node's children."""
        return self.visit(child_of_type(node, *TYPES))

    def named_type(self, node: Node) -> tuple[Expr, Node, list[Expr]]:
        """What names a type, the node of its last name, and its type arguments."""
        names = [child for child in node.named_children if child.type == "type_identifier"]
        if not names:
            return UNKNOWN, node, []
        first, *rest = map(self.text, names)
        start = self.type_name(_AS_IN_JAVA.get(first, first))
        return self.path(start, rest), names[-1], self.type_arguments(node)

    def type_arguments(self, node: Node) -> list[Expr]:
        return [self.written_type(p) for p in parts(child_of_type(node, "type_arguments"))]

    def on_user_type(self, node: Node) -> Expr:
        text = self.text(node)
        if text in _NUMBERS:
            return self.library(text.lower())
        if text.removesuffix("Array") in _NUMBERS:
            return self.library("Array", self.library(text.removesuffix("Array").lower()))
        return self.instance(*self.named_type(node))

    def on_nullable_type(self, node: Node) -> Expr:
        return self.written_type(node)

    on_parenthesized_type = on_not_nullable_type = on_receiver_type = on_nullable_type

    def on_function_type(self, node: Node) -> Expr:
        listed = parts(child_of_type(node, "function_type_parameters"))
        taken = [self.visit(p) if p.type in TYPES else self.written_type(p) for p in listed]
        if (receiver := node.child_by_field_name("receiver")) is not None:
            taken.append(self.record({THIS: self.visit(receiver)}))
        return self.function(taken, self.visit(node.children[-1]))

    def generics(self, declaration: Node) -> tuple[str, ...]:
        """Bind a declaration's type parameters, with the bounds of its `where` clause too."""
        listed = parts(child_of_type(declaration, "type_parameters"))
        bounded = [*listed, *parts(child_of_type(declaration, "type_constraints"))]
        named = [(self.text(n), p) for p in bounded if (n := child_of_type(p, "type_identifier"))]
        bounds: dict[str, list[Expr]] = {name: [] for name, _ in named}
        for name in bounds:
            self.generic(name)
        for name, parameter in named:
            if bound := self.written_type(parameter):
                bounds[name].append(bound)
                self.generic(name, self.union(bounds[name]))
        return tuple(bounds)

    def is_plain_value(self, value: Expr) -> bool:
        """Whether a local surely cannot be called, so that it hides no function."""
        return isinstance(self.terms[value], (op.Library, op.String))
