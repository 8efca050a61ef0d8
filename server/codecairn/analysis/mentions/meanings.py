"""What the graph knows of a name at one place in a parsed file."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.facts import expressions as op
from codecairn.facts.edges import Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, IMPORTS, WORDS, Site, Symbol
from codecairn.index.graph import Graph

_DECLARES_BEFORE = re.compile(
    rb"(?:\b(?:let|const|var|val|my|local|mut|for|as|lambda|catch|foreach)\b[ (\[{]+(?:\w+, *)*"
    rb"|(?:\bdo|\{) *\|[\w, *&()]*"
    # The parameter that takes a block is not among a method's parameters, as no argument fills it.
    rb"|\bdef [^;]*[(, ]&)\$?$"
)
_DECLARES_AFTER = re.compile(rb"(?:, *\w+)*\)? *(?:\|\||:|: *[\w.\[\]| ]+)?=(?![=~])")
#: `name=value` is a keyword argument, and `name: value` a key. Either may stand for a field.
_KEY = re.compile(rb"=(?!=)|: (?![\w.\[\]| ]+ = )\S")
_STATEMENT_START = re.compile(rb"[ \t]*(?:(?:if|while|with) \(?)?(?:[\w<>\[\].?*&]+,? +\*?)*\$?")


def named_by(file: File, site: Site) -> op.Expr:
    """The expression that names a site's target."""
    term = file.body.terms[site.expr]
    if isinstance(term, (op.Call, op.New)):
        return term.callee
    return term.type if type(term) is op.Typed else site.expr


class Meanings:
    """Answers for some `places` of one name in one file."""

    def __init__(
        self, graph: Graph, file: File, page: Page, name: str, places: list[Occurrence]
    ) -> None:
        self._graph = graph
        self._file = file
        self._page = page
        self._name = name
        self._lines = {place.line for place in places}

    def edges(self, place: Occurrence) -> list[Edge]:
        return self._edges.get((place.line, place.column), [])

    def defined(self, place: Occurrence) -> Symbol | None:
        """The definition whose name this is, with any sigil before it."""
        return next(
            (s for s in self._definitions.get(place.line, ()) if 0 <= place.column - s.column <= 2),
            None,
        )

    def site(self, place: Occurrence) -> Site | None:
        return self._sites.get((place.line, place.column))

    def is_unresolved(self, place: Occurrence) -> bool:
        """Whether it is a call that `Graph.unresolved` lists under this name."""
        return (place.line, place.column) in self._unresolved

    def library_name(self, place: Occurrence) -> str:
        """The name of what a library or the language supplies here, else ""."""
        if (site := self.site(place)) is None:
            return ""
        return self._graph.inspect(self._file.path).library_name(named_by(self._file, site))

    def is_surely_a_librarys(self, place: Occurrence) -> bool:
        """Whether it is a library's own name, and not that of an object which one handed back."""
        if (site := self.site(place)) is None:
            return False
        inspection = self._graph.inspect(self._file.path)
        return inspection.is_surely_a_librarys(named_by(self._file, site))

    def is_imported(self, place: Occurrence) -> bool:
        """Whether the file imports this name, or what stands before it."""
        if (site := self.site(place)) is not None and site.kind == IMPORTS:
            return True
        return (self._name if place.receiver is None else place.receiver) in self._imports

    def is_local(self, place: Occurrence) -> bool:
        """Whether it is a parameter or a variable that the code around it declares."""
        if not self._may_be_local(place):
            return False
        around = self._functions[place.line]
        details, bare = self._file.body.details, self._name.lstrip("$")
        if any(
            p.name.lstrip("$") == bare for s in around for p in details[s.index].parameters or ()
        ):
            return True
        first = min((s.start_line for s in around), default=1)
        return bisect_left(self._declarations, first) < bisect_right(self._declarations, place.line)

    def _may_be_local(self, place: Occurrence) -> bool:
        """The extractor leaves a site for every other name in code, except for keys."""
        if place.receiver is not None or self.site(place) or place.before.endswith((b"@", b":")):
            return False
        if _KEY.match(place.after) and not self._opens_function(place):
            return False
        return not self._page.is_text(place)

    def _opens_function(self, place: Occurrence) -> bool:
        """Whether it is a parameter where its function declares it."""
        written = f"{self._name}{place.after[:1].decode(errors='ignore')}"
        return any(
            0 <= place.line - s.line <= s.signature.count(",") + 1 and written in s.signature
            for s in self._functions[place.line]
        )

    @cached_property
    def _declarations(self) -> list[int]:
        # One may share its line with a link, as in `total = order.total`.
        places = self._page.occurrences(self._name)
        whole = Meanings(self._graph, self._file, self._page, self._name, places)
        return [
            place.line
            for place in places
            if whole._may_be_local(place) and not whole.defined(place)
            if _DECLARES_BEFORE.search(place.before)
            or (_DECLARES_AFTER.match(place.after) and _STATEMENT_START.fullmatch(place.before))
        ]

    @cached_property
    def _functions(self) -> dict[int, list[Symbol]]:
        """Those around each line that holds the name."""
        found, lines = defaultdict(list), sorted(self._lines)
        for s in self._file.symbols:
            if s.kind in CALLABLE_KINDS or s.kind == "property":
                for line in lines[
                    bisect_left(lines, s.start_line) : bisect_right(lines, s.end_line)
                ]:
                    found[line].append(s)
        return found

    @cached_property
    def _imports(self) -> set[str]:
        return {symbol.name for symbol in self._file.symbols if symbol.kind == "import"}

    @cached_property
    def _unresolved(self) -> set[tuple[int, int]]:
        numbers = self._file.resolution.unresolved.get(self._name, ())
        return {(site.line, site.column) for site in (self._file.body.sites[n] for n in numbers)}

    @cached_property
    def _edges(self) -> dict[tuple[int, int], list[Edge]]:
        found, lines = defaultdict(list), self._lines
        for edge in [e for e in self._file.resolution.edges if e.line in lines and e.site >= 0]:
            found[edge.line, edge.column].append(edge)
        return found

    @cached_property
    def _definitions(self) -> dict[int, list[Symbol]]:
        found, lines = defaultdict(list), self._lines
        for symbol in [s for s in self._file.symbols if s.line in lines and s.index]:
            if self._name in symbol.name and symbol.kind != "import":
                found[symbol.line].append(symbol)
        return found

    @cached_property
    def _sites(self) -> dict[tuple[int, int], Site]:
        lines = self._lines
        sites = (site for site in self._file.body.sites if not site.access)
        return {(s.line, s.column): s for s in sites if s.line in lines and s.kind not in WORDS}
