"""Python's imports and control flow."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.python.expressions import Expressions
from codecairn.languages.walk.walker import child_of_type, parts

_EXITS = frozenset(["return_statement", "raise_statement", "continue_statement"])


class Statements(Expressions):
    def on_import_statement(self, node: Node) -> Expr:
        for name, alias in self._imported(node):
            dotted = "".join(self.text(name).split())
            module = self.imports(self.module(dotted), (parts(name) or [name])[-1])
            first = dotted.partition(".")[0]
            self.alias(alias or first, module if alias else self.module(first), name)
        return UNKNOWN

    def on_import_from_statement(self, node: Node) -> Expr:
        source = node.child_by_field_name("module_name")
        if source is None:
            return UNKNOWN
        module = self.module("".join(self.text(source).split()))
        if child_of_type(node, "wildcard_import"):
            self.alias(WILDCARD, self.imports(module, source), node)
        for name, alias in self._imported(node):
            value = self.imports(self.attr(module, self.text(name)), name)
            self.alias(alias or self.text(name), value, name)
        return UNKNOWN

    def on_future_import_statement(self, node: Node) -> Expr:
        return UNKNOWN

    def _imported(self, node: Node) -> list[tuple[Node, str]]:
        found = []
        for item in node.children_by_field_name("name"):
            alias = item.child_by_field_name("alias")
            name = item.child_by_field_name("name") or item
            found.append((name, self.text(alias) if alias else ""))
        return found

    def on_return_statement(self, node: Node) -> Expr:
        if node.named_child_count:
            self.returns.append(self.last(node))
        return UNKNOWN

    def on_yield(self, node: Node) -> Expr:
        value = self.last(node)
        each = self.element(value) if child_of_type(node, "from") else value
        self.returns.append(self.library("Generator", each))
        return UNKNOWN

    def on_assert_statement(self, node: Node) -> Expr:
        self.children(node)
        self.narrow(next(iter(parts(node)), None), None)
        return UNKNOWN

    def on_if_statement(self, node: Node) -> Expr:
        first = node.child_by_field_name("condition")
        self.visit(first)
        fork = self.fork()
        failed: list[Node | None] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            for test in failed:
                self.narrow(test, fork, holds=False)
            test = clause.child_by_field_name("condition")
            if clause is not node:
                self.visit(test)
            self.narrow(test, fork)
            body = clause.child_by_field_name("consequence" if test else "body")
            self.visit(body)
            fork.end(falls_through=_falls_through(body))
            failed = [test] if test else []
        if failed:
            self.narrow(failed[0], fork, holds=False)
            fork.end()
        fork.join(exhaustive=True)
        return UNKNOWN

    def on_for_statement(self, node: Node) -> Expr:
        items = self.field(node, "right")
        self.unpack(node.child_by_field_name("left"), self.element(items))
        return self._loop(node)

    def on_while_statement(self, node: Node) -> Expr:
        self.field(node, "condition")
        return self._loop(node)

    def _loop(self, node: Node) -> Expr:
        fork = self.fork()
        self.narrow(node.child_by_field_name("condition"), fork)
        self.field(node, "body")
        fork.end()
        fork.join()
        self.field(node, "alternative")
        return UNKNOWN

    def on_except_clause(self, node: Node) -> Expr:
        fork = self.fork()
        body = None
        for child in parts(node):
            if child.type == "as_pattern":
                caught, *_, target = parts(child)
                options = parts(caught) if caught.type == "tuple" else [caught]
                self.unpack(target, self.union([self.typed(self.visit(o)) for o in options]))
            else:
                self.visit(body := child)
        fork.end(falls_through=_falls_through(body))
        fork.join()
        return UNKNOWN

    def on_with_item(self, node: Node) -> Expr:
        for child in parts(node):
            if child.type == "as_pattern":
                manager, *_, target = parts(child)
                self.unpack(target, self._enter(manager, node))
            else:
                self._enter(child, node)
        return UNKNOWN

    def _enter(self, manager: Node, item: Node) -> Expr:
        value = self.visit(manager)
        statement = item.parent.parent if item.parent else None
        opening = statement.child(0) if statement else None
        prefix = "__a" if opening is not None and opening.type == "async" else "__"
        for method in (f"{prefix}enter__", f"{prefix}exit__") if value and opening else ():
            self.site(REFERS, self.term(op.Implicit(value, method)), opening or manager, "with")
        entered = self.invoke(value, f"{prefix}enter__")
        return entered if prefix == "__" else self.unwrap(entered, "Awaitable")

    def on_match_statement(self, node: Node) -> Expr:
        subject = node.child_by_field_name("subject")
        value = self.visit(subject)
        fork = self.fork()
        for case in parts(node.child_by_field_name("body")):
            for child in parts(case):
                if child.type != "case_pattern":
                    self.visit(child)
                elif (shown := self._pattern(child, value)) != value and subject is not None:
                    fork.narrow(self.text(subject), shown)
            fork.end(falls_through=_falls_through(case.child_by_field_name("consequence")))
        fork.join()
        return UNKNOWN

    def _pattern(self, node: Node, value: Expr, depth: int = 0) -> Expr:
        """Bind a pattern's captures, and return what it shows the matched value to be."""
        inner = parts(node) if depth < 50 else []
        if node.type in ("dotted_name", "splat_pattern"):
            if len(inner) == 1:
                self.store(inner[0], value)
        elif node.type == "class_pattern" and inner:
            value = self._written(self.text(inner[0]))
            for child in inner[1:]:
                self._pattern(child, self._keyword(child, value), depth + 1)
        elif node.type == "as_pattern" and inner:
            value = self._pattern(inner[0], value, depth + 1)
            self.store(inner[-1], value)
        elif node.type in ("case_pattern", "union_pattern", "keyword_pattern"):
            options = inner[node.type == "keyword_pattern" :]
            return self.union([self._pattern(o, value, depth + 1) for o in options] or [value])
        else:
            for child in inner:
                self._pattern(child, UNKNOWN, depth + 1)
        return value

    def _keyword(self, pattern: Node, owner: Expr) -> Expr:
        keyword = parts(child_of_type(pattern, "keyword_pattern"))
        return self.attr(owner, self.text(keyword[0])) if keyword else UNKNOWN


def _falls_through(block: Node | None) -> bool:
    count = block.named_child_count if block else 0
    last = block.named_child(count - 1) if block and count else None
    return last is None or last.type not in _EXITS
