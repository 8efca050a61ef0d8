"""The tool that says what the present changes disturb."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from codecairn.analysis.affected_tests.commands import commands_of
from codecairn.analysis.affected_tests.reach import TestRow, spread, test_rows
from codecairn.analysis.diff.assessment import UnjudgedRow, assess
from codecairn.analysis.diff.base import Base, find_base
from codecairn.analysis.diff.leftovers import LeftoverRow, leftover_rows
from codecairn.analysis.diff.report import BrokenRow, ChangeRow, broken_rows, change_rows
from codecairn.analysis.entrypoints import EntryRow, entry_rows, reaching
from codecairn.analysis.impact.callers import Level
from codecairn.analysis.rows import symbol_row, trimmed, trimmed_page
from codecairn.base.errors import GitFailed, IndexBuilding, NoProject
from codecairn.base.paging import Limit, Offset
from codecairn.base.results import Result, SymbolRow
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.tools.spec import Arguments, Tool
from codecairn.workspace.questions import Question
from codecairn.workspace.session import Session

Section = Literal[
    "changed",
    "broken",
    "leftovers",
    "tests",
    "test_files",
    "untested",
    "routes",
    "layout_only",
    "unjudged",
]

_LIMIT = 10
#: What gives way, in turn and how far, to keep an answer short.
_FLOORS = (
    ("test_files", 0),
    ("layout_only", 3),
    ("tests", 4),
    ("untested", 3),
    ("routes", 3),
    ("changed", 5),
    ("leftovers", 5),
    ("broken", 5),
    ("unjudged", 3),
    ("tests", 2),
)


class DiffArguments(Arguments, frozen=True, kw_only=True):
    base: Annotated[str, Meta(description="Branch, tag or commit", max_length=500)] = "HEAD"
    saved_only: Annotated[bool, Meta(description="Ignore unsaved editor text")] = False
    section: Section | None = None
    limit: Limit = _LIMIT
    offset: Offset = 0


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
    routes: tuple[EntryRow, ...] = ()
    total_routes: int = 0
    tests: tuple[TestRow, ...]
    total_tests: int = 0
    test_files: tuple[str, ...] = ()
    total_test_files: int = 0
    test_commands: tuple[str, ...]
    untested: tuple[SymbolRow, ...] = ()
    total_untested: int = 0
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


def _diff(session: Session, arguments: DiffArguments) -> Diff:
    workspace = session.workspace()
    index = workspace.index
    base = find_base(workspace.root, arguments.base.strip() or "HEAD")
    with (index.on_disk if arguments.saved_only else index.fresh)(session.progress) as view:
        if not view.complete:
            raise IndexBuilding("A diff needs the whole index", "Ask again in a moment.")
        whole = _answer(Question(workspace, view, ""), base, arguments)
    paged = arguments.section or "changed"
    is_page = arguments.section or arguments.offset or arguments.limit != _LIMIT
    result = trimmed_page(whole, _FLOORS, paged) if is_page else trimmed(whole, _FLOORS)
    end = arguments.offset + len(getattr(result, paged))
    return replace(result, next_offset=end if end < getattr(result, f"total_{paged}") else 0)


def _answer(asked: Question, base: Base, arguments: DiffArguments) -> Diff:
    graph, index = asked.graph, asked.workspace.index
    found = assess(index, graph, base)
    changes, leftovers, effects = found.changes, found.leftovers, found.effects
    tests = effects.selection.tests
    files = list(dict.fromkeys(test.symbol.file for test in tests))
    changed = [*(change for change in changes if not change.implied), *found.file_changes]
    routes = reaching(graph, effects.seeds)
    lists: dict[str, tuple[Sequence[Any], Any]] = {
        "changed": (changed, change_rows),
        "layout_only": (found.layout_only, _as_they_are),
        "unjudged": (found.unjudged, _as_they_are),
        "broken": (found.broken, partial(broken_rows, changes=changes)),
        "leftovers": (leftovers, leftover_rows),
        "tests": (spread(tests), test_rows),
        "test_files": (files, _as_they_are),
        "untested": (effects.untested, lambda _, some: [symbol_row(graph, s) for s in some]),
        "routes": (routes.entries, entry_rows),
    }
    fields: dict[str, Any] = {}
    paged = arguments.section or "changed"
    for name, (items, rows) in lists.items():
        start = arguments.offset if name == paged else 0
        shown = name == paged or not (arguments.section or arguments.offset)
        fields[name] = tuple(rows(graph, items[start : start + arguments.limit])) if shown else ()
        fields[f"total_{name}"] = len(items)
    commands = commands_of(graph, asked.root, index.listing(), effects.selection)
    result = Diff(
        base=base.commit[:12],
        risk=effects.risk,
        risk_reasons=effects.reasons,
        test_commands=commands.lines,
        breaking_leftovers=sum(leftover.breaks for leftover in leftovers),
        memos=(),
        notes=(*commands.notes, *found.notes, *routes.notes),
        **fields,
    )
    result = asked.with_memos(result, [change.symbol for change in changes], found.paths)
    return asked.with_notes(result, sorted(set(found.paths) - {row.file for row in found.unjudged}))


def _as_they_are(_graph: object, rows: Sequence[Any]) -> Sequence[Any]:
    return rows


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="diff_impact",
        toolset="code",
        description=(
            "Use after editing, before a commit: what changed since `base`, calls now "
            "broken, leftover uses of removed names, affected routes, risk, "
            "and the tests to run with ready commands."
        ),
        arguments=DiffArguments,
        result=Diff,
        run=_diff,
        errors=(NoProject, IndexBuilding, GitFailed),
        sections=get_args(Section),
    ),
)
