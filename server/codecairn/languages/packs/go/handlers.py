"""Which function reads each type of node in Go."""

from codecairn.base.words import word_set
from codecairn.languages.packs.go import definitions, expressions, statements, types
from codecairn.languages.packs.go.context import GoWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

GO_HANDLERS = HandlerTable(
    context=GoWalker,
    chains=word_set("call_expression selector_expression index_expression binary_expression"),
    ladders={
        "if_statement": common.block_steps,
    },
    leaves={
        "comment int_literal rune_literal": "",
        "true false": "bool",
    },
    handlers={
        "pointer_type parenthesized_type negated_type parenthesized_expression": Walker.last,
        "literal_element variadic_argument type_assertion_expression": Walker.last,
        "interpreted_string_literal raw_string_literal": common.on_quoted,
        "block for_statement expression_switch_statement expression_case": common.on_block,
        "default_case communication_case": common.on_block,
        "type_identifier": types.on_type_identifier,
        "qualified_type": types.on_qualified_type,
        "generic_type": types.on_generic_type,
        "type_elem type_constraint": types.on_type_elem,
        "slice_type array_type implicit_length_array_type": types.on_slice_type,
        "map_type": types.on_map_type,
        "channel_type": types.on_channel_type,
        "function_type": types.on_function_type,
        "struct_type": types.on_struct_type,
        "interface_type": types.on_interface_type,
        "identifier": expressions.on_identifier,
        "selector_expression": expressions.on_selector_expression,
        "call_expression": expressions.on_call_expression,
        "type_conversion_expression": expressions.on_type_conversion_expression,
        "type_instantiation_expression": expressions.on_type_instantiation_expression,
        "index_expression": expressions.on_index_expression,
        "slice_expression": expressions.on_slice_expression,
        "unary_expression": expressions.on_unary_expression,
        "binary_expression": expressions.on_binary_expression,
        "composite_literal": expressions.on_composite_literal,
        "literal_value": expressions.on_literal_value,
        "func_literal": expressions.on_func_literal,
        "package_clause": definitions.on_package_clause,
        "import_spec": definitions.on_import_spec,
        "function_declaration": definitions.on_function_declaration,
        "method_declaration": definitions.on_method_declaration,
        "type_spec type_alias": definitions.on_type_spec,
        "const_declaration": definitions.on_const_declaration,
        "var_spec": definitions.on_var_spec,
        "short_var_declaration receive_statement": statements.on_short_var_declaration,
        "range_clause": statements.on_range_clause,
        "type_switch_statement": statements.on_type_switch_statement,
    },
)
