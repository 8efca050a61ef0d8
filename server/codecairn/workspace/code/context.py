"""Where to start on a task: its likely code, and what is known about that code."""

from collections.abc import Iterator

from msgspec.structs import replace

from codecairn.analysis.affected_tests.reach import TestRow
from codecairn.analysis.context.matches import TaskMatch, brief_row, detailed_row
from codecairn.analysis.context.nearby_tests import tests_near
from codecairn.analysis.search.request import MOST_CHARACTERS, Request
from codecairn.analysis.search.words import cut_notes, ranked
from codecairn.base.errors import InvalidArgument
from codecairn.base.paging import page
from codecairn.base.results import Result
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.workspace.code.question import Question

#: So many of the first matches come with their key lines and tests, and with their memos.
_DETAILED, _REMEMBERED = 3, 5


class TaskContext(Result, frozen=True, kw_only=True):
    matches: tuple[TaskMatch, ...]
    tests: tuple[TestRow, ...] = ()
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...]


def find_context(asked: Question, task: str, limit: int, offset: int) -> TaskContext:
    """A later page has only matches."""
    if not task.strip():
        raise InvalidArgument("The task is empty", "Give a sentence, an issue or a stack trace.")
    graph, request = asked.graph, Request(task)
    found = ranked(graph, request, is_task=True)
    hits, next_offset = page(found, limit, offset)
    best = found[:_DETAILED]
    rows = (
        (detailed_row if at < _DETAILED else brief_row)(graph, hit, best)
        for at, hit in enumerate(hits, offset)
    )
    notes = (*_notes(task, is_empty=not found), *cut_notes(graph, is_last_page=False))
    result = TaskContext(
        matches=tuple(rows), memos=(), known_facts=(), next_offset=next_offset, notes=notes
    )
    if not offset:
        result = asked.with_memos(result, [hit.symbol for hit in hits[:_REMEMBERED]])
        briefing = asked.workspace.memory.briefing(asked.view, request.title)
        on_code = {memo.id for memo in result.memos}
        result = replace(
            result,
            tests=tests_near(graph, best[:limit]),
            memos=(*result.memos, *(memo for memo in briefing.memos if memo.id not in on_code)),
            known_facts=tuple(dict.fromkeys((*result.known_facts, *briefing.known_facts))),
            notes=tuple(dict.fromkeys((*result.notes, *briefing.notes))),
        )
    return asked.with_notes(result, (row.file for row in result.matches))


def _notes(task: str, *, is_empty: bool) -> Iterator[str]:
    if is_empty:
        yield "No definition shares a word with the task. Try the words that the code would use."
    if len(task) > MOST_CHARACTERS:
        yield f"Only the task's first and last {MOST_CHARACTERS // 2:,} characters were read."
