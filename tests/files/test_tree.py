"""Settings, awkward files and watching."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from codecairn.files import listing
from codecairn.files.tree import Tree
from codecairn.files.watch.events import NoEvents
from codecairn.files.watch.stamps import Stamp
from support.platforms import linux_only
from support.projects import Files, git, make_repository, write_files

Scan = Callable[[Files], Tree]
either_method = pytest.mark.parametrize("scan", ["auto", "portable", "poll"], indirect=True)


@pytest.fixture
def scan(
    root: Path, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Scan]:
    monkeypatch.setenv("CODECAIRN_WATCH", getattr(request, "param", "auto"))
    tree = Tree(root)

    def start(files: Files) -> Tree:
        write_files(root, files)
        tree.scan()
        return tree

    yield start
    tree.close()


def test_built_in_skips_are_few(scan: Scan) -> None:
    kept = ["build/a.py", "deploy/a.py", "env/a.py", "secret/a.py", ".github/a.yml", "vendor/a.go"]
    out = ["web/node_modules/x/a.js", "py/pyvenv.cfg", "py/lib/a.py", ".hg/a", ".codecairn/a"]
    tree = scan(dict.fromkeys(kept + out, ""))
    assert sorted(tree.files) == sorted(kept)
    assert tree.explain("py/lib/a.py") == "py is a virtual environment (it has pyvenv.cfg)"
    assert tree.explain("web/node_modules/x/a.js") == "node_modules folders are skipped"
    assert tree.skipped == {}


def test_include_overrides_skips_and_exclude_overrides_include(scan: Scan, root: Path) -> None:
    make_repository(root / "clone", {"a.py": "", ".gitignore": "*.o"})
    make_repository(root, {"clone/a.o": ""})
    git(root, "read-tree", "--empty")
    settings = """
        include = ["node_modules/ours", "gen/**/*.py", "*.pb.go", "clone"]
        exclude = [".*", 'gen\\old', "./docs"]
    """
    kept = ["node_modules/ours/a.js", "gen/x/a.py", "api/a.pb.go", "src/docs/a.py"]
    out = ["node_modules/x/a.js", "node_modules/ours/node_modules/a.js", "gen/a.txt", "docs/a.py"]
    files = dict.fromkeys([*kept, *out, "gen/old/a.py", "out/a.pb.go"], "")
    tree = scan(files | {".codecairn.toml": settings, ".gitignore": "gen\n*.go\nout\n"})
    assert sorted(tree.files) == sorted([*kept, "clone/a.py"])
    assert tree.explain("gen/old/a.py") == "excluded by `gen/old` in .codecairn.toml"


def test_explanations_name_the_rule_and_its_file(scan: Scan) -> None:
    tree = scan({"a/.gitignore": "# note\nout/\n", "a/out/x/b.py": "", "a/c.py": ""})
    assert tree.explain("a/out/x/b.py") == "ignored by `out/` in a/.gitignore, line 2"
    assert tree.explain("a/c.py") == tree.explain("a") == ""
    assert tree.explain("a/nope/d.py") == tree.explain("a/c.py/d") == "there is no such file"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_ignore_files_read_the_same_in_any_encoding(scan: Scan, encoding: str) -> None:
    rules = "*.log\r\n\r\n生成/\r\n".encode(encoding)
    tree = scan({".gitignore": rules, "a.log": "", "生成/a.py": "", "b.py": ""})
    assert set(tree.files) == {".gitignore", "b.py"}


def test_an_ignore_file_that_cannot_be_used_is_named_until_mended(scan: Scan, root: Path) -> None:
    huge = "*.log\n" + "#" * 4 * 1024 * 1024
    tree = scan({"a/.gitignore": huge, "a/b.log": ""})
    for mended in ("*.log\n", None):
        (problem,) = tree.problems
        assert problem.startswith("The rules in a/.gitignore are not applied: it has 4,194,310")
        write_files(root, {"a/.gitignore": mended})
        tree.changes()
        assert tree.problems == [] and ("a/b.log" in tree.files) == (mended is None)
        write_files(root, {"a/.gitignore": huge})
        tree.changes()


@linux_only
def test_awkward_entries_are_reported(scan: Scan, root: Path, tmp_path: Path) -> None:
    write_files(tmp_path, {"outside/a.py": ""})
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "loop").symlink_to("loop")
    (root / "up").symlink_to(".")
    (root / "twin.py").symlink_to("a.py")
    os.mkfifo(root / "pipe.py")
    os.mkfifo(root / ".gitignore")
    tree = scan({"a.py": "", os.fsdecode(b"caf\xe9.py"): "", os.fsdecode(b"d\xff/a.py"): ""})
    assert list(tree.files) == ["a.py"]
    assert tree.skipped == {
        "out": "it is a link out of the project",
        "loop": "it is a link that is broken or loops",
        "up": "it is a link to ., and links are not followed",
        "twin.py": "it is a link to a.py, and links are not followed",
        "pipe.py": "it is a pipe, a socket or a device",
        ".gitignore": "it is a pipe, a socket or a device",
        "caf\\xe9.py": "its name is not UTF-8",
        "d\\xff": "its name is not UTF-8",
    }
    assert tree.explain("out/a.py") == "it is a link out of the project"
    write_files(root, {"pipe.py": None, os.fsdecode(b"caf\xe9.py"): None})
    write_files(root, {"pipe.py": ""})
    tree.touch(["out/a.py", "../outside/a.py"])
    assert list(tree.changes()) == ["pipe.py"]
    assert not {"pipe.py", "caf\\xe9.py"} & tree.skipped.keys()


@linux_only
def test_unreadable_entries_are_reported_until_mended(
    scan: Scan, root: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # The superuser may read anything, so the refusals that others get are supplied here.
    scandir = os.scandir

    def refusing(path: str) -> object:
        if not os.stat(path).st_mode & 0o400:
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    tree = scan({"a.py": "", "d/b.py": ""})
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        patch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & 0o400))
        for mode, files in ((0, []), (0o700, ["a.py", "d/b.py"])):
            (root / "a.py").chmod(mode)
            (root / "d").chmod(mode)
            assert sorted(tree.changes()) == ["a.py", "d/b.py"]
            assert sorted(tree.files) == files
            assert sorted(tree.skipped) == ([] if files else ["a.py", "d"])


@either_method
def test_a_write_is_seen_at_once_in_new_folders_too(scan: Scan, root: Path) -> None:
    tree = scan({})
    for number in range(100):
        path = f"d{number % 7}/e{number % 20}/a.py"
        write_files(root, {path: "x"})
        assert tree.changes()[path] is not None


@either_method
def test_a_rewrite_that_keeps_the_stamp_is_seen(
    scan: Scan, root: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    write_files(root, {"a.py": "1"})
    second = (root / "a.py").stat().st_mtime_ns // 10**9 * 10**9
    monkeypatch.setattr(listing, "stamp_of", lambda _: Stamp(second + 10**9, 1, second, 1))
    tree = scan({})
    write_files(root, {"a.py": "2"})
    assert "a.py" in tree.changes()


@linux_only
def test_nothing_is_reported_twice_and_ignored_folders_are_not_watched(
    scan: Scan, root: Path
) -> None:
    tree = scan({"a.py": "", ".gitignore": "out", "out/a": ""})
    assert tree.method == "inotify"
    write_files(root, {"a.py": "x"})
    assert list(tree.changes()) == ["a.py"]
    while tree.wait(0):
        pass
    write_files(root, {"out/a": "x"})
    assert not tree.wait(0)
    assert tree.changes() == {}


@linux_only
def test_swapped_folders_stay_watched(scan: Scan, root: Path) -> None:
    tree = scan({"a/x/1": "", "b/x/2": ""})
    for old, new in (("a", "c"), ("b", "a"), ("c", "b")):
        (root / old).rename(root / new)
    tree.changes()
    write_files(root, {"a/x/3": "", "b/x/4": ""})
    assert sorted(tree.changes()) == ["a/x/3", "b/x/4"]
    assert sorted(tree.files) == ["a/x/2", "a/x/3", "b/x/1", "b/x/4"]


@linux_only
def test_a_queue_overflow_loses_nothing(scan: Scan, root: Path) -> None:
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if limit > 100_000:
        pytest.skip("the queue is too long to fill quickly")
    tree = scan({"a": "", "b": "", "old.py": ""})
    for number in range(limit + 1):
        os.utime(root / "ab"[number % 2])
    write_files(root, {"late/a.py": "", "old.py": None})
    changes = tree.changes()
    assert changes["late/a.py"] is not None
    assert changes["old.py"] is None


@linux_only
def test_running_out_of_watches_falls_back_to_file_times(
    scan: Scan, root: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    tree = scan({"a.py": ""})

    def exhausted(self: object, folder: str) -> None:
        raise NoEvents("inotify watches ran out (raise fs.inotify.max_user_watches)")

    monkeypatch.setattr("codecairn.files.watch.inotify.Inotify.watch", exhausted)
    for path in ("d/b.py", "d/c.py"):
        write_files(root, {path: ""})
        assert path in tree.changes()
    assert tree.method.startswith("comparing file times, as inotify watches ran out")
    assert "max_user_watches" in tree.problems[0]


@linux_only
def test_a_file_system_without_events_is_polled(
    scan: Scan, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("codecairn.files.watch.inotify._SILENT", ".*")
    assert "file system does not report every change" in scan({}).method


def test_the_portable_watcher_leaves_no_trace_and_gives_way_when_it_fails(
    scan: Scan, root: Path
) -> None:
    make_repository(root)
    tree = scan({".codecairn.toml": 'watch = "portable"', "a.py": ""})
    write_files(root, {"a.py": "1"})
    assert "a.py" in tree.changes() and tree.method == "watchfiles"
    (root / ".git/codecairn-cookies").rmdir()
    (root / ".git/codecairn-cookies").touch()
    write_files(root, {"b.py": ""})
    assert "b.py" in tree.changes() and tree.method.startswith("comparing file times")


@either_method
def test_settings_edits_apply_and_bad_ones_keep_the_last_good(scan: Scan, root: Path) -> None:
    tree = scan({"a.py": "", "b.py": ""})
    write_files(root, {".codecairn.toml": 'exclude = ["a.py"]'})
    assert tree.changes()["a.py"] is None
    write_files(root, {".codecairn.toml": 'exclude = ["b.py"'})
    tree.changes()
    assert tree.settings.exclude == ("a.py",)
    assert "not valid TOML" in tree.problems[0]
    write_files(root, {".codecairn.toml": 'watch = "poll"'})
    assert tree.changes()["a.py"] is not None
    assert tree.problems == []
    assert tree.method.startswith("comparing file times")


@either_method
def test_too_many_files_are_cut_and_said_to_be(scan: Scan, root: Path) -> None:
    tree = scan({".codecairn.toml": "max_files = 3", "a": "", "b": "", "c": ""})
    assert sorted(tree.files) == [".codecairn.toml", "a", "b"]
    assert "max_files" in tree.explain("c")
    assert "Only 3 files" in tree.problems[0]
    write_files(root, {"a": None})
    assert tree.changes()["c"] is not None
    assert tree.problems == []


@either_method
def test_the_root_may_vanish_and_return(scan: Scan, root: Path) -> None:
    tree = scan({"a.py": ""})
    shutil.rmtree(root)
    assert tree.changes() == {"a.py": None}
    assert "cannot be read" in tree.problems[0]
    for name in ("b.py", "c.py"):
        write_files(root, {name: ""})
        assert name in tree.changes()
    assert tree.problems == []


@either_method
def test_a_new_environment_and_git_init_change_the_rules(scan: Scan, root: Path) -> None:
    tree = scan({"env/lib/a.py": "", "b.py": ""})
    write_files(root, {"env/pyvenv.cfg": ""})
    assert tree.changes()["env/lib/a.py"] is None
    git(root, "init")
    write_files(root, {".git/info/exclude": "b.py"})
    assert tree.changes()["b.py"] is None


def test_the_per_user_folder_is_never_part_of_a_project(
    scan: Scan, root: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("CODECAIRN_HOME", str(root / "state"))
    assert list(scan({"state/index.db": "", "a.py": ""}).files) == ["a.py"]


@either_method
@pytest.mark.parametrize("cause", ["write", "wake", "close"])
def test_waiting_ends(scan: Scan, root: Path, cause: str) -> None:
    tree = scan({})
    while tree.wait(0):
        pass
    results = []
    waiter = threading.Thread(target=lambda: results.append(tree.wait(100)))
    waiter.start()
    write_files(root, {"a.py": ""}) if cause == "write" else getattr(tree, cause)()
    waiter.join()
    assert results == [True]
