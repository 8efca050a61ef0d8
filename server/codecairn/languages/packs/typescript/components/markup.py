"""Splits markup into tags and pieces of code. Positions are byte offsets.

The grammars for these formats reject dotted tags, event modifiers and Svelte's newer blocks.
"""

import re
from typing import NamedTuple

from codecairn.base.words import word_set

_VOID = word_set("area base br col embed hr img input link meta source track wbr")
_NEXT = re.compile(rb"<!--|<(/?)([A-Za-z][\w.:-]*|(?=>))|\{")
_ATTRIBUTE = re.compile(rb"""\s*(?:(/?>)|(\{)|((?:[^\s"'<>/={]|/(?!>))+)(\s*=\s*)?)""")
_UNQUOTED = re.compile(rb"(?:[^\s>/]|/(?!>))*")
_IN_CODE = re.compile(
    rb"""[{}]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`"""
    rb"|/\*.*?\*/|(?<=[\s{])//[^\n]*|<(?=[A-Za-z>])",
    re.S,
)
_BEFORE_ELEMENT = re.compile(rb"(?:[(,?:&|>={\[]|\breturn)\s*\Z")
#: Each brace that is never closed costs a search to the end of the file.
_MOST_UNCLOSED = 5
_DEEPEST = 40


class Code(NamedTuple):
    start: int
    end: int
    #: The elements that stand in it as values.
    elements: tuple["Element", ...] = ()


class Attribute(NamedTuple):
    #: "" for one that is only code, as `{title}` and `{...rest}` are.
    name: str
    start: int
    #: Its whole value, without quotes.
    value: Code | None
    #: The pieces of its value that are in braces.
    code: tuple[Code, ...]


class Tag(NamedTuple):
    name: str
    start: int
    attributes: list[Attribute]
    is_empty: bool


class EndTag(NamedTuple):
    name: str


Token = Code | Tag | EndTag


class Element(NamedTuple):
    start: int
    end: int
    tokens: list[Token]


class Scanner:
    def __init__(self, source: bytes, *, mustaches: bool = False, nests: bool = False) -> None:
        """With `mustaches`, code is in double braces. With `nests`, it may hold elements."""
        self._source = source
        self._mustaches = mustaches
        self._nests = nests
        self._unclosed = 0
        self._depth = 0

    def tokens(self, start: int) -> list[Token]:
        return self._read(start, is_one=False).tokens

    def _read(self, start: int, *, is_one: bool) -> Element:
        source, at, depth = self._source, start, 0
        tokens: list[Token] = []
        while found := _NEXT.search(source, at):
            at = found.end()
            if found[0] == b"<!--":
                at = self._after(b"-->", at)
            elif found[0] == b"{":
                if code := self._mustache(at) if self._mustaches else self._code(at):
                    tokens.append(code)
                    at = code.end + 1
            elif found[1]:
                tokens.append(EndTag(found[2].decode()))
                at, depth = self._after(b">", at), depth - 1
            else:
                tag, at = self._tag(found[2].decode(), found.start(2), at)
                tokens.append(tag)
                depth += not tag.is_empty
            if is_one and depth <= 0:
                break
        return Element(start, at, tokens)

    def _tag(self, name: str, start: int, at: int) -> tuple[Tag, int]:
        attributes, is_empty = [], name in _VOID
        while found := _ATTRIBUTE.match(self._source, at):
            at = found.end()
            if found[1]:
                is_empty = is_empty or found[1] == b"/>"
                break
            value, code = None, tuple[Code, ...]()
            if found[2] or found[4]:
                value, code, at = self._value(at - bool(found[2]))
            word = (found[3] or b"").decode(errors="replace")
            attributes.append(Attribute(word, found.start(3 if word else 2), value, code))
        is_raw = any(attribute.name in ("v-pre", "is:raw") for attribute in attributes)
        if not is_empty and (is_raw or name in ("script", "style")):
            return Tag(name, start, attributes, True), self._after(f"</{name}>".encode(), at)
        return Tag(name, start, attributes, is_empty), at

    def _value(self, start: int) -> tuple[Code | None, tuple[Code, ...], int]:
        source = self._source
        quote = source[start : start + 1]
        if quote == b"{" and not self._mustaches:
            code = self._code(start + 1)
            return (code, (code,), code.end + 1) if code else (None, (), start + 1)
        if quote == b"`" and self._nests:
            code = Code(start, self._after(quote, start + 1))
            return code, (code,), code.end
        if quote not in (b'"', b"'"):
            end = found.end() if (found := _UNQUOTED.match(source, start)) else start
            return Code(start, end), (), end
        pieces, at = [], start + 1
        while (end := source.find(quote, at)) >= 0 and not (self._mustaches or self._nests):
            brace = source.find(b"{", at, end)
            if brace < 0 or (code := self._code(brace + 1)) is None:
                break
            pieces.append(code)
            at = code.end + 1
        return (Code(start + 1, end), tuple(pieces), end + 1) if end >= 0 else (None, (), at)

    def _mustache(self, at: int) -> Code | None:
        if not self._source.startswith(b"{", at) or self._unclosed > _MOST_UNCLOSED:
            return None
        end = self._source.find(b"}}", at)
        self._unclosed += end < 0
        return Code(at + 1, end) if end >= 0 else None

    def _code(self, start: int) -> Code | None:
        """From just after an opening brace to the one that closes it."""
        source, at, depth = self._source, start, 1
        elements: list[Element] = []
        # Where the code before the last comments ends, and where they do.
        before = comment_end = start
        while self._unclosed <= _MOST_UNCLOSED and (found := _IN_CODE.search(source, at)):
            at = found.end()
            depth += (found[0] == b"{") - (found[0] == b"}")
            if not depth:
                return Code(start, found.start(), tuple(elements))
            if source[comment_end : found.start()].strip():
                before = found.start()
            comment_end = at if found[0].startswith(b"/") else found.start()
            may_nest = found[0] == b"<" and self._nests and self._depth < _DEEPEST
            if may_nest and _BEFORE_ELEMENT.search(source, max(0, before - 200), before):
                self._depth += 1
                elements.append(self._read(at - 1, is_one=True))
                self._depth -= 1
                at = elements[-1].end
        self._unclosed += 1
        return None

    def _after(self, text: bytes, at: int) -> int:
        found = self._source.find(text, at)
        return len(self._source) if found < 0 else found + len(text)
