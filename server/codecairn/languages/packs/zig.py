"""Zig."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space
from codecairn.languages.pack import Pack
from codecairn.languages.paths import relative_file
from codecairn.languages.query.context import QueryWalker
from codecairn.languages.query.description import Description
from codecairn.languages.query.spelling import dotted, type_of
from codecairn.languages.rules import Located, Project, Rules


def _dotted(w: QueryWalker, text: str) -> Expr:
    if text == "@This()":
        return w.this() or w.make.module("")
    return dotted(w, text.replace(".?", ""))


def _type_of(w: QueryWalker, node: Node | None) -> Expr:
    """A file is a struct too, so a module may stand where a type does."""
    written = type_of(w, node)
    term = w.terms[written]
    return w.make.first(written, term.type) if type(term) is op.Typed else written


_ZIG = Description(
    context=QueryWalker,
    suffixes=("FieldOrFnCall", "FnCallArguments", "SuffixOp"),
    block_comment=None,
    dotted=_dotted,
    type_of=_type_of,
)


class ZigRules(Rules):
    family = "zig"
    implicit_members = True
    # A field is never in scope by its bare name, so it hides no function.
    separate_names = True
    complete_scopes = False
    constructs = False

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        found = relative_file(project, path, specifier) if specifier else path
        return Located(file_space(found)) if found else None


PACKS = (
    Pack(
        name="zig", level=3, extensions=(".zig",), walker=_ZIG.walk, rules=ZigRules(), recover=False
    ),
)
