"""Zig."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space
from codecairn.languages.pack import Pack
from codecairn.languages.paths import relative_file
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, Project, Rules


class ZigWalker(QueryWalker):
    suffixes = ("FieldOrFnCall", "FnCallArguments", "SuffixOp")
    block_comment = None

    def dotted(self, text: str) -> Expr:
        if text == "@This()":
            return self.this() or self.module("")
        return super().dotted(text.replace(".?", ""))

    def type_of(self, node: Node | None) -> Expr:
        """A file is a struct too, so a module may stand where a type does."""
        written = super().type_of(node)
        term = self.terms[written]
        return self.first(written, term.type) if type(term) is op.Typed else written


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
        name="zig", level=3, extensions=(".zig",), walker=ZigWalker, rules=ZigRules(), recover=False
    ),
)
