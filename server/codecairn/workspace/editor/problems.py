"""The broken calls that an editor marks. Only exact edges count."""

from typing import NamedTuple

from codecairn.analysis.diff.broken import damage_since
from codecairn.analysis.navigation.spans import Lines, Span
from codecairn.facts.edges import EXACT
from codecairn.facts.symbols import CALLS
from codecairn.workspace.editor.baseline import Baseline
from codecairn.workspace.workspace import Workspace


class Problem(NamedTuple):
    span: Span
    message: str
    definition: Span | None


class Problems:
    """One for each workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.baseline = Baseline(workspace)
        self._index = workspace.index

    def broken_calls(self, lines: Lines) -> list[Problem]:
        graph = lines.graph
        # A file that is left out of the index has not been deleted.
        old = {
            path: file
            for path, file in self.baseline.differing(graph).items()
            if path in graph.files or self._index.would_take(path)
        }
        return [
            Problem(
                lines.span(call.owner.file, call.site.line, call.site.column, call.site.name),
                call.problem,
                lines.name_of(call.definition) if call.definition else None,
            )
            for call in damage_since(self._index, graph, old).broken
            if call.confidence == EXACT and call.site.kind == CALLS
        ]
