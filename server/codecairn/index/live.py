"""A project's index as its users see it: started once, and fresh for every question."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from codecairn.base.cancellation import give_way, stop_if_cancelled
from codecairn.base.database import Damaged
from codecairn.base.errors import CodecairnError, IndexBuilding, for_reader
from codecairn.base.status import IndexState, Progress, no_progress
from codecairn.facts.files import File
from codecairn.files.paths import is_within
from codecairn.files.settings import Settings
from codecairn.files.text import unix_lines, well_formed
from codecairn.files.tree import Tree
from codecairn.files.watch.stamps import Stamp
from codecairn.index import coverage
from codecairn.index.buffers import Buffers
from codecairn.index.contents import Contents
from codecairn.index.graph import Graph
from codecairn.index.saved.saving import open_store
from codecairn.index.saved.shelf import FactsLost
from codecairn.index.supposition import Supposition
from codecairn.index.upkeep import Upkeep
from codecairn.index.urgency import Overtaken, UrgentQuestions
from codecairn.index.view import Report, View
from codecairn.index.workers.worker import request_for
from codecairn.languages.registry import language_of
from codecairn.resolve.lookup import RECURSION_LIMIT

T = TypeVar("T")

PATIENCE_SECONDS = 20.0

_HEARTBEAT_SECONDS = 0.25
_LOCK_WAIT_SECONDS = 0.05
_HURRIED_SECONDS = 2.0
#: A question that has had to begin again this often no longer gives way, so that it ends.
_MOST_RESTARTS = 3


class Index:
    """Thread-safe. Creating one is instant; a background thread builds, follows and saves it."""

    def __init__(self, root: Path) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        self.root = root
        self._tree = Tree(root)
        self._buffers = Buffers(root)
        self._questions = self._paused = 0
        self._urgent = UrgentQuestions()
        self._upkeep = Upkeep(self._tree, self._buffers, open_store(root), self._is_in_use)
        self._lock = self._upkeep.lock

    @property
    def state(self) -> IndexState:
        return self._upkeep.state

    @property
    def settings(self) -> Settings:
        return self._tree.settings

    @property
    def work(self) -> tuple[int, int]:
        """How many files this object has parsed, and how many times it has resolved one."""
        return self._upkeep.reader.parses, self._contents.table.resolutions

    def start(self) -> None:
        self._upkeep.start()

    def rebuild(self) -> None:
        """Build again from nothing. Returns at once."""
        self._upkeep.rebuild()

    def wait(self, progress: Progress = no_progress) -> None:
        """Until the index is whole, up to date and saved."""
        with self.fresh(progress, patience=None):
            pass
        try:
            self._upkeep.save()
        except Damaged:
            self._upkeep.save()
        except FactsLost:
            self.wait(progress)

    @contextmanager
    def fresh(
        self,
        progress: Progress = no_progress,
        scope: str = "",
        patience: float | None = PATIENCE_SECONDS,
        *,
        is_urgent: bool = False,
    ) -> Iterator[View]:
        """The graph with every finished write and every buffer in it, held still for a question."""
        for may_retry in (True, False):
            if not self._is_held():
                self._await(progress, scope, patience)
            with self._urgent.one() if is_urgent else nullcontext(), self._lock:
                try:
                    complete = self._prepare(scope, patience)
                except FactsLost:
                    if may_retry and not self._questions:
                        continue
                    raise
                self._questions += 1
                try:
                    yield View(self._contents.table.graph, self._notes(complete), complete)
                    self._upkeep.check_shelf()
                    return
                finally:
                    self._questions -= 1
                    self._upkeep.make_room()

    def ask(
        self,
        answer: Callable[[View], T],
        progress: Progress = no_progress,
        scope: str = "",
        patience: float | None = PATIENCE_SECONDS,
    ) -> T:
        """As `fresh`, but it gives way to urgent questions at each `checkpoint`.

        If the graph changes meanwhile, `answer` is called again from its start.
        """
        for _ in range(_MOST_RESTARTS):
            with suppress(Overtaken), self.fresh(progress, scope, patience) as view:
                token = give_way.set(partial(self._give_way, view))
                try:
                    return answer(view)
                finally:
                    give_way.reset(token)
        with self.fresh(progress, scope, patience) as view:
            return answer(view)

    @contextmanager
    def on_disk(self, progress: Progress = no_progress) -> Iterator[View]:
        """The whole graph, with no unsaved text and no last good forms."""
        with self.fresh(progress, patience=None) as view, self._contents.without_overlays():
            yield view

    @contextmanager
    def supposing(self, files: Mapping[str, File | None]) -> Iterator[Graph]:
        """Inside a question: the graph if these stood at their paths, or with None were absent."""
        with self._lock, self._contents.table.swapped(files):
            yield self._contents.table.graph

    @contextmanager
    def supposition(self) -> Iterator[Supposition]:
        """Inside a question: a quicker way to ask what a few sites would link to."""
        with self._lock, self._contents.table.supposition() as supposition:
            yield supposition

    def parse(self, path: str, text: str) -> File | None:
        return self.parse_all({path: text}).get(path)

    def parse_all(self, texts: Mapping[str, str]) -> dict[str, File]:
        """The facts of any texts, unresolved. A path with no language is left out."""
        requests = {
            path: request_for(path, language, well_formed(unix_lines(text)))
            for path, text in texts.items()
            if (language := language_of(path, text, self.settings.extensions))
        }
        found = self._upkeep.reader.facts(requests, {})
        return {path: file for path, file in found if isinstance(file, File)}

    def would_take(self, path: str) -> bool:
        """Whether no file is at a path, and no rule would leave one out."""
        return self._tree.is_vacant(path)

    def original(self, path: str) -> File | None:
        """A file as this object first indexed it."""
        if path not in self._contents.originals:
            return self._contents.table.graph.files.get(path)
        packed = self._contents.originals[path]
        return File(path, packed) if packed else None

    def edited_paths(self) -> list[str]:
        """The files that have changed, on disk or in an editor, since they were first indexed."""
        return list(self._contents.originals)

    def set_buffer(self, editor: str, path: str, text: str) -> None:
        self._buffers.put(editor, path, text)
        self._tree.wake()

    def save_buffer(self, editor: str, path: str) -> None:
        self._buffers.note_saved(editor, path)
        self.touch([path])

    def close_buffer(self, editor: str, path: str) -> None:
        self._buffers.put(editor, path, None)
        self._tree.wake()

    def drop_editor(self, editor: str) -> None:
        for path in self._buffers.paths(editor):
            self.close_buffer(editor, path)

    def unsaved_paths(self) -> list[str]:
        return list(self._contents.overlays.unsaved)

    def touch(self, paths: Iterable[str]) -> None:
        """Look again at files or folders that an editor says have changed."""
        if self._upkeep.has_started:
            self._tree.touch(paths)

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Hear, on any thread, that the state or the graph has changed."""
        self._upkeep.announcer.listeners.append(listener)

    def ask_when_quiet(self, answer: Callable[[View], object]) -> None:
        """Once, on the background thread, so that what it works out is there for later ones."""
        self._upkeep.chores.append(partial(self.ask, answer, patience=0))

    def listing(self) -> dict[str, Stamp]:
        """Every file, of any type, that the rules let in. It needs no finished index."""
        self.start()
        self._upkeep.scanned.wait()
        self._refresh_if_free()
        return dict(self._tree.files)

    def report(self) -> Report:
        """Waits for no other work."""
        graph = self._contents.table.graph
        return Report(
            files=len(graph.files),
            symbols=graph.symbol_count,
            skipped=coverage.skipped(self._tree, self._contents),
            partial=coverage.partly_parsed(self._contents),
            db_sizes=self._upkeep.store.sizes(),
            watching=self._tree.method,
            notes=tuple(filter(None, (*self._notes(True), self._upkeep.save_problem))),
        )

    def explain(self, path: str) -> str:
        """Why a file or folder is, or is not, in the index."""
        self.listing()
        return coverage.explain(self._tree, self._contents, path)

    def close(self) -> None:
        self._upkeep.close()

    @property
    def _contents(self) -> Contents:
        return self._upkeep.contents

    def _is_in_use(self) -> bool:
        return bool(self._questions or self._paused)

    def _prepare(self, scope: str, patience: float | None) -> bool:
        """Get the graph ready for a question. Returns whether it is whole."""
        complete = self._contents.is_whole
        if not self._questions:
            stop_if_cancelled()
            if complete:
                self._upkeep.refresh()
            else:
                self._make_do(scope, patience)
        return complete

    def _give_way(self, view: View) -> None:
        """Nobody else may see a supposed graph, and an unfinished one would change at once."""
        contents, graph = self._contents, view.graph
        if not self._urgent or self._questions > 1 or contents.table.swaps or not view.complete:
            return
        version = graph.version, graph.texts.version
        self._questions, self._paused = 0, self._paused + 1
        self._lock.release()
        try:
            self._urgent.wait()
        finally:
            self._lock.acquire()
            self._questions, self._paused = 1, self._paused - 1
        is_kept = self._contents is contents and contents.is_whole
        if not is_kept or (graph.version, graph.texts.version) != version:
            raise Overtaken

    def _is_held(self) -> bool:
        """Whether this thread is already inside a question."""
        if not self._questions or not self._lock.acquire(blocking=False):
            return False
        held = self._questions > 0
        self._lock.release()
        return held

    def _await(self, progress: Progress, scope: str, patience: float | None) -> None:
        self.start()
        if not self._upkeep.built.is_set() and scope and scope not in self._upkeep.updater.asked:
            self._upkeep.updater.asked.append(scope)
        end = None if patience is None else time.monotonic() + patience
        while not self._upkeep.built.wait(_HEARTBEAT_SECONDS if patience != 0 else 0):
            if self._upkeep.is_closed or (end is not None and time.monotonic() >= end):
                return
            stop_if_cancelled()
            progress(self.state.processed, self.state.total, self.state.phase)
        if self.state.state == "failed":
            raise CodecairnError(f"indexing failed: {self.state.error}", "Ask again to retry.")

    def _make_do(self, scope: str, patience: float | None) -> None:
        """Get what exists of an unfinished index into a state that can be read."""
        table = self._contents.table
        if patience is None or not table.graph.files or self.state.phase == "scanning":
            raise IndexBuilding(
                f"the first index is still {self.state.phase or 'starting'}",
                for_reader(
                    "Ask again in a moment; index_status shows its progress.",
                    shell="Try again in a moment; `codecairn status` shows its progress.",
                    editor="Try again when indexing has finished.",
                ),
            )
        table.find_stale()
        end = time.monotonic() + min(_HURRIED_SECONDS, patience)
        for path in sorted(table.stale, key=lambda path: not is_within(path, scope)):
            if time.monotonic() >= end:
                break
            table.resolve([path])
        table.drop_stale_edges()

    def _notes(self, complete: bool) -> list[str]:
        notes = list(self._tree.problems)
        if overtaken := ", ".join(sorted(self._contents.overlays.overtaken.copy())):
            notes.append(
                f"{overtaken} changed on disk under an editor's unsaved text, which is shown."
            )
        if not complete:
            done = f"{self.state.phase} {self.state.processed:,} of {self.state.total:,} files"
            notes.append(f"The index is unfinished ({done}): symbols and callers may be missing.")
        return notes

    def _refresh_if_free(self) -> None:
        if self._contents.is_whole and self._lock.acquire(timeout=_LOCK_WAIT_SECONDS):
            try:
                if not self._questions:
                    with suppress(FactsLost):
                        self._upkeep.refresh()
            finally:
                self._lock.release()
