"""The other repos that a change of the open project's routes would disturb."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from codecairn.analysis.diff.routes import RouteChange
from codecairn.analysis.impact.callers import Level
from codecairn.base.errors import CodecairnError
from codecairn.base.results import Row
from codecairn.base.wording import counted, listed
from codecairn.knowledge.knowledge_base import KnowledgeBase

#: How long a diff waits for a sync or a merge. It holds the index meanwhile.
_PATIENCE_SECONDS = 5.0


class CallerRow(Row, frozen=True, kw_only=True):
    """`file` and `line` are in `repo`, as it was when it last published."""

    repo: str
    file: str
    line: int
    route: str
    problem: str


class Callers(NamedTuple):
    rows: Sequence[CallerRow] = ()
    risk: Level = "low"
    reasons: Sequence[str] = ()
    notes: Sequence[str] = ()


NO_CALLERS = Callers()


def callers_of(knowledge: KnowledgeBase, changes: Sequence[RouteChange]) -> Callers:
    from codecairn.knowledge.query.routes import callers_elsewhere
    from codecairn.knowledge.store.queries import Shadow, reading

    if not changes:
        return NO_CALLERS
    try:
        repo = knowledge.repo_name()
        merged, notes = knowledge.library.current(time.monotonic() + _PATIENCE_SECONDS)
        if merged is None:
            return Callers(notes=notes)
        with reading(merged, Shadow()) as shelf:
            found = [(c, row) for c in changes for row in callers_elsewhere([shelf], repo, c.route)]
    except CodecairnError as error:
        return Callers(notes=[f"Other repos' requests could not be checked: {error}"])
    rows = [
        CallerRow(
            repo=row.repo,
            file=row.file or row.from_component,
            line=row.line,
            route=change.route,
            problem=change.problem,
        )
        for change, row in found
    ]
    broken = [row.repo for change, row in found if change.is_gone]
    if not broken:
        repos = listed(sorted({row.repo for row in rows}), 4)
        reasons = [f"a changed route is called from {repos}"] if rows else []
        return Callers(rows, "medium" if rows else "low", reasons, notes)
    repos = listed(sorted(set(broken)), 4)
    reason = f"a route that is gone has {counted(len(broken), 'request')} in {repos}"
    return Callers(rows, "high", [reason], notes)
