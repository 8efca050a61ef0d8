"""How the syntax of C# is read."""

from codecairn.facts.syntax import Kind
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

_PATTERNS = tuple(
    f"{form}_pattern"
    for form in (
        "constant",
        "declaration",
        "type",
        "recursive",
        "relational",
        "or",
        "and",
        "negated",
    )
)

SYNTAX = table(
    each(shapes.WRAPPER, "attribute_list attribute_argument_list bracketed_argument_list"),
    each(shapes.WRAPPER, "local_declaration_statement field_declaration global_statement"),
    each(shapes.WRAPPER, "collection_element expression_element constant_pattern when_clause"),
    each(shapes.WRAPPER, "catch_filter_clause arrow_expression_clause member_binding_expression"),
    each(shapes.LAST_CHILD, "cast_expression array_creation_expression"),
    each(shapes.LAST_CHILD, "implicit_array_creation_expression"),
    each(shapes.MAYBE_PAIR, "argument attribute_argument"),
    each(shapes.MEMBER, "member_access_expression qualified_name"),
    each(shapes.CALL, "invocation_expression implicit_object_creation_expression"),
    each(shapes.FUNCTION, "local_function_statement anonymous_method_expression"),
    each(shapes.CLASS, "struct_declaration record_declaration"),
    each(shapes.NAME, "implicit_parameter predefined_type"),
    real_literal=shapes.NUMBER,
    interpolated_string_expression=shapes.STRING,
    interpolation=Shape(None, inherited=1, rest="dropped"),
    collection_expression=shapes.LIST,
    initializer_expression=Shape(Kind.LIST, rest="item", then_call=shapes.pair_assignments),
    generic_name=shapes.FIRST_CHILD,
    element_access_expression=shapes.INDEX,
    attribute=Shape(Kind.DECORATOR, callee="name", rest="argument"),
    prefix_unary_expression=shapes.OPERATION,
    variable_declaration=Shape(None, dropped="type"),
    variable_declarator=Shape(Kind.ASSIGNMENT, target="name", value=-1),
    property_declaration=shapes.ASSIGNMENT,
    parameter=Shape(Kind.PAIR, key="name", dropped=("type", "modifier"), value=-1),
    switch_section=Shape(Kind.CASE, label=_PATTERNS, test="when_clause", rest="body"),
    switch_expression=Shape(Kind.SWITCH, subject=0, rest="case"),
    switch_expression_arm=Shape(Kind.CASE, dropped="discard", label=0, test="when_clause", body=-1),
    catch_clause=Shape(
        Kind.CATCH, error="catch_declaration", test="catch_filter_clause", body="body"
    ),
    catch_declaration=shapes.FIRST_CHILD,
)
