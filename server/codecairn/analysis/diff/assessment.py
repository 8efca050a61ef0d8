"""Everything that is known about the changes since a base, put together."""

from typing import NamedTuple

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.diff.base import Base
from codecairn.analysis.diff.baseline import Baseline, FileChange, OldFiles, baseline_at
from codecairn.analysis.diff.broken import BrokenCall, damage_since
from codecairn.analysis.diff.changes import Change, changes_between
from codecairn.analysis.diff.dropped import users_of_dropped
from codecairn.analysis.diff.leftovers import Leftover, leftovers_of
from codecairn.analysis.diff.props import lacking_props
from codecairn.analysis.diff.report import Effects, effects_of
from codecairn.analysis.diff.routes import broken_requests
from codecairn.analysis.diff.unseen import skimmed_notes, unseen_notes, with_leftovers
from codecairn.base.paths import name_of
from codecairn.base.results import Row
from codecairn.base.wording import counted
from codecairn.facts.symbols import Symbol
from codecairn.files.secrets import HIDDEN_VALUE
from codecairn.files.text import well_formed
from codecairn.index.graph import Graph
from codecairn.index.heap import without_collection
from codecairn.index.live import Index
from codecairn.languages.registry import packs

#: Once something is known to be broken, no more than this is resolved whole to find the rest.
_MOST_LINES = 50_000


class UnjudgedRow(Row, frozen=True, kw_only=True):
    """A change that may break calls, and could not be checked. `.` is the whole project."""

    file: str
    reason: str


class Assessment(NamedTuple):
    #: Every file that differs.
    paths: list[str]
    changes: list[Change]
    #: One for each file that no change of a definition accounts for, such as configuration.
    file_changes: list[Change]
    #: The files whose code is the same.
    layout_only: list[str]
    unjudged: list[UnjudgedRow]
    broken: list[BrokenCall]
    leftovers: list[Leftover]
    effects: Effects
    #: The old version of each file that differs.
    old: OldFiles
    notes: list[str]


def assess(index: Index, graph: Graph, base: Base) -> Assessment:
    """Call it inside a question, and do not change what it returns: the next page gets it too."""
    baseline = baseline_at(index, graph, base.commit)
    last, walks = derived(graph, _Last), derived(graph, _Walks)
    asked = base, baseline._replace(old={}), {p: f and f.digest for p, f in baseline.old.items()}
    if walks.asked != (asked, graph.texts.version):
        last.assessment, walks.untested = None, {}
    if last.assessment is None:
        with without_collection():
            last.assessment = _assess(index, graph, base, baseline, walks.untested)
        walks.asked = asked, graph.texts.version
    return last.assessment


class _Last(Derived):
    is_fleeting = True

    def __init__(self, graph: Graph) -> None:
        self.assessment: Assessment | None = None


class _Walks(Derived):
    """What the last assessment was asked, and what its walks to the tests found.

    In a large project those walks unpack so many files that all are let go, and the assessment
    with them. This holds no part of a file, so the next page needs no such walk.
    """

    def __init__(self, graph: Graph) -> None:
        self.asked: object = None
        self.untested: dict[int, bool] = {}


def _assess(
    index: Index, graph: Graph, base: Base, baseline: Baseline, untested: dict[int, bool]
) -> Assessment:
    changes = changes_between(graph, baseline.old)
    damage = damage_since(index, graph, baseline.old, _MOST_LINES)
    if damage.skimmed and not damage.broken:
        # "Nothing breaks" must not rest on a part of the uses.
        damage = damage_since(index, graph, baseline.old)
    damage.broken.extend(each.as_call() for each in broken_requests(index, graph, baseline.old))
    damage.broken.extend(lacking_props(graph, baseline.old))
    damage.broken.extend(users_of_dropped(index, graph, baseline.old))
    leftovers = leftovers_of(graph, baseline.old, damage.broken)
    effects = with_leftovers(effects_of(graph, baseline.old, changes, damage, untested), leftovers)
    reasons = ({".": "the merge base is unknown."} if base.doubt else {}) | baseline.unjudged
    unjudged = [UnjudgedRow(file=path, reason=reason) for path, reason in reasons.items()]
    file_changes, layout_only = _untold(graph, baseline, changes)
    not_code = {c.symbol.file for c in changes if _is_configuration(graph, c.symbol.file)}
    not_code |= {c.symbol.file for c in file_changes}
    return Assessment(
        paths=[well_formed(path) for path in baseline.files],
        changes=changes,
        file_changes=file_changes,
        layout_only=layout_only,
        unjudged=unjudged,
        broken=sorted(
            damage.broken, key=lambda c: (graph.files[c.owner.file].is_test, c.confidence)
        ),
        leftovers=leftovers,
        effects=_with_doubts(effects, len(unjudged), len(not_code - reasons.keys())),
        old=baseline.old,
        notes=[
            *filter(None, [base.doubt]),
            *baseline.notes,
            *effects.notes,
            *skimmed_notes(damage.skimmed),
            *unseen_notes(graph, changes),
        ],
    )


def _is_configuration(graph: Graph, path: str) -> bool:
    """Such a file's keys are compared, but much else in it may have an effect."""
    return path in graph.files and packs()[graph.files[path].language].is_configuration


def _untold(
    graph: Graph, baseline: Baseline, changes: list[Change]
) -> tuple[list[Change], list[str]]:
    told = {symbol.file for change in changes for symbol in (change.old, change.new) if symbol}
    compared = {*baseline.old, *baseline.same} - baseline.unjudged.keys()
    # The index does not hold a secret, and so cannot tell that it is the same.
    compared -= {
        p for p in compared if _is_configuration(graph, p) and HIDDEN_VALUE in graph.files[p].text
    }
    untold = {path: kind for path, kind in baseline.files.items() if path not in told}
    return (
        [_file_change(path, kind) for path, kind in untold.items() if path not in compared],
        [path for path in untold if path in compared],
    )


def _file_change(path: str, kind: FileChange) -> Change:
    path = well_formed(path)
    name = name_of(path)
    file = Symbol(name, "file", name, 1, 0, 1, 1, -1, file=path)
    return Change(kind, None if kind == "added" else file, None if kind == "removed" else file)


def _with_doubts(effects: Effects, unjudged: int, not_code: int) -> Effects:
    """The risk is never low while something could not be judged."""
    if not_code:
        reason = f"the effects of {counted(not_code, 'file')} not read as code are unknown"
        effects = effects._replace(reasons=(*effects.reasons, reason))
    if not unjudged:
        return effects
    reasons = (f"{counted(unjudged, 'change')} could not be judged", *effects.reasons)
    return effects._replace(risk="high" if effects.risk == "high" else "medium", reasons=reasons)
