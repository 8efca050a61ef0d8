"""Real git is the judge of what is in a project, and a fresh scan the judge of what changed."""

import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from codecairn.files.tree import Tree
from support.platforms import linux_only, posix_only
from support.projects import commit, git, make_repository, write_files

NAMES = ["a", "b", "ab", "B", "a.py", "b.log", "a b", "é", "x.tar.gz", "[a]", "#a", "!b", "a-", "7"]
GLOBS = [
    *NAMES,
    *["*", "**", "***", "?", "??", "a*", "*b", "*a*", "*.log", "*.gz", "*.tar.gz", "*.*", "a**b"],
    *["[ab]", "[!a]", "[^a-b]*", "[a-]*", "[]a]", "[b-a]", "[[:digit:]]", "[[:upper:]7]", "[a"],
    *["\\[a]", "\\#a", "\\!b", "a\\ b", "a\\", "[[]a]", "[a/b]", "[[:nope:]]", "[é]?", "[\\]a]"],
]


def random_path(chance: random.Random, depth: int = 4) -> str:
    return "/".join(chance.choices(NAMES[:3], k=chance.randrange(depth)) + chance.sample(NAMES, 1))


def random_rules(chance: random.Random) -> str:
    lines = []
    for _ in range(chance.randint(1, 6)):
        above = chance.choices(["a", "b", "*", "**", "a*"], k=chance.choice([0, 0, 1, 1, 2, 3]))
        start = chance.choice(["", "", "", "/", "!", "!", "!/"])
        end = chance.choice(["", "", "", "/", "  ", "\\ "])
        lines.append(start + "/".join([*above, chance.choice(GLOBS)]) + end)
    return chance.choice(["\n", "\r\n"]).join(lines) + "\n"


def write_if_possible(root: Path, path: str, text: str) -> None:
    try:
        write_files(root, {path: text})
    except (FileExistsError, IsADirectoryError, NotADirectoryError):
        return


def fill(root: Path, chance: random.Random) -> None:
    for path in sorted((random_path(chance) for _ in range(70)), key=len, reverse=True):
        write_if_possible(root, path, "x")


def listed_by_git(root: Path) -> set[str]:
    output = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return {path for path in output.split("\0") if path and (root / path).is_file()}


def scanned(root: Path) -> set[str]:
    with closing(Tree(root)) as tree:
        tree.scan()
        return set(tree.files)


@linux_only
@pytest.mark.parametrize("seed", range(12))
def test_a_scan_lists_what_git_lists(root: Path, home: Path, seed: int) -> None:
    chance = random.Random(seed)
    make_repository(root)
    fill(root, chance)
    git(root, "--literal-pathspecs", "add", "--", *chance.sample(sorted(listed_by_git(root)), 4))
    for _ in range(8):
        for folder in ("", "a/", "b/", "a/b/"):
            write_if_possible(root, f"{folder}.gitignore", random_rules(chance))
        write_files(root, {".git/info/exclude": random_rules(chance)})
        write_files(home, {".config/git/ignore": random_rules(chance)})
        assert scanned(root) == listed_by_git(root)


@linux_only
@pytest.mark.parametrize("watch", ["auto", "portable", "poll"])
@pytest.mark.parametrize("seed", range(4))
def test_changes_keep_a_copy_equal_to_the_disk(
    root: Path, seed: int, watch: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("CODECAIRN_WATCH", watch)
    chance = random.Random(seed)
    make_repository(root)
    fill(root, chance)
    with closing(Tree(root)) as tree:
        tree.scan()
        copy = {path: (root / path).read_bytes() for path in tree.files}
        for _ in range(40):
            for _ in range(chance.randint(1, 5)):
                disturb(root, chance)
            for path, stamp in tree.changes().items():
                if stamp is None:
                    copy.pop(path, None)
                else:
                    copy[path] = (root / path).read_bytes()
            assert copy == {path: (root / path).read_bytes() for path in listed_by_git(root)}
            assert copy.keys() == tree.files.keys()
        assert watch != "portable" or tree.method == "watchfiles"


def disturb(root: Path, chance: random.Random) -> None:
    path, other = root / random_path(chance, 3), root / random_path(chance, 3)
    match chance.choice(["write"] * 4 + ["rename"] * 3 + ["delete", "rules", "track", "untrack"]):
        case "write":
            write_if_possible(root, random_path(chance), chance.choice("abcdef"))
        case "rules":
            file = chance.choice([".gitignore", "a/.gitignore", ".git/info/exclude"])
            write_if_possible(root, file, random_rules(chance))
        case "rename" if path.exists() and other.parent.is_dir() and not other.exists():
            if not other.is_relative_to(path):
                path.rename(other)
        case "delete" if path.exists():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        case "track" if path.exists():
            git(root, "--literal-pathspecs", "add", "--force", "--", str(path))
        case "untrack":
            git(root, "read-tree", "--empty")


def test_a_root_inside_a_repository_obeys_the_rules_above_it(root: Path) -> None:
    files = {"app/api/kept.log": "", "app/api/gen/a.py": "", "app/api/b.tmp": "", "app/api/c": ""}
    make_repository(root, {"app/api/tracked.log": ""})
    rules = {".gitignore": "/app/api/gen\n*.log\n", "app/.gitignore": "!api/kept.log\n"}
    write_files(root, files | rules | {".git/info/exclude": "app/api/*.tmp\n"})
    inner = root / "app" / "api"
    assert scanned(inner) == listed_by_git(inner) == {"c", "kept.log", "tracked.log"}


def test_an_ignored_folder_opened_as_a_project_has_its_files(root: Path) -> None:
    make_repository(root, {".gitignore": "*\n"})
    write_files(root, {"scratch/a.py": "", "scratch/b.log": "", "scratch/.gitignore": "*.log"})
    assert scanned(root / "scratch") == {"a.py", ".gitignore"}


def test_git_configuration_is_obeyed(root: Path, home: Path) -> None:
    make_repository(root)
    write_files(root, {"A.LOG": "", "Build/x": "", "Gen1": "", "kept": ""})
    write_files(home, {"mine": "*.log\nbuild\n/gen?\n"})
    git(root, "config", "core.excludesFile", "~/mine")
    git(root, "config", "core.ignoreCase", "true")
    assert scanned(root) == listed_by_git(root) == {"kept"}


def test_submodules_are_in_and_other_checkouts_out(root: Path, tmp_path: Path) -> None:
    library = make_repository(tmp_path / "library", {"lib.py": "", ".gitignore": "*.o\n"})
    make_repository(root, {"main.py": ""})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "vendor/lib")
    commit(root, {".gitignore": "new.py\n"})
    git(root, "worktree", "add", "trees/second")
    make_repository(root / "clone", {"other.py": ""})
    write_files(root, {"vendor/lib/x.o": "", "vendor/lib/new.py": ""})
    with closing(Tree(root)) as tree:
        tree.scan()
        inside = {f"vendor/lib/{name}" for name in ("lib.py", "new.py", ".gitignore")}
        assert set(tree.files) == {"main.py", ".gitignore", ".gitmodules", *inside}
        assert tree.skipped == {
            "clone": "clone is a separate git repository",
            "trees/second": "trees/second is another worktree",
        }
        # Moved, as Windows does not delete git's read-only objects.
        (root / "clone" / ".git").rename(tmp_path / "removed")
        assert "clone/other.py" in tree.changes()
        assert list(tree.skipped) == ["trees/second"]
    assert "main.py" in scanned(root / "trees" / "second")


def test_a_plain_folder_of_clones_is_one_project(root: Path) -> None:
    make_repository(root / "api", {"a.py": ""})
    make_repository(root / "web", {"b.ts": ""})
    git(root / "api", "worktree", "add", "../api-fix")
    write_files(root, {"web/.git/info/exclude": "/dist\n", "web/dist/b.js": ""})
    assert scanned(root) == {"api/a.py", "web/b.ts"}


def test_ignore_rules_hold_when_git_is_not_installed(
    root: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    make_repository(root, {"a.py": "", ".gitignore": "*.log\n"})
    write_files(root, {"b.log": ""})
    monkeypatch.setenv("PATH", "")
    with closing(Tree(root)) as tree:
        tree.scan()
        assert set(tree.files) == {"a.py", ".gitignore"}
        assert "git was not found" in tree.problems[0]


@posix_only
def test_hostile_patterns_do_not_backtrack_for_ever(root: Path) -> None:
    rules = "*a" * 40 + "b\n" + "**/a/" * 20 + "b\n" + "[" * 3000 + "\n"
    files = {"a" * 200: "", "a/" * 60 + "c": "", ".gitignore": rules}
    assert scanned(write_files(root, files)) == set(files)
