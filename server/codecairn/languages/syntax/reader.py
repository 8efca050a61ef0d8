"""Reads a grammar's tree by a pack's table. It does not recurse, so any depth is safe."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from tree_sitter import Node as TreeNode

from codecairn.facts.syntax import Kind, Node
from codecairn.languages.syntax.shapes import STRING, Shape, Table, become, made_of

_OTHER = Shape(Kind.OTHER)
_LEAVES = frozenset({Kind.NAME, Kind.NUMBER, Kind.CONSTANT, Kind.PATTERN})
_KEYWORDED = frozenset({Kind.IF, Kind.LOOP, Kind.RAISE, Kind.JUMP})
_QUOTED = re.compile(rb"""([A-Za-z@$]*)(#*)("{3}|'{3}|["'`])(.*)\3\2""", re.DOTALL)
_DELIMITERS = ("_start", "_end", "_quote", "_delimiter")


def read_syntax(
    tree: TreeNode, source: bytes, table: Table, near: Sequence[int] = ()
) -> tuple[Node, list[tuple[int, int]]]:
    """The root and the comments. With sorted offsets, only the statements that hold one."""
    root = Node(Kind.BLOCK, "", 0, len(source))
    comments: list[tuple[int, int]] = []
    made: list[tuple[Node, Shape]] = []
    stack = [(child, role, root) for child, role in _children(tree, _OTHER, "", comments)[::-1]]
    while stack:
        written, role, parent = stack.pop()
        if near and (parent.kind == Kind.BLOCK or role == "body"):
            at = bisect_left(near, written.start_byte)
            if at == len(near) or near[at] >= written.end_byte:
                continue
        shape = table.get(written.type) or (STRING if _is_string(written) else _OTHER)
        if shape.kind is None:
            inside = _children(written, shape, role, comments)
        else:
            node = Node(shape.kind, role, written.start_byte, written.end_byte)
            parent.children.append(node)
            made.append((node, shape))
            if shape.kind in _LEAVES:
                node.text = source[node.start : node.end].decode(errors="replace")
                continue
            if shape.kind == Kind.STRING:
                inside = _read_string(node, written, shape, source)
            else:
                node.text = _word(written, shape.kind, source)
                inside = _children(written, shape, "", comments)
            parent = node
        stack += [(child, own_role, parent) for child, own_role in reversed(inside)]
    for node, shape in reversed(made):
        _regularise(node)
        if shape.then_call:
            shape.then_call(node, source)
    return root, sorted(comments)


def _children(
    node: TreeNode, shape: Shape, inherited: str, comments: list[tuple[int, int]]
) -> list[tuple[TreeNode, str]]:
    """The named children with their roles. Comments are noted and left out."""
    roles, named, found = shape.roles, [], []
    for at, child in enumerate(node.named_children):
        if "comment" in (kind := child.type):
            comments.append((child.start_byte, child.end_byte))
        elif kind != "line_continuation":
            named.append((child, kind, node.field_name_for_named_child(at) if roles else None))
    for at, (child, kind, field) in enumerate(named):
        role = shape.rest
        if roles:
            by_name = roles.get(field or "") or roles.get(kind)
            role = by_name or roles.get(at) or roles.get(at - len(named)) or role
        if role != "dropped":
            found.append((child, inherited if role in ("", "inherited") else role))
    return found


def _word(node: TreeNode, kind: Kind, source: bytes) -> str:
    """The operator or keyword that is a node's text."""
    if kind == Kind.OTHER:
        return node.type
    if kind == Kind.CALL:
        is_creation = "new" in node.type or "creation" in node.type
        return "new" if is_creation else "!" * ("macro" in node.type)
    if kind not in _KEYWORDED and kind not in (Kind.OPERATION, Kind.ASSIGNMENT):
        return ""
    operator = node.child_by_field_name("operator")
    tokens = [operator] if operator else [child for child in node.children if not child.is_named]
    words = [source[token.start_byte : token.end_byte].decode(errors="replace") for token in tokens]
    if kind == Kind.OPERATION:
        return " ".join(word for word in words if word not in "()")
    return next((word for word in words if kind in _KEYWORDED or word.endswith("=")), "")


def _is_string(node: TreeNode) -> bool:
    """So that a string of a type that the table lacks is never taken for code."""
    return "string" in node.type.lower() and _QUOTED.fullmatch(node.text or b"") is not None


def _read_string(
    node: Node, written: TreeNode, shape: Shape, source: bytes
) -> list[tuple[TreeNode, str]]:
    """Gives the node its text and, if it has holes, the texts between them. Returns the holes."""
    start, end, has_doubled_braces = node.start, node.end, False
    if quoted := _QUOTED.fullmatch(source, start, end):
        start, end = quoted.span(4)
        has_doubled_braces = b"f" in quoted[1].lower() or b"$" in quoted[1]
    elif parts := [part for part in written.named_children if not part.type.endswith(_DELIMITERS)]:
        start, end = parts[0].start_byte, parts[-1].end_byte
    else:
        start += source.startswith(b":", start)

    def text(first: int, last: int) -> str:
        plain = source[first:last].decode(errors="replace")
        return plain.replace("{{", "{").replace("}}", "}") if has_doubled_braces else plain

    node.text = text(start, end)
    holes = [part for part in written.named_children if part.type in shape.roles]
    if holes:
        # Some grammars give a hole's `${` and `}` as tokens beside it.
        cuts = [part for part in written.children if not part.is_named or part in holes]
        edges = [start, *(at for cut in cuts for at in (cut.start_byte, cut.end_byte)), end]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            if start <= first < last <= end:
                node.children.append(Node(Kind.STRING, "text", first, last, text(first, last)))
    return [(hole, "hole") for hole in holes]


def _regularise(node: Node) -> None:
    """Gives one form to what grammars arrange in several ways."""
    kind, children = node.kind, node.children
    if kind == Kind.STRING:
        children.sort(key=lambda part: part.start)
    elif kind in (Kind.PAIR, Kind.MEMBER) and len(children) == 1:
        become(node, children[0])
    elif kind == Kind.LIST and any(item.kind == Kind.PAIR for item in children):
        node.kind = Kind.MAP
    elif kind == Kind.CALL and (name := node.child("name")):
        receiver = node.child("object")
        name.role = "callee"
        callee = made_of(Kind.MEMBER, "callee", object=receiver, name=name) if receiver else name
        node.children = [callee, *(c for c in children if c is not name and c is not receiver)]
    elif kind == Kind.DECORATOR and len(children) == 1 and children[0].kind == Kind.CALL:
        node.children = children[0].children
    elif kind == Kind.IF:
        # Each `elif` holds the branches after it, as an `else if` does.
        for earlier, later in pairwise(node.all("otherwise")):
            if earlier.kind == Kind.IF and not earlier.child("otherwise"):
                children.remove(later)
                earlier.children.append(later)
                earlier.end = node.end
