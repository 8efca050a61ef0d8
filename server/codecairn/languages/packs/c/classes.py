"""What C++ adds: namespaces, templates, bases, and members defined outside their class."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cached_property

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.c.declarations import Declarations
from codecairn.languages.packs.c.types import plain_name, segments
from codecairn.languages.walk.walker import child_of_type, parts

_BASES = ("type_identifier", "qualified_identifier", "template_type")


class CWalker(Declarations):
    def on_namespace_definition(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        outer = self.linkage
        with ExitStack() as entered:
            if name is None:
                self.linkage = facts.PRIVATE
            elif not child_of_type(node, "inline"):
                for word in re.findall(r"\w+", self.text(name))[:20]:
                    symbol = self.define(
                        "module", name, node, name=word, signature=self.header(node, body)
                    )
                    entered.enter_context(self.inside(symbol))
            self.visit(body)
        self.linkage = outer
        return UNKNOWN

    def on_namespace_alias_definition(self, node: Node) -> Expr:
        name, *words = re.findall(r"\w+", self.text(node))[1:] or [""]
        if words:
            found = self.lookup(words[0])
            for word in words[1:]:
                found = self.scoped(found, word)
            self.alias(name, found, node)
        return UNKNOWN

    def on_using_declaration(self, node: Node) -> Expr:
        if not (named := parts(node)):
            return UNKNOWN
        found, name = self.named(named[-1])
        self.imports(found, name)
        if child_of_type(node, "namespace", "enum"):
            self.alias(WILDCARD, found, node, flags=0 if self.parent.index else facts.PRIVATE)
        elif self.type is None or self.is_local:
            # In a class it names a base's member, which is found there anyway.
            self.alias(
                self.word(name), found, node, flags=0 if self.parent.index else facts.PRIVATE
            )
        return UNKNOWN

    def on_alias_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            self.type_alias(name, node, self.field(node, "type"))
        return UNKNOWN

    def on_template_declaration(self, node: Node) -> Expr:
        names = []
        with self.block(is_local=self.is_local):
            for item in parts(node.child_by_field_name("parameters")):
                name = child_of_type(item, "type_identifier") if "type_param" in item.type else None
                names.append(self.text(name) if name else "")
                self.generic(names[-1])
            self.pending_generics = tuple(names)
            self.visit(node.named_children[-1] if node.named_child_count > 1 else None)
        self.pending_generics = ()
        return UNKNOWN

    def on_friend_declaration(self, node: Node) -> Expr:
        """A friend that is defined here is a function, though it sees the class's members."""
        return self.visit(child_of_type(node, "function_definition"))

    def on_if_statement(self, node: Node) -> Expr:
        return self.on_for_statement(node) if self.grammar == "cpp" else self.children(node)

    on_while_statement = on_if_statement

    def on_field_initializer(self, node: Node) -> Expr:
        written, *rest = parts(node) or [node]
        found, name = self.named(written)
        values = [self.visit(item) for item in parts(rest[0] if rest else None)]
        # A base is constructed, and a field is referred to: the name says which.
        self.call(found, name, values)
        return UNKNOWN

    def bases(self, symbol: Symbol, node: Node) -> None:
        for item in parts(child_of_type(node, "base_class_clause")):
            if item.type in _BASES:
                self.inherit(symbol, self.written(item), plain_name(segments(item)[-1]))

    def misread_construction(self, made: Expr, written: Node | None, function: Node) -> None:
        values = []
        for item in parts(function.child_by_field_name("parameters")):
            name, inner = item.child_by_field_name("type"), item.child_by_field_name("declarator")
            if name is None:
                values.append(UNKNOWN)
            elif inner is not None and inner.type.endswith(
                ("function_declarator", "parenthesized_declarator")
            ):
                values.append(self.call(*self.named(name), [UNKNOWN], ["*"]))
            else:
                values.append(
                    self.on_identifier(name) if name.type == "type_identifier" else UNKNOWN
                )
        if written is not None and type(self.terms[made]) is op.Typed:
            self.call(made, plain_name(segments(written)[-1]), values, new=True)

    def placed(self, name: Node) -> AbstractContextManager[Node]:
        if name.type != "qualified_identifier":
            return nullcontext(plain_name(name))
        return self._qualified(segments(name))

    @contextmanager
    def _qualified(self, path: list[Node]) -> Iterator[Node]:
        with ExitStack() as entered:
            around = UNKNOWN
            for segment in (s for s in path[:-1][:20] if s.type != "::"):
                name = plain_name(segment)
                word = self.text(name)
                if word in self._namespaces and not around:
                    if word in self.parent.qualified.split("."):
                        continue
                    symbol = self.define("module", name, name, flags=facts.HIDDEN)
                else:
                    around = self.scoped(around, word) if around else self.lookup(word)
                    given = [
                        self.visit(item) for item in parts(segment.child_by_field_name("arguments"))
                    ]
                    symbol = self.define("extension", name, name)
                    self.detail(symbol).type = self.typed(around, given)
                entered.enter_context(self.inside(symbol))
            yield plain_name(path[-1])

    @cached_property
    def _namespaces(self) -> frozenset[str]:
        """The names that this file shows to be namespaces. Any other qualifier is a class."""
        paths = re.findall(rb"namespace\s+([\w:]+)\s*[{;]", self.source)
        return frozenset(word for path in paths for word in path.decode().split("::"))
