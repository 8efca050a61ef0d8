"""A file as tokens, for comparing code while ignoring its layout and comments."""

import bisect
import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple

from tree_sitter import Node

from codecairn.facts.symbols import Symbol
from codecairn.languages.extract import parse_as
from codecairn.languages.registry import packs

_CLOSERS = (")", "]", "}", ">")
_QUOTES = "\"'`"
_WORD = re.compile(
    rb'(?P<comment>//[^\n]*|/\*.*?\*/|<!--.*?-->)|"(?:[^"\\\n]|\\.)*"|\w+|[^\s\\]', re.DOTALL
)


class Token(NamedTuple):
    text: str
    line: int
    column: int
    #: "doc" is a string that stands alone, as a docstring does. "layout" is what a formatter may
    #: add or drop: a trailing comma, a semicolon, or brackets around one expression.
    kind: Literal["code", "string", "comment", "doc", "layout"]
    #: How many blocks and operators lie around it: what indentation and dropped brackets meant.
    depth: int = 0


def tokens(language: str, text: str) -> list[Token]:
    _, source, tree = parse_as(packs()[language], text.encode(errors="replace"))
    found: list[Token] = []
    stack = [(tree.root_node, "", 0)]
    while stack:
        node, around, depth = stack.pop()
        kind = node.type
        whole = "comment" in kind or _is_string(node, source)
        if node.child_count and not whole:
            depth += kind == "block" or "binary" in kind or kind.endswith("_operator")
            stack.extend((child, kind, depth) for child in reversed(node.children))
            continue
        word = source[node.start_byte : node.end_byte].decode(errors="replace")
        if not word.strip() or kind == "line_continuation":
            continue
        row, column = node.start_point
        if "comment" in kind:
            found.append(Token(word, row + 1, column, "comment"))
        elif whole:
            alone = _stands_alone(node)
            found.append(Token(word, row + 1, column, "doc" if alone else "string", depth))
        else:
            if word in _CLOSERS:
                _drop_trailing_comma(found)
            idle = word == ";" or (around == "parenthesized_expression" and word in "()")
            found.append(Token(word, row + 1, column, "layout" if idle else "code", depth))
    return found


def passed_over(language: str, text: str) -> list[Token]:
    """The words that are hidden from the parser, such as `#if` lines and the arms not taken."""
    prepare = packs()[language].prepare
    if prepare is None:
        return []
    source = text.encode(errors="replace")
    parsed, found, line, counted = prepare(source), [], 1, 0
    for word in _WORD.finditer(source):
        start = word.start()
        if not word["comment"] and word[0] != parsed[start : word.end()]:
            line, counted = line + source.count(b"\n", counted, start), start
            found.append(Token(word[0].decode(errors="replace"), line, 0, "code"))
    return found


def fingerprint(tokens: Sequence[Token], symbol: Symbol) -> str:
    """The same after reformatting, edits to comments, and renaming or moving the symbol."""
    # This is part of the stored memo format: anchors keep it. If its result changes, for a change
    # here or in `tokens`, every memo's code seems to have been edited.
    first = bisect.bisect_left(tokens, symbol.start_line, key=lambda token: token.line)
    last = bisect.bisect_right(tokens, symbol.end_line, key=lambda token: token.line)
    code = [token for token in tokens[first:last] if token.kind in ("code", "string")]
    outermost = min((token.depth for token in code), default=0)
    words = (
        f"{token.depth - outermost} {'' if token.text == symbol.name else _plain(token)}"
        for token in code
    )
    return blake2b("\0".join(words).encode(), digest_size=12).hexdigest()


def _plain(token: Token) -> str:
    """A string is the same string in any quotes."""
    if token.kind != "string":
        return token.text
    start = next((at for at, char in enumerate(token.text) if char in _QUOTES), 0)
    inner = token.text[start:].strip(_QUOTES).replace("\\'", "'").replace('\\"', '"')
    return f'{token.text[:start].lower()}"{inner}'


def _is_string(node: Node, source: bytes) -> bool:
    kind = node.type
    literal = "string" in kind and node.is_named and kind != "concatenated_string"
    return literal and source[node.end_byte - 1 : node.end_byte] in (b'"', b"'", b"`", b"#")


def _stands_alone(node: Node) -> bool:
    parent = node.parent
    if parent is not None and parent.type == "expression_statement" and parent.child_count == 1:
        parent = parent.parent
    if parent is None or parent.type not in ("block", "module"):
        return False
    # Where blocks have braces, a string at the end of one can be its value.
    return (first := parent.child(0)) is not None and first.type != "{"


def _drop_trailing_comma(found: list[Token]) -> None:
    at = len(found) - 1
    while at > 0 and found[at].kind == "comment":
        at -= 1
    if at >= 0 and found[at].text == "," and found[at].kind == "code":
        found[at] = found[at]._replace(kind="layout")
