"""Routes and commands, with what their handlers say and call."""

from collections.abc import Iterable

from codecairn.analysis.entrypoints import EntryPoint
from codecairn.facts.edges import POSSIBLE
from codecairn.facts.symbols import CALLS, Symbol
from codecairn.index.graph import Graph
from codecairn.knowledge.redaction import redact, redact_route
from codecairn.knowledge.scan.documentation import sentences_of
from codecairn.knowledge.scan.modules import Extra
from codecairn.knowledge.scan.reading import is_product
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import listed, shorten


def entry_point_entries(graph: Graph, entries: Iterable[EntryPoint]) -> list[Extra]:
    """That a `main` function exists is no news, so those are left out."""
    return [
        Extra(_entry(graph, entry), redact_route(entry.path), entry.line)
        for entry in entries
        if entry.kind != "main" and is_product(entry.file)
    ]


def _entry(graph: Graph, entry: EntryPoint) -> Entry:
    is_route = entry.kind == "route"
    summary = f"Route {redact_route(entry.name)}" if is_route else f"Command `{entry.name}`"
    files, detail = [entry.file], []
    symbols: tuple[str, ...] = ()
    if (handler := entry.handler) is not None:
        # A function written in place is a copy of the definition around it.
        if graph.find(handler.id) is handler and handler.index:
            summary += f" {'is handled by' if is_route else 'runs'} {handler.qualified}"
            symbols = (handler.qualified,)
            detail += sentences_of(handler.doc)[:2]
        files.append(handler.file)
        if called := _calls(graph, handler):
            detail.append(f"It calls {listed(called, 6)}.")
    declared = f"Declared with {entry.framework}." if entry.framework else ""
    text = " ".join(filter(None, [*detail, declared, f"Line {entry.line}."]))
    summary = shorten(redact(summary), 200)
    return Entry("behavior", summary, text, 0.9, "scan", tuple(dict.fromkeys(files)), symbols)


def _calls(graph: Graph, handler: Symbol) -> list[str]:
    """Those in its body: decorators come before the line of its name."""
    names = (
        graph.symbol(edge.target).qualified
        for edge in graph.outgoing(handler)
        if edge.kind == CALLS
        and edge.confidence != POSSIBLE
        and handler.line <= edge.line <= handler.end_line
    )
    return list(dict.fromkeys(names))
