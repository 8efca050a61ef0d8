"""OCaml. Each file is the module of its name."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space
from codecairn.facts.symbols import Facts
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, Project, Rules


class OCamlWalker(QueryWalker):
    hoists = True
    line_comment = b""
    block_comment = (b"(*", b"*)")

    def walk(self, root: Node) -> Facts:
        with self.block(is_local=False):
            return super().walk(root)

    def read_definition(self, mark: Mark) -> None:
        """A name may be defined again, and means the definition that came last before it."""
        count = len(self.symbols)
        super().read_definition(mark)
        if mark.kind == "function" and len(self.symbols) > count:
            self.bind(self.symbols[count].name, self.term(op.Symbol(count)))

    def head(self, name: str) -> Expr:
        """A capitalised name is a module's, which may be that of any file."""
        found = self.lookup(name)
        return self.term(op.Qualifier(found)) if name[:1].isupper() else found

    def imported(self, specifier: str) -> Expr:
        return self.dotted(specifier)


class OCamlRules(Rules):
    family = "ocaml"
    complete_scopes = False

    def unimported(self, project: Project, path: str, name: str) -> Located | None:
        found = nearby_file(project, path, name[:1].lower() + name[1:] + ".ml")
        found = found or nearby_file(project, path, name + ".ml")
        return Located(file_space(found)) if found else None

    def module_name(self, project: Project, path: str, package: str) -> str:
        stem = path.rpartition("/")[2].removesuffix(".ml")
        return stem[:1].upper() + stem[1:]


PACKS = (
    Pack(
        name="ocaml",
        level=3,
        extensions=(".ml",),
        walker=OCamlWalker,
        rules=OCamlRules(),
        recover=False,
    ),
)
