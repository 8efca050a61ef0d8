"""What every question about code does before and after its own work."""

import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import TypeVar

from msgspec.structs import replace

from codecairn.analysis.naming import find_symbol
from codecairn.base.errors import (
    IndexBuilding,
    InvalidArgument,
    OutsideProject,
    SymbolNotFound,
)
from codecairn.base.paths import folders_above
from codecairn.base.results import Result
from codecairn.facts.symbols import Symbol
from codecairn.files.paths import is_within, relative_path
from codecairn.index.view import View
from codecairn.workspace.workspace import Workspace

R = TypeVar("R", bound=Result)


class Question:
    """The fresh graph, held still. Do not keep it past its `with` block."""

    def __init__(self, workspace: Workspace, view: View, scope: str) -> None:
        self.workspace = workspace
        self.view = view
        self.graph = view.graph
        self.root = workspace.root
        #: Root-relative, and "" for the whole project.
        self.scope = scope

    def symbol(self, name: str) -> Symbol:
        """The one definition within the scope that has this name."""
        try:
            return find_symbol(self.graph, self.root, name, self.scope)
        except SymbolNotFound as error:
            if self.view.complete:
                self._refuse_unindexed(name.rpartition(":")[0] or name)
                raise
            raise IndexBuilding(
                f"{error.what} so far, but the index is not finished", "Ask again in a moment."
            ) from error

    def with_notes(self, result: R, paths: Iterable[str]) -> R:
        """Add what the index has to say, in general and of the files that the answer shows."""
        return replace(result, notes=(*result.notes, *self.view.notes_on(paths)))

    def with_memos(self, result: R, symbols: Sequence[Symbol], files: Sequence[str] = ()) -> R:
        """Fill `memos` and `known_facts`. A file's top level stands for the file."""
        files = [*files, *(symbol.file for symbol in symbols if not symbol.index)]
        definitions = [symbol for symbol in symbols if symbol.index]
        relevant = self.workspace.memory.relevant_to(self.view, definitions, files)
        notes = (*result.notes, *relevant.notes)
        return replace(result, memos=relevant.memos, known_facts=relevant.known_facts, notes=notes)

    def _refuse_unindexed(self, given: str) -> None:
        """If this is a file that the index leaves out, the reason helps more than near names."""
        try:
            path = relative_path(self.root, given)
        except (InvalidArgument, OutsideProject):
            return
        if path not in self.graph.files and os.path.isfile(self.root / path):
            raise SymbolNotFound(
                f"{path} is not indexed as code ({self.workspace.index.explain(path)})",
                "Read the file directly.",
            )


def checked_scope(workspace: Workspace, given: str) -> str:
    """A misspelt scope is an error: an empty answer would pass for the truth."""
    scope = relative_path(workspace.root, given) if given else ""
    if not scope or os.path.lexists(workspace.root / scope):
        return scope
    if any(is_within(path, scope) for path in workspace.index.unsaved_paths()):
        return scope
    folders = {folder for path in workspace.index.listing() for folder in folders_above(path)}
    ending = sorted((f for f in folders if f.endswith(f"/{scope}")), key=lambda f: (len(f), f))
    near = ending[:3] or get_close_matches(scope[:200], sorted(folders), cutoff=0.75)
    raise InvalidArgument(
        f"The scope {scope[:200]!r} is no folder or file of the project",
        f"Did you mean {', '.join(near)}?" if near else "Give a path relative to the root.",
    )
