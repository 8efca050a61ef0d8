"""The definitions of a Python file that can be read again one by one."""

from collections.abc import Iterator

from tree_sitter import Node

from codecairn.languages.reuse.pieces import Candidate


def candidates(block: Node, depth: int = 0) -> Iterator[Candidate]:
    """The functions and classes of the top level, and those directly in these classes."""
    for node in block.named_children:
        is_decorated = (kind := node.type) == "decorated_definition"
        if not is_decorated and kind not in ("function_definition", "class_definition"):
            continue
        definition = node.child_by_field_name("definition") if is_decorated else node
        if definition and (body := definition.child_by_field_name("body")):
            yield Candidate(node, body, depth)
            is_open = not depth and definition.type == "class_definition"
            if is_open and definition.child_by_field_name("type_parameters") is None:
                yield from candidates(body, 1)
