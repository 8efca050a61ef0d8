"""The memory tools."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import asdict, replace

from codecairn.analysis.history.commits import CommitRow
from codecairn.base.errors import (
    IndexBuilding,
    InvalidFile,
    NoProject,
    NotFound,
    OutsideProject,
    StorageFailed,
)
from codecairn.base.paging import Offset
from codecairn.memory import values as memos
from codecairn.memory.recall import keywords_of
from codecairn.memory.revising import Action, Change
from codecairn.memory.writing import Label, Language, MemoItem, Prose
from codecairn.tools.spec import ZERO_IS_DEFAULT, Arguments, Tool
from codecairn.workspace.code.history import find_commits
from codecairn.workspace.session import Session

_COMMITS_BESIDE_MEMOS = 3


class MemoArguments(Arguments, frozen=True, kw_only=True):
    items: Annotated[list[MemoItem], Meta(max_length=10_000)]
    lang: Language | None = None
    fact_observations: Annotated[
        tuple[Label, ...], Meta(description="Candidates for known-facts.md", max_length=100)
    ] = ()


class RecallArguments(Arguments, frozen=True, kw_only=True):
    keywords: Annotated[str, Meta(description="Empty lists the newest", max_length=4000)] = ""
    category: Label = ""
    limit: Annotated[int, Meta(ge=1, le=100, extra=ZERO_IS_DEFAULT)] = 20
    offset: Offset = 0
    section: Literal["memos", "commits"] | None = None


class Recalled(memos.Recalled, frozen=True, kw_only=True):
    commits: tuple[CommitRow, ...] = ()
    total_commits: int = 0


class ReviseArguments(Arguments, frozen=True, kw_only=True):
    memo_id: Label
    action: Action
    content: Prose = ""
    category: Label = ""
    entity: Label = ""
    act: Label = ""
    path: Annotated[str, Meta(description="Relative file path", max_length=1000)] = ""
    reason: Label = ""


class FactArguments(Arguments, frozen=True, kw_only=True):
    text: Annotated[str, Meta(description="One sentence", max_length=1000)]
    status: memos.FactStatus = "active"
    type: Annotated[str, Meta(description="rule, pitfall or other", max_length=100)] = ""
    scope: Annotated[
        str, Meta(description="project, path:RELATIVE or symbol:NAME", max_length=1000)
    ] = ""


class TimelineArguments(Arguments, frozen=True, kw_only=True):
    open_browser: bool = True


def _memo(session: Session, arguments: MemoArguments) -> memos.Stored:
    observations = arguments.fact_observations
    return session.workspace().memory.add(
        arguments.items, arguments.lang, observations, session.progress
    )


def _recall(session: Session, arguments: RecallArguments) -> Recalled:
    workspace, keywords = session.workspace(), arguments.keywords
    limit, offset = arguments.limit, arguments.offset
    if arguments.section == "commits":
        found = find_commits(workspace, keywords_of(keywords), limit, offset)
        next_offset = offset + limit if offset + limit < found.total else 0
        result = Recalled(known_facts=(), memos=(), total=0, next_offset=next_offset)
    else:
        recalled = workspace.memory.recall(
            keywords, arguments.category, limit, offset, session.progress
        )
        result = Recalled(**asdict(recalled))
        if arguments.section or arguments.category or offset:
            return result
        found = find_commits(workspace, keywords_of(keywords), min(limit, _COMMITS_BESIDE_MEMOS), 0)
    notes = (*result.notes, *found.notes)
    return replace(result, commits=found.rows, total_commits=found.total, notes=notes)


def _revise(session: Session, arguments: ReviseArguments) -> memos.Revised:
    change = Change(*(getattr(arguments, name) for name in Change._fields))
    return session.workspace().memory.revise(
        arguments.memo_id, arguments.action, change, session.progress
    )


def _set_fact(session: Session, arguments: FactArguments) -> memos.KnownFactSet:
    return session.workspace().memory.set_known_fact(
        arguments.text, arguments.status, arguments.type, arguments.scope, session.progress
    )


def _timeline(session: Session, arguments: TimelineArguments) -> memos.TimelineWritten:
    return session.workspace().memory.timeline(arguments.open_browser, session.progress)


_ERRORS = (NoProject, InvalidFile, StorageFailed)

TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="memo",
        toolset="memory",
        description="After a change, decision or pitfall, record why. entity and path attach a "
        "memo to code; it follows renames and is shown with that code. Writes the "
        "memory.",
        arguments=MemoArguments,
        result=memos.Stored,
        run=_memo,
        errors=(*_ERRORS, OutsideProject),
        sections=("anchors", "known_facts"),
        read_only=False,
        idempotent=False,
    ),
    Tool(
        name="system_recall",
        toolset="memory",
        description="Search memos, known facts and commit messages when a problem seems "
        "familiar. Any keyword may match. A memo's state says whether its code has changed.",
        arguments=RecallArguments,
        result=Recalled,
        run=_recall,
        errors=_ERRORS,
        sections=("memos", "known_facts", "commits"),
    ),
    Tool(
        name="revise_memo",
        toolset="memory",
        description="When a memo is wrong or its code changed: correct its fields, confirm it, "
        "supersede it with new content, or retract it. Writes a new version. "
        "erase deletes all versions for good.",
        arguments=ReviseArguments,
        result=memos.Revised,
        run=_revise,
        errors=(*_ERRORS, NotFound, IndexBuilding),
        sections=("history",),
        read_only=False,
        destructive=True,
        idempotent=False,
    ),
    Tool(
        name="set_known_fact",
        toolset="memory",
        description="Add a lasting rule or lesson, or promote or reject the row with this text. "
        "Active facts are shown with the code in their scope. Writes known-facts.md.",
        arguments=FactArguments,
        result=memos.KnownFactSet,
        run=_set_fact,
        errors=(*_ERRORS, OutsideProject),
        read_only=False,
    ),
    Tool(
        name="open_timeline",
        toolset="memory",
        description="Show the user the memos by day beside git commits. Writes "
        "project_timeline.html at the root, and opens a browser if there is one.",
        arguments=TimelineArguments,
        result=memos.TimelineWritten,
        run=_timeline,
        errors=_ERRORS,
        read_only=False,
    ),
)
