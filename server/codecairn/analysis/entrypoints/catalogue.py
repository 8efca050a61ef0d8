"""All of a project's entry points."""

from codecairn.analysis.entrypoints.entries import EntryPoint
from codecairn.index.graph import Graph


def entry_points(graph: Graph) -> list[EntryPoint]:
    mains = (s for s in graph.named("main") if not graph.files[s.file].is_test)
    return [EntryPoint("main", "main", s.file, s.line, s) for s in mains if s.kind == "function"]
