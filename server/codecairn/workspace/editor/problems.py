"""What an editor marks: calls that are surely broken, and leftover uses of a name that is gone."""

from typing import Literal, NamedTuple

from codecairn.analysis.diff.broken import damage_since
from codecairn.analysis.diff.leftovers import leftovers_of
from codecairn.analysis.diff.props import lacking_props
from codecairn.analysis.diff.routes import broken_requests
from codecairn.analysis.navigation.spans import Lines, Span, span_of
from codecairn.analysis.roles import is_template
from codecairn.facts.edges import EXACT
from codecairn.facts.symbols import CALLS
from codecairn.workspace.editor.baseline import Baseline
from codecairn.workspace.workspace import Workspace

#: Problems are found again after every pause in typing, so little is resolved whole for them.
_MOST_LINES = 10_000


class Problem(NamedTuple):
    span: Span
    message: str
    definition: Span | None
    code: Literal["broken-call", "leftover"] = "broken-call"


class Problems:
    """One for each workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.baseline = Baseline(workspace)
        self._index = workspace.index

    def find(self, lines: Lines) -> list[Problem]:
        graph = lines.graph
        # A file that is left out of the index has not been deleted.
        old = {
            path: file
            for path, file in self.baseline.differing(graph).items()
            if path in graph.files or self._index.would_take(path)
        }
        damage = damage_since(self._index, graph, old, _MOST_LINES)
        calls = [c for c in damage.broken if c.confidence == EXACT and c.site.kind == CALLS]
        calls += lacking_props(graph, old)
        problems = [
            Problem(
                lines.span(call.owner.file, call.site.line, call.site.column, call.site.name),
                call.problem,
                lines.name_of(call.definition) if call.definition else None,
            )
            for call in calls
        ]
        for (path, request, *_), problem in broken_requests(self._index, graph, old):
            span = Span(path, request.line, request.column, request.end_column)
            problems.append(Problem(span, problem, None))
        others = [c for c in damage.broken if c not in calls]
        uses = [c for c in others if c.is_field or c.is_template or is_template(graph, c.owner)]
        for use in uses:
            span = lines.span(use.owner.file, use.site.line, use.site.column, use.site.name)
            problems.append(Problem(span, use.problem, None, "leftover"))
        for leftover in leftovers_of(graph, old, [*calls, *uses]):
            if leftover.breaks:
                message = f"`{leftover.gone.qualified}` is gone, but its name is still used here"
                problems.append(Problem(span_of(leftover.mention), message, None, "leftover"))
        return problems
