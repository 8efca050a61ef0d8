"""Indexes of small projects, and their graphs as plain values."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codecairn.facts.symbols import CALLS
from codecairn.index.graph import Graph
from codecairn.index.live import Index


@contextmanager
def opened(root: Path) -> Iterator[Index]:
    index = Index(root)
    try:
        yield index
    finally:
        index.close()


def snapshot(graph: Graph) -> dict:
    """Everything that a question can learn from a graph."""
    files = {
        path: (file.packed.digest, file.resolution.edges, file.resolution.unresolved)
        for path, file in graph.files.items()
    }
    incoming = {
        symbol.id: sorted((e.source, e.kind, e.site) for e in graph.incoming(symbol))
        for symbol in graph.visible()
    }
    return {"files": files, "incoming": incoming}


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
