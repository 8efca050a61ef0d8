"""The commit that a diff starts from."""

from pathlib import Path
from typing import NamedTuple

from codecairn.base.errors import GitFailed, InvalidArgument
from codecairn.files.git import commit_of, git, git_line, is_shallow
from codecairn.files.root import find_checkout

_DEEPEN = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` in GitHub Actions."


class Base(NamedTuple):
    commit: str
    #: Why the commit may not be where the present work began, and what mends that.
    doubt: str = ""


def find_base(root: Path, name: str) -> Base:
    """Where the present work left `name`: for a branch that has moved on, the merge base."""
    if find_checkout(root) is None:
        raise GitFailed(
            f"{root} is not in a git repository, so there is nothing to compare with",
            "Run `git init` and commit, then ask again.",
        )
    if not (commit := commit_of(root, name)):
        git(root, "rev-parse", "--git-dir")  # names the cause if git itself is at fault
        if not commit_of(root, "HEAD"):
            raise GitFailed("The repository has no commits yet", "Commit once, then ask again.")
        raise InvalidArgument(
            f"git knows no branch, tag or commit {name[:200]!r}",
            "Check its spelling, or fetch it; a remote's branch is named like origin/main."
            + f" This clone is shallow. {_DEEPEN}" * is_shallow(root),
        )
    if name == "HEAD":
        return Base(commit)
    if shared := git_line(root, "merge-base", revisions=[commit, "HEAD"]):
        return Base(shared)
    # A shallow clone hides its last commit's parents from `merge-base`, yet the commit names them.
    header = git_line(root, "cat-file", "commit", revisions=["HEAD"]).partition("\n\n")[0]
    if f"\nparent {commit}\n" in header or not is_shallow(root):
        return Base(commit)
    return Base(
        commit,
        f"This shallow clone has no merge base with {name[:200]}, so what was added there since "
        f"looks removed. {_DEEPEN}",
    )
