"""Ruby's classes, modules, methods and variables."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.packs.ruby.expressions import Expressions
from codecairn.languages.rules import Rules
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import parts

_PARAMETER_FLAGS = {
    "splat_parameter": facts.REST,
    "hash_splat_parameter": facts.REST_KEYWORDS,
    "keyword_parameter": facts.KEYWORD_ONLY,
    "forward_parameter": facts.REST,
}
_MAKES_CLASS = (b"Struct.new", b"Class.new", b"Data.define", b"Module.new")
_YARD = re.compile(r"@(param|return)\s+(\w*)\s*\[(Array<)?([\w:]+)>?(?:, ?nil)?\] ?(\w*)")
_COMMENT_LINES = re.compile(rb"(?:^[ \t]*#.*\n)+\Z", re.M)


class Definitions(Expressions):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._fields: dict[tuple[int, str, int], Symbol] = {}
        #: STATIC where `def` defines a method of the class itself.
        self.side = 0

    def on_program(self, node: Node) -> Expr:
        with self.block(is_local=False):
            return self.children(node)

    @contextmanager
    def acting_as(self, itself: Expr, side: int) -> Iterator[None]:
        outer = self.itself, self.side
        self.itself, self.side = itself, side
        yield
        self.itself, self.side = outer

    def doc_of(self, node: Node) -> str:
        """A comment above a body's first statement lies outside the body."""
        is_first = node.prev_sibling is None and node.parent is not None
        return self.comment_above(node.parent if is_first and node.parent else node)

    def on_class(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is None:
            return self.children(node)
        base = next(iter(parts(node.child_by_field_name("superclass"))), None)
        self._type(node.type, name, node, base, node.child_by_field_name("body"))
        return UNKNOWN

    on_module = on_class

    def _type(
        self, kind: str, name: Node, node: Node, base: Node | None, body: Node | None
    ) -> None:
        extended = self.typed(self.visit(base))
        written, parent = self.text(name), self.type or self.symbols[0]
        parent = self.symbols[0] if written.startswith("::") else parent
        name = name.child_by_field_name("name") or name
        with ExitStack() as around:
            # `class A::B` adds to an `A` that is defined elsewhere.
            for outer in filter(None, written.split("::")[:-1]):
                flags = facts.MIXIN | facts.DECLARATION
                parent = self.define("module", name, node, name=outer, flags=flags, parent=parent)
                around.enter_context(self.inside(parent))
            symbol = self.define(
                kind,
                name,
                node,
                flags=facts.MIXIN if kind == "module" else 0,
                signature=self._first_line(node),
                doc=self.doc_of(node),
                parent=parent,
            )
            if base is not None:
                self.inherit(symbol, extended, base.child_by_field_name("name") or base)
            if symbol.name == "ClassMethods" and parent.index:
                # By convention, whatever includes the outer module is extended with this one.
                itself = self.typed(self.term(op.Symbol(symbol.index)))
                self.detail(parent).bases += (itself,)
                self.mix_in(parent, symbol.name, itself, name, flags=facts.STATIC)
            with self.inside(symbol), self.acting_as(self.class_of(self.this()), 0):
                self.visit(body)

    def _first_line(self, node: Node) -> str:
        start = node.start_byte
        line = self.source[start : min(node.end_byte, start + 200)].partition(b"\n")[0]
        return line.decode(errors="ignore").partition(" #")[0].strip()

    def on_singleton_class(self, node: Node) -> Expr:
        with self.acting_as(self.field(node, "value"), facts.STATIC):
            return self.field(node, "body")

    def on_method(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            side = facts.STATIC if node.type == "singleton_method" else self.side
            self.method(self.text(name), name, node, node, side)
        return UNKNOWN

    on_singleton_method = on_method

    def member_method(self, name: str, name_node: Node, whole: Node, side: int) -> Symbol:
        listed = whole.child_by_field_name("parameters")
        return self.define(
            "method" if self.type else "function",
            name_node,
            whole,
            name=name,
            flags=side,
            signature=self.header(whole, listed.next_sibling)
            if listed
            else self._first_line(whole),
            doc=self.doc_of(whole).partition("@param")[0].partition("@return")[0].strip(),
            parent=self.type,
        )

    def receiver_on(self, side: int) -> Expr:
        return self.class_of(self.this()) if side else self.this()

    def method(self, name: str, name_node: Node, whole: Node, code: Node | None, side: int) -> None:
        """A method whose parameters and body are those of a `def` or of a block."""
        symbol = self.member_method(name, name_node, whole, side)
        if code is None:
            return
        detail, documented = self.detail(symbol), self._documented(whole)
        with self.inside(symbol), self.acting_as(self.receiver_on(side), 0):
            detail.parameters = self._parameters(symbol, code, documented)
            body = code.child_by_field_name("body")
            value = self.visit(
                body.child_by_field_name("body") if body and code.type == "lambda" else body
            )
            detail.value = documented.get("") or self.union([*self.returns, value])

    def _documented(self, node: Node) -> dict[str, Expr]:
        """The types that YARD tags give parameters, and the result under the empty name."""
        start = node.start_byte - node.start_point[1]
        above = self.source[max(0, start - 1500) : start]
        comment = _COMMENT_LINES.search(above) if b"# @" in above else None
        found = {}
        for tag, before, array, name, after in _YARD.findall(
            comment[0].decode(errors="ignore") if comment else ""
        ):
            value = self.guess(self.instance_named(name))
            key = (before or after) if tag == "param" else ""
            found[key] = self.library("Array", value) if array else value
        return found

    def _parameters(
        self, symbol: Symbol, code: Node, documented: dict[str, Expr]
    ) -> tuple[Parameter, ...]:
        found = []
        for item in parts(code.child_by_field_name("parameters")):
            name = self.text(item.child_by_field_name("name") or item)
            flags = _PARAMETER_FLAGS.get(item.type, 0)
            value = self.term(op.Parameter(symbol.index, name))
            if (default := item.child_by_field_name("value")) is not None:
                value, flags = (
                    self.first(self.guess(self.visit(default)), value),
                    flags | facts.OPTIONAL,
                )
            self.bind(name, documented.get(name) or value)
            if item.type != "block_parameter":
                found.append(Parameter(name, UNKNOWN, flags))
        return tuple(found)

    def on_alias(self, node: Node) -> Expr:
        if len(inner := parts(node)) == 2:
            self.rename(inner[0], inner[1])
        return UNKNOWN

    def rename(self, new: Node, old: Node) -> None:
        name, original = (self.text(node).strip(":'\"") for node in (new, old))
        if self.type is not None and not self.is_local:
            target = self.attr(self.receiver_on(self.side), original)
            self.alias(name, self.site(facts.REFERS, target, old, original), new, flags=self.side)

    def on_assignment(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return self.children(node)
        if left.type == "constant":
            return self._constant(node, left, right)
        value = self.visit(right)
        self.store(left, value)
        return value

    def on_operator_assignment(self, node: Node) -> Expr:
        left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
        if left is None or sign is None or sign.type != "||=":
            return self.children(node)
        before = self.visit(left) if self.holder(self.text(left)) else UNKNOWN
        value = self.field(node, "right")
        self.store(left, value := self.first(before, value))
        return value

    def _constant(self, node: Node, name: Node, right: Node) -> Expr:
        if right.type == "call" and self.source.startswith(_MAKES_CLASS, right.start_byte):
            block = right.child_by_field_name("block")
            given = parts(right.child_by_field_name("arguments"))
            base = given[0] if given and given[0].type in ("constant", "scope_resolution") else None
            self._type("class", name, node, base, block and block.child_by_field_name("body"))
            return UNKNOWN
        symbol = self.define(
            "constant",
            name,
            node,
            signature=short(self._first_line(node)),
            doc=self.doc_of(node),
            parent=self.type or self.symbols[0],
        )
        with self.owning(symbol):
            self.detail(symbol).value = self.visit(right)
        return UNKNOWN

    def store(self, target: Node, value: Expr) -> None:
        kind = target.type
        if kind == "identifier":
            if not self.assign(self.text(target), value):
                self.bind(self.text(target), value)
        elif kind in ("instance_variable", "class_variable"):
            self._store_field(target, value)
        elif kind in ("left_assignment_list", "destructured_left_assignment", "rest_assignment"):
            for position, item in enumerate(parts(target)):
                self.store(
                    item, UNKNOWN if kind == "rest_assignment" else self.part(value, position)
                )
        elif kind == "call" and (method := target.child_by_field_name("method")):
            name = self.text(method) + "="
            setter = self.attr(self.field(target, "receiver"), name)
            self.site(facts.CALLS, self.call(setter, None, [value]), method, name)
        else:
            self.visit(target)

    def _store_field(self, target: Node, value: Expr) -> None:
        if self.type is None:
            return
        is_static = type(self.terms[self.itself]) is op.ClassOf
        key = (self.type.index, self.text(target), facts.STATIC if is_static else 0)
        if key not in self._fields:
            flags = facts.ASSIGNED | key[2]
            self._fields[key] = self.define(
                "field", target, target, flags=flags, signature=key[1], parent=self.type
            )
        detail = self.detail(self._fields[key])
        detail.value = self.union([detail.value, value]) if detail.value else value

    def collect(self, target: Node, container: Expr, item: Expr) -> None:
        is_array = self.is_library(container, "Array")
        if is_array or target.type == "instance_variable":
            earlier = op.arguments_of(self.terms[container]) if is_array else ()
            self.store(target, self.library("Array", self.union([*earlier, self.guess(item)])))
