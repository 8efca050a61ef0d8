"""Elixir."""

import re

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import namespace
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind
from codecairn.languages import prose
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, Project, Rules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

_DOC = r'@{}\s+(?:~[sS])?(?:"""(.*?)"""|"(.*?)")'
_MODULE_DOC = re.compile(r"defmodule[^\n]*\s*" + _DOC.format("moduledoc"), re.DOTALL)
_FUNCTION_DOC = re.compile(_DOC.format("doc"), re.DOTALL)
_DOC_BYTES = 8000


class ElixirWalker(QueryWalker):
    """A module is one symbol under its whole dotted name: nesting does not make a scope."""

    counts_arguments = True
    merges_clauses = True
    modules_are_types = True
    self_words = ("__MODULE__",)
    line_comment = b"#"
    block_comment = None

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._short_names: dict[str, str] = {}

    def dotted(self, text: str) -> Expr:
        is_module = text[:1].isupper() or text.startswith("__MODULE__")
        return self.imported(text) if is_module else UNKNOWN

    def imported(self, specifier: str) -> Expr:
        return self.module(self._in_full(specifier))

    def _in_full(self, written: str) -> str:
        first, dot, rest = written.strip().partition(".")
        own = self.type.name if self.type else first
        return (own if first == "__MODULE__" else self._short_names.get(first, first)) + dot + rest

    def read_import(self, mark: Mark) -> None:
        module, member, short = mark.part("module"), mark.part("member"), mark.part("short")
        if mark.kind != "alias" or module is None:
            return super().read_import(mark)
        full = self._in_full(self.text(module)) + ("." + self.text(member) if member else "")
        self._short_names[self.text(short) if short else full.rpartition(".")[2]] = full
        self.imports(self.module(full), member or module)
        return None

    def name_of(self, mark: Mark) -> str:
        name = super().name_of(mark)
        if mark.kind != "module" or self.type is None:
            return name
        first = name.partition(".")[0]
        self._short_names[first] = f"{self.type.name}.{first}"
        return f"{self.type.name}.{name}"

    def parent_of(self, mark: Mark) -> Symbol | None:
        return self.symbols[0] if mark.kind == "module" else None

    def doc_for(self, node: Node) -> str:
        start = node.start_byte
        found = _MODULE_DOC.match(self.between(start, start + _DOC_BYTES))
        above = node.prev_named_sibling
        while not found and above is not None and above.type == "unary_operator":
            found, above = _FUNCTION_DOC.match(self.text(above)), above.prev_named_sibling
        return prose.doc(found[1] or found[2] or "") if found else super().doc_for(node)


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
        walker=ElixirWalker,
        syntax=SYNTAX,
        rules=ElixirRules(),
    ),
)
