"""R. The files in a package's `R` folder see each other; a script sees what it sources."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codecairn.base.paths import folder_of, folders_above, join, name_of
from codecairn.ecosystems.systems.cran import package_folder
from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space, folder_space
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker, Reading
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import target_of
from codecairn.languages.rules import Located, Project, Rules


def _target_of(w: QueryWalker, mark: Mark, name: Node) -> Expr:
    if (package := mark.part("receiver")) is None:
        return target_of(w, mark, name)
    return w.make.attr(w.make.module(w.text(package)), w.text(name))


def _read_scope(w: QueryWalker, mark: Mark) -> Reading:
    with w.scopes.block(is_function=True):
        yield from mark.children


_R = Description(
    context=QueryWalker,
    late_binding=True,
    separator=re.compile(r"\s*[$@]\s*"),
    line_comment=b"#",
    block_comment=None,
    target_of=_target_of,
    read_scope=_read_scope,
)


class RRules(Rules):
    family = "r"
    complete_scopes = False

    def space(self, path: str, package: str) -> str:
        folder = folder_of(path)
        return folder_space(folder) if name_of(folder) == "R" else file_space(path)

    def ambient(self, project: Project, path: str, package: str) -> Sequence[str]:
        """A package's tests run with the package loaded."""
        roots = (f for f in folders_above(path) if project.exists(join(f, "DESCRIPTION")))
        return [folder_space(join(root, "R")) for root in roots][:1]

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        if specifier.lower().endswith(".r"):
            found = nearby_file(project, path, specifier)
            return Located(self.space(found, "")) if found else None
        root = package_folder(project, specifier)
        return None if root is None else Located(folder_space(join(root, "R")))


PACKS = (
    Pack(
        name="r",
        layout=Layout(optional_semicolons=True, same_quotes="always"),
        level=3,
        extensions=(".r",),
        interpreters="Rscript",
        walker=_R.walk,
        rules=RRules(),
    ),
)
