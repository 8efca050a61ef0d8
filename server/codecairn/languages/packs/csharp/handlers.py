"""Which function reads each type of node in C#."""

from codecairn.base.words import word_set
from codecairn.languages.packs.classes import choice_steps
from codecairn.languages.packs.csharp import (
    calls,
    definitions,
    expressions,
    patterns,
    statements,
    types,
)
from codecairn.languages.packs.csharp.calls import LAMBDAS
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

CSHARP_HANDLERS = HandlerTable(
    context=CSharpWalker,
    hoists=True,
    contextual=frozenset(
        {*LAMBDAS, "implicit_object_creation_expression", "declaration_expression"}
    ),
    keywords={"this": common.on_this, "base": common.on_super},
    chains=word_set(
        "invocation_expression member_access_expression element_access_expression"
        " conditional_access_expression binary_expression"
    ),
    ladders={
        "if_statement": common.children_steps,
        "conditional_expression": choice_steps,
    },
    leaves={
        "integer_literal": "int",
        "boolean_literal": "bool",
        "character_literal": "char",
        "comment documentation_comment goto_statement": "",
    },
    handlers={
        "identifier": Walker.variable,
        "null_literal": common.on_null,
        "for_statement using_statement catch_clause fixed_statement block": common.on_block,
        "predefined_type": types.on_predefined_type,
        "generic_name": expressions.on_generic_name,
        "qualified_name alias_qualified_name": expressions.on_qualified_name,
        "real_literal": expressions.on_real_literal,
        "string_literal verbatim_string_literal raw_string_literal": expressions.on_string_literal,
        "interpolated_string_expression": expressions.on_string_literal,
        "parenthesized_expression": expressions.on_parenthesized_expression,
        "postfix_unary_expression": expressions.on_parenthesized_expression,
        "prefix_unary_expression checked_expression": expressions.on_parenthesized_expression,
        "ref_expression collection_element": expressions.on_parenthesized_expression,
        "expression_element select_clause": expressions.on_parenthesized_expression,
        "await_expression": expressions.on_await_expression,
        "cast_expression": expressions.on_cast_expression,
        "as_expression": expressions.on_as_expression,
        "is_expression": expressions.on_is_expression,
        "is_pattern_expression": expressions.on_is_pattern_expression,
        "typeof_expression": expressions.on_typeof_expression,
        "default_expression": expressions.on_default_expression,
        "throw_expression": expressions.on_throw_expression,
        "binary_expression": expressions.on_binary_expression,
        "switch_expression": expressions.on_switch_expression,
        "assignment_expression": expressions.on_assignment_expression,
        "tuple_expression": expressions.on_tuple_expression,
        "compilation_unit": definitions.on_compilation_unit,
        "namespace_declaration": definitions.on_namespace_declaration,
        "file_scoped_namespace_declaration": definitions.on_namespace_declaration,
        "using_directive": definitions.on_using_directive,
        "class_declaration interface_declaration": definitions.on_class_declaration,
        "struct_declaration enum_declaration record_declaration": definitions.on_class_declaration,
        "enum_member_declaration": definitions.on_enum_member_declaration,
        "delegate_declaration": definitions.on_delegate_declaration,
        "method_declaration constructor_declaration": definitions.on_method_declaration,
        "destructor_declaration operator_declaration": definitions.on_method_declaration,
        "conversion_operator_declaration indexer_declaration": definitions.on_method_declaration,
        "local_function_statement": definitions.on_method_declaration,
        "extension_declaration": definitions.on_extension_declaration,
        "constructor_initializer": definitions.on_constructor_initializer,
        "property_declaration event_declaration": definitions.on_property_declaration,
        "accessor_declaration": definitions.on_accessor_declaration,
        "field_declaration event_field_declaration": definitions.on_field_declaration,
        "attribute": definitions.on_attribute,
        "declaration_pattern declaration_expression var_pattern": patterns.on_declaration_pattern,
        "recursive_pattern": patterns.on_recursive_pattern,
        "negated_pattern and_pattern or_pattern": patterns.on_negated_pattern,
        "parenthesized_pattern": patterns.on_negated_pattern,
        "type_pattern": patterns.on_type_pattern,
        "member_access_expression member_binding_expression": calls.on_member_access_expression,
        "conditional_access_expression": calls.on_conditional_access_expression,
        "element_access_expression element_binding_expression": calls.on_element_access_expression,
        "invocation_expression": calls.on_invocation_expression,
        "object_creation_expression": calls.on_object_creation_expression,
        "implicit_object_creation_expression": calls.on_object_creation_expression,
        "initializer_expression collection_expression": calls.on_initializer_expression,
        "array_creation_expression": calls.on_array_creation_expression,
        "implicit_array_creation_expression": calls.on_array_creation_expression,
        "anonymous_object_creation_expression": calls.on_anonymous_object_creation_expression,
        "with_expression": calls.on_with_expression,
        "lambda_expression anonymous_method_expression": calls.on_lambda_expression,
        "switch_statement": statements.on_switch_statement,
        "return_statement arrow_expression_clause": statements.on_return_statement,
        "variable_declaration": statements.on_variable_declaration,
        "foreach_statement": statements.on_foreach_statement,
        "catch_declaration": statements.on_catch_declaration,
        "query_expression": statements.on_query_expression,
        "from_clause join_clause let_clause": statements.on_from_clause,
    },
)
