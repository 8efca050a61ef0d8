"""How Ruby's syntax is read."""

from codecairn.facts.syntax import Kind, Node
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, each, made_of, table


def _raising(call: Node, source: bytes) -> None:
    if call.dotted in ("raise", "fail"):
        call.kind, call.text, call.children = Kind.RAISE, "raise", call.children[1:]
        for at, argument in enumerate(call.children):
            argument.role = "message" if at else "value"


def _default_case(switch: Node, source: bytes) -> None:
    if switch.children and switch.children[-1].kind == Kind.BLOCK:
        switch.children[-1] = made_of(Kind.CASE, "case", body=switch.children[-1])


def _try_or_block(body: Node, source: bytes) -> None:
    """Any body may have `rescue` and `ensure` clauses."""
    if not body.child("handler") and not body.child("cleanup"):
        body.kind = Kind.BLOCK


_MAYBE_TRY = Shape(
    Kind.TRY,
    handler="rescue",
    otherwise="else",
    cleanup="ensure",
    rest="body",
    then_call=_try_or_block,
)


SYNTAX = table(
    each(shapes.WRAPPER, "parenthesized_statements method_parameters block_parameters"),
    each(shapes.WRAPPER, "lambda_parameters exceptions pattern ensure"),
    each(shapes.NAME, "constant instance_variable class_variable global_variable"),
    each(shapes.STRING, "simple_symbol delimited_symbol hash_key_symbol bare_symbol bare_string"),
    each(shapes.LIST, "symbol_array string_array left_assignment_list right_assignment_list"),
    each(shapes.PAIR, "optional_parameter keyword_parameter"),
    each(shapes.SPREAD, "splat_argument hash_splat_argument block_argument"),
    each(shapes.OPERATION, "binary unary"),
    each(shapes.FUNCTION, "method singleton_method block do_block"),
    each(shapes.CLASS, "class module"),
    each(shapes.BLOCK, "then else do block_body"),
    each(shapes.IF, "if unless elsif conditional if_modifier unless_modifier"),
    each(shapes.LOOP, "for while until while_modifier until_modifier"),
    each(shapes.JUMP, "break next"),
    each(_MAYBE_TRY, "begin body_statement"),
    {"return": shapes.RETURN, "lambda": shapes.LAST_CHILD},
    heredoc_body=shapes.STRING,
    chained_string=shapes.ADJACENT_STRINGS,
    hash=shapes.MAP,
    scope_resolution=shapes.MEMBER,
    element_reference=shapes.INDEX,
    call=Shape(
        Kind.CALL,
        object="receiver",
        name="method",
        argument="arguments",
        block="block",
        then_call=_raising,
    ),
    operator_assignment=shapes.ASSIGNMENT,
    case=Shape(Kind.SWITCH, subject="value", rest="case", then_call=_default_case),
    when=shapes.CASE,
    rescue=Shape(Kind.CATCH, error="exceptions", body="body", rest="dropped"),
    rescue_modifier=Shape(Kind.TRY, body="body", handler="handler"),
)
