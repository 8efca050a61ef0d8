"""Pinia's stores and Zustand's middleware, whose types the prelude cannot describe."""

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.exposed import entries_of, expose_locals, offered_by
from codecairn.languages.packs.typescript.syntax import FUNCTIONS

#: Each gives back, as far as types go, the function that it is given.
_MIDDLEWARE = ("persist", "devtools", "immer", "subscribeWithSelector", "useShallow")
_CURRIED = ("create", "createStore", "createWithEqualityFn")
STORE_WORDS = frozenset(["defineStore", *_CURRIED, *_MIDDLEWARE])


def is_middleware(w: ScriptWalker, node: Node) -> bool:
    function = node.child_by_field_name("function") if node.type == "call_expression" else None
    is_named = function is not None and function.type == "identifier"
    return is_named and w.text(function or node) in _MIDDLEWARE and b"zustand" in w.source


def read_store_call(
    w: ScriptWalker, node: Node, callee: Expr, name: Node | None, given: list[Node]
) -> Expr | None:
    """None if the call is not one that this module knows."""
    if given and is_middleware(w, node):
        value = w.visit_as(given[0], w.expected(node))
        w.call(callee, name, [value, *w.each(given[1:])])
        return value
    if not given and name and name.type == "identifier" and b"zustand" in w.source:
        # `create<T>()` only fixes the type. What it gives is called as `create` is.
        w.call(callee, name, [UNKNOWN], ["*"])
        return callee
    body = next((n for n in given if n.type == "object" or n.type in FUNCTIONS), None)
    if body is None or name is None or w.text(name) != "defineStore":
        return None
    w.each([other for other in given if other != body])
    label = w.owner.qualified or "store"
    store = (_from_options if body.type == "object" else _from_setup)(w, body, label)
    w.call(callee, name, [UNKNOWN] * len(given))
    return w.make.function([], store)


def _from_options(w: ScriptWalker, node: Node, label: str) -> Expr:
    options, store = entries_of(w, node), w.make.placeholder()
    getter = w.make.function([store], UNKNOWN)
    getters = w.make.record(dict.fromkeys(entries_of(w, options.get("getters")), getter))
    w.this_of[node.id] = store
    w.visit_as(node, w.make.record({"getters": getters}))
    groups = w.entries.get(node.id, {})
    state = offered_by(
        w, groups.get("state", UNKNOWN), options.get("state"), label, has_fields=True
    )
    offered = (state, *(groups.get(group, UNKNOWN) for group in ("getters", "actions")))
    w.make.settle(store, w.make.merged(filter(None, offered)))
    return store


def _from_setup(w: ScriptWalker, node: Node, label: str) -> Expr:
    places = {name.start_point for name in expose_locals(w, node)}
    count = len(w.symbols)
    outer, w.parent = w.parent, w.owner
    function = w.visit(node)
    w.parent = outer
    for symbol in w.symbols[count:]:
        if symbol.kind in facts.VALUE_KINDS and (symbol.line - 1, symbol.column) in places:
            symbol.flags &= ~facts.LOCAL if symbol.parent else ~0
            # The store's own code sees a reference, and its users the value in it.
            w.add_value(symbol, w.make.unwrap(w.detail(symbol).value, "vue$Ref"))
    return offered_by(w, function, node, label)
