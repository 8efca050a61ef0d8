"""How the syntax of Java and Kotlin is read."""

from codecairn.facts.syntax import Kind
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, table

JAVA = table(
    each(shapes.WRAPPER, "annotation_argument_list inferred_parameters catch_type switch_label"),
    each(shapes.NUMBER, "decimal_integer_literal hex_integer_literal octal_integer_literal"),
    each(shapes.NUMBER, "binary_integer_literal decimal_floating_point_literal"),
    each(shapes.LIST, "array_initializer element_value_array_initializer"),
    each(shapes.MEMBER, "field_access scoped_type_identifier method_reference"),
    each(shapes.LAST_CHILD, "cast_expression array_creation_expression"),
    each(Shape(None, dropped="type"), "local_variable_declaration field_declaration"),
    each(Shape(None, dropped="type"), "constant_declaration formal_parameter"),
    each(Shape(Kind.DECORATOR, callee="name", rest="argument"), "annotation marker_annotation"),
    each(shapes.CLASS, "enum_declaration record_declaration"),
    each(
        Shape(Kind.CASE, label="switch_label", rest="body"),
        "switch_block_statement_group switch_rule",
    ),
    element_value_pair=shapes.PAIR,
    array_access=shapes.INDEX,
    method_invocation=shapes.CALL,
    constructor_body=shapes.BLOCK,
    try_with_resources_statement=shapes.TRY,
    catch_clause=Shape(Kind.CATCH, error="catch_formal_parameter", body="body"),
    catch_formal_parameter=Shape(None, inherited="catch_type", rest="dropped"),
    enhanced_for_statement=shapes.LOOP,
    assert_statement=Shape(Kind.ASSERT, test=0, message=1),
)

KOTLIN = table(
    each(shapes.WRAPPER, "value_arguments navigation_suffix indexing_suffix function_body"),
    each(shapes.WRAPPER, "control_structure_body when_subject when_condition finally_block"),
    each(shapes.WRAPPER, "function_value_parameters lambda_parameters interpolated_expression"),
    each(shapes.FIRST_CHILD, "as_expression variable_declaration"),
    each(shapes.NAME, "interpolated_identifier this_expression"),
    each(shapes.NUMBER, "long_literal real_literal hex_literal"),
    each(shapes.MEMBER, "navigation_expression directly_assignable_expression callable_reference"),
    each(shapes.OPERATION, "additive_expression multiplicative_expression prefix_expression"),
    each(shapes.OPERATION, "comparison_expression equality_expression elvis_expression"),
    each(shapes.OPERATION, "conjunction_expression disjunction_expression check_expression"),
    each(Shape(Kind.CALL, callee=0, rest="argument"), "call_expression constructor_invocation"),
    each(
        Shape(Kind.CLASS, name="type_identifier", body="class_body"),
        "class_declaration object_declaration",
    ),
    each(
        Shape(Kind.LOOP, body="control_structure_body"),
        "for_statement while_statement do_while_statement",
    ),
    string_literal=Shape(Kind.STRING, hole=("interpolated_identifier", "interpolated_expression")),
    collection_literal=shapes.LIST,
    value_argument=shapes.MAYBE_PAIR,
    user_type=Shape(Kind.MEMBER, dropped="type_arguments", object=-2, name=-1),
    indexing_expression=shapes.INDEX,
    call_suffix=Shape(None, dropped="type_arguments"),
    annotated_lambda=Shape(None, rest="block"),
    annotation=Shape(Kind.DECORATOR, callee=-1, rest="dropped"),
    assignment=Shape(Kind.ASSIGNMENT, target=0, value=-1),
    property_declaration=Shape(
        Kind.ASSIGNMENT,
        target="variable_declaration",
        value=-1,
        accessor=("getter", "setter"),
    ),
    parameter=shapes.FIRST_CHILD,
    class_parameter=Shape(
        Kind.ASSIGNMENT,
        target="simple_identifier",
        dropped=("user_type", "nullable_type"),
        value=-1,
    ),
    function_declaration=Shape(
        Kind.FUNCTION,
        name="simple_identifier",
        parameter="function_value_parameters",
        body="function_body",
        then_call=shapes.pair_defaults,
    ),
    lambda_literal=Shape(Kind.FUNCTION, parameter="lambda_parameters", body="statements"),
    statements=shapes.BLOCK,
    when_expression=Shape(Kind.SWITCH, subject="when_subject", rest="case"),
    when_entry=Shape(Kind.CASE, label="when_condition", rest="body"),
    try_expression=Shape(
        Kind.TRY, body="statements", handler="catch_block", cleanup="finally_block"
    ),
    catch_block=Shape(Kind.CATCH, error="user_type", body="statements", rest="dropped"),
    jump_expression=shapes.ANY_JUMP,
)
