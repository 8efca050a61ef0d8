"""One step backward: the definitions whose running may run this one, and how doubtfully.

Doubt is in halvings of the chance: 0 is certain, 1 is even and 3 is one in eight.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.affected_tests.cases import Cases, style_for
from codecairn.analysis.affected_tests.guards import Guards
from codecairn.analysis.affected_tests.requests import Requests
from codecairn.analysis.impact.dispatch import ancestors, descendant_ids, descendants
from codecairn.analysis.keys import same_key
from codecairn.analysis.roles import in_tests, is_template
from codecairn.base.cancellation import checkpoint
from codecairn.facts import expressions as op
from codecairn.facts.edges import Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    CALLS,
    IMPORTS,
    INHERITS,
    LOCAL,
    RECEIVER,
    REFERS,
    VALUE_KINDS,
    Site,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

_RETURNED = 0.25
_PASSED_ON = 1.0
_NAMED = 1.0
_BY_NAME = 0.5
_REFLECTED = 1.0
_BY_LIBRARY = 2.0
_GUESSED = 3.0
#: For each doubling of the methods that one call may reach.
_DISPATCHED = 0.5
#: For each doubling of the functions that one table holds.
_TABLED = 0.5

#: A call on something unknown is followed only if this few definitions have its name.
_RARE = 3
_MOST_LOOKED_AT = 30
_PREFIX = re.compile(r"""["'`]_*([A-Za-z]+)_(?:["']|%s|[$#]?\{)""")
_ASSIGNMENT = re.compile(rb"\w+\s*[-+*/|&]?=(?!=)")
_MEMBERS = ("method", "property")
_USES = (CALLS, REFERS, INHERITS)


class Use(NamedTuple):
    user: Symbol
    line: int
    column: int


class Way(NamedTuple):
    user: Symbol
    doubt: float
    #: The user runs it then and there, and does not merely hold it or hand it on.
    is_call: bool = False
    by_name: bool = False
    #: The use, if the branches around it are still to be weighed. `Ways.guarded` does that.
    use: Use | None = None


class Ways:
    """Make one for each walk. Unless `weighed`, it leaves out what needs many files read."""

    def __init__(self, graph: Graph, *, weighed: bool) -> None:
        self._graph = graph
        self._guards = Guards(graph)
        self._weighed = weighed
        self.cases = Cases(graph)
        self._lines: dict[str, list[str]] = {}
        self._prefixes: dict[Symbol, list[tuple[str, int]]] = {}
        self._forwarding: dict[str, set[int]] = {}
        self._lent: dict[Symbol, bool] = {}
        self._requests = Requests(graph) if weighed else None

    def guarded(self, use: Use) -> float:
        """The doubt that the branches around it add. That takes a parse, so ask late."""
        return self._guards.doubt(*use)

    def to(self, symbol: Symbol) -> Iterator[Way]:
        if not symbol.index:
            yield from (Way(user, 0, is_call=True) for user in self._loaders(symbol))
            return
        uses = list(self._uses(symbol))
        for edge, doubt in uses:
            checkpoint()
            yield from self._along(symbol, edge, doubt)
        yield from self._unasked(symbol, [edge for edge, _ in uses])
        yield from self._by_name(symbol)
        if self._requests:
            yield from (
                Way(a.symbol, a.doubt, by_name=a.by_name) for a in self._requests.to(symbol)
            )

    def to_heirs(self, case: Symbol) -> Iterator[Way]:
        """The classes that inherit a test method, and so run it too."""
        owner = self._graph.parent(case)
        heirs = descendants(self._graph, owner) if owner and is_type(owner) else []
        yield from (Way(heir, 0) for heir in heirs)
        if not heirs and not self.cases.is_test(case):
            # The runner may be set up to collect it, so its file is run whole.
            yield Way(self._graph.files[case.file].symbols[0], 0)

    def _loaders(self, top: Symbol) -> Iterator[Symbol]:
        """What imports or renders a file; and the tests for which their runner loads it."""
        graph = self._graph
        for symbol in graph.files[top.file].symbols:
            yield from (graph.symbol(e.source) for e in graph.incoming(symbol) if e.kind == IMPORTS)
        yield from (graph.symbol(e.source) for e in graph.incoming(top) if e.kind == REFERS)
        if top.name == style_for(graph, top).preloaded:
            folder, language = top.file.removesuffix(top.name), graph.files[top.file].language
            below = (f for f in graph.files.values() if f.is_test and f.path.startswith(folder))
            yield from (file.symbols[0] for file in below if file.language == language)

    def _uses(self, symbol: Symbol) -> Iterator[tuple[Edge, float]]:
        """Each with the doubt that it means this symbol, and not another override."""
        graph = self._graph
        yield from ((edge, 0) for edge in self._own_uses(symbol) if edge.kind in _USES)
        for base in ancestors(graph, symbol) if symbol.kind in _MEMBERS else ():
            doubt = _DISPATCHED * math.log2(len(descendant_ids(graph, base, _MOST_LOOKED_AT)) or 1)
            for edge in graph.incoming(base):
                if edge.kind in _USES and graph.symbol(edge.source).name != symbol.name:
                    yield edge, doubt

    def _own_uses(self, symbol: Symbol) -> Iterable[Edge]:
        graph = self._graph
        file = graph.files[symbol.file]
        if symbol.kind == "property":
            edges = [edge for form in graph.namesakes(symbol) for edge in graph.incoming(form)]
            parameters = file.body.details[symbol.index].parameters or ()
            is_setter = len(parameters) > bool(symbol.flags & RECEIVER)
            return filter(self._assigns, edges) if is_setter else edges
        if symbol.name in rules_of(file).constructors and not graph.incoming(symbol):
            return (e for e in graph.incoming(file.symbols[symbol.parent]) if e.kind == CALLS)
        return [edge for same in same_key(graph, symbol) for edge in graph.incoming(same)]

    def _assigns(self, edge: Edge) -> bool:
        return _ASSIGNMENT.match(self._line_of(edge).encode(), edge.column) is not None

    def _along(self, symbol: Symbol, edge: Edge, doubt: float) -> Iterator[Way]:
        graph = self._graph
        user = graph.symbol(edge.source)
        for asker in self._requests.to_line(user, edge.line) if self._requests else ():
            yield Way(asker.symbol, doubt + asker.doubt, by_name=asker.by_name)
        use = self._use(user, edge)
        if edge.kind == REFERS and not in_tests(graph, symbol) and not is_template(graph, user):
            if symbol.kind in CALLABLE_KINDS:
                yield Way(user, doubt + self._handed_on(symbol, user, edge), use=use)
                return
            doubt += _NAMED * (is_type(symbol) and not in_tests(graph, user))
        yield Way(user, doubt, is_call=True, use=use)
        if edge.kind == CALLS and _runs_on_import(graph, user, edge):
            yield Way(graph.files[user.file].symbols[0], doubt, is_call=True, use=use)

    def _handed_on(self, function: Symbol, user: Symbol, edge: Edge) -> float:
        if function.flags & LOCAL and self._line_of(edge).lstrip().startswith("return "):
            return _RETURNED
        if is_type(user):  # as in `__setitem__ = _fail`
            return _GUESSED
        rows = user.end_line - user.start_line + 1 if user.kind in VALUE_KINDS else 1
        return _PASSED_ON + _TABLED * math.log2(rows)

    def _lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self._graph.files[path].text.split("\n")
        return self._lines[path]

    def _line_of(self, edge: Edge) -> str:
        return self._lines_of(self._graph.symbol(edge.source).file)[edge.line - 1]

    def _use(self, user: Symbol, at: Edge | Site) -> Use | None:
        is_weighed = self._weighed and not in_tests(self._graph, user)
        return Use(user, at.line, at.column) if is_weighed else None

    def _by_name(self, symbol: Symbol) -> Iterator[Way]:
        graph = self._graph
        if graph.is_common(symbol.name, _RARE):
            return
        namesakes = len(graph.named(symbol.name))
        unresolved = graph.unresolved(symbol.name)
        if len(unresolved) > _RARE and not self._weighed:
            return
        # A name that is called on unknown things everywhere is most likely a library's.
        guess = _BY_NAME * (namesakes + math.log2(len(unresolved) or 1))
        for path, numbers in sorted(unresolved.items()):
            file = graph.files[path]
            if rules_of(file).family != rules_of(graph.files[symbol.file]).family:
                continue
            for site in (file.body.sites[number] for number in numbers):
                if symbol.kind in _MEMBERS and not _has_receiver(file, site):
                    continue
                user = file.symbols[site.owner]
                yield Way(user, guess, by_name=True, use=self._use(user, site))

    def _unasked(self, symbol: Symbol, uses: list[Edge]) -> Iterator[Way]:
        """Whoever uses its parent may run a symbol without naming it."""
        graph = self._graph
        parent = graph.files[symbol.file].symbols[symbol.parent]
        rules = rules_of(graph.files[symbol.file])
        if in_tests(graph, symbol):
            if symbol.flags & LOCAL or not (uses or self.cases.is_test(symbol)):
                yield Way(parent, 0)
        elif symbol.flags & LOCAL:
            if not uses:
                yield Way(parent, _GUESSED)
        elif not parent.index and symbol.name in rules.import_hooks:
            yield Way(parent, 0, is_call=True)
        elif is_type(parent) and symbol.kind in _MEMBERS:
            yield from (Way(user, _REFLECTED) for user in self._spellers(symbol, parent))
            if symbol.name in (rules.call_member, *rules.type_hooks):
                yield Way(parent, 0)
            elif self._weighed and self._is_for_library(symbol, parent, uses):
                yield Way(parent, _BY_LIBRARY)
            elif not uses and not _is_read(graph, symbol):
                yield Way(parent, _GUESSED)

    def _is_for_library(self, method: Symbol, owner: Symbol, uses: list[Edge]) -> bool:
        """Whether a library may call a method for whoever uses its type."""
        graph, path = self._graph, method.file
        if path not in self._forwarding:
            symbols, sites = graph.files[path].symbols, graph.files[path].body.sites
            self._forwarding[path] = {s.owner for s in sites if s.name == symbols[s.owner].name}
        # A library's base calls the methods that replace its own, which often pass the call on.
        if method.index in self._forwarding[path]:
            bases = graph.inspect(path).ancestry(owner)
            if any(isinstance(base, str) for base in bases) and not ancestors(graph, method):
                return True
        only_tested = all(in_tests(graph, graph.symbol(edge.source)) for edge in uses)
        if not only_tested or method.name.startswith("_"):
            return False
        if owner not in self._lent:
            self._lent[owner] = _is_lent(graph, owner)
        return self._lent[owner]

    def _spellers(self, method: Symbol, owner: Symbol) -> Iterator[Symbol]:
        """The methods that build its name from a prefix, as a visitor's `"visit_" + kind` does."""
        prefix, joined, _ = method.name.lstrip("_").partition("_")
        if not joined or not self._weighed:
            return
        for kin in (owner, *ancestors(self._graph, owner)):
            if kin not in self._prefixes:
                lines = self._lines_of(kin.file)[kin.line : kin.end_line]
                self._prefixes[kin] = [
                    (found[1], number)
                    for number, line in enumerate(lines, kin.line + 1)
                    if "_" in line and (found := _PREFIX.search(line))
                ]
            file = self._graph.files[kin.file]
            users = (file.enclosing(line) for built, line in self._prefixes[kin] if built == prefix)
            yield from (user for user in users if user is not kin)


def _has_receiver(file: File, site: Site) -> bool:
    call = file.body.terms[site.expr]
    return rules_of(file).implicit_members or (
        type(call) is op.Call and type(file.body.terms[call.callee]) is op.Attr
    )


def _runs_on_import(graph: Graph, user: Symbol, edge: Edge) -> bool:
    """Whether a call is in a decorator, an initialiser or a class's body, outside any function."""
    if user.flags & (LOCAL | ASSIGNED):
        return False
    if user.kind in ("variable", "constant") and not user.parent:
        return True
    # Elsewhere a field's initialiser runs for each instance, and an annotation runs nothing.
    in_class = user.kind == "field" or is_type(user)
    return style_for(graph, user).runs_definitions and (in_class or edge.line < user.line)


def _is_read(graph: Graph, member: Symbol) -> bool:
    return member.kind == "property" and any(map(graph.incoming, graph.namesakes(member)))


def _is_lent(graph: Graph, symbol: Symbol, room: int = 2) -> bool:
    """Whether a stored instance of a type is handed to a library, which may call any method."""
    for edge in graph.incoming(symbol)[:_MOST_LOOKED_AT]:
        user = graph.symbol(edge.source)
        if in_tests(graph, user) or edge.kind not in (CALLS, REFERS) or edge.site < 0:
            continue
        if room and user.kind in VALUE_KINDS and _is_lent(graph, user, room - 1):
            return True
        if symbol.kind not in VALUE_KINDS:
            continue
        body = graph.files[user.file].body
        lent = body.sites[edge.site].expr
        takers = (
            term.callee for term in body.terms if type(term) is op.Call and lent in term.arguments
        )
        if any("." in graph.inspect(user.file).library_name(taker) for taker in takers):
            return True
    return False
