"""Places where the grammar fails only because macros are not expanded."""

import re

from tree_sitter import Node

_MACRO = rb"\b(?:[A-Z_][A-Z\d_]{2,}|assert)"
_USE = re.compile(_MACRO + rb"\(")
_STATEMENT = re.compile(_MACRO + rb"\s*(?:\(.*\))?\s*", re.DOTALL)
_BRACKET = re.compile(rb""""(?:\\.|[^"\\\n])*"|'\\?.'|[()]""")
#: How many bytes a macro's arguments may reach to either side of an error.
_REACH = 600


def is_macro_use(error: Node, source: bytes) -> bool:
    """A macro's arguments may be any tokens, and it may bring its own semicolon."""
    start, around = error.start_byte, error.parent
    lacks_semicolon = error.is_missing and error.type == ";"
    if lacks_semicolon and around and _STATEMENT.fullmatch(source, around.start_byte, start):
        return True
    uses = _USE.finditer(source, max(0, start - _REACH), start)
    return any(_end_of_arguments(source, use.end()) >= error.end_byte for use in uses)


def _end_of_arguments(source: bytes, start: int) -> int:
    """0 if their bracket is not closed."""
    depth = 1
    for found in _BRACKET.finditer(source, start, start + 2 * _REACH):
        depth += (found[0] == b"(") - (found[0] == b")")
        if not depth:
            return found.end()
    return 0
