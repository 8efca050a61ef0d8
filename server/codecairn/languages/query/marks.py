"""Runs a pack's query, and arranges what it captured as a tree of marks.

A pattern has one capture that gives its node a role, such as `@definition.function`. Its other
captures, such as `@name`, are the parts of that mark. Patterns that give one node the same role
add up, so an optional part can have a pattern of its own; the first that has a kind decides it.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from codecairn.languages.parsing import load_grammar

#: Where one node has several roles, the earlier encloses the later.
ROLES = (
    "skip",
    "package",
    "argument",
    "parameter",
    "definition",
    "local",
    "scope",
    "import",
    "reference",
)

_RANKS = {role: rank for rank, role in enumerate(ROLES)}
_LONGEST_CHAIN = 60
#: The query engine slows down without bound on syntax that is nested deeper.
DEEPEST_SYNTAX = 2000


@dataclass(slots=True, eq=False)
class Mark:
    role: str
    node: Node
    start: int
    end: int
    kind: str = ""
    parts: dict[str, list[Node]] = field(default_factory=dict)
    children: list["Mark"] = field(default_factory=list)

    def part(self, name: str) -> Node | None:
        found = self.parts.get(name)
        return found[0] if found else None

    def within(self, role: str) -> list["Mark"]:
        return [child for child in self.children if child.role == role]

    def parameters(self) -> list["Mark"]:
        """A definition's parameters. If it is written as a call, they are in its arguments."""
        found = []
        for child in self.children:
            if child.role == "parameter":
                found.append(child)
            elif child.role == "argument" or child.kind == "ignore":
                found += child.parameters()
        return found


def find_marks(grammar: str, query: Path, root: Node, suffixes: tuple[str, ...]) -> list[Mark]:
    """The outermost marks, in source order. `suffixes` is as in a `Description`."""
    marks = _collect(grammar, query, root)
    for mark in marks:
        _widen(mark, suffixes)
    marks.sort(key=lambda mark: (mark.start, -mark.end, _RANKS[mark.role]))
    onward = [mark for mark in marks if "onward" in mark.parts]
    for mark, after in zip(onward, [*onward[1:], None], strict=False):
        mark.end = after.start if after else root.end_byte
    top: list[Mark] = []
    stack: list[Mark] = []
    for mark in marks:
        while stack and stack[-1].end <= mark.start:
            stack.pop()
        (stack[-1].children if stack else top).append(mark)
        stack.append(mark)
    return top


def is_too_deep(root: Node) -> bool:
    """Whether the query left out some syntax for being nested too deeply."""
    level = [root]
    for depth in range(DEEPEST_SYNTAX + 1):
        # Only a node with enough descendants can reach the limit.
        room = DEEPEST_SYNTAX - depth
        level = [c for node in level for c in node.children if c.descendant_count > room]
        if not level:
            return False
    return True


def _collect(grammar: str, query: Path, root: Node) -> list[Mark]:
    cursor = QueryCursor(_compiled(grammar, query))
    cursor.set_max_start_depth(DEEPEST_SYNTAX)
    marks: dict[tuple[int, str, int], Mark] = {}
    for number, (_, captures) in enumerate(sorted(cursor.matches(root), key=lambda m: m[0])):
        main = next((name for name in captures if name.partition(".")[0] in _RANKS), "")
        role, _, kind = main.partition(".")
        for node in captures.get(main, ()):
            # One statement may import several names, each in a match of its own.
            key = (node.id, role, number if role == "import" else 0)
            mark = marks.get(key)
            if mark is None:
                mark = marks[key] = Mark(role, node, node.start_byte, node.end_byte)
            mark.kind = mark.kind or kind
            for name, nodes in captures.items():
                if name != main and name[0] != "_":
                    mark.parts.setdefault(name, []).extend(nodes)
    for mark in marks.values():
        for name, nodes in mark.parts.items():
            if len(nodes) > 1:
                mark.parts[name] = sorted(set(nodes), key=lambda node: node.start_byte)
    return list(marks.values())


def _widen(mark: Mark, suffixes: tuple[str, ...]) -> None:
    """Some grammars set a body beside its header, and the steps of a chain beside each other."""
    if (body := mark.part("body")) is not None:
        mark.end = max(mark.end, body.end_byte)
    if mark.role == "reference":
        node: Node | None = mark.node
        for _ in range(_LONGEST_CHAIN):
            if node is None or node.type not in suffixes:
                break
            node = node.prev_named_sibling
        mark.start = node.start_byte if node else mark.start


@cache
def _compiled(grammar: str, query: Path) -> Query:
    return Query(load_grammar(grammar), query.read_text(encoding="utf-8"))
