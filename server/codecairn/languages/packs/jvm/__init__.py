"""Java and Kotlin, which share packages and call each other."""

import re

from codecairn.languages.pack import Pack
from codecairn.languages.packs.jvm.java_definitions import JavaWalker
from codecairn.languages.packs.jvm.kotlin_definitions import KotlinWalker
from codecairn.languages.packs.jvm.rules import JvmRules

_RULES = JvmRules()
_ONE_LINE_BODY = re.compile(
    rb"(?<![:.])\b(?:class|object|interface)\b[^{}\n]{0,300}\{(?=(.{1,500}))"
)
_BRACE = re.compile(rb"[{}]")


def _ease_kotlin(source: bytes) -> bytes:
    """The grammar does not know `..<`, and needs a semicolon to end a one-line class body."""
    text = bytearray(source.replace(b"..<", b".. "))
    for header in _ONE_LINE_BODY.finditer(source):
        depth = 1
        for brace in _BRACE.finditer(source, header.end(), header.end(1)):
            depth += 1 if brace[0] == b"{" else -1
            if not depth:
                before = source[header.end() : brace.start()]
                if before.endswith(b" ") and before.strip()[-1:] not in (b"", b";", b","):
                    text[brace.start() - 1] = ord(";")
                break
    return bytes(text)


PACKS = (
    Pack(name="java", level=1, extensions=(".java",), walker=JavaWalker, rules=_RULES),
    Pack(
        name="kotlin",
        level=2,
        extensions=(".kt", ".kts"),
        walker=KotlinWalker,
        rules=_RULES,
        prepare=_ease_kotlin,
    ),
)
