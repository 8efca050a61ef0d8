"""OCaml. Each file is the module of its name."""

from codecairn.base.paths import name_of
from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker, Reading, Setup
from codecairn.languages.query.definitions import read_definition
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.rules import Located, Project, Rules
from codecairn.languages.walk.scopes import Scope


class OCamlWalker(QueryWalker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # The top level has a scope too, as a later definition hides an earlier one.
        self.scopes.current = Scope(None, is_function=False, is_local=False)


def _read_definition(w: QueryWalker, mark: Mark) -> Reading:
    """A name may be defined again, and means the definition that came last before it."""
    count = len(w.symbols)
    yield from read_definition(w, mark)
    if mark.kind == "function" and len(w.symbols) > count:
        w.scopes.bind(w.symbols[count].name, w.make.term(op.Symbol(count)))


def _first_name(w: QueryWalker, name: str) -> Expr:
    """A capitalised name is a module's, which may be that of any file."""
    found = w.scopes.lookup(name)
    return w.make.term(op.Qualifier(found)) if name[:1].isupper() else found


def _imported_by(w: QueryWalker, specifier: str) -> Expr:
    return w.language.dotted(w, specifier)


_OCAML = Description(
    context=OCamlWalker,
    hoists=True,
    line_comment=b"",
    block_comment=(b"(*", b"*)"),
    read_definition=_read_definition,
    first_name=_first_name,
    imported_by=_imported_by,
)


class OCamlRules(Rules):
    family = "ocaml"
    complete_scopes = False

    def unimported(self, project: Project, path: str, name: str) -> Located | None:
        found = nearby_file(project, path, name[:1].lower() + name[1:] + ".ml")
        found = found or nearby_file(project, path, name + ".ml")
        return Located(file_space(found)) if found else None

    def module_name(self, project: Project, path: str, package: str) -> str:
        stem = name_of(path).removesuffix(".ml")
        return stem[:1].upper() + stem[1:]


PACKS = (
    Pack(
        name="ocaml",
        level=3,
        extensions=(".ml",),
        walker=_OCAML.walk,
        rules=OCamlRules(),
        recover=False,
    ),
)
