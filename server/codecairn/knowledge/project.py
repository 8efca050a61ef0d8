"""The open project's own knowledge: its scan, its recorded facts and its recorded changes."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache

from msgspec.structs import replace

from codecairn.base.errors import CodecairnError, IndexBuilding
from codecairn.base.status import Progress, no_progress
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.knowledge.publish.history import read_history
from codecairn.knowledge.publish.layering import Update
from codecairn.knowledge.recorded import Anchors, memo_part, recorded_part
from codecairn.knowledge.scan.modules import module_of
from codecairn.knowledge.scan.project import ProjectScan
from codecairn.knowledge.scan.reading import Reading, read_file
from codecairn.knowledge.store.merging import MergedKnowledge
from codecairn.knowledge.store.queries import Shadow
from codecairn.knowledge.values import (
    MEMO,
    RECORDED,
    SCANNED,
    Contents,
    EntryRow,
    Part,
    entry_row,
    timestamp,
)
from codecairn.memory.api import Memory

_REPO_UNIT = "repo"
_TURN_SECONDS = 0.5
_PAUSE_SECONDS = 0.05


class ProjectKnowledge:
    """Does nothing until a knowledge question is asked, and then only what has become stale."""

    def __init__(self, index: Index, memory: Callable[[], Memory]) -> None:
        self.index = index
        self.memory = memory
        self._scan = ProjectScan(index)
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._finisher: threading.Thread | None = None
        #: By the repo's name, which two connections may set differently.
        self._stores: dict[str, _Store] = {}
        self._read_file = lru_cache(maxsize=8)(read_file)

    def current(
        self, repo: str, deadline: float, progress: Progress
    ) -> tuple[MergedKnowledge, Shadow, list[str]]:
        """As of now, or as far as it has come by `deadline`; what it hides in sources; notes."""
        index = self.index
        notes: list[str] = []
        with self._lock:
            store = self._stores.get(repo) or self._stores.setdefault(repo, _Store())
            try:
                self._scan.refresh(
                    lambda: index.fresh(progress, patience=max(deadline - time.monotonic(), 0)),
                    progress,
                    deadline,
                )
                notes += self._scan.notes
            except IndexBuilding:
                notes.append(f"{repo} is still being indexed: ask again for its own facts.")
            except CodecairnError as error:
                notes.append(f"{repo} could not be scanned: {error}")
            if not self._scan.complete and not (self._finisher and self._finisher.is_alive()):
                self._finisher = threading.Thread(target=self._finish, name="scan", daemon=True)
                self._finisher.start()
            if store.version != self._scan.version:
                store.put_scan(self._scan.contents(repo))
                store.version = self._scan.version
            withdrawn: set[str] = set()
            try:
                store.put_written(self._written(repo, progress, with_states=self._scan.complete))
                withdrawn = self.memory().withdrawn_ids()
            except CodecairnError as error:
                notes.append(f"Recorded facts or changes are missing: {error}")
            shadow = _shadow(repo, store.written, withdrawn)
            return (
                store.merged,
                shadow if self._scan.complete else replace(shadow, whole="-"),
                notes,
            )

    def about(self, repo: str, graph: Graph, symbol: Symbol) -> tuple[list[EntryRow], Shadow]:
        """Inside `index.fresh()`. Doc comments are left out."""
        memory = self.memory()
        recorded = memory.knowledge_entries()
        own = [
            entry
            for entry in recorded
            if (symbol.qualified in entry.symbols or symbol.name in entry.symbols)
            and (symbol.file in entry.files or not entry.files)
        ]
        states = memory.knowledge_states([entry.id for entry in own], no_progress) if own else {}
        parts = [recorded_part(repo, entry, states.get(entry.id, "")) for entry in own]
        rows = [entry_row(part, part.entries[0]) for part in parts]
        file = graph.files.get(symbol.file)
        module = Part(repo=repo, module_id=module_of(symbol.file), timestamp="")
        reading = self._read_file(file) if file else Reading()
        rows += [
            entry_row(module, entry)
            for entry in (*reading.observed, *reading.variables)
            if symbol.qualified in entry.symbols
        ]
        return rows, _shadow(repo, [], {entry.id for entry in recorded} | memory.withdrawn_ids())

    def build(self, repo: str, progress: Progress, *, with_memos: bool) -> tuple[Update, list[str]]:
        """Everything to publish, from the files on disk alone; and notes."""
        index, memory = self.index, self.memory()
        began = timestamp()
        scan = ProjectScan(index)
        with index.on_disk(progress) as view:
            scan.refresh(lambda: nullcontext(view), progress, math.inf)
            anchors = Anchors(repo, view.graph)
        contents = scan.contents(repo)
        written = self._written(repo, progress, with_states=True)
        if with_memos:
            written += [memo_part(repo, memo) for memo in memory.lessons(progress)]
        contents.parts = [replace(part, timestamp=began) for part in contents.parts]
        contents.parts += [anchors.anchored(part) if part.key else part for part in written]
        contents.built = {repo: began}
        return Update(contents, memory.withdrawn_ids(), anchors.rechecked), scan.notes

    def close(self) -> None:
        self._closing.set()
        for store in self._stores.values():
            store.merged.close()

    def _finish(self) -> None:
        """Go on with a scan that a question could not wait for, in turns that let others in."""
        index = self.index
        with suppress(CodecairnError):
            while not self._closing.wait(_PAUSE_SECONDS):
                if index.state.state == "indexing":
                    continue
                with self._lock:
                    self._scan.refresh(index.fresh, no_progress, time.monotonic() + _TURN_SECONDS)
                    if self._scan.complete:
                        return

    def _written(self, repo: str, progress: Progress, *, with_states: bool) -> list[Part]:
        memory = self.memory()
        entries = memory.knowledge_entries()
        states = (
            memory.knowledge_states([f.id for f in entries], progress)
            if entries and with_states
            else {}
        )
        recorded = [recorded_part(repo, entry, states.get(entry.id, "")) for entry in entries]
        return recorded + read_history(self.index.root, repo)


class _Store:
    """The project's parts, searchable. Only a part that differs is indexed again."""

    def __init__(self) -> None:
        self.merged = MergedKnowledge(None)
        self.version = -1
        self.written: list[Part] = []
        self._scanned: list[Part] = []

    def put_scan(self, contents: Contents) -> None:
        self._exchange(self._scanned, contents.parts)
        self._scanned = contents.parts
        # There is one build here, so it must not outdate any of its own modules.
        built = dict.fromkeys(contents.built, "")
        self.merged.put(_REPO_UNIT, replace(contents, parts=[], built=built))

    def put_written(self, parts: list[Part]) -> None:
        self._exchange(self.written, parts)
        self.written = parts

    def _exchange(self, before: Sequence[Part], after: Sequence[Part]) -> None:
        old, new = ({"\n".join(part.identity): part for part in parts} for parts in (before, after))
        changed = {name: Contents(parts=[p]) for name, p in new.items() if old.get(name) != p}
        self.merged.exchange(changed, old.keys() - new.keys())


def _shadow(repo: str, written: Sequence[Part], keys: set[str]) -> Shadow:
    slots = [f"{part.origin} {part.key or part.module_id}" for part in written]
    slots += [f"{origin} {key}" for key in keys for origin in (RECORDED, MEMO)]
    return Shadow(repo, SCANNED, tuple(slots))
