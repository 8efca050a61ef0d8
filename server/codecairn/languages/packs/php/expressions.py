"""PHP's expressions and control flow."""

from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.php.names import Names, last_name, tags_in
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import child_of_type, parts

_NAMES = ("name", "qualified_name", "relative_name")
_EXITS = (b"return", b"throw", b"continue", b"break")
#: Containers and test doubles hand out an instance of the class that they are asked for.
_FACTORIES = frozenset(["app", "resolve", "make", "get", "createMock", "createStub", "mock"])


class Expressions(Names):
    contextual = frozenset({"anonymous_function", "arrow_function"})
    leaves: ClassVar[dict[str, str]] = {"integer": "int", "float": "float", "boolean": "bool"}

    on_parenthesized_expression = on_clone_expression = on_by_ref = Names.last
    on_argument = on_array_element_initializer = on_error_suppression_expression = Names.last

    def on_null(self, node: Node) -> Expr:
        return self.null()

    def on_string(self, node: Node) -> Expr:
        if any(child.type not in ("string_content", "escape_sequence") for child in parts(node)):
            self.children(node)
            return self.library("string")
        return self.string(self.text(node)[1:-1])

    on_encapsed_string = on_string

    def on_variable_name(self, node: Node) -> Expr:
        name = self.text(node)
        if name == "$this":
            return self.this()
        return self.lookup(name) if self.holder(name) else UNKNOWN

    def on_name(self, node: Node) -> Expr:
        return self.site(REFERS, self.named(self.text(node), "constant"), last_name(node))

    on_qualified_name = on_name

    def on_comment(self, node: Node) -> Expr:
        """`/** @var Type $name */` says what a variable holds from here on."""
        if self.source.find(b"@var", node.start_byte, node.end_byte) >= 0:
            for tag in tags_in(self.text(node)):
                if tag.tag == "var" and tag.rest.startswith("$") and self.scope is not None:
                    self.bind(tag.rest.split()[0], self.written(tag.type))
        return UNKNOWN

    def on_member_access_expression(self, node: Node) -> Expr:
        owner, name = self.field(node, "object"), node.child_by_field_name("name")
        if name is None or name.type != "name":
            self.visit(name)
            return UNKNOWN
        return self.member(owner, name)

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_class_constant_access_expression(self, node: Node) -> Expr:
        if len(inner := parts(node)) != 2:
            return self.children(node)
        owner, name = self.class_named(inner[0]), last_name(inner[1])
        return owner if self.text(name) == "class" else self.member(owner, name)

    on_scoped_property_access_expression = on_class_constant_access_expression

    def on_subscript_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in parts(node)]
        return self.index(values[0]) if values else UNKNOWN

    def on_array_creation_expression(self, node: Node) -> Expr:
        items = [[self.visit(part) for part in parts(item)] for item in parts(node)]
        terms = self.terms
        if len(items) == 2 and all(len(item) == 1 for item in items):
            # `[$this, 'method']` and `[Controller::class, 'method']` name a method.
            (owner,), (name,) = items
            if type(method := terms[name]) is op.String and isinstance(
                terms[owner], (op.Self, op.Module)
            ):
                written = last_name(last_name(parts(node)[1]))
                return self.site(REFERS, self.attr(owner, method.text), written)
        values = [item[-1] for item in items if item]
        if values and all(type(terms[value]) is op.String for value in values):
            return self.library("array", self.union(values[:4]))
        return self.library("array", self.union(values) if values else self.null())

    def on_variadic_unpacking(self, node: Node) -> Expr:
        return self.index(self.last(node))

    def on_function_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        if function is None or function.type not in _NAMES:
            callee = self.visit(function)
            return self.called(node, callee, function if self.is_object(callee) else None)
        return self.called(node, self.named(self.text(function), "function"), last_name(function))

    def is_object(self, value: Expr) -> bool:
        return isinstance(self.terms[value], (op.New, op.Typed))

    def on_member_call_expression(self, node: Node) -> Expr:
        return self._method(node, self.field(node, "object"))

    on_nullsafe_member_call_expression = on_member_call_expression

    def on_scoped_call_expression(self, node: Node) -> Expr:
        scope = node.child_by_field_name("scope")
        return self._method(node, self.class_named(scope) if scope else UNKNOWN)

    def _method(self, node: Node, owner: Expr) -> Expr:
        name = node.child_by_field_name("name")
        if name is None or name.type != "name":
            self.visit(name)
            return self.called(node, UNKNOWN, None)
        word = self.text(name)
        return self.called(node, owner if word == "__construct" else self.attr(owner, word), name)

    def on_object_creation_expression(self, node: Node) -> Expr:
        if not (inner := parts(node)):
            return UNKNOWN
        if inner[0].type in _NAMES:
            return self.called(node, self.named(self.text(inner[0])), last_name(inner[0]), new=True)
        return self.called(node, self.visit(inner[0]), None, new=True)

    def called(self, node: Node, callee: Expr, name: Node | None, *, new: bool = False) -> Expr:
        """Walk the arguments of a call, and make it."""
        nodes, keywords = [], []
        for item in parts(child_of_type(node, "arguments")):
            if item.type == "variadic_placeholder":
                return self.site(REFERS, callee, name) if name else callee
            keyword = item.child_by_field_name("name")
            nodes.append(last_name(item))
            is_spread = nodes[-1].type == "variadic_unpacking"
            keywords.append(self.text(keyword) if keyword else "*" if is_spread else "")
        word = self.text(name) if name else ""
        if word == "array_map" and len(nodes) == 2:
            # The callback comes before the array that gives its parameter a type.
            items = self.visit(nodes[1])
            values = [self.visit_as(nodes[0], self.function([self.index(items)], UNKNOWN)), items]
        else:
            values = self.arguments(callee, nodes, keywords)
        value = self.call(callee, name, values, keywords, new=new)
        if word in _FACTORIES and nodes and self.text(nodes[0]).endswith("::class"):
            return self.first(value, self.guess(self.typed(values[0])))
        return value

    def on_conditional_expression(self, node: Node) -> Expr:
        test, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        chosen = self.visit(test)
        fork = self.fork()
        if body is not None:
            self.narrow(test, fork)
            chosen = self.visit(body)
        fork.end()
        fork.join()
        return self.union([chosen, self.field(node, "alternative")])

    def on_binary_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        sign, first = _operator(node), self.visit(left)
        if sign == "instanceof" and right is not None:
            self.class_named(right)
            return UNKNOWN
        if sign not in ("&&", "||"):
            second = self.visit(right)
            return self.union([first, second]) if sign == "??" else UNKNOWN
        fork = self.fork()
        self.narrow(left, fork, holds=sign == "&&")
        self.visit(right)
        fork.end()
        fork.join()
        return UNKNOWN

    def on_match_block(self, node: Node) -> Expr:
        return self.union([self.last(arm) for arm in parts(node)])

    def on_return_statement(self, node: Node) -> Expr:
        if node.named_child_count:
            self.returns.append(self.last(node))
        return UNKNOWN

    def on_yield_expression(self, node: Node) -> Expr:
        value = self.last(node)
        self.returns.append(value if child_of_type(node, "from") else self.library("array", value))
        return UNKNOWN

    def on_if_statement(self, node: Node) -> Expr:
        first = node.child_by_field_name("condition")
        self.visit(first)
        fork = self.fork()
        test = first
        for clause in (node, *node.children_by_field_name("alternative")):
            test, body = clause.child_by_field_name("condition"), clause.child_by_field_name("body")
            if clause is not node:
                self.narrow(first, fork, holds=False)
                self.visit(test)
            self.narrow(test, fork)
            self.visit(body)
            last = last_name(body) if body and body.type == "compound_statement" else body
            fork.end(falls_through=not (last and self.source.startswith(_EXITS, last.start_byte)))
        if test is not None:
            self.narrow(first, fork, holds=False)
            fork.end()
        fork.join(exhaustive=True)
        return UNKNOWN

    def on_foreach_statement(self, node: Node) -> Expr:
        if len(inner := parts(node)) < 2:
            return self.children(node)
        items = self.visit(inner[0])
        iterated = self.index(self.invoke(items, "getIterator"))
        each = self.first(iterated, self.invoke(items, "current"), self.index(items))
        self.store(last_name(inner[1]) if inner[1].type == "pair" else inner[1], each)
        for statement in inner[2:]:
            self.visit(statement)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> Expr:
        caught = self.annotation(node.child_by_field_name("type"))
        fork = self.fork()
        if (name := node.child_by_field_name("name")) is not None:
            self.store(name, caught)
        self.field(node, "body")
        fork.end()
        fork.join()
        return UNKNOWN

    def store(self, target: Node, value: Expr) -> None:
        raise NotImplementedError

    def narrow(self, test: Node | None, fork: Fork, *, holds: bool = True) -> None:
        """Apply what `instanceof` shows when a test holds, or when it fails."""
        if test is None or self.source.find(b"instanceof", test.start_byte, test.end_byte) < 0:
            return
        stack = [(test, holds)]
        while stack:
            node, holds = stack.pop()
            sign, inner = _operator(node), parts(node)
            if node.type == "parenthesized_expression" or sign == ("&&" if holds else "||"):
                stack.extend((child, holds) for child in inner)
            elif sign == "!":
                stack.extend((child, not holds) for child in inner)
            elif sign == "instanceof" and holds and len(inner) == 2:
                name, shown = self.text(inner[0]), self.written(self.text(inner[1]))
                if shown and self.holder(name):
                    # An interface that the test shows adds to what was known already.
                    known = self.lookup(name)
                    fork.narrow(
                        name, self.merged([shown, known]) if self.is_object(known) else shown
                    )


def _operator(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return {"and": "&&", "or": "||"}.get(sign.type, sign.type) if sign else ""
