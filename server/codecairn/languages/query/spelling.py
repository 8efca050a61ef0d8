"""Reads receivers, types and comments from the text, for a pack that has only a query."""

import re
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages import prose
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import Walker

_LONGEST_PATH = 200
_LONGEST_COMMENT = 200
_BLOCK_COMMENT_BYTES = 8000
_NAME = re.compile(r"[\w$][\w$']*")
_PREFIX = re.compile(rb"\s*(?:(?:try[?!]?|await|new|const)\s+)*")
_AROUND_TYPE = re.compile(
    r"^(?:[*?&\s]|(?:const|some|any|inout)\s)+|(?<=\w)(?:[<\[].*[>\]])?[*?!\s]*$"
)


class Spelling(Walker):
    """The class variables are a language's description."""

    #: What stands between the names of a path.
    separator: ClassVar[re.Pattern[str]] = re.compile(r"\s*[?!]?\.\s*")
    self_words: ClassVar[tuple[str, ...]] = ()
    super_words: ClassVar[tuple[str, ...]] = ()
    line_comment: ClassVar[bytes] = b"//"
    block_comment: ClassVar[tuple[bytes, bytes] | None] = (b"/*", b"*/")

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: By its first byte, the end and the result of the longest call or import read so far.
        self.results: dict[int, tuple[int, Expr]] = {}

    def head(self, name: str) -> Expr:
        """What the first name of a path means."""
        if name in self.self_words and self.type is not None:
            return self.this()
        return self.super() if name in self.super_words else self.lookup(name)

    def dotted(self, text: str) -> Expr:
        """The value of a path. Anything else is unknown."""
        names = self.separator.split(text.strip().rstrip("?!"))
        if not all(map(_NAME.fullmatch, names)):
            return UNKNOWN
        start = self.head(names[0])
        return start and self.path(start, names[1:])

    def value(self, node: Node | None) -> Expr:
        return UNKNOWN if node is None else self.value_at(node.start_byte, node.end_byte)

    def value_at(self, start: int, end: int) -> Expr:
        """The value of a path, of a call already read, or of a path that goes on from one."""
        prefix = _PREFIX.match(self.source, start, end)
        after = prefix.end() if prefix else start
        stop, result = self.results.get(after) or self.results.get(start) or (end + 1, UNKNOWN)
        if stop > end:
            return self.dotted(self.between(after, end)) if end - after < _LONGEST_PATH else UNKNOWN
        if end - stop > _LONGEST_PATH:
            return UNKNOWN
        gap, *names = self.separator.split(self.between(stop, end).strip().rstrip("?!"))
        return UNKNOWN if gap or not all(map(_NAME.fullmatch, names)) else self.path(result, names)

    def callee(self, start: int, name: Node) -> Expr:
        """What a name means, given the text from `start` up to it."""
        prefix = _PREFIX.match(self.source, start, max(start, name.start_byte))
        if prefix is None or prefix.end() >= name.start_byte:
            return self.head(self.text(name))
        tail = self.between(max(start, name.start_byte - _LONGEST_PATH), name.start_byte)
        last = next((m for m in self.separator.finditer(tail) if m.end() == len(tail)), None)
        owner = self.value_at(start, name.start_byte - len(last[0].encode())) if last else UNKNOWN
        return owner and self.attr(owner, self.text(name))

    def type_of(self, node: Node | None) -> Expr:
        """A value of a written type, without its type arguments."""
        if node is None or node.end_byte - node.start_byte > _LONGEST_PATH:
            return UNKNOWN
        name = self.dotted(_AROUND_TYPE.sub("", self.text(node)))
        return name if type(self.terms[name]) is op.Self else self.typed(name)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def doc_for(self, node: Node) -> str:
        """The comment that ends on the line above, or above the annotations there."""
        source, lines = self.source, list[bytes]()
        end = node.start_byte - node.start_point[1] - 1
        while end > 0 and len(lines) < _LONGEST_COMMENT and node.start_point[1] < _LONGEST_PATH:
            start = source.rfind(b"\n", 0, end) + 1
            line = source[start:end].strip()
            if self.line_comment and line.startswith(self.line_comment) and line[:2] != b"#!":
                lines.append(line)
            elif not lines and self.block_comment and line.endswith(self.block_comment[1]):
                opening = source.rfind(
                    self.block_comment[0], max(0, end - _BLOCK_COMMENT_BYTES), end
                )
                if (
                    opening >= 0
                    and not source[source.rfind(b"\n", 0, opening) + 1 : opening].strip()
                ):
                    lines.append(source[opening:end])
                break
            elif lines or not line.startswith(b"@") or line.endswith(b"}"):
                break
            end = start - 1
        return prose.comment_text(b"\n".join(reversed(lines)).decode(errors="replace"))
