"""Kotlin's other expressions, its control flow and its smart casts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.jvm.kotlin_calls import Calls
from codecairn.languages.packs.jvm.kotlin_types import TYPES
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import child_of_type, parts

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_DECLARATIONS = ("variable_declaration", "multi_variable_declaration")
_Casts = dict[str, Expr]


class Expressions(Calls):
    leaves: ClassVar[dict[str, str]] = {
        "integer_literal": "int",
        "hex_literal": "int",
        "bin_literal": "int",
        "long_literal": "long",
        "boolean_literal": "boolean",
        "character_literal": "char",
        "file_annotation": "",
    }

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The casts of the condition that was read last.
        self._proven: _Casts = {}

    def on_null_literal(self, node: Node) -> Expr:
        return self.null()

    def on_real_literal(self, node: Node) -> Expr:
        return self.library("float" if self.source[node.end_byte - 1] in b"fF" else "double")

    def on_string_literal(self, node: Node) -> Expr:
        self.children(node)
        return self.string(self.text(node).strip('"'))

    def on_collection_literal(self, node: Node) -> Expr:
        return self.library("tuple", *[self.visit(item) for item in parts(node)])

    def on_statements(self, node: Node) -> Expr:
        return self.last(node)

    on_parenthesized_expression = on_postfix_expression = on_prefix_expression = on_statements
    on_spread_expression = on_statements

    def on_control_structure_body(self, node: Node) -> Expr:
        with self.block():
            return self.last(node)

    on_finally_block = on_do_while_statement = on_anonymous_initializer = on_control_structure_body

    def on_as_expression(self, node: Node) -> Expr:
        subject = node.children[0]
        self.visit(subject)
        cast = self.written_type(node)
        if subject.type == "simple_identifier" and child_of_type(node, "as") and self.is_local:
            self.bind(self.text(subject), cast)
        return cast

    def on_additive_expression(self, node: Node) -> Expr:
        values = [self.visit(side) for side in parts(node)]
        sign = child_of_type(node, *_OPERATORS)
        if sign is None or not values or not values[0]:
            return UNKNOWN
        method = self.term(op.Implicit(values[0], _OPERATORS[sign.type]))
        return self.first(self.call(method, None, values[1:]), values[0])

    on_multiplicative_expression = on_additive_expression

    def on_equality_expression(self, node: Node) -> Expr:
        self.children(node)
        return self.library("boolean")

    on_comparison_expression = on_equality_expression

    def on_elvis_expression(self, node: Node) -> Expr:
        return self.common([self.visit(side) for side in parts(node)])

    def on_assignment(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) == 2:
            self.visit_as(inner[1], self.visit(inner[0]))
            return UNKNOWN
        return self.children(node)

    def on_jump_expression(self, node: Node) -> Expr:
        value = next((part for part in parts(node) if part.type != "label"), None)
        self.visit_as(value, self.wanted)
        return self.null()

    def on_for_statement(self, node: Node) -> Expr:
        target = child_of_type(node, *_DECLARATIONS)
        body = child_of_type(node, "control_structure_body")
        items = [self.visit(part) for part in parts(node) if part not in (target, body)]
        with self.block():
            self.declare(target, self.element(items[-1]) if items else UNKNOWN)
            self.visit(body)
        return UNKNOWN

    def on_try_expression(self, node: Node) -> Expr:
        return self.common([self._in_block(part) for part in parts(node)][:1])

    def _in_block(self, node: Node) -> Expr:
        with self.block():
            return self.visit(node)

    def on_catch_block(self, node: Node) -> Expr:
        self.declare(node, UNKNOWN)
        return self.visit(child_of_type(node, "statements"))

    def on_check_expression(self, node: Node) -> Expr:
        self._proven = self.test(node)[0]
        return self.library("boolean")

    on_conjunction_expression = on_disjunction_expression = on_check_expression

    def on_call_expression(self, node: Node) -> Expr:
        """What `require` and `check` are given holds from there on."""
        self._proven = {}
        result = super().on_call_expression(node)
        if self.is_local and self.source.startswith((b"require(", b"check("), node.start_byte):
            for name, cast in self._proven.items():
                self.bind(name, cast)
        self._proven = {}
        return result

    def test(self, node: Node | None) -> tuple[_Casts, _Casts]:
        """Visit a condition. Gives the smart casts that hold if it is true, and if it is false."""
        inner = parts(node)
        kind = node.type if node is not None and inner else ""
        if node is not None and kind == "check_expression":
            values = [self.visit(part) for part in inner]
            casts = self._cast(inner[0], values[-1]) if inner[-1].type in TYPES else {}
            negated = b"!is" in self.source[inner[0].end_byte : inner[-1].start_byte]
            return ({}, casts) if negated else (casts, {})
        if node is not None and kind in ("conjunction_expression", "disjunction_expression"):
            # The chain nests to the left, and may be long.
            rest = []
            while node.type == kind and len(inner := parts(node)) > 1:
                rest += inner[:0:-1]
                node = inner[0]
            side, known = int(kind == "disjunction_expression"), _Casts()
            for operand in [node, *reversed(rest)] if rest else inner:
                with self._casting(known):
                    known = known | self.test(operand)[side]
            return ({}, known) if side else (known, {})
        self.visit(node)
        return {}, {}

    def _cast(self, subject: Node, cast: Expr) -> _Casts:
        is_name = subject.type in ("simple_identifier", "this_expression")
        return {self.text(subject): cast} if is_name and cast else {}

    @contextmanager
    def _casting(self, casts: _Casts) -> Iterator[None]:
        with self.block(), self.receiving(casts.get("this", UNKNOWN)):
            for name, cast in casts.items():
                self.bind(name, cast)
            yield

    def on_if_expression(self, node: Node) -> Expr:
        outcomes = self.test(node.child_by_field_name("condition"))
        values = []
        for name, casts in zip(("consequence", "alternative"), outcomes, strict=True):
            with self._casting(casts):
                values.append(self.field(node, name))
        last = node.child_by_field_name("consequence")
        while last is not None and last.type != "jump_expression" and (inner := parts(last)):
            last = inner[-1] if last.type in ("control_structure_body", "statements") else None
        if last is not None and last.type == "jump_expression" and self.is_local:
            for name, cast in outcomes[1].items():
                self.bind(name, cast)
        return self.common(values)

    def on_when_expression(self, node: Node) -> Expr:
        with self.block():
            subject = None
            if header := parts(child_of_type(node, "when_subject")):
                subject, value = header[-1], self.visit(header[-1])
                if len(header) > 1 and header[-2].type in _DECLARATIONS:
                    self.declare(header[-2], value)
                    subject = child_of_type(header[-2], "simple_identifier")
            entries = (entry for entry in parts(node) if entry.type == "when_entry")
            return self.common([self._entry(entry, subject) for entry in entries][:4])

    def _entry(self, entry: Node, subject: Node | None) -> Expr:
        found: list[_Casts] = []
        for condition in (
            c for part in parts(entry) if part.type == "when_condition" for c in parts(part)
        ):
            if condition.type != "type_test":
                found.append(self.test(condition)[0])
            elif (cast := self.written_type(condition)) and subject is not None:
                found.append(self._cast(subject, cast) if self.text(condition)[0] != "!" else {})
        with self._casting(found[0] if len(found) == 1 else {}):
            self.visit(child_of_type(entry, "guard_condition"))
            return self.visit(child_of_type(entry, "control_structure_body"))
