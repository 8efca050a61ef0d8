"""Operators, literals, calls and JSX."""

from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.annotations import Annotations
from codecairn.languages.packs.typescript.syntax import (
    FUNCTIONS,
    GLOBALS,
    OWN_EXPORTS,
    bare,
    first_argument,
    last_name,
)
from codecairn.languages.rules import Rules
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import parts

_GLOBAL_OBJECTS = ("window", "globalThis", "global")
_LONGEST_TUPLE = 6


class Expressions(Annotations):
    contextual = FUNCTIONS | {"object", "array", "ternary_expression", "parenthesized_expression"}
    leaves: ClassVar[dict[str, str]] = {
        "comment": "",
        "jsx_text": "",
        "jsx_closing_element": "",
        "regex": "RegExp",
        "number": "number",
        "true": "boolean",
        "false": "boolean",
    }

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self.has_jsdoc = not self.is_typed and b"/**" in source
        #: Calls that may be type guards, by node: the variable passed, and the call.
        self._guards: dict[int, tuple[str, Expr]] = {}

    on_identifier = on_shorthand_property_identifier = Annotations.variable
    on_sequence_expression = Annotations.last

    def tags(self, node: Node) -> list[jsdoc.Tag]:
        return jsdoc.tags_before(self.source, node.start_byte) if self.has_jsdoc else []

    def on_null(self, node: Node) -> Expr:
        return self.null()

    on_undefined = on_null

    def on_this(self, node: Node) -> Expr:
        return self.lookup("this") if self.holder("this") else UNKNOWN

    def on_super(self, node: Node) -> Expr:
        is_static = type(self.terms[self.on_this(node)]) is op.ClassOf
        return self.class_of(self.super()) if is_static else self.super()

    def on_string(self, node: Node) -> Expr:
        end = min(node.end_byte - 1, node.start_byte + 400)
        return self.string(self.source[node.start_byte + 1 : end].decode(errors="ignore"))

    def on_template_string(self, node: Node) -> Expr:
        if self.source.find(b"${", node.start_byte, node.end_byte) < 0:
            return self.on_string(node)
        self.children(node)
        return self.library("string")

    def on_parenthesized_expression(self, node: Node) -> Expr:
        value = UNKNOWN
        for child in parts(node):
            value = self.visit_as(child, self.expected(node))
        return self.written(jsdoc.type_of(self.tags(node), "type")) or value

    on_non_null_expression = on_jsx_expression = on_parenthesized_expression

    def on_as_expression(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) < 2:
            return self.last(node)
        declared = self.annotation(inner[1])
        value = self.visit_as(inner[0], declared)
        if node.type == "satisfies_expression":
            return value
        # A cast to `any` hides the type from the compiler, but the object is still the same.
        return declared or self.guess(value)

    on_satisfies_expression = on_as_expression

    def on_type_assertion(self, node: Node) -> Expr:
        inner = parts(node)
        declared = self.annotation(next(iter(parts(inner[0])), None)) if inner else UNKNOWN
        value = self.visit(inner[-1]) if inner else UNKNOWN
        return declared or self.guess(value)

    def on_instantiation_expression(self, node: Node) -> Expr:
        self.type_arguments(node)
        return self.visit(node.named_child(0))

    def on_await_expression(self, node: Node) -> Expr:
        return self.awaited(self.last(node))

    def on_spread_element(self, node: Node) -> Expr:
        return self.element(self.last(node))

    def on_array(self, node: Node) -> Expr:
        wanted = self.element(self.expected(node))
        items = parts(node)
        values = [self.visit_as(item, wanted) for item in items]
        if 0 < len(values) <= _LONGEST_TUPLE and all(i.type != "spread_element" for i in items):
            return self.library("tuple", *values)
        terms = self.terms
        kinds = [self.library("string") if type(terms[v]) is op.String else v for v in values]
        return self.library("Array", self.union(kinds))

    def on_ternary_expression(self, node: Node) -> Expr:
        test, wanted = node.child_by_field_name("condition"), self.expected(node)
        self.visit(test)
        fork = self.fork()
        values = []
        for holds, branch in ((True, "consequence"), (False, "alternative")):
            self.narrow(test, fork, holds=holds)
            values.append(self.visit_as(node.child_by_field_name(branch), wanted))
            fork.end()
        fork.join(exhaustive=True)
        return self.union(values)

    def on_binary_expression(self, node: Node) -> Expr:
        # A long sum nests to the left, deeper than the walk may go.
        chain = [node]
        while (left := chain[-1].child_by_field_name("left")) and left.type == "binary_expression":
            chain.append(left)
        value = self.visit(left)
        for link in reversed(chain):
            sign, right = operator_of(link), link.child_by_field_name("right")
            if sign in ("&&", "||"):
                fork = self.fork()
                self.narrow(left, fork, holds=sign == "&&")
                second = self.visit_as(right, self.expected(node))
                fork.end()
                fork.join()
            else:
                second = self.visit(right)
            if sign in ("||", "??"):
                value = self.union([value, second])
            elif sign == "+" and (self.is_string(value) or self.is_string(second)):
                value = self.library("string")
            else:
                value = second if sign == "&&" else UNKNOWN
            left = link
        return value

    def on_member_expression(self, node: Node) -> Expr:
        name = node.child_by_field_name("property")
        owner = self.receiver(node.child_by_field_name("object"))
        if name is None:
            return UNKNOWN
        return self._special_member(owner, self.text(name)) or self.member(owner, name)

    def receiver(self, node: Node | None) -> Expr:
        """What stands before a dot."""
        value = self.visit(node)
        term = self.terms[value]
        if type(term) is op.Name:
            if term.name == "exports":
                return self.module(OWN_EXPORTS)
            if term.name in _GLOBAL_OBJECTS:
                return self.module(GLOBALS)
        return value

    def _special_member(self, owner: Expr, name: str) -> Expr:
        if name == "prototype":
            return self.typed(owner)
        if name == "constructor":
            return self.class_of(owner)
        if (
            name == "exports"
            and type(term := self.terms[owner]) is op.Name
            and term.name == "module"
        ):
            return self.module(OWN_EXPORTS)
        return UNKNOWN

    def on_subscript_expression(self, node: Node) -> Expr:
        owner, key = self.field(node, "object"), node.child_by_field_name("index")
        term = self.terms[self.visit(key)]
        if type(term) is op.String:
            return self.attr(owner, term.text)
        if key is not None and len(digits := self.text(key)) < 3 and digits.isdecimal():
            return self.part(owner, int(digits))
        if owner and key is not None and key.type == "identifier" and self.is_typed:
            # A member that was declared under a symbol's or a constant's name.
            return self.within(owner, f"[{self.text(key)}]", self.index(owner))
        return self.index(owner)

    def on_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        written = node.child_by_field_name("arguments")
        if function is None or written is None:
            return self.children(node)
        if module := self.required(node):
            self.imports(module, first_argument(node) or node)
            return self.library("Promise", module) if function.type == "import" else module
        if function.type == "await_expression":
            # The grammar reads `await f<T>()` as a call of `await f`.
            return self.awaited(self._call(node, (parts(function) or [function])[-1], written))
        return self._call(node, function, written)

    def _call(self, node: Node, function: Node, written: Node) -> Expr:
        nodes = parts(written) if written.type == "arguments" else []
        if bare(function).type in FUNCTIONS:
            values = [self.visit(argument) for argument in nodes]
            return self.call(self.visit_as(function, self.function(values, UNKNOWN)), None)
        callee, name = self.callee(function)
        callee = self.applied(callee, self.type_arguments(node))
        word = self.text(name) if name else ""
        if written.type != "arguments":
            return self.call(callee, name, [self.visit(written)], ["*"])
        if (special := self.special_call(function, word, nodes)) is not None:
            return special
        # What `f.call(…)` and `f.apply(…)` are given does not line up with f's parameters.
        shifted = word in ("call", "apply") and name != function
        keywords = ["*" if shifted or n.type == "spread_element" else "" for n in nodes]
        value = self.call(callee, name, self.arguments(callee, nodes, keywords), keywords)
        if self.is_typed and nodes and nodes[0].type == "identifier":
            self._guards[node.id] = (self.text(nodes[0]), value)
        return value

    def special_call(self, function: Node, word: str, arguments: list[Node]) -> Expr | None:
        """The value of a call that declares something, once it has been walked."""
        raise NotImplementedError

    def required(self, node: Node) -> Expr:
        """The module, if this is `require("…")` or `import("…")`."""
        start = node.start_byte
        if not self.source.startswith((b"require(", b"import("), start):
            return UNKNOWN
        function = node.child_by_field_name("function")
        if function is None or function.type not in ("identifier", "import"):
            return UNKNOWN
        given = first_argument(node)
        return self.module(self.key_of(given)) if given and given.type == "string" else UNKNOWN

    def callee(self, node: Node) -> tuple[Expr, Node | None]:
        while node.type in ("non_null_expression", "parenthesized_expression") and parts(node):
            node = parts(node)[0]
            if node.type == "sequence_expression" and (sequence := parts(node)):
                for earlier in sequence[:-1]:
                    self.visit(earlier)
                node = sequence[-1]
        kind = node.type
        if kind == "identifier":
            return self.lookup(self.text(node)), node
        if kind == "member_expression" and (name := node.child_by_field_name("property")):
            owner, word = self.receiver(node.child_by_field_name("object")), self.text(name)
            return self._special_member(owner, word) or self.attr(owner, word), name
        value = self.visit(node)
        if kind == "subscript_expression" and type(self.terms[value]) is op.Attr:
            return value, next(iter(parts(node.child_by_field_name("index"))), None)
        return value, node if kind in ("super", "this") else None

    def on_new_expression(self, node: Node) -> Expr:
        if (written := node.child_by_field_name("constructor")) is None:
            return self.children(node)
        callee, name = self.callee(written)
        callee = self.applied(callee, self.type_arguments(node))
        nodes = parts(node.child_by_field_name("arguments"))
        keywords = ["*" if n.type == "spread_element" else "" for n in nodes]
        return self.call(callee, name, self.arguments(callee, nodes, keywords), keywords, new=True)

    def on_decorator(self, node: Node) -> Expr:
        inner = next(iter(parts(node)), None)
        if inner is None or inner.type == "call_expression":
            return self.visit(inner)
        callee, name = self.callee(inner)
        self.call(callee, name, [UNKNOWN], ["*"])
        return callee

    def on_jsx_opening_element(self, node: Node) -> Expr:
        """An element is a call of its component, which may ignore the attributes."""
        tag = node.child_by_field_name("name")
        is_html = tag is None or (tag.type != "member_expression" and self.text(tag)[:1].islower())
        callee = UNKNOWN if is_html or tag is None else self.callee(tag)[0]
        self.type_arguments(node)
        wanted = callee and self.term(op.Expected(callee, (UNKNOWN,), (), 0))
        given: dict[str, Expr] = {}
        for attribute in node.children_by_field_name("attribute"):
            inner = parts(attribute)
            if attribute.type != "jsx_attribute":
                self.visit(attribute)
            elif len(inner) == 2:
                key = self.text(inner[0])
                takes_type = wanted and any(c.type in self.contextual for c in parts(inner[1]))
                given[key] = self.visit_as(inner[1], self.attr(wanted, key) if takes_type else 0)
        if tag is not None and not is_html:
            self.call(callee, last_name(tag), [self.record(given)], ["*"])
        return UNKNOWN

    on_jsx_self_closing_element = on_jsx_opening_element

    def narrow(self, test: Node | None, fork: Fork, *, holds: bool = True) -> None:
        """Apply what `instanceof` and type guards show when a test holds, or when it fails."""
        stack = [(test, holds)]
        for _ in range(40):
            if not stack:
                return
            node, holds = stack.pop()
            if node is None:
                continue
            kind = node.type
            if kind == "parenthesized_expression":
                stack.append((node.named_child(0), holds))
            elif kind == "unary_expression" and operator_of(node) == "!":
                stack.append((node.child_by_field_name("argument"), not holds))
            elif kind == "binary_expression":
                sign = operator_of(node)
                left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
                if sign == ("&&" if holds else "||"):
                    stack += [(right, holds), (left, holds)]
                elif sign == "instanceof" and holds and left and right:
                    first, *rest = self.text(right).split(".")
                    fork.narrow(self.text(left), self.typed(self.path(self.lookup(first), rest)))
            elif holds and node.id in self._guards:
                name, call = self._guards[node.id]
                if (
                    self.holder(name)
                    and type(self.terms[known := self.lookup(name)]) is not op.Symbol
                ):
                    fork.narrow(name, self.first(self.parameter_of(call, 0), known))


def operator_of(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return sign.type if sign else ""
