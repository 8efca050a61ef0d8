"""Markdown's headings, HTML's ids, CSS's selectors and SQL's CREATE statements.

They are found by scanning the text. Such files are numerous and often large, their grammars
cost many times as much, and those of HTML, CSS and SQL stumble over templates and dialects.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zlib import crc32

from tree_sitter import Node

from codecairn.facts.symbols import Detail, Facts, Symbol
from codecairn.languages import prose
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.declarations import MOST_SYMBOLS, RULES
from codecairn.languages.rules import Rules
from codecairn.languages.walk.builder import Builder

_TEXT_BYTES = 600
_CONTENT_BYTES = 20_000
_MARKDOWN = re.compile(
    rb"\A---\n(?s:.*?)\n---$"
    rb"|^[ \t]*(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:\n[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
    rb"|^ {0,3}(?P<level>#{1,6})[ \t]+(?P<name>\S.*)"
    rb"|^(?P<title>[^\s#>*|<-].*)\n(?P<rule>=+|--+)[ \t]*$",
    re.MULTILINE,
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_DECORATION = re.compile(r"[`*]|\s#+$|\{#[^{}]*\}$")
_HTML = re.compile(
    rb"<!--.*?(?:-->|\Z)|<[a-z][^<>]*?\sid\s*=\s*[\"']?([\w:.-]+)(?=[\"'>]|\s*/?>|\s+[\w-]+=)[^<>]*>?",
    re.IGNORECASE | re.DOTALL,
)
_GO_ACTION = re.compile(rb"\{\{-?\s*(?:\.|\$|(?:define|template|block) \"|end\s*-?\}\})")
_OUTPUT = re.compile(rb"\{\{-?\s*[A-Za-z_][\w.]*\s*[|(}]")
#: Handlebars, Angular and Vue.
_FOR_A_BROWSER = re.compile(rb"\{\{[#>]|\s(?:\*ng[A-Z]|ng-[a-z]+=|v-(?:if|for|model)=|\(click\)=)")
_CSS_TEXT = re.compile(
    rb"/\*.*?(?:\*/|\Z)|\"(?:[^\"\\\n]|\\.)*+\"?|'(?:[^'\\\n]|\\.)*+'?|url\([^\"'()]*+\)", re.DOTALL
)
_CSS_PIECE = re.compile(rb"\s*+((?:[^{};\\]|\\.?)*+)([{};]|\Z)", re.DOTALL)
_CSS_NAME = rb"((?:[\w\x80-\xff-]|\\.)++)"
_CSS_SELECTOR = re.compile(rb"\[[^\[\]]*+\]|[.#](?!\d)" + _CSS_NAME)
_CSS_KEYFRAMES = re.compile(rb"@[\w-]{0,10}keyframes\s+" + _CSS_NAME)
_CSS_VARIABLE = re.compile(rb"(?=--)" + _CSS_NAME + rb"\s*:")
_SQL = re.compile(
    rb"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^'\n]*'"
    rb"|\bcreate\s+(?:(?:or|replace|alter|temp\w*|global|unique|materialized|unlogged|virtual"
    rb"|(?:non)?clustered|constraint|(?:definer|algorithm)\s*=\s*\S+)\s+)*"
    rb"(table|view|function|procedure|trigger|index|type|sequence|schema|domain)\s+"
    rb"(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(?!on\s)(?:[\w\"`\[\]]+\.)*[\"`\[]?([\w$\x80-\xff]+)",
    re.IGNORECASE | re.DOTALL,
)
_SQL_BLOCKS = ("function", "procedure", "trigger")
_SQL_COMMENTS = re.compile(rb"(?:^--[^\n]*\n)+\Z", re.MULTILINE)


class _Found(NamedTuple):
    kind: str
    name: str
    at: int  # the byte at which the name starts
    start: int
    end: int
    signature: str
    doc: str = ""


_Scan = Callable[[bytes], Iterator[_Found]]


def _list_found(scan: _Scan, grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    builder = Builder(source, rules)
    _add_found(builder, scan, 0)
    return builder.finish()


def add_elements(builder: Builder, flags: int) -> None:
    """Define the HTML elements that have an id."""
    _add_found(builder, _scan_html, flags)


def _add_found(builder: Builder, scan: _Scan, flags: int) -> None:
    source, line, counted = builder.source, 1, 0
    for kind, name, at, start, end, signature, doc in scan(source):
        if len(builder.symbols) > MOST_SYMBOLS:
            builder.problem = f"only the first {MOST_SYMBOLS} definitions are listed"
            break
        line, counted = line + source.count(b"\n", counted, at), at
        column = at - source.rfind(b"\n", 0, at) - 1
        first, last = (
            line - source.count(b"\n", start, at),
            line + source[at:end].rstrip().count(b"\n"),
        )
        symbol = Symbol(name[:200], kind, name[:200], line, column, first, last, 0, flags)
        symbol.signature, symbol.doc = prose.signature(signature), doc
        symbol.content = crc32(source[at : min(end, at + _CONTENT_BYTES)])
        builder.symbols.append(symbol)
        builder.details.append(Detail())


def _opening(source: bytes, start: int, end: int) -> str:
    return source[start : min(end, start + _TEXT_BYTES)].decode(errors="ignore")


def _scan_markdown(source: bytes) -> Iterator[_Found]:
    """A heading spans its section, and its doc is the section's first paragraph."""
    headings = [m for m in _MARKDOWN.finditer(source) if m["name"] or m["title"]]
    levels = [len(m["level"]) if m["name"] else 1 + (m["rule"][:1] == b"-") for m in headings]
    for number, found in enumerate(headings):
        later = (n for n in range(number + 1, len(headings)) if levels[n] <= levels[number])
        end = next((headings[n].start() for n in later), len(source))
        part = "name" if found["name"] else "title"
        written = _opening(source, *found.span(part)).strip()
        name = _DECORATION.sub("", _LINK.sub(r"\1", written)).strip()
        text = _opening(source, found.end(), end).strip().partition("\n\n")[0]
        doc = "" if text.startswith(("#", "```", "<", "|")) else prose.doc(text)
        if name:
            signature = f"{'#' * levels[number]} {name}"
            yield _Found("heading", name, found.start(part), found.start(), end, signature, doc)


def _scan_html(source: bytes) -> Iterator[_Found]:
    for found in _HTML.finditer(source):
        if found[1]:
            tag = _opening(source, *found.span())
            yield _Found("element", found[1].decode(), found.start(1), *found.span(), tag)


def _scan_css(source: bytes) -> Iterator[_Found]:
    """A name is defined where it first appears. A selector spans its rule."""
    code = _CSS_TEXT.sub(lambda text: b" " * len(text[0]), source)
    found: dict[tuple[str, bytes], _Found] = {}
    open_rules: list[list[tuple[str, bytes]]] = []
    for piece in _CSS_PIECE.finditer(code):
        start, end = piece.span(1)
        added = []
        for kind, name in _css_names(code, piece):
            if (key := (kind, name[1])) not in found:
                word, header = name[1].decode(errors="ignore"), _opening(source, start, end)
                found[key] = _Found(kind, word, name.start(1), start, end, header)
                added.append(key)
        if piece[2] == b"{":
            open_rules.append(added)
        elif piece[2] == b"}" and open_rules:
            for key in open_rules.pop():
                found[key] = found[key]._replace(end=piece.end())
    return iter(found.values())


def _css_names(code: bytes, piece: re.Match[bytes]) -> Iterator[tuple[str, re.Match[bytes]]]:
    """What a declaration, or the text before a block, defines."""
    if variable := _CSS_VARIABLE.match(code, *piece.span(1)):
        yield "variable", variable
    elif keyframes := _CSS_KEYFRAMES.match(code, *piece.span(1)):
        yield "keyframes", keyframes
    elif piece[2] == b"{" and not piece[1].startswith(b"@"):
        names = _CSS_SELECTOR.finditer(code, *piece.span(1))
        yield from (("selector", name) for name in names if name[1])


def _scan_sql(source: bytes) -> Iterator[_Found]:
    statements = [found for found in _SQL.finditer(source) if found[1]]
    for found, after in zip(statements, [*statements[1:], None], strict=False):
        kind, start = found[1].decode().lower(), found.start()
        limit = after.start() if after else len(source)
        # A routine's body has semicolons of its own.
        end = (source.rfind if kind in _SQL_BLOCKS else source.find)(
            b";", start, limit
        ) + 1 or limit
        above = _SQL_COMMENTS.search(source, max(0, start - _TEXT_BYTES), start)
        doc = prose.comment_text(above[0].decode(errors="ignore")) if above else ""
        text = _opening(source, start, end)
        signature = text if kind == "table" else text.partition("\n")[0]
        yield _Found(
            kind, found[2].decode(errors="ignore"), found.start(2), start, end, signature, doc
        )


def template_dialect(source: bytes) -> str:
    """The language of the marks in a text, or "" if a server does not fill them in."""
    if b"{%" in source:
        return "jinja"
    # Thymeleaf writes a URL as `@{{id}/edit}`, and its pages are read as HTML.
    if b"{{" not in source or b" th:" in source or _FOR_A_BROWSER.search(source):
        return ""
    return "gotemplate" if _GO_ACTION.search(source) else "jinja" * bool(_OUTPUT.search(source))


def _pack(name: str, extensions: tuple[str, ...], scan: _Scan, layout: Layout) -> Pack:
    return Pack(
        layout=layout,
        name=name,
        conventions=Conventions(is_markup=name in ("html", "css")),
        level=4,
        extensions=extensions,
        walker=partial(_list_found, scan),
        rules=RULES,
        parsed=False,
        is_markup=name in ("markdown", "html", "css"),
    )


def _words(comment: bytes, word: bytes) -> re.Pattern[bytes]:
    return re.compile(b"(?P<comment>%s)|%s" % (comment, word), re.DOTALL)


_IN_QUOTES = rb""""[^"\n]*"|'[^'\n]*'"""
_MARKDOWN_LAYOUT = Layout(words=_words(rb"<!--.*?(?:-->|\Z)", rb"\S+"))
HTML_LAYOUT = Layout(words=_words(rb"<!--.*?(?:-->|\Z)", rb"[\w\x80-\xff]+|\S"))
# `a .b` is not `a.b`, and the last semicolon of a rule is optional.
_CSS_LAYOUT = Layout(
    words=_words(rb"/\*.*?(?:\*/|\Z)|;(?=\s*\})", _IN_QUOTES + rb"|[\w\x80-\xff.#%-]+|\S"),
    same_quotes="always",
)
_SQL_LAYOUT = Layout(
    words=_words(rb"--[^\n]*|/\*(?![!+]).*?(?:\*/|\Z)", rb""""[^"]*"|'[^']*'|[\w\x80-\xff]+|\S""")
)

PACKS = (
    _pack("markdown", (".md", ".markdown", ".mdx"), _scan_markdown, _MARKDOWN_LAYOUT),
    replace(
        _pack("html", (".html", ".htm"), _scan_html, HTML_LAYOUT),
        is_template=True,
        dialect=template_dialect,
    ),
    _pack("css", (".css",), _scan_css, _CSS_LAYOUT),
    _pack("sql", (".sql",), _scan_sql, _SQL_LAYOUT),
)
