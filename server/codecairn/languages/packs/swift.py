"""Swift. Every file sees the others, and the nearest of several definitions wins."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.syntax import Kind
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.query.context import QueryWalker
from codecairn.languages.query.definitions import name_of
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import target_of
from codecairn.languages.rules import NamespaceRules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table


def _target_of(w: QueryWalker, mark: Mark, name: Node) -> Expr:
    named = target_of(w, mark, name)
    term = w.terms[named]
    if type(term) is not op.Attr or term.name != "init":
        return named
    owner = term.owner
    return w.make.class_of(owner) if owner == w.this() else owner


def _name_of(w: QueryWalker, mark: Mark) -> str:
    name = name_of(w, mark)
    return name.partition("<")[0].rpartition(".")[2] if mark.kind == "extension" else name


_SWIFT = Description(
    context=QueryWalker,
    hoists=True,
    counts_arguments=True,
    self_words=("self", "Self"),
    super_words=("super",),
    target_of=_target_of,
    name_of=_name_of,
)


class SwiftRules(NamespaceRules):
    family = "swift"
    implicit_members = True
    overloads = True
    separate_names = True
    extensions = True


SYNTAX = table(
    each(shapes.WRAPPER, "value_arguments navigation_suffix value_argument_label function_body"),
    each(shapes.WRAPPER, "directly_assignable_expression pattern switch_pattern"),
    each(shapes.LAST_CHILD, "try_expression interpolated_expression"),
    each(
        shapes.OPERATION, "additive_expression multiplicative_expression nil_coalescing_expression"
    ),
    each(
        Shape(Kind.STRING, hole="interpolated_expression"),
        "line_string_literal multi_line_string_literal",
    ),
    real_literal=shapes.NUMBER,
    array_literal=shapes.LIST,
    navigation_expression=shapes.MEMBER,
    call_expression=Shape(Kind.CALL, callee=0, rest="argument"),
    call_suffix=Shape(None, block="lambda_literal"),
    value_argument=shapes.MAYBE_PAIR,
    property_declaration=shapes.ASSIGNMENT,
    assignment=Shape(Kind.ASSIGNMENT, target="target", value="result"),
    parameter=Shape(None, inherited="simple_identifier", rest="dropped"),
    function_declaration=Shape(
        Kind.FUNCTION,
        name="name",
        parameter=("parameter", "default_value"),
        body="body",
        then_call=shapes.pair_defaults,
    ),
    lambda_literal=Shape(Kind.FUNCTION, body="statements"),
    statements=shapes.BLOCK,
    if_statement=Shape(Kind.IF, test="condition", then=1, dropped="else", rest="otherwise"),
    guard_statement=Shape(Kind.IF, test="condition", dropped="else", rest="otherwise"),
    switch_statement=Shape(Kind.SWITCH, subject="expr", rest="case"),
    switch_entry=Shape(Kind.CASE, label="switch_pattern", body="statements"),
    do_statement=Shape(Kind.TRY, body="statements", handler="catch_block"),
    catch_block=Shape(Kind.CATCH, error="error", body="statements"),
    for_statement=Shape(Kind.LOOP, target="item", subject="collection", body="statements"),
    control_transfer_statement=shapes.ANY_JUMP,
)

PACKS = (
    Pack(
        name="swift",
        layout=Layout(optional_semicolons=True),
        level=3,
        extensions=(".swift",),
        interpreters="swift",
        walker=_SWIFT.walk,
        syntax=SYNTAX,
        rules=SwiftRules(),
        recover=False,
    ),
)
