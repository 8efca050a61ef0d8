"""The files that frameworks read: their calls, their decorators and their variables."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, IMPORTS, REFERS, WORDS, Site, Symbol
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.frameworks.kit.project import Graph
from codecairn.frameworks.kit.values import Call, Value, assigned_to

_TRANSPARENT = (op.Same, op.Guess, op.Applied, op.Qualifier, op.Unwrap)
_MOST_WRAPPERS = 32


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

    def depend_on(self, path: str) -> None:
        """For a file that bears on the answer, although nothing in it has to be read."""
        self[path]

    @contextmanager
    def narrowed(self, path: str, syntax: Syntax) -> Iterator[None]:
        """For a while, a file has this tree, which lacks some of its definitions."""
        source = self.opened[path] = Source(self, self.graph.files[path])
        source.syntax = syntax
        try:
            yield
        finally:
            del self.opened[path]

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

    def decorators(self, symbol: Symbol, names: Collection[str]) -> list[Call]:
        """A symbol's decorators, annotations or attributes that have these names."""
        source = self[symbol.file]
        calls = source.decorators_by_owner.get(symbol, ()) if source.mentions(names) else ()
        return [call for call in calls if call.name in names]

    def inherited_decorators(self, symbol: Symbol, names: Collection[str]) -> list[Call]:
        """The same, from the nearest in its lineage that has any."""
        return next(filter(None, (self.decorators(s, names) for s in self.lineage(symbol))), [])

    def initialiser(self, symbol: Symbol) -> Value:
        """What a variable is given where it is defined."""
        source = self[symbol.file]
        name = source.syntax.at(symbol.line, symbol.column)
        holder = next((n for n in (name, *name.ancestors()) if n.child("value")), None)
        node = assigned_to(holder, name) if holder else None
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

    def calls(self, names: Collection[str]) -> list[Call]:
        """The calls of these names, in the order of the text."""
        return self._named(Kind.CALL, names)

    def decorators(self, names: Collection[str]) -> list[Call]:
        """The decorators of these names. The `owner` of each is the symbol that it decorates."""
        return [call for call in self._named(Kind.DECORATOR, names) if call.owner.index]

    def mentions(self, names: Collection[str]) -> bool:
        """A test that needs no syntax tree."""
        return any(name in self._text for name in names)

    @cached_property
    def decorators_by_owner(self) -> dict[Symbol, list[Call]]:
        found: dict[Symbol, list[Call]] = {}
        for call in (self.call(node) for node in self.syntax.of_kind(Kind.DECORATOR)):
            found.setdefault(call.owner, []).append(call)
        return found

    def export(self, name: str) -> Value:
        """What the file exports by an alias, as in `export default router`."""
        for symbol in reversed(self.file.symbols):
            if symbol.name == name and symbol.kind == "import":
                return Value(self, None, self.body.details[symbol.index].type)
        return Value(self)

    def call(self, node: Node) -> Call:
        """The same object each time, so that what it has worked out is kept."""
        if node not in self._made:
            self._made[node] = Call(self, node)
        return self._made[node]

    def call_of(self, site: Site) -> Call | None:
        node = self.syntax.at(site.line, site.column)
        call = next((n for n in node.ancestors() if n.kind in (Kind.CALL, Kind.DECORATOR)), None)
        return self.call(call) if call and call.name_node is node else None

    def value(self, node: Node | None, expr: Expr = UNKNOWN) -> Value:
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
        for _ in range(_MOST_WRAPPERS):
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
        scopes = self._bindings.get(name.text, {})
        bound = (
            binding for scope in filter(scopes.__contains__, around) for binding in scopes[scope]
        )
        earlier = [target for _, target, since in sorted(bound)[::-1] if since <= name.start]
        sure = (t for t in earlier if all(branch in around for _, branch in t.guards()))
        return next(sure, earlier[0] if earlier else None)

    def _imported_by(self, node: Node | None) -> Expr:
        """The module of `import("./a")`."""
        given = node.child("argument") if node and node.kind == Kind.CALL else None
        site = self._sites.get(given.start) if given else None
        return site.expr if site and site.kind == IMPORTS else UNKNOWN

    def _named(self, kind: Kind, names: Collection[str]) -> list[Call]:
        calls = self._calls if self.mentions(names) else ()
        return [call for name, call in calls if name in names and call.node.kind == kind]

    @cached_property
    def _text(self) -> str:
        return self.file.text

    @cached_property
    def _calls(self) -> list[tuple[str, Call]]:
        named = ((node.name_node, node) for node in self.syntax.of_kind(Kind.CALL, Kind.DECORATOR))
        found = [(name, node) for name, node in named if name and name.kind == Kind.NAME]
        found.sort(key=lambda pair: pair[0].start)
        return [(name.text, self.call(node)) for name, node in found]

    @cached_property
    def _sites(self) -> dict[int, Site]:
        named = (site for site in self.body.sites if site.kind not in WORDS and not site.access)
        sites = sorted(named, key=lambda site: site.kind in (CALLS, REFERS))
        return {self.syntax.offset(site.line, site.column): site for site in sites}

    @cached_property
    def _symbols(self) -> dict[int, Symbol]:
        return {self.syntax.offset(s.line, s.column): s for s in self.file.symbols[:0:-1]}

    @cached_property
    def _bindings(self) -> dict[str, dict[Node, list[tuple[int, Node, int]]]]:
        """By name and the node that it holds in: each binding's number, target and first offset."""
        found: dict[str, dict[Node, list[tuple[int, Node, int]]]] = {}
        numbers = count()

        def add(name: str, scope: Node, target: Node, since: int) -> None:
            found.setdefault(name, {}).setdefault(scope, []).append((next(numbers), target, since))

        for node in self.syntax.nodes:
            if node.role == "parameter" and node.parent and (name := node.name_node):
                add(name.text, node.parent, node, node.end)
            elif node.kind == Kind.ASSIGNMENT and (target := node.child("target")):
                kinds = (Kind.BLOCK,) if node.text == ":=" else (Kind.FUNCTION, Kind.CLASS)
                scope = next((n for n in node.ancestors() if n.kind in kinds), self.syntax.root)
                for name in target.all("item") or [target]:
                    if name.kind == Kind.NAME:
                        add(name.text, scope, name, node.end)
        return found
