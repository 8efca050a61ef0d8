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
from codecairn.analysis.history.tracing import Trace, Tracer
from codecairn.analysis.history.versions import Version
from codecairn.analysis.rows import symbol_row
from codecairn.base.errors import GitFailed
from codecairn.base.paging import page
from codecairn.base.results import Result, Row, SymbolRow
from codecairn.facts.files import File
from codecairn.facts.symbols import Symbol
from codecairn.files.git import commit_of, is_shallow
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.workspace.code.question import Question
from codecairn.workspace.workspace import Workspace

_SHALLOW = "This clone is shallow, so older commits are missing: run `git fetch --unshallow`."
_MOST_COMPANIONS = 5
_KEPT_TRACERS = 32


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


def find_history(workspace: Workspace, subject: Subject, limit: int, offset: int) -> History:
    trace = _trace(workspace, subject.file, subject.symbol, offset + limit + 1)
    shown, next_offset = page(trace.revisions, limit, offset)
    return replace(
        subject.answer,
        commits=tuple(commit_row(*revision) for revision in shown),
        changes_with=() if offset else _companions(workspace, trace, subject.linked),
        next_offset=next_offset,
        notes=(*subject.answer.notes, *_notes(workspace, trace)),
    )


def last_change(workspace: Workspace, file: File, symbol: Symbol) -> CommitRow | None:
    """The newest commit that did more than move or reformat a definition."""
    try:
        revisions = _trace(workspace, file, symbol, 1).revisions
        if revisions and revisions[0].change.startswith("moved"):
            revisions = _trace(workspace, file, symbol, 4).revisions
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


class _Tracers:
    """One for each definition that was lately asked about, until HEAD or its file changes."""

    def __init__(self, workspace: Workspace) -> None:
        def make(head: str, is_shallow: bool, file: File, symbol: Symbol) -> Tracer:
            return Tracer(workspace.root, head, Version(file, symbol), workspace.index.parse)

        self.of = lru_cache(_KEPT_TRACERS)(make)


def _trace(workspace: Workspace, file: File, symbol: Symbol, count: int) -> Trace:
    if not (head := commit_of(workspace.root, "HEAD")):
        raise GitFailed("This project has no git history", "Make a first commit, then ask again.")
    tracers = workspace.part(_Tracers)
    return tracers.of(head, is_shallow(workspace.root), file, symbol).trace(count)


def _companions(workspace: Workspace, trace: Trace, linked: set[str]) -> tuple[CompanionRow, ...]:
    commits = [revision.commit for revision in trace.revisions]
    counts = changed_together(workspace.root, commits) if len(commits) > 1 else {}
    usual = [
        CompanionRow(file=path, together=count, of=len(commits))
        for path, count in counts.items()
        if count >= max(2, len(commits) / 3)
        and path not in linked | trace.paths
        and (workspace.root / path).exists()
    ]
    return tuple(sorted(usual, key=lambda row: (-row.together, row.file))[:_MOST_COMPANIONS])


def _notes(workspace: Workspace, trace: Trace) -> Iterator[str]:
    if stop := trace.stopped_at:
        yield f"The search stopped at {stop.id[:12]} ({stop.date}). A larger limit goes further."
    elif trace.obstacle:
        yield f"Older commits could not be read: {trace.obstacle}."
    elif not trace.revisions:
        yield "No commit has it under this name and path yet."
    if is_shallow(workspace.root):
        yield _SHALLOW
