"""Calls, decorators and JSX."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.annotations import awaited, type_arguments
from codecairn.languages.packs.typescript.assignments import assign_prototype, derive, prototype_of
from codecairn.languages.packs.typescript.context import Guard, ScriptWalker
from codecairn.languages.packs.typescript.members import read_callee, required_module
from codecairn.languages.packs.typescript.places import WHOLE_EXPORTS
from codecairn.languages.packs.typescript.stores import STORE_WORDS, is_middleware, read_store_call
from codecairn.languages.packs.typescript.syntax import (
    FUNCTIONS,
    OWN_EXPORTS,
    bare,
    first_argument,
    last_name,
)
from codecairn.languages.packs.typescript.values import fill_members
from codecairn.languages.walk.walker import first_part, parts

#: The methods that put their last argument into a container, with its type and that of any key.
_FILLS = {"push": ["Array"], "unshift": ["Array"], "add": ["Set"], "set": ["Map", "key"]}


def on_call_expression(w: ScriptWalker, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    written = node.child_by_field_name("arguments")
    if function is None or written is None:
        return w.children(node)
    if module := required_module(w, node):
        w.imports(module, first_argument(node) or node)
        return w.make.library("Promise", module) if function.type == "import" else module
    if function.type == "await_expression":
        # The grammar reads `await f<T>()` as a call of `await f`.
        return awaited(w, _read_call(w, node, (parts(function) or [function])[-1], written))
    return _read_call(w, node, function, written)


def _read_call(w: ScriptWalker, node: Node, function: Node, written: Node) -> Expr:
    nodes = parts(written) if written.type == "arguments" else []
    if bare(function).type in FUNCTIONS:
        values = w.each(nodes)
        return w.call(w.visit_as(function, w.make.function(values, UNKNOWN)), None)
    callee, name = read_callee(w, function)
    callee = w.make.applied(callee, type_arguments(w, node))
    word = w.text(name) if name else ""
    if written.type != "arguments":
        return w.call(callee, name, [w.visit(written)], ["*"])
    if (special := _declaring_call(w, function, word, nodes)) is not None:
        return special
    if word in STORE_WORDS and (store := read_store_call(w, node, callee, name, nodes)) is not None:
        return store
    if nodes and is_middleware(w, nodes[0]):
        w.expect(nodes[0], callee and w.make.expected(callee, [UNKNOWN] * len(nodes), (), 0))
    # What `f.call(…)` and `f.apply(…)` are given does not line up with f's parameters.
    shifted = word in ("call", "apply") and name != function
    keywords = ["*" if shifted or n.type == "spread_element" else "" for n in nodes]
    given = w.arguments(callee, nodes, keywords)
    value = w.call(callee, name, given, keywords)
    if word in _FILLS and given and not w.is_typed and type(method := w.terms[callee]) is op.Attr:
        kind, *keys = _FILLS[word]
        w.assign(method.owner, w.make.library(kind, *(UNKNOWN for _ in keys), given[-1]))
    if w.is_typed and nodes and nodes[0].type == "identifier":
        w.guards[node.id] = Guard(w.text(nodes[0]), value)
    return value


def on_new_expression(w: ScriptWalker, node: Node) -> Expr:
    if (written := node.child_by_field_name("constructor")) is None:
        return w.children(node)
    callee, name = read_callee(w, written)
    callee = w.make.applied(callee, type_arguments(w, node))
    nodes = parts(node.child_by_field_name("arguments"))
    keywords = ["*" if n.type == "spread_element" else "" for n in nodes]
    return w.call(callee, name, w.arguments(callee, nodes, keywords), keywords, new=True)


def on_decorator(w: ScriptWalker, node: Node) -> Expr:
    inner = first_part(node)
    if inner is None or inner.type == "call_expression":
        return w.visit(inner)
    callee, name = read_callee(w, inner)
    w.call(callee, name, [UNKNOWN], ["*"])
    return callee


def on_jsx_opening_element(w: ScriptWalker, node: Node) -> None:
    """An element is a call of its component, which may ignore the attributes."""
    tag = node.child_by_field_name("name")
    is_html = tag is None or (tag.type != "member_expression" and w.text(tag)[:1].islower())
    callee = UNKNOWN if is_html or tag is None else read_callee(w, tag).expr
    type_arguments(w, node)
    wanted = callee and w.make.term(op.Expected(callee, (UNKNOWN,), (), 0))
    given: dict[str, Expr] = {}
    for attribute in node.children_by_field_name("attribute"):
        inner = parts(attribute)
        if attribute.type != "jsx_attribute":
            w.visit(attribute)
        elif len(inner) == 2:
            key = w.text(inner[0])
            takes_type = wanted and any(c.type in w.contextual for c in parts(inner[1]))
            given[key] = w.visit_as(inner[1], w.make.attr(wanted, key) if takes_type else 0)
    if tag is not None and not is_html:
        w.call(callee, last_name(tag), [w.make.record(given)], ["*"])


def _declaring_call(
    w: ScriptWalker, function: Node, word: str, arguments: list[Node]
) -> Expr | None:
    if len(arguments) != 2 or word not in ("inherits", "setPrototypeOf", "assign", "extend"):
        return None
    target, source = arguments
    if word == "inherits":
        symbol = prototype_of(w, w.visit(target), target)
        derive(w, symbol, w.make.typed(w.visit(source)), last_name(source))
    elif w.text(target) in WHOLE_EXPORTS and source.type == "object":
        fill_members(w, w.symbols[0], source, w.make.module(OWN_EXPORTS))
    elif w.text(last_name(target)) == "prototype" and (inner := parts(target)):
        assign_prototype(w, w.visit(inner[0]), inner[0], source)
    else:
        return None
    return UNKNOWN
