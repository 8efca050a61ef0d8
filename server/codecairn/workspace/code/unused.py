"""What nothing uses, within a scope."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, get_args

from codecairn.analysis.mentions.rows import unsearched_notes
from codecairn.analysis.unused.report import Report, unused_in
from codecairn.analysis.unused.web import UnusedRow
from codecairn.base.errors import IndexBuilding
from codecairn.base.paging import page
from codecairn.base.paths import folder_of
from codecairn.base.results import Result
from codecairn.base.wording import counted
from codecairn.files.paths import is_within
from codecairn.files.settings import SETTINGS_FILE
from codecairn.workspace.code.question import Question

Section = Literal["unused", "test_only", "routes", "templates"]

#: How many rows each other list has on a first page.
_GLIMPSE = 5
_MOST_NAMED = 3


class Unused(Result, frozen=True, kw_only=True):
    unused: tuple[UnusedRow, ...]
    total_unused: int
    total_sure: int
    test_only: tuple[UnusedRow, ...] = ()
    total_test_only: int = 0
    routes: tuple[UnusedRow, ...] = ()
    total_routes: int = 0
    templates: tuple[UnusedRow, ...] = ()
    total_templates: int = 0


def find_unused(asked: Question, section: Section | None, limit: int, offset: int) -> Unused:
    """Uses are looked for in the whole project, whatever the scope."""
    if not asked.view.complete:
        raise IndexBuilding(
            "The index is not finished, and any file may hold a use", "Ask again in a moment."
        )
    report, paged = unused_in(asked.graph), section or "unused"
    whole = {
        name: [row for row in getattr(report, name) if is_within(row.file, asked.scope)]
        for name in get_args(Section)
    }
    room = 0 if section or offset else _GLIMPSE
    shown = {name: tuple(rows[:room]) for name, rows in whole.items()}
    shown[paged], next_offset = page(whole[paged], limit, offset)
    notes = [*_notes(report, asked.scope), *unsearched_notes(asked.graph)]
    if asked.workspace.index.settings.exclude:
        notes.append(f"What {SETTINGS_FILE} excludes was not searched for uses.")
    result = Unused(
        unused=shown["unused"],
        total_unused=len(whole["unused"]),
        total_sure=sum(row.sure for row in whole["unused"]),
        test_only=shown["test_only"],
        total_test_only=len(whole["test_only"]),
        routes=shown["routes"],
        total_routes=len(whole["routes"]),
        templates=shown["templates"],
        total_templates=len(whole["templates"]),
        next_offset=next_offset,
        notes=tuple(notes),
    )
    return asked.with_notes(result, ())


def _notes(report: Report, scope: str) -> Iterator[str]:
    near = [
        path
        for path in report.libraries
        if is_within(path, scope) or is_within(scope, folder_of(path))
    ]
    if near:
        named = ", ".join(near[:_MOST_NAMED]) + ", …" * (len(near) > _MOST_NAMED)
        yield f"A library's public names count as used: see {named}."
    if reasons := Counter(why for p, why in report.unjudged.items() if is_within(p, scope)):
        parts = (f"{counted(count, 'file')} {why}" for why, count in reasons.most_common())
        yield f"Not judged: {', '.join(parts)}."
