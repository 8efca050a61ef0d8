"""Lua."""

import re

from codecairn.facts import symbols as facts
from codecairn.facts.spaces import namespace, private_space
from codecairn.facts.syntax import Kind
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker, Reading
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import read_reference
from codecairn.languages.query.spelling import value_of
from codecairn.languages.rules import Located, Project, Rules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

#: The alias for what a file returns. No source can spell it.
_RETURNED = "<returned>"


def _read_reference(w: QueryWalker, mark: Mark) -> Reading:
    if mark.kind == "returned":
        w.alias(_RETURNED, value_of(w, mark.node), mark.node, flags=facts.PRIVATE)
    yield from read_reference(w, mark)


_LUA = Description(
    context=QueryWalker,
    separator=re.compile(r"\s*[.:]\s*"),
    self_words=("self",),
    line_comment=b"--",
    block_comment=None,
    read_reference=_read_reference,
)


class LuaRules(Rules):
    family = "lua"
    complete_scopes = False
    constructs = False

    def space(self, path: str, package: str) -> str:
        """Whatever is not local is global."""
        return namespace(self.family)

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        stem = specifier.replace(".", "/")
        found = nearby_file(project, path, stem + ".lua")
        found = found or nearby_file(project, path, stem + "/init.lua")
        if found is None:
            return None
        # A file that returns a new table, as `{ rate = rate }`, fills it with its locals.
        space = private_space(found)
        return Located(space, (_RETURNED,) if project.members(space, _RETURNED) else ())


SYNTAX = table(
    each(shapes.MEMBER, "dot_index_expression method_index_expression"),
    each(shapes.VALUES, "variable_list expression_list"),
    each(shapes.WRAPPER, "variable_declaration else_statement"),
    assignment_statement=Shape(Kind.ASSIGNMENT, target=0, value=1),
    binary_expression=shapes.plus_for(".."),
    function_call=Shape(Kind.CALL, callee="name", argument="arguments"),
    table_constructor=shapes.LIST,
    field=shapes.PAIR,
    bracket_index_expression=shapes.INDEX,
    elseif_statement=shapes.IF,
    repeat_statement=shapes.LOOP,
)

# Brackets around a call keep its first result only.
_LAYOUT = Layout(grouping=(), optional_semicolons=True, same_quotes="always")

PACKS = (
    Pack(
        name="lua",
        conventions=Conventions(failing_calls=("error",)),
        layout=_LAYOUT,
        level=3,
        extensions=(".lua",),
        interpreters=r"lua[\d.]*|luajit",
        walker=_LUA.walk,
        syntax=SYNTAX,
        rules=LuaRules(),
    ),
)
