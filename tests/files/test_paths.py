from pathlib import Path

import pytest

from codecairn.base.errors import InvalidArgument, InvalidFile, NoProject, NotFound, OutsideProject
from codecairn.files.paths import read_bytes, relative_path
from codecairn.files.root import find_root
from support.platforms import posix_only
from support.projects import make_repository, write_files


def test_the_root_is_named_then_from_a_variable_then_the_checkout(root: Path) -> None:
    make_repository(root, {"a/b/c.py": ""})
    inner = root / "a" / "b"
    both = {"CODECAIRN_ROOT": str(root / "a"), "MPM_PROJECT_ROOT": str(inner)}
    assert find_root(".", both, inner) == inner
    assert find_root(None, both, inner) == root / "a"
    assert find_root(None, both | {"CODECAIRN_ROOT": ""}, root) == inner
    assert find_root(None, {}, inner) == root
    with pytest.raises(NoProject, match="not a folder"):
        find_root("a/b/c.py", {}, root)


def test_a_home_or_drive_is_never_a_project(home: Path) -> None:
    make_repository(home, {"code/a.py": ""})
    assert find_root(None, {}, home) is None
    assert find_root("~", {}) is None
    assert find_root(home.anchor, {}) is None
    assert find_root(None, {}, home / "code") == home / "code"


@pytest.mark.parametrize(
    ("given", "path"),
    [("", ""), (".", ""), ("./a/", "a"), ("a\\b.py", "a/b.py"), (" a//c/../b ", "a/b")],
)
def test_paths_are_made_relative(root: Path, given: str, path: str) -> None:
    assert relative_path(root, given) == path
    assert relative_path(root, f"{root}/{given.strip()}") == path


@posix_only
def test_no_path_leaves_the_project(root: Path, tmp_path: Path) -> None:
    write_files(tmp_path, {"project2/a.py": "x"})
    (root / "out").symlink_to(tmp_path / "project2")
    (tmp_path / "alias").symlink_to(root)
    assert relative_path(root, f"{tmp_path}/alias/a.py") == "a.py"
    for given in ("..", "..\\project2", f"{root}2/a.py", "out/a.py", "Q:\\a.py"):
        with pytest.raises(OutsideProject):
            relative_path(root, given)
    with pytest.raises(OutsideProject):
        read_bytes(root, "out/a.py", 10)
    with pytest.raises(InvalidArgument):
        relative_path(root, "a\0b")


def test_reading_is_bounded(root: Path) -> None:
    write_files(root, {"a.py": "12345"})
    assert read_bytes(root, "a.py", 5) == b"12345"
    with pytest.raises(InvalidFile, match="over the limit of 4"):
        read_bytes(root, "a.py", 4)
    with pytest.raises(NotFound):
        read_bytes(root, "b.py", 4)
