"""Calls that declare something: those of Ruby itself, of Rails and of RSpec."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.ruby.definitions import Definitions

_ACCESSOR = re.compile(r"[cm]?attr_(reader|writer|accessor)")
_CALLBACK = re.compile(r"(?:before|after|around)_\w+|validate|helper_method")
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
_PLURAL = re.compile(r"ies$|(?<=ss|ch|sh)es$|(?<=x)es$|s$")


class RubyWalker(Definitions):
    def macro(
        self, call: Node, receiver: Node | None, method: Node, nodes: list[Node], block: Node | None
    ) -> Expr | None:
        word = self.text(method)
        if word in ("describe", "context") and block is not None and nodes:
            return self._example_group(receiver, method, nodes, block)
        if receiver is not None:
            return None
        if word in ("require", "require_relative") and nodes and nodes[0].type == "string":
            return self.imports(self.module(f"{word} {self._name(nodes[0])}"), nodes[0])
        if word in ("let", "let!", "subject") and block is not None and self.is_local:
            value = self.guess(self.run_block(block, UNKNOWN))
            for name in [*map(self._name, nodes), *([word] if word == "subject" else [])]:
                self.bind(name, value)
            return UNKNOWN
        if self.type is None or self.owner.kind == "method":
            return None
        if word in ("include", "prepend", "extend"):
            return self._include(self.type, nodes, facts.STATIC if word == "extend" else self.side)
        if word == "class_methods" and block is not None:
            with self.acting_as(self.itself, facts.STATIC):
                return self.field(block, "body")
        names = [node for node in nodes if node.type in ("simple_symbol", "string")]
        if word == "define_method" and names and "#" not in self.text(names[0]):
            self.method(self._name(names[0]), names[0], call, block, self.side)
        elif word == "scope" and len(nodes) == 2 and nodes[1].type == "lambda":
            self.method(self._name(nodes[0]), nodes[0], call, nodes[1], facts.STATIC)
        elif word == "alias_method" and len(names) == 2:
            self.rename(*names)
        else:
            self._declare(call, word, names)
            return None
        return UNKNOWN

    def _name(self, node: Node) -> str:
        return self.text(node).strip(":'\"")

    def _example_group(
        self, receiver: Node | None, method: Node, nodes: list[Node], block: Node
    ) -> Expr:
        value = self.send(receiver, method, nodes, None)
        with self.block():
            is_constant = nodes[0].type in ("constant", "scope_resolution")
            if is_constant and (described := self.instance_named(self.text(nodes[0]))):
                self.bind("described_class", self.class_of(described))
                self.bind("subject", self.guess(described))
            self.run_block(block, UNKNOWN)
        return value

    def _include(self, symbol: facts.Symbol, nodes: list[Node], side: int) -> Expr:
        """The module included last is searched first."""
        for node in reversed(nodes):
            if node.type != "self":
                mixin, name = self.typed(self.visit(node)), node.child_by_field_name("name") or node
                self.inherit(symbol, mixin, name)
                self.mix_in(symbol, self.text(name), mixin, name, flags=side)
                detail = self.detail(symbol)
                detail.bases = (detail.bases[-1], *detail.bases[:-1])
        return UNKNOWN

    def _declare(self, call: Node, word: str, names: list[Node]) -> None:
        accessor = _ACCESSOR.fullmatch(word)
        for node in names:
            name = self._name(node)
            if accessor:
                side = self.side if word[0] == "a" else facts.STATIC
                if accessor[1] != "writer":
                    self._getter(call, node, side, self.attr(self.receiver_on(side), "@" + name))
                if accessor[1] != "reader":
                    setter = self.member_method(name + "=", node, call, side)
                    self.detail(setter).parameters = (Parameter("value"),)
            elif word in _ASSOCIATIONS:
                self._getter(call, node, 0, self._associated(call, word, name))
            elif word == "delegate" and "prefix" not in self.text(call):
                self._delegate(call, node)
            elif _CALLBACK.fullmatch(word):
                self.site(facts.REFERS, self.attr(self.this(), name), node, name)

    def _getter(self, call: Node, name: Node, side: int, value: Expr) -> None:
        detail = self.detail(self.member_method(self._name(name), name, call, side))
        detail.parameters, detail.value = (), value

    def _associated(self, call: Node, word: str, name: str) -> Expr:
        is_many = word.endswith("many")
        if is_many:
            name = _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", name)
        given = self._option(call, "class_name") or name.title().replace("_", "")
        value = self.instance_named(given)
        return self.library("Array", value) if is_many else value

    def _delegate(self, call: Node, node: Node) -> None:
        name, holder = self._name(node), self._option(call, "to")
        target = (
            self.invoke(self.this(), holder)
            if holder[:1] != "@"
            else self.attr(self.this(), holder)
        )
        symbol = self.member_method(name, node, call, self.side)
        with self.owning(symbol):
            forwarded = self.term(op.Call(self.attr(target, name), (UNKNOWN,), ("*",)))
            self.detail(symbol).value = self.site(facts.CALLS, forwarded, node, name)

    def _option(self, call: Node, key: str) -> str:
        found = re.search(rf"\b{key}(?::| *=>) *(?:['\"]|:)(@?[\w:]+)", self.text(call))
        return found[1] if found else ""
