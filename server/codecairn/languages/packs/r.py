"""R. The files in a package's `R` folder see each other; a script sees what it sources."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space, folder_space
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, Project, Rules, folder_of, folders_above, join

_PACKAGE_NAME = re.compile(r"^Package:\s*(\S+)", re.MULTILINE)


class RWalker(QueryWalker):
    late_binding = True
    separator = re.compile(r"\s*[$@]\s*")
    line_comment = b"#"
    block_comment = None

    def target(self, mark: Mark, name: Node) -> Expr:
        if (package := mark.part("receiver")) is None:
            return super().target(mark, name)
        return self.attr(self.module(self.text(package)), self.text(name))

    def read_scope(self, mark: Mark) -> None:
        with self.block(is_function=True):
            self.read(mark.children)


class RRules(Rules):
    family = "r"
    complete_scopes = False

    def space(self, path: str, package: str) -> str:
        folder = folder_of(path)
        return folder_space(folder) if folder.rpartition("/")[2] == "R" else file_space(path)

    def ambient(self, project: Project, path: str, package: str) -> Sequence[str]:
        """A package's tests run with the package loaded."""
        roots = (f for f in folders_above(path) if project.exists(join(f, "DESCRIPTION")))
        return [folder_space(join(root, "R")) for root in roots][:1]

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        if specifier.lower().endswith(".r"):
            found = nearby_file(project, path, specifier)
            return Located(self.space(found, "")) if found else None
        for manifest in project.files_named("DESCRIPTION"):
            named = _PACKAGE_NAME.search(project.manifest(manifest) or "")
            if named and named[1] == specifier:
                return Located(folder_space(join(folder_of(manifest), "R")))
        return None


PACKS = (
    Pack(
        name="r",
        layout=Layout(optional_semicolons=True, same_quotes="always"),
        level=3,
        extensions=(".r",),
        walker=RWalker,
        rules=RRules(),
        manifests=("DESCRIPTION",),
    ),
)
