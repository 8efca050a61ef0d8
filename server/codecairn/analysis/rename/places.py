"""Judges each place where a name is written: does it mean these definitions?"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from codecairn.analysis.mentions.meanings import Meanings, named_by
from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.analysis.navigation.targets import definition_around
from codecairn.analysis.rename.family import Family, is_member, owner_of
from codecairn.analysis.rename.parameters import declaring_constructors, functions_taking
from codecairn.facts.edges import EXACT, STORED, Edge, via_name
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_kind
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    HIDDEN,
    IMPORTS,
    LOCAL,
    STATIC,
    VALUE_KINDS,
    WORDS,
    Site,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.languages.word_forms import Form, forms_at
from codecairn.resolve.spaces import rules_of

#: "defines" and "uses" are renamed. "unknown" is a mention, and the rest mean something else.
Verdict = Literal["defines", "uses", "unknown", "local", "other"]

#: What may stand between where a definition or a link begins and the letters of its name.
_OPENING = re.compile(rb"[@$#~:'\"`]{0,3}$")
_QUALIFIER = re.compile(rb"(?<![\w$.)\]])((?:[\w$]+(?:\.|::))+)$")
_ALIAS_BEFORE = re.compile(rb"([\w$]+) +as +$")
_IMPORT_LINE = re.compile(rb"\s*(?:from|import) [\w., ]*$")
_INSTANCE_SIGIL = re.compile(rb"[@#]+$")
_SELF = re.compile(rb"(?<![\w.])(?:self|this)\.#?$")
_STORE = re.compile(rb"(?:, *[@\w.]+)* *(?:\|\||&&|[-+*/])?=(?![=~>])")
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
        return self.edge is not None and is_guessed(self.edge)

    @property
    def is_bare(self) -> bool:
        return self.at.receiver is None and self.form in (*_NAMES, "shorthand")


def places_of(graph: Graph, family: Family) -> Iterator[Place]:
    """Every place in any text where the family's name is a whole word."""
    texts, reach = graph.texts.holding(family.name), _function_around(graph, family)
    for text in sorted(texts, key=lambda text: text.path):
        if reach and text.path != reach.file:
            continue
        page = Page(text, file := graph.files.get(text.path))
        found = page.occurrences(family.name)
        if not (found := [at for at in found if reach is None or reach.spans(at.line)]):
            continue
        if file is None:
            yield from (Place(page, at, "unknown") for at in found)
        else:
            yield from map(_Judge(graph, family, file, page, found).place, found)


def is_guessed(edge: Edge) -> bool:
    """Whether only a name makes the link, so that another name need not."""
    return "name" in via_name(edge.via).split()


def _function_around(graph: Graph, family: Family) -> Symbol | None:
    """The function outside which the name cannot be used, if there is one."""
    parents = {graph.parent(symbol) for symbol in family.symbols}
    parent = parents.pop() if len(parents) == 1 else None
    is_local = all(s.flags & LOCAL and not is_member(graph, s) for s in family.symbols)
    return parent if parent and is_local and parent.kind in CALLABLE_KINDS else None


class _Judge:
    def __init__(
        self, graph: Graph, family: Family, file: File, page: Page, found: list[Occurrence]
    ) -> None:
        self._graph, self._family, self._file, self._page = graph, family, file, page
        self._ids = family.ids
        self._is_member = is_member(graph, family.symbols[0])
        self._is_native = rules_of(file).family == family.rules.family
        self._declaring = declaring_constructors(graph, family)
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
            half = self._half(at, form, own, is_defined)
            return Place(self._page, at, "defines" if is_defined else "uses", form, own, half)
        if own and not is_defined and is_guessed(own) and self._has_a_twin:
            return Place(self._page, at, "unknown", form)
        if is_defined or own:
            return Place(self._page, at, "defines" if is_defined else "uses", form, own)
        verdict = self._unlinked(at, form, edges, defined)
        is_value = verdict == "uses" and form == "shorthand"
        return Place(self._page, at, verdict, form, None, "value" if is_value else "")

    def _half(
        self, at: Occurrence, form: Form, edge: Edge | None, is_defined: bool
    ) -> Literal["", "key", "value"]:
        imports = (s for s in self._file.symbols if s.kind == "import" and not s.parent)
        is_export = any(s.name == self._family.name and s.line == at.line for s in imports)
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
        if self._sigils and not at.before.endswith(self._sigils):
            return "other"
        visible = [symbol for symbol in defined if not symbol.flags & HIDDEN]
        if visible and self._is_native:
            return "unknown" if any(map(self._may_stand_in, visible)) else "other"
        # A shorthand has two meanings, and a link tells only one.
        if edges and not (form == "shorthand" and self._is_member):
            is_sure = any(e.confidence == EXACT for e in edges) or not self._is_member
            return "other" if is_sure or not self._is_native else self._beside(edges)
        if form == "string" and self._is_part_of_a_path(at):
            return "other"
        if form in ("comment", "string", ""):
            return "unknown"
        if self._is_native and self._is_member and _IMPORT_LINE.match(at.before):
            return "unknown" if self._is_in_scope_bare else "other"
        if form == "key" and (taking := functions_taking(self._graph, self._file, at)):
            return "uses" if any(function in self._declaring for function in taking) else "other"
        if self._is_native and (own := self._own_members(at)):
            return "uses" if any(symbol.id in self._ids for symbol in own) else "other"
        site, inspection = self._sites.get(at[1:3]), self._graph.inspect(self._file.path)
        if site and any(s.id in self._ids for s in inspection.meant(named_by(self._file, site))):
            return "uses"
        if form in ("key", "pattern") or (form == "shorthand" and self._is_member):
            # A key that has a site may be a constant's name, in a map whose type is not known.
            return "unknown" if self._is_member or form == "pattern" or site else "other"
        if self._is_own_parameter(at):
            return "uses"
        if site is not None:
            is_foreign = inspection.is_surely_a_librarys(named_by(self._file, site))
            is_bare = at.receiver is None and form != "member"
            if self._family.rules.untyped and self._is_member and not is_bare:
                # What a library makes may be the project's, as a class that `Class.new` makes is.
                is_foreign &= self._meanings.is_imported(at) or (at.receiver or "")[:1].isupper()
            return "other" if (is_foreign or is_bare) and self._cannot_be_meant(at) else "unknown"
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
            is_near = symbol.file == self._file.path and parent and parent.spans(at.line)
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
        return "unknown" if all(map(is_guessed, edges)) else "other"

    def _may_stand_in(self, other: Symbol) -> bool:
        """Whether another type's member of this name may be what some of the uses reach."""
        graph, family = self._graph, self._family
        if not (self._is_member and is_member(graph, other)) or is_type(other):
            return False
        if other.kind in ("constant", "variant") or other.name.startswith(("@", "#")):
            return False
        owners = (owner_of(graph, symbol) for symbol in (other, *family.symbols))
        has_interface = any(o is None or o.kind in ("interface", "type") for o in owners)
        if family.rules.structural:
            return has_interface and other.kind == family.symbols[0].kind == "method"
        if not family.naming.duck_typed:
            return False
        is_used = any(graph.incoming(s) for s in graph.namesakes(other))
        return has_interface or not is_used or not any(map(graph.incoming, family.symbols))

    def _own_members(self, at: Occurrence) -> list[Symbol]:
        """What `self.name` or `@name` means in the type around it. A store may leave no site."""
        sigil = found[0].decode() if (found := _INSTANCE_SIGIL.search(at.before)) else ""
        if not (sigil == "@" or _SELF.search(at.before)):
            return []
        function = definition_around(self._file, at.line)
        owner = owner_of(self._graph, function) if function.kind in CALLABLE_KINDS else None
        # A link would have been made of anything but a store.
        if owner is None or not _STORE.match(at.after):
            return []
        named = self._graph.named(sigil + self._family.name)
        types = (owner, *self._graph.ancestors(owner))
        own = [symbol for symbol in named if owner_of(self._graph, symbol) in types]
        return [s for s in own if not (s.flags ^ function.flags) & STATIC] or own

    @cached_property
    def _sites(self) -> dict[tuple[int, int], Site]:
        sites = (site for site in self._file.body.sites if self._family.name in site.name)
        return {(site.line, site.column): site for site in sites if site.kind not in WORDS}

    @cached_property
    def _has_a_twin(self) -> bool:
        """Whether its type has another member of the name, as for the class and for an instance."""
        others = self._graph.namesakes(self._family.symbols[0])
        return any(other.id not in self._ids for other in others)

    @cached_property
    def _sigils(self) -> tuple[bytes, ...]:
        """Those with one of which every use is written, if there are such."""
        sigils = {symbol.name[0] for symbol in self._family.symbols}
        return tuple(sigil.encode() for sigil in sigils) if sigils <= {"@", "#"} else ()

    def _is_own_parameter(self, at: Occurrence) -> bool:
        """Whether it is a constructor's parameter that declares the field too."""
        functions = (f for f in self._declaring if f.file == self._file.path)
        return at.receiver is None and any(function.spans(at.line) for function in functions)

    def _is_part_of_a_path(self, at: Occurrence) -> bool:
        """Whether it names a file in an import that is linked."""
        edges = (e for (line, _), here in self._edges.items() if line == at.line for e in here)
        return at.before.endswith(b"/") and any(edge.kind == IMPORTS for edge in edges)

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
        rules, is_plain = self._family.rules, role_by_kind(self._file.path) != "templates"
        return rules.implicit_members or rules.mixins or not (is_plain and self._is_native)


def _doubt(edge: Edge) -> int:
    return edge.confidence
