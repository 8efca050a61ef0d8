"""Which function reads each type of node in Kotlin."""

from codecairn.base.words import word_set
from codecairn.languages.packs.classes import on_floating_point
from codecairn.languages.packs.jvm.kotlin import calls, conditions, definitions, expressions, types
from codecairn.languages.packs.jvm.kotlin.context import KotlinWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

KOTLIN_HANDLERS = HandlerTable(
    context=KotlinWalker,
    contextual=frozenset({"lambda_literal", "anonymous_function"}),
    chains=word_set(
        "call_expression navigation_expression indexing_expression postfix_expression"
        " infix_expression additive_expression multiplicative_expression elvis_expression"
    ),
    ladders={
        "control_structure_body finally_block": expressions.on_control_structure_body,
        "do_while_statement anonymous_initializer": expressions.on_control_structure_body,
        "if_expression": conditions.on_if_expression,
    },
    leaves={
        "integer_literal hex_literal bin_literal": "int",
        "long_literal": "long",
        "boolean_literal": "boolean",
        "character_literal": "char",
        "file_annotation getter setter": "",
    },
    handlers={
        "null_literal": common.on_null,
        "collection_literal": common.on_tuple,
        "statements parenthesized_expression spread_expression": Walker.last,
        "postfix_expression prefix_expression": expressions.on_prefix_expression,
        "range_expression": expressions.on_additive_expression,
        "user_type": types.on_user_type,
        "nullable_type parenthesized_type not_nullable_type receiver_type": types.on_nullable_type,
        "function_type": types.on_function_type,
        "simple_identifier interpolated_identifier": calls.on_simple_identifier,
        "this_expression": calls.on_this_expression,
        "super_expression": calls.on_super_expression,
        "navigation_expression directly_assignable_expression": calls.on_navigation_expression,
        "indexing_expression": calls.on_navigation_expression,
        "callable_reference": calls.on_callable_reference,
        "infix_expression": calls.on_infix_expression,
        "lambda_literal": calls.on_lambda_literal,
        "real_literal": on_floating_point,
        "string_literal": expressions.on_string_literal,
        "as_expression": expressions.on_as_expression,
        "additive_expression multiplicative_expression": expressions.on_additive_expression,
        "equality_expression comparison_expression": expressions.on_equality_expression,
        "elvis_expression": expressions.on_elvis_expression,
        "assignment": expressions.on_assignment,
        "jump_expression": expressions.on_jump_expression,
        "for_statement": expressions.on_for_statement,
        "try_expression": expressions.on_try_expression,
        "catch_block": expressions.on_catch_block,
        "package_header": definitions.on_package_header,
        "import_header": definitions.on_import_header,
        "type_alias": definitions.on_type_alias,
        "class_declaration object_declaration": definitions.on_class_declaration,
        "object_literal": definitions.on_object_literal,
        "companion_object": definitions.on_companion_object,
        "secondary_constructor": definitions.on_secondary_constructor,
        "enum_entry": definitions.on_enum_entry,
        "function_declaration": definitions.on_function_declaration,
        "anonymous_function": definitions.on_anonymous_function,
        "property_declaration": definitions.on_property_declaration,
        "annotation": definitions.on_annotation,
        "check_expression conjunction_expression": conditions.on_check_expression,
        "disjunction_expression": conditions.on_check_expression,
        "call_expression": conditions.on_call_expression,
        "when_expression": conditions.on_when_expression,
    },
)
