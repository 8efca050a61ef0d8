"""What an editor's changes are judged against: HEAD, else each file as first indexed."""

import threading
from contextlib import suppress
from typing import NamedTuple

from codecairn.base.errors import GitFailed
from codecairn.facts.files import File, Packed
from codecairn.files.git import commit_of, fields, files_at, git
from codecairn.files.root import find_checkout, prefix_of
from codecairn.files.text import source_text
from codecairn.index.graph import Graph
from codecairn.languages.registry import language_for
from codecairn.workspace.workspace import Workspace


class _Head(NamedTuple):
    commit: str
    modified: frozenset[str]  # when this commit was first seen; the index knows of later changes
    versions: dict[str, Packed | None]


class Baseline:
    """One for each workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.root
        self._index = workspace.index
        self._head = _Head("", frozenset(), {})
        self._files: dict[str, File] = {}
        self._lock = threading.Lock()

    def follow_head(self) -> None:
        """Asks git, so call it before taking the index."""
        with self._lock:
            checkout = find_checkout(self._root)
            commit = commit_of(self._root, "HEAD") if checkout else ""
            if commit == self._head.commit:
                return
            modified: list[str] = []
            if checkout and commit:
                cut = len("XY ") + len(prefix_of(self._root, checkout.top))
                with suppress(GitFailed):
                    options = ("--porcelain", "-z", "--untracked-files=no", "--no-renames")
                    listed = git(self._root, "status", *options, paths=["."])
                    modified = [entry[cut:] for entry in fields(listed)]
            self._head = _Head(commit, frozenset(modified), {})

    def differing(self, graph: Graph) -> dict[str, File]:
        """The old version of each file that now differs or is gone."""
        head, extensions = self._head, self._index.settings.extensions
        paths = {*head.modified, *self._index.edited_paths()}
        sources = (p for p in paths if p in graph.files or language_for(p, extensions))
        unread = [p for p in sources if p not in head.versions]
        self._read(head, graph, unread)
        files = {}
        for path in sorted(paths):
            packed = head.versions.get(path)
            if packed is None and (first := self._index.original(path)):
                packed = first.packed
            now = graph.files.get(path)
            if packed is None or (now and now.digest == packed.digest):
                continue
            known = self._files.get(path)
            files[path] = known if known and known.packed is packed else File(path, packed)
        self._files = files
        return files

    def _read(self, head: _Head, graph: Graph, paths: list[str]) -> None:
        found = {}
        if head.commit and paths:
            with suppress(GitFailed):
                found = files_at(self._root, head.commit, paths)
        for path in paths:
            head.versions[path] = None
            if path not in found or len(found[path]) > self._index.settings.max_file_bytes:
                continue
            text, file = source_text(found[path]), graph.files.get(path)
            # After a checkout most of them are as they are now, and need no parsing.
            if not (file and file.text == text):
                file = self._index.parse(path, text)
            head.versions[path] = file.packed if file else None
