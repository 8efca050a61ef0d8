"""Python's expressions."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import CALLS, REFERS, Site
from codecairn.languages.packs.python.annotations import Annotations
from codecairn.languages.rules import Rules
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import parts

_SAMPLED_ELEMENTS = 4
_FORMS = frozenset(["super", "cast", "TypeVar", "type"])
_SPREADS = {"list_splat": "*", "dictionary_splat": "**"}
_UNUSUAL_ARGUMENTS = frozenset([*_SPREADS, "keyword_argument", "comment", "line_continuation"])
_TYPE = attrgetter("type")
_LONGEST_PLAIN = 100
_QUOTES = b"\"'"
_PLAIN = re.compile(rb"[A-Za-z_]\w*(?:\.\w+)*")
_LITERALS = ("None", "True", "False")
_SEQUENCES = frozenset(
    ["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"]
)


class Expressions(Annotations):
    late_binding = True
    contextual = frozenset({"lambda"})
    leaves: ClassVar[dict[str, str]] = {
        "comment": "",
        "ellipsis": "",
        "integer": "int",
        "float": "float",
        "true": "bool",
        "false": "bool",
    }

    on_identifier = Annotations.variable
    on_parenthesized_expression = Annotations.last

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._has_lambdas = b"lambda" in source

    def on_none(self, node: Node) -> Expr:
        return self.null()

    def on_attribute(self, node: Node) -> Expr:
        if names := self._names(node):
            row, column = node.start_point
            expr, column = self.plain_path(names, row + 1, column)
            if type(term := self.terms[expr]) is op.Attr and term.owner:
                self.sites.append(Site(REFERS, expr, names[-1], row + 1, column, self.owner.index))
            return expr
        children = node.children
        owner = self.visit(children[0])
        expr = self.member(owner, children[-1])
        return self.class_of(owner) if self.text(children[-1]) == "__class__" else expr

    def _names(self, node: Node) -> Sequence[str]:
        """The names in a plain `a.b.c`, as most callees and attributes are. Else none."""
        start, end = node.start_byte, node.end_byte
        return _plain_names(self.source[start:end]) if end - start < _LONGEST_PLAIN else ()

    def on_string(self, node: Node) -> Expr:
        raw = self.source[node.start_byte : node.end_byte]
        if 2 < len(raw) < _LONGEST_PLAIN and raw[0] in _QUOTES and raw[1] != raw[0]:
            return self.term(op.String(raw[1:-1].decode("utf-8", "ignore")))
        if raw[:1] not in _QUOTES:
            prefix = raw[:2].lower()
            if b"f" in prefix or b"t" in prefix:
                for child in node.named_children:
                    if child.type == "interpolation":
                        self.children(child)
                return self.library("str")
            raw = raw.lstrip(b"rRbBuU")
        quotes = 3 if raw[:3] in (b'"""', b"'''") else 1
        return self.string(raw[quotes:-quotes][:400].decode("utf-8", "ignore"))

    def on_concatenated_string(self, node: Node) -> Expr:
        terms = [self.terms[self.visit(child)] for child in parts(node)]
        texts = [term.text for term in terms if type(term) is op.String]
        return self.string("".join(texts)) if len(texts) == len(terms) else self.library("str")

    def on_call(self, node: Node) -> Expr:
        children = node.children
        function, written = children[0], children[-1]
        names = self._names(function)
        nodes, keywords = self._given(written)
        if not names or (self._has_lambdas and "lambda" in map(_TYPE, nodes)):
            return self._any_call(function, nodes, keywords)
        row, column = function.start_point
        callee, column = self.plain_path(names, row + 1, column)
        expr = self.term(op.Call(callee, tuple(self.each(nodes)), keywords))
        self.sites.append(Site(CALLS, expr, names[-1], row + 1, column, self.owner.index))
        return expr

    def _given(self, written: Node) -> tuple[list[Node], tuple[str, ...]]:
        """A call's arguments, and their keywords if any has one."""
        if written.type != "argument_list":
            return [written], ()
        nodes = written.named_children
        if _UNUSUAL_ARGUMENTS.isdisjoint(map(_TYPE, nodes)):
            return nodes, ()
        values, keywords = [], []
        for child in nodes:
            kind = child.type
            if kind == "keyword_argument":
                children = child.children
                keywords.append(self.text(children[0]))
                values.append(children[-1])
            elif kind != "comment" and kind != "line_continuation":
                keywords.append(_SPREADS.get(kind, ""))
                values.append(child)
        return values, tuple(keywords) if any(keywords) else ()

    def _any_call(self, function: Node, nodes: list[Node], keywords: Sequence[str]) -> Expr:
        callee, name = self.callee(function)
        term = self.terms[callee]
        word = term.name if type(term) is op.Name else term.name if type(term) is op.Attr else ""
        if type(term) is op.Same and name is not None:
            word = self.text(name)
        special = self._special_form(word, callee, name, nodes, keywords) if word in _FORMS else 0
        return special or self.call(callee, name, self.arguments(callee, nodes, keywords), keywords)

    def _special_form(
        self, word: str, callee: Expr, name: Node | None, nodes: list[Node], keywords: Sequence[str]
    ) -> Expr:
        """A call that means a type rather than a result. UNKNOWN if this one does not."""
        if word == "super" and self.type is not None:
            return self.super()
        if word == "cast" and len(nodes) == 2 and not any(keywords):
            declared = self.annotation(nodes[0])
            called = self.call(callee, name, [UNKNOWN, self.visit(nodes[1])])
            return declared or called
        if word == "TypeVar" and nodes and nodes[0].type == "string":
            bound = self.annotation(nodes[keywords.index("bound")]) if "bound" in keywords else 0
            return self.term(op.TypeVariable(self.text(nodes[0]).strip("\"'"), bound))
        if word == "type" and len(nodes) == 1 and type(self.terms[callee]) is not op.Attr:
            return self.term(op.ClassOf(self.visit(nodes[0])))
        return UNKNOWN

    def callee(self, node: Node) -> tuple[Expr, Node | None]:
        kind = node.type
        if kind == "attribute":
            children = node.children
            owner, name = self.visit(children[0]), self.text(children[-1])
            if name == "__class__":
                return self.guess(self.class_of(owner)), children[-1]  # it may be a subclass
            return self.attr(owner, name), children[-1]
        if kind == "identifier":
            return self.lookup(self.text(node)), node
        if kind == "list_splat" and (inner := parts(node)):
            # The grammar reads `*f(x)` inside brackets as a call of `*f`.
            return self.callee(inner[0])
        return self.visit(node), None

    def on_subscript(self, node: Node) -> Expr:
        owner, *keys = parts(node)
        container = self.visit(owner)
        for key in keys:
            self.visit(key)
        if keys and keys[0].type == "slice":
            return container
        if keys and keys[0].type == "integer" and (digits := self.text(keys[0])[:9]).isdecimal():
            return self.part(container, int(digits))
        return self.index(container)

    def on_list(self, node: Node) -> Expr:
        return self.library("list", self._common(parts(node)))

    def on_set(self, node: Node) -> Expr:
        return self.library("set", self._common(parts(node)))

    def on_tuple(self, node: Node) -> Expr:
        items = parts(node)
        if len(items) > 2 * _SAMPLED_ELEMENTS or any(i.type == "list_splat" for i in items):
            return self.library("Sequence", self._common(items))
        return self.library("tuple", *self.each(items))

    on_expression_list = on_tuple

    def on_list_splat(self, node: Node) -> Expr:
        return self.element(self.last(node))

    def on_dictionary(self, node: Node) -> Expr:
        values = []
        for child in parts(node):
            *keys, value = parts(child) or [child]
            if keys and not self._is_text(keys[0]):
                self.each(keys)
            values.append(self._element(value))
        return self.library("dict", UNKNOWN, self.union(values))

    on_pair = Annotations.last

    def _common(self, nodes: list[Node]) -> Expr:
        return self.union([self._element(node) for node in nodes]) if nodes else UNKNOWN

    def _element(self, node: Node) -> Expr:
        """Among a literal's elements all strings are one, as their text is of no use."""
        if not self._is_text(node) and type(self.terms[value := self.visit(node)]) is not op.String:
            return value
        return self.term(op.Library("str", ()))

    def _is_text(self, node: Node) -> bool:
        return node.type == "string" and self.source[node.start_byte] in _QUOTES

    def on_list_comprehension(self, node: Node) -> Expr:
        return self.library("list", self._comprehension(node))

    def on_set_comprehension(self, node: Node) -> Expr:
        return self.library("set", self._comprehension(node))

    def on_generator_expression(self, node: Node) -> Expr:
        return self.library("Generator", self._comprehension(node))

    def on_dictionary_comprehension(self, node: Node) -> Expr:
        return self.library("dict", UNKNOWN, self._comprehension(node))

    def _comprehension(self, node: Node) -> Expr:
        body, *clauses = parts(node) or [node]
        with self.block():
            for clause in clauses:
                if clause.type == "for_in_clause":
                    items = self.field(clause, "right")
                    self.unpack(clause.child_by_field_name("left"), self.element(items))
                else:
                    self.children(clause)
                    self.narrow(next(iter(parts(clause)), None), None)
            return self.visit(body)

    def on_lambda(self, node: Node) -> Expr:
        wanted = self.expected(node)
        with self.anonymous():
            for position, parameter in enumerate(parts(node.child_by_field_name("parameters"))):
                default = self.field(parameter, "value")
                name = parameter.child_by_field_name("name") or parameter
                value = self.first(self.parameter_of(wanted, position), default)
                self.bind(self.text(name).lstrip("*"), value)
            return self.function((), self.field(node, "body"))

    def on_conditional_expression(self, node: Node) -> Expr:
        items = parts(node)
        if len(items) != 3:
            return self.children(node)
        self.visit(items[1])
        fork = self.fork()
        self.narrow(items[1], fork)
        chosen = self.visit(items[0])
        fork.end()
        fork.join()
        return self.union([chosen, self.visit(items[2])])

    def on_boolean_operator(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        first = self.visit(left)
        fork = self.fork()
        either = any(child.type == "or" for child in node.children)
        self.narrow(left, fork, holds=not either)
        second = self.field(node, "right")
        fork.end()
        fork.join()
        return self.union([first, second]) if either else second

    def on_binary_operator(self, node: Node) -> Expr:
        children = node.children
        left = self.visit(children[0])
        self.visit(children[-1])
        term = self.terms[left]
        if type(term) is op.String:
            return self.library("str")
        return left if type(term) is op.Library else UNKNOWN

    def on_await(self, node: Node) -> Expr:
        return self.unwrap(self.last(node), "Awaitable")

    def on_named_expression(self, node: Node) -> Expr:
        value = self.field(node, "value")
        self.unpack(node.child_by_field_name("name"), value)
        return value

    def unpack(self, target: Node | None, value: Expr) -> None:
        """Give a value to the target of an assignment, a loop or an `as`."""
        stack = [] if target is None else [(target, value)]
        while stack:
            target, value = stack.pop()
            kind = target.type
            if kind in _SEQUENCES:
                items = list(enumerate(parts(target)))
                stack.extend((item, self.part(value, at)) for at, item in reversed(items))
            elif kind in ("as_pattern_target", "parenthesized_expression"):
                stack.extend((item, value) for item in parts(target))
            elif kind in ("list_splat_pattern", "list_splat"):
                stack.extend((item, self.library("list")) for item in parts(target))
            else:
                self.store(target, value)

    def store(self, target: Node, value: Expr) -> None:
        raise NotImplementedError

    def narrow(self, test: Node | None, fork: Fork | None, *, holds: bool = True) -> None:
        """Apply what `isinstance` shows when a test holds, or when it fails."""
        for name, classes in self._instance_tests(test, holds):
            options = parts(classes) if classes.type == "tuple" else [classes]
            value = self.union(self._written(self.text(option)) for option in options)
            if fork is not None:
                fork.narrow(name, value)
            elif value and self.holder(name):
                self.bind(name, value)

    def _instance_tests(self, test: Node | None, holds: bool) -> Iterator[tuple[str, Node]]:
        if test is None or self.source.find(b"isinstance", test.start_byte, test.end_byte) < 0:
            return
        stack = [(test, holds)]
        while stack:
            node, holds = stack.pop()
            inner = parts(node)
            if node.type in ("not_operator", "parenthesized_expression"):
                stack.extend((child, holds ^ (node.type == "not_operator")) for child in inner)
            elif node.type == "boolean_operator":
                if any(child.type == ("and" if holds else "or") for child in node.children):
                    stack.extend((child, holds) for child in inner)
            elif holds and node.type == "call" and self.text(inner[0]) == "isinstance":
                given = parts(inner[-1])
                if len(given) == 2 and given[0].type == "identifier":
                    yield self.text(given[0]), given[1]


@lru_cache(maxsize=4096)
def _plain_names(written: bytes) -> Sequence[str]:
    names = written.decode().split(".") if _PLAIN.fullmatch(written) else ()
    special = names and (names[0] in _LITERALS or names[-1] in _FORMS or "__class__" in names)
    return () if special else names
