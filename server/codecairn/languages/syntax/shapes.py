"""What a pack's syntax table is made of, and the entries that most grammars share."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TypeAlias

from codecairn.facts.syntax import Kind, Node

#: Finds a child by its field's name, else by its type, else by its place among the named ones.
Address: TypeAlias = str | int


class Shape:
    """How one type of node is read. Each further keyword is a role, with where to find it."""

    def __init__(
        self,
        kind: Kind | None,
        *,
        rest: str = "",
        then_call: Callable[[Node, bytes], None] | None = None,
        **roles: Address | tuple[Address, ...],
    ) -> None:
        #: None if the node only wraps: its children take its place, and by default its role.
        self.kind = kind
        #: The role of the children that have no other. The role "dropped" leaves a child out.
        self.rest = rest
        #: Adjusts the finished node, where roles cannot say enough. It is given the source too.
        self.then_call = then_call
        self.roles = {
            address: role
            for role, where in roles.items()
            for address in (where if isinstance(where, tuple) else (where,))
        }


#: Shapes by node type. A node of any other type is read as OTHER.
Table: TypeAlias = Mapping[str, Shape]

WRAPPER = Shape(None)
FIRST_CHILD = Shape(None, rest="dropped", inherited=0)
LAST_CHILD = Shape(None, rest="dropped", inherited=-1)
NAME = Shape(Kind.NAME)
NUMBER = Shape(Kind.NUMBER)
CONSTANT = Shape(Kind.CONSTANT)
PATTERN = Shape(Kind.PATTERN)
STRING = Shape(Kind.STRING, hole=("interpolation", "template_substitution"))
LIST = Shape(Kind.LIST, rest="item")
MAP = Shape(Kind.MAP, rest="item")
PAIR = Shape(Kind.PAIR, key=("key", "name"), value="value", dropped="type")
#: Of two children the first is the key. One child is a value alone, and takes the pair's place.
MAYBE_PAIR = Shape(Kind.PAIR, key=-2, value=-1)
SPREAD = Shape(Kind.SPREAD, rest="value")
MEMBER = Shape(Kind.MEMBER, object=0, name=-1, dropped="optional_chain", rest="dropped")
INDEX = Shape(Kind.INDEX, object=0, rest="key", dropped="optional_chain")
CALL = Shape(
    Kind.CALL,
    callee=("function", "constructor", "type"),
    object=("object", "receiver", "scope"),
    name=("name", "method"),
    argument=("arguments", "argument_list"),
    block="block",
    dropped="type_arguments",
)
OPERATION = Shape(Kind.OPERATION, rest="operand", dropped="operator")
ASSIGNMENT = Shape(
    Kind.ASSIGNMENT,
    target=("left", "name", "pattern"),
    value=("right", "value", "default_value"),
    dropped=("type", "operator"),
)
FUNCTION = Shape(
    Kind.FUNCTION,
    name="name",
    parameter=("parameters", "parameter"),
    body="body",
    dropped=("type", "return_type", "returns", "result", "type_parameters"),
)
CLASS = Shape(Kind.CLASS, name="name", body="body")
BLOCK = Shape(Kind.BLOCK)
IF = Shape(
    Kind.IF,
    setup="initializer",
    test="condition",
    then=("consequence", "body"),
    otherwise="alternative",
)
SWITCH = Shape(
    Kind.SWITCH, setup="initializer", subject=("value", "condition", "subject"), rest="case"
)
CASE = Shape(Kind.CASE, label=("value", "pattern"), test="guard", rest="body")
TRY = Shape(
    Kind.TRY,
    body="body",
    handler=("catch_clause", "except_clause"),
    otherwise="else_clause",
    cleanup="finally_clause",
)
LOOP = Shape(
    Kind.LOOP,
    target=("left", "name", "pattern"),
    subject=("right", "value"),
    test="condition",
    body="body",
)
RAISE = Shape(Kind.RAISE, value=0)
RETURN = Shape(Kind.RETURN, rest="value")
JUMP = Shape(Kind.JUMP)


def table(*extended: Table, **types: Shape) -> Table:
    """The shared entries, with those of a language over them."""
    return {name: shape for part in (_SHARED, *extended, types) for name, shape in part.items()}


def each(shape: Shape, types: str) -> Table:
    """One shape for several types, which spaces separate."""
    return dict.fromkeys(types.split(), shape)


def plus_for(operator: str) -> Shape:
    """An operation, in a language that joins strings with this operator."""

    def rename(node: Node, source: bytes) -> None:
        node.text = "+" if node.text == operator else node.text

    return Shape(Kind.OPERATION, rest="operand", then_call=rename)


def unwrap_single(node: Node, source: bytes) -> None:
    """For a list of values or targets that is usually one alone."""
    if len(node.children) == 1:
        become(node, node.children[0])


def become(node: Node, other: Node) -> None:
    """The node keeps its role, and is otherwise the other."""
    node.kind, node.text, node.children = other.kind, other.text, other.children
    node.start, node.end = other.start, other.end


def made_of(kind: Kind, role: str, **children: Node) -> Node:
    """A node that the grammar lacks, around these children in these roles."""
    parts = list(children.values())
    node = Node(kind, role, parts[0].start, parts[-1].end)
    node.children = parts
    for own_role, child in children.items():
        child.role = own_role
    return node


def shorthand(name: Node, source: bytes) -> None:
    """`{a}` is read as `{a: a}`."""
    key, value = (Node(Kind.NAME, "", name.start, name.end, name.text) for _ in range(2))
    become(name, made_of(Kind.PAIR, "", key=key, value=value))


def pair_assignments(node: Node, source: bytes) -> None:
    """For a grammar that reads keyword arguments or entries as assignments."""
    for child in node.children:
        if child.kind == Kind.ASSIGNMENT and len(child.children) == 2:
            become(child, made_of(Kind.PAIR, "", key=child.children[0], value=child.children[1]))
            node.kind = Kind.MAP if node.kind == Kind.LIST else node.kind


def pair_defaults(function: Node, source: bytes) -> None:
    """For a grammar that puts a parameter's default beside it."""
    for name, default in pairwise(function.all("parameter")):
        if source[name.end : default.start].rstrip().endswith(b"="):
            function.children.remove(default)
            pair = made_of(Kind.PAIR, "parameter", key=name, value=default)
            function.children[function.children.index(name)] = pair


def lift_cases(switch: Node, source: bytes) -> None:
    """For a grammar that puts a switch's cases in an ordinary block."""
    if switch.children and switch.children[-1].kind == Kind.BLOCK:
        for case in switch.children.pop().children:
            case.role = "case"
            switch.children.append(case)


def _by_keyword(jump: Node, source: bytes) -> None:
    if source.startswith(b"throw", jump.start):
        jump.kind, jump.text = Kind.RAISE, "throw"
    elif source.startswith(b"return", jump.start):
        jump.kind, jump.text = Kind.RETURN, ""


def _adjacent_strings(node: Node, source: bytes) -> None:
    node.text = "+"


ADJACENT_STRINGS = Shape(Kind.OPERATION, rest="operand", then_call=_adjacent_strings)
#: For a grammar with one type for `throw`, `return`, `break` and `continue`.
ANY_JUMP = Shape(Kind.JUMP, rest="value", dropped=("label", "throw_keyword"), then_call=_by_keyword)
VALUES = Shape(Kind.LIST, rest="item", then_call=unwrap_single)

_SHARED: Table = {
    **each(WRAPPER, "expression_statement parenthesized_expression await_expression else_clause"),
    **each(WRAPPER, "arguments argument_list parameters parameter_list formal_parameters"),
    **each(WRAPPER, "finally_clause switch_body switch_block modifiers"),
    **each(FIRST_CHILD, "interpolation template_substitution generic_type"),
    **each(NAME, "identifier type_identifier field_identifier simple_identifier this self super"),
    **each(NUMBER, "number integer float number_literal integer_literal float_literal"),
    **each(CONSTANT, "true false null nil none null_literal boolean boolean_literal"),
    **each(PATTERN, "regex char_literal character_literal"),
    **each(STRING, "string string_literal raw_string_literal"),
    **each(LIST, "list array tuple tuple_expression"),
    **each(MEMBER, "member_expression field_expression scoped_identifier"),
    **each(CALL, "call call_expression new_expression object_creation_expression"),
    **each(OPERATION, "binary_expression unary_expression binary_operator unary_operator"),
    **each(ASSIGNMENT, "assignment assignment_expression augmented_assignment_expression"),
    **each(FUNCTION, "function_definition function_declaration lambda lambda_expression"),
    **each(FUNCTION, "method_declaration constructor_declaration"),
    **each(CLASS, "class_definition class_declaration interface_declaration"),
    **each(BLOCK, "block compound_statement class_body declaration_list"),
    **each(IF, "if_statement if_expression conditional_expression ternary_expression"),
    **each(SWITCH, "switch_statement switch_expression match_statement match_expression"),
    **each(LOOP, "for_statement foreach_statement while_statement do_statement"),
    **each(LOOP, "for_expression while_expression"),
    **each(RAISE, "throw_statement throw_expression"),
    **each(RETURN, "return_statement return_expression"),
    **each(JUMP, "break_statement continue_statement"),
    "concatenated_string": ADJACENT_STRINGS,
    "variable_declarator": ASSIGNMENT,
    "subscript_expression": INDEX,
    "case_statement": CASE,
    "try_statement": TRY,
    "pair": PAIR,
}
