"""Reads receivers, types and comments from the text, for a pack that has only a query."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages import prose
from codecairn.languages.query.context import QueryWalker, Result

_LONGEST_PATH = 200
_LONGEST_COMMENT = 200
_BLOCK_COMMENT_BYTES = 8000
_NAME = re.compile(r"[\w$][\w$']*")
_PREFIX = re.compile(rb"\s*(?:(?:try[?!]?|await|new|const)\s+)*")
_AROUND_TYPE = re.compile(
    r"^(?:[*?&\s]|(?:const|some|any|inout)\s)+|(?<=\w)(?:[<\[].*[>\]])?[*?!\s]*$"
)


def first_name(w: QueryWalker, name: str) -> Expr:
    """What the first name of a path means."""
    if name in w.language.self_words and w.type is not None:
        return w.this()
    return w.super() if name in w.language.super_words else w.scopes.lookup(name)


def dotted(w: QueryWalker, text: str) -> Expr:
    """The value of a path. Anything else is unknown."""
    names = w.language.separator.split(text.strip().rstrip("?!"))
    if not all(map(_NAME.fullmatch, names)):
        return UNKNOWN
    start = w.language.first_name(w, names[0])
    return start and w.make.path(start, names[1:])


def value_of(w: QueryWalker, node: Node | None) -> Expr:
    return UNKNOWN if node is None else value_at(w, node.start_byte, node.end_byte)


def value_at(w: QueryWalker, start: int, end: int) -> Expr:
    """The value of a path, of a call already read, or of a path that goes on from one."""
    prefix = _PREFIX.match(w.source, start, end)
    after = prefix.end() if prefix else start
    stop, result = w.results.get(after) or w.results.get(start) or Result(end + 1, UNKNOWN)
    if stop > end:
        return (
            w.language.dotted(w, w.between(after, end)) if end - after < _LONGEST_PATH else UNKNOWN
        )
    if end - stop > _LONGEST_PATH:
        return UNKNOWN
    gap, *names = w.language.separator.split(w.between(stop, end).strip().rstrip("?!"))
    return UNKNOWN if gap or not all(map(_NAME.fullmatch, names)) else w.make.path(result, names)


def callee_at(w: QueryWalker, start: int, name: Node) -> Expr:
    """What a name means, given the text from `start` up to it."""
    prefix = _PREFIX.match(w.source, start, max(start, name.start_byte))
    if prefix is None or prefix.end() >= name.start_byte:
        return w.language.first_name(w, w.text(name))
    tail = w.between(max(start, name.start_byte - _LONGEST_PATH), name.start_byte)
    last = next((m for m in w.language.separator.finditer(tail) if m.end() == len(tail)), None)
    owner = value_at(w, start, name.start_byte - len(last[0].encode())) if last else UNKNOWN
    return owner and w.make.attr(owner, w.text(name))


def type_of(w: QueryWalker, node: Node | None) -> Expr:
    """A value of a written type, without its type arguments."""
    if node is None or node.end_byte - node.start_byte > _LONGEST_PATH:
        return UNKNOWN
    name = w.language.dotted(w, _AROUND_TYPE.sub("", w.text(node)))
    return name if type(w.terms[name]) is op.Self else w.make.typed(name)


def doc_for(w: QueryWalker, node: Node) -> str:
    """The comment that ends on the line above, or above the annotations there."""
    source, lines = w.source, list[bytes]()
    end = node.start_byte - node.start_point[1] - 1
    while end > 0 and len(lines) < _LONGEST_COMMENT and node.start_point[1] < _LONGEST_PATH:
        start = source.rfind(b"\n", 0, end) + 1
        line = source[start:end].strip()
        if (
            w.language.line_comment
            and line.startswith(w.language.line_comment)
            and line[:2] != b"#!"
        ):
            lines.append(line)
        elif not lines and w.language.block_comment and line.endswith(w.language.block_comment[1]):
            opening = source.rfind(
                w.language.block_comment[0], max(0, end - _BLOCK_COMMENT_BYTES), end
            )
            if opening >= 0 and not source[source.rfind(b"\n", 0, opening) + 1 : opening].strip():
                lines.append(source[opening:end])
            break
        elif lines or not line.startswith(b"@") or line.endswith(b"}"):
            break
        end = start - 1
    return prose.comment_text(b"\n".join(reversed(lines)).decode(errors="replace"))
