"""Which function reads each type of node in Ruby."""

from codecairn.base.words import word_set
from codecairn.languages.packs.ruby import (
    calls,
    definitions,
    expressions,
    macros,
    metaprogramming,
    statements,
    variables,
)
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.walk import common
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import Walker

RUBY_HANDLERS = HandlerTable(
    context=RubyWalker,
    chains=word_set("call binary element_reference"),
    ladders={
        "if unless elsif conditional if_modifier unless_modifier": statements.on_if,
    },
    leaves={
        "comment heredoc_body": "",
        "integer": "Integer",
        "float": "Float",
        "true": "Boolean",
    },
    handlers={
        "then else do in block_body parenthesized_statements": Walker.last,
        "nil false": common.on_null,
        "right_assignment_list": common.on_tuple,
        "self": expressions.on_self,
        "simple_symbol": expressions.on_simple_symbol,
        "string": expressions.on_string,
        "heredoc_beginning": expressions.on_heredoc_beginning,
        "undef": metaprogramming.on_undef,
        "constant": expressions.on_constant,
        "scope_resolution": expressions.on_scope_resolution,
        "instance_variable class_variable": expressions.on_instance_variable,
        "array": expressions.on_array,
        "hash": expressions.on_hash,
        "pair": expressions.on_pair,
        "element_reference": common.on_subscript,
        "binary": expressions.on_binary,
        "program": definitions.on_program,
        "class module": definitions.on_class,
        "singleton_class": definitions.on_singleton_class,
        "method singleton_method": definitions.on_method,
        "alias": definitions.on_alias,
        "call": macros.on_call,
        "identifier": calls.on_identifier,
        "super": calls.on_super,
        "lambda": calls.on_lambda,
        "body_statement begin": statements.on_body_statement,
        "return": statements.on_return,
        "case case_match": statements.on_case,
        "rescue": statements.on_rescue,
        "for": statements.on_for,
        "assignment": variables.on_assignment,
        "operator_assignment": variables.on_operator_assignment,
    },
)
