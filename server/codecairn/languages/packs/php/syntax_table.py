"""How PHP's syntax is read."""

from codecairn.facts.syntax import Kind
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

_HOLES = (
    "variable_name",
    "member_access_expression",
    "subscript_expression",
    "member_call_expression",
)
_PARAMETER = Shape(Kind.PAIR, key="name", value="default_value", rest="dropped")
_MATCH_ARM = Shape(Kind.CASE, label="conditional_expressions", rest="body")

SYNTAX = table(
    each(shapes.WRAPPER, "attribute_list attribute_group const_declaration named_type type_list"),
    each(shapes.WRAPPER, "match_block match_condition_list"),
    each(shapes.NAME, "name variable_name relative_scope"),
    each(shapes.STRING, "heredoc nowdoc"),
    each(shapes.MAYBE_PAIR, "argument array_element_initializer"),
    each(
        shapes.MEMBER, "member_access_expression nullsafe_member_access_expression qualified_name"
    ),
    each(shapes.MEMBER, "class_constant_access_expression scoped_property_access_expression"),
    each(shapes.CALL, "function_call_expression member_call_expression scoped_call_expression"),
    each(shapes.FUNCTION, "arrow_function anonymous_function"),
    each(_PARAMETER, "simple_parameter property_promotion_parameter"),
    each(_MATCH_ARM, "match_conditional_expression match_default_expression"),
    encapsed_string=Shape(Kind.STRING, hole=_HOLES),
    namespace_name=shapes.NAME,
    array_creation_expression=shapes.LIST,
    variadic_unpacking=shapes.SPREAD,
    cast_expression=shapes.LAST_CHILD,
    nullsafe_member_call_expression=shapes.CALL,
    object_creation_expression=Shape(Kind.CALL, callee=0, argument="arguments"),
    attribute=Shape(Kind.DECORATOR, callee=0, rest="argument"),
    binary_expression=shapes.plus_for("."),
    unary_op_expression=shapes.OPERATION,
    const_element=Shape(Kind.ASSIGNMENT, target=0, value=1),
    property_element=shapes.ASSIGNMENT,
    colon_block=shapes.BLOCK,
    else_if_clause=shapes.IF,
    default_statement=shapes.CASE,
    catch_clause=Shape(Kind.CATCH, error="type", body="body", rest="dropped"),
)
