"""Reads a syntax tree into tokens, leaving out its layout and keeping its shape."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from tree_sitter import Node, Tree

from codecairn.languages.comparison.layout import Layout
from codecairn.languages.extract import parse_as
from codecairn.languages.pack import Pack

#: The depth and type of the innermost node that holds two neighbouring tokens. These are enough
#: to tell a tree's shape, and brackets that only group leave no trace in their order.
Join: TypeAlias = tuple[int, str]

#: For a word that is not in the tree.
NO_JOIN: Join = (sys.maxsize, "")

_STRING_TYPE = re.compile(r"^(?!concatenated).*(?:string|heredoc|nowdoc|regex|char|sigil|str_lit)")
_QUOTED = re.compile(r"""([A-Za-z]*)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:x[0-9A-F]{2}|u[0-9A-F]{4}|.)", re.DOTALL | re.IGNORECASE)
_SPECIAL = re.compile(r"[\\$@]|#\{")
_INTERPOLATIONS = ("interpolation", "template_substitution")
_CLOSERS = (")", "]", "}", ">")


class Token(NamedTuple):
    text: str
    start: int  # in bytes
    #: With the token before it.
    join: Join
    #: The depth of the innermost list around it: a body in braces, or parameters.
    list_depth: int = 0
    #: Whether it may change places with its like.
    unordered: bool = False


class _Text(NamedTuple):
    """Stands among a node's children for text that has no node."""

    text: str
    start: int


def read_tokens(pack: Pack, source: bytes, verbatim: Sequence[range] = ()) -> list[Token]:
    """A node within one of the sorted ranges of bytes in `verbatim` is one token, as written."""
    return _tokens(pack, source, *parse_as(pack, source)[1:], verbatim)


def sound_tokens(pack: Pack, source: bytes, verbatim: Sequence[range]) -> list[Token] | None:
    """None if the source has a syntax error."""
    _, parsed, tree = parse_as(pack, source)
    return None if tree.root_node.has_error else _tokens(pack, source, parsed, tree, verbatim)


def _tokens(
    pack: Pack, source: bytes, parsed: bytes, tree: Tree, verbatim: Sequence[range]
) -> list[Token]:
    if not pack.parsed:
        return [Token(*word, NO_JOIN) for word in _words(pack.layout, source, 0, len(source))]
    read = list(_tree_tokens(pack.layout, parsed, tree.root_node, verbatim))
    tokens = _sorted_runs(_joined_strings(pack.layout, read))
    if parsed != source:
        # What the pack wrote into a blank is not the file's.
        tokens = [t for t in tokens if not source[t.start : t.start + 1].isspace()]
        tokens += _hidden_words(pack.layout, source, parsed)
        tokens.sort(key=attrgetter("start"))
    return tokens


def _tree_tokens(
    layout: Layout, source: bytes, root: Node, verbatim: Sequence[range]
) -> Iterator[Token]:
    starts = [span.start for span in verbatim]
    stack: list[tuple[Node | _Text, Node, Join, int]] = [(root, root, (-1, ""), 0)]
    join = NO_JOIN
    while stack:
        node, parent, around, list_depth = stack.pop()
        join = min(join, around)
        if isinstance(node, _Text):
            if node.text != ";" or not layout.optional_semicolons or parent.type in layout.unsplit:
                yield Token(*node, join, list_depth)
                join = NO_JOIN
            continue
        span = bisect_right(starts, node.start_byte)
        if span and node.end_byte <= verbatim[span - 1].stop:
            content: str | list[Node | _Text] = _slice(source, node.start_byte, node.end_byte)
        else:
            content = _content(layout, source, node, parent)
        kind = node.type
        if not isinstance(content, str):
            is_flat = around[1] in layout.flat
            inside = around if is_flat else (around[0] + 1, layout.same_types.get(kind, kind))
            list_depth = inside[0] if _is_list(node, source) else list_depth
            stack += [(child, node, inside, list_depth) for child in reversed(content)]
        elif content:
            yield Token(content, node.start_byte, join, list_depth, kind in layout.unordered)
            join = NO_JOIN


def _content(layout: Layout, source: bytes, node: Node, parent: Node) -> str | list[Node | _Text]:
    """The one token that a node is, "" if it is layout, or else its parts."""
    kind = node.type
    if (spell := layout.spellings.get(kind)) and (text := spell(node, parent)) is not None:
        return text
    if node.is_named:
        if "comment" in kind:
            found = layout.directives and layout.directives.match(source, node.start_byte)
            return _slice(source, node.start_byte, node.end_byte).strip() if found else ""
        if kind in layout.unsplit:
            return [*_words(layout, source, node.start_byte, node.end_byte)]
        if _STRING_TYPE.match(kind):
            return _string(layout, source, node)
    if node.child_count:
        return _parts(layout, source, node)
    text = _slice(source, node.start_byte, node.end_byte).strip()
    return (
        "" if kind == "line_continuation" or (text == ";" and layout.optional_semicolons) else text
    )


def _parts(layout: Layout, source: bytes, node: Node) -> list[Node | _Text]:
    children = node.children
    idle = _idle_punctuation(layout, node, children)
    parts: list[Node | _Text] = []
    at = node.start_byte
    for child in children:
        # Some grammars have tokens that they give no node.
        if at < child.start_byte and not source[at : child.start_byte].isspace():
            parts += _words(layout, source, at, child.start_byte)
        if child not in idle:
            parts.append(child)
        at = child.end_byte
    if at < node.end_byte:
        parts += _words(layout, source, at, node.end_byte)
    return parts


def _idle_punctuation(layout: Layout, node: Node, children: list[Node]) -> list[Node]:
    """A trailing comma, and brackets that only group."""
    kinds = [child.type for child in children]
    idle = []
    if node.type in layout.grouping and node.named_child_count:
        brackets = (child for child in children if child.type in ("(", ")"))
        # A spelling has the last word on them.
        spell = layout.spellings.get("(")
        idle = [child for child in brackets if not (spell and spell(child, node))]
    if "," in kinds:
        last = len(kinds) - 1 - kinds[::-1].index(",")
        after = [kind for kind in kinds[last + 1 :] if "comment" not in kind]
        leaves_a_hole = last == 0 or kinds[last - 1] in (",", "[")
        makes_a_tuple = node.type in layout.tuples and kinds.count(",") == 1
        if (not after or after[0] in _CLOSERS) and not leaves_a_hole and not makes_a_tuple:
            idle.append(children[last])
    return idle


def _string(layout: Layout, source: bytes, node: Node) -> str | list[Node | _Text]:
    """Its text counts to the last blank, while the code inside it is read as code."""
    holes = [child for child in node.children if child.type in _INTERPOLATIONS]
    starts = [node.start_byte, *(hole.end_byte for hole in holes)]
    ends = [*(hole.start_byte for hole in holes), node.end_byte]
    pieces = (_slice(source, start, end) for start, end in zip(starts, ends, strict=True))
    text = _requoted(layout, "\0".join(pieces))
    return [_Text(text, node.start_byte), *holes] if holes else text


def _joined_strings(layout: Layout, tokens: list[Token]) -> list[Token]:
    """A formatter may split a long string in two."""
    found: list[Token] = []
    for at, token in enumerate(tokens, 1):
        if token.text[0] == '"' and token.join[1] in layout.concatenations and found:
            is_whole_operand = at == len(tokens) or tokens[at].join[0] <= token.join[0]
            first = len(found) - (2 if found[-1].text == "+" and len(found) > 1 else 1)
            if is_whole_operand and found[first].text[0] == found[first].text[-1] == '"':
                text = found[first].text[:-1] + token.text[1:]
                found[first:] = [found[first]._replace(text=text)]
                continue
        found.append(token)
    return found


def _requoted(layout: Layout, text: str) -> str:
    """In double quotes, where those mean the same."""
    if layout.same_quotes == "never" or not (found := _QUOTED.fullmatch(text)):
        return text
    prefix, inner = "".join(sorted(found[1].lower().replace("u", ""))), found[3]
    if layout.same_quotes == "unless_special":
        inner = inner.replace("\\" + found[2], found[2])
        return text if _SPECIAL.search(inner) else f'{prefix}"{inner}"'
    return f'{prefix}"{inner if "r" in prefix else _ESCAPE.sub(_plain_escape, inner)}"'


def _plain_escape(escape: re.Match[str]) -> str:
    text = escape[0]
    return text[1] if text[1] in "'\"" else text[:2] + text[2:].lower()


def _is_list(node: Node, source: bytes) -> bool:
    opener = source[node.start_byte : node.start_byte + 1]
    if opener == b"{":
        return "pattern" not in node.type
    return opener == b"(" and ("param" in node.type or "constructor" in node.type)


def _sorted_runs(tokens: list[Token]) -> list[Token]:
    found: list[Token] = []
    for unordered, group in groupby(tokens, attrgetter("unordered")):
        if unordered:
            run = list(group)
            texts = sorted(token.text for token in run)
            found += (token._replace(text=text) for token, text in zip(run, texts, strict=True))
        else:
            found += group
    return found


def _hidden_words(layout: Layout, source: bytes, parsed: bytes) -> Iterator[Token]:
    """What the pack hid from the parser, such as `#if` lines or a component's markup."""
    for word in layout.words.finditer(source):
        if not word["comment"] and word[0] != parsed[word.start() : word.end()]:
            yield Token(word[0].decode(errors="replace"), word.start(), NO_JOIN)


def _words(layout: Layout, source: bytes, start: int, end: int) -> Iterator[_Text]:
    for word in layout.words.finditer(source, start, end):
        if not word["comment"]:
            yield _Text(_requoted(layout, word[0].decode(errors="replace")), word.start())


def _slice(source: bytes, start: int, end: int) -> str:
    return source[start:end].decode(errors="replace")
