"""Which function reads each type of node in Rust."""

from codecairn.base.words import word_set
from codecairn.languages.packs.rust import calls, expressions, items, macros, statements, types
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

RUST_HANDLERS = HandlerTable(
    context=RustWalker,
    hoists=True,
    contextual=frozenset({"closure_expression"}),
    chains=word_set(
        "call_expression field_expression try_expression await_expression index_expression"
        " binary_expression"
    ),
    ladders={
        "else_clause": common.last_steps,
        "if_expression": statements.on_if_expression,
    },
    leaves={
        "line_comment block_comment attribute_item inner_attribute_item label lifetime": "",
        "char_literal": "char",
        "boolean_literal": "bool",
    },
    handlers={
        "reference_type pointer_type bracketed_type dynamic_type abstract_type": Walker.last,
        "higher_ranked_trait_bound parenthesized_expression reference_expression": Walker.last,
        "type_cast_expression unsafe_block const_block": Walker.last,
        "tuple_type tuple_expression": common.on_tuple,
        "while_expression": common.on_block,
        "type_identifier": types.on_type_identifier,
        "primitive_type": types.on_primitive_type,
        "scoped_type_identifier": types.on_scoped_type_identifier,
        "generic_type generic_type_with_turbofish": types.on_generic_type,
        "type_binding": types.on_type_binding,
        "qualified_type": types.on_qualified_type,
        "array_type": types.on_array_type,
        "function_type": types.on_function_type,
        "parameter": types.on_parameter,
        "bounded_type": types.on_bounded_type,
        "identifier self": expressions.on_identifier,
        "scoped_identifier generic_function": expressions.on_scoped_identifier,
        "integer_literal": expressions.on_integer_literal,
        "float_literal": expressions.on_float_literal,
        "string_literal raw_string_literal": expressions.on_string_literal,
        "field_expression": expressions.on_field_expression,
        "await_expression": expressions.on_await_expression,
        "try_expression": expressions.on_try_expression,
        "struct_expression": expressions.on_struct_expression,
        "array_expression": expressions.on_array_expression,
        "range_expression": expressions.on_range_expression,
        "index_expression": expressions.on_index_expression,
        "unary_expression": expressions.on_unary_expression,
        "binary_expression": expressions.on_binary_expression,
        "macro_invocation": macros.on_macro_invocation,
        "macro_definition": macros.on_macro_definition,
        "source_file": items.on_source_file,
        "use_declaration": items.on_use_declaration,
        "extern_crate_declaration": items.on_extern_crate_declaration,
        "mod_item": items.on_mod_item,
        "struct_item enum_item union_item": items.on_struct_item,
        "trait_item": items.on_trait_item,
        "impl_item": items.on_impl_item,
        "type_item associated_type": items.on_type_item,
        "const_item static_item": items.on_const_item,
        "function_item function_signature_item": items.on_function_item,
        "call_expression": calls.on_call_expression,
        "let_declaration": statements.on_let_declaration,
        "let_condition": statements.on_let_condition,
        "assignment_expression": statements.on_assignment_expression,
        "block": statements.on_block,
        "expression_statement": statements.on_expression_statement,
        "async_block": statements.on_async_block,
        "match_expression": statements.on_match_expression,
        "for_expression": statements.on_for_expression,
        "loop_expression": statements.on_loop_expression,
        "break_expression": statements.on_break_expression,
        "return_expression": statements.on_return_expression,
        "closure_expression": statements.on_closure_expression,
    },
)
