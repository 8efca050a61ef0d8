"""Python's type annotations, each read as a value of that type.

An annotation may be quoted, so it is read with `ast` and not from the syntax tree.
"""

import ast
from typing import Any

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.walk.walker import parts

_TRANSPARENT = frozenset(
    ["Optional", "Final", "ClassVar", "Annotated", "Required", "NotRequired", "InitVar", "Mapped"]
)
_OPAQUE = frozenset(["Any", "object", "Final", "ClassVar", "TypeAlias", "Literal", "Callable"])
_LONGEST = 1000


def read_annotation(w: PythonWalker, node: Node | None) -> Expr:
    if node is None:
        return UNKNOWN
    _note_names(w, node)
    return parse_type(w, w.text(node))


def _note_names(w: PythonWalker, node: Node) -> None:
    stack = [node]
    while stack:
        current = stack.pop()
        if current.type in ("identifier", "attribute", "call"):
            w.visit(current)
        elif current.type != "string":
            stack.extend(reversed(parts(current)))


def parse_type(w: PythonWalker, text: str) -> Expr:
    if text.isidentifier() and text != "None":
        return _named_type(w, ast.Name(text), text)
    try:
        return _ast_type(w, ast.parse(f"({text[:_LONGEST]}\n)", mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return UNKNOWN


def _ast_type(w: PythonWalker, tree: Any) -> Expr:
    if isinstance(tree, ast.Constant):
        if isinstance(tree.value, str):
            return parse_type(w, tree.value)
        return w.make.null() if tree.value is None else UNKNOWN
    if isinstance(tree, ast.BinOp):
        return w.make.union([_ast_type(w, tree.left), _ast_type(w, tree.right)])
    if isinstance(tree, ast.Subscript):
        return _generic_type(w, tree)
    return _named_type(w, tree, _last_name(tree))


def _named_type(w: PythonWalker, tree: Any, name: str) -> Expr:
    if name == "Self":
        return w.this()
    return UNKNOWN if name in _OPAQUE else w.make.typed(_ast_path(w, tree))


def _generic_type(w: PythonWalker, tree: ast.Subscript) -> Expr:
    name = _last_name(tree.value)
    items = tree.slice.elts if isinstance(tree.slice, ast.Tuple) else [tree.slice]
    if name == "Literal" or not items:
        return w.make.library("Literal")
    if name in _TRANSPARENT:
        return _ast_type(w, items[0])
    if name == "Callable":
        taken = items[0].elts if isinstance(items[0], ast.List) else []
        return w.make.function([_ast_type(w, item) for item in taken], _ast_type(w, items[-1]))
    arguments = [_ast_type(w, item) for item in items]
    if name == "Union":
        return w.make.union(arguments)
    if name in ("type", "Type"):
        return w.make.class_of(arguments[0])
    if name in ("tuple", "Tuple"):
        repeats = isinstance(items[-1], ast.Constant) and items[-1].value is ...
        if repeats:
            return w.make.library("Sequence", arguments[0])
        return w.make.library("tuple", *arguments)
    return w.make.typed(_ast_path(w, tree.value), arguments)


def _ast_path(w: PythonWalker, tree: Any) -> Expr:
    if isinstance(tree, ast.Attribute):
        return w.make.attr(_ast_path(w, tree.value), tree.attr)
    return w.scopes.lookup(tree.id) if isinstance(tree, ast.Name) else UNKNOWN


def type_variables(w: PythonWalker, expr: Expr) -> list[str]:
    """The names that stand as type arguments in a base, such as `T` in `Generic[T]`."""
    term = w.terms[expr]
    arguments = [w.terms[a] for a in term.arguments] if type(term) is op.Typed else []
    named = [w.terms[a.type] for a in arguments if type(a) is op.Typed]
    return [name.name for name in named if type(name) is op.Name]


def _last_name(tree: Any) -> str:
    return tree.attr if isinstance(tree, ast.Attribute) else str(getattr(tree, "id", ""))
