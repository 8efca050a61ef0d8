"""The calls that an editor shows as broken: against HEAD, else the files as first indexed."""

from codecairn.analysis.diff.baseline import OldFiles, differing_paths, files_of, only_different
from codecairn.analysis.diff.broken import BrokenCall, damage_since
from codecairn.index.view import View
from codecairn.model.edges import EXACT
from codecairn.model.errors import CodecairnError
from codecairn.sources.git import commit_of
from codecairn.sources.root import find_checkout
from codecairn.workspace.workspace import Workspace

#: With more changed files than this, only those edited since the index started are compared.
_MOST_AT_START = 500


def broken_since_baseline(workspace: Workspace, view: View) -> list[BrokenCall]:
    """From exact edges only. Cheap enough to ask after each keystroke."""
    old = workspace.part(_Baseline).files(view)
    broken = damage_since(workspace.index, view.graph, only_different(view.graph, old)).broken
    return [call for call in broken if call.confidence == EXACT]


class _Baseline:
    """Reads each old file once for each commit."""

    def __init__(self, workspace: Workspace) -> None:
        self._index = workspace.index
        self._commit = ""
        self._asked: set[str] = set()
        self._files: OldFiles = {}

    def files(self, view: View) -> OldFiles:
        index, root = self._index, self._index.root
        commit = commit_of(root, "HEAD") if find_checkout(root) else ""
        paths = {*index.edited_paths(), *index.unsaved_paths()}
        try:
            if commit != self._commit:
                differing = differing_paths(root, commit) if commit else []
                paths.update(differing if len(differing) <= _MOST_AT_START else ())
                self._commit, self._asked, self._files = commit, set(), {}
            paths -= self._asked
            if paths and commit:
                self._files |= files_of(index, view.graph, commit, paths)
        except CodecairnError:
            return {}
        if not commit:
            self._files |= {path: index.original(path) for path in paths}
        self._asked |= paths
        return self._files
