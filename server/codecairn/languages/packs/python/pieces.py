"""The functions and methods of a Python file that can be read again one by one."""

from collections.abc import Iterator

from tree_sitter import Node

from codecairn.languages.reuse.pieces import Outermost

_DEEPEST = 8


def outermost_functions(block: Node, depth: int = 0) -> Iterator[Outermost]:
    for node in block.named_children:
        is_decorated = node.type == "decorated_definition"
        definition = node.child_by_field_name("definition") if is_decorated else node
        if definition is None or (body := definition.child_by_field_name("body")) is None:
            continue
        if definition.type == "function_definition":
            yield Outermost(node, body, depth)
        elif definition.type == "class_definition" and depth < _DEEPEST:
            is_generic = definition.child_by_field_name("type_parameters") is not None
            yield from () if is_generic else outermost_functions(body, depth + 1)
