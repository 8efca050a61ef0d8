"""Jupyter notebooks. Their cells of Python are one program, whose lines are those of the JSON."""

import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from codecairn.facts.symbols import Facts
from codecairn.languages.pack import Pack
from codecairn.languages.packs import python
from codecairn.languages.parsing import parse
from codecairn.languages.rules import Rules
from codecairn.languages.translation import Translation

_PYTHON = python.PACKS[0]
_PIECE = re.compile(rb"(?P<escape>\\ud[89ab]\w\w\\u\w{4}|\\u\w{4}|\\.)|[^\\]+", re.IGNORECASE)
#: Magics that run the Python after them.
_RUNS_PYTHON = rb"(?:time|timeit|prun|capture)\b"
_OTHER_CELL = re.compile(rb'[\[\s]*"%%(?!' + _RUNS_PYTHON + rb")")
#: A line for IPython or the shell, and the part of it that is Python.
_MAGIC = re.compile(
    rb"([ \t]*)(?:%" + _RUNS_PYTHON + rb"(?: +-\w+ ?\d*)* +(?P<code>)|(?:\w+ *= *)?(?:%%?\w|![^=])"
    rb"|\?|[\w.]+\?\??$)"
)


def _read(grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    program = Translation(source)
    book = next(iter(parse("json", source).root_node.named_children), None)
    metadata = _member(book, "metadata")
    kernel = _member(_member(metadata, "kernelspec"), "language")
    kernel = kernel or _member(_member(metadata, "language_info"), "name")
    is_python = kernel is None or b"python" in (kernel.text or b"").lower()
    for cell in _items(_member(book, "cells")) if is_python else ():
        kind, code = _member(cell, "cell_type"), _member(cell, "source")
        if kind and code and kind.text == b'"code"' and not _OTHER_CELL.match(code.text or b""):
            for start, end in _lines(source, [code] if code.type == "string" else _items(code)):
                _add_line(program, start, end)
    return program.facts(_PYTHON)


def _items(node: Node | None) -> list[Node]:
    return node.named_children if node else []


def _member(node: Node | None, name: str) -> Node | None:
    for pair in _items(node):
        key = pair.child_by_field_name("key")
        if key is not None and key.text == f'"{name}"'.encode():
            return pair.child_by_field_name("value")
    return None


def _lines(source: bytes, strings: list[Node]) -> Iterator[tuple[int, int]]:
    for string in strings:
        start, end = string.start_byte + 1, string.end_byte - 1
        for piece in _PIECE.finditer(source, start, end):
            if piece[0] == rb"\n":
                yield start, piece.start()
                start = piece.end()
        if start < end:
            yield start, end


def _add_line(program: Translation, start: int, end: int) -> None:
    if magic := _MAGIC.match(program.source, start, end):
        program.copy(*magic.span(1))
        start = end if magic["code"] is None else magic.end()
        program.add(b"pass" * (start == end))
    # An empty piece first, so that a line which begins with an escape is on its own line too.
    program.copy(start, start)
    for piece in _PIECE.finditer(program.source, start, end):
        if not piece["escape"]:
            program.copy(*piece.span())
        elif piece[0] != rb"\r":
            program.add(_unescaped(piece[0]))
    program.add(b"\n")


def _unescaped(escape: bytes) -> bytes:
    try:
        return str(json.loads(b'"%s"' % escape)).encode(errors="replace")
    except ValueError:
        return b" "


PACKS = (
    Pack(
        name="notebook",
        level=2,
        extensions=(".ipynb",),
        walker=_read,
        rules=_PYTHON.rules,
        grammar="json",
        parsed=False,
        main_method="none",
    ),
)
