"""Dart."""

from tree_sitter import Node

from codecairn.base.paths import join
from codecairn.ecosystems.systems.pub import package_folder
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import file_space
from codecairn.facts.syntax import Kind
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.paths import relative_file
from codecairn.languages.query.context import QueryWalker, Setup
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import target_of
from codecairn.languages.query.spelling import value_at
from codecairn.languages.rules import Located, Project, Rules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table


class DartWalker(QueryWalker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: By its first byte, the object that every call of a cascade is made on.
        self.cascaded: dict[int, Expr] = {}


def _target_of(w: DartWalker, mark: Mark, name: Node) -> Expr:
    if mark.node.type != "cascade_section":
        return target_of(w, mark, name)
    first = w.source.find(b"..", mark.start, name.start_byte)
    owner = value_at(w, mark.start, first) if first > mark.start else UNKNOWN
    w.cascaded[mark.start] = owner = w.cascaded.get(mark.start, owner)
    return owner and w.make.attr(owner, w.text(name))


def _held_by(w: DartWalker, mark: Mark) -> Expr:
    """The steps of an initialiser stand beside each other, from the first to the end."""
    value = mark.part("value")
    written = w.language.type_of(w, mark.part("type"))
    if written or value is None:
        return written
    return w.cascaded.get(value.start_byte) or value_at(w, value.start_byte, mark.end)


_DART = Description(
    context=DartWalker,
    suffixes=("selector", "unconditional_assignable_selector", "cascade_section"),
    self_words=("this",),
    super_words=("super",),
    target_of=_target_of,
    held_by=_held_by,
)


class DartRules(Rules):
    family = "dart"
    implicit_members = True
    extensions = True

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        found = None
        if specifier.startswith("package:"):
            package, _, rest = specifier.removeprefix("package:").partition("/")
            root = project.remember(("dart", package), package_folder, project, package)
            found = None if root is None else relative_file(project, "", join(root, "lib/" + rest))
        elif ":" not in specifier:
            found = relative_file(project, path, specifier)
        return Located(file_space(found)) if found else None


SYNTAX = table(
    each(
        Shape(Kind.ASSIGNMENT, target=0, value=-1),
        "static_final_declaration initialized_identifier",
    ),
    initialized_variable_definition=shapes.ASSIGNMENT,
    decimal_integer_literal=shapes.NUMBER,
    named_argument=shapes.MAYBE_PAIR,
    label=shapes.WRAPPER,
)

PACKS = (
    Pack(
        name="dart",
        layout=Layout(same_quotes="always"),
        level=3,
        extensions=(".dart",),
        walker=_DART.walk,
        syntax=SYNTAX,
        rules=DartRules(),
        recover=False,
    ),
)
