from pathlib import Path

import pytest

from codecairn.base.errors import GitFailed, InvalidArgument
from codecairn.files.git import commit_of, fields, files_at, git, repository
from support import projects
from support.platforms import posix_only
from support.projects import commit, make_repository, write_files


def test_a_repository_is_described_without_credentials(root: Path, tmp_path: Path) -> None:
    make_repository(root, {"api/a.py": ""}, origin="https://me:secret@127.0.0.1/shop.git")
    found = repository(root / "api")
    assert found == (
        root,
        root / ".git",
        "api/",
        "main",
        projects.git(root, "rev-parse", "HEAD"),
        "https://127.0.0.1/shop.git",
        "Test Author",
    )
    projects.git(root, "worktree", "add", "--detach", str(tmp_path / "second"))
    second = repository(tmp_path.resolve() / "second")
    assert second is not None
    assert (second.common_dir, second.branch) == (root / ".git", "")


def test_no_repository_and_no_commit(root: Path) -> None:
    assert repository(root) is None
    projects.git(root, "init")
    found = repository(root)
    assert found is not None
    assert (found.branch, found.commit) == ("main", "")
    assert found.author == "Test Author"
    assert files_at(root, "HEAD", ["a.py"]) == {}


def test_old_files_are_read_relative_to_the_root(root: Path) -> None:
    make_repository(root, {"api/a b.py": "old\n", "api/中/c.py": b"\0\n\n"})
    commit(root, {"api/a b.py": "new\n", "api/d.py": ""})
    found = files_at(root / "api", "HEAD~", ["d.py", "a b.py", "中", "中/c.py"])
    assert found == {"a b.py": b"old\n", "中/c.py": b"\0\n\n"}


@posix_only
def test_names_are_never_options_or_patterns(root: Path) -> None:
    make_repository(root, {"*.py": "", "a.py": "", "--cached": ""})
    assert fields(git(root, "ls-files", "-z", paths=["*.py", "--cached"])) == ["*.py", "--cached"]
    with pytest.raises(InvalidArgument):
        git(root, "diff", revisions=["--output=x"])
    with pytest.raises(GitFailed, match="nope"):
        git(root, "diff", revisions=["nope"])
    assert commit_of(root, "nope") == commit_of(root, "") == ""
    with pytest.raises(InvalidArgument, match="'--all' is not"):
        commit_of(root, "--all")


@posix_only
def test_configured_programs_are_not_run(root: Path, tmp_path: Path) -> None:
    attributes = "a.py diff=own filter=own\nb.py filter=x=y\n"
    make_repository(root, {"a.py": "1\n", "b.py": "1\n", ".gitattributes": attributes})
    trace = tmp_path / "ran"
    keys = ["core.fsmonitor", "diff.external", "diff.own.textconv", "diff.own.command"]
    for key in [*keys, "filter.own.clean", "filter.x=y.clean"]:
        projects.git(root, "config", key, f"touch '{trace}'; cat #")
    projects.git(root, "config", "filter.own.required", "true")
    write_files(root, {"a.py": "2\n", "b.py": "2\n"})
    assert git(root, "diff", revisions=["HEAD"]).count(b"+2\n") == 2
    git(root, "status")
    git(root, "log", "-p")
    git(root, "blame", paths=["a.py"])
    git(root, "ls-files", "--modified")
    assert not trace.exists()
    projects.git(root, "status")
    assert trace.exists()


def test_a_hooks_variables_do_not_redirect_git(
    root: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    make_repository(root, {"a.py": ""})
    monkeypatch.setenv("GIT_DIR", str(make_repository(tmp_path / "other") / ".git"))
    assert fields(git(root, "ls-files", "-z")) == ["a.py"]


def test_settings_in_the_environment_apply(root: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    make_repository(root, {"a.py": ""})
    settings = {"user.name": "From CI", "core.quotePath": "true"}
    monkeypatch.setenv("GIT_CONFIG_COUNT", str(len(settings)))
    for number, (key, value) in enumerate(settings.items()):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{number}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{number}", value)
    assert git(root, "config", "user.name") == b"From CI\n"
    assert git(root, "config", "core.quotePath") == b"false\n"
