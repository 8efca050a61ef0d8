"""What `isinstance` shows about a Python variable."""

from collections.abc import Iterator

from tree_sitter import Node

from codecairn.languages.packs.python.annotations import parse_type
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import parts


def narrow(w: PythonWalker, test: Node | None, fork: Fork | None, *, holds: bool = True) -> None:
    """Apply what `isinstance` shows when a test holds, or when it fails."""
    if test is None or w.source.find(b"isinstance", test.start_byte, test.end_byte) < 0:
        return
    for name, classes in _instance_tests(w, test, holds):
        options = parts(classes) if classes.type == "tuple" else [classes]
        value = w.make.union(parse_type(w, w.text(option)) for option in options)
        if fork is not None:
            fork.narrow(name, value)
        elif value and w.scopes.holder(name):
            w.scopes.bind(name, value)


def _instance_tests(w: PythonWalker, test: Node, holds: bool) -> Iterator[tuple[str, Node]]:
    stack = [(test, holds)]
    while stack:
        node, holds = stack.pop()
        inner = parts(node)
        if node.type in ("not_operator", "parenthesized_expression"):
            stack.extend((child, holds ^ (node.type == "not_operator")) for child in inner)
        elif node.type == "boolean_operator":
            if any(child.type == ("and" if holds else "or") for child in node.children):
                stack.extend((child, holds) for child in inner)
        elif holds and node.type == "call" and w.text(inner[0]) == "isinstance":
            given = parts(inner[-1])
            if len(given) == 2 and given[0].type == "identifier":
                yield w.text(given[0]), given[1]
