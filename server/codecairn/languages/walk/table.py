"""The table in which a pack names a function for each type of node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Final, Generic

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.symbols import Facts
from codecairn.languages.parsing import load_grammar
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import Dispatch, Handler, Setup, Steps, W, Walker

_ERROR_KIND: Final = 0xFFFF


@dataclass(frozen=True, kw_only=True, eq=False)
class HandlerTable(Generic[W]):
    """How to read a language. A node of a type that is not listed has its children visited.

    A key of `handlers`, `ladders` or `leaves` is one or more node types, separated by spaces.
    """

    #: `Walker`, or a subclass that adds the state which the pack's functions share.
    context: type[W]
    handlers: Mapping[str, Handler[W]]
    #: Handlers for node types that nest to the right, as `else if` does. A loop runs them.
    ladders: Mapping[str, Callable[[W, Node], Steps]]
    #: Node types that nest to the left, as `a + b + c` and `a.b().c()` do. A loop reads a long
    #: chain, and starts a handler twice: it must change nothing until it has visited the left side.
    chains: frozenset[str]
    #: Node types with nothing to find inside. For a literal, the value is its library type.
    leaves: Mapping[str, str]
    #: Handlers for words that the grammar leaves as unnamed nodes.
    keywords: Mapping[str, Handler[W]] = field(default_factory=dict)
    #: Node types, such as lambdas, that take their type from where they stand.
    contextual: frozenset[str] = frozenset()
    #: A nested definition can be used above the place where it is written.
    hoists: bool = False
    #: A closure sees variables that its enclosing function binds later.
    late_binding: bool = False

    def walk(
        self, grammar: str, source: bytes, rules: Rules, root: Node, written: bytes = b""
    ) -> Facts:
        walker = self.walker(grammar, source, rules, written)
        walker.visit(root)
        return walker.finish()

    def walker(self, grammar: str, source: bytes, rules: Rules, written: bytes = b"") -> W:
        return self.context(Setup(_dispatch(self, grammar), grammar, source, rules, written))


@cache
def _dispatch(table: HandlerTable[Any], grammar: str) -> Dispatch:
    language = load_grammar(grammar)
    ladders = {kind: steps for key, steps in table.ladders.items() for kind in key.split()}
    named = {kind: _literal(name) for key, name in table.leaves.items() for kind in key.split()}
    named |= {kind: handler for key, handler in table.handlers.items() for kind in key.split()}
    found = Dispatch(
        {_ERROR_KIND: Walker.children},
        {},
        table.chains,
        table.contextual,
        table.hoists,
        table.late_binding,
    )
    for number in range(language.node_kind_count):
        kind = language.node_kind_for_id(number) or ""
        if not language.node_kind_is_named(number):
            found.handlers[number] = table.keywords.get(kind, Walker.children)
        elif kind in ladders:
            found.handlers[number], found.ladders[number] = Walker.climb, ladders[kind]
        else:
            found.handlers[number] = named.get(kind, Walker.children)
    return found


def _literal(type_name: str) -> Handler[Walker]:
    term = op.Library(type_name, ())
    return (lambda w, node: w.make.term(term)) if type_name else (lambda w, node: None)
