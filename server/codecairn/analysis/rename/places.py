"""Judges each place where a name is written: does it mean these definitions?"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from codecairn.analysis.mentions.meanings import Meanings, named_by
from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.analysis.rename.family import Family, is_member, owner_of
from codecairn.facts.edges import EXACT, STORED, Edge, via_name
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    HIDDEN,
    IMPORTS,
    LOCAL,
    VALUE_KINDS,
    WORDS,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.languages.word_forms import Form, forms_at
from codecairn.resolve.tables import rules_of

#: "defines" and "uses" are renamed. "unknown" is a mention, and the rest mean something else.
Verdict = Literal["defines", "uses", "unknown", "local", "other"]

#: What may stand between where a definition or a link begins and the letters of its name.
_OPENING = re.compile(rb"[@$#~:'\"`]{0,3}$")
_QUALIFIER = re.compile(rb"(?<![\w$.)\]])((?:[\w$]+(?:\.|::))+)$")
_ALIAS_BEFORE = re.compile(rb"([\w$]+) +as +$")
_NAMES = ("name", "type")


class Place(NamedTuple):
    page: Page
    at: Occurrence
    verdict: Verdict
    form: Form = ""
    #: The link that makes it a use, if one does.
    edge: Edge | None = None
    #: In a shorthand, which half means the definitions. "" is the whole word.
    half: Literal["", "key", "value"] = ""

    @property
    def path(self) -> str:
        return self.page.source.path

    @property
    def is_renamed(self) -> bool:
        return self.verdict in ("defines", "uses")

    @property
    def is_guess(self) -> bool:
        """Whether only its name links it, so that another name need not."""
        return self.edge is not None and "name" in via_name(self.edge.via).split()

    @property
    def is_bare(self) -> bool:
        return self.at.receiver is None and self.form in (*_NAMES, "shorthand")


def places_of(graph: Graph, family: Family) -> Iterator[Place]:
    """Every place in any text where the family's name is a whole word."""
    for text in sorted(graph.texts.holding(family.name), key=lambda text: text.path):
        page = Page(text, file := graph.files.get(text.path))
        if not (found := page.occurrences(family.name)):
            continue
        if file is None:
            yield from (Place(page, at, "unknown") for at in found)
        else:
            yield from map(_Judge(graph, family, file, page, found).place, found)


class _Judge:
    def __init__(
        self, graph: Graph, family: Family, file: File, page: Page, found: list[Occurrence]
    ) -> None:
        self._graph, self._family, self._file, self._page = graph, family, file, page
        self._ids = family.ids
        self._is_member = is_member(graph, family.symbols[0])
        self._is_native = rules_of(file).family == family.rules.family
        self._meanings = Meanings(graph, file, page, family.name, found)
        self._forms = forms_at(file.language, page.data, (at.offset for at in found))
        self._edges: dict[tuple[int, int], list[Edge]] = defaultdict(list)
        for edge in file.resolution.edges:
            if edge.site >= 0:
                self._edges[edge.line, edge.column].append(edge)
        self._defined: dict[tuple[int, int], list[Symbol]] = defaultdict(list)
        for symbol in file.symbols[1:]:
            if family.name in symbol.name:
                self._defined[symbol.line, symbol.column].append(symbol)

    def place(self, at: Occurrence) -> Place:
        form = self._forms[at.offset]
        opening = len(found[0]) if (found := _OPENING.search(at.before)) else 0
        starts = [(at.line, at.column - back) for back in range(opening + 1)]
        edges = [edge for start in starts for edge in self._edges.get(start, ())]
        defined = [symbol for start in starts for symbol in self._defined.get(start, ())]
        # A call of a variable also links to the function that the variable holds.
        edges = [edge for edge in edges if edge.via != STORED] or edges[:1]
        own = min((e for e in edges if e.target in self._ids), default=None, key=_doubt)
        is_defined = any(symbol.id in self._ids for symbol in defined)
        if form in ("shorthand", "pattern") and (own or is_defined):
            half = self._half(form, own, is_defined, defined)
            return Place(self._page, at, "defines" if is_defined else "uses", form, own, half)
        if is_defined or own:
            return Place(self._page, at, "defines" if is_defined else "uses", form, own)
        verdict = self._unlinked(at, form, edges, defined)
        is_value = verdict == "uses" and form == "shorthand"
        return Place(self._page, at, verdict, form, None, "value" if is_value else "")

    def _half(
        self, form: Form, edge: Edge | None, is_defined: bool, defined: list[Symbol]
    ) -> Literal["", "key", "value"]:
        is_export = any(symbol.kind == "import" and not symbol.parent for symbol in defined)
        if is_export or (edge and edge.kind == IMPORTS):
            return ""
        if form == "pattern":
            return "value" if is_defined and not self._is_member else "key"
        is_key = edge is None or self._file.body.sites[edge.site].kind in WORDS
        return "key" if is_key or (self._is_member and not self._is_in_scope_bare) else "value"

    def _unlinked(
        self, at: Occurrence, form: Form, edges: list[Edge], defined: list[Symbol]
    ) -> Verdict:
        if form == "string" and self._is_exported(at):
            return "uses"
        visible = [symbol for symbol in defined if not symbol.flags & HIDDEN]
        if visible and self._is_native:
            return "unknown" if any(map(self._may_stand_in, visible)) else "other"
        # A shorthand has two meanings, and a link tells only one.
        if edges and not (form == "shorthand" and self._is_member):
            is_sure = any(e.confidence == EXACT for e in edges) or not self._is_member
            return "other" if is_sure or not self._is_native else self._beside(edges)
        if form in ("comment", "string", ""):
            return "unknown"
        if form in ("key", "pattern") or (form == "shorthand" and self._is_member):
            return "unknown" if self._is_member or form == "pattern" else "other"
        if self._is_own_parameter(at):
            return "uses"
        if (site := self._meanings.site(at)) is not None:
            inspection = self._graph.inspect(self._file.path)
            is_foreign = inspection.is_surely_a_librarys(named_by(self._file, site))
            return "other" if is_foreign and self._cannot_be_meant(at) else "unknown"
        return self._without_site(at, form, defined)

    def _without_site(self, at: Occurrence, form: Form, defined: list[Symbol]) -> Verdict:
        """Annotations and some imports leave no site, so their names are looked up here."""
        is_bare = at.receiver is None and form != "member"
        if alias := _ALIAS_BEFORE.search(at.before):
            if alias[1] != at.written and form != "type":
                return "other" if defined else "local"
        elif is_bare and form != "type" and self._meanings.is_local(at):
            return "local"
        if not self._is_native:
            return "unknown"
        if form != "member" and (meant := self._look_up(at, form)):
            return "uses" if any(symbol.id in self._ids for symbol in meant) else "other"
        return "other" if is_bare and self._cannot_be_meant(at) else "unknown"

    def _look_up(self, at: Occurrence, form: Form) -> list[Symbol]:
        qualifier = _QUALIFIER.search(at.before)
        if at.receiver is not None and qualifier is None:
            return []
        names = re.findall(r"[\w$]+", qualifier[1].decode()) if qualifier else []
        scope = self._file.enclosing(at.line)
        for symbol in () if names else self._family.symbols:
            parent = self._graph.parent(symbol)
            is_near = symbol.file == self._file.path and parent and _spans(parent, at.line)
            if is_near and symbol.flags & LOCAL and is_type(symbol):
                return [symbol]
        while scope.index and scope.kind in VALUE_KINDS:
            scope = self._file.symbols[scope.parent]
        inspection = self._graph.inspect(self._file.path)
        return inspection.named(scope, [*names, self._family.name], as_type=form == "type")

    def _cannot_be_meant(self, at: Occurrence) -> bool:
        """For a name that seems to be a library's, which is what an import not followed seems."""
        if at.receiver is None:
            return self._is_member and not self._is_in_scope_bare
        return not (self._is_member and self._family.rules.structural)

    def _beside(self, edges: list[Edge]) -> Verdict:
        return "unknown" if all("name" in via_name(e.via).split() for e in edges) else "other"

    def _may_stand_in(self, other: Symbol) -> bool:
        """Whether another type's member of this name may be what some of the uses reach."""
        graph, family = self._graph, self._family
        if not (self._is_member and is_member(graph, other)) or is_type(other):
            return False
        owners = (owner_of(graph, symbol) for symbol in (other, *family.symbols))
        has_interface = any(o is None or o.kind in ("interface", "type") for o in owners)
        if family.rules.structural:
            return has_interface and other.kind == family.symbols[0].kind == "method"
        if not family.naming.duck_typed:
            return False
        is_used = any(graph.incoming(s) for s in graph.namesakes(other))
        return has_interface or not is_used or not any(map(graph.incoming, family.symbols))

    def _is_own_parameter(self, at: Occurrence) -> bool:
        """Whether it is a constructor's parameter that declares the field too."""
        if at.receiver is not None:
            return False
        return any(_spans(function, at.line) for function in self._declaring_constructors)

    def _is_exported(self, at: Occurrence) -> bool:
        is_whole = at.before[-1:] in (b'"', b"'") and at.after[:1] == at.before[-1:]
        pattern = self._family.naming.export_list
        if not (pattern and is_whole and self._is_native):
            return False
        lists = re.finditer(pattern.encode(), self._page.data)
        if not any(found.start() < at.offset < found.end() for found in lists):
            return False
        exported = self._graph.inspect(self._file.path).export(self._family.name)
        return exported is not None and exported.id in self._ids

    @cached_property
    def _is_in_scope_bare(self) -> bool:
        """Whether a member can be named with no receiver."""
        return self._family.rules.implicit_members or self._family.rules.mixins

    @cached_property
    def _declaring_constructors(self) -> list[Symbol]:
        file, name = self._file, self._family.name
        fields = [s for s in self._family.symbols if s.file == file.path and s.kind in VALUE_KINDS]
        return [
            function
            for function in (file.symbols if fields else ())
            if function.kind in CALLABLE_KINDS
            if any(
                p.name.lstrip("$") == name
                for p in file.body.details[function.index].parameters or ()
            )
            if any(_spans(function, f.line) and self._is_parameter(f) for f in fields)
        ]

    def _is_parameter(self, field: Symbol) -> bool:
        line = self._page.data.split(b"\n")[field.line - 1]
        return (
            re.search(rb"\b(?:private|protected|public|readonly)\b[^,(;{]*$", line[: field.column])
            is not None
        )


def _doubt(edge: Edge) -> int:
    return edge.confidence


def _spans(symbol: Symbol, line: int) -> bool:
    return symbol.start_line <= line <= symbol.end_line
