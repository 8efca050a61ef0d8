"""How the syntax of C and C++ is read."""

from codecairn.facts.syntax import Kind
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

_DECLARED = Shape(None, inherited="declarator", rest="dropped")


SYNTAX = table(
    each(_DECLARED, "declaration pointer_declarator array_declarator"),
    each(shapes.WRAPPER, "reference_declarator field_designator subscript_argument_list"),
    each(shapes.LAST_CHILD, "cast_expression compound_literal_expression"),
    each(shapes.FIRST_CHILD, "template_function template_type"),
    each(shapes.ASSIGNMENT, "preproc_def enumerator"),
    each(
        Shape(
            Kind.ASSIGNMENT, target="declarator", value=("value", "default_value"), dropped="type"
        ),
        "init_declarator field_declaration",
    ),
    namespace_identifier=shapes.NAME,
    initializer_list=shapes.LIST,
    initializer_pair=shapes.MAYBE_PAIR,
    optional_parameter_declaration=Shape(
        Kind.PAIR, key="declarator", value="default_value", rest="dropped"
    ),
    qualified_identifier=shapes.MEMBER,
    pointer_expression=shapes.OPERATION,
    parameter_declaration=Shape(Kind.OTHER, type="type", name="declarator"),
    function_declarator=Shape(None, name="declarator", parameter="parameters", rest="dropped"),
    condition_clause=Shape(None, setup="initializer"),
    catch_clause=Shape(Kind.CATCH, error="parameters", body="body"),
    switch_statement=Shape(Kind.SWITCH, subject="condition", then_call=shapes.lift_cases),
    for_range_loop=shapes.LOOP,
)
