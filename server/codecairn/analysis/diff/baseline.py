"""The files of a project as a commit had them."""

from collections.abc import Iterable
from pathlib import Path

from codecairn.base.errors import GitFailed, InvalidArgument
from codecairn.facts.files import File
from codecairn.files.git import commit_of, fields, files_at, git, git_line
from codecairn.files.root import find_checkout
from codecairn.files.text import is_binary, source_text
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.index.reading import unfit
from codecairn.languages.registry import language_for

#: By path, the old version of each file that differs; None for one that is new.
OldFiles = dict[str, File | None]


def base_commit(root: Path, base: str) -> str:
    """Where the present work left `base`: for a branch that has moved on, the merge base."""
    if find_checkout(root) is None:
        raise GitFailed(
            f"{root} is not in a git repository, so there is nothing to compare with",
            "Run `git init` and commit, or ask for the impact of one definition.",
        )
    if commit := commit_of(root, base):
        return git_line(root, "merge-base", revisions=[commit, "HEAD"]) or commit
    git(root, "rev-parse", "--git-dir")  # names the cause if git itself is at fault
    if not commit_of(root, "HEAD"):
        raise GitFailed("The repository has no commits yet", "Commit once, then ask again.")
    raise InvalidArgument(
        f"git knows no branch, tag or commit {base[:200]!r}",
        "Check its spelling, or fetch it; a remote's branch is named like origin/main.",
    )


def old_files(index: Index, graph: Graph, commit: str) -> OldFiles:
    paths = {*differing_paths(index.root, commit), *index.unsaved_paths()}
    return only_different(graph, files_of(index, graph, commit, paths))


def differing_paths(root: Path, commit: str) -> list[str]:
    """Files of any type that are changed, deleted or new on disk."""
    changed = git(
        root, "diff", "--name-only", "--no-renames", "--relative", "-z", revisions=[commit]
    )
    return fields(changed) + fields(git(root, "ls-files", "--others", "--exclude-standard", "-z"))


def files_of(index: Index, graph: Graph, commit: str, paths: Iterable[str]) -> OldFiles:
    """Leaves out what the index leaves out, which would otherwise look deleted."""
    wanted = sorted(
        path
        for path in paths
        if path in graph.files
        or (language_for(path, index.settings.extensions) and index.would_take(path))
    )
    texts = {
        path: source_text(data)
        for path, data in files_at(index.root, commit, wanted).items()
        if len(data) <= index.settings.max_file_bytes and not is_binary(data)
    }
    parsed = index.parse_all({p: text for p, text in texts.items() if not unfit(text.encode())})
    return {path: parsed.get(path) for path in wanted}


def only_different(graph: Graph, files: OldFiles) -> OldFiles:
    def digest(file: File | None) -> bytes:
        return file.packed.digest if file else b""

    return {p: old for p, old in files.items() if digest(old) != digest(graph.files.get(p))}
