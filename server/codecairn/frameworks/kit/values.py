"""A file's calls and their arguments, for reading declarations out of them.

The syntax tree says how a value is written, and the facts say what its names mean. A `Value`
has both, and follows variables and constants to what they hold.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, IMPORTS, REFERS, VALUE_KINDS, Site, Symbol
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.frameworks.kit.project import Graph

_TRANSPARENT = (op.Same, op.Guess, op.Applied, op.Qualifier, op.Unwrap)
_LIST_MAKERS = frozenset({"arrayOf", "listOf", "vec"})
_PLAIN = re.compile(r"[\w.]{1,40}(?:\(\))?")
_ONLY_BLANKS = re.compile(r"(?:\$\{(?:[\w.]+(?:\(\))?|…)\}){2,}")
_LONGEST_CHAIN = 8


class Sources:
    """Opens each file once, and so knows which files an answer depends on."""

    def __init__(self, graph: Graph, syntax_of: Callable[[File], Syntax]) -> None:
        self.graph = graph
        self.syntax_of = syntax_of
        self.opened: dict[str, Source] = {}
        self._lineages: dict[Symbol, list[Symbol]] = {}
        self._members: dict[Symbol, list[Symbol]] = {}

    def __getitem__(self, path: str) -> "Source":
        if path not in self.opened:
            self.opened[path] = Source(self, self.graph.files[path])
        return self.opened[path]

    def lineage(self, symbol: Symbol) -> list[Symbol]:
        """A type and its bases, or a method and those that it overrides."""
        if symbol not in self._lineages:
            self._lineages[symbol] = [symbol, *self.graph.ancestors(symbol)]
        return self._lineages[symbol]

    def members(self, owner: Symbol) -> list[Symbol]:
        if owner not in self._members:
            self._members[owner] = self[owner.file].inspection.members(owner)
        return self._members[owner]

    def library_bases(self, owner: Symbol) -> list[str]:
        """The names of a type's ancestors that lie outside the project."""
        return [b for b in self[owner.file].inspection.ancestry(owner) if isinstance(b, str)]

    def decorators(self, symbol: Symbol, names: Collection[str]) -> list["Call"]:
        """A symbol's decorators, annotations or attributes that have these names."""
        source = self[symbol.file]
        calls = source.decorators_by_owner.get(symbol, ()) if source.mentions(names) else ()
        return [call for call in calls if call.name in names]

    def inherited_decorators(self, symbol: Symbol, names: Collection[str]) -> list["Call"]:
        """The same, from the nearest in its lineage that has any."""
        return next(filter(None, (self.decorators(s, names) for s in self.lineage(symbol))), [])

    def initialiser(self, symbol: Symbol) -> "Value":
        """What a variable is given where it is defined."""
        source = self[symbol.file]
        name = source.syntax.at(symbol.line, symbol.column)
        holder = next((n for n in (name, *name.ancestors()) if n.child("value")), None)
        node = _assigned(holder, name) if holder else None
        expr = source.body.details[symbol.index].value
        return Value(source, node, expr or source.value(node).expr)


class Source:
    """One file. Its syntax tree is asked for only if something needs it."""

    def __init__(self, sources: Sources, file: File) -> None:
        self.sources = sources
        self.file = file
        self.path = file.path
        self.body = file.body
        self.inspection = sources.graph.inspect(file.path)
        self._made: dict[Node, Call] = {}

    @cached_property
    def syntax(self) -> Syntax:
        return self.sources.syntax_of(self.file)

    def calls(self, names: Collection[str]) -> list["Call"]:
        """The calls of these names, in the order of the text."""
        return self._named(Kind.CALL, names)

    def decorators(self, names: Collection[str]) -> list["Call"]:
        """The decorators of these names. The `owner` of each is the symbol that it decorates."""
        return [call for call in self._named(Kind.DECORATOR, names) if call.owner.index]

    def mentions(self, names: Collection[str]) -> bool:
        """A test that needs no syntax tree."""
        return any(name in self._text for name in names)

    @cached_property
    def decorators_by_owner(self) -> dict[Symbol, list["Call"]]:
        found: dict[Symbol, list[Call]] = {}
        for call in (self.call(node) for node in self.syntax.of_kind(Kind.DECORATOR)):
            found.setdefault(call.owner, []).append(call)
        return found

    def export(self, name: str) -> "Value":
        """What the file exports by an alias, as in `export default router`."""
        for symbol in reversed(self.file.symbols):
            if symbol.name == name and symbol.kind == "import":
                return Value(self, None, self.body.details[symbol.index].type)
        return Value(self)

    def call(self, node: Node) -> "Call":
        """The same object each time, so that what it has worked out is kept."""
        if node not in self._made:
            self._made[node] = Call(self, node)
        return self._made[node]

    def call_of(self, site: Site) -> "Call | None":
        node = self.syntax.at(site.line, site.column)
        call = next((n for n in node.ancestors() if n.kind in (Kind.CALL, Kind.DECORATOR)), None)
        return self.call(call) if call and call.name_node is node else None

    def value(self, node: Node | None, expr: Expr = UNKNOWN) -> "Value":
        """`expr` is what the node means, if the caller knows. Otherwise its site tells."""
        while (
            node
            and node.kind == Kind.OPERATION
            and node.text in ("&", "*")
            and not node.children[1:]
        ):
            node = node.child("operand")
        if node is None or (site := self.site_of(node)) is None:
            return Value(self, node, self._imported_by(node) or expr)
        term = self.term(site.expr)
        if node.kind == Kind.MEMBER and type(term) is op.Call:
            return Value(self, node, term.callee)  # the facts have `A::b` as a call yet to be made
        return Value(self, node, expr or site.expr)

    def site_of(self, node: Node) -> Site | None:
        is_use = node.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.DECORATOR)
        name = (node.child("type") or node).name_node if is_use or node.child("type") else None
        return self._sites.get(name.start) if name else None

    def term(self, expr: Expr) -> Term:
        """The expression, without what only wraps it."""
        for _ in range(_LONGEST_CHAIN * 4):
            if not isinstance(term := self.body.terms[expr], _TRANSPARENT):
                break
            expr = term.value
        return self.body.terms[expr]

    def defined_by(self, node: Node | None) -> Symbol | None:
        """The symbol whose name this is, or that this definition makes."""
        if node and node.kind == Kind.FUNCTION and node.role == "value" and not node.name:
            node = node.parent
        name = node.name_node if node else None
        return self._symbols.get(name.start) if name else None

    def binding(self, name: Node) -> Node | None:
        """The parameter, or the target of the assignment, that last gave a name its value.

        An assignment in a branch that may not have been taken counts only if there is no other.
        """
        around = set(name.ancestors())
        earlier = [
            target
            for target, scope, since in reversed(self._bindings.get(name.text, ()))
            if scope in around and since <= name.start
        ]
        sure = (t for t in earlier if all(branch in around for _, branch in t.guards()))
        return next(sure, earlier[0] if earlier else None)

    def _imported_by(self, node: Node | None) -> Expr:
        """The module of `import("./a")`."""
        given = node.child("argument") if node and node.kind == Kind.CALL else None
        site = self._sites.get(given.start) if given else None
        return site.expr if site and site.kind == IMPORTS else UNKNOWN

    def _named(self, kind: Kind, names: Collection[str]) -> list["Call"]:
        calls = self._calls if self.mentions(names) else ()
        return [call for name, call in calls if name in names and call.node.kind == kind]

    @cached_property
    def _text(self) -> str:
        return self.file.text

    @cached_property
    def _calls(self) -> list[tuple[str, "Call"]]:
        named = ((node.name_node, node) for node in self.syntax.of_kind(Kind.CALL, Kind.DECORATOR))
        found = [(name, node) for name, node in named if name and name.kind == Kind.NAME]
        found.sort(key=lambda pair: pair[0].start)
        return [(name.text, self.call(node)) for name, node in found]

    @cached_property
    def _sites(self) -> dict[int, Site]:
        sites = sorted(self.body.sites, key=lambda site: site.kind in (CALLS, REFERS))
        return {self.syntax.offset(site.line, site.column): site for site in sites}

    @cached_property
    def _symbols(self) -> dict[int, Symbol]:
        return {self.syntax.offset(s.line, s.column): s for s in self.file.symbols[:0:-1]}

    @cached_property
    def _bindings(self) -> dict[str, list[tuple[Node, Node, int]]]:
        """By name: where it is bound, the node that the binding holds in, and from what offset."""
        found: dict[str, list[tuple[Node, Node, int]]] = {}
        for node in self.syntax.nodes:
            if node.role == "parameter" and node.parent and (name := node.name_node):
                found.setdefault(name.text, []).append((node, node.parent, node.end))
            elif node.kind == Kind.ASSIGNMENT and (target := node.child("target")):
                kinds = (Kind.BLOCK,) if node.text == ":=" else (Kind.FUNCTION, Kind.CLASS)
                scope = next((n for n in node.ancestors() if n.kind in kinds), self.syntax.root)
                for name in target.all("item") or [target]:
                    if name.kind == Kind.NAME:
                        found.setdefault(name.text, []).append((name, scope, node.end))
        return found


@dataclass(frozen=True)
class Value:
    """How something is written and what it means. Either may be unknown. False if both are."""

    source: Source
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
            self.source.sources[symbol.file]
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
            if (node := _assigned(holder, name)) is None:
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

    source: Source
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


def _assigned(holder: Node, name: Node) -> Node | None:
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
