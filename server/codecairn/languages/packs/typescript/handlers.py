"""Which function reads each type of node in TypeScript and JavaScript."""

from codecairn.base.words import word_set
from codecairn.languages.packs.typescript import (
    assignments,
    calls,
    classes,
    declarations,
    expressions,
    functions,
    imports,
    members,
    objects,
    statements,
)
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.syntax import FUNCTIONS
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

TYPESCRIPT_HANDLERS = HandlerTable(
    context=ScriptWalker,
    contextual=FUNCTIONS | {"object", "array", "ternary_expression", "parenthesized_expression"},
    chains=word_set("call_expression member_expression subscript_expression non_null_expression"),
    ladders={
        "ternary_expression": expressions.on_ternary_expression,
        "if_statement": statements.on_if_statement,
    },
    leaves={
        "jsx_text jsx_closing_element": "",
        "regex": "RegExp",
        "number": "number",
        "true false": "boolean",
    },
    handlers={
        "identifier shorthand_property_identifier": Walker.variable,
        "sequence_expression": Walker.last,
        "null undefined": common.on_null,
        "string": common.on_quoted,
        "for_statement": common.on_block,
        "this": expressions.on_this,
        "super": expressions.on_super,
        "template_string": expressions.on_template_string,
        "parenthesized_expression non_null_expression": expressions.on_parenthesized_expression,
        "jsx_expression": expressions.on_parenthesized_expression,
        "as_expression satisfies_expression": expressions.on_as_expression,
        "type_assertion": expressions.on_type_assertion,
        "instantiation_expression": expressions.on_instantiation_expression,
        "await_expression": expressions.on_await_expression,
        "spread_element": expressions.on_spread_element,
        "array": expressions.on_array,
        "binary_expression": expressions.on_binary_expression,
        "statement_block": statements.on_statement_block,
        "return_statement": common.on_typed_return,
        "yield_expression": statements.on_yield_expression,
        "switch_body": statements.on_switch_body,
        "for_in_statement": statements.on_for_in_statement,
        "catch_clause": statements.on_catch_clause,
        "arrow_function function_expression generator_function": functions.on_arrow_function,
        "method_signature": functions.on_method_signature,
        "class": classes.on_class,
        "augmented_assignment_expression": assignments.on_augmented_assignment_expression,
        "assignment_expression": assignments.on_assignment_expression,
        "program": declarations.on_program,
        "function_declaration": declarations.on_declaration,
        "generator_function_declaration function_signature": declarations.on_declaration,
        "lexical_declaration variable_declaration class_declaration": declarations.on_declaration,
        "abstract_class_declaration enum_declaration": declarations.on_declaration,
        "interface_declaration type_alias_declaration": declarations.on_declaration,
        "ambient_declaration internal_module module import_alias": declarations.on_declaration,
        "member_expression": members.on_member_expression,
        "subscript_expression": members.on_subscript_expression,
        "call_expression": calls.on_call_expression,
        "new_expression": calls.on_new_expression,
        "decorator": calls.on_decorator,
        "jsx_opening_element jsx_self_closing_element": calls.on_jsx_opening_element,
        "object": objects.on_object,
        "import_statement": imports.on_import_statement,
        "export_statement": imports.on_export_statement,
        "comment": imports.on_comment,
    },
)
