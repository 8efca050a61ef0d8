"""What rustfmt may change in Rust."""

from tree_sitter import Node

from codecairn.languages.comparison.layout import Layout, code_in, text_of, without_spaces

_JUMPS = ("return_expression", "break_expression", "continue_expression")


def _brace(_node: Node, parent: Node) -> str | None:
    """An arm or a closure gets braces around its one expression when it grows long."""
    around = parent.parent if parent.type == "block" else None
    if around is None or around.type not in ("match_arm", "closure_expression"):
        return None
    inside = code_in(parent)
    is_expression = len(inside) == 1 and not inside[0].type.endswith(("_declaration", "_item"))
    return "" if is_expression else None


def _semicolon(_node: Node, parent: Node) -> str | None:
    """It discards a value, but `return` has none."""
    is_jump = parent.type == "expression_statement" and parent.children[0].type in _JUMPS
    return "" if is_jump else None


def _bracket(node: Node, parent: Node) -> str | None:
    """`(a.f)()` calls a field, and `a.f()` a method."""
    around = parent.parent if parent.type == "parenthesized_expression" else None
    return node.type if around and around.type == "call_expression" else None


def _comma(_node: Node, parent: Node) -> str | None:
    return "" if parent.type == "match_arm" else None


def _leading_bar(node: Node, parent: Node) -> str | None:
    return "" if parent.type == "or_pattern" and parent.start_byte == node.start_byte else None


def _sortable(node: Node, parent: Node) -> str | None:
    """`use` with its paths in order, or `mod name;`. Not where an attribute is bound to it."""
    before = node.prev_named_sibling
    if node.child_by_field_name("body") or (before and before.type == "attribute_item"):
        return None
    if (argument := node.child_by_field_name("argument")) is None:
        return without_spaces(node, parent)
    paths = []
    stack = [("", argument)]
    while stack:
        prefix, item = stack.pop()
        if item.type == "scoped_use_list":
            path, items = item.child_by_field_name("path"), item.children[-1]
            stack.append((f"{prefix}{without_spaces(path, item) if path else ''}::", items))
        elif item.type == "use_list":
            stack += [(prefix, child) for child in code_in(item)]
        else:
            paths.append(prefix + " ".join(text_of(item).split()))
    return " ".join([text_of(node.children[0]), *sorted(paths)])


LAYOUT = Layout(
    tuples=("tuple_expression", "tuple_type", "tuple_pattern"),
    spellings={
        "{": _brace,
        "}": _brace,
        "(": _bracket,
        ")": _bracket,
        ";": _semicolon,
        ",": _comma,
        "|": _leading_bar,
        "use_declaration": _sortable,
        "mod_item": _sortable,
    },
    unordered=("use_declaration", "mod_item"),
)
