"""Rust's expressions and statements."""

import re
from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.patterns import VARIABLE, Patterns
from codecairn.languages.vocabulary import word_set
from codecairn.languages.walk.walker import child_of_type, parts

_PATHS = ("identifier", "scoped_identifier", "generic_function")
_OPERATORS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "div",
    "%": "rem",
    "&": "bitand",
    "|": "bitor",
    "^": "bitxor",
    "<<": "shl",
    ">>": "shr",
}
#: Methods that give their receiver's type, unless that declares otherwise.
_KEEPING = word_set("clone to_owned as_ref as_mut borrow borrow_mut by_ref default max min clamp")
#: Functions of a type that give one of it, unless they declare otherwise.
_MAKING = word_set("new default from with_capacity")
#: Methods whose arguments show what an empty collection is for.
_FILLING = {"push": "Vec", "push_back": "VecDeque", "push_front": "VecDeque", "insert": "HashMap"}
#: rayon's methods, whose iterators have the items and the methods of the standard ones.
_PARALLEL = word_set("par_iter par_iter_mut into_par_iter")
_POINTERS = ("Box", "Rc", "Arc", "Pin", "Ref", "RefMut", "MutexGuard", "Cow", "LazyLock")


class Expressions(Patterns):
    contextual = frozenset({"closure_expression"})
    leaves: ClassVar[dict[str, str]] = {
        "line_comment": "",
        "block_comment": "",
        "attribute_item": "",
        "inner_attribute_item": "",
        "label": "",
        "lifetime": "",
        "char_literal": "char",
        "boolean_literal": "bool",
    }
    #: What each `break` of the innermost loop gives.
    _breaks: list[Expr] | None = None

    on_parenthesized_expression = on_reference_expression = on_type_cast_expression = Patterns.last
    on_unsafe_block = on_const_block = on_else_clause = Patterns.last

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        if (scope := self.holder(VARIABLE + name)) is not None:
            return scope.names[VARIABLE + name]
        if name == "None":
            return self.null()
        return self.site(facts.REFERS, self.named(node)[0], node, name)

    on_self = on_identifier

    def on_scoped_identifier(self, node: Node) -> Expr:
        found, name = self.named(node)
        return self.site(facts.REFERS, found, name) if name and found else found

    on_generic_function = on_scoped_identifier

    def on_integer_literal(self, node: Node) -> Expr:
        suffix = re.search(r"[iu](?:\d+|size)$|^[\d_]+(f32|f64)$", self.text(node))
        return self.library(suffix[1] or suffix[0] if suffix else "integer")

    def on_float_literal(self, node: Node) -> Expr:
        return self.library("f32" if self.text(node).endswith("f32") else "f64")

    def on_string_literal(self, node: Node) -> Expr:
        text = self.source[node.start_byte : min(node.end_byte, node.start_byte + 400)]
        if text.startswith(b"b"):
            return self.library("slice", self.library("u8"))
        return self.string(text.decode(errors="ignore").partition('"')[2].rstrip("#")[:-1])

    on_raw_string_literal = on_string_literal

    def on_field_expression(self, node: Node) -> Expr:
        children = node.children
        owner, name = self.visit(children[0]), children[-1]
        if name.type == "integer_literal":
            return self.field_of(owner, self.text(name))
        return self.member(owner, name)

    def on_call_expression(self, node: Node) -> Expr:
        children = node.children
        function = children[0]
        nodes = [item for item in parts(children[-1]) if item.type != "attribute_item"]
        plain = function.children[0] if function.type == "generic_function" else function
        if plain.type == "field_expression":
            return self._method_call(function, plain, nodes)
        name: Node | None = None
        if function.type in _PATHS and not self.holder(VARIABLE + self.text(function)):
            callee, name = self.named(function)
            if self.text(function) == "Default::default" and (wanted := self.expected(node)):
                callee = self.attr(self.class_of(wanted), "default")
            elif name is not None:
                self._note_forwarding(function.child_by_field_name("path"), self.name(name))
        else:
            callee = self.visit(function)
        result = self.call(callee, name, self.arguments(callee, nodes))
        term = self.terms[callee]
        if type(term) is op.Attr and term.name in _MAKING:
            return self.first(result, self.guess(self.typed(term.owner)))
        return result

    def _method_call(self, function: Node, access: Node, nodes: list[Node]) -> Expr:
        children = access.children
        receiver, word = self._instance(children[0]), self.name(children[-1])
        callee = self.attr(receiver, word)
        if word == "collect":
            collected = self.call(callee, children[-1], self.arguments(callee, nodes))
            written = parts(function.child_by_field_name("type_arguments"))
            return self._declared(written[0], collected) if written else collected
        if function is not access:
            callee = self.applied(callee, self.type_arguments(function))
        values = self.arguments(callee, nodes)
        self._note_forwarding(children[0], word)
        if self.trait and word == self.parent.name:
            callee = self.term(op.Through(callee, self.trait))
        result = self.call(callee, children[-1], values)
        if word in _FILLING and children[0].type == "identifier":
            self._fill(self.name(children[0]), receiver, _FILLING[word], values)
        if word in _PARALLEL:
            return self.first(result, self.invoke(receiver, "iter"))
        return self.first(result, receiver) if word in _KEEPING else result

    def _note_forwarding(self, owner: Node | None, method: str) -> None:
        """In `impl Float for f32 { fn abs(self) { self.abs() } }` the call is no recursion."""
        if self.trait and self.type and owner and method == self.parent.name:
            is_own = self.text(owner) in ("self", self.type.name)
            self.parent.flags |= facts.FORWARDS if is_own else 0

    def _instance(self, node: Node | None) -> Expr:
        """A value that is no function, so that a type's name means a struct with no fields."""
        value = self.visit(node)
        if node is not None and node.type in _PATHS:
            name = self.text(node).rpartition(":")[2]
            if name[:1].isupper() and not name.isupper():
                return self.first(self.typed(value), value)
        return value

    def _fill(self, name: str, held: Expr, collection: str, values: Sequence[Expr]) -> None:
        """After `let mut all = Vec::new()`, the first `all.push(item)` gives the element type."""
        term = self.terms[held]
        if type(term) is op.First:
            term = self.terms[term.options[0]]
        if type(term) is op.Call and type(callee := self.terms[term.callee]) is op.Attr:
            if callee.name in _MAKING:
                taught = self.call(self.field_of(held, "holding"), None, values)
                self.assign(VARIABLE + name, self.first(taught, held))
        elif type(term) is op.Library and term.name == collection and not any(term.arguments):
            self.assign(VARIABLE + name, self.library(collection, *values))

    def _declared(self, written: Node, value: Expr) -> Expr:
        """A written type, with any `_` filled in from the value."""
        name = self.text(written)
        if "_" not in name:
            return self.visit(written)
        head = name.partition("<")[0].rpartition(":")[2]
        hole = self.item_of(value)
        if head in ("Result", "Option"):
            hole = self.unwrap(hole, "Result", "Option")
        elif head.endswith("Map"):
            hole = self.field_of(hole, "1")
        return self.first(self.filled(written, hole), value)

    def on_let_declaration(self, node: Node) -> Expr:
        written, given = node.child_by_field_name("type"), node.child_by_field_name("value")
        if written is None:
            value = self._instance(given)
        elif "_" in self.text(written):
            value = self._declared(written, self._instance(given))
        else:
            self.visit_as(given, value := self.visit(written))
        self.field(node, "alternative")
        self.match(node.child_by_field_name("pattern"), value)
        return UNKNOWN

    def on_let_condition(self, node: Node) -> Expr:
        self.match(node.child_by_field_name("pattern"), self.field(node, "value"))
        return UNKNOWN

    def on_assignment_expression(self, node: Node) -> Expr:
        children = node.children
        value, held = self.visit(children[-1]), self.visit(children[0])
        if children[0].type == "identifier" and isinstance(self.terms[held], (op.Nothing, op.Null)):
            self.assign(VARIABLE + self.name(children[0]), value)
        return UNKNOWN

    def on_block(self, node: Node) -> Expr:
        statements = parts(node)
        tail = statements.pop() if statements else None
        with self.block():
            for statement in statements:
                self.visit(statement)
            return self.visit_as(tail, self.expected(node))

    def on_expression_statement(self, node: Node) -> Expr:
        children = node.children
        value = self.visit(children[0])
        return UNKNOWN if children[-1].type == ";" else value

    def on_async_block(self, node: Node) -> Expr:
        with self.anonymous():
            return self.library("Future", self.last(node))

    def on_await_expression(self, node: Node) -> Expr:
        future = self.visit(node.children[0])
        polled = self.field_of(self.invoke(future, "poll"), "Ready.0")
        return self.first(polled, future)

    def on_try_expression(self, node: Node) -> Expr:
        return self.invoke(self.last(node), "unwrap")

    def on_if_expression(self, node: Node) -> Expr:
        with self.block():
            self.field(node, "condition")
            chosen = self.field(node, "consequence")
        return self._one_of([chosen, self.field(node, "alternative")])

    def on_match_expression(self, node: Node) -> Expr:
        subject = self.field(node, "value")
        values = []
        for arm in parts(node.child_by_field_name("body")):
            pattern = arm.child_by_field_name("pattern")
            with self.block():
                if pattern is not None and pattern.child_count:
                    self.match(pattern.children[0], subject)
                    self.field(pattern, "condition")
                values.append(self.field(arm, "value"))
        return self._one_of(values)

    def _one_of(self, branches: list[Expr]) -> Expr:
        """Every branch has the same type, so any that is known will do."""
        return self.first(*list(dict.fromkeys(filter(None, branches)))[:4])

    def on_while_expression(self, node: Node) -> Expr:
        with self.block():
            return self.children(node)

    def on_for_expression(self, node: Node) -> Expr:
        items = self.field(node, "value")
        with self.block():
            self.match(node.child_by_field_name("pattern"), self.item_of(items))
            self.field(node, "body")
        return UNKNOWN

    def on_loop_expression(self, node: Node) -> Expr:
        outer, self._breaks = self._breaks, []
        self.children(node)
        value, self._breaks = self._one_of(self._breaks), outer
        return value

    def on_break_expression(self, node: Node) -> Expr:
        value = self.last(node)
        if self._breaks is not None:
            self._breaks.append(value)
        return UNKNOWN

    def on_return_expression(self, node: Node) -> Expr:
        self.returns.append(self.last(node))
        return UNKNOWN

    def on_closure_expression(self, node: Node) -> Expr:
        wanted, taken = self.expected(node), []
        listed = node.child_by_field_name("parameters")
        items = [c for c in listed.children if c.is_named or c.type == "_"] if listed else []
        with self.anonymous() as returns:
            for position, item in enumerate(i for i in items if not i.is_extra):
                value = self.parameter_of(wanted, position)
                if item.type == "parameter":
                    value = self.first(self.field(item, "type"), value)
                self.match(
                    item.child_by_field_name("pattern") if item.type == "parameter" else item, value
                )
                taken.append(value if item.type == "parameter" else UNKNOWN)
            declared = self.field(node, "return_type")
            body = self.field(node, "body")
            return self.function(taken, declared or self._one_of([body, *returns]))

    def on_struct_expression(self, node: Node) -> Expr:
        path, name = self.named(node.children[0])
        if name is not None and type(self.terms[path]) is not op.ClassOf:
            self.site(facts.REFERS, path, name)
        made = self.typed(path)
        for item in parts(node.child_by_field_name("body")):
            field = item.child_by_field_name("field")
            if item.type == "shorthand_field_initializer":
                field = item.children[-1]
            wanted = self.member(made, field) if field is not None else made
            self.visit_as(item.children[-1] if item.child_count else None, wanted)
        # The path of an enum's variant is no type, but holds a value of the enum.
        return self.first(made, path)

    def on_tuple_expression(self, node: Node) -> Expr:
        return self.library("tuple", *[self.visit(item) for item in parts(node)])

    def on_array_expression(self, node: Node) -> Expr:
        values = [self.visit(item) for item in parts(node)]
        return self.library(
            "slice", self._one_of(values[: 1 if node.child_by_field_name("length") else 3])
        )

    def on_range_expression(self, node: Node) -> Expr:
        name = "RangeInclusive" if child_of_type(node, "..=") else "Range"
        return self.library(name, self.last(node))

    def on_index_expression(self, node: Node) -> Expr:
        container, *keys = [self.visit(item) for item in parts(node)] or [UNKNOWN]
        return self._operator(container, "index", keys)

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.last(node)
        if (
            self.source.startswith(b"**self", node.start_byte)
            and node.children[-1].child_count == 2
        ):
            return self.first(self.invoke(operand, "deref"), operand)
        return self.unwrap(operand, *_POINTERS) if node.children[0].type == "*" else operand

    def on_binary_expression(self, node: Node) -> Expr:
        children = node.children
        left, right = self.visit(children[0]), self.visit(children[-1])
        if (method := _OPERATORS.get(children[1].type)) is None:
            return self.library("bool")
        return self.first(self._operator(left, method, [right]), left)

    def _operator(self, operand: Expr, method: str, others: list[Expr]) -> Expr:
        return operand and self.call(self.field_of(operand, method), None, others)
