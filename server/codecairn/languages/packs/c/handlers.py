"""Which function reads each type of node in C and C++."""

from codecairn.base.words import word_set
from codecairn.languages.packs.c import classes, declarations, expressions, macros, types
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

C_HANDLERS = HandlerTable(
    context=CWalker,
    contextual=frozenset({"lambda_expression"}),
    chains=word_set("call_expression field_expression subscript_expression binary_expression"),
    ladders={
        "comma_expression conditional_expression": common.last_steps,
        "if_statement while_statement": classes.on_if_statement,
        "else_clause": common.children_steps,
    },
    leaves={
        "comment attribute_specifier attribute_declaration placeholder_type_specifier": "",
        "sized_type_specifier": "int",
        "char_literal concatenated_string raw_string_literal": "char",
        "true false": "bool",
    },
    handlers={
        "decltype parenthesized_expression co_await_expression": Walker.last,
        "this": common.on_this,
        "string_literal": common.on_quoted,
        "for_statement": common.on_block,
        "primitive_type": types.on_primitive_type,
        "type_identifier": types.on_type_identifier,
        "template_type": types.on_template_type,
        "type_descriptor": types.on_type_descriptor,
        "dependent_type": types.on_dependent_type,
        "identifier": expressions.on_identifier,
        "qualified_identifier template_function": expressions.on_qualified_identifier,
        "number_literal": expressions.on_number_literal,
        "field_expression": expressions.on_field_expression,
        "pointer_expression": expressions.on_pointer_expression,
        "subscript_expression": expressions.on_subscript_expression,
        "binary_expression": expressions.on_binary_expression,
        "assignment_expression": expressions.on_assignment_expression,
        "unary_expression update_expression": expressions.on_unary_expression,
        "cast_expression": expressions.on_cast_expression,
        "call_expression": expressions.on_call_expression,
        "new_expression": expressions.on_new_expression,
        "compound_literal_expression": expressions.on_compound_literal_expression,
        "lambda_expression": expressions.on_lambda_expression,
        "lambda_capture_initializer": expressions.on_lambda_capture_initializer,
        "return_statement": expressions.on_return_statement,
        "catch_clause": expressions.on_catch_clause,
        "for_range_loop": expressions.on_for_range_loop,
        "preproc_include": macros.on_preproc_include,
        "preproc_def preproc_function_def": macros.on_preproc_def,
        "translation_unit": declarations.on_translation_unit,
        "compound_statement": declarations.on_compound_statement,
        "function_definition": declarations.on_function_definition,
        "declaration field_declaration": declarations.on_declaration,
        "type_definition": declarations.on_type_definition,
        "struct_specifier union_specifier class_specifier": declarations.on_struct_specifier,
        "enum_specifier": declarations.on_struct_specifier,
        "namespace_definition": classes.on_namespace_definition,
        "namespace_alias_definition": classes.on_namespace_alias_definition,
        "using_declaration": classes.on_using_declaration,
        "alias_declaration": classes.on_alias_declaration,
        "template_declaration": classes.on_template_declaration,
        "friend_declaration": classes.on_friend_declaration,
        "field_initializer": classes.on_field_initializer,
    },
)
