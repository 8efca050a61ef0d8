"""A component's file as one script, with all else blank, so that each piece keeps its place.

The simple pieces of its markup are statements of that script, for questions about syntax and for
fingerprints. Links come from `reading`, which knows the markup's scopes.
"""

import re
from collections.abc import Iterator

from codecairn.languages.packs.typescript.repairs import repaired
from codecairn.languages.parsing import parse
from codecairn.languages.texts import spaces

FRONT_MATTER = re.compile(rb"\s*---(.*?\n)[ \t]*---", re.S)

_ATTRIBUTES = rb"""((?:"[^"]*"|'[^']*'|[^<>"']){0,500})"""
_BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>])" + _ATTRIBUTES + rb"(?<!/)>(.*?)(?:</\1\s*>|\Z)",
    re.S | re.I,
)
_LANGUAGE = re.compile(rb"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""", re.I)
_DATA = re.compile(rb"""\b(?:type|lang)\s*=\s*["']?[\w/+-]*(?:json|template|coffee)""", re.I)
_COMPONENT = re.compile(rb"<([A-Z][\w.]*\w)(?=[\s/>])")
_VUE_CODE = re.compile(
    rb'\{(\{(?:[^{]|\{(?!\{)){1,2000}?\})\}|\s(?:[:@]|v-(?!slot))[\w.:-]*=("[^"]{1,2000}")'
)
_SVELTE_KEYWORD = re.compile(rb"\s*(?:#if|:else if|#key|#each|#await|@html|@render|\.\.\.)")
_SVELTE_BINDING = re.compile(rb"\s(?:as|then)\s[^\0]*")
_BRACE = re.compile(rb"[{}]")


def script_spans(source: bytes) -> list[tuple[int, int]]:
    front = FRONT_MATTER.match(source)
    blocks = [block.span(3) for block in _BLOCK.finditer(source) if _is_code(block)]
    return [front.span(1), *blocks] if front else blocks


def grammar_of(source: bytes) -> str:
    named = (_LANGUAGE.search(block[2] or b"") for block in _BLOCK.finditer(source))
    languages = {match[1].lower() for match in named if match}
    return "tsx" if b"tsx" in languages else "typescript" if languages else "javascript"


def vue_code(source: bytes) -> bytes:
    code, markup = _split(source)
    spans = (match.span(1 if match[1] else 2) for match in _VUE_CODE.finditer(markup))
    return _with_markup(code, markup, ((start + 1, end - 1) for start, end in spans))


def svelte_code(source: bytes) -> bytes:
    code, markup = _split(source)
    return _with_markup(code, markup, _braced(markup))


def astro_code(source: bytes) -> bytes:
    if (front := FRONT_MATTER.match(source)) is None:
        return svelte_code(source)
    code = bytearray(svelte_code(spaces(front[0]) + source[front.end() :]))
    code[front.start(1) : front.end(1)] = repaired(front[1])
    return bytes(code)


def _is_code(block: re.Match[bytes]) -> bool:
    return (block[1] or b"").lower() == b"script" and not _DATA.search(block[2])


def _split(source: bytes) -> tuple[bytearray, bytes]:
    """The scripts alone and the markup alone, each with blanks in place of the rest."""
    code, markup = bytearray(spaces(source)), bytearray(source)
    for block in _BLOCK.finditer(source):
        markup[block.start() : block.end()] = spaces(block[0])
        if _is_code(block):
            code[block.start(3) - 1 : block.end(3)] = b";" + repaired(block[3])
    return code, bytes(markup)


def _with_markup(code: bytearray, markup: bytes, spans: Iterator[tuple[int, int]]) -> bytes:
    """Make a statement of each piece of the markup that is one by itself."""
    free = 0
    for start, end in sorted([*spans, *(tag.span(1) for tag in _COMPONENT.finditer(markup))]):
        piece = markup[start:end]
        has_room = start > free and code[start - 1] != ord("\n")
        # A comment would swallow the code after it.
        if has_room and b"//" not in piece and not parse("javascript", piece).root_node.has_error:
            code[start - 1 : end], free = b";" + piece, end
    return bytes(code)


def _braced(markup: bytes) -> Iterator[tuple[int, int]]:
    depth = start = 0
    for brace in _BRACE.finditer(markup):
        if brace[0] == b"{":
            depth, start = depth + 1, start if depth else brace.end()
        elif depth and not (depth := depth - 1):
            end = brace.start()
            if keyword := _SVELTE_KEYWORD.match(markup, start, end):
                start = keyword.end() + markup.startswith(b" ", keyword.end())
                end = (
                    bound.start() if (bound := _SVELTE_BINDING.search(markup, start, end)) else end
                )
            if not markup.startswith(b"/", start):
                yield start, end
