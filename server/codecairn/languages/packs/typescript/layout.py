"""What prettier may change in JavaScript and TypeScript."""

import re

from tree_sitter import Node

from codecairn.languages.comparison.layout import Layout, code_in, number, text_of

_KEYED = (
    "pair",
    "pair_pattern",
    "property_signature",
    "public_field_definition",
    "enum_assignment",
)
_CHAINS = ("member_expression", "subscript_expression", "call_expression")
_TYPE_BODIES = ("object_type", "interface_body")


def _semicolon(_node: Node, parent: Node) -> str | None:
    """In a `for` header it tells the condition from the step."""
    if parent.type == "empty_statement":
        parent = parent.parent or parent
    return ";" if parent.type == "for_statement" else None


def _comma(_node: Node, parent: Node) -> str | None:
    return "" if parent.type in _TYPE_BODIES else None


def _bracket(node: Node, parent: Node) -> str | None:
    """`x => 1` is `(x) => 1`, but `(a?.b).c` is not `a?.b.c`."""
    around = parent.parent
    if around is None:
        return None
    if parent.type == "formal_parameters":
        return "" if around.type == "arrow_function" and code_in(parent) else None
    if parent.type != "parenthesized_expression" or around.type not in _CHAINS:
        return None
    link: Node | None = next(iter(code_in(parent)), None) if around.child(0) == parent else None
    while link is not None and link.type in _CHAINS:
        if any(child.type in ("optional_chain", "?.") for child in link.children):
            return node.type
        link = link.child(0)
    return None


def _no_arguments(node: Node, parent: Node) -> str | None:
    return "" if parent.type == "new_expression" and not code_in(node) else None


def _leading_operator(node: Node, parent: Node) -> str | None:
    return "" if parent.start_byte == node.start_byte else None


def _quoted_key(node: Node, parent: Node) -> str | None:
    key = (
        (parent.child_by_field_name("key") or parent.child_by_field_name("name"))
        if (parent.type in _KEYED)
        else None
    )
    name = text_of(node)[1:-1]
    return name if key == node and re.fullmatch(r"[\w$]+", name) else None


def _number(node: Node, parent: Node) -> str:
    return re.sub(r"\.(?=e|$)", "", number(node, parent))


def _space_in_markup(node: Node, _parent: Node) -> str | None:
    """Prettier writes `{" "}` where it breaks a line of JSX at a space."""
    return (
        ""
        if node.end_byte - node.start_byte == 5
        and text_of(node)[2] == " "
        and (text_of(node)[1] in "'\"")
        else None
    )


LAYOUT = Layout(
    grouping=("parenthesized_expression", "parenthesized_type"),
    optional_semicolons=True,
    same_quotes="always",
    unsplit=("jsx_text",),
    # In markup `//` starts no comment, and an apostrophe no string.
    words=re.compile(rb"(?P<comment><!--.*?(?:-->|\Z))|[\w\x80-\xff]+|[^\s'\"]", re.DOTALL),
    spellings={
        ";": _semicolon,
        ",": _comma,
        "(": _bracket,
        ")": _bracket,
        "|": _leading_operator,
        "&": _leading_operator,
        "arguments": _no_arguments,
        "string": _quoted_key,
        "number": _number,
        "jsx_expression": _space_in_markup,
    },
)
