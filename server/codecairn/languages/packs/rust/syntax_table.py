"""How Rust's syntax is read."""

from codecairn.facts.syntax import Kind, Node
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import Shape, become, each, made_of, table


def _split_tokens(call: Node, source: bytes) -> None:
    """The grammar leaves a macro's arguments as tokens. Commas tell them apart."""
    if not call.children or call.children[-1].text != "token_tree":
        return
    tree = call.children.pop()
    start, group = tree.start + 1, list[Node]()
    ends = [token.start for token in tree.children[1:]] + [tree.end - 1]
    for token, end in zip(tree.children, ends, strict=False):
        group.append(token)
        before, comma, _ = source[token.end : end].partition(b",")
        if comma or end == tree.end - 1:
            call.children.append(_argument(group, start, token.end + len(before), source))
            start, group = token.end + len(before) + 1, []


def _argument(tokens: list[Node], start: int, end: int, source: bytes) -> Node:
    written = source[start:end]
    start, end = end - len(written.lstrip()), start + len(written.rstrip())
    if (start, end) == (tokens[0].start, tokens[0].end):
        tokens[0].role = "argument"
        return tokens[0]
    if len(tokens) == 2 and source[tokens[0].end : tokens[1].start].strip() == b"=":
        return made_of(Kind.PAIR, "argument", key=tokens[0], value=tokens[1])
    argument = Node(Kind.OTHER, "argument", start, end, "tokens")
    argument.children = tokens
    return argument


def _let_else(let: Node, source: bytes) -> None:
    """`let PATTERN = VALUE else { ... }` is read as `unless`."""
    if len(let.children) > 2 and let.children[-1].kind == Kind.BLOCK and not let.children[-1].role:
        block = let.children.pop()
        test = Node(Kind.ASSIGNMENT, "", let.start, let.children[-1].end, "=")
        test.children = let.children
        become(let, made_of(Kind.IF, "", test=test, then=block))
        let.text = "unless"


SYNTAX = table(
    each(shapes.WRAPPER, "attribute_item match_block try_expression closure_parameters"),
    each(shapes.WRAPPER, "field_initializer_list"),
    each(shapes.FIRST_CHILD, "generic_function type_cast_expression"),
    each(shapes.ASSIGNMENT, "const_item static_item compound_assignment_expr"),
    each(shapes.FUNCTION, "function_item closure_expression"),
    each(shapes.JUMP, "break_expression continue_expression"),
    array_expression=shapes.LIST,
    struct_expression=Shape(Kind.MAP, type="name", rest="item"),
    field_initializer=Shape(Kind.PAIR, key="field", value="value"),
    shorthand_field_initializer=Shape(Kind.NAME, then_call=shapes.shorthand),
    scoped_type_identifier=shapes.MEMBER,
    index_expression=shapes.INDEX,
    reference_expression=shapes.LAST_CHILD,
    macro_invocation=Shape(Kind.CALL, callee="macro", then_call=_split_tokens),
    attribute=Shape(Kind.DECORATOR, callee=0, then_call=_split_tokens),
    let_declaration=Shape(
        Kind.ASSIGNMENT, target="pattern", value="value", dropped="type", then_call=_let_else
    ),
    parameter=Shape(None, inherited="pattern", rest="dropped"),
    match_arm=Shape(Kind.CASE, label="pattern", rest="body"),
    match_pattern=Shape(None, test="condition"),
    loop_expression=shapes.LOOP,
)
