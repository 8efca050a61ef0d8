"""What the templates that no grammar reads have in common."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from codecairn.facts import expressions as op
from codecairn.facts import templates
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import HIDDEN, KEYED, PRIVATE, REFERS, Detail, Site, Symbol
from codecairn.facts.syntax import line_starts
from codecairn.languages.packs.documents import add_elements
from codecairn.languages.rules import Rules
from codecairn.languages.walk.builder import Builder

STRING = rb""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_BRACKET = re.compile(STRING + rb"|[][(){}]", re.DOTALL)
#: Brackets nested deeper than this are read as if they were not there.
DEEPEST = 50


class Token(NamedTuple):
    text: str
    start: int

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def string(self) -> "Token | None":
        """What is between its quotes, if it is a string."""
        is_quoted = len(self.text) > 1 and self.text[0] in "\"'`"
        return Token(self.text[1:-1], self.start + 1) if is_quoted else None


END = Token("", 0)


class Scanner(Builder):
    """Reads the tokens of one tag at a time."""

    def __init__(self, source: bytes, rules: Rules) -> None:
        super().__init__(source, rules)
        add_elements(self, PRIVATE)
        self.given = self.make.term(templates.GIVEN)
        #: The variables of each open tag, innermost last.
        self.frames: list[dict[str, Expr]] = [{}]
        self._starts = line_starts(source)
        self._waiting: list[Token] = []

    def begin(self, pattern: re.Pattern[bytes], start: int, end: int) -> None:
        found = pattern.finditer(self.source, start, end)
        self._waiting = [Token(m[0].decode(errors="replace"), m.start()) for m in found][::-1]

    def peek(self, ahead: int = 0) -> Token:
        return self._waiting[-1 - ahead] if ahead < len(self._waiting) else END

    def take(self) -> Token:
        return self._waiting.pop() if self._waiting else END

    def skip(self, text: str) -> bool:
        return self.peek().text == text and self.take() is not END

    def bind(self, name: str, value: Expr) -> None:
        """The name stays with the value, as it may tell the type."""
        self.frames[-1][name] = self.make.first(value, self.make.attr(UNKNOWN, name))

    def bound(self, name: str) -> Expr:
        return next((frame[name] for frame in reversed(self.frames) if name in frame), UNKNOWN)

    def leave(self) -> None:
        if len(self.frames) > 1:
            self.frames.pop()

    def use(self, expr: Expr, name: Token, kind: int = REFERS) -> Expr:
        self.sites.append(Site(kind, expr, name.text, *self._place(name), self.owner.index))
        return expr

    def read_member(self, owner: Expr, name: Token) -> Expr:
        """A method that is named without brackets is called."""
        member = self.use(self.make.attr(owner, name.text), name)
        return self.make.first(self.call(member, None), member)

    def use_key(self, space: str, name: Token, key: str = "", via: str = templates.VIA) -> None:
        self.use(self.make.term(op.Key(space, key or name.text, via)), name)

    def translate(self, key: Token | None) -> None:
        if key is not None:
            self.use_key(key_space("translation"), key, via="translation")

    def render(self, name: Token, key: str, given: Mapping[str, Expr]) -> None:
        self.use_key(templates.TEMPLATES, name, key)
        record = self.make.record({**given, templates.KEY: self.make.string(key)})
        self.note_key(templates.RENDERINGS, Token(templates.slot_of(key), name.start), record)

    def note(self, name: str, text: Token) -> None:
        self.add("key", Token(name, text.start), HIDDEN | PRIVATE)
        self.details[-1].type = self.make.string(text.text)

    def note_key(self, space: str, name: Token, value: Expr = UNKNOWN) -> None:
        self.add("key", name, HIDDEN | KEYED).space = space
        self.details[-1].type = value

    def add(self, kind: str, name: Token, flags: int = PRIVATE, signature: str = "") -> Symbol:
        line, column = self._place(name)
        symbol = Symbol(name.text, kind, name.text, line, column, line, line, 0, flags, signature)
        symbol.index = len(self.symbols)
        self.symbols.append(symbol)
        self.details.append(Detail())
        return symbol

    def line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _place(self, token: Token) -> tuple[int, int]:
        line = self.line_of(token.start)
        return line, token.start - self._starts[line - 1]


def closing(source: bytes, opening: int) -> int:
    """The offset after the bracket that closes the one at `opening`, or else the text's end."""
    depth = 0
    for found in _BRACKET.finditer(source, opening):
        depth += (found[0] in b"([{") - (found[0] in b")]}")
        if not depth:
            return found.end()
    return len(source)
