"""Go's expressions and statements."""

from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.go.types import Types
from codecairn.languages.walk.walker import parts

_COMPARISONS = frozenset(["==", "!=", "<", "<=", ">", ">=", "&&", "||"])
#: Built-in functions whose result has the type of their first argument.
_LIKE_FIRST = frozenset(["append", "make", "new", "min", "max"])
_NAMES = ("identifier", "type_identifier")
_SELECTORS = ("selector_expression", "qualified_type")


class Bodies(Types):
    leaves: ClassVar[dict[str, str]] = {
        "comment": "",
        "int_literal": "",
        "rune_literal": "",
        "true": "bool",
        "false": "bool",
    }

    on_parenthesized_expression = on_literal_element = on_variadic_argument = Types.last

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        found = self.lookup(name)
        if type(self.terms[found]) is op.Name and name != "_" and not self.holder(name):
            self.site(facts.REFERS, found, node, name)
        return found

    def on_interpreted_string_literal(self, node: Node) -> Expr:
        start = node.start_byte + 1
        text = self.source[start : min(node.end_byte - 1, start + 400)]
        return self.string(text.decode(errors="ignore"))

    on_raw_string_literal = on_interpreted_string_literal

    def on_selector_expression(self, node: Node) -> Expr:
        children = node.children
        return self.member(self.visit(children[0]), children[-1])

    def on_call_expression(self, node: Node) -> Expr:
        children = node.children
        nodes = parts(children[-1])
        return self._call(children[0], self.type_arguments(node), nodes)

    def on_type_conversion_expression(self, node: Node) -> Expr:
        written, operand = node.child_by_field_name("type"), node.child_by_field_name("operand")
        if written is not None and written.type == "generic_type" and operand is not None:
            # The grammar takes `f[T](x)` and `table[key](x)` for conversions.
            return self._call(written.children[0], self.type_arguments(written), [operand])
        self.visit(operand)
        return self.visit(written)

    def _call(self, function: Node, types: list[Expr], nodes: list[Node]) -> Expr:
        if function.type == "index_expression" and not types:
            function, *keys = parts(function)
            types = [self.visit(key) for key in keys]
            types = [t if type(self.terms[t]) is op.TypeVariable else self.typed(t) for t in types]
        named, name = self._callee(function)
        values = [self.visit(argument) for argument in nodes]
        keywords = [""] * len(nodes)
        if nodes and nodes[-1].type == "variadic_argument":
            keywords[-1] = "*"
        elif len(nodes) == 1 and nodes[0].type == "call_expression":
            # The inner call may return several values, one for each parameter.
            values, keywords = [*values, UNKNOWN], ["", "*"]
        result = self.call(self.applied(named, types), name, values, keywords)
        if types:
            return self.first(result, self.call(self.index(named), None))
        term = self.terms[named]
        if type(term) is op.Name and term.name in _LIKE_FIRST and values:
            return self.first(result, values[0])
        return named if type(term) is op.TypeVariable and name is None else result

    def _callee(self, node: Node) -> tuple[Expr, Node | None]:
        kind = node.type
        if kind in _NAMES:
            found = self.lookup(self.text(node))
            term = self.terms[found]
            is_generic = type(term) is op.TypeVariable and term.name == self.text(node)
            return found, None if is_generic else node
        if kind in _SELECTORS:
            children = node.children
            first = children[0]
            owner = self.visit(first) if kind == _SELECTORS[0] else self.lookup(self.text(first))
            return self.attr(owner, self.text(children[-1])), children[-1]
        inner = parts(node) if kind == "parenthesized_expression" else []
        if inner and inner[0].type in ("identifier", "selector_expression"):
            return self._callee(inner[0])
        return self.visit(node), None

    def on_type_instantiation_expression(self, node: Node) -> Expr:
        generic, *types = parts(node)
        named, name = self._callee(generic)
        if name is not None:
            self.site(facts.REFERS, named, name)
        return self.applied(named, [self.visit(item) for item in types])

    def on_index_expression(self, node: Node) -> Expr:
        container = self.field(node, "operand")
        self.field(node, "index")
        return self.index(container)

    def on_slice_expression(self, node: Node) -> Expr:
        return next(iter([self.visit(child) for child in parts(node)]), UNKNOWN)

    def on_type_assertion_expression(self, node: Node) -> Expr:
        return self.last(node)

    def on_unary_expression(self, node: Node) -> Expr:
        children = node.children
        operand = self.visit(children[-1])
        return self.element(operand) if children[0].type == "<-" else operand

    def on_binary_expression(self, node: Node) -> Expr:
        children = node.children
        left, right = self.visit(children[0]), self.visit(children[-1])
        if children[1].type in _COMPARISONS:
            return self.library("bool")
        if self.is_string(left) or self.is_string(right):
            return self.first(*(v for v in (left, right) if type(self.terms[v]) is not op.String))
        return self.first(left, right)

    def on_composite_literal(self, node: Node) -> Expr:
        made = self.field(node, "type")
        self.visit_as(node.child_by_field_name("body"), made)
        return made

    def on_literal_value(self, node: Node) -> Expr:
        made = self.expected(node)
        term = self.terms[made]
        is_keyed_by_value = type(term) is op.Library
        inner = (op.arguments_of(term) or (UNKNOWN,))[-1] if is_keyed_by_value else self.index(made)
        for item in node.named_children:
            if item.type == "keyed_element" and len(pair := parts(item)) == 2:
                key, item = pair
                if is_keyed_by_value or key.children[0].type != "identifier":
                    self.visit(key)
                else:
                    self.member(made, key)
            for value in item.named_children:
                self.visit_as(value, inner if value.type == "literal_value" else UNKNOWN)
        return made

    def on_func_literal(self, node: Node) -> Expr:
        with self.anonymous():
            parameters, result = self.signature(node)
            self.field(node, "body")
        return self.function([p.type for p in parameters], result)

    def on_block(self, node: Node) -> Expr:
        with self.block():
            return self.children(node)

    on_if_statement = on_for_statement = on_expression_switch_statement = on_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def on_short_var_declaration(self, node: Node) -> Expr:
        targets = parts(node.child_by_field_name("left"))
        values = self.spread(node.child_by_field_name("right"), len(targets))
        self._declare(node, targets, values)
        return UNKNOWN

    on_receive_statement = on_short_var_declaration

    def on_range_clause(self, node: Node) -> Expr:
        items = self.field(node, "right")
        values = [self.element(items), self.index(items)]
        if type(self.terms[items]) is not op.Library:
            # A function that is ranged over hands its values to a callback.
            handed = (self.parameter_of(self.parameter_of(items, 0), at) for at in (0, 1))
            values = [self.first(*pair) for pair in zip(values, handed, strict=True)]
        self._declare(node, parts(node.child_by_field_name("left")), values)
        return UNKNOWN

    def on_type_switch_statement(self, node: Node) -> Expr:
        with self.block():
            self.field(node, "initializer")
            subject = self.field(node, "value")
            alias = node.child_by_field_name("alias")
            for case in parts(node):
                if case.type in ("type_case", "default_case"):
                    self._type_case(case, self.text(alias) if alias else "_", subject)
        return UNKNOWN

    def _type_case(self, case: Node, name: str, subject: Expr) -> None:
        written = case.children_by_field_name("type")
        types = [self.visit(item) for item in written if item.is_named]
        with self.block():
            self.bind(name, types[0] if len(types) == 1 else subject)
            for statement in parts(case):
                if statement not in written:
                    self.visit(statement)

    def spread(self, values: Node | None, count: int) -> list[Expr]:
        """What each of `count` names is given. In `v, ok := m[k]` the first takes the value."""
        nodes = parts(values) if values is None or values.type == "expression_list" else [values]
        given = [self.visit(item) for item in nodes]
        if len(nodes) == 1 and count > 1 and nodes[0].type.startswith(("call", "type_conv")):
            return [self.part(given[0], position) for position in range(count)]
        return given + [UNKNOWN] * (count - len(given))

    def _declare(self, statement: Node, targets: list[Node], values: Sequence[Expr]) -> None:
        declares = any(child.type == ":=" for child in statement.children)
        for target, value in zip(targets, values, strict=False):
            if not declares:
                self.visit(target)
            elif self.scope is not None:
                # A name that its own scope already has keeps its type.
                name = self.text(target)
                self.bind(name, self.scope.names.get(name) or value)
