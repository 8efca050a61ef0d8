"""The whole graph as plain records, in the order of paths and lines."""

from collections.abc import Iterator

from msgspec import Struct

from codecairn.analysis.impact.dispatch import descendants, reachable
from codecairn.base.results import Confidence
from codecairn.facts.edges import BY_NAME, CONFIDENCE_NAMES, OVERRIDE, POSSIBLE, Edge, via_name
from codecairn.facts.expressions import Implied, Key
from codecairn.facts.files import File
from codecairn.facts.symbols import ABSTRACT, CALLS, HIDDEN, Symbol, is_type
from codecairn.index.graph import Graph


class CallRecord(Struct, frozen=True, kw_only=True):
    file: str
    line: int
    caller: str  # qualified; empty at a file's top level
    target_file: str
    target_line: int
    target_name: str
    target_qualified: str
    confidence: Confidence
    via: str


class SymbolRecord(Struct, frozen=True, kw_only=True):
    file: str
    name: str
    qualified: str
    kind: str
    line: int
    end_line: int


def symbol_records(graph: Graph) -> Iterator[SymbolRecord]:
    for path in sorted(graph.files):
        visible = (s for s in graph.files[path].symbols if not s.flags & HIDDEN)
        for s in sorted(visible, key=lambda s: (s.line, s.column)):
            yield SymbolRecord(
                file=path,
                name=s.name,
                qualified=s.qualified,
                kind=s.kind,
                line=s.line,
                end_line=s.end_line,
            )


def call_records(graph: Graph) -> Iterator[CallRecord]:
    """Each call, followed by the overrides and implementations that it may reach."""
    overrides: dict[int, list[Symbol]] = {}
    for path in sorted(graph.files):
        calls = _calls(graph, graph.files[path])
        told = {(edge.site, edge.target) for edge in calls}
        for edge in calls:
            target = graph.symbol(edge.target)
            yield _record(graph, edge, target, edge.confidence, edge.via)
            if edge.target not in overrides:
                overrides[edge.target] = _overrides(graph, target)
            if overrides[edge.target]:
                for method in reachable(graph, edge, overrides[edge.target]):
                    if (edge.site, method.id) not in told:
                        told.add((edge.site, method.id))
                        yield _record(graph, edge, method, POSSIBLE, OVERRIDE)


def _calls(graph: Graph, file: File) -> list[Edge]:
    calls = [edge for edge in file.resolution.edges if edge.kind == CALLS]
    if any(edge.via > BY_NAME for edge in calls):
        # Work that a framework hands over is no call in the language's sense.
        sites, terms = file.body.sites, file.body.terms
        calls = [e for e in calls if not isinstance(terms[sites[e.site].expr], (Key, Implied))]
    return sorted(calls, key=lambda edge: (edge.line, edge.column))


def _overrides(graph: Graph, target: Symbol) -> list[Symbol]:
    below = [] if is_type(target) else descendants(graph, target)
    return sorted((s for s in below if not s.flags & ABSTRACT), key=lambda s: (s.file, s.line))


def _record(graph: Graph, edge: Edge, target: Symbol, confidence: int, via: int) -> CallRecord:
    source = graph.symbol(edge.source)
    return CallRecord(
        file=source.file,
        line=edge.line,
        caller=source.qualified if source.index else "",
        target_file=target.file,
        target_line=target.line,
        target_name=target.name,
        target_qualified=target.qualified,
        confidence=CONFIDENCE_NAMES[confidence],
        via=via_name(via),
    )
