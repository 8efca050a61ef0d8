"""Collects a file's symbols and sites. Packs call it while they walk the syntax."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.edges import WRITE
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import MACRO_USE, WILDCARD
from codecairn.facts.symbols import (
    BUILDS,
    CALLABLE_KINDS,
    CALLS,
    DECLARATION,
    EXTENDS,
    HIDDEN,
    IMPORTS,
    INHERITS,
    LOCAL,
    MIXIN,
    REFERS,
    TYPE_KINDS,
    Body,
    Detail,
    Facts,
    Head,
    Site,
    Symbol,
)
from codecairn.languages import prose
from codecairn.languages.digests import seal
from codecairn.languages.flows import list_flows
from codecairn.languages.rules import Rules
from codecairn.languages.walk.scopes import Scope, Scopes
from codecairn.languages.walk.terms import Terms

_WHITE_SPACE = b" \t\n\f"
_CONTENT_BYTES = 20_000
_LONGEST_NAME = 200
_WITH_MEMBERS = TYPE_KINDS | {"extension"}
_NAMING = frozenset([op.Name, op.Attr, op.Symbol, op.Same, op.Module])
_ASSIGNABLE = frozenset([op.Name, op.Attr, op.Same, op.Part])


class Builder:
    def __init__(
        self, source: bytes, rules: Rules, hoists: bool = False, late_binding: bool = False
    ) -> None:
        #: Makes expressions, whose terms can be read in `terms`.
        self.make = Terms()
        self.terms = self.make.terms
        self.scopes = Scopes(self.make, hoists, late_binding)
        self.source = source
        self.rules = rules
        self.package = ""
        self.problem = ""
        top = Symbol("", "file", "", 1, 0, 1, source.count(b"\n") + 1, -1, HIDDEN)
        self.symbols = [top]
        self.details = [Detail()]
        self.sites: list[Site] = []
        #: The symbol that sites belong to, and the one that new symbols are members of.
        self.owner = self.parent = top
        #: The innermost class or extension.
        self.type: Symbol | None = None
        #: What the innermost function or lambda returns.
        self.returns: list[Expr] = []
        #: As `Facts.reads`.
        self.reads: dict[int, Expr] = {}
        #: As `Facts.locals`.
        self.locals: dict[int, list[dict[str, Expr]]] = {}
        #: The lowest index that `reach` was given within the present definition.
        self.reached = 0
        self._assigns = False

    @property
    def is_local(self) -> bool:
        """Whether a name bound here is a local variable rather than a symbol."""
        scope = self.scopes.current
        return scope is not None and scope.is_local

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def is_library(self, expr: Expr, name: str) -> bool:
        term = self.terms[expr]
        return type(term) is op.Library and term.name == name

    def is_string(self, expr: Expr) -> bool:
        return type(self.terms[expr]) is op.String

    def lambda_result(self, function: Expr) -> Expr:
        term = self.terms[function]
        return term.result if type(term) is op.Function else UNKNOWN

    def detail(self, symbol: Symbol) -> Detail:
        return self.details[symbol.index]

    def reach(self, holder: Symbol) -> None:
        """Note that the members of a symbol are read or changed, as a method adds a field."""
        self.reached = min(self.reached, holder.index)

    def members_of(self, owner: Symbol) -> list[Symbol]:
        return [s for s in self.symbols[owner.index + 1 :] if s.parent == owner.index]

    def add_value(self, symbol: Symbol, value: Expr) -> None:
        """Note a further value that a variable or a field can hold."""
        detail = self.details[symbol.index]
        detail.value = self.make.union([detail.value, value]) if detail.value else value

    def assign(self, target: Expr, value: Expr) -> None:
        """Note that a field or a variable, which any file may define, is given a value."""
        if value and type(self.terms[target]) in _ASSIGNABLE:
            self._assigns = True
            self.make.term(op.Assign(target, value))

    def opening(self, start: int, end: int) -> str:
        """As much of the text between two bytes as a signature can need."""
        return self.source[start : min(end, start + 1000)].decode("utf-8", "ignore")

    def header(self, node: Node, body: Node | None = None) -> str:
        """A signature: the text of a node up to its body."""
        end = body.start_byte if body else node.end_byte
        return prose.signature(self.opening(node.start_byte, end))

    def comment_above(self, node: Node) -> str:
        return prose.comment_above(node, self.source)

    def define(
        self,
        kind: str,
        name_node: Node,
        node: Node,
        *,
        name: str = "",
        flags: int = 0,
        signature: str = "",
        doc: str = "",
        parent: Symbol | None = None,
    ) -> Symbol:
        """Add a symbol that spans `node`. In a function it also becomes a local name."""
        name = (name or self.text(name_node))[:_LONGEST_NAME]
        local = parent is None and self.is_local
        parent = parent or self.parent
        if flags & DECLARATION or kind == "extension" or not name:
            flags |= HIDDEN
        row, column = name_node.start_point
        end_row, end_column = node.end_point
        after = name_node.end_byte
        content = self.source[after : min(node.end_byte, after + _CONTENT_BYTES)]
        symbol = Symbol(
            name,
            kind,
            f"{parent.qualified}.{name}" if parent.qualified else name,
            row + 1,
            column,
            min(row, node.start_point[0]) + 1,
            max(row + 1, end_row + bool(end_column)),
            parent.index,
            flags | (LOCAL if local else parent.flags & LOCAL),
            signature,
            doc,
        )
        symbol.content = zlib.crc32(content.translate(None, _WHITE_SPACE))
        symbol.index = len(self.symbols)
        self.symbols.append(symbol)
        self.details.append(Detail())
        if local and self.scopes.current is not None and kind != "extension":
            self.scopes.current.hoisted[name] = self.make.term(op.Symbol(symbol.index))
            self.scopes.bind(name, self.scopes.current.hoisted[name])
        return symbol

    def alias(self, name: str, value: Expr, node: Node, *, flags: int = 0) -> None:
        """An import or a re-export: `name`, which may be WILDCARD, stands for `value`."""
        if self.is_local and self.scopes.current is not None and name != WILDCARD:
            self.scopes.current.hoisted[name] = value
            self.scopes.bind(name, value)
            return
        around = self.symbols[self.scopes.context] if self.is_local else self.parent
        self._note("import", name, value, around, node, flags)

    def mix_in(self, host: Symbol, name: str, mixin: Expr, node: Node, *, flags: int = 0) -> None:
        """Note that a type uses a mixin, so that the mixin's methods can call the type's.

        `mixin` is an instance. With STATIC, its methods call those of the class itself. With
        FORWARDS, it comes before the type, so its `super` calls the type's own methods.
        """
        self._note("mixing", name, mixin, host, node, flags)

    def note_macro(self, host: Symbol, call: Expr, node: Node) -> None:
        """Note a call in a type's body that may define methods. See `resolve.macros`."""
        self._note("macro use", MACRO_USE, call, host, node, 0)

    def _note(
        self, kind: str, name: str, value: Expr, around: Symbol, node: Node, flags: int
    ) -> None:
        line = node.start_point[0] + 1
        symbol = Symbol(name, kind, "", line, 0, line, line, around.index, flags | HIDDEN)
        symbol.index = len(self.symbols)
        self.symbols.append(symbol)
        self.details.append(Detail(type=value))

    def this(self) -> Expr:
        return self.make.term(op.Self(self.type.index)) if self.type else UNKNOWN

    def super(self) -> Expr:
        return self.make.term(op.Super(self.type.index)) if self.type else UNKNOWN

    def generic(self, name: str, bound: Expr = UNKNOWN) -> Expr:
        """Bind a type parameter in the innermost scope."""
        variable = self.make.term(op.TypeVariable(name, bound))
        self.scopes.bind(name, variable)
        return variable

    def inside(self, symbol: Symbol) -> "_Inside":
        """Walk the inside of a function, type, extension or namespace."""
        return _Inside(self, symbol)

    @contextmanager
    def anonymous(self) -> Iterator[list[Expr]]:
        """Walk the inside of a lambda. Yields the list that collects what it returns."""
        saved, self.returns = self.returns, []
        with self.scopes.block(is_function=True):
            yield self.returns
        self.returns = saved

    def owning(self, symbol: Symbol) -> "_Owning":
        """Walk an initialiser, whose sites belong to the variable or field."""
        return _Owning(self, symbol)

    def site(self, kind: int, expr: Expr, name_node: Node, name: str = "") -> Expr:
        row, column = name_node.start_point
        name = name or self.text(name_node)
        self.sites.append(Site(kind, expr, name, row + 1, column, self.owner.index))
        return expr

    def variable(self, node: Node) -> Expr:
        """A bare name, read as a value."""
        name = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        expr = self.scopes.lookup(name)
        kind = type(self.terms[expr])
        if kind in _NAMING and (kind is not op.Attr or self._is_imported(expr)):
            row, column = node.start_point
            self.sites.append(Site(REFERS, expr, name, row + 1, column, self.owner.index))
        return expr

    def plain_path(self, names: Sequence[str], line: int, column: int) -> tuple[Expr, int]:
        """Read an `a.b.c` that is ASCII and has no spaces. Gives its value and `c`'s column.

        It does what `variable` and `member` do, far more quickly, but leaves no site for `c`.
        """
        name = names[0]
        expr = self.scopes.lookup(name)
        if len(names) == 1:
            return expr, column
        kind = type(self.terms[expr])
        has_site = kind in _NAMING and (kind is not op.Attr or self._is_imported(expr))
        for following in names[1:]:
            if has_site:
                self.sites.append(Site(REFERS, expr, name, line, column, self.owner.index))
            has_site = expr != UNKNOWN
            column += len(name) + 1
            expr, name = self.make.term(op.Attr(expr, following)), following
        return expr, column

    def member(self, owner: Expr, name_node: Node) -> Expr:
        """`owner.name`, read as a value."""
        name = self.text(name_node)
        expr = self.make.term(op.Attr(owner, name))
        return self.site(REFERS, expr, name_node, name) if owner else expr

    def fill(self, owner: Expr, name_node: Node) -> Expr:
        """A member that a literal gives a value, as `x` in `Point{x: 1}`."""
        expr = self.member(owner, name_node)
        if owner:
            self.sites[-1].access = WRITE
        return expr

    def build(self, made: Expr, at: Node, names: Iterable[str], call: Expr = UNKNOWN) -> None:
        """A literal that opens `at` a bracket gives these fields, and takes none from elsewhere."""
        if made and not at.has_error:
            self.site(BUILDS, made, at, chr(self.source[at.start_byte]))
            site = self.sites[-1]
            site.call = self.make.record(dict.fromkeys(names, UNKNOWN))
            site.access, site.outer = WRITE, call

    def call(
        self,
        callee: Expr,
        name_node: Node | None,
        arguments: Sequence[Expr] = (),
        keywords: Sequence[str] = (),
        *,
        new: bool = False,
    ) -> Expr:
        """A call, after its arguments were walked. It has a site if its callee has a name.

        Make `callee` with `lookup` and `attr`, which leave no site of their own.
        """
        keywords = tuple(keywords) if any(keywords) else ()
        expr = self.make.term((op.New if new else op.Call)(callee, tuple(arguments), keywords))
        return expr if name_node is None else self.site(CALLS, expr, name_node)

    def imports(self, value: Expr, name_node: Node) -> Expr:
        return self.site(IMPORTS, value, name_node)

    def inherit(self, symbol: Symbol, base: Expr, name_node: Node) -> None:
        """Add a base, given as an instance of it, to a type or an extension."""
        self.detail(symbol).bases += (base,)
        name = self.text(name_node)
        row, column = name_node.start_point
        if self.sites and (self.sites[-1].line, self.sites[-1].column) == (row + 1, column):
            self.sites.pop()
        self.sites.append(Site(INHERITS, base, name, row + 1, column, symbol.index))

    def finish(self) -> Facts:
        self._mark_extending()
        flows = b""
        if self.rules.flows or self._assigns:
            flows = list_flows(self.symbols, self.details, self.make, self.rules)
        seal(self.symbols, self.details, self.terms)
        for symbol in self.symbols:
            symbol.index = 0  # a field at its default takes no room when packed
        head = Head(self.symbols, self.package, problem=self.problem, flows=flows)
        return Facts(head, Body(self.terms, self.details, self.sites), self.locals, self.reads)

    def _mark_extending(self) -> None:
        terms = self.terms if self.rules.untyped and b"super" in self.source else ()
        if supers := {at: t.symbol for at, t in enumerate(terms) if type(t) is op.Super}:
            attributes = (t for t in self.terms if type(t) is op.Attr and t.owner in supers)
            called = {(supers[term.owner], term.name) for term in attributes}
            for symbol in self.symbols:
                if (symbol.parent, symbol.name) in called:
                    symbol.flags |= EXTENDS

    def _is_imported(self, expr: Expr) -> bool:
        while type(term := self.terms[expr]) is op.Attr:
            expr = term.owner
        return type(term) is op.Module


class _Inside:
    """This is a class because a `contextmanager` takes several times as long to enter."""

    __slots__ = ("_builder", "_first_closed", "_saved", "_scope", "_symbol")

    def __init__(self, builder: Builder, symbol: Symbol) -> None:
        self._builder = builder
        self._symbol = symbol

    def __enter__(self) -> None:
        w, symbol, scopes = self._builder, self._symbol, self._builder.scopes
        self._saved = w.owner, w.parent, w.type, scopes.context, w.returns
        is_function = symbol.kind in CALLABLE_KINDS or symbol.kind == "property"
        w.parent = symbol
        if not symbol.flags & HIDDEN:
            w.owner = symbol
        if is_function:
            w.returns = []
            while not w.rules.implicit_members and _has_members(w.symbols[scopes.context]):
                scopes.context = w.symbols[scopes.context].parent
                while w.symbols[scopes.context].kind in CALLABLE_KINDS:
                    scopes.context = w.symbols[scopes.context].parent
        else:
            scopes.context = symbol.index
            w.type = symbol if _has_members(symbol) else None
        self._scope = scopes.current = Scope(scopes.current, is_function, is_function)
        self._first_closed = len(scopes.closed)

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if error is None:
            w = self._builder
            w.scopes.close(self._scope)
            if self._scope.is_function:
                w.locals[self._symbol.index] = w.scopes.closed[self._first_closed :]
            w.owner, w.parent, w.type, w.scopes.context, w.returns = self._saved


class _Owning:
    __slots__ = ("_builder", "_symbol")

    def __init__(self, builder: Builder, symbol: Symbol) -> None:
        self._builder = builder
        self._symbol = symbol

    def __enter__(self) -> None:
        self._builder.owner, self._symbol = self._symbol, self._builder.owner

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self._builder.owner = self._symbol


def _has_members(symbol: Symbol) -> bool:
    return symbol.kind in _WITH_MEMBERS or bool(symbol.flags & MIXIN)
