"""Scala."""

from dataclasses import replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import PRIVATE
from codecairn.facts.syntax import Kind
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.packs import jvm
from codecairn.languages.packs.classes import list_as_extension
from codecairn.languages.query.context import QueryWalker, Reading
from codecairn.languages.query.definitions import name_of, read_definition
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import read_import, target_of
from codecairn.languages.rules import NamespaceRules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table


def _imported_by(w: QueryWalker, specifier: str) -> Expr:
    """A path may start at the root, or at anything that is in scope."""
    absolute = w.make.module(specifier.removeprefix("_root_."))
    return w.language.dotted(w, specifier) if specifier[:1].isupper() else absolute


def _read_import(w: QueryWalker, mark: Mark) -> Reading:
    """What an `export` names becomes a member of the type or package around it."""
    first = len(w.symbols)
    yield from read_import(w, mark)
    for alias in w.symbols[first:] if mark.kind == "export" else ():
        alias.parent, alias.flags = w.parent.index, alias.flags & ~PRIVATE
        if alias.name == WILDCARD and w.type is not None:
            w.detail(w.type).bases += (w.make.typed(w.detail(alias).type),)


def _read_definition(w: QueryWalker, mark: Mark) -> Reading:
    """The methods of an implicit class are also those of the type that it wraps."""
    first = len(w.symbols)
    yield from read_definition(w, mark)
    if (wrapped := mark.part("wraps")) is not None:
        for member in w.members_of(w.symbols[first]):
            if member.kind == "method":
                list_as_extension(w, member, w.language.type_of(w, wrapped), mark.node)


def _name_of(w: QueryWalker, mark: Mark) -> str:
    name = name_of(w, mark)
    return name.partition("[")[0].rpartition(".")[2] if mark.kind == "extension" else name


def _target_of(w: QueryWalker, mark: Mark, name: Node) -> Expr:
    """Reading a local is no use of what it holds."""
    target = target_of(w, mark, name)
    is_local = mark.kind == "value" and mark.node == name and w.scopes.holder(w.text(name))
    return UNKNOWN if is_local and type(w.terms[target]) is not op.Symbol else target


_SCALA = Description(
    context=QueryWalker,
    hoists=True,
    counts_arguments=True,
    self_words=("this",),
    super_words=("super",),
    imported_by=_imported_by,
    read_import=_read_import,
    read_definition=_read_definition,
    name_of=_name_of,
    target_of=_target_of,
)


class ScalaRules(NamespaceRules):
    family = "scala"
    implicit_members = True
    overloads = True
    nested_namespaces = True
    extensions = True
    factories = True
    call_member = "apply"


SYNTAX = table(
    each(shapes.ASSIGNMENT, "val_definition var_definition"),
    each(shapes.OPERATION, "infix_expression prefix_expression"),
    case_block=shapes.WRAPPER,
    interpolated_string_expression=shapes.LAST_CHILD,
    interpolated_string=shapes.STRING,
    call_expression=Shape(
        Kind.CALL, callee="function", argument="arguments", then_call=shapes.pair_assignments
    ),
    instance_expression=Shape(Kind.CALL, callee=0, argument="arguments"),
    parameter=Shape(Kind.PAIR, key="name", value="default_value", rest="dropped"),
    case_clause=shapes.CASE,
    try_expression=shapes.TRY,
)

PACKS = (
    Pack(
        name="scala",
        conventions=replace(jvm.CONVENTIONS, cases_fall_through=False),
        layout=Layout(optional_semicolons=True),
        level=3,
        extensions=(".scala", ".sc"),
        interpreters="scala|scala-cli",
        walker=_SCALA.walk,
        syntax=SYNTAX,
        main_method="any",
        rules=ScalaRules(),
        recover=False,
    ),
)
