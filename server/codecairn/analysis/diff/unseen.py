"""What uses without a link add to a diff's risk and notes."""

from collections.abc import Iterator, Sequence

from codecairn.analysis.diff.changes import Change
from codecairn.analysis.diff.leftovers import Leftover
from codecairn.analysis.diff.report import Effects
from codecairn.analysis.impact.callers import reach_of
from codecairn.analysis.mentions.rows import unsearched_notes
from codecairn.base.wording import counted
from codecairn.facts.symbols import CALLABLE_KINDS
from codecairn.index.graph import Graph

_MOST_NAMED = 3


def with_leftovers(effects: Effects, leftovers: Sequence[Leftover]) -> Effects:
    if count := sum(leftover.breaks for leftover in leftovers):
        reason = f"{counted(count, 'leftover use')} of a name that is gone"
        return effects._replace(risk="high", reasons=(reason, *effects.reasons))
    if count := sum(leftover.is_doubtful for leftover in leftovers):
        reason = f"{counted(count, 'doubtful use')} of a name that is gone"
        risk = "medium" if effects.risk == "low" else effects.risk
        return effects._replace(risk=risk, reasons=(*effects.reasons, reason))
    return effects


def unseen_notes(graph: Graph, changes: Sequence[Change]) -> Iterator[str]:
    """Where a changed signature may be called without anything having checked the call."""
    unchecked = [
        f"`{change.new.qualified}` at {likely[0].source.path}:{likely[0].place.line}"
        for change in changes
        if change.kind == "signature" and change.new and change.new.kind in CALLABLE_KINDS
        if (likely := [m for m in reach_of(graph, change.new).mentions.found if m.is_likely])
    ]
    if unchecked:
        rest = len(unchecked) - _MOST_NAMED
        yield (
            "Uses without a link were not checked against the new signature, such as "
            + ", ".join(unchecked[:_MOST_NAMED])
            + (f", and those of {rest:,} more." if rest > 0 else ".")
        )
    if any(change.kind in ("removed", "renamed", "signature") for change in changes):
        yield from unsearched_notes(graph)
