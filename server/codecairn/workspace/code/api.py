"""The questions that can be asked about a project's code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from codecairn.analysis.diff.base import find_base
from codecairn.analysis.flow.trace import Options
from codecairn.analysis.impact.report import Direction
from codecairn.analysis.impact.report import Section as ImpactSection
from codecairn.analysis.search.query import SearchType
from codecairn.base.status import Progress, no_progress
from codecairn.files.journal import recover
from codecairn.knowledge.knowledge_base import KnowledgeBase
from codecairn.workspace.code.context import TaskContext, find_context
from codecairn.workspace.code.definition import ImpactResult, ReadResult, find_impact, read_source
from codecairn.workspace.code.diff import Diff, assess_diff
from codecairn.workspace.code.diff import Section as DiffSection
from codecairn.workspace.code.flow import FlowResult, trace_flow
from codecairn.workspace.code.history import History, find_history, subject_of
from codecairn.workspace.code.map import ProjectMap, map_folders, map_symbols
from codecairn.workspace.code.map import Section as MapSection
from codecairn.workspace.code.question import Question, checked_scope
from codecairn.workspace.code.rename import (
    Renaming,
    as_applied,
    carry_memos,
    describe,
    plan_for,
    write_plan,
)
from codecairn.workspace.code.rename import Section as RenameSection
from codecairn.workspace.code.search import SearchResult, search_code
from codecairn.workspace.code.unused import Section as UnusedSection
from codecairn.workspace.code.unused import Unused, find_unused
from codecairn.workspace.workspace import Workspace

T = TypeVar("T")


class Code:
    """During a first index, a question waits `patience` seconds, or with None to the end."""

    def __init__(
        self, workspace: Workspace, progress: Progress = no_progress, patience: float | None = None
    ) -> None:
        self._workspace = workspace
        self._progress = progress
        self._patience = patience

    def context(self, task: str, limit: int = 10, offset: int = 0) -> TaskContext:
        return self._ask(lambda asked: find_context(asked, task, limit, offset))

    def search(
        self,
        query: str,
        scope: str = "",
        search_type: SearchType = "any",
        limit: int = 10,
        offset: int = 0,
    ) -> SearchResult:
        return self._ask(lambda asked: search_code(asked, query, search_type, limit, offset), scope)

    def read(
        self, symbol_name: str, full: bool = False, limit: int = 30, offset: int = 0
    ) -> ReadResult:
        return self._ask(lambda asked: read_source(asked, symbol_name, full, limit, offset))

    def impact(
        self,
        symbol_name: str,
        direction: Direction = "backward",
        section: ImpactSection | None = None,
        limit: int = 10,
        offset: int = 0,
    ) -> ImpactResult:
        return self._ask(
            lambda asked: find_impact(asked, symbol_name, direction, section, limit, offset)
        )

    def flow(self, symbol_name: str, options: Options, to: str = "", scope: str = "") -> FlowResult:
        return self._ask(lambda asked: trace_flow(asked, symbol_name, to, options), scope)

    def map(
        self,
        scope: str = "",
        section: MapSection | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> ProjectMap:
        return self._ask(lambda asked: map_symbols(asked, section, limit, offset), scope)

    def folders(self, scope: str = "", limit: int | None = None, offset: int = 0) -> ProjectMap:
        """Needs no finished index."""
        return map_folders(self._workspace, checked_scope(self._workspace, scope), limit, offset)

    def diff(
        self,
        base: str = "HEAD",
        saved_only: bool = False,
        section: DiffSection | None = None,
        limit: int = 10,
        offset: int = 0,
        knowledge: KnowledgeBase | None = None,
    ) -> Diff:
        """With `knowledge`, it also names other repos' requests for the routes that changed."""
        found = find_base(self._workspace.root, base.strip() or "HEAD")

        def assess(asked: Question) -> Diff:
            return assess_diff(asked, found, section, limit, offset, knowledge)

        if not saved_only:
            return self._ask(assess)
        with self.saved_question() as asked:
            return assess(asked)

    def history(self, symbol_name: str, limit: int = 10, offset: int = 0) -> History:
        with self.question() as asked:
            subject = subject_of(asked, symbol_name)
        is_patient = self._patience is None
        return find_history(self._workspace, subject, limit, offset, is_patient=is_patient)

    def rename(
        self,
        symbol_name: str,
        new_name: str,
        apply: bool = False,
        section: RenameSection | None = None,
        limit: int = 20,
        offset: int = 0,
    ) -> Renaming:
        recover(self._workspace.root)
        with self.question() as asked:
            plan = plan_for(asked, symbol_name, new_name)
            result = describe(asked, plan, section, limit, offset)
            if not apply:
                return result
            anchors = write_plan(asked, plan)
        if anchors:
            with self.question() as asked:
                carry_memos(asked, plan, anchors)
        return as_applied(result)

    def unused(
        self,
        scope: str = "",
        section: UnusedSection | None = None,
        limit: int = 20,
        offset: int = 0,
    ) -> Unused:
        return self._ask(lambda asked: find_unused(asked, section, limit, offset), scope)

    @contextmanager
    def question(self, scope: str = "") -> Iterator[Question]:
        """The index with every finished write and all unsaved text in it, held still."""
        scope = checked_scope(self._workspace, scope)
        with self._workspace.index.fresh(self._progress, scope, self._patience) as view:
            yield Question(self._workspace, view, scope)

    @contextmanager
    def saved_question(self) -> Iterator[Question]:
        """The whole index as the disk alone gives it."""
        with self._workspace.index.on_disk(self._progress) as view:
            yield Question(self._workspace, view, "")

    def _ask(self, answer: Callable[[Question], T], scope: str = "") -> T:
        """For a question that changes nothing. It gives way to an editor's, and may begin again."""
        workspace, scope = self._workspace, checked_scope(self._workspace, scope)
        return workspace.index.ask(
            lambda view: answer(Question(workspace, view, scope)),
            self._progress,
            scope,
            self._patience,
        )
