"""The walker for a language that is described by a query. docs/adding-a-language.md lists the
captures that it understands.

It follows scopes and imports, and types only where they are written or constructed. A call on
any other receiver stays unresolved.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar
from zlib import crc32

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.arguments import TRAILING
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Facts, Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.query.marks import Mark, find_marks
from codecairn.languages.query.spelling import Spelling
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import MAX_DEPTH

_QUERIES = Path(__file__).parent.with_name("packs") / "queries"
_VARIABLES = ("variable", "constant", "field", "variant")
_SIGNATURE_BYTES = 600


class QueryWalker(Spelling):
    """Reads packs/queries/GRAMMAR.scm. A subclass describes its language by class variables."""

    #: Node types that the grammar sets beside the start of a chain such as `a.b().c`.
    suffixes: ClassVar[tuple[str, ...]] = ()
    #: The query marks every `@parameter` and `@argument`, so calls can be checked against them.
    counts_arguments: ClassVar[bool] = False
    #: Neighbouring definitions with one name and count of parameters are clauses of one function.
    merges_clauses: ClassVar[bool] = False
    #: As `hoists`, for variables: one can be used above the place where it is bound.
    hoists_locals: ClassVar[bool] = False
    #: A module is a type as well, which can be inherited from and named as a receiver.
    modules_are_types: ClassVar[bool] = False

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._named: dict[str, Symbol] = {}
        self._aliases: set[str] = set()
        self._imported: set[int] = set()
        self._clause: tuple[tuple[int, str, int], Symbol] | None = None

    def walk(self, root: Node) -> Facts:
        self.read(find_marks(self.grammar, _QUERIES / f"{self.grammar}.scm", root, self.suffixes))
        return self.finish()

    def read(self, marks: Sequence[Mark]) -> None:
        if self._depth > MAX_DEPTH:
            self.problem = f"nested more than {MAX_DEPTH} deep"
            return
        self._depth += 1
        for mark in marks:
            getattr(self, "read_" + mark.role)(mark)
        self._depth -= 1

    def read_skip(self, mark: Mark) -> None:
        """Nothing inside it counts."""

    def read_package(self, mark: Mark) -> None:
        self.package = ".".join(filter(None, [self.package, self.text(mark.node)]))

    def read_argument(self, mark: Mark) -> None:
        self.read(mark.children)

    def read_scope(self, mark: Mark) -> None:
        with self.block():
            self.read(mark.children)

    def read_local(self, mark: Mark) -> None:
        """The names are bound after what the node holds, so an initialiser sees the outer ones."""
        self.read(mark.children)
        names = mark.parts.get("name") or ([] if mark.role == "parameter" else [mark.node])
        value = self.held(mark) if len(names) == 1 else UNKNOWN
        for name in map(self.text, names) if self.scope else ():
            self.bind(name, value)
            if self.hoists_locals and self.scope:
                self.scope.hoisted[name] = value

    read_parameter = read_local

    def read_reference(self, mark: Mark) -> None:
        self.read(mark.children)
        name = mark.part("name") or mark.node
        if mark.kind not in ("call", "value"):
            return
        callee = self.target(mark, name)
        if mark.kind == "call":
            result = self.call(callee, name, *self._arguments(mark))
            self.results[mark.start] = (mark.end, result)
        elif callee:
            self.site(facts.REFERS, callee, name)

    def target(self, mark: Mark, name: Node) -> Expr:
        """What a reference names."""
        if (receiver := mark.part("receiver")) is None:
            return self.callee(mark.start, name)
        owner = self.value(receiver)
        return owner and self.attr(owner, self.text(name))

    def read_import(self, mark: Mark) -> None:
        self.read(mark.children)
        written = mark.parts.get("module")
        if not written:
            return
        value = self.imported(
            self.between(written[0].start_byte, written[-1].end_byte).strip("\"'")
        )
        self.results[mark.start] = (mark.end, value)
        name, alias = mark.part("name"), mark.part("alias")
        value = self.attr(value, self.text(name)) if name else value
        if (at := name or written[-1]).id not in self._imported:
            self._imported.add(at.id)
            self.imports(value, at)
        bound = alias or name
        if "all" in mark.parts or bound:
            word = self.text(bound) if bound else WILDCARD
            self.bring(word, value, mark.node, 0 if "exported" in mark.parts else facts.PRIVATE)

    def imported(self, specifier: str) -> Expr:
        return self.module(specifier)

    def bring(self, name: str, value: Expr, node: Node, flags: int) -> None:
        """Add an alias. One inside a type belongs to the file, or it would pass for a member."""
        saved = self.parent, self.context
        if self.type is not None:
            self.parent, self.context = self.symbols[0], 0
        self.alias(name, value, node, flags=flags)
        self.parent, self.context = saved
        self._aliases.add(name)

    def read_definition(self, mark: Mark) -> None:
        if not mark.kind or "name" not in mark.parts:
            self.read(mark.children)
        elif mark.kind not in _VARIABLES:
            self._container(mark)
        elif self.is_local and "owner" not in mark.parts:
            self.read_local(mark)
        else:
            self._variable(mark)

    def name_of(self, mark: Mark) -> str:
        return self.text(mark.parts["name"][0]).strip("\"'`")

    def is_private(self, mark: Mark) -> bool:
        return "private" in mark.parts

    def parent_of(self, mark: Mark) -> Symbol | None:
        """What a definition is a member of, if not of what surrounds it."""
        written = mark.part("owner")
        if written is None:
            return None
        parent = self.symbols[0]
        for name in self.separator.split(self.text(written)):
            owner = self._named.get(f"{parent.qualified}.{name}".lstrip("."))
            if owner is None:
                # It is made elsewhere. A hidden part of the same name holds these members.
                flags = facts.DECLARATION | (facts.PRIVATE if self.holder(name) else 0)
                owner = self.define(
                    "object", written, written, name=name, flags=flags, parent=parent
                )
                self._named[owner.qualified] = owner
            elif owner.kind in _VARIABLES:
                owner.kind = "object"
            parent = owner
        return parent

    def _container(self, mark: Mark) -> None:
        name, parent = self.name_of(mark), self.parent_of(mark)
        clause = (self.parent.index, name, len(mark.parameters()))
        is_further = self.merges_clauses and self._clause is not None and self._clause[0] == clause
        if is_further and self._clause is not None:
            symbol = self._clause[1]
            symbol.end_line = mark.node.end_point[0] + 1
            symbol.content ^= self._digest(mark)
        else:
            symbol = self._define(mark, mark.parts["name"][0], name, parent)
        detail = self.detail(symbol)
        detail.type = self.type_of(mark.part("name" if symbol.kind == "extension" else "type"))
        for base in mark.parts.get("base", ()):
            self.extend(symbol, base)
        saved = self.type
        self.type = parent if parent is not None and parent.index else saved
        with self.inside(symbol):
            if "sequential" in mark.parts:
                self.bind(name, UNKNOWN)
            self.read(mark.children)
            if self.counts_arguments and symbol.kind in facts.CALLABLE_KINDS and not is_further:
                detail.parameters = tuple(map(self._parameter, mark.parameters()))
        self.type, self._clause = saved, (clause, symbol)

    def extend(self, symbol: Symbol, base: Node) -> None:
        self.inherit(symbol, self.type_of(base), base)

    def _variable(self, mark: Mark) -> None:
        names, parent = mark.parts["name"], self.parent_of(mark)
        if len(names) == 1 and parent is None and self._renames_import(mark):
            self.read(mark.children)
            flags = facts.PRIVATE if self.is_private(mark) else 0
            self._aliases.add(self.text(names[0]))
            self.alias(self.text(names[0]), self.value(mark.part("value")), mark.node, flags=flags)
            return
        prefix = (parent or self.parent).qualified
        known = self._named.get(f"{prefix}.{self.text(names[0])}".lstrip("."))
        # Assigning to a name again defines nothing.
        fresh = [] if known else [self._define(mark, n, self.text(n), parent) for n in names]
        with self.owning(fresh[0] if fresh else self.owner):
            self.read(mark.children)
        if len(fresh) == 1:
            self.detail(fresh[0]).value = self.held(mark)
        elif known is not None and known.kind in _VARIABLES:
            self.detail(known).value = self.guess(self.detail(known).value)

    def _renames_import(self, mark: Mark) -> bool:
        """As `local tax = require "shop.tax"` does, and then `local rate = tax.rate`."""
        value = mark.part("value")
        if value is None or mark.within("reference"):
            return False
        if any(child.start == value.start_byte for child in mark.within("import")):
            return True
        first = self.separator.split(self.text(value))[0]
        return first in self._aliases and bool(self.value(value))

    def held(self, mark: Mark) -> Expr:
        if "type" in mark.parts:
            return self.type_of(mark.part("type"))
        value = self.value(mark.part("value"))
        term = self.terms[value]
        # A variable that copies another may well be given something else later.
        return self.guess(value) if isinstance(term, (op.Name, op.Same)) else value

    def _define(self, mark: Mark, at: Node, name: str, parent: Symbol | None) -> Symbol:
        kind, around = mark.kind, parent or self.parent
        if (parent or not self.is_local) and (facts.is_type(around) or around.kind == "extension"):
            member = "method" if around.kind != "module" else "function"
            kind = {"function": member, "variable": "field"}.get(kind, kind)
        flags = facts.PRIVATE if self.is_private(mark) else 0
        flags |= facts.ABSTRACT if "abstract" in mark.parts else 0
        flags |= facts.MIXIN if kind == "module" and self.modules_are_types else 0
        header = mark.part("signature") or mark.node
        signature, doc = self._signature(mark, header), self.doc_for(header)
        symbol = self.define(
            kind, at, mark.node, name=name, flags=flags, signature=signature, doc=doc, parent=parent
        )
        symbol.start_line = min(symbol.start_line, header.start_point[0] + 1)
        if mark.end > mark.node.end_byte:
            further = self.source[mark.node.end_byte : mark.end].rstrip()
            symbol.end_line += further.count(b"\n")
            symbol.content = self._digest(mark)
        if not symbol.flags & facts.LOCAL and kind != "extension":
            self._named.setdefault(symbol.qualified, symbol)
        return symbol

    def _digest(self, mark: Mark) -> int:
        return crc32(b"".join(self.source[mark.parts["name"][0].end_byte : mark.end].split()))

    def _signature(self, mark: Mark, header: Node) -> str:
        """Up to the body; where there is none, to the end of the name's line."""
        start, body = header.start_byte, mark.part("body")
        end = min(header.end_byte, start + _SIGNATURE_BYTES)
        if header == mark.node and body is not None:
            end = min(end, body.start_byte)
        elif header == mark.node:
            line_end = self.source.find(b"\n", mark.parts["name"][0].end_byte, end)
            end = end if line_end < 0 else line_end
        return prose.signature(self.source[start:end].decode(errors="ignore"))

    def _parameter(self, mark: Mark) -> Parameter:
        label, name = mark.part("label"), mark.part("name")
        flags = facts.OPTIONAL if "optional" in mark.parts else 0
        if "rest" in mark.parts:
            flags |= facts.OPTIONAL if label else facts.REST
        if label is not None:
            flags |= facts.KEYWORD_ONLY
        word = self.text(label or name or mark.node)[:60]
        return Parameter(word, self.type_of(mark.part("type")), flags)

    def _arguments(self, mark: Mark) -> tuple[list[Expr], list[str]]:
        if not self.counts_arguments:
            return [], []
        values, keywords = ([UNKNOWN], [""]) if "piped" in mark.parts else ([], [])
        for argument in mark.within("argument"):
            label = argument.part("label")
            values.append(self.value(argument.part("value") or argument.node))
            keywords.append(
                self.text(label) if label else TRAILING * ("trailing" in argument.parts)
            )
        return values, keywords
