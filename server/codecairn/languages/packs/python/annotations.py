"""Python's type annotations, each read as a value of that type."""

import ast
from typing import Any

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.walk.walker import Walker, parts

_TRANSPARENT = frozenset(
    ["Optional", "Final", "ClassVar", "Annotated", "Required", "NotRequired", "InitVar", "Mapped"]
)
_OPAQUE = frozenset(["Any", "object", "Final", "ClassVar", "TypeAlias", "Literal", "Callable"])
_LONGEST = 1000


class Annotations(Walker):
    """Annotations may be quoted, so they are read with `ast` rather than from the syntax tree."""

    def annotation(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        self._note_names(node)
        return self._written(self.text(node))

    def _note_names(self, node: Node) -> None:
        stack = [node]
        while stack:
            current = stack.pop()
            if current.type in ("identifier", "attribute", "call"):
                self.visit(current)
            elif current.type != "string":
                stack.extend(reversed(parts(current)))

    def _written(self, text: str) -> Expr:
        if text.isidentifier() and text != "None":
            return self._named(ast.Name(text), text)
        try:
            return self._type(ast.parse(f"({text[:_LONGEST]}\n)", mode="eval").body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return UNKNOWN

    def _type(self, tree: Any) -> Expr:
        if isinstance(tree, ast.Constant):
            if isinstance(tree.value, str):
                return self._written(tree.value)
            return self.null() if tree.value is None else UNKNOWN
        if isinstance(tree, ast.BinOp):
            return self.union([self._type(tree.left), self._type(tree.right)])
        if isinstance(tree, ast.Subscript):
            return self._generic(tree)
        return self._named(tree, _last_name(tree))

    def _named(self, tree: Any, name: str) -> Expr:
        if name == "Self":
            return self.this()
        return UNKNOWN if name in _OPAQUE else self.typed(self._path(tree))

    def _generic(self, tree: ast.Subscript) -> Expr:
        name = _last_name(tree.value)
        items = tree.slice.elts if isinstance(tree.slice, ast.Tuple) else [tree.slice]
        if name == "Literal" or not items:
            return self.library("Literal")
        if name in _TRANSPARENT:
            return self._type(items[0])
        if name == "Callable":
            taken = items[0].elts if isinstance(items[0], ast.List) else []
            return self.function([self._type(item) for item in taken], self._type(items[-1]))
        arguments = [self._type(item) for item in items]
        if name == "Union":
            return self.union(arguments)
        if name in ("type", "Type"):
            return self.class_of(arguments[0])
        if name in ("tuple", "Tuple"):
            repeats = isinstance(items[-1], ast.Constant) and items[-1].value is ...
            if repeats:
                return self.library("Sequence", arguments[0])
            return self.library("tuple", *arguments)
        return self.typed(self._path(tree.value), arguments)

    def _path(self, tree: Any) -> Expr:
        if isinstance(tree, ast.Attribute):
            return self.attr(self._path(tree.value), tree.attr)
        return self.lookup(tree.id) if isinstance(tree, ast.Name) else UNKNOWN

    def type_variables(self, expr: Expr) -> list[str]:
        """The names that stand as type arguments in a base, such as `T` in `Generic[T]`."""
        term = self.terms[expr]
        arguments = [self.terms[a] for a in term.arguments] if type(term) is op.Typed else []
        named = [self.terms[a.type] for a in arguments if type(a) is op.Typed]
        return [name.name for name in named if type(name) is op.Name]


def _last_name(tree: Any) -> str:
    return tree.attr if isinstance(tree, ast.Attribute) else str(getattr(tree, "id", ""))
