"""What a formatter may change in one language, without changing what the code means."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

#: Given a node and its parent: the text that stands for the whole node, "" to leave the node out,
#: or None to read it in the usual way.
Spelling = Callable[[Node, Node], str | None]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """White space between tokens, comments and trailing commas are layout in every language.

    Memos store fingerprints that depend on this. After a change here, the code that it concerns
    seems edited to them, unless they are migrated.
    """

    #: Node types whose round brackets only group: the shape of the tree says the same.
    grouping: Collection[str] = ("parenthesized_expression",)
    #: Node types that differ only by such brackets, each with the type that stands for it.
    same_types: Mapping[str, str] = field(default_factory=dict)
    #: Node types inside which only the tokens count, as the grammar has several trees for them.
    flat: Collection[str] = ()
    #: Node types that join strings, which are then one string.
    concatenations: Collection[str] = ("concatenated_string",)
    #: Node types in which a trailing comma counts if it is the only one, as in `(a,)`.
    tuples: Collection[str] = ()
    optional_semicolons: bool = False
    #: Whether 'a' is "a". With "unless_special", it is not if it has an escape or a variable.
    same_quotes: Literal["never", "always", "unless_special"] = "never"
    #: Matches the comments that a compiler obeys.
    directives: re.Pattern[bytes] | None = None
    #: Node types whose text the grammar does not split, such as a macro's body.
    unsplit: Collection[str] = ()
    #: Splits text that has no tree into words. A match of the group `comment` is left out.
    words: re.Pattern[bytes] = re.compile(
        rb'(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z))|"(?:[^"\\\n]|\\.)*"'
        rb"|'(?:[^'\\\n]|\\.)'|\w+|\+\+|--|[^\s\\]",
        re.DOTALL,
    )
    #: By node type, for all else that a formatter does.
    spellings: Mapping[str, Spelling] = field(default_factory=dict)
    #: Node types with a spelling, among which neighbours may be sorted, as imports are.
    unordered: Collection[str] = ()


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def verbatim(node: Node, _parent: Node) -> str:
    return text_of(node)


def without_spaces(node: Node, _parent: Node) -> str:
    """For a node that has no white space of any meaning."""
    leaves = [child for child in node.children if "comment" not in child.type] or [node]
    return "".join(word for leaf in leaves for word in text_of(leaf).split())


def number(node: Node, _parent: Node) -> str:
    """`0XAB` is `0xab`, `1.50` is `1.5`, `.5` is `0.5` and `1E+3` is `1e3`."""
    text = text_of(node).lower()
    if found := re.fullmatch(r"(\d*)\.(\d*?)0*((?:e.*)?[ij]?)", text):
        text = f"{found[1] or 0}.{found[2]}{found[3]}"
    return text.replace("e+", "e")


def code_in(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if "comment" not in child.type]
