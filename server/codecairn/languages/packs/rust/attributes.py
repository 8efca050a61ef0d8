"""The attributes above a Rust item."""

import re
from typing import NamedTuple

from tree_sitter import Node

from codecairn.base.words import word_set

#: The options of `cfg` that are taken to hold.
_SET = word_set(
    "unix test debug_assertions target_os=linux target_family=unix target_env=gnu panic=unwind"
    " target_arch=x86_64 target_pointer_width=64 target_endian=little"
)


class _Predicate(NamedTuple):
    operator: str
    operands: list[bool]


def attributes_of(item: Node) -> list[Node]:
    """The `attribute` nodes above an item, in order."""
    found = []
    before = item.prev_sibling
    while before is not None and (before.is_extra or before.type == "attribute_item"):
        if not before.is_extra:
            found += [child for child in before.named_children if child.type == "attribute"]
        before = before.prev_sibling
    return found[::-1]


def is_usual(attribute: str) -> bool:
    """False for a `cfg(...)` that fails on 64-bit Linux with every feature on."""
    if not re.match(r"(?s)cfg\s*\(|cfg_attr\s*\(.*,\s*cfg\s*\(", attribute):
        return True
    open_calls = [_Predicate("all", [])]
    for token in re.findall(r"[^(),]+\(?|\)", re.sub(r'[\s"]', "", attribute)):
        if token.endswith("("):
            open_calls.append(_Predicate(token[:-1], []))
        elif token != ")":
            is_set = token in _SET or token.startswith(("feature=", "target_has_atomic"))
            open_calls[-1].operands.append(is_set)
        elif len(open_calls) > 1:
            name, values = open_calls.pop()
            open_calls[-1].operands.append(_holds(name, values))
    return all(open_calls[0].operands)


def _holds(operator: str, operands: list[bool]) -> bool:
    if operator == "cfg_attr":
        return not all(operands[:1]) or all(operands[1:])
    return any(operands) if operator == "any" else all(operands) != (operator == "not")
