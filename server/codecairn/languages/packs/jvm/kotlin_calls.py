"""Kotlin's calls, members and lambdas."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.arguments import TRAILING
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.jvm.kotlin_types import THIS, Types
from codecairn.languages.walk.walker import child_of_type, parts

#: The scope functions: whether the lambda has the object as `this`, and whether that is returned.
_SCOPE_FUNCTIONS = {
    "let": (False, False),
    "use": (False, False),
    "also": (False, True),
    "takeIf": (False, True),
    "takeUnless": (False, True),
    "run": (True, False),
    "with": (True, False),
    "apply": (True, True),
}
#: Their lambdas take no parameter, so `it` is still the outer one.
_WITHOUT_IT = frozenset({"lazy", "launch", "async", "synchronized", "withContext", "runCatching"})


class Calls(Types):
    contextual = frozenset({"lambda_literal", "anonymous_function"})

    def on_simple_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if name == "null":
            return self.null()
        if self.holder(name) is not None:
            return self.variable(node)
        return self.site(facts.REFERS, self.outer_name(name), node, name)

    on_interpolated_identifier = on_simple_identifier

    def on_this_expression(self, node: Node) -> Expr:
        label = child_of_type(node, "type_identifier")
        if label is None:
            return self.current or self.this()
        if (outer := self.enclosing_type(self.text(label))) is not None:
            return self.term(op.Self(outer.index))
        return self.lookup("this@" + self.text(label)) if self.receivers else UNKNOWN

    def on_super_expression(self, node: Node) -> Expr:
        return self.written_type(node) or self.super()

    def on_navigation_expression(self, node: Node) -> Expr:
        inner = parts(node)
        value = self.visit(inner[0]) if inner else UNKNOWN
        for suffix in inner[1:]:
            name = child_of_type(suffix, "simple_identifier")
            if suffix.type == "indexing_suffix":
                value = self.index(value, self.children(suffix))
            elif name is None:
                value = self.children(suffix) if suffix.named_child_count else UNKNOWN
            elif suffix.children[0].type == "::":
                value = self.function(
                    (UNKNOWN,), self.mention(self.attr(value, self.text(name)), name)
                )
            else:
                value = self._property(value, name)
        return value

    on_directly_assignable_expression = on_indexing_expression = on_navigation_expression

    def _property(self, owner: Expr, name_node: Node) -> Expr:
        """Kotlin reads a Java class's `getName()` as `name`."""
        value, name = self.member(owner, name_node), self.text(name_node)
        if not owner or not name[:1].islower():
            return value
        return self.first(value, self.invoke(owner, "get" + name[0].upper() + name[1:]))

    def on_callable_reference(self, node: Node) -> Expr:
        written, name = child_of_type(node, "type_identifier"), node.children[-1]
        owner = self.on_simple_identifier(written) if written else UNKNOWN
        if name.type != "simple_identifier":
            return self.library("Class", self.typed(owner))
        word = self.text(name)
        callee = self.attr(owner, word) if written else self._callee(word)
        return self.function((UNKNOWN,), self.mention(callee, name))

    def _callee(self, name: str) -> Expr:
        if self.holder(name) is None or self.is_plain_value(self.lookup(name)):
            return self.outer_name(name)
        return self.lookup(name)

    def on_call_expression(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) < 2:
            return self.children(node)
        head, suffixes = inner[0], [inner[-1]]
        # The grammar may read `f(x) { }` as a call of the result of `f(x)`.
        if head.type == node.type and not child_of_type(suffixes[0], "value_arguments"):
            before = parts(head)
            if len(before) > 1 and not child_of_type(before[-1], "annotated_lambda"):
                head, suffixes = before[0], [before[-1], *suffixes]
        receiver, name = UNKNOWN, None
        steps = parts(head) if head.type == "navigation_expression" else []
        if head.type == "simple_identifier":
            callee, name = self._callee(self.text(head)), head
        elif len(steps) == 2 and (name := child_of_type(steps[1], "simple_identifier")):
            receiver = self.visit(steps[0])
            callee = self._method(receiver, self.text(name))
        else:
            callee = self.visit(head)
        return self._apply(callee, name, receiver, suffixes, is_bare=not steps)

    def _method(self, receiver: Expr, name: str) -> Expr:
        """An imported name that is no known member is an extension of a type that we cannot see."""
        if name in self.imported and name[:1].islower():
            return self.within(receiver, name, self.guess(self.imported[name]))
        return self.attr(receiver, name)

    def _apply(
        self, callee: Expr, name: Node | None, receiver: Expr, suffixes: list[Node], is_bare: bool
    ) -> Expr:
        word = self.text(name) if name else ""
        types = self.type_arguments(suffixes[0])
        callee = self.applied(callee, types)
        nodes, keywords = self.argument_nodes(child_of_type(suffixes[0], "value_arguments"))
        block = child_of_type(child_of_type(suffixes[-1], "annotated_lambda"), "lambda_literal")
        if block is not None and word in _SCOPE_FUNCTIONS and len(nodes) == (word == "with"):
            values = [self.visit(node) for node in nodes]
            if is_bare:
                receiver = values[0] if values else self.current or self.this()
            given, result = self._scoped(word, receiver, block)
            self.call(callee, name, [*values, given], [*keywords, TRAILING])
            return result
        if block is not None:
            nodes, keywords = [*nodes, block], [*keywords, TRAILING]
        typing = callee
        if receiver:
            # The standard library's operations on collections are extensions of them.
            items = self.attr(self.library("KotlinItems", self.element(receiver)), word)
            typing = self.applied(self.within(receiver, word, items), types)
        if word in _WITHOUT_IT and block is not None:
            values = [*self.passed(typing, nodes[:-1], keywords[:-1])]
            values.append(self._lambda(block, UNKNOWN, word, has_it=False))
        else:
            values = self.passed(typing, nodes, keywords)
        result = self.call(callee, name, values, keywords)
        return self.first(self.call(typing, None, values, keywords), result) if receiver else result

    def _scoped(self, word: str, subject: Expr, block: Node) -> tuple[Expr, Expr]:
        """A scope function's lambda, and its result."""
        as_this, gives_subject = _SCOPE_FUNCTIONS[word]
        wanted = self.function([self.record({THIS: subject}) if as_this else subject], UNKNOWN)
        given = self._lambda(block, wanted, word, has_it=not as_this)
        return given, subject if gives_subject else self.lambda_result(given)

    def argument_nodes(self, arguments: Node | None) -> tuple[list[Node], list[str]]:
        nodes, keywords = [], []
        for argument in parts(arguments):
            if inner := parts(argument):
                equals = child_of_type(argument, "=")
                label = equals and equals.prev_named_sibling
                spread = "*" if inner[-1].type == "spread_expression" else ""
                nodes.append(inner[-1])
                keywords.append(self.text(label) if label else spread)
        return nodes, keywords

    def outline(self, argument: Node) -> Expr:
        count = len(parts(child_of_type(argument, "lambda_parameters"))) or 1
        return self.function([UNKNOWN] * count, UNKNOWN)

    def on_infix_expression(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) != 3:
            return self.children(node)
        left, word = self.visit(inner[0]), self.text(inner[1])
        callee = self.attr(left, word)
        values = self.passed(callee, inner[2:])
        result = self.call(callee, inner[1], values)
        return self.library("Pair", left, *values) if word == "to" else result

    def on_lambda_literal(self, node: Node) -> Expr:
        return self._lambda(node, self.expected(node), "", has_it=True)

    def _lambda(self, node: Node, wanted: Expr, label: str, *, has_it: bool) -> Expr:
        listed = parts(child_of_type(node, "lambda_parameters"))
        places: Sequence[int] = [len(listed)] if listed else [1, 0] if has_it else [0]
        receiver, this = UNKNOWN, self.current or self.this()
        for place in places:
            extra = self.parameter_of(wanted, place)
            receiver, this = self.within(extra, THIS, receiver), self.within(extra, THIS, this)
        with self.anonymous(), self.returning(UNKNOWN), self.receiving(receiver, this):
            self.bind("this@" + label, receiver)
            taken = [self.declare(p, self.parameter_of(wanted, n)) for n, p in enumerate(listed)]
            if has_it and not listed:
                taken = [self.parameter_of(wanted, 0)]
                self.bind("it", taken[0])
            return self.function(taken, self.visit(child_of_type(node, "statements")))

    def declare(self, node: Node | None, value: Expr) -> Expr:
        """Bind one local variable, or take a value apart into several."""
        if node is not None and node.type == "multi_variable_declaration":
            for number, part in enumerate(parts(node), 1):
                self.declare(part, self.invoke(value, f"component{number}"))
        elif (name := child_of_type(node, "simple_identifier")) is not None:
            value = self.written_type(node) or value
            self.bind(self.text(name), value)
        return value
