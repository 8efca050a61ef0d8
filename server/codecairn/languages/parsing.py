"""Grammars and syntax trees."""

from functools import cache
from typing import Any, cast

from tree_sitter import Language, Node, Parser, Tree

_RECOVERY_ROUNDS = 3
_RECOVERY_BYTES = 300_000
_LINES_TRIED = 4


@cache
def load_grammar(name: str) -> Language:
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, name))


def parse(grammar: str, source: bytes) -> Tree:
    return Parser(load_grammar(grammar)).parse(source)


def errors_in(tree: Tree) -> list[Node]:
    """The outermost nodes that are errors or are missing, in source order."""
    found = []
    stack = [tree.root_node] if tree.root_node.has_error else []
    while stack:
        node = stack.pop()
        inner = [] if node.is_error else [c for c in node.children if c.has_error or c.is_missing]
        if inner:
            stack.extend(reversed(inner))
        else:
            found.append(node)
    return found


def recover(grammar: str, source: bytes, tree: Tree) -> tuple[bytes, Tree]:
    """Blank out half-typed lines, where that lets the rest of the file parse.

    An unclosed bracket can make the parser misread everything after it. A line is left out
    only if one error fewer remains, so a construct that the grammar merely lacks is kept.
    """
    errors = errors_in(tree)
    if len(source) > _RECOVERY_BYTES or len(errors) > 2 * _RECOVERY_ROUNDS:
        return source, tree
    lines = source.split(b"\n")
    for _ in range(_RECOVERY_ROUNDS):
        for row in _suspects(errors[0], lines) if errors else ():
            trial = [*lines[:row], b" " * len(lines[row]), *lines[row + 1 :]]
            text = b"\n".join(trial)
            parsed = parse(grammar, text)
            if len(left := errors_in(parsed)) < len(errors):
                lines, source, tree, errors = trial, text, parsed, left
                break
        else:
            break
    return source, tree


def _suspects(error: Node, lines: list[bytes]) -> list[int]:
    """The rows most likely to be unfinished: those with a stray keyword or opening bracket."""
    first, last = error.start_point[0], error.end_point[0]
    loose = [c.start_point[0] for c in error.children if not c.is_named]
    around = error.parent.start_point[0] if error.parent else first
    rows = dict.fromkeys([first, *loose, last, first - 1, around])
    filled = [row for row in rows if 0 <= row < len(lines) and lines[row].strip()]
    # A line that opens a block is a definition's header more often than it is the fault.
    whole = [row for row in filled if not lines[row].rstrip().endswith((b"):", b"{"))]
    return sorted(whole, key=lambda r: lines[r].count(b"(") <= lines[r].count(b")"))[:_LINES_TRIED]
