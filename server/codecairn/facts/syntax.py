"""How a file is written, as a tree with the same kinds of node in every language.

A file's facts keep only what decides a type. This tree keeps the rest: literals, arguments,
decorators and the branches around a statement. Brackets, casts and `await` are left out.
Offsets and columns count UTF-8 bytes from 0, and lines count from 1.
"""

from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from msgspec.msgpack import Decoder, encode

from codecairn.base.compression import compress, decompress


class Kind(IntEnum):
    """Each comment gives the node's `text`, if it has one, and the roles of its children."""

    OTHER = 0  # text: the grammar's name for it
    NAME = auto()  # text: the name
    STRING = auto()  # text: what is between its quotes; if it has holes, "text" and "hole" parts
    NUMBER = auto()  # text: as written
    CONSTANT = auto()  # text: `true`, `None`, `nil`
    PATTERN = auto()  # text: a regular expression or a character, as written
    LIST = auto()  # "item"; also a tuple, a set, or several values or targets
    MAP = auto()  # "item", of which at least one is a PAIR; also an object or struct literal
    PAIR = auto()  # "key", "value": an entry, a keyword argument, or a parameter with its default
    SPREAD = auto()  # "value"
    MEMBER = auto()  # "object", "name"; also `a::b`
    INDEX = auto()  # "object", "key"
    CALL = auto()  # text: "new", "!" for a macro, or ""; "callee", "argument", "block"
    DECORATOR = auto()  # "callee", "argument"; also an annotation or an attribute
    OPERATION = auto()  # text: the operator, which is "+" for any joining of strings; "operand"
    ASSIGNMENT = auto()  # text: the operator; "target", "value"; also a declaration
    FUNCTION = auto()  # "name" unless it is written in place, "parameter", "body"
    CLASS = auto()  # "name", "body"
    BLOCK = auto()  # its statements
    IF = auto()  # text: "if", "unless", "?" and so on; "setup", "test", "then", "otherwise"
    SWITCH = auto()  # "setup", "subject", "case"
    CASE = auto()  # "label" unless it is the default, "test", "body"
    TRY = auto()  # "body", "handler", "otherwise", "cleanup"
    CATCH = auto()  # "error" (each type caught), "test", "body"
    LOOP = auto()  # text: its keyword; "target", "subject", "test", "body"
    RAISE = auto()  # text: its keyword; "value", "message"
    RETURN = auto()  # "value"
    JUMP = auto()  # text: "break" or "continue", as the language spells it
    ASSERT = auto()  # "test", "message"


class Node:
    """Compared by identity. A "body" is one BLOCK, or else the statements themselves."""

    __slots__ = ("children", "end", "kind", "parent", "role", "start", "syntax", "text")

    syntax: "Syntax"

    def __init__(self, kind: Kind, role: str, start: int, end: int, text: str = "") -> None:
        self.kind = kind
        #: What it is to its parent, or "".
        self.role = role
        self.start = start
        self.end = end
        self.text = text
        self.children: list[Node] = []
        self.parent: Node | None = None

    def __repr__(self) -> str:
        label = f"{self.role}:" * bool(self.role) + self.kind.name.lower()
        inside = [repr(self.text)] * bool(self.text) + list(map(repr, self.children))
        return f"{label}({' '.join(inside)})"

    @property
    def written(self) -> str:
        return self.syntax.source[self.start : self.end].decode(errors="replace")

    @property
    def line(self) -> int:
        return self.syntax.line_of(self.start)

    @property
    def end_line(self) -> int:
        return self.syntax.line_of(max(self.start, self.end - 1))

    @property
    def name_node(self) -> "Node | None":
        """The last name of a chain or of what is called, a definition's name, or a pair's key."""
        node: Node | None = self
        while node is not None and node.kind not in (Kind.NAME, Kind.STRING):
            node = node.child(_NAMING_ROLES.get(node.kind, "name"))
        return node

    @property
    def name(self) -> str:
        node = self.name_node
        return node.text if node else ""

    @property
    def receiver(self) -> "Node | None":
        """The `a` of `a.b` and of `a.b()`."""
        member = self.child("callee") or self
        return member.child("object") if member.kind == Kind.MEMBER else None

    @property
    def dotted(self) -> str:
        """`a.b.c` for a chain of names, or for a call of one. Otherwise ""."""
        names = []
        node: Node | None = self.child("callee") or self
        while node is not None and node.kind == Kind.MEMBER:
            names.append(node.name)
            node = node.child("object")
        return ".".join([node.text, *reversed(names)]) if node and node.kind == Kind.NAME else ""

    @property
    def arguments(self) -> list["Node"]:
        """Those given by position."""
        return [node for node in self.all("argument") if node.kind != Kind.PAIR]

    def child(self, role: str) -> "Node | None":
        for node in self.children:
            if node.role == role:
                return node
        return None

    def all(self, role: str) -> list["Node"]:
        return [node for node in self.children if node.role == role]

    def keyword(self, *names: str) -> "Node | None":
        """The value of a call's keyword argument, or of a map's entry, with one of these names."""
        pairs = (node for node in self.children if node.kind == Kind.PAIR)
        return next((pair.child("value") for pair in pairs if pair.name in names), None)

    def pieces(self) -> list["str | Node"]:
        """A string that is joined or has holes: its literal texts, and the nodes between them."""
        found: list[str | Node] = []
        stack = [self]
        while stack:
            node = stack.pop()
            is_join = node.kind == Kind.OPERATION and node.text == "+" and len(node.children) > 1
            if is_join or (node.kind == Kind.STRING and node.children):
                stack += reversed(node.children)
            else:
                found.append(node.text if node.kind == Kind.STRING else node)
        return found

    def walk(self) -> Iterator["Node"]:
        """This node and all within it, in the order of the text, outer before inner."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)

    def ancestors(self) -> Iterator["Node"]:
        """Innermost first."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def guards(self) -> Iterator[tuple["Node", "Node"]]:
        """What decides whether this runs, innermost first and as far as its named function.

        Each is an IF, CASE, CATCH, TRY, LOOP, short-circuit OPERATION or FUNCTION written in
        place, with the child of it that holds this node. That child's role tells the branch.
        """
        inner = self
        for outer in self.ancestors():
            if outer.kind == Kind.FUNCTION and outer.child("name"):
                return
            is_lazy = outer.kind == Kind.OPERATION and outer.text in _SHORT_CIRCUITS
            if is_lazy and inner is not outer.children[0]:
                yield outer, inner
            if outer.kind in _GUARDING and inner.role in ("then", "otherwise", "body"):
                yield outer, inner
            inner = outer


class Syntax:
    """One file's tree. `nodes` holds all of them, in the order of `Node.walk`."""

    def __init__(self, root: Node, comments: list[tuple[int, int]], source: bytes) -> None:
        self.source = source
        #: The start and end of each comment. They are not nodes.
        self.comments = comments
        self.nodes = list(root.walk())
        for node in self.nodes:
            node.syntax = self
            for child in node.children:
                child.parent = node

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.source)

    @property
    def root(self) -> Node:
        return self.nodes[0]

    def of_kind(self, *kinds: Kind) -> list[Node]:
        return [node for node in self.nodes if node.kind in kinds]

    def on_lines(self, first: int, last: int) -> list[Node]:
        """The nodes that start on these lines."""
        span = range(self.offset(first, 0), self.offset(last + 1, 0))
        found, stack = [], [self.root]
        while stack:
            if (node := stack.pop()).start in span:
                found.append(node)
            stack += [c for c in node.children[::-1] if c.start < span.stop and c.end > span.start]
        return found

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column

    def at(self, line: int, column: int) -> Node:
        """The innermost node at a position, such as a site's or a symbol's."""
        offset, node = self.offset(line, column), self.root
        while inner := _child_at(node.children, offset):
            node = inner
        return node


def line_starts(source: bytes) -> list[int]:
    """The offset of each line, and then of where a further one would start."""
    return [0, *accumulate([len(line) + 1 for line in source.split(b"\n")])]


def _child_at(children: list[Node], offset: int) -> Node | None:
    """A long list, as of statements or members, is in the order of the text."""
    if len(children) > _FEW_CHILDREN:
        node = children[bisect_right(children, offset, key=_START) - 1]
        if node.start <= offset < node.end:
            return node
    return next((node for node in children if node.start <= offset < node.end), None)


def pack_syntax(root: Node, comments: list[tuple[int, int]]) -> bytes:
    """As flat rows, so that neither packing nor unpacking recurses."""
    rows: list[_Row] = []
    stack = [(root, -1)]
    while stack:
        node, parent = stack.pop()
        stack += [(child, len(rows)) for child in reversed(node.children)]
        rows.append((node.kind, node.role, node.start, node.end, node.text, parent))
    return compress(encode((rows, comments)))


def unpack_syntax(packed: bytes, source: bytes) -> Syntax:
    rows, comments = _PACKED.decode(decompress(packed))
    nodes: list[Node] = []
    for kind, role, start, end, text, parent in rows:
        nodes.append(Node(kind, role, start, end, text))
        if parent >= 0:
            nodes[parent].children.append(nodes[-1])
    return Syntax(nodes[0], comments, source)


NO_SYNTAX = pack_syntax(Node(Kind.BLOCK, "", 0, 0), [])

_FEW_CHILDREN = 8
_START = attrgetter("start")
_Row = tuple[Kind, str, int, int, str, int]
_PACKED = Decoder(tuple[list[_Row], list[tuple[int, int]]])
_NAMING_ROLES = {
    Kind.CALL: "callee",
    Kind.DECORATOR: "callee",
    Kind.PAIR: "key",
    Kind.ASSIGNMENT: "target",
}
_GUARDING = frozenset({Kind.IF, Kind.CASE, Kind.TRY, Kind.CATCH, Kind.LOOP, Kind.FUNCTION})
_SHORT_CIRCUITS = frozenset({"and", "or", "&&", "||", "??", "?:"})
