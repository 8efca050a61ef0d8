"""How the syntax of TypeScript and JavaScript is read."""

from codecairn.facts.syntax import Kind
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

_DEFAULTED = Shape(Kind.PAIR, key=("pattern", "left"), value=("value", "right"), dropped="type")

SYNTAX = table(
    each(shapes.WRAPPER, "lexical_declaration variable_declaration"),
    each(shapes.FIRST_CHILD, "as_expression satisfies_expression non_null_expression"),
    each(shapes.NAME, "property_identifier private_property_identifier"),
    each(shapes.NAME, "shorthand_property_identifier_pattern"),
    each(shapes.MAP, "object object_pattern"),
    each(shapes.ASSIGNMENT, "public_field_definition enum_assignment"),
    each(shapes.FUNCTION, "arrow_function method_definition generator_function_declaration"),
    each(shapes.CLASS, "class abstract_class_declaration"),
    each(shapes.CASE, "switch_case switch_default"),
    each(_DEFAULTED, "required_parameter optional_parameter"),
    each(_DEFAULTED, "assignment_pattern object_assignment_pattern"),
    undefined=shapes.CONSTANT,
    template_string=shapes.STRING,
    array_pattern=shapes.LIST,
    pair_pattern=shapes.PAIR,
    shorthand_property_identifier=Shape(Kind.NAME, then_call=shapes.shorthand),
    spread_element=shapes.SPREAD,
    type_assertion=shapes.LAST_CHILD,
    decorator=Shape(Kind.DECORATOR, callee=0),
    field_definition=Shape(Kind.ASSIGNMENT, target="property", value="value"),
    export_statement=Shape(Kind.OTHER, value="value"),
    function_expression=Shape(Kind.FUNCTION, parameter="parameters", body="body", rest="dropped"),
    statement_block=shapes.BLOCK,
    catch_clause=Shape(Kind.CATCH, body="body", rest="dropped"),
    for_in_statement=shapes.LOOP,
)
