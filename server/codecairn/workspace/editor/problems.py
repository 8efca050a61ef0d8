"""Calls that fitted a definition in the baseline, and do not now. Only exact edges count."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codecairn.index.graph import Graph
from codecairn.model.arguments import misfit
from codecairn.model.edges import EXACT, Edge
from codecairn.model.facts import CALLS, HIDDEN, Parameter, Site, Symbol, is_type
from codecairn.model.files import File
from codecairn.workspace.editor.baseline import Baseline
from codecairn.workspace.editor.spans import Lines, Span
from codecairn.workspace.workspace import Workspace

_Forms = list[tuple[Parameter, ...]]


class BrokenCall(NamedTuple):
    span: Span
    message: str
    definition: Span | None


class _Call(NamedTuple):
    """Enough to know a call again after edits around it."""

    owner: int
    name: str
    callee: str
    imports: frozenset[int]  # what the callee's first name is imported as, if it is


class _Removal(NamedTuple):
    """Definitions that one file has lost, and by path the calls that reached them."""

    digest: bytes
    names: frozenset[str]
    calls: dict[str, dict[_Call, Symbol]]


class Problems:
    """One for each workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.baseline = Baseline(workspace)
        self._index = workspace.index
        self._removals: dict[str, _Removal] = {}

    def broken_calls(self, lines: Lines) -> list[BrokenCall]:
        graph = lines.graph
        broken: list[BrokenCall] = []
        lost: dict[File, frozenset[str]] = {}
        for path, old in self.baseline.differing(graph).items():
            new = graph.files.get(path)
            # Half-typed text would seem to have lost definitions and parameters.
            if new is not None and new.errors > old.errors:
                continue
            if new is not None:
                broken += _misfits(lines, old, new)
            elif (self._index.root / path).exists():
                continue  # left out of the index, not deleted
            if names := _lost_names(graph, old, new):
                lost[old] = names
        self._find_callers(lost)
        for removal in self._removals.values():
            for path, calls in removal.calls.items():
                if path in graph.files:
                    broken += _dangling(lines, graph.files[path], calls)
        return sorted({call.span: call for call in broken}.values(), key=lambda call: call.span)

    def _find_callers(self, lost: dict[File, frozenset[str]]) -> None:
        """Putting old versions back resolves their readers again, so it is done once a removal."""
        kept = {
            old.path: known
            for old, names in lost.items()
            if (known := self._removals.get(old.path))
            and (known.digest, known.names) == (old.packed.digest, names)
        }
        if fresh := [old for old in lost if old.path not in kept]:
            with self._index.supposing({old.path: old for old in fresh}) as graph:
                for old in fresh:
                    calls = _calls_of(graph, old.path, lost[old])
                    kept[old.path] = _Removal(old.packed.digest, lost[old], calls)
        self._removals = kept


def _misfits(lines: Lines, old: File, new: File) -> Iterator[BrokenCall]:
    graph = lines.graph
    before, after = _definitions(old), _definitions(new)
    for name, symbols in after.items():
        earlier = before.get(name, [])
        if [s.shape for s in earlier] == [s.shape for s in symbols]:
            continue
        old_forms, new_forms = _forms(old, earlier), _forms(new, symbols)
        if not (old_forms and new_forms) or _decorators(old, earlier) != _decorators(new, symbols):
            continue
        for symbol in symbols:
            for edge in _exact_calls(graph, symbol):
                why = _misfit(graph, edge, new_forms)
                if why and not _misfit(graph, edge, old_forms):
                    message = f"{name} has changed: this call {why}"
                    yield BrokenCall(lines.site_of(edge), message, lines.name_of(symbol))


def _misfit(graph: Graph, edge: Edge, forms: _Forms) -> str:
    """Why a call fits none of a name's overloads, or ""."""
    body = graph.files[graph.symbol(edge.source).file].body
    _, _, arguments, keywords = body.terms[body.sites[edge.site].expr]
    reasons = [misfit(form[edge.bound :], len(arguments), keywords) for form in forms]
    return reasons[0] if all(reasons) else ""


def _definitions(file: File) -> dict[str, list[Symbol]]:
    found: dict[str, list[Symbol]] = {}
    for symbol in file.symbols:
        if not symbol.flags & HIDDEN:
            found.setdefault(symbol.qualified, []).append(symbol)
    return found


def _forms(file: File, symbols: Sequence[Symbol]) -> _Forms:
    """Nothing, unless every one's parameters are known."""
    forms = [file.body.details[symbol.index].parameters for symbol in symbols]
    return [] if None in forms else [form for form in forms if form is not None]


def _decorators(file: File, symbols: Sequence[Symbol]) -> set[str]:
    """As written. A decorator may change what arguments a function takes."""
    decorated = [s for s in symbols if file.body.details[s.index].decorators]
    lines = file.text.split("\n") if decorated else []
    return {"".join("".join(lines[s.start_line - 1 : s.line - 1]).split()) for s in decorated}


def _exact_calls(graph: Graph, symbol: Symbol) -> list[Edge]:
    edges = graph.incoming(symbol)
    return [e for e in edges if e.kind == CALLS and e.confidence == EXACT and e.site >= 0]


def _lost_names(graph: Graph, old: File, new: File | None) -> frozenset[str]:
    """A name that has become an import or a variable is not lost."""
    present = {symbol.qualified: symbol for symbol in new.symbols} if new else {}
    imported = {s.name for s in new.symbols if s.kind == "import" and not s.parent} if new else ()
    return frozenset(
        symbol.qualified
        for symbol in old.symbols
        if not symbol.flags & HIDDEN
        and symbol.qualified not in present
        and symbol.qualified.partition(".")[0] not in imported
        and (is_type(symbol) or old.body.details[symbol.index].parameters is not None)
        and not _may_inherit(graph, present.get(old.symbols[symbol.parent].qualified))
    )


def _may_inherit(graph: Graph, owner: Symbol | None) -> bool:
    """Whether a library's base class, whose members are not known, may supply a lost method."""
    if owner is None or not is_type(owner):
        return False
    bases = graph.inspect(owner.file).ancestry(owner)
    return any(isinstance(b, str) and b.rpartition(".")[2].lower() != "object" for b in bases)


def _calls_of(graph: Graph, path: str, names: frozenset[str]) -> dict[str, dict[_Call, Symbol]]:
    calls: dict[str, dict[_Call, Symbol]] = {}
    for symbol in graph.files[path].symbols if path in graph.files else ():
        if symbol.qualified in names:
            for edge in _exact_calls(graph, symbol):
                file = graph.files[graph.symbol(edge.source).file]
                call = _call(graph, file, file.body.sites[edge.site])
                calls.setdefault(file.path, {}).setdefault(call, symbol)
    return calls


def _dangling(lines: Lines, file: File, calls: dict[_Call, Symbol]) -> Iterator[BrokenCall]:
    """Those of the calls that are still there, and now reach nothing."""
    names = {call.name for call in calls}
    linked = {edge.site for edge in file.resolution.edges}
    for number, site in enumerate(file.body.sites):
        if site.kind != CALLS or site.name not in names or number in linked:
            continue
        if lost := calls.get(_call(lines.graph, file, site)):
            span = lines.span(file.path, site.line, site.column, site.name)
            yield BrokenCall(span, f"{lost.qualified} has been removed from {lost.file}", None)


def _call(graph: Graph, file: File, site: Site) -> _Call:
    callee = graph.inspect(file.path).spelling(file.body.terms[site.expr][1])
    first = callee.partition(".")[0]
    imports = frozenset(s.shape for s in file.symbols if s.name == first and s.flags & HIDDEN)
    return _Call(file.symbols[site.owner].id, site.name, callee, imports)
