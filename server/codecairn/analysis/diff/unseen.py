"""What uses without a link add to a diff's risk and notes."""

import re
from collections.abc import Iterator, Sequence

from codecairn.analysis.diff.changes import Change
from codecairn.analysis.diff.leftovers import Leftover
from codecairn.analysis.diff.report import Effects
from codecairn.analysis.impact.callers import reach_of
from codecairn.analysis.mentions.rows import unsearched_notes
from codecairn.base.wording import counted
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

_MOST_NAMED = 3
#: As `__add__`, `operator+` and `[]=`.
_SPECIAL = re.compile(r"__\w+__|(operator ?)?\W+")


def with_leftovers(effects: Effects, leftovers: Sequence[Leftover]) -> Effects:
    if count := sum(leftover.breaks for leftover in leftovers):
        reason = f"{counted(count, 'leftover use')} of a name that is gone"
        return effects._replace(risk="high", reasons=(reason, *effects.reasons))
    if count := sum(leftover.is_doubtful for leftover in leftovers):
        reason = f"{counted(count, 'doubtful use')} of a name that is gone"
        risk = "medium" if effects.risk == "low" else effects.risk
        return effects._replace(risk=risk, reasons=(*effects.reasons, reason))
    return effects


def skimmed_notes(paths: Sequence[str]) -> Iterator[str]:
    if paths:
        yield (
            f"What is gone is so widely used that in {counted(len(paths), 'file')} only the uses "
            "that spell its name were sought. Mend those, and ask again to find any others."
        )


def unseen_notes(graph: Graph, changes: Sequence[Change]) -> Iterator[str]:
    """Where a changed or lost function may be called without anything having checked the call."""
    unchecked = [
        f"`{change.new.qualified}` at {likely[0].source.path}:{likely[0].place.line}"
        for change in changes
        if change.kind == "signature" and change.new and change.new.kind in CALLABLE_KINDS
        if (likely := [m for m in reach_of(graph, change.new).mentions.found if m.is_likely])
    ]
    if unchecked:
        yield (
            "Uses without a link were not checked against the new signature, such as "
            f"{_some(unchecked)}."
        )
    lost = (c.old for c in changes if c.old and c.kind in ("removed", "renamed") and not c.implied)
    if unnamed := [f"`{old.qualified}`" for old in lost if _runs_unnamed(graph, old)]:
        yield (
            "Code can run an operator, a special method or a constructor without naming it, so "
            f"not every use was checked of {_some(unnamed)}."
        )
    if any(change.kind in ("removed", "renamed", "signature") for change in changes):
        yield from unsearched_notes(graph)


def _runs_unnamed(graph: Graph, old: Symbol) -> bool:
    if old.kind not in CALLABLE_KINDS or (file := graph.files.get(old.file)) is None:
        return False
    return rules_of(file).is_constructor(old) or bool(old.parent and _SPECIAL.fullmatch(old.name))


def _some(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f", and those of {rest:,} more" if rest > 0 else "")
