"""Values and calls, for reading declarations out of them.

The syntax tree says how a value is written, and the facts say what its names mean. A `Value`
has both, and follows variables and constants to what they hold.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.symbols import CALLS, VALUE_KINDS, Symbol
from codecairn.facts.syntax import Kind, Node

if TYPE_CHECKING:
    from codecairn.frameworks.kit.sources import Source

_LIST_MAKERS = frozenset({"arrayOf", "listOf", "vec"})
_PLAIN = re.compile(r"[\w.]{1,40}(?:\(\))?")
_ONLY_BLANKS = re.compile(r"(?:\$\{(?:[\w.]+(?:\(\))?|…)\}){2,}")
_LONGEST_CHAIN = 8


@dataclass(frozen=True)
class Value:
    """How something is written and what it means. Either may be unknown. False if both are."""

    source: "Source"
    node: Node | None = None
    expr: Expr = UNKNOWN

    def __bool__(self) -> bool:
        return self.node is not None or bool(self.expr)

    @property
    def kind(self) -> Kind:
        return self.node.kind if self.node else Kind.OTHER

    @property
    def term(self) -> Term:
        return self.source.term(self.expr)

    @property
    def written(self) -> str:
        """Without white space."""
        return "".join(self.node.written.split()) if self.node else ""

    def definition(self) -> Symbol | None:
        symbol = self.source.inspection.definition(self.expr) if self.expr else None
        if symbol is not None:
            self.source.sources.depend_on(symbol.file)
        return symbol

    def local(self) -> "Value":
        """What a local variable was last given. Any other value is itself."""
        value = self
        for _ in range(_LONGEST_CHAIN):
            name = (
                self.source.binding(value.node) if value.node and value.kind == Kind.NAME else None
            )
            if name is None or name.role == "parameter" or self.source.defined_by(name):
                break
            holder = next(n for n in name.ancestors() if n.kind == Kind.ASSIGNMENT)
            if (node := assigned_to(holder, name)) is None:
                break
            value = self.source.value(node, value.expr)
        return value

    def default_export(self) -> "Value | None":
        """If this is a module, what it exports as a whole."""
        modules = [s for s in self.source.inspection.symbols(self.expr) if not s.index]
        return self.source.sources[modules[0].file].export("default") if modules else None

    def held(self) -> "Value | None":
        """What a variable or a constant holds, in whatever file it is."""
        if (local := self.local()) is not self:
            return local
        is_call = self.kind == Kind.CALL or isinstance(self.term, (op.Call, op.New))
        symbol = None if is_call else self.definition()
        is_value = symbol is not None and symbol.kind in VALUE_KINDS
        return self.source.sources.initialiser(symbol) if symbol and is_value else None

    def text(self, room: int = _LONGEST_CHAIN) -> str | None:
        """A string, through constants and joins. In one, a part that is not known is `${name}`."""
        if self.node and (pieces := self.node.pieces()) != [self.node]:
            text = "".join(
                piece if isinstance(piece, str) else self.source.value(piece).path(room)
                for piece in pieces
            )
            return None if _ONLY_BLANKS.fullmatch(text) else text
        if held := self.held() if room else None:
            return held.text(room - 1)
        return self.term.text if isinstance(self.term, op.String) else None

    def path(self, room: int = _LONGEST_CHAIN) -> str:
        """As `text`, but "" if there is no value, and `${name}` if it is not known."""
        text = self.text(room) if self else ""
        if text is not None:
            return text
        return "${" + (self.written if _PLAIN.fullmatch(self.written) else "…") + "}"

    def items(self, room: int = _LONGEST_CHAIN) -> list["Value"]:
        """What a list or a map holds, also through a variable. Anything else holds itself."""
        node = self.node
        if node and node.kind in (Kind.LIST, Kind.MAP):
            return [self.source.value(item) for item in node.all("item")]
        if node and node.kind == Kind.CALL and node.name in _LIST_MAKERS:
            return [self.source.value(item) for item in node.arguments]
        held = self.held() if room else None
        return held.items(room - 1) if held else [self] if self else []

    def field(self, *names: str) -> "Value":
        """What a map has under one of these names. A method counts as an entry."""
        for item in self.items():
            if item.node and item.kind in (Kind.PAIR, Kind.FUNCTION) and item.node.name in names:
                return item.source.value(item.node.child("value") or item.node)
        return Value(self.source)

    def names(self) -> list[str]:
        """Each item's string, or the last part of its name: "GET" for `RequestMethod.GET`."""
        found = (item.text() or (item.node.name if item.node else "") for item in self.items())
        return list(filter(None, found))

    def call(self) -> "Call | None":
        """The call that gives this value, though it be kept in a local variable meanwhile."""
        source, local = self.source, self.local()
        node = local.node
        if type(local.term) is op.Module:
            return None  # some languages import by a call
        if node is not None:
            return source.call(node) if node.kind == Kind.CALL else None
        made = [
            s for s in source.body.sites if s.kind == CALLS and source.term(s.expr) is self.term
        ]
        return source.call_of(made[-1]) if made and self.expr else None


@dataclass(frozen=True, eq=False)
class Call:
    """A call or a decorator."""

    source: "Source"
    node: Node

    @cached_property
    def name(self) -> str:
        return self.node.name

    @property
    def line(self) -> int:
        """That of its name."""
        return (self.node.name_node or self.node).line

    @property
    def key(self) -> tuple[str, int, int]:
        """Tells it from every other call."""
        return self.source.path, self.node.start, self.node.end

    @cached_property
    def owner(self) -> Symbol:
        """The symbol that a call is in, or that a decorator is on."""
        source, node = self.source, self.node
        if node.kind == Kind.DECORATOR:
            return source.defined_by(_decorated(node)) or source.file.symbols[0]
        site = source.site_of(node)
        return source.file.symbols[site.owner] if site else source.file.enclosing(self.line)

    @cached_property
    def expr(self) -> Expr:
        source = self.source
        if site := source.site_of(self.node):
            return site.expr
        is_decorator = self.node.kind == Kind.DECORATOR
        for expr in source.body.details[self.owner.index].decorators if is_decorator else ():
            if source.inspection.spelling(expr).removesuffix("()").rpartition(".")[2] == self.name:
                return expr
        return UNKNOWN

    @property
    def callee(self) -> Value:
        term = self.source.term(self.expr)
        expr = term.callee if isinstance(term, (op.Call, op.New)) else self.expr
        return Value(self.source, self.node.child("callee"), expr)

    @property
    def library(self) -> str:
        return self.source.inspection.library_name(self.callee.expr)

    @cached_property
    def receiver(self) -> Value:
        node, callee = self.node.receiver, self.callee.term
        return self.source.value(
            node, callee.owner if node and type(callee) is op.Attr else UNKNOWN
        )

    @cached_property
    def arguments(self) -> list[Value]:
        """Those given by position, then the block if there is one."""
        nodes = [*self.node.arguments, *self.node.all("block")]
        exprs = [expr for keyword, expr in self._meanings if keyword in ("", "*")]
        exprs += [UNKNOWN] * len(nodes)
        return [self.source.value(node, expr) for node, expr in zip(nodes, exprs, strict=False)]

    def argument(self, position: int | None, *keywords: str) -> Value:
        """The one with such a keyword, else the one at the position."""
        if node := self.node.keyword(*keywords):
            meant = (expr for keyword, expr in self._meanings if keyword in keywords)
            return self.source.value(node, next(meant, UNKNOWN))
        if position is not None and -len(self.arguments) <= position < len(self.arguments):
            return self.arguments[position]
        return Value(self.source)

    def enclosing(self) -> Iterator["Call"]:
        """The calls in whose arguments or blocks this one is written, innermost first."""
        inner = self.node
        for outer in self.node.ancestors():
            if outer.kind == Kind.CALL and inner.role != "callee":
                yield self.source.call(outer)
            inner = outer

    @cached_property
    def previous(self) -> "Call | None":
        """The call that gives its receiver."""
        return self.receiver.call()

    def earlier(self) -> Iterator["Call"]:
        """The calls before this one in its chain, nearest first."""
        call = self.previous
        while call is not None:
            yield call
            call = call.previous

    def later(self) -> Iterator["Call"]:
        """The calls after this one in its chain, nearest first."""
        node = self.node
        while node.role == "object" and node.parent and node.parent.role == "callee":
            node = node.parent.parent or node.parent
            yield self.source.call(node)

    @property
    def _meanings(self) -> list[tuple[str, Expr]]:
        term = self.source.term(self.expr)
        if not isinstance(term, (op.Call, op.New)):
            return []
        return list(zip(term.keywords or [""] * len(term.arguments), term.arguments, strict=True))


def assigned_to(holder: Node, name: Node) -> Node | None:
    """The part of an assignment's value that goes to one of its names."""
    value, targets = holder.child("value"), holder.all("target")
    if holder.kind != Kind.ASSIGNMENT or value is None or not targets:
        return value
    if holder.text not in ("", "=", ":=") or targets[0].kind == Kind.MAP:
        return None
    targets = targets[0].all("item") or targets
    at = targets.index(name) if name in targets else 0
    if len(targets) > 1 and len(items := value.all("item")) == len(targets):
        return items[at]
    return None if at else value


def _decorated(decorator: Node) -> Node | None:
    """Some grammars put a decorator inside its definition, and others before it."""
    parent = decorator.parent
    for node in parent.children if parent else ():
        if node.start >= decorator.end and node.kind != Kind.DECORATOR and node.name_node:
            return node
    return None
