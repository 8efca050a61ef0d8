"""The commits behind a definition, and those whose messages have some words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from codecairn.analysis.history.commits import (
    MOST_SEARCHED,
    CommitRow,
    changed_together,
    commit_row,
    search_messages,
)
from codecairn.analysis.history.tracing import Trace, trace
from codecairn.analysis.history.versions import Version
from codecairn.analysis.rows import symbol_row
from codecairn.base.errors import GitFailed
from codecairn.base.paging import page
from codecairn.base.results import Result, Row, SymbolRow
from codecairn.base.wording import counted
from codecairn.facts.files import File
from codecairn.facts.symbols import Symbol
from codecairn.files.git import commit_of, is_shallow, shallow_edge
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.workspace.code.question import Question
from codecairn.workspace.workspace import Workspace

_SHALLOW = "This clone is shallow, so older commits are missing: run `git fetch --unshallow`."
_MOST_COMPANIONS = 5
_KEPT_TRACES = 32
#: The time for a search: so much for each commit that is asked for, and no less than for ten.
_SECONDS_A_COMMIT = 0.15
#: Nobody waits for a hover's search, and a shell command can be interrupted.
_HOVER_SECONDS, _SHELL_SECONDS = 5, 60


class CompanionRow(Row, frozen=True, kw_only=True):
    """A file that changed in `together` of the definition's `of` latest commits."""

    file: str
    together: int
    of: int


class History(Result, frozen=True, kw_only=True):
    symbol: SymbolRow
    commits: tuple[CommitRow, ...]
    #: Files that usually change with it, though no link joins them.
    changes_with: tuple[CompanionRow, ...] = ()
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


class Subject(NamedTuple):
    """What a history needs of the index, which is let go before git is asked."""

    file: File
    symbol: Symbol
    linked: set[str]
    answer: History


class FoundCommits(NamedTuple):
    rows: tuple[CommitRow, ...] = ()
    total: int = 0
    notes: tuple[str, ...] = ()


def subject_of(asked: Question, name: str) -> Subject:
    graph, symbol = asked.graph, asked.symbol(name)
    file = graph.files[symbol.file]
    lines = range(symbol.start_line, symbol.end_line + 1)
    inside = [s for s in file.symbols if s is symbol or (s.index and s.line in lines)]
    ends = {edge.source for each in inside for edge in graph.incoming(each)}
    ends |= {edge.target for edge in file.resolution.edges if edge.line in lines}
    answer = History(symbol=symbol_row(graph, symbol), commits=(), memos=())
    answer = asked.with_notes(asked.with_memos(answer, [symbol]), [symbol.file])
    return Subject(file, symbol, {graph.symbol(end).file for end in ends}, answer)


def find_history(
    workspace: Workspace, subject: Subject, limit: int, offset: int, *, is_patient: bool
) -> History:
    seconds = _SHELL_SECONDS if is_patient else _SECONDS_A_COMMIT * max(offset + limit, 10)
    found = _trace(workspace, subject.file, subject.symbol, offset + limit + 1, seconds)
    shown, next_offset = page(found.revisions, limit, offset)
    companions = () if offset else _companions(workspace, found, subject.linked)
    more = len(companions[_MOST_COMPANIONS:])
    left_out = [f"changes_with leaves out {counted(more, 'file')}."] if more else []
    return replace(
        subject.answer,
        commits=tuple(commit_row(*revision) for revision in shown),
        changes_with=companions[:_MOST_COMPANIONS],
        next_offset=next_offset,
        notes=(*subject.answer.notes, *_notes(workspace, found), *left_out),
    )


def last_change(workspace: Workspace, file: File, symbol: Symbol) -> CommitRow | None:
    """The newest commit that did more than move or reformat a definition."""
    try:
        revisions = _trace(workspace, file, symbol, 1, _HOVER_SECONDS).revisions
        if revisions and revisions[0].change.startswith("moved"):
            revisions = _trace(workspace, file, symbol, 4, _HOVER_SECONDS).revisions
    except GitFailed:
        return None
    return next((commit_row(*r) for r in revisions if not r.change.startswith("moved")), None)


def find_commits(
    workspace: Workspace, keywords: Sequence[str], limit: int, offset: int
) -> FoundCommits:
    if not keywords or not (head := commit_of(workspace.root, "HEAD")):
        return FoundCommits()
    try:
        commits, is_whole = search_messages(workspace.root, head, keywords)
    except GitFailed as error:
        return FoundCommits(notes=(f"Commits were not searched: {error.what}.",))
    notes = [] if is_whole else [f"Only the newest {MOST_SEARCHED:,} commits were searched."]
    notes += [_SHALLOW] if is_shallow(workspace.root) else []
    rows = tuple(map(commit_row, commits[offset : offset + limit]))
    return FoundCommits(rows, len(commits), tuple(notes))


class _Traces:
    """Those that were lately asked for, until HEAD, the clone's depth or the file changes."""

    def __init__(self, workspace: Workspace) -> None:
        def make(
            head: str, edge: bytes, file: File, symbol: Symbol, count: int, seconds: float
        ) -> Trace:
            present = Version(file, symbol)
            return trace(workspace.root, head, present, workspace.index.parse, count, seconds)

        self.of = lru_cache(_KEPT_TRACES)(make)


def _trace(workspace: Workspace, file: File, symbol: Symbol, count: int, seconds: float) -> Trace:
    if not (head := commit_of(workspace.root, "HEAD")):
        raise GitFailed("This project has no git history", "Make a first commit, then ask again.")
    traces = workspace.part(_Traces)
    return traces.of(head, shallow_edge(workspace.root), file, symbol, count, seconds)


def _companions(workspace: Workspace, found: Trace, linked: set[str]) -> tuple[CompanionRow, ...]:
    commits = [revision.commit for revision in found.revisions]
    counts = changed_together(workspace.root, commits) if len(commits) > 1 else {}
    usual = [
        CompanionRow(file=path, together=count, of=len(commits))
        for path, count in counts.items()
        if count >= max(2, len(commits) / 3)
        and path not in linked | found.paths
        and (workspace.root / path).exists()
    ]
    return tuple(sorted(usual, key=lambda row: (-row.together, row.file)))


def _notes(workspace: Workspace, found: Trace) -> Iterator[str]:
    if found.is_cut:
        where = f"at {at.id[:12]} ({at.date})" if (at := found.reached) else "before any commit"
        yield f"The search stopped {where}. A larger limit gives it more time."
    elif found.obstacle:
        yield f"Older commits could not be read: {found.obstacle}."
    elif not found.revisions:
        yield "No commit has it under this name and path yet."
    if is_shallow(workspace.root):
        yield _SHALLOW
