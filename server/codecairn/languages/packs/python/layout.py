"""What black and ruff may change in Python."""

from tree_sitter import Node

from codecairn.languages.comparison.layout import Layout, code_in, number, verbatim

_TUPLES = ("tuple", "tuple_pattern", "expression_list", "pattern_list")


def _docstring(node: Node, parent: Node) -> str | None:
    """A string that stands alone does nothing, unless it has code in it."""
    is_alone = parent.type in ("block", "module") or (
        parent.type == "expression_statement" and parent.child_count == 1
    )
    return "" if is_alone and all(c.type != "interpolation" for c in node.children) else None


def _no_bases(node: Node, parent: Node) -> str | None:
    return "" if parent.type == "class_definition" and not code_in(node) else None


LAYOUT = Layout(
    grouping=("parenthesized_expression", "import_from_statement", "with_clause", *_TUPLES),
    same_types=dict.fromkeys((*_TUPLES, "expression_statement", "with_clause"), "tuple"),
    tuples=(*_TUPLES, "subscript", "expression_statement"),
    flat=("type",),
    optional_semicolons=True,
    same_quotes="always",
    spellings={
        "string": _docstring,
        "argument_list": _no_bases,
        "integer": number,
        "float": number,
        "format_specifier": verbatim,
    },
)
