"""Haskell."""

import re

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import file_space
from codecairn.facts.symbols import Symbol
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, Project, Rules

_WORD = re.compile(r"[\w.']+")
_COMMENT = re.compile(r"--.*")


class HaskellWalker(QueryWalker):
    hoists = hoists_locals = True
    merges_clauses = True
    line_comment = b"--"
    block_comment = (b"{-", b"-}")

    #: The names and the modules in the export list. None if there is no list: all is exported.
    _exported: frozenset[str] | None = None

    def read_package(self, mark: Mark) -> None:
        super().read_package(mark)
        if (listed := mark.part("exports")) is not None:
            self._exported = frozenset(_WORD.findall(_COMMENT.sub("", self.text(listed))))

    def is_private(self, mark: Mark) -> bool:
        names = self._exported
        listed = names is None or self.package in names or self.name_of(mark) in names
        return not listed and "abstract" not in mark.parts

    def read_import(self, mark: Mark) -> None:
        """An export list may pass on an imported name, or all of an import by its qualifier."""
        qualifier = mark.node.child_by_field_name("alias") or mark.part("module")
        ways = [self.text(node) for node in (mark.part("name"), qualifier) if node]
        if "alias" not in mark.parts and not (self._exported or frozenset()).isdisjoint(ways):
            mark.parts["exported"] = [mark.node]
        super().read_import(mark)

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
