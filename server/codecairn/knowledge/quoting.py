"""The gate that all quoted code passes through on its way into a knowledge file.

Names, keywords and operators are shown. A literal is shown only if it is plainly harmless, and so
is anything that the syntax tree does not explain, which may be a literal of an unusual form.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from codecairn.base.wording import one_line
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.knowledge.harmless import is_harmless
from codecairn.knowledge.redaction import REDACTED, WITHHELD, is_wordlike, redact, redact_message
from codecairn.knowledge.wording import shorten

_LITERALS = (Kind.STRING, Kind.NUMBER, Kind.PATTERN)
# These two match grammars' names for nodes that have no kind of their own.
_TEXT_NODE = re.compile(r"string|heredoc|nowdoc|sigil|quot|regex|char_?li|ERROR")
_CODE_NODE = re.compile(
    r"identifier|name|type|operator|modifier|specifier|qualifier|variable|keyword|kind|this|self"
    r"|super|crate|property|alias"
)
_UNEXPLAINED = re.compile(r"""["'`]|\b\d{3}""")
_LIFETIME = re.compile(rb"'\w+\b(?!')")
_LOOSE_SPACE = re.compile(r"(?<=[(\[]) |,? (?=[)\]])| (?=\.\w)")
_LONGEST_SIGNATURE_BYTES = 2000


class Quoter:
    def __init__(self, syntax: Syntax, has_lifetimes: bool = False) -> None:
        self._syntax = syntax
        self._has_lifetimes = has_lifetimes

    def code(self, node: Node, length: int = 160, about: str = "") -> str:
        """On one line and without comments. `about` names the setting that it is the value of."""
        return shorten(self._span(node.start, node.end, length, about), length)

    def signature(self, symbol: Symbol, length: int = 160) -> str:
        """The symbol's own signature holds literals, so it only says how much to quote."""
        source, name = self._syntax.source, symbol.name.encode()
        start = end = self._syntax.offset(symbol.line, symbol.column)
        written = re.sub(r"\s|…$", "", symbol.signature).encode()
        found = re.search(rb"(?<!\w)" + re.escape(name) + rb"(?!\w)", symbol.signature.encode())
        if found is None or not source.startswith(name, start) or len(self._syntax.nodes) < 2:
            return symbol.name
        before = len(b"".join(found.string[: found.start()].split()))
        try:
            for byte in reversed(written[:before]):
                start = source.rindex(byte, max(start - _LONGEST_SIGNATURE_BYTES, 0), start)
            for byte in written[before:]:
                end = source.index(byte, end, end + _LONGEST_SIGNATURE_BYTES) + 1
        except ValueError:
            return symbol.name
        text = self._span(start, end, length, name=symbol.name)
        return shorten(f"{text.rstrip('…')}…" if symbol.signature.endswith("…") else text, length)

    def message(self, text: Node) -> str:
        """An error's own message, with gaps for what is put into it. "" if it has no words."""
        parts = []
        for piece in text.pieces():
            if isinstance(piece, str):
                parts.append(piece.replace("\\n", " ").replace('\\"', '"'))
            elif piece.role == "hole":
                parts.append(f"{{{self.code(piece, 60)}}}")
            elif parts[-1:] != [WITHHELD]:
                parts.append(WITHHELD)
        said = one_line("".join(parts))[:2000]
        # One word alone may be the very value that was refused.
        is_lone_value = (
            " " not in said and said.isascii() and not re.fullmatch(r"[A-Za-z_.!]+", said)
        )
        if is_lone_value or not re.search(r"[^\W\d]{2}", said):
            return ""
        return shorten(redact_message(said), 220)

    def prose(self, text: str) -> str:
        """A comment or a finished sentence, without any key-like string that the code holds."""
        return redact(re.sub(r"(?!\d+\b)[^\s\"'`,;()=]{6,}", self._without_key, text))

    def _without_key(self, word: re.Match[str]) -> str:
        return REDACTED if word[0].rstrip(".:") in self._keys else word[0]

    @cached_property
    def _keys(self) -> set[str]:
        strings = {node.text for node in self._syntax.of_kind(Kind.STRING) if len(node.text) < 200}
        strings -= {node.text for node in self._syntax.of_kind(Kind.NAME)}
        return {text for text in strings if not all(map(is_wordlike, re.findall(r"[^\W_]+", text)))}

    @cached_property
    def _atoms(self) -> list[tuple[int, int, Node | None]]:
        """The spans that are shown or withheld whole, in order. A comment has no node."""
        atoms: list[tuple[int, int, Node | None]] = [
            (*span, None) for span in self._syntax.comments
        ]
        stack = [*self._syntax.root.children]
        while stack:
            node = stack.pop()
            is_other = node.kind == Kind.OTHER and (
                not node.children or _TEXT_NODE.search(node.text)
            )
            if is_other or node.kind in (*_LITERALS, Kind.NAME, Kind.CONSTANT):
                atoms.append((node.start, node.end, node))
                stack += node.all("hole")
            else:
                stack += node.children
        return sorted(atoms, key=lambda atom: (atom[0], -atom[1]))

    def _span(self, start: int, end: int, length: int, about: str = "", name: str = "") -> str:
        text = ""
        for piece in self._pieces(start, end, about, name):
            text += piece
            if len(text) > 20 * length:
                break
        return redact(_LOOSE_SPACE.sub("", one_line(text[: 20 * length])))

    def _pieces(self, start: int, end: int, about: str, name: str) -> Iterator[str]:
        atoms, at = self._atoms, start
        first = max(bisect_left(atoms, start, key=lambda atom: atom[0]) - 1, 0)
        for index in range(first, len(atoms) + 1):
            begins, ends, node = atoms[index] if index < len(atoms) else (end, end + 1, None)
            # The span may lie in a hole of the string that begins before it.
            if ends <= at or (begins < start and node and node.child("hole")):
                continue
            between, is_closed = self._between(at, min(max(begins, at), end))
            yield between
            if begins >= end or not is_closed:
                return
            yield _shown(node, about, name) if node else " "
            at = ends

    def _between(self, start: int, end: int) -> tuple[str, bool]:
        """What lies between nodes, such as keywords and types; and whether its quotes pair up."""
        source = self._syntax.source
        written = source[start:end]
        if self._has_lifetimes:
            found = _LIFETIME.finditer(source, start, end + 40)
            marks = {lifetime.start() - start for lifetime in found}
            written = bytes(0 if at in marks else byte for at, byte in enumerate(written))
        text, is_closed = written.decode(errors="replace"), True
        if doubtful := list(_UNEXPLAINED.finditer(text)):
            is_closed = all(text.count(quote) % 2 == 0 for quote in "\"'`")
            rest = re.sub(r"^\w+", "", text[doubtful[-1].end() :]) if is_closed else ""
            text = f"{text[: doubtful[0].start()]}{WITHHELD}{rest}"
        return text.replace("\0", "'").replace("\\\n", " "), is_closed


def _shown(node: Node, about: str, name: str) -> str:
    """`name` is that of the definition being quoted, for which some grammars have no kind."""
    written = node.written
    if node.kind == Kind.NAME:
        # Some grammars let a string stand as a name.
        return WITHHELD if re.search("[\"']", written) else written
    if node.kind == Kind.CONSTANT:
        return written
    if node.kind == Kind.OTHER:
        is_code = _CODE_NODE.search(node.text) and not _TEXT_NODE.search(node.text)
        if written in (node.text, name) or (is_code and not _UNEXPLAINED.search(written)):
            return written
        written = re.split("/[/*]", written)[0].strip()  # a macro's body includes its comment
    if is_harmless(node, node.text if node.kind == Kind.STRING else written, about):
        return written
    return f'"{WITHHELD}"' if node.kind == Kind.STRING else WITHHELD
