"""Rewrites the Kotlin that the grammar misreads, keeping every offset."""

import re

_ONE_LINE_BODY = re.compile(
    rb"(?<![:.])\b(?:class|object|interface)\b[^{}\n]{0,300}\{(?=(.{1,500}))"
)
_BRACE = re.compile(rb"[{}]")
_LAST_CASE_COMMA = re.compile(rb",(?=\s*->)")
_DELEGATE_BELOW = re.compile(rb"\bva[lr] \w+: [^=\n]{1,200}\n[ \t]+(by) ")
_DELEGATED_BASE = re.compile(
    rb"(va[lr]\s+[\w.]+\s*)?[:,]\s*[\w.]+(?:<[^\n{}]{0,200}>)?[ ]+(by[ ]+[\w.]+(?:\(\))?)[ ]*\{"
)


def repaired(source: bytes) -> bytes:
    text = bytearray(_LAST_CASE_COMMA.sub(b" ", source.replace(b"..<", b".. ")))
    if b" by " in source:
        for found in _DELEGATE_BELOW.finditer(source):
            text[found.start(1) : found.end(1)] = b"= "
        # In `class A : B by b {`, the body is taken for a lambda that is passed to `b`.
        for found in _DELEGATED_BASE.finditer(source):
            if not found[1]:
                text[found.start(2) : found.end(2)] = b" " * len(found[2])
    for header in _ONE_LINE_BODY.finditer(source):
        if (space := _space_before_end(source, header.end(), header.end(1))) is not None:
            text[space] = ord(";")
    return bytes(text)


def _space_before_end(source: bytes, start: int, line_end: int) -> int | None:
    """Where a class body on one line needs a semicolon after its last member."""
    depth = 1
    for brace in _BRACE.finditer(source, start, line_end):
        depth += 1 if brace[0] == b"{" else -1
        if not depth:
            body = source[start : brace.start()]
            is_open = body.endswith(b" ") and body.strip()[-1:] not in (b"", b";", b",")
            return brace.start() - 1 if is_open else None
    return None
