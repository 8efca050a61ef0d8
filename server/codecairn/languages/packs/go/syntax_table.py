"""How Go's syntax is read."""

from codecairn.facts.syntax import Kind, Node
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

_CASE = Shape(Kind.CASE, label=("value", "type", "communication"), rest="body")


def _lift_items(literal: Node, source: bytes) -> None:
    if literal.children:
        braces = literal.children.pop()
        literal.kind = braces.kind
        literal.children += braces.children


SYNTAX = table(
    each(shapes.WRAPPER, "statement_list literal_element const_declaration var_declaration"),
    each(shapes.WRAPPER, "var_spec_list"),
    each(shapes.NUMBER, "int_literal imaginary_literal"),
    each(shapes.MEMBER, "selector_expression qualified_type"),
    each(shapes.ASSIGNMENT, "short_var_declaration assignment_statement const_spec var_spec"),
    each(shapes.SWITCH, "expression_switch_statement type_switch_statement select_statement"),
    each(_CASE, "expression_case type_case communication_case default_case"),
    package_identifier=shapes.NAME,
    rune_literal=shapes.PATTERN,
    interpreted_string_literal=shapes.STRING,
    expression_list=shapes.VALUES,
    composite_literal=Shape(Kind.LIST, type="type", rest="item", then_call=_lift_items),
    literal_value=shapes.LIST,
    keyed_element=shapes.PAIR,
    variadic_argument=shapes.SPREAD,
    index_expression=shapes.INDEX,
    parameter_declaration=Shape(None, dropped="type"),
    func_literal=shapes.FUNCTION,
    range_clause=Shape(None, target="left", subject="right"),
)
