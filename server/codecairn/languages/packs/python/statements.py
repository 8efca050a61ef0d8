"""Python's imports and control flow."""

from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.python.annotations import parse_type
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.packs.python.narrowing import narrow
from codecairn.languages.packs.python.variables import store, unpack
from codecairn.languages.walk.walker import child_of_type, first_part, last_part, parts

#: Without `break`: what a branch assigns before one is still there after the loop.
_EXITS = frozenset(["return_statement", "raise_statement", "continue_statement"])


class _Imported(NamedTuple):
    name: Node
    alias: str


def on_import_statement(w: PythonWalker, node: Node) -> None:
    for name, alias in _imported_names(w, node):
        dotted = "".join(w.text(name).split())
        module = w.imports(w.make.module(dotted), (parts(name) or [name])[-1])
        first = dotted.partition(".")[0]
        w.alias(alias or first, module if alias else w.make.module(first), name)


def on_import_from_statement(w: PythonWalker, node: Node) -> None:
    source = node.child_by_field_name("module_name")
    if source is None:
        return
    module = w.make.module("".join(w.text(source).split()))
    if child_of_type(node, "wildcard_import"):
        w.alias(WILDCARD, w.imports(module, source), node)
    for name, alias in _imported_names(w, node):
        value = w.imports(w.make.attr(module, w.text(name)), name)
        w.alias(alias or w.text(name), value, name)


def _imported_names(w: PythonWalker, node: Node) -> list[_Imported]:
    found = []
    for item in node.children_by_field_name("name"):
        alias = item.child_by_field_name("alias")
        name = item.child_by_field_name("name") or item
        found.append(_Imported(name, w.text(alias) if alias else ""))
    return found


def on_yield(w: PythonWalker, node: Node) -> None:
    value = w.last(node)
    each = w.make.element(value) if child_of_type(node, "from") else value
    w.returns.append(w.make.library("Generator", each))


def on_assert_statement(w: PythonWalker, node: Node) -> None:
    w.children(node)
    narrow(w, first_part(node), None)


def on_if_statement(w: PythonWalker, node: Node) -> None:
    first = node.child_by_field_name("condition")
    w.visit(first)
    fork = w.scopes.fork()
    failed: list[Node | None] = []
    for clause in (node, *node.children_by_field_name("alternative")):
        for test in failed:
            narrow(w, test, fork, holds=False)
        test = clause.child_by_field_name("condition")
        if clause is not node:
            w.visit(test)
        narrow(w, test, fork)
        body = clause.child_by_field_name("consequence" if test else "body")
        w.visit(body)
        fork.end(falls_through=_falls_through(body))
        failed = [test] if test else []
    if failed:
        narrow(w, failed[0], fork, holds=False)
        fork.end()
    fork.join(exhaustive=True)


def on_for_statement(w: PythonWalker, node: Node) -> Expr:
    items = w.field(node, "right")
    unpack(w, node.child_by_field_name("left"), w.make.element(items))
    return _read_loop(w, node)


def on_while_statement(w: PythonWalker, node: Node) -> Expr:
    w.field(node, "condition")
    return _read_loop(w, node)


def _read_loop(w: PythonWalker, node: Node) -> Expr:
    with w.scopes.fork() as fork:
        narrow(w, node.child_by_field_name("condition"), fork)
        w.field(node, "body")
    w.field(node, "alternative")
    return UNKNOWN


def on_except_clause(w: PythonWalker, node: Node) -> None:
    fork = w.scopes.fork()
    body = None
    for child in parts(node):
        if child.type == "as_pattern":
            caught, *_, target = parts(child)
            options = parts(caught) if caught.type == "tuple" else [caught]
            unpack(w, target, w.make.union([w.make.typed(w.visit(o)) for o in options]))
        else:
            w.visit(body := child)
    fork.end(falls_through=_falls_through(body))
    fork.join()


def on_with_item(w: PythonWalker, node: Node) -> None:
    for child in parts(node):
        if child.type == "as_pattern":
            manager, *_, target = parts(child)
            unpack(w, target, _enter_context(w, manager, node))
        else:
            _enter_context(w, child, node)


def _enter_context(w: PythonWalker, manager: Node, item: Node) -> Expr:
    value = w.visit(manager)
    statement = item.parent.parent if item.parent else None
    opening = statement.child(0) if statement else None
    prefix = "__a" if opening is not None and opening.type == "async" else "__"
    for method in (f"{prefix}enter__", f"{prefix}exit__") if value and opening else ():
        w.site(REFERS, w.make.term(op.Implicit(value, method)), opening or manager, "with")
    entered = w.make.invoke(value, f"{prefix}enter__")
    return entered if prefix == "__" else w.make.unwrap(entered, "Awaitable")


def on_match_statement(w: PythonWalker, node: Node) -> None:
    subject = node.child_by_field_name("subject")
    value = w.visit(subject)
    fork = w.scopes.fork()
    for case in parts(node.child_by_field_name("body")):
        for child in parts(case):
            if child.type != "case_pattern":
                w.visit(child)
            elif (shown := _bind_pattern(w, child, value)) != value and subject is not None:
                fork.narrow(w.text(subject), shown)
        fork.end(falls_through=_falls_through(case.child_by_field_name("consequence")))
    fork.join()


def _bind_pattern(w: PythonWalker, node: Node, value: Expr, depth: int = 0) -> Expr:
    """Bind a pattern's captures, and return what it shows the matched value to be."""
    inner = parts(node) if depth < 50 else []
    if node.type in ("dotted_name", "splat_pattern"):
        if len(inner) == 1:
            store(w, inner[0], value)
        else:
            _refer_to(w, inner)
    elif node.type == "class_pattern" and inner:
        _refer_to(w, parts(inner[0]))
        value = parse_type(w, w.text(inner[0]))
        for child in inner[1:]:
            _bind_pattern(w, child, _keyword_value(w, child, value), depth + 1)
    elif node.type == "as_pattern" and inner:
        value = _bind_pattern(w, inner[0], value, depth + 1)
        store(w, inner[-1], value)
    elif node.type in ("case_pattern", "union_pattern", "keyword_pattern"):
        options = inner[node.type == "keyword_pattern" :]
        return w.make.union([_bind_pattern(w, o, value, depth + 1) for o in options] or [value])
    else:
        for child in inner:
            _bind_pattern(w, child, UNKNOWN, depth + 1)
    return value


def _refer_to(w: PythonWalker, names: list[Node]) -> None:
    """Leave sites for a dotted name in a pattern: a class's, or a constant's."""
    value = w.variable(names[0]) if names else UNKNOWN
    for name in names[1:]:
        value = w.member(value, name)


def _keyword_value(w: PythonWalker, pattern: Node, owner: Expr) -> Expr:
    keyword = parts(child_of_type(pattern, "keyword_pattern"))
    return w.make.attr(owner, w.text(keyword[0])) if keyword else UNKNOWN


def _falls_through(block: Node | None) -> bool:
    last = last_part(block)
    return last is None or last.type not in _EXITS
