"""What the walkers of Java, Kotlin and C# share. This module is not a pack itself."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.languages.rules import Rules
from codecairn.languages.walker import Walker
from codecairn.model import expressions as op
from codecairn.model import facts
from codecairn.model.expressions import UNKNOWN, Expr
from codecairn.model.facts import Parameter, Symbol

_LONGEST_VARIABLE_SIGNATURE = 120


class ClassWalker(Walker):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The type that the innermost function or lambda is declared to return.
        self.wanted = UNKNOWN

    def free(self, name: str) -> Expr:
        """A name that no local variable can hide."""
        return self.term(op.NAME, name, self.context)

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
        if self.terms[name][0] == op.TYPE_VARIABLE:
            return name
        value = self.typed(name, arguments)
        return self.site(facts.REFERS, value, name_node) if name_node and value else value

    def instance_of(self, symbol: Symbol) -> Expr:
        return self.typed(self.term(op.SYMBOL, symbol.index))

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

    def text_between(self, start: int, end: int) -> str:
        return self.source[start : min(end, start + 1000)].decode(errors="ignore")

    def short(self, signature: str) -> str:
        limit = _LONGEST_VARIABLE_SIGNATURE
        return signature if len(signature) <= limit else signature[: limit - 1] + "…"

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
