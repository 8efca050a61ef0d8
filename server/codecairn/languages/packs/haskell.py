"""Haskell."""

from codecairn.languages.marks import Mark
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.queried import QueryWalker
from codecairn.languages.rules import Located, Project, Rules
from codecairn.model.expressions import UNKNOWN, Expr
from codecairn.model.facts import Symbol
from codecairn.model.spaces import file_space


class HaskellWalker(QueryWalker):
    hoists = True
    merges_clauses = True
    line_comment = b"--"
    block_comment = (b"{-", b"-}")

    def dotted(self, text: str) -> Expr:
        """A qualifier is one name, dots and all: that of an import."""
        return self.lookup(text) if text[:1].isupper() else UNKNOWN

    def parent_of(self, mark: Mark) -> Symbol | None:
        """A class's methods are names of the module."""
        return self.symbols[0] if "abstract" in mark.parts else None


class HaskellRules(Rules):
    family = "haskell"
    complete_scopes = False

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        found = nearby_file(project, path, specifier.replace(".", "/") + ".hs")
        return Located(file_space(found)) if found else None

    def module_name(self, project: Project, path: str, package: str) -> str:
        return package


PACKS = (
    Pack(
        name="haskell",
        level=3,
        extensions=(".hs",),
        walker=HaskellWalker,
        rules=HaskellRules(),
        recover=False,
    ),
)
