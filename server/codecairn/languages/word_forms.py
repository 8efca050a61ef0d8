"""What part a word plays in its syntax tree, as far as replacing it is concerned."""

import re
from collections.abc import Iterable
from typing import Literal

from tree_sitter import Node

from codecairn.languages.extract import parse_as
from codecairn.languages.naming import Shorthand
from codecairn.languages.packs.namings import SHORTHANDS
from codecairn.languages.registry import packs

#: A "shorthand" is a key and its value at once, and a "pattern" a key and the variable that it
#: fills: `{total}` on the right and on the left of an assignment. "" is for a word that the
#: grammar does not read, as in a template's markup.
Form = Literal["", "name", "type", "member", "key", "shorthand", "pattern", "string", "comment"]

_BY_TYPE: dict[str, Form] = {
    "type_identifier": "type",
    "shorthand_property_identifier": "shorthand",
    "shorthand_property_identifier_pattern": "pattern",
    "shorthand_field_identifier": "pattern",
    "property_identifier": "member",
    "private_property_identifier": "member",
    "field_identifier": "member",
    "instance_variable": "member",
    "class_variable": "member",
}
_STRING = re.compile("string|symbol|heredoc|regex|char|text")
_AROUND_TYPES = ("type", "generic_type", "type_parameter", "union_type", "subscript", "list")
_TAKES_VALUES = re.compile(rb"[\w.]*(?:Literal|Annotated)\[")
_LONGEST_TAG = 2000
_ENCLOSED = re.compile(r'\{[^{}]*\}|="[^"]*"')
_OPEN_TAG = re.compile(r'<[A-Za-z][^<>{"]*\Z')
_KEYED = re.compile("pair|keyword_argument|named_argument|keyed_element|field_initializer")


def forms_at(language: str, source: bytes, offsets: Iterable[int]) -> dict[int, Form]:
    _, parsed, tree = parse_as(packs()[language], source)
    nodes = {at: tree.root_node.descendant_for_byte_range(at, at + 1) for at in offsets}
    return {
        at: _form(node) if node and parsed[at : at + 1] == source[at : at + 1] else ""
        for at, node in nodes.items()
    }


def attribute_shorthand(language: str, source: bytes, start: int, end: int) -> Shorthand | None:
    before = source[max(start - _LONGEST_TAG, 0) : start].decode(errors="ignore")
    after = source[end : end + 1].decode(errors="ignore")
    for each in SHORTHANDS.get(language, ()):
        found = re.search(rf"(?:{each.before})\Z", before)
        if found and re.match(each.after, after):
            tag = before[: found.start()]
            while (shorter := _ENCLOSED.sub("", tag)) != tag:
                tag = shorter
            return each if _OPEN_TAG.search(tag) else None
    return None


def _form(node: Node) -> Form:
    if (parent := node.parent) is None:
        return ""
    if "comment" in node.type or "comment" in parent.type:
        return "comment"
    if parent.type == "shorthand_field_initializer":
        return "shorthand"
    if parent.type == "literal_element" and parent.parent:
        node, parent = parent, parent.parent
    if parent.type == "pair" and node.type in ("identifier", "constant"):
        return "name"
    if _KEYED.fullmatch(parent.type) and parent.named_children[0] == node:
        return "key" if parent.named_child_count > 1 else "shorthand"
    if node.type in _BY_TYPE:
        return _BY_TYPE[node.type]
    if not _STRING.search(node.type):
        return "name"
    return "type" if _is_quoted_annotation(parent) else "string"


def _is_quoted_annotation(string: Node) -> bool:
    node = string.parent
    while node is not None and node.type in _AROUND_TYPES:
        if _TAKES_VALUES.match(node.text or b""):
            return False
        if node.type == "type" and not (node.parent and node.parent.type in _AROUND_TYPES):
            return True
        node = node.parent
    return False
