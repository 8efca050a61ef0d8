"""Java's expressions and statements."""

import re
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.jvm.java_types import Types
from codecairn.languages.packs.jvm.rules import PRIMITIVES
from codecairn.languages.walk.walker import child_of_type, parts

_TESTS = frozenset(["==", "!=", "<", ">", "<=", ">=", "&&", "||"])
_BY_WIDTH = ("double", "float", "long")
#: Factories of comparators and collectors, whose item type comes only from where they stand.
_TARGET_TYPED = re.compile(
    rb"(?:[\w.]*(?:Comparator|Collectors)\s*\.\s*)?(?:comparing|summing|averaging|groupingBy"
    rb"|partitioningBy|mapping|m..By|to(?:Unmodifiable|Concurrent)?(?:List|Set|Map|Collection))"
    rb"\w*\("
)


class Expressions(Types):
    leaves: ClassVar[dict[str, str]] = {
        "true": "boolean",
        "false": "boolean",
        "character_literal": "char",
        "hex_floating_point_literal": "double",
        "line_comment": "",
        "block_comment": "",
        "break_statement": "",
        "continue_statement": "",
        "module_declaration": "",
    }
    contextual = frozenset({"lambda_expression", "method_reference"})

    def on_identifier(self, node: Node) -> Expr:
        return self.variable(node)

    def on_this(self, node: Node) -> Expr:
        return self.this()

    def on_super(self, node: Node) -> Expr:
        return self.super()

    def on_null_literal(self, node: Node) -> Expr:
        return self.null()

    def on_string_literal(self, node: Node) -> Expr:
        return self.string(self.text(node).strip('"'))

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        return self.library("long" if self.source[node.end_byte - 1] in b"lL" else "int")

    on_hex_integer_literal = on_decimal_integer_literal
    on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        return self.library("float" if self.source[node.end_byte - 1] in b"fF" else "double")

    def on_class_literal(self, node: Node) -> Expr:
        return self.standard("Class", self.last(node))

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return self.last(node)

    on_unary_expression = on_update_expression = on_parenthesized_expression
    on_expression_statement = on_parenthesized_expression

    def on_binary_expression(self, node: Node) -> Expr:
        value, steps = self.operations(node)
        for step in steps:
            sign = step.child_by_field_name("operator")
            value = self._operate(sign.type if sign else "", value, self.field(step, "right"))
        return value

    def _operate(self, sign: str, left: Expr, right: Expr) -> Expr:
        if sign in _TESTS:
            return self.library("boolean")
        terms = [self.terms[left], self.terms[right]]
        if sign == "+" and any(
            self.is_string(v) or self.is_library(v, "String") for v in (left, right)
        ):
            return self.library("String")
        names = [t.name if type(t) is op.Library and t.name in PRIMITIVES else "" for t in terms]
        if sign in ("<<", ">>", ">>>"):
            names[1] = names[0]
        if wide := next((name for name in (*_BY_WIDTH, "boolean") if name in names), None):
            return self.library(wide)
        return self.library("int") if all(names) else right if names[0] else left

    def on_ternary_expression(self, node: Node) -> Expr:
        self.field(node, "condition")
        sides = (node.child_by_field_name(name) for name in ("consequence", "alternative"))
        return self.common([self.visit_as(side, self.expected(node)) for side in sides])

    def on_cast_expression(self, node: Node) -> Expr:
        types = [self.visit(t) for t in node.children_by_field_name("type")]
        self.visit_as(node.child_by_field_name("value"), types[0] if types else UNKNOWN)
        return (
            self.term(op.TypeVariable("&", self.union(types))) if types[1:] else self.union(types)
        )

    def on_assignment_expression(self, node: Node) -> Expr:
        target = self.field(node, "left")
        self.visit_as(node.child_by_field_name("right"), target)
        return target

    def on_array_access(self, node: Node) -> Expr:
        return self.index(self.field(node, "array"), self.field(node, "index"))

    def on_array_creation_expression(self, node: Node) -> Expr:
        made = self.field(node, "type")
        for dimensions in node.children_by_field_name("dimensions"):
            self.children(dimensions)
            sized = dimensions.type == "dimensions_expr"
            made = self.library("Array", made) if sized else self.array(made, dimensions)
        self.visit_as(node.child_by_field_name("value"), made)
        return made

    def on_array_initializer(self, node: Node) -> Expr:
        wanted = self.index(self.expected(node))
        for item in parts(node):
            self.visit_as(item, wanted)
        return UNKNOWN

    def on_field_access(self, node: Node) -> Expr:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("field")
        if owner is None or name is None:
            return self.children(node)
        if name.type == "this":
            outer = self.enclosing_type(self.text(owner).rpartition(".")[2])
            return self.term(op.Self(outer.index)) if outer else UNKNOWN
        return self.member(self._receiver(node, owner), name)

    def _receiver(self, node: Node, owner: Node) -> Expr:
        if owner.type == "string_literal":
            return self.standard("String")
        if node.child_count > 4 and node.children[2].type == "super":
            # `Outer.super` is an enclosing class's base; `Face.super` is that interface.
            outer = self.enclosing_type(self.text(owner))
            return self.term(op.Super(outer.index)) if outer else self.typed(self.visit(owner))
        return self.visit(owner)

    def on_method_invocation(self, node: Node) -> Expr:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        if name is None:
            return self.children(node)
        word = self.text(name)
        target = self.expected(node)
        if owner is None:
            callee = self.free(word)
        elif target and owner.type == "method_invocation" and self._is_target_typed(owner):
            callee = self.attr(self.visit_as(owner, target), word)
        else:
            callee = self.attr(self._receiver(node, owner), word)
        witnesses = parts(node.child_by_field_name("type_arguments"))
        typing = callee = self.applied(callee, [self.visit(witness) for witness in witnesses])
        if target and self._is_target_typed(node) and not (owner and owner.type == node.type):
            factories = self.library("TargetTyped", self.parameter_of(target, 0))
            typing = self.attr(factories, word)
        values = self.given(typing, node)
        result = self.call(callee, name, values)
        return result if typing == callee else self.first(result, self.call(typing, None, values))

    def _is_target_typed(self, node: Node) -> bool:
        return _TARGET_TYPED.match(self.source, node.start_byte, node.end_byte) is not None

    def waits(self, argument: Node) -> bool:
        kind = argument.type
        return kind in self.contextual or (
            kind == "method_invocation" and self._is_target_typed(argument)
        )

    def given(self, callee: Expr, node: Node) -> list[Expr]:
        return self.passed(callee, parts(node.child_by_field_name("arguments")))

    def outline(self, argument: Node) -> Expr:
        if argument.type != "lambda_expression":
            return UNKNOWN
        listed = argument.child_by_field_name("parameters")
        count = 1 if listed and listed.type == "identifier" else len(parts(listed))
        return self.function([UNKNOWN] * count, UNKNOWN)

    def on_explicit_constructor_invocation(self, node: Node) -> Expr:
        self.field(node, "object")
        word = node.child_by_field_name("constructor")
        if word is None or self.type is None:
            return self.children(node)
        own = self.term(op.Symbol(self.type.index))
        callee = own if word.type == "this" else self.super()
        self.call(callee, word, self.given(callee, node))
        return UNKNOWN

    def on_lambda_expression(self, node: Node) -> Expr:
        wanted = self.expected(node)
        listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        with self.anonymous() as returns, self.returning(self.result_of(wanted)):
            if listed is not None and listed.type == "formal_parameters":
                written = [(p.name, p.type) for p in self.parameters(listed)]
            else:
                names = [listed] if listed and listed.type == "identifier" else parts(listed)
                written = [(self.text(name), UNKNOWN) for name in names]
            taken = [t or self.parameter_of(wanted, at) for at, (_, t) in enumerate(written)]
            for (name, _), value in zip(written, taken, strict=True):
                self.bind(name, value)
            if body is not None and body.type == "block":
                self.visit(body)
            else:
                self.give(body)
        return self.function(taken, self.common(returns))

    def on_method_reference(self, node: Node) -> Expr:
        first, name = node.children[0], node.children[-1]
        if name.type == "new":
            made = self.visit(first)
            is_written_type = isinstance(self.terms[made], (op.Typed, op.Library))
            return self.function((UNKNOWN,), made if is_written_type else self.typed(made))
        word = self.text(name)
        result = self.mention(self.attr(self.visit(first), word), name)
        # Through the receiver, `Map.Entry::getKey` has its type arguments.
        receiver = self.parameter_of(self.expected(node), 0)
        result = self.first(result, self.invoke(receiver, word))
        return self.function((UNKNOWN,), result)

    def parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        """Read a list of parameters, and bind them."""
        found = []
        for item in parts(node):
            name, declared, flags = self.parameter(item)
            if name is not None:
                found.append(Parameter(self.text(name), declared, flags))
                self.bind(found[-1].name, self.library("Array", declared) if flags else declared)
        return tuple(found)

    def parameter(self, node: Node) -> tuple[Node | None, Expr, int]:
        inner = parts(node)
        if inner and inner[0].type == "modifiers":
            self.visit(inner.pop(0))
        if node.type == "spread_parameter" and inner:
            return inner[-1].child_by_field_name("name"), self.visit(inner[0]), facts.REST
        declared = self.array(self.field(node, "type"), node.child_by_field_name("dimensions"))
        return node.child_by_field_name("name"), declared, 0

    def on_local_variable_declaration(self, node: Node) -> Expr:
        declared = self.field(node, "type")
        for declarator in node.children_by_field_name("declarator"):
            self._declare(declarator, declared)
        return UNKNOWN

    def on_resource(self, node: Node) -> Expr:
        if node.child_by_field_name("name") is None:
            return self.children(node)
        self._declare(node, self.field(node, "type"))
        return UNKNOWN

    def _declare(self, node: Node, declared: Expr) -> None:
        declared = self.array(declared, node.child_by_field_name("dimensions"))
        value = self.visit_as(node.child_by_field_name("value"), declared)
        if (name := node.child_by_field_name("name")) is not None:
            self.bind(self.text(name), declared or value)

    def on_enhanced_for_statement(self, node: Node) -> Expr:
        declared = self.array(self.field(node, "type"), node.child_by_field_name("dimensions"))
        items = self.field(node, "value")
        with self.block():
            if (name := node.child_by_field_name("name")) is not None:
                self.bind(self.text(name), declared or self.element(items))
            return self.field(node, "body")

    on_for_statement = on_constructor_body = on_catch_clause = Types.on_block
    on_try_with_resources_statement = Types.on_block

    def on_catch_formal_parameter(self, node: Node) -> Expr:
        caught = self.union([self.visit(t) for t in parts(child_of_type(node, "catch_type"))])
        if (name := node.child_by_field_name("name")) is not None:
            self.bind(self.text(name), caught)
        return UNKNOWN

    def on_labeled_statement(self, node: Node) -> Expr:
        return self.visit(node.children[-1])

    def on_return_statement(self, node: Node) -> Expr:
        return self.give(next(iter(parts(node)), None))

    def on_instanceof_expression(self, node: Node) -> Expr:
        self.field(node, "left")
        tested = self.field(node, "right")
        if (name := node.child_by_field_name("name")) is not None:
            self.bind(self.text(name), tested)
        self.field(node, "pattern")
        return self.library("boolean")

    def on_type_pattern(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) > 1:
            self.bind(self.text(inner[-1]), self.visit(inner[-2]) or self.expected(node))
        return UNKNOWN

    on_record_pattern_component = on_type_pattern

    def on_record_pattern(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) > 1:
            record = self.instance(*self.named_type(inner[0]))
            for position, component in enumerate(parts(inner[-1])):
                self.visit_as(component, self.invoke(record, f"component{position + 1}"))
        return UNKNOWN

    def on_switch_expression(self, node: Node) -> Expr:
        subject = self.field(node, "condition")
        results = []
        with self.block():
            for case in parts(node.child_by_field_name("body")):
                for item in parts(case):
                    if item.type == "switch_label":
                        self._label(item, subject)
                    elif case.type == "switch_rule" and item.type == "expression_statement":
                        results.append(self.visit(item))
                    else:
                        self.visit(item)
        return self.common(results[:4])

    def _label(self, node: Node, subject: Expr) -> None:
        for item in parts(node):
            if item.type == "identifier":
                # An enum's constant needs no qualifier here.
                name = self.text(item)
                self.site(facts.REFERS, self.within(subject, name, self.lookup(name)), item)
            else:
                self.visit(item)
