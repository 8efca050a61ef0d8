"""Which function reads each type of node in Python."""

from codecairn.base.words import word_set
from codecairn.languages.packs.python import calls, definitions, expressions, statements, variables
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

PYTHON_HANDLERS = HandlerTable(
    context=PythonWalker,
    late_binding=True,
    contextual=frozenset({"lambda"}),
    chains=word_set("attribute call subscript binary_operator boolean_operator"),
    ladders={
        "conditional_expression": expressions.on_conditional_expression,
    },
    leaves={
        "comment ellipsis future_import_statement": "",
        "integer": "int",
        "float": "float",
        "true false": "bool",
    },
    handlers={
        "identifier": Walker.variable,
        "parenthesized_expression pair": Walker.last,
        "none": common.on_null,
        "return_statement": common.on_return,
        "string": expressions.on_string,
        "concatenated_string": expressions.on_concatenated_string,
        "subscript": expressions.on_subscript,
        "list": expressions.on_list,
        "set": expressions.on_set,
        "tuple expression_list": expressions.on_tuple,
        "list_splat": expressions.on_list_splat,
        "dictionary": expressions.on_dictionary,
        "list_comprehension": expressions.on_list_comprehension,
        "set_comprehension": expressions.on_set_comprehension,
        "generator_expression": expressions.on_generator_expression,
        "dictionary_comprehension": expressions.on_dictionary_comprehension,
        "lambda": expressions.on_lambda,
        "boolean_operator": expressions.on_boolean_operator,
        "binary_operator": expressions.on_binary_operator,
        "await": expressions.on_await,
        "import_statement": statements.on_import_statement,
        "import_from_statement": statements.on_import_from_statement,
        "yield": statements.on_yield,
        "assert_statement": statements.on_assert_statement,
        "if_statement": statements.on_if_statement,
        "for_statement": statements.on_for_statement,
        "while_statement": statements.on_while_statement,
        "except_clause": statements.on_except_clause,
        "with_item": statements.on_with_item,
        "match_statement": statements.on_match_statement,
        "module": definitions.on_module,
        "decorated_definition": definitions.on_decorated_definition,
        "class_definition": definitions.on_class_definition,
        "function_definition": definitions.on_function_definition,
        "attribute": calls.on_attribute,
        "call": calls.on_call,
        "named_expression": variables.on_named_expression,
        "global_statement nonlocal_statement": variables.on_global_statement,
        "type_alias_statement": variables.on_type_alias_statement,
        "augmented_assignment": variables.on_augmented_assignment,
        "assignment": variables.on_assignment,
    },
)
