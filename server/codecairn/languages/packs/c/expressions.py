"""C's and C++'s expressions and statements."""

from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.c.types import (
    POINTER,
    VARIABLE,
    Types,
    plain_name,
    read_declarator,
    segments,
)
from codecairn.languages.walk.walker import child_of_type, parts

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_MAKERS = ("make_unique", "make_shared")
_NAMES = ("qualified_identifier", "template_function")
_COMPARISONS = frozenset(["==", "!=", "<", "<=", ">", ">=", "&&", "||"])


class Expressions(Types):
    contextual = frozenset({"lambda_expression"})
    leaves: ClassVar[dict[str, str]] = {
        "comment": "",
        "attribute_specifier": "",
        "attribute_declaration": "",
        "placeholder_type_specifier": "",
        "char_literal": "char",
        "concatenated_string": "char",
        "raw_string_literal": "char",
        "true": "bool",
        "false": "bool",
    }

    on_parenthesized_expression = on_comma_expression = on_update_expression = Types.last
    on_conditional_expression = on_co_await_expression = Types.last

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        key, scope = VARIABLE + name, self.scope
        while scope is not None:
            if key in scope.names:
                return scope.names[key]
            scope = scope.parent
        return self.site(facts.REFERS, self.lookup(name), node, name)

    def on_qualified_identifier(self, node: Node) -> Expr:
        return self.site(facts.REFERS, *self.named(node))

    on_template_function = on_qualified_identifier

    def on_this(self, node: Node) -> Expr:
        return self.this()

    def on_number_literal(self, node: Node) -> Expr:
        is_real = self.grammar == "cpp" and "." in self.text(node)
        return self.term(op.Library("double" if is_real else "int", ()))

    def on_string_literal(self, node: Node) -> Expr:
        start = node.start_byte + 1
        text = self.source[start : min(node.end_byte - 1, start + 400)]
        return self.string(text.decode(errors="ignore"))

    def on_field_expression(self, node: Node) -> Expr:
        owner, name = self._accessed(node)
        if self.grammar == "cpp":
            return self.member(owner, plain_name(segments(name)[-1]))
        # Uses of fields far outnumber calls in C, and would fill the index of a large tree.
        return owner and self.attr(owner, self.text(name))

    def _accessed(self, node: Node) -> tuple[Expr, Node]:
        children = node.children
        owner = self.visit(children[0])
        if self.grammar == "cpp" and children[1].type == "->" and children[0].type != "this":
            owner = self._through(owner, "operator->")
        return owner, children[-1]

    def _through(self, operand: Expr, operator: str, *others: Expr) -> Expr:
        """An overloaded operator's result. A plain pointer or array gives what it points to."""
        if not operand or self.grammar != "cpp":
            return operand
        overloaded = self.within(operand, operator, UNKNOWN)
        return self.first(self.call(overloaded, None, others), operand)

    def on_pointer_expression(self, node: Node) -> Expr:
        children = node.children
        operand = self.visit(children[-1])
        is_plain = children[0].type == "&" or children[-1].type == "this"
        return operand if is_plain else self._through(operand, "operator->")

    def on_subscript_expression(self, node: Node) -> Expr:
        container, *keys = node.named_children
        held = self.visit(container)
        for key in keys:
            self.visit(key)
        if self.grammar == "cpp" and container.type == "identifier":
            mark = POINTER + self.text(container)
            if (scope := self.holder(mark)) is not None and scope.names[mark]:
                return held
        return self._through(held, "operator[]", UNKNOWN)

    def on_binary_expression(self, node: Node) -> Expr:
        children = node.children
        left, right = self.visit(children[0]), self.visit(children[-1])
        if (operator := children[1].type) in _COMPARISONS:
            return self.library("bool")
        return self._through(left, "operator" + operator, right)

    def on_cast_expression(self, node: Node) -> Expr:
        held = self.field(node, "type")
        self.field(node, "value")
        return held

    def on_call_expression(self, node: Node) -> Expr:
        children = node.children
        callee, name = self._callee(children[0])
        nodes = parts(children[-1])
        values = self.arguments(callee, nodes)
        keywords = ["*" if item.type == "parameter_pack_expansion" else "" for item in nodes]
        if children[-1].has_error:
            values, keywords = [UNKNOWN], ["*"]  # a macro's arguments, which cannot be counted
        term = self.terms[callee]
        if type(term) is op.Applied and name is not None:
            if (word := self.text(name)) in _CASTS:
                return term.arguments[0]
            if word in _MAKERS and (made := self._last_name(children[0])) is not None:
                self.call(self.class_of(term.arguments[0]), made, values, keywords)
        return self.call(callee, name, values, keywords)

    def _callee(self, node: Node) -> tuple[Expr, Node | None]:
        kind = node.type
        if kind == "identifier":
            name = self.text(node)
            if (scope := self.holder(VARIABLE + name)) is not None:
                return scope.names[VARIABLE + name], None
            return self.lookup(name), node
        if kind == "field_expression":
            owner, field = self._accessed(node)
            if field.type == "qualified_identifier":
                return self.named(field)
            last = segments(field)[-1]
            types = [self.visit(item) for item in parts(last.child_by_field_name("arguments"))]
            return self.applied(self.attr(owner, self.word(plain_name(last))), types), plain_name(
                last
            )
        if kind in _NAMES:
            return self.named(node)
        inner = parts(node) if kind == "parenthesized_expression" else []
        if inner and inner[0].type in ("identifier", *_NAMES):
            # `(f)(x)` keeps a macro from hiding a function. The grammar reads a cast so too.
            callee, name_node = self._callee(inner[0])
            if len(parts(node.next_named_sibling)) != 1:
                return callee, name_node
            is_type = self.text(inner[0]).endswith(("_t", "_e"))
            return (UNKNOWN, None) if is_type else (self.guess(callee), name_node)
        return self.visit(node), None

    def _last_name(self, function: Node) -> Node | None:
        """The `T` of `std::make_unique<a::T>`."""
        listed = parts(segments(function)[-1].child_by_field_name("arguments"))
        written = listed[0].child_by_field_name("type") if listed else None
        return plain_name(segments(written)[-1]) if written else None

    def construct(self, made: Expr, written: Node | None, given: Node | None) -> Expr:
        """Call the constructor of the type that is `written`."""
        values = [self.visit(item) for item in parts(given)]
        if self.grammar == "cpp" and written is not None and type(self.terms[made]) is op.Typed:
            self.call(made, plain_name(segments(written)[-1]), values, new=True)
        return made

    def on_new_expression(self, node: Node) -> Expr:
        self.field(node, "placement")
        self.field(node, "declarator")
        written = node.child_by_field_name("type")
        if self.source.startswith(b"*", node.end_byte):
            return self.written(written)  # `new T*[n]`, which the grammar ends early
        return self.construct(self.written(written), written, node.child_by_field_name("arguments"))

    def on_compound_literal_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        return self.construct(self.written(written), written, node.child_by_field_name("value"))

    def on_lambda_expression(self, node: Node) -> Expr:
        declarator = node.child_by_field_name("declarator")
        with self.anonymous() as returns:
            self.field(node, "captures")
            taken = self.parameters(declarator, self.expected(node)) if declarator else ()
            declared = self.result_of(declarator, UNKNOWN) if declarator else UNKNOWN
            self.field(node, "body")
            return self.function([p.type for p in taken or ()], self.first(declared, *returns[:3]))

    def on_lambda_capture_initializer(self, node: Node) -> Expr:
        value = self.field(node, "right")
        self.bind(VARIABLE + self.text(node.child_by_field_name("left") or node), value)
        return UNKNOWN

    def on_return_statement(self, node: Node) -> Expr:
        self.returns.append(self.last(node))
        return UNKNOWN

    def on_for_statement(self, node: Node) -> Expr:
        with self.block():
            return self.children(node)

    def on_catch_clause(self, node: Node) -> Expr:
        with self.block():
            self.parameters(node)
            return self.field(node, "body")

    def on_for_range_loop(self, node: Node) -> Expr:
        with self.block():
            self.visit(child_of_type(node, "init_statement"))
            items = self.field(node, "right")
            begun = self.call(self.within(items, "begin", UNKNOWN), None)
            item = self.first(self._through(begun, "operator->"), items)
            name = read_declarator(node.child_by_field_name("declarator")).name
            self.bind_variable(name, self.type_of(node) or item)
            return self.field(node, "body")

    def bind_variable(self, name: Node | None, value: Expr) -> None:
        if name is not None and name.type == "structured_binding_declarator":
            for position, part in enumerate(parts(name)):
                field = self.within(value, ("first", "second", "third")[min(position, 2)], UNKNOWN)
                self.bind(VARIABLE + self.text(part), field)
        elif name is not None:
            self.bind(VARIABLE + self.text(name), value)
