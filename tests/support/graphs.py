"""Indexes of small projects, and their graphs as plain values."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codecairn.facts.symbols import CALLS
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.index.saved import saving, shelf


@contextmanager
def opened(root: Path) -> Iterator[Index]:
    index = Index(root)
    try:
        yield index
    finally:
        index.close()


def keep_nothing_unpacked(monkeypatch) -> None:
    """Every saved file is let go after each question, as most are in a very large project."""
    monkeypatch.setattr(shelf, "WHOLE_BYTES", 0)
    monkeypatch.setattr(shelf, "WORKING_BYTES", 0)
    monkeypatch.setattr(saving, "_FEW_FILES", 1)


def snapshot(graph: Graph) -> dict:
    """Everything that a question can learn from a graph."""
    files = {
        path: (file.digest, file.resolution.edges, file.resolution.unresolved)
        for path, file in graph.files.items()
    }
    counts = {symbol.id: graph.count_incoming(symbol) for symbol in graph.visible()}
    incoming = {
        symbol.id: [(e.source, e.kind, e.site) for e in graph.incoming(symbol)]
        for symbol in graph.visible()
    }
    return {"files": files, "incoming": incoming, "counts": counts, "all": graph.symbol_count}


def names(index: Index) -> set[str]:
    with index.fresh() as view:
        return {symbol.qualified for symbol in view.graph.visible()}


def calls(index: Index) -> set[tuple[str, str]]:
    """Each call as the qualified names of its two ends."""
    with index.fresh() as view:
        graph = view.graph
        edges = (e for file in graph.files.values() for e in file.resolution.edges)
        return {
            (graph.symbol(e.source).qualified, graph.symbol(e.target).qualified)
            for e in edges
            if e.kind == CALLS
        }
