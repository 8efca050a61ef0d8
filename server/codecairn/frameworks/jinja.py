"""Jinja and Django's templates: the Python that renders them, and that adds to their language."""

import re

from codecairn.facts.symbols import CALLABLE_KINDS
from codecairn.facts.syntax import Kind
from codecairn.frameworks.django.templates import generic_context
from codecairn.frameworks.kit import rendering
from codecairn.frameworks.kit.rendering import FILTERS, FUNCTIONS, TAGS, literal
from codecairn.languages.keys import KeyReader, Keys, Span
from codecairn.languages.packs.templates.scanning import closing

_ENDINGS = ("html", "htm", "jinja", "jinja2", "j2", "txt", "xml")
_FILE_NAME = re.compile(rf"""(["'])(\w[\w./-]*\.(?:{"|".join(_ENDINGS)}))\1""".encode())
_TAKES_TEMPLATE = re.compile(rb"render|templ|inclusion_tag", re.IGNORECASE)
_STATEMENT_END = re.compile(rb"[^\s(\[{,][ \t]*(?:#.*)?\n")
_KEYWORD = re.compile(rb",\s*(?P<name>\w+)=")
#: How far before a file's name a word may say that it is a template.
_NEAR = 160
_REGISTERS = {
    "filter": FILTERS,
    "tag": TAGS,
    "simple_tag": TAGS,
    "simple_block_tag": TAGS,
    "inclusion_tag": TAGS,
    **{f"{prefix}template_filter": FILTERS for prefix in ("", "app_", "add_", "add_app_")},
    **{f"{prefix}template_global": FUNCTIONS for prefix in ("", "app_", "add_", "add_app_")},
}
_TABLES = {"filters": FILTERS, "globals": FUNCTIONS}


def _read_renderings(keys: Keys) -> None:
    source = keys.source
    for found in _FILE_NAME.finditer(source):
        at, name = Span(*found.span(2)), found[2].decode()
        before = source[max(0, at.start - _NEAR) : found.start()]
        if b"#" in before.rpartition(b"\n")[2] or before.rstrip().endswith((b"+", b"%")):
            continue
        before = _STATEMENT_END.split(before)[-1]
        owner = keys.symbols[keys.owner(at)].name.encode()
        if _TAKES_TEMPLATE.search(owner + before) or ("/" in name and name.endswith(".html")):
            given = generic_context(keys, rendering.type_around(keys, at))
            given |= rendering.entries_around(keys, at)
            if (opening := before.rfind(b"(")) >= 0:
                call = Span(at.end, closing(source, found.start() - len(before) + opening))
                given |= rendering.entries(keys, call, _KEYWORD)
            rendering.render(keys, at, name, given)


def _read_extensions(keys: Keys) -> None:
    for call in keys.calls(*_REGISTERS):
        if "template_" not in call.name and not call.dotted.startswith("register."):
            continue
        texts = [a for a in call.arguments if literal(a) and call.name != "inclusion_tag"]
        named = call.keyword("name") or next(iter(texts), None)
        owner, space = keys.owner(call), _REGISTERS[call.name]
        if call.kind == Kind.DECORATOR and keys.symbols[owner].kind in CALLABLE_KINDS:
            keys.alias(space, literal(named) or keys.symbols[owner].name, named or call, owner)
        for function in call.arguments if call.kind == Kind.CALL else ():
            if function.kind != Kind.STRING and (value := keys.expr(function)):
                keys.alias(space, literal(named) or function.name, named or function, owner, value)
    for entry in keys.syntax.of_kind(Kind.ASSIGNMENT):
        target, given = entry.child("target"), entry.child("value")
        table, key = (target.child("object"), target.child("key")) if target else (None, None)
        if table and key and given and table.name in _TABLES and (value := keys.expr(given)):
            keys.alias(_TABLES[table.name], literal(key), key, keys.owner(entry), value)


RENDERINGS = KeyReader(
    read=_read_renderings,
    languages=("python",),
    hints=tuple(f".{ending}{quote}" for ending in _ENDINGS for quote in "\"'"),
)
EXTENSIONS = KeyReader(
    read=_read_extensions,
    languages=("python",),
    hints=(
        *(f"register.{name}" for name in ("filter", "tag", "simple_", "inclusion_tag")),
        *("template_filter", "template_global", ".filters[", ".globals["),
    ),
)
