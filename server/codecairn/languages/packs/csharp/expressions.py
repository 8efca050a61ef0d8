"""C#'s expressions and statements."""

from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.csharp.types import Types
from codecairn.languages.walk.walker import child_of_type, parts

_TESTS = frozenset(["==", "!=", "<", ">", "<=", ">=", "&&", "||"])
_MEMBERS = ("member_access_expression", "member_binding_expression")
_LAMBDAS = ("lambda_expression", "anonymous_method_expression")


class Expressions(Types):
    hoists = True
    leaves: ClassVar[dict[str, str]] = {
        "integer_literal": "int",
        "boolean_literal": "bool",
        "character_literal": "char",
        "comment": "",
        "documentation_comment": "",
        "goto_statement": "",
    }
    contextual = frozenset(
        {*_LAMBDAS, "implicit_object_creation_expression", "declaration_expression"}
    )
    #: What stands before the `?.` that is being read.
    _subject = UNKNOWN

    def on_identifier(self, node: Node) -> Expr:
        return self.variable(node)

    def on_generic_name(self, node: Node) -> Expr:
        return self.applied(self.variable(self.bare(node)), self.type_arguments(node))

    def on_qualified_name(self, node: Node) -> Expr:
        return self.named_type(node)[0]

    on_alias_qualified_name = on_qualified_name

    def visit(self, node: Node | None) -> Expr:
        """`this` and `base` are unnamed nodes, which have no handlers."""
        if node is None or node.is_named:
            return super().visit(node)
        return self.this() if node.type == "this" else self.super() if node.type == "base" else 0

    def on_null_literal(self, node: Node) -> Expr:
        return self.null()

    def on_real_literal(self, node: Node) -> Expr:
        suffix = self.text(node)[-1:].lower()
        return self.library({"f": "float", "m": "decimal"}.get(suffix, "double"))

    def on_string_literal(self, node: Node) -> Expr:
        self.children(node)
        return self.string(self.text(node).lstrip("$@").strip('"'))

    on_verbatim_string_literal = on_raw_string_literal = on_string_literal
    on_interpolated_string_expression = on_string_literal

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return self.visit_as(value_in(node), self.expected(node))

    on_postfix_unary_expression = on_prefix_unary_expression = on_parenthesized_expression
    on_checked_expression = on_ref_expression = on_parenthesized_expression
    on_collection_element = on_expression_element = on_parenthesized_expression

    def on_await_expression(self, node: Node) -> Expr:
        return self.unwrap(self.last(node), "Task", "ValueTask")

    def on_cast_expression(self, node: Node) -> Expr:
        cast = self.written(node)
        self.visit_as(node.child_by_field_name("value"), cast)
        return cast

    def on_as_expression(self, node: Node) -> Expr:
        self.field(node, "left")
        return self.type_of(node.child_by_field_name("right"))

    def on_is_expression(self, node: Node) -> Expr:
        self.on_as_expression(node)
        return self.library("bool")

    def on_is_pattern_expression(self, node: Node) -> Expr:
        self.match(node.child_by_field_name("pattern"), self.field(node, "expression"))
        return self.library("bool")

    def on_typeof_expression(self, node: Node) -> Expr:
        self.written(node)
        return self.library("Type")

    def on_default_expression(self, node: Node) -> Expr:
        return self.written(node) or self.null()

    def on_throw_expression(self, node: Node) -> Expr:
        self.children(node)
        return self.null()

    def on_binary_expression(self, node: Node) -> Expr:
        value, steps = self.operations(node)
        for step in steps:
            operator = step.child_by_field_name("operator")
            sign = operator.type if operator else ""
            right = self.visit_as(step.child_by_field_name("right"), value)
            if sign in _TESTS or type(self.terms[right]) is op.String:
                value = self.library("bool" if sign in _TESTS else "String")
            elif sign == "??":
                value = self.first(value, right)
            elif not isinstance(self.terms[value], (op.String, op.Library)):
                value = self.guess(value)  # an operator may give another type
        return value

    def on_conditional_expression(self, node: Node) -> Expr:
        self.field(node, "condition")
        sides = (node.child_by_field_name(name) for name in ("consequence", "alternative"))
        return self.common([self.visit_as(side, self.expected(node)) for side in sides])

    def on_switch_expression(self, node: Node) -> Expr:
        subject = self.visit(node.children[0])
        values = []
        for arm in (part for part in parts(node) if part.type == "switch_expression_arm"):
            with self.block():
                for part in parts(arm)[:-1]:
                    self.match(part, subject)
                values.append(self.visit_as(arm.children[-1], self.expected(node)))
        return self.common(values[:4])

    def on_switch_statement(self, node: Node) -> Expr:
        subject = self.field(node, "value")
        with self.block():
            for section in parts(node.child_by_field_name("body")):
                for part in parts(section):
                    self.visit_as(part, subject if part.type.endswith("pattern") else UNKNOWN)
        return UNKNOWN

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and left.type in ("declaration_expression", "tuple_expression"):
            return self.visit_as(left, self.visit(right))
        target = self.visit(left)
        self.visit_as(right, target)
        return target

    def on_tuple_expression(self, node: Node) -> Expr:
        nodes, names = self.argument_nodes(node)
        wanted = self.expected(node)
        values = [self.visit_as(item, self.piece(wanted, at)) for at, item in enumerate(nodes)]
        return self.tuple_of(list(zip(names, values, strict=True)))

    def on_member_access_expression(self, node: Node) -> Expr:
        owner, name = self._owner(node), node.child_by_field_name("name")
        if name is None:
            return UNKNOWN
        return self.applied(self.member(owner, self.bare(name)), self.type_arguments(name))

    on_member_binding_expression = on_member_access_expression

    def _owner(self, node: Node) -> Expr:
        if node.type.endswith("binding_expression"):
            return self._subject
        return self.visit(node.child_by_field_name("expression"))

    def on_conditional_access_expression(self, node: Node) -> Expr:
        subject = self.field(node, "condition")
        saved, self._subject = self._subject, subject
        value = self.visit(node.children[-1])
        self._subject = saved
        return value

    def on_element_access_expression(self, node: Node) -> Expr:
        owner = self._owner(node)
        self.passed(UNKNOWN, self.argument_nodes(node.child_by_field_name("subscript") or node)[0])
        return self.index(owner)

    on_element_binding_expression = on_element_access_expression

    def on_invocation_expression(self, node: Node) -> Expr:
        head = node.child_by_field_name("function")
        name = head.child_by_field_name("name") if head and head.type in _MEMBERS else None
        if head is not None and name is not None:
            callee = self.attr(self._owner(head), self.text(self.bare(name)))
        elif head is not None and head.type in ("identifier", "generic_name"):
            name, word = head, self.text(self.bare(head))
            if word == "nameof":
                self.field(node, "arguments")
                return self.library("String")
            callee = self.lookup(word)
            if not word[:1].isupper() and self.holder(word) is None:
                callee = self.within(self.this(), word, callee)  # a field that holds a delegate
        else:
            return self.invoked(self.visit(head), None, node)
        return self.invoked(self.applied(callee, self.type_arguments(name)), self.bare(name), node)

    def invoked(self, callee: Expr, name: Node | None, node: Node) -> Expr:
        """Call with the argument list among a node's children."""
        nodes, keywords = self.argument_nodes(child_of_type(node, "argument_list"))
        return self.call(callee, name, self.passed(callee, nodes, keywords), keywords)

    def argument_nodes(self, arguments: Node | None) -> tuple[list[Node], list[str]]:
        listed = [a for a in parts(arguments) if a.type.endswith("argument") and a.child_count]
        labels = (argument.child_by_field_name("name") for argument in listed)
        return [a.children[-1] for a in listed], [self.text(n) if n else "" for n in labels]

    def outline(self, argument: Node) -> Expr:
        if argument.type not in _LAMBDAS:
            return UNKNOWN
        listed = argument.child_by_field_name("parameters")
        count = 1 if listed and listed.type == "implicit_parameter" else len(parts(listed))
        return self.function([UNKNOWN] * count, UNKNOWN)

    def on_object_creation_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        if written is None:
            made, name = self.expected(node), node.children[0]
        else:
            type_name, name, arguments = self.named_type(written)
            made = self.typed(type_name, arguments)
        self.invoked(self.class_of(made), name, node)
        self._initialise(child_of_type(node, "initializer_expression"), made)
        return made

    on_implicit_object_creation_expression = on_object_creation_expression

    def _initialise(self, node: Node | None, made: Expr) -> list[Expr]:
        values = []
        for item in parts(node):
            left = item.child_by_field_name("left")
            if item.type == "assignment_expression" and left and left.type == "identifier":
                self.visit_as(item.child_by_field_name("right"), self.member(made, left))
            else:
                values.append(self.visit_as(item, self.element(made)))
        return values

    def on_initializer_expression(self, node: Node) -> Expr:
        self._initialise(node, self.expected(node))
        return self.expected(node)

    on_collection_expression = on_initializer_expression

    def on_array_creation_expression(self, node: Node) -> Expr:
        made = self.written(node)
        items = self._initialise(child_of_type(node, "initializer_expression"), made)
        return made or self.library("Array", self.common(items[:4]))

    on_implicit_array_creation_expression = on_array_creation_expression

    def on_anonymous_object_creation_expression(self, node: Node) -> Expr:
        members, label = {}, ""
        for item in parts(node):
            if item.next_sibling is not None and item.next_sibling.type == "=":
                label = self.text(item)
            else:
                members[label or self.text(item).rpartition(".")[2]] = self.visit(item)
                label = ""
        return self.record(members)

    def on_with_expression(self, node: Node) -> Expr:
        value = self.visit(node.children[0])
        for item in (parts(part) for part in parts(node) if part.type == "with_initializer"):
            if len(item) > 1:
                self.visit_as(item[-1], self.member(value, item[0]))
        return value

    def on_lambda_expression(self, node: Node) -> Expr:
        wanted, listed = self.expected(node), node.child_by_field_name("parameters")
        with self.anonymous() as returns, self.returning(self.result_of(wanted)):
            if listed is not None and listed.type == "implicit_parameter":
                written = [Parameter(self.text(listed))]
            else:
                written = self.parameters(listed)
            taken = [p.type or self.parameter_of(wanted, at) for at, p in enumerate(written)]
            for parameter, value in zip(written, taken, strict=True):
                self.bind(parameter.name, value)
            body = node.children[-1]
            self.visit(body) if body.type == "block" else self.give(body)
        result = self.common(returns)
        is_async = self.source.startswith(b"async", node.start_byte)
        return self.function(taken, self.library("Task", result) if is_async else result)

    on_anonymous_method_expression = on_lambda_expression

    def parameters(self, node: Node | None) -> list[Parameter]:
        """Read a list of parameters. The grammar leaves a `params` one loose in the list."""
        found = []
        listed = [item for item in parts(node) if item.type == "parameter"]
        for item in [*listed, node] if node and child_of_type(node, "params") else listed:
            if (name := item.child_by_field_name("name")) is None:
                continue
            declared, flags = self.written(item), 0
            if child_of_type(item, "params"):
                declared, flags = self.element(declared), facts.REST
            elif child_of_type(item, "="):
                self.visit_as(item.children[-1], declared)
                flags = facts.OPTIONAL
            found.append(Parameter(self.text(name), declared, flags))
        return found

    def on_return_statement(self, node: Node) -> Expr:
        return self.give(value_in(node))

    on_arrow_expression_clause = on_return_statement

    def on_variable_declaration(self, node: Node) -> Expr:
        declared = self.written(node)
        for item in (part for part in parts(node) if part.type == "variable_declarator"):
            value = self.visit_as(initial_value(item), declared)
            self.designate(item.children[0] if item.child_count else item, declared or value)
        return UNKNOWN

    def on_foreach_statement(self, node: Node) -> Expr:
        item = self.element(self.field(node, "right"))
        with self.block():
            left = node.child_by_field_name("left")
            if left is not None and left.type in ("identifier", "tuple_pattern"):
                self.designate(left, self.written(node) or item)
            else:
                self.visit_as(left, item)
            return self.field(node, "body")

    on_for_statement = on_using_statement = on_catch_clause = on_fixed_statement = Types.on_block

    def on_catch_declaration(self, node: Node) -> Expr:
        caught = self.written(node)
        self.designate(node.child_by_field_name("name") or node, caught)
        return UNKNOWN

    def on_query_expression(self, node: Node) -> Expr:
        with self.block():
            return self.library("IEnumerable", self.last(node))

    def on_from_clause(self, node: Node) -> Expr:
        word = child_of_type(node, "in", "=")
        name, source = (word.prev_sibling, word.next_sibling) if word else (None, None)
        if name is not None and source is not None:
            value = self.visit(source)
            item = value if node.type == "let_clause" else self.written(node) or self.element(value)
            self.designate(name, item)
            for later in (part for part in parts(node) if part.start_byte >= source.end_byte):
                self.visit(later)
        return UNKNOWN

    on_join_clause = on_let_clause = on_from_clause
    on_select_clause = on_parenthesized_expression


def value_in(node: Node) -> Node | None:
    """The one expression in a node."""
    return next(iter(parts(node)), None) or child_of_type(node, "this")


def initial_value(declarator: Node) -> Node | None:
    return declarator.children[-1] if child_of_type(declarator, "=") else None
