"""Haskell."""

import re

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import file_space
from codecairn.facts.symbols import Symbol
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker, Reading, Setup
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import read_import, read_package
from codecairn.languages.rules import Located, Project, Rules

_WORD = re.compile(r"[\w.']+")
_COMMENT = re.compile(r"--.*")


class HaskellWalker(QueryWalker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: The names and the modules in the export list. None if there is no list: all is exported.
        self.exported: frozenset[str] | None = None


def _read_package(w: HaskellWalker, mark: Mark) -> None:
    read_package(w, mark)
    if (listed := mark.part("exports")) is not None:
        w.exported = frozenset(_WORD.findall(_COMMENT.sub("", w.text(listed))))


def _is_private(w: HaskellWalker, mark: Mark) -> bool:
    names = w.exported
    listed = names is None or w.package in names or w.language.name_of(w, mark) in names
    return not listed and "abstract" not in mark.parts


def _read_import(w: HaskellWalker, mark: Mark) -> Reading:
    """An export list may pass on an imported name, or all of an import by its qualifier."""
    qualifier = mark.node.child_by_field_name("alias") or mark.part("module")
    exported_as = [w.text(node) for node in (mark.part("name"), qualifier) if node]
    if "alias" not in mark.parts and not (w.exported or frozenset()).isdisjoint(exported_as):
        mark.parts["exported"] = [mark.node]
    yield from read_import(w, mark)


def _dotted(w: HaskellWalker, text: str) -> Expr:
    """A qualifier is one name, dots and all: that of an import."""
    return w.scopes.lookup(text) if text[:1].isupper() else UNKNOWN


def _parent_of(w: HaskellWalker, mark: Mark) -> Symbol | None:
    """A class's methods are names of the module."""
    return w.symbols[0] if "abstract" in mark.parts else None


_HASKELL = Description(
    context=HaskellWalker,
    hoists=True,
    hoists_locals=True,
    merges_clauses=True,
    line_comment=b"--",
    block_comment=(b"{-", b"-}"),
    read_package=_read_package,
    is_private=_is_private,
    read_import=_read_import,
    dotted=_dotted,
    parent_of=_parent_of,
)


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
        walker=_HASKELL.walk,
        rules=HaskellRules(),
        recover=False,
    ),
)
