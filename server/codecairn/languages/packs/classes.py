"""What the walkers of Java, Kotlin and C# share. This module is not a pack itself."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import ANY_TYPE
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import Walker


class ClassWalker(Walker):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The type that the innermost function or lambda is declared to return.
        self.wanted = UNKNOWN

    def free(self, name: str) -> Expr:
        """A name that no local variable can hide."""
        return self.term(op.Name(name, self.context))

    def type_name(self, name: str) -> Expr:
        """A bare name in a type, which a type parameter or a local class hides but no variable."""
        scope = self.scope
        while scope is not None:
            if name in scope.hoisted:
                return scope.hoisted[name]
            scope = scope.parent
        return self.free(name)

    def generic(self, name: str, bound: Expr = UNKNOWN) -> Expr:
        variable = super().generic(name, bound)
        if self.scope is not None:
            self.scope.hoisted[name] = variable
        return variable

    def instance(self, name: Expr, name_node: Node | None, arguments: Sequence[Expr] = ()) -> Expr:
        """A value of the named type. `name_node` gets the site that refers to the type."""
        if type(self.terms[name]) is op.TypeVariable:
            return name
        value = self.typed(name, arguments)
        return self.site(facts.REFERS, value, name_node) if name_node and value else value

    def instance_of(self, symbol: Symbol) -> Expr:
        return self.typed(self.term(op.Symbol(symbol.index)))

    def enclosing_type(self, name: str) -> Symbol | None:
        symbol = self.parent
        while symbol.index and not (facts.is_type(symbol) and symbol.name == name):
            symbol = self.symbols[symbol.parent]
        return symbol if symbol.index else None

    def mention(self, callee: Expr, name_node: Node) -> Expr:
        """Name a function without calling it, as `Type::method` does. Gives its result."""
        return self.site(facts.REFERS, self.call(callee, None, (UNKNOWN,), ("**",)), name_node)

    def imply(
        self,
        kind: str,
        name: str,
        at: Node,
        result: Expr = UNKNOWN,
        parameters: Sequence[Parameter] = (),
        flags: int = 0,
    ) -> Symbol:
        """A member that the compiler writes: it gives types, and is the target of no edge."""
        flags |= facts.DECLARATION
        symbol = self.define(kind, at, at, name=name, flags=flags, parent=self.parent)
        self.detail(symbol).type = result
        self.detail(symbol).parameters = tuple(parameters)
        return symbol

    def imply_constructor(self, at: Node) -> None:
        """After a type's members. Without one, a call would reach the base's constructor."""
        owner = self.parent
        members = (s for s in self.symbols[owner.index + 1 :] if s.parent == owner.index)
        if not any(s.kind == "constructor" for s in members):
            self.imply("constructor", owner.name, at)

    def hide_captured(self, names: Sequence[str]) -> None:
        """In a local class, its own fields hide the variables of the function around it."""
        for name in names:
            if self.holder(name) is not None:
                self.bind(name, self.free(name))

    def context_around(self, symbol: Symbol) -> int:
        """Where the names in a class's header are looked up: its own members are not in scope."""
        around = self.symbols[symbol.parent]
        while around.index and not (facts.is_type(around) or around.kind == "module"):
            around = self.symbols[around.parent]
        return around.index

    def extension(self, extended: Expr, node: Node) -> Symbol:
        """An extension of a type, or of a type parameter's bound."""
        term = self.terms[extended]
        while isinstance(term, (op.TypeVariable, op.Union)):
            extended = term.bound if isinstance(term, op.TypeVariable) else term.options[0]
            term = self.terms[extended]
        if type(term) is op.Typed:
            term = self.terms[term.type]
        name = term.name if isinstance(term, (op.Attr, op.Name, op.Library)) else ANY_TYPE
        symbol = self.define("extension", node, node, name=name, parent=self.parent)
        self.detail(symbol).type = extended
        return symbol

    def list_as_extension(self, function: Symbol, extended: Expr, node: Node) -> None:
        """Let a function whose first parameter is its receiver be found as a member."""
        if not self.is_local:
            with self.inside(self.extension(extended, node)):
                self.alias(function.name, self.term(op.Symbol(function.index)), node)

    def passed(
        self, callee: Expr, nodes: Sequence[Node], keywords: Sequence[str] = ()
    ) -> list[Expr]:
        """As `arguments`, but lambdas come last: any other argument may decide their types."""
        late = [self.waits(node) for node in nodes]
        values = [
            self.outline(node) if waits else self.visit(node)
            for node, waits in zip(nodes, late, strict=True)
        ]
        named = tuple(keywords) if any(keywords) else ()
        for position, node in enumerate(nodes):
            if late[position]:
                wanted = callee and self.term(op.Expected(callee, tuple(values), named, position))
                values[position] = self.visit_as(node, wanted)
        return values

    def waits(self, argument: Node) -> bool:
        """Whether an argument takes its type from the parameter that it is for."""
        return argument.type in self.contextual

    def outline(self, argument: Node) -> Expr:
        """What is known of such an argument before it is read: a lambda's count of parameters."""
        return UNKNOWN

    def common(self, values: Sequence[Expr]) -> Expr:
        """The type of a choice. A branch that makes an object is more often the subtype."""
        known = [v for v in values if type(self.terms[v]) is not op.Null]
        return self.first(*sorted(known, key=lambda v: type(self.terms[v]) is op.New))

    def operations(self, node: Node) -> tuple[Expr, list[Node]]:
        """The first operand of `a + b + c` and the steps after it. Long sums nest to the left."""
        steps = []
        while node.type == "binary_expression" and node.child_count > 2:
            steps.append(node)
            node = node.children[0]
        return self.visit(node) if steps else self.children(node), steps[::-1]

    def text_between(self, start: int, end: int) -> str:
        return self.source[start : min(end, start + 1000)].decode(errors="ignore")

    def on_block(self, node: Node) -> Expr:
        with self.block():
            return self.children(node)

    def give(self, node: Node | None) -> Expr:
        """Return a value from the innermost function or lambda."""
        if node is not None:
            self.returns.append(self.visit_as(node, self.wanted))
        return UNKNOWN

    @contextmanager
    def returning(self, wanted: Expr) -> Iterator[None]:
        saved, self.wanted = self.wanted, wanted
        yield
        self.wanted = saved

    def result_of(self, function_type: Expr) -> Expr:
        return function_type and self.call(function_type, None)
