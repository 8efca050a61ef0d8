"""Ruby's expressions. Each statement is one, and nearly everything is a call."""

from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import CALLS, REFERS
from codecairn.languages.rules import Rules
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import Walker, parts

# What the core collections' methods give, where no class of the project answers the call.
_SAME_ITEMS = frozenset(
    ["each", "select", "filter", "reject", "sort", "sort_by", "uniq", "compact", "reverse", "to_a"]
)
_ONE_ITEM = frozenset(["first", "last", "find", "detect", "pop", "shift", "min_by", "max_by"])
_MAPS = frozenset(["map", "collect", "filter_map"])
_WALKS = frozenset(["each_with_index", "each_with_object", "reverse_each", "find_each", "flat_map"])
_SUMMARIES = frozenset(["any?", "all?", "none?", "group_by", "sum", "count"])
_YIELDS_ITEMS = _SAME_ITEMS | _ONE_ITEM | _MAPS | _WALKS | _SUMMARIES
_ITSELF = frozenset(["tap", "dup", "clone", "freeze", "itself", "presence"])
#: Class methods of Active Record, and of `Singleton`, that give one instance or several.
_FINDS_ONE = frozenset(
    ["find", "find_by", "first", "last", "create", "find_or_create_by", "take", "instance"]
)
_FINDS_MANY = frozenset(["all", "where", "order", "includes", "joins", "limit"])
_SENDS = frozenset(["send", "public_send", "__send__", "try"])
_KEYWORDS = ("pair", "hash_splat_argument")


class Expressions(Walker):
    leaves: ClassVar[dict[str, str]] = {
        "comment": "",
        "integer": "Integer",
        "float": "Float",
        "true": "Boolean",
    }

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: What `self` is.
        self.itself = UNKNOWN

    on_then = on_else = on_do = on_in = on_block_body = Walker.last
    on_parenthesized_statements = Walker.last

    def on_body_statement(self, node: Node) -> Expr:
        value, rescued = UNKNOWN, []
        for child in parts(node):
            if child.type == "rescue":
                rescued.append(self.visit(child))
            elif child.type == "ensure":
                self.visit(child)
            else:
                value = self.visit(child)
        return self.union([value, *rescued])

    on_begin = on_body_statement

    def on_nil(self, node: Node) -> Expr:
        return self.null()

    on_false = on_nil

    def on_self(self, node: Node) -> Expr:
        return self.itself

    def on_simple_symbol(self, node: Node) -> Expr:
        return self.string(self.text(node)[1:])

    def on_string(self, node: Node) -> Expr:
        inner = parts(node)
        if any(child.type == "interpolation" for child in inner):
            self.children(node)
            return self.library("String")
        return self.string("".join(self.text(child) for child in inner[:20]))

    def on_constant(self, node: Node) -> Expr:
        return self.site(REFERS, self.term(op.Name(self.text(node), self.context)), node)

    def on_scope_resolution(self, node: Node) -> Expr:
        scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
        if name is None:
            return self.children(node)
        if scope is None:
            return self.site(REFERS, self.term(op.Name(self.text(name), 0)), name)
        return self.member(self.visit(scope), name)

    def on_instance_variable(self, node: Node) -> Expr:
        return self.member(self.itself, node)

    on_class_variable = on_instance_variable

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if self.holder(name) and type(self.terms[value := self.lookup(name)]) is not op.Symbol:
            return value
        if name == "raise":
            return self.null()
        return self.send(None, node, [], None)

    def on_super(self, node: Node) -> Expr:
        return self.call(self._inherited(), node, [UNKNOWN], ["*"])

    def _inherited(self) -> Expr:
        is_static = type(self.terms[self.itself]) is op.ClassOf
        return self.attr(
            self.class_of(self.super()) if is_static else self.super(), self.owner.name
        )

    def on_array(self, node: Node) -> Expr:
        return self.library(
            "Array", self.union([self.visit(n) for n in parts(node)] or [self.null()])
        )

    def on_right_assignment_list(self, node: Node) -> Expr:
        return self.library("tuple", *[self.visit(item) for item in parts(node)])

    def on_hash(self, node: Node) -> Expr:
        return self.library("Hash", UNKNOWN, self.union([self.visit(n) for n in parts(node)]))

    def on_pair(self, node: Node) -> Expr:
        self.field(node, "key")
        return self.field(node, "value")

    def on_element_reference(self, node: Node) -> Expr:
        values = [self.visit(child) for child in parts(node)]
        return self.index(values[0]) if values else UNKNOWN

    def on_binary(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        first, second = self.visit(left), self.field(node, "right")
        sign = operator.type if (operator := node.child_by_field_name("operator")) else ""
        if sign == "<<" and left is not None and type(self.terms[second]) is not op.String:
            self.collect(left, first, second)
        if sign in ("||", "or"):
            return self.union([first, second])
        return second if sign in ("&&", "and") else UNKNOWN

    def collect(self, target: Node, container: Expr, item: Expr) -> None:
        """`target << item`."""
        raise NotImplementedError

    def on_return(self, node: Node) -> Expr:
        values = [self.visit(item) for given in parts(node) for item in parts(given)]
        if values:
            self.returns.append(self.library("tuple", *values) if values[1:] else values[0])
        return self.null()

    def on_if(self, node: Node) -> Expr:
        test = node.child_by_field_name("condition")
        self.visit(test)
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        holds = not node.type.startswith("unless")
        fork, values = self.fork(), []
        for branch, taken in ((body, holds), (node.child_by_field_name("alternative"), not holds)):
            if taken and test is not None:
                self._narrow(test, fork)
            values.append(self.visit(branch) if branch else self.null())
            last = (parts(branch) or [branch])[-1] if branch and branch.type == "then" else branch
            exits = last and self.source.startswith((b"return", b"raise", b"next"), last.start_byte)
            fork.end(falls_through=not exits)
        fork.join(exhaustive=True)
        return self.union(values)

    on_unless = on_elsif = on_conditional = on_if_modifier = on_unless_modifier = on_if

    def _narrow(self, test: Node, fork: Fork) -> None:
        method, tested = test.child_by_field_name("method"), test.child_by_field_name("receiver")
        given = parts(test.child_by_field_name("arguments"))
        if (
            method
            and tested
            and given
            and self.text(method) in ("is_a?", "kind_of?", "instance_of?")
        ):
            fork.narrow(self.text(tested), self.instance_named(self.text(given[0])))

    def instance_named(self, written: str) -> Expr:
        first, *rest = written.removeprefix("::").split("::")
        if not first[:1].isupper():
            return UNKNOWN
        context = 0 if written.startswith("::") else self.context
        return self.typed(self.path(self.term(op.Name(first, context)), rest))

    def on_case(self, node: Node) -> Expr:
        subject = node.child_by_field_name("value")
        self.visit(subject)
        fork, values = self.fork(), []
        for clause in parts(node):
            if clause == subject:
                continue
            patterns = clause.children_by_field_name("pattern")
            if subject is not None and patterns:
                shown = self.union([self.instance_named(self.text(p)) for p in patterns])
                fork.narrow(self.text(subject), shown)
            for pattern in patterns if clause.type == "in_clause" else ():
                self._capture(pattern)
            values.append(self.last(clause))
            fork.end()
        fork.join()
        return self.union(values)

    on_case_match = on_case

    def _capture(self, pattern: Node) -> None:
        stack = [(pattern, UNKNOWN)]
        while stack:
            node, value = stack.pop()
            if node.type in ("identifier", "hash_key_symbol"):
                self.bind(self.text(node), value)
            elif inner := parts(node):
                shown = self.instance_named(self.text(inner[0])) if node.type == "as_pattern" else 0
                stack.extend((child, shown) for child in inner)

    def on_rescue(self, node: Node) -> Expr:
        caught = [self.typed(self.visit(n)) for n in parts(node.child_by_field_name("exceptions"))]
        fork = self.fork()
        for name in parts(node.child_by_field_name("variable")):
            self.store(name, self.union(caught))
        value = self.field(node, "body")
        fork.end()
        fork.join()
        return value

    def on_for(self, node: Node) -> Expr:
        items = self.field(node, "value")
        if (target := node.child_by_field_name("pattern")) is not None:
            self.store(target, self.element(items))
        self.field(node, "body")
        return items

    def store(self, target: Node, value: Expr) -> None:
        raise NotImplementedError

    def on_lambda(self, node: Node) -> Expr:
        return self.function((), self.run_block(node, UNKNOWN))

    def run_block(self, block: Node | None, given: Expr) -> Expr:
        """Walk a block that is passed `given` first, and give its value."""
        if block is None:
            return UNKNOWN
        if block.type == "block_argument":
            if (symbol := next(iter(parts(block)), None)) and symbol.type == "simple_symbol":
                method = self.attr(given, name := self.text(symbol)[1:])
                return self.site(CALLS, self.call(method, None), symbol, name)
            return self.children(block)
        with self.anonymous():
            names = parts(block.child_by_field_name("parameters"))
            for name in ("_1", "it") if given and not names else ():
                self.bind(name, given)
            for position, item in enumerate(names):
                self.field(item, "value")
                for name_node in parts(item) if item.type == "destructured_parameter" else [item]:
                    written = self.text(name_node.child_by_field_name("name") or name_node)
                    self.bind(written, given if not position and name_node is item else UNKNOWN)
            body = block.child_by_field_name("body")
            return self.field(body, "body") if body and block.type == "lambda" else self.visit(body)

    def on_call(self, node: Node) -> Expr:
        receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        nodes, block = (
            parts(node.child_by_field_name("arguments")),
            node.child_by_field_name("block"),
        )
        if nodes and nodes[-1].type == "block_argument":
            block = nodes.pop()
        if method is None:
            return self.children(node)
        if (value := self.macro(node, receiver, method, nodes, block)) is not None:
            return value
        return self.send(receiver, method, nodes, block)

    def macro(
        self, call: Node, receiver: Node | None, method: Node, nodes: list[Node], block: Node | None
    ) -> Expr | None:
        """The value of a call that declares something, once it has been walked."""
        raise NotImplementedError

    def send(
        self, receiver: Node | None, method: Node, nodes: Sequence[Node], block: Node | None
    ) -> Expr:
        owner = self.visit(receiver) if receiver else self.itself
        name = self.text(method)
        if name in _SENDS and nodes and nodes[0].type == "simple_symbol":
            method, *nodes = nodes
            name = self.text(method)[1:]
        if name == "class" and receiver is not None:
            return self.class_of(owner)
        if method.type == "super":
            callee = self._inherited()
        elif name == "new":
            callee = owner
        elif receiver is not None:
            callee = self.attr(owner, name)
        elif self.holder(name) and type(self.terms[self.lookup(name)]) is op.Symbol:
            callee = self.lookup(name)
        else:
            callee = self.within(owner, name, self.module("def " + name))
        values, keywords = self._arguments(nodes)
        value = self.call(callee, None, values, keywords, new=name == "new")
        items = self.element(owner) if name in _YIELDS_ITEMS else UNKNOWN
        yielded = self.run_block(block, owner if name in ("tap", "then") else items)
        self.site(CALLS, value, method, name)
        if name == "raise":
            return self.null()
        return self.first(value, self._usual(receiver, owner, name, yielded)) if owner else value

    def _usual(self, receiver: Node | None, owner: Expr, name: str, yielded: Expr) -> Expr:
        if name in _ITSELF:
            return owner
        is_class = receiver is not None and receiver.type in ("constant", "scope_resolution")
        if is_class and name.rstrip("!") in _FINDS_ONE:
            return self.guess(self.typed(owner))
        if is_class and name in _FINDS_MANY:
            return self.library("Array", self.guess(self.typed(owner)))
        if name in _SAME_ITEMS or name in _FINDS_MANY:
            return self.library("Array", self.element(owner))
        if name in _MAPS:
            return self.library("Array", yielded)
        return self.element(owner) if name in _ONE_ITEM else UNKNOWN

    def _arguments(self, nodes: Sequence[Node]) -> tuple[list[Expr], list[str]]:
        """Keywords go as one spread record, as a positional parameter may take them."""
        values, keywords = [], []
        named: dict[str, Expr] = {}
        for node in nodes:
            value = self.visit(node)
            if node.type in _KEYWORDS:
                named[self.text(node.child_by_field_name("key") or node).strip(":'\"")] = value
            else:
                values.append(value)
                keywords.append("*" if node.type in ("splat_argument", "forward_argument") else "")
        if named or any(node.type == "forward_argument" for node in nodes):
            return [*values, self.record(named)], [*keywords, "**"]
        return values, keywords
