"""What the present changes disturb."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, Literal, get_args

from codecairn.analysis.affected_tests.commands import commands_of
from codecairn.analysis.affected_tests.reach import TestRow, test_rows
from codecairn.analysis.diff.assessment import UnjudgedRow, assess
from codecairn.analysis.diff.base import Base
from codecairn.analysis.diff.changes import Change
from codecairn.analysis.diff.leftovers import LeftoverRow, leftover_rows
from codecairn.analysis.diff.report import BrokenRow, ChangeRow, broken_rows, change_rows
from codecairn.analysis.diff.routes import route_changes
from codecairn.analysis.entrypoints import EntryRow, entry_rows, reaching
from codecairn.analysis.impact.callers import Level
from codecairn.analysis.rows import symbol_row
from codecairn.base.errors import IndexBuilding
from codecairn.base.results import Result, SymbolRow
from codecairn.knowledge.callers import NO_CALLERS, CallerRow, callers_of
from codecairn.knowledge.knowledge_base import KnowledgeBase
from codecairn.memory.values import KnownFact, MemoBrief, MemoRow
from codecairn.workspace.code.question import Question

Section = Literal[
    "changed",
    "broken",
    "leftovers",
    "elsewhere",
    "tests",
    "test_files",
    "untested",
    "routes",
    "layout_only",
    "unjudged",
    "stale_memos",
]
_OF_TESTS = ("tests", "test_files")


class Diff(Result, frozen=True, kw_only=True):
    base: str
    risk: Level
    risk_reasons: tuple[str, ...] = ()
    changed: tuple[ChangeRow, ...]
    total_changed: int = 0
    #: Changed files in which only layout and comments differ.
    layout_only: tuple[str, ...] = ()
    total_layout_only: int = 0
    unjudged: tuple[UnjudgedRow, ...] = ()
    total_unjudged: int = 0
    broken: tuple[BrokenRow, ...]
    total_broken: int = 0
    leftovers: tuple[LeftoverRow, ...]
    total_leftovers: int = 0
    #: Those in code, templates and configuration, which come first.
    breaking_leftovers: int = 0
    #: Other repos' requests for the routes that are gone or changed, from the knowledge base.
    elsewhere: tuple[CallerRow, ...] = ()
    total_elsewhere: int = 0
    routes: tuple[EntryRow, ...] = ()
    total_routes: int = 0
    tests: tuple[TestRow, ...]
    total_tests: int = 0
    test_files: tuple[str, ...] = ()
    total_test_files: int = 0
    #: The search for tests stopped early, so those two totals are lower bounds.
    has_more_tests: bool = False
    test_commands: tuple[str, ...]
    untested: tuple[SymbolRow, ...] = ()
    total_untested: int = 0
    #: Memos that no longer fit the changed code. Only their own section lists them.
    stale_memos: tuple[MemoRow, ...] = ()
    total_stale_memos: int = 0
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


def assess_diff(
    asked: Question,
    base: Base,
    section: Section | None,
    limit: int,
    offset: int,
    knowledge: KnowledgeBase | None,
) -> Diff:
    if not asked.view.complete:
        raise IndexBuilding("A diff needs the whole index", "Ask again in a moment.")
    graph, index = asked.graph, asked.workspace.index
    found = assess(index, graph, base)
    changes, leftovers, effects = found.changes, found.leftovers, found.effects
    tests = effects.tests.all(graph) if section in _OF_TESTS else effects.tests.nearest
    changed = [*(change for change in changes if not change.implied), *found.file_changes]
    routes = reaching(graph, effects.seeds)
    others = NO_CALLERS
    if knowledge and knowledge.settings.has_sources:
        others = callers_of(knowledge, route_changes(index, graph, found.old, changes))
    lists: dict[str, tuple[Sequence[Any], Any]] = {
        "changed": (changed, change_rows),
        "layout_only": (found.layout_only, _as_they_are),
        "unjudged": (found.unjudged, _as_they_are),
        "broken": (found.broken, partial(broken_rows, changes=changes)),
        "leftovers": (leftovers, leftover_rows),
        "elsewhere": (others.rows, _as_they_are),
        "tests": (tests.tests, test_rows),
        "test_files": (tests.files, _as_they_are),
        "untested": (effects.untested, lambda _, some: [symbol_row(graph, s) for s in some]),
        "routes": (routes.entries, entry_rows),
        "stale_memos": (_stale_memos(asked, changes, found.paths), _as_they_are),
    }
    fields: dict[str, Any] = {}
    paged = section or "changed"
    for name, (items, rows) in lists.items():
        start = offset if name == paged else 0
        shown = name == paged or not (section or offset or name == "stale_memos")
        fields[name] = tuple(rows(graph, items[start : start + limit])) if shown else ()
        fields[f"total_{name}"] = len(items)
    commands = commands_of(graph, asked.root, index.listing(), effects.tests.selection)
    result = Diff(
        base=base.commit[:12],
        risk=max(effects.risk, others.risk, key=get_args(Level).index),
        risk_reasons=(*others.reasons, *effects.reasons),
        has_more_tests=tests.is_partial,
        test_commands=commands.lines,
        breaking_leftovers=sum(leftover.breaks for leftover in leftovers),
        memos=(),
        next_offset=offset + limit if offset + limit < fields[f"total_{paged}"] else 0,
        notes=(*commands.notes, *tests.notes, *found.notes, *routes.notes, *others.notes),
        **fields,
    )
    result = asked.with_memos(result, [change.symbol for change in changes], found.paths)
    return asked.with_notes(result, sorted(set(found.paths) - {row.file for row in found.unjudged}))


def _stale_memos(asked: Question, changes: Sequence[Change], paths: Iterable[str]) -> list[MemoRow]:
    """Not those that only share a file with a change, and were stale before it."""
    changed = {(change.symbol.file, change.symbol.qualified) for change in changes}
    around = {(file, owner) for file, name in changed for owner in _owners(name)}
    return [
        memo
        for path in sorted(paths)
        for memo in asked.workspace.memory.in_file(asked.view, path)
        if memo.state in ("changed", "gone")
        and (
            not memo.symbol
            or (memo.file, memo.symbol) in around
            or any((memo.file, owner) in changed for owner in _owners(memo.symbol))
        )
    ]


def _owners(qualified: str) -> Iterable[str]:
    """`A`, `A.b` and `A.b.c`."""
    return accumulate(qualified.split("."), lambda owner, name: f"{owner}.{name}")


def _as_they_are(_graph: object, rows: Sequence[Any]) -> Sequence[Any]:
    return rows
