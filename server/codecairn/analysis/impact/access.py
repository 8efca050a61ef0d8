"""Whether a use of a field or a variable reads it or writes it."""

import re
from typing import Literal

from codecairn.facts.edges import WRITE, Edge
from codecairn.facts.symbols import REFERS, VALUE_KINDS, Symbol

Access = Literal["read", "write", ""]

#: An assignment of any kind, but no comparison, match or arrow.
_ASSIGNS = re.compile(rb"[@$#]*\w+!?\s*(?:(?:[-+*/%&|^?]{1,2}|<<|>>)?=(?![=>~])|\+\+|--)")
_CHANGES_BEFORE = re.compile(rb"(?:\+\+|--|\bdel(?:ete)? )[\w$.>-]*$")
#: One of several targets, as in `a.x, a.y = point`.
_FIRST_TARGETS = re.compile(rb"\s*(?:[\w.@]+, *)*[\w.@]*")
_FURTHER_TARGETS = re.compile(rb"@?\w+(?:, *[\w.@]+)+ = |\w+: [^=]+ = ")


def access_of(edge: Edge, target: Symbol, line: str) -> Access:
    """`line` is the text of the edge's line. A use that is neither, such as a call, gives ""."""
    if edge.kind != REFERS or not (edge.access or target.kind in VALUE_KINDS) or edge.site < 0:
        return ""
    if edge.access:
        return "write" if edge.access == WRITE else "read"
    text = line.encode()
    before, after = text[max(0, edge.column - 200) : edge.column], text[edge.column :]
    is_last = not re.match(rb"\w+(?:\.|->|\[|\()", after)
    if _ASSIGNS.match(after) or (is_last and _CHANGES_BEFORE.search(before)):
        return "write"
    return "write" if _FURTHER_TARGETS.match(after) and _FIRST_TARGETS.fullmatch(before) else "read"
