"""One file's tokens, with just enough structure to quote statements in any language."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from codecairn.base.wording import one_line
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, Symbol
from codecairn.knowledge.redaction import redact, redact_code
from codecairn.knowledge.values import Entry
from codecairn.languages.tokens import tokens

LONGEST_SUMMARY = 240

_PAIRS = {"(": ")", "[": "]", "{": "}"}
_CLOSERS = frozenset(_PAIRS.values())
_JOINERS = frozenset(["&&", "||", "??", "+", ".", "?.", "=", "?", "==", "!=", "===", "!==", "|"])
_RUNNING_KINDS = CALLABLE_KINDS | {"property"}


class Span(NamedTuple):
    """Token positions, the end excluded."""

    start: int
    end: int


class Code:
    """`words[i]` is a token's text, or `"` for any string, so that prose never reads as code."""

    def __init__(self, file: File) -> None:
        self.file = file
        text = file.text
        self.tokens = [t for t in tokens(file.language, text) if t.kind not in ("comment", "doc")]
        self.words = ['"' if token.kind == "string" else token.text for token in self.tokens]
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.encode().split(b"\n"))]
        #: For a bracket, the position of its partner.
        self.partner: dict[int, int] = {}
        #: For each token, the position of the innermost bracket that is open around it, or -1.
        self.within: list[int] = []
        self._match_brackets()
        #: The positions at which statements, or the lines of a block, begin.
        self.lines = [at for at in range(len(self.words)) if self._begins_line(at)]
        self._definitions = [s for s in file.symbols[1:] if not s.flags & HIDDEN]

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def reads(self, at: int, *words: str) -> bool:
        return at >= 0 and tuple(self.words[at : at + len(words)]) == words

    def positions(self, words: frozenset[str]) -> Iterator[int]:
        return (at for at, word in enumerate(self.words) if word in words)

    def line_index(self, at: int) -> int:
        return max(bisect_right(self.lines, at) - 1, 0)

    def line_at(self, index: int) -> Span:
        end = self.lines[index + 1] if index + 1 < len(self.lines) else len(self.words)
        return Span(self.lines[index], end)

    def outermost(self, span: Span) -> Iterator[int]:
        """The positions in a span that are not inside brackets that open in it."""
        at = span.start
        while at < span.end:
            yield at
            at = max(self.partner.get(at, at), at) + 1

    def expression(self, start: int, stops: frozenset[str] = frozenset(",;")) -> Span:
        """From `start` to a stop, the bracket that closes around it, or the statement's end."""
        for at in self.outermost(Span(start, len(self.words))):
            word = self.words[at]
            if word in stops or word in _CLOSERS or (at > start and self._is_line_start(at)):
                return Span(start, at)
        return Span(start, len(self.words))

    def arguments(self, opening: int) -> list[Span]:
        end = self.partner.get(opening, opening)
        commas = [at for at in self.outermost(Span(opening + 1, end)) if self.words[at] == ","]
        spans = zip([opening, *commas], [*commas, end], strict=True)
        return [Span(before + 1, after) for before, after in spans if before + 1 < after]

    def dotted_start(self, at: int) -> int:
        """Where the dotted name that ends at `at` begins."""
        while self.word(at - 1) in (".", "::", "?.", "->") and self.word(at - 2).isidentifier():
            at -= 2
        return at

    def dotted_end(self, at: int) -> int:
        while self.word(at + 1) in (".", "::") and self.word(at + 2).isidentifier():
            at += 2
        return at + 1

    def unwrapped(self, span: Span) -> Span:
        while self.word(span.start) == "(" and self.partner.get(span.start) == span.end - 1:
            span = Span(span.start + 1, span.end - 1)
        return span

    def quote(self, span: Span, length: int = 160) -> str:
        """As written, on one line, without comments and without secrets."""
        pieces: list[str] = []
        end = size = 0
        for at in range(span.start, span.end):
            token = self.tokens[at]
            if token.kind == "layout" and token.text == ",":
                continue
            start = self._line_starts[token.line - 1] + token.column
            is_snug = self.word(at - 1) in ("(", "[") or self.words[at] in (")", "]", ".")
            if pieces and start > end and not is_snug:
                pieces.append(" ")
            pieces.append(one_line(token.text))
            end = start + len(token.text.encode())
            size += len(token.text)
            if size > 10 * length:
                break
        return shorten(redact_code("".join(pieces)[: 20 * length]), length)

    def string(self, at: int) -> str:
        """What is between a string's quotes, as written."""
        text = self.tokens[at].text.lstrip("rRbBuUfF$@L#")
        quote = text[:3] if text[:3] in ('"""', "'''") else text[:1]
        return (
            text.rstrip("#").removeprefix(quote).removesuffix(quote)
            if quote in "\"\"\"'''`"
            else text
        )

    def owner(self, at: int) -> Symbol:
        """The innermost function around a token, else the innermost definition, else the file."""
        line = self.tokens[at].line
        around = [s for s in self._definitions if s.start_line <= line <= s.end_line]
        running = list(filter(runs_code, around))
        return min(
            running or around,
            key=lambda s: (s.end_line - s.start_line, -s.index),
            default=self.file.symbols[0],
        )

    def entry(
        self, category: str, summary: str, detail: str, confidence: float, *symbols: Symbol
    ) -> Entry:
        names = tuple(symbol.qualified for symbol in symbols if symbol.index)
        summary, detail = shorten(redact(summary), LONGEST_SUMMARY), redact(detail)
        return Entry(category, summary, detail, confidence, "scan", (self.file.path,), names)

    def _is_line_start(self, at: int) -> bool:
        return self.lines[self.line_index(at)] == at

    def _match_brackets(self) -> None:
        opened: list[int] = []
        for at, word in enumerate(self.words):
            if word in _CLOSERS and opened and _PAIRS[self.words[opened[-1]]] == word:
                self.partner[at] = opened.pop()
                self.partner[self.partner[at]] = at
            self.within.append(opened[-1] if opened else -1)
            if word in _PAIRS:
                opened.append(at)

    def _begins_line(self, at: int) -> bool:
        if at == 0:
            return True
        before = self.tokens[at - 1]
        if self.tokens[at].line <= before.line + before.text.rstrip("\n").count("\n"):
            return False
        if self.word(self.within[at]) in ("(", "[") or self.words[at] in (")", "]"):
            return False
        return not (self.words[at - 1] in _JOINERS or self.words[at] in _JOINERS)


def runs_code(symbol: Symbol) -> bool:
    return symbol.kind in _RUNNING_KINDS and not _is_field(symbol)


def shorten(text: str, length: int) -> str:
    """Cut between words, closing any code span that the cut left open."""
    if len(text) <= length:
        return text
    kept = text[: length - 2]
    kept = (kept.rpartition(" ")[0] if " " in kept[length // 2 :] else kept).rstrip(" ,")
    return f"{kept}…`" if kept.count("`") % 2 else f"{kept}…"


def listed(names: list[str], limit: int) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _is_field(symbol: Symbol) -> bool:
    return symbol.kind == "property" and symbol.start_line == symbol.end_line
