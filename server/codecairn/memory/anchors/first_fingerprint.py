"""The fingerprint that format 1 stored. It is worked out only to compare old anchors with.

It hashes tokens and their depths, and misses some edits. Its result must never change.
"""

import re
from bisect import bisect_left, bisect_right
from hashlib import blake2b
from typing import NamedTuple

from codecairn.facts.files import File
from codecairn.languages.extract import prepared
from codecairn.languages.parsing import parse_by_packed_grammar
from codecairn.languages.registry import packs

_QUOTES = "\"'`"
#: Format 1 hid these words of Swift from the parser.
_HIDDEN_IN_SWIFT = re.compile(
    rb"(?<=[:>] )(?:sending|borrowing|consuming) (?=[\w@(\[])|\bnonisolated\(unsafe\)"
)


class _Token(NamedTuple):
    text: str
    line: int
    depth: int
    counts: bool
    is_string: bool


def first_fingerprints(file: File) -> list[str]:
    """One for each of the file's symbols."""
    tokens = [token for token in _tokens(file) if token.counts]
    lines = [token.line for token in tokens]
    found = []
    for symbol in file.symbols:
        code = tokens[bisect_left(lines, symbol.start_line) : bisect_right(lines, symbol.end_line)]
        outermost = min((token.depth for token in code), default=0)
        words = (
            f"{token.depth - outermost} {'' if token.text == symbol.name else _plain(token)}"
            for token in code
        )
        found.append(blake2b("\0".join(words).encode(), digest_size=12).hexdigest())
    return found


def _tokens(file: File) -> list[_Token]:
    pack = packs()[file.language]
    grammar, source = prepared(pack, file.text.encode(errors="replace"))
    if grammar == "swift":
        source = _HIDDEN_IN_SWIFT.sub(lambda word: b" " * len(word[0]), source)
    tree = parse_by_packed_grammar(grammar, source if pack.parsed else b"")
    found: list[_Token] = []
    stack = [(tree.root_node, "", 0)]
    while stack:
        node, around, depth = stack.pop()
        kind = node.type
        if "comment" in kind or kind == "line_continuation":
            continue
        is_string = "string" in kind and node.is_named and kind != "concatenated_string"
        is_string &= source[node.end_byte - 1 : node.end_byte] in (b'"', b"'", b"`", b"#")
        if node.child_count and not is_string:
            depth += kind == "block" or "binary" in kind or kind.endswith("_operator")
            stack.extend((child, kind, depth) for child in reversed(node.children))
            continue
        word = source[node.start_byte : node.end_byte].decode(errors="replace")
        if not word.strip():
            continue
        if is_string:
            parent = node.parent
            if parent and parent.type == "expression_statement" and parent.child_count == 1:
                parent = parent.parent
            first = parent.child(0) if parent and parent.type in ("block", "module") else None
            counts = first is None or first.type == "{"
        else:
            if word in (")", "]", "}", ">") and found and found[-1].text == ",":
                found[-1] = found[-1]._replace(counts=False)
            counts = word != ";" and not (around == "parenthesized_expression" and word in "()")
        found.append(_Token(word, node.start_point[0] + 1, depth, counts, is_string))
    return found


def _plain(token: _Token) -> str:
    if not token.is_string:
        return token.text
    start = next((at for at, char in enumerate(token.text) if char in _QUOTES), 0)
    inner = token.text[start:].strip(_QUOTES).replace("\\'", "'").replace('\\"', '"')
    return f'{token.text[:start].lower()}"{inner}'
