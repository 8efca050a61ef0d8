"""Grammars and syntax trees."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any, cast

from tree_sitter import Language, Node, Parser, Range, Tree

from codecairn.languages.grammar_gaps import GAPS, Gap
from codecairn.languages.texts import spaces

#: The grammars whose own packages are newer than the language pack's copies, with the function
#: that gives each.
_OWN_PACKAGES = {"php": "language_php", "scala": "language", "swift": "language"}
_RESPELLING_ROUNDS = 3
_RECOVERY_ROUNDS = 3
_RECOVERY_BYTES = 300_000
_LINES_TRIED = 4


@cache
def load_grammar(name: str) -> Language:
    if name in _OWN_PACKAGES:
        return Language(getattr(import_module(f"tree_sitter_{name}"), _OWN_PACKAGES[name])())
    return _packed_grammar(name)


def _packed_grammar(name: str) -> Language:
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, name))


def parse(grammar: str, source: bytes, ranges: Sequence[Range] = ()) -> Tree:
    """With ranges, the rest of the source is skipped."""
    return Parser(load_grammar(grammar), included_ranges=list(ranges) or None).parse(source)


def parse_by_packed_grammar(grammar: str, source: bytes) -> Tree:
    """For stored digests, which need a tree that no newer grammar changes."""
    return Parser(_packed_grammar(grammar)).parse(source)


def parse_past_gaps(grammar: str, source: bytes) -> tuple[bytes, Tree]:
    """Parse, respelling any valid code that the grammar rejects. Gives the source as parsed."""
    tree = parse(grammar, source)
    if not tree.root_node.has_error:
        return source, tree
    errors = errors_in(tree)
    for _ in range(_RESPELLING_ROUNDS):
        before = source
        for gap in GAPS.get(grammar, ()):
            if errors and (trial := _respelled(source, gap, errors)) != source:
                parsed = parse(grammar, trial)
                left = errors_in(parsed)
                if len(left) < len(errors) or _extent(left) <= _extent(errors):
                    source, tree, errors = trial, parsed, left
        if source is before:
            break
    return source, tree


def _respelled(source: bytes, gap: Gap, errors: list[Node]) -> bytes:
    """Only on the lines of errors and next to them, so that sound code reads as it always does."""
    ends = [_next_line_end(source, error.end_byte) for error in errors]
    text = bytearray(source)
    for found in re.finditer(gap.pattern, source, re.MULTILINE):
        start, end = found.span(1)
        at = bisect_left(ends, start)
        if at < len(errors) and errors[at].start_byte <= _next_line_end(source, found.end()):
            word = gap.spelling(found) if callable(gap.spelling) else found.expand(gap.spelling)
            text[start:end] = word + spaces(found[1][len(word) :])
    return bytes(text)


def _next_line_end(source: bytes, at: int) -> int:
    end = source.find(b"\n", source.find(b"\n", at) + 1 or len(source))
    return len(source) if end < 0 else end


def _extent(errors: list[Node]) -> int:
    return sum(error.end_byte - error.start_byte + 1 for error in errors)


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
