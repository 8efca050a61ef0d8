"""Sites for keywords and for strings that look like names. A framework may give them a meaning."""

import re
from functools import lru_cache

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import KEYWORD, LITERAL, Site
from codecairn.languages.walk.builder import Builder

_STRINGS = word_set("string encapsed_string simple_symbol hash_key_symbol bare_symbol bare_string")
_LISTS = word_set(
    "list tuple set array symbol_array string_array expression_list dictionary hash "
    "array_creation_expression"
)
#: The types of node in which `note_literals` can find something.
HOLDS_WORDS = _STRINGS | _LISTS | {"pair"}

#: A sign may come first, as in `"-created"`. Names may form a path, as in `"owner__email"`.
_NAME_LIKE = re.compile(r"""(["':]?)([-+^=@$]?[A-Za-z_]\w*(?:\.\w+)*[?!]?)["']?""", re.ASCII)
_NAME = re.compile(r"_*[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*(?:_$|[?!])?")
_STEP = re.compile(r"__(?=\w)|\.")
_LONGEST = 100
_MOST_ITEMS = 300
_DEEPEST = 6


def note_keyword(w: Builder, node: Node, call: Expr, slot: str = "") -> None:
    _note(w, KEYWORD, node, call, slot)


def note_literals(w: Builder, node: Node, call: Expr, slot: str, depth: int = 0) -> None:
    """Note a string, or the strings and keys in a list or a map. `Site` explains the arguments."""
    kind = node.type
    if kind in _STRINGS:
        _note(w, LITERAL, node, call, slot)
    elif kind == "array_element_initializer" and node.named_child_count == 1:
        note_literals(w, node.named_children[0], call, slot, depth)
    elif kind in ("pair", "array_element_initializer"):
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if kind != "pair" and node.named_child_count:
            key, value = node.named_children[0], node.named_children[-1]
        if key is not None and key.type in _STRINGS:
            _note(w, KEYWORD, key, call, slot)
            if value is not None:
                name = w.text(key).strip("\"':")[:_LONGEST]
                note_literals(w, value, call, f"{slot}.{name}" if slot else name, depth)
    elif kind in _LISTS and depth < _DEEPEST and node.named_child_count <= _MOST_ITEMS:
        for item in node.named_children:
            note_literals(w, item, call, slot, depth + 1)


def _note(w: Builder, kind: int, node: Node, call: Expr, slot: str) -> None:
    start, end = node.start_byte, node.end_byte
    if end - start < _LONGEST and (names := _names_in(w.source[start:end])):
        row, column = node.start_point
        owner = w.owner.index
        for name, offset, before in names:
            w.sites.append(
                Site(kind, UNKNOWN, name, row + 1, column + offset, owner, 0, call, slot, before)
            )


@lru_cache(maxsize=16384)
def _names_in(written: bytes) -> tuple[tuple[str, int, str], ...]:
    """Each name, its offset, and what stands before it inside the quotes."""
    found = _NAME_LIKE.fullmatch(written.decode(errors="replace"))
    if found is None or found[2].startswith("__"):
        return ()
    text, names = found[2], []
    if text.isidentifier() and "__" not in text and text != "_":  # as most are
        return ((text, found.start(2), ""),)
    starts = [0 if _NAME.match(text) else 1, *(step.end() for step in _STEP.finditer(text))]
    for start in starts:
        if name := _NAME.match(text, start):
            names.append((name[0], found.start(2) + start, text[:start]))
    return tuple(names)
