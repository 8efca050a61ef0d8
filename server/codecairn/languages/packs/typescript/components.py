"""Vue and Svelte files: their scripts and the code in their markup, where it stands."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.declarations import read_program
from codecairn.languages.packs.typescript.handlers import TYPESCRIPT_HANDLERS
from codecairn.languages.packs.typescript.repairs import repaired
from codecairn.languages.packs.typescript.syntax import GLOBALS
from codecairn.languages.parsing import parse
from codecairn.languages.texts import spaces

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


def _on_program(w: ScriptWalker, node: Node) -> None:
    read_program(w, node)
    _reach_options(w)
    if not any(s.name == "default" and s.parent == 0 for s in w.symbols):
        component = w.define("class", node, node, name="default", signature="component")
        component.line = component.start_line = component.end_line = 1
        component.column = 0


def _reach_options(w: ScriptWalker) -> None:
    """In the markup, a name can mean one of the `methods` of Vue's options object."""
    offered = {s.name: s for s in w.symbols if s.qualified == f"default.methods.{s.name}"}
    for site in w.sites if offered else ():
        term = w.terms[site.expr]
        named = w.terms[term.callee] if type(term) is op.Call else term
        is_global = type(named) is op.Attr and named.owner == w.make.module(GLOBALS)
        if (is_global or type(named) is op.Name) and not site.owner and site.name in offered:
            site.expr = w.make.symbol(offered[site.name])
            if type(term) is op.Call:
                site.expr = w.call(site.expr, None, term.arguments, term.keywords)


COMPONENT_HANDLERS = replace(
    TYPESCRIPT_HANDLERS, handlers={**TYPESCRIPT_HANDLERS.handlers, "program": _on_program}
)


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


def _split(source: bytes) -> tuple[bytearray, bytes]:
    """The scripts alone and the markup alone, each with blanks in place of the rest."""
    code, markup = bytearray(spaces(source)), bytearray(source)
    for block in _BLOCK.finditer(source):
        markup[block.start() : block.end()] = spaces(block[0])
        if (block[1] or b"").lower() == b"script" and not _DATA.search(block[2]):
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
