"""Scala."""

from dataclasses import replace

from codecairn.facts.expressions import Expr
from codecairn.facts.syntax import Kind
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.packs import jvm
from codecairn.languages.query.context import QueryWalker
from codecairn.languages.query.description import Description
from codecairn.languages.rules import NamespaceRules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table


def _imported_by(w: QueryWalker, specifier: str) -> Expr:
    """A path may start at the root, or at anything that is in scope."""
    absolute = w.make.module(specifier.removeprefix("_root_."))
    return w.language.dotted(w, specifier) if specifier[:1].isupper() else absolute


_SCALA = Description(
    context=QueryWalker,
    hoists=True,
    counts_arguments=True,
    self_words=("this",),
    super_words=("super",),
    imported_by=_imported_by,
)


class ScalaRules(NamespaceRules):
    family = "scala"
    implicit_members = True
    overloads = True
    nested_namespaces = True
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
        walker=_SCALA.walk,
        syntax=SYNTAX,
        main_method="any",
        rules=ScalaRules(),
        recover=False,
    ),
)
