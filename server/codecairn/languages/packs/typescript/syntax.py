"""Questions about JavaScript's and TypeScript's syntax trees."""

from collections.abc import Iterator

from tree_sitter import Node

from codecairn.languages.walk.walker import first_part, last_part, parts

#: The member that an object, a class or a module stands for when it is called.
CALLED = "()"
#: The member that an index signature declares.
INDEXED = "[]"
#: Specifiers that no import can spell: the global object, and the file's own exports.
GLOBALS = "<globals>"
OWN_EXPORTS = "<exports>"
#: The package of a file with no imports or exports, whose top-level names other files see.
SCRIPT = "<script>"

FUNCTIONS = frozenset(["arrow_function", "function_expression", "generator_function"])
_TRANSPARENT = frozenset(
    ["parenthesized_expression", "non_null_expression", "satisfies_expression", "as_expression"]
)
_BINDING_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}


def bare(node: Node) -> Node:
    """An expression without the brackets and type assertions around it."""
    while node.type in _TRANSPARENT and (inner := parts(node)):
        node = inner[0]
    return node


def keywords_before(node: Node, name: Node | None) -> set[str]:
    """Modifiers such as `static`, `async` and `get`."""
    end = name.start_byte if name else node.end_byte
    return {child.type for child in node.children if child.start_byte < end}


def bound_names(pattern: Node | None) -> Iterator[Node]:
    """The identifiers that a pattern declares."""
    stack = [pattern]
    while stack:
        if (node := stack.pop()) is None:
            continue
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif kind in _BINDING_FIELDS:
            stack.append(node.child_by_field_name(_BINDING_FIELDS[kind]))
        elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
            stack.extend(node.named_children)


def first_argument(call: Node) -> Node | None:
    return first_part(call.child_by_field_name("arguments"))


def last_name(node: Node) -> Node:
    """The `c` of `a.b.c` or of `a.b.c<T>`."""
    while inner := node.child_by_field_name("name") or node.child_by_field_name("property"):
        node = inner
    return node


def leaves_block(statement: Node | None) -> bool:
    """Whether a statement ends by jumping elsewhere."""
    if statement is not None and statement.type == "statement_block":
        statement = last_part(statement)
    jumps = ("return_statement", "throw_statement", "continue_statement", "break_statement")
    return statement is not None and statement.type in jumps
