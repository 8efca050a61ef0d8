"""Which function reads each type of node in PHP."""

from codecairn.base.words import word_set
from codecairn.languages.packs.php import assignments, calls, definitions, expressions, statements
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

PHP_HANDLERS = HandlerTable(
    context=PhpWalker,
    contextual=frozenset({"anonymous_function", "arrow_function"}),
    chains=word_set(
        "member_call_expression nullsafe_member_call_expression member_access_expression"
        " nullsafe_member_access_expression subscript_expression binary_expression"
    ),
    ladders={
        "conditional_expression": statements.on_conditional_expression,
        "if_statement": statements.on_if_statement,
        "else_clause": common.children_steps,
    },
    leaves={
        "integer": "int",
        "float": "float",
        "boolean": "bool",
    },
    handlers={
        "parenthesized_expression clone_expression by_ref argument": Walker.last,
        "array_element_initializer error_suppression_expression": Walker.last,
        "null": common.on_null,
        "return_statement": common.on_return,
        "string encapsed_string": expressions.on_string,
        "variable_name": expressions.on_variable_name,
        "name qualified_name": expressions.on_name,
        "comment": expressions.on_comment,
        "member_access_expression": expressions.on_member_access_expression,
        "nullsafe_member_access_expression": expressions.on_member_access_expression,
        "class_constant_access_expression": expressions.on_class_constant_access_expression,
        "scoped_property_access_expression": expressions.on_class_constant_access_expression,
        "subscript_expression": common.on_subscript,
        "array_creation_expression": expressions.on_array_creation_expression,
        "variadic_unpacking": expressions.on_variadic_unpacking,
        "program": definitions.on_program,
        "namespace_use_declaration": definitions.on_namespace_use_declaration,
        "class_declaration interface_declaration": definitions.on_class_declaration,
        "trait_declaration enum_declaration": definitions.on_class_declaration,
        "anonymous_class": definitions.on_anonymous_class,
        "use_declaration": definitions.on_use_declaration,
        "const_declaration": definitions.on_const_declaration,
        "enum_case": definitions.on_enum_case,
        "property_declaration": definitions.on_property_declaration,
        "method_declaration function_definition": definitions.on_method_declaration,
        "anonymous_function arrow_function": definitions.on_anonymous_function,
        "function_call_expression": calls.on_function_call_expression,
        "member_call_expression nullsafe_member_call_expression": calls.on_member_call_expression,
        "scoped_call_expression": calls.on_scoped_call_expression,
        "object_creation_expression": calls.on_object_creation_expression,
        "binary_expression": statements.on_binary_expression,
        "match_block": statements.on_match_block,
        "yield_expression": statements.on_yield_expression,
        "foreach_statement": statements.on_foreach_statement,
        "catch_clause": statements.on_catch_clause,
        "assignment_expression": assignments.on_assignment_expression,
        "reference_assignment_expression": assignments.on_assignment_expression,
        "augmented_assignment_expression": assignments.on_augmented_assignment_expression,
    },
)
