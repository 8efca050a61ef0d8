"""Blocks, control flow and destructuring."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.expressions import Expressions, operator_of
from codecairn.languages.packs.typescript.syntax import bound_names, leaves_block
from codecairn.languages.walk.walker import child_of_type, parts

Store = Callable[[Node, Expr], None]

_NAMED_DECLARATIONS = frozenset(
    [
        "function_declaration",
        "generator_function_declaration",
        "class_declaration",
        "interface_declaration",
        "type_alias_declaration",
    ]
)


class Statements(Expressions):
    #: The type that the innermost function is to return.
    wanted_result = UNKNOWN

    def on_statement_block(self, node: Node) -> Expr:
        with self.block():
            self.statements(node.named_children)
        return UNKNOWN

    def statements(self, nodes: Sequence[Node]) -> None:
        """Walk a block. A name used above its declaration means what it holds at the end."""
        if (scope := self.scope) is None:
            return
        cells = {}
        for declared in _declared_in(nodes):
            if (name := self.text(declared)) not in scope.names:
                scope.names[name] = cells[name] = self.cell()
        for node in nodes:
            self.visit(node)
        for name, cell in cells.items():
            if (value := scope.names.get(name, cell)) != cell:
                self.terms[cell] = op.Same(value)

    def cell(self) -> Expr:
        """A stand-in for a value that is not known yet."""
        self.terms.append(op.Same(UNKNOWN))
        return len(self.terms) - 1

    @contextmanager
    def returning(self, wanted: Expr) -> Iterator[None]:
        outer, self.wanted_result = self.wanted_result, wanted
        yield
        self.wanted_result = outer

    def on_return_statement(self, node: Node) -> Expr:
        for child in parts(node):
            self.returns.append(self.visit_as(child, self.wanted_result))
        return UNKNOWN

    def on_yield_expression(self, node: Node) -> Expr:
        value = self.last(node)
        each = self.element(value) if child_of_type(node, "*") else value
        self.returns.append(self.library("Generator", each))
        return UNKNOWN

    def on_if_statement(self, node: Node) -> Expr:
        test = node.child_by_field_name("condition")
        self.visit(test)
        fork = self.fork()
        otherwise = next(iter(parts(node.child_by_field_name("alternative"))), None)
        for holds, branch in ((True, node.child_by_field_name("consequence")), (False, otherwise)):
            self.narrow(test, fork, holds=holds)
            self.visit(branch)
            fork.end(falls_through=not leaves_block(branch))
        fork.join(exhaustive=True)
        return UNKNOWN

    def on_switch_body(self, node: Node) -> Expr:
        with self.block():
            fork = self.fork()
            for case in parts(node):
                self.children(case)
                fork.end()
            fork.join()
        return UNKNOWN

    def on_for_statement(self, node: Node) -> Expr:
        with self.block():
            return self.children(node)

    def on_for_in_statement(self, node: Node) -> Expr:
        items = self.field(node, "right")
        each = self.element(items) if operator_of(node) == "of" else self.library("string")
        with self.block():
            self.unpack(node.child_by_field_name("left"), each, self.bind_node)
            return self.field(node, "body")

    def on_catch_clause(self, node: Node) -> Expr:
        with self.block():
            self.unpack(node.child_by_field_name("parameter"), UNKNOWN, self.bind_node)
            return self.field(node, "body")

    def bind_node(self, name: Node, value: Expr) -> None:
        self.bind(self.text(name), value)

    def unpack(self, pattern: Node | None, value: Expr, store: Store) -> None:
        """Hand each target in a pattern its part of a value."""
        stack = [(pattern, value)]
        while stack:
            node, value = stack.pop()
            if node is None:
                continue
            kind = node.type
            if kind == "object_pattern":
                stack.extend(self._property(item, value) for item in reversed(parts(node)))
            elif kind == "array_pattern":
                position = 0
                for item in node.children:
                    position += item.type == ","
                    if item.type == "rest_pattern":
                        stack.append((item, self.library("Array", self.element(value))))
                    elif item.is_named and not item.is_extra:
                        stack.append((item, self.part(value, position)))
            elif kind in ("assignment_pattern", "object_assignment_pattern"):
                default = self.visit_as(node.child_by_field_name("right"), value)
                stack.append((node.child_by_field_name("left"), self.or_default(value, default)))
            elif kind == "rest_pattern":
                stack.append((node.named_child(0), value))
            else:
                store(node, value)

    def or_default(self, value: Expr, default: Expr) -> Expr:
        """Without a declared type, a default is only one of the things that a name may hold."""
        return self.first(value, self.guess(default))

    def _property(self, item: Node, owner: Expr) -> tuple[Node | None, Expr]:
        if item.type == "rest_pattern":
            return item, owner
        key = item.child_by_field_name("key") or item.child_by_field_name("left") or item
        target = item.child_by_field_name("value") or item
        if key.type == "computed_property_name":
            self.visit(key)
            return target, self.index(owner)
        return target, self.member(owner, key) if owner else UNKNOWN


def _declared_in(statements: Sequence[Node]) -> Iterator[Node]:
    for node in statements:
        kind = node.type
        if kind in ("lexical_declaration", "variable_declaration"):
            for declarator in node.named_children:
                yield from bound_names(declarator.child_by_field_name("name"))
        elif kind in _NAMED_DECLARATIONS and (name := node.child_by_field_name("name")):
            yield name
