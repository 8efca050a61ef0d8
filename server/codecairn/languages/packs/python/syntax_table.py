"""How Python's syntax is read."""

from codecairn.facts.syntax import Kind
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

SYNTAX = table(
    each(shapes.WRAPPER, "await decorated_definition lambda_parameters case_pattern if_clause"),
    each(shapes.FIRST_CHILD, "typed_parameter as_pattern"),
    each(shapes.LIST, "set expression_list pattern_list tuple_pattern"),
    each(shapes.PAIR, "keyword_argument default_parameter typed_default_parameter"),
    each(shapes.SPREAD, "list_splat dictionary_splat"),
    each(shapes.OPERATION, "boolean_operator not_operator comparison_operator"),
    each(shapes.ASSIGNMENT, "augmented_assignment named_expression"),
    dictionary=shapes.MAP,
    attribute=shapes.MEMBER,
    subscript=shapes.INDEX,
    decorator=Shape(Kind.DECORATOR, callee=0),
    elif_clause=shapes.IF,
    conditional_expression=Shape(Kind.IF, then=0, test=1, otherwise=2),
    match_statement=Shape(Kind.SWITCH, subject="subject", then_call=shapes.lift_cases),
    case_clause=Shape(Kind.CASE, label="case_pattern", test="guard", body="consequence"),
    except_clause=Shape(Kind.CATCH, body="block", rest="error"),
    raise_statement=shapes.RAISE,
    assert_statement=Shape(Kind.ASSERT, test=0, message=1),
)
