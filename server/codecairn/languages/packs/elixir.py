"""Elixir."""

import re

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import namespace
from codecairn.facts.syntax import Kind
from codecairn.languages import prose
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.query.context import QueryWalker, Reading, Setup
from codecairn.languages.query.definitions import modules_at_top, name_of
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import read_import
from codecairn.languages.query.spelling import doc_for
from codecairn.languages.rules import Located, Project, Rules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table
from codecairn.languages.walk.walker import parts

_DOC = r'@{}\s+(?:~[sS])?(?:"""(.*?)"""|"(.*?)")'
_MODULE_DOC = re.compile(r"defmodule[^\n]*\s*" + _DOC.format("moduledoc"), re.DOTALL)
_FUNCTION_DOC = re.compile(_DOC.format("doc"), re.DOTALL)
_DOC_BYTES = 8000


class ElixirWalker(QueryWalker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: By the name that an `alias` or a nested module brings into scope, the whole name.
        self.short_names: dict[str, str] = {}


def _dotted(w: ElixirWalker, text: str) -> Expr:
    is_module = text[:1].isupper() or text.startswith("__MODULE__")
    return w.language.imported_by(w, text) if is_module else UNKNOWN


def _imported_by(w: ElixirWalker, specifier: str) -> Expr:
    return w.make.module(_in_full(w, specifier))


def _in_full(w: ElixirWalker, written: str) -> str:
    first, dot, rest = written.strip().partition(".")
    own = w.type.name if w.type else first
    return (own if first == "__MODULE__" else w.short_names.get(first, first)) + dot + rest


def _read_import(w: ElixirWalker, mark: Mark) -> Reading:
    module, members, short = mark.part("module"), mark.part("members"), mark.part("short")
    if mark.kind != "alias" or module is None:
        yield from read_import(w, mark)
        return
    start = _in_full(w, w.text(module))
    listed: list[Node | None] = [*parts(members)]
    for member in listed or [None]:
        full = start + ("." + w.text(member) if member else "")
        w.short_names[w.text(short) if short else full.rpartition(".")[2]] = full
        w.imports(w.make.module(full), member or module)


def _name_of(w: ElixirWalker, mark: Mark) -> str:
    name = name_of(w, mark)
    if mark.kind != "module" or w.type is None:
        return name
    first = name.partition(".")[0]
    w.short_names[first] = f"{w.type.name}.{first}"
    return f"{w.type.name}.{name}"


def _doc_for(w: ElixirWalker, node: Node) -> str:
    start = node.start_byte
    found = _MODULE_DOC.match(w.between(start, start + _DOC_BYTES))
    above = node.prev_named_sibling
    while not found and above is not None and above.type == "unary_operator":
        found, above = _FUNCTION_DOC.match(w.text(above)), above.prev_named_sibling
    return prose.doc(found[1] or found[2] or "") if found else doc_for(w, node)


#: A module is one symbol under its whole dotted name: nesting does not make a scope.
_ELIXIR = Description(
    context=ElixirWalker,
    counts_arguments=True,
    merges_clauses=True,
    modules_are_types=True,
    self_words=("__MODULE__",),
    line_comment=b"#",
    block_comment=None,
    dotted=_dotted,
    imported_by=_imported_by,
    read_import=_read_import,
    name_of=_name_of,
    parent_of=modules_at_top,
    doc_for=_doc_for,
)


class ElixirRules(Rules):
    family = "elixir"
    implicit_members = True
    overloads = True
    complete_scopes = False

    def space(self, path: str, package: str) -> str:
        return namespace(self.family)

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        return Located(namespace(self.family), (specifier,))

    def module_name(self, project: Project, path: str, package: str) -> str:
        return ""


SYNTAX = table(
    each(shapes.WRAPPER, "keywords map_content"),
    each(shapes.STRING, "atom sigil charlist"),
    alias=shapes.NAME,
    dot=shapes.MEMBER,
    map=shapes.MAP,
    call=Shape(Kind.CALL, callee="target", argument="arguments", block="do_block"),
)

PACKS = (
    Pack(
        name="elixir",
        layout=Layout(optional_semicolons=True),
        level=3,
        extensions=(".ex", ".exs"),
        interpreters="elixir",
        walker=_ELIXIR.walk,
        syntax=SYNTAX,
        rules=ElixirRules(),
    ),
)
