"""Every changed file is seen, and what could not be compared is named."""

import os
import shlex

import pytest

from codecairn.base.errors import InvalidArgument
from support.clients import run_cli
from support.platforms import posix_only
from support.projects import commit, git, make_repository, write_files

LIB = "def charge(amount):\n    return amount * 2\n"
BREAKING = LIB.replace("amount):", "amount, currency):")
USE = "from lib import charge\n\n\ndef pay():\n    return charge(1)\n"
SHOP = {"lib.py": LIB, "use.py": USE}


def changed(result):
    return [(row["change"], row["file"], row["name"]) for row in result["changed"]]


def broken(result):
    return [row["file"] for row in result["broken"]]


def unjudged(result):
    return {row["file"]: row["reason"] for row in result.get("unjudged", ())}


def test_files_that_are_not_code_are_listed_after_definitions(diff):
    before = SHOP | {"compose.yml": "a: 1\n", "logo.png": b"\0a", "README.md": "# Shop\nOne.\n"}
    after = {"compose.yml": "a: 2\n", "logo.png": None, "Dockerfile": "FROM x\n"}
    after |= {"README.md": "# Shop\nTwo.\n", "use.py": USE.replace("1", "2")}
    result = diff(before, after | {"lib.py": LIB + "# Why.\n"})
    assert changed(result) == [
        ("body", "use.py", "pay"),
        ("body", "README.md", "Shop"),
        ("body", "compose.yml", "compose.yml"),
        ("added", "Dockerfile", "Dockerfile"),
        ("removed", "logo.png", "logo.png"),
    ]
    assert list(result["layout_only"]) == ["lib.py"]
    assert not unjudged(result)


def test_a_removed_script_is_compared_and_a_removed_text_is_only_listed(diff):
    before = {"bin/sweep": "#!/usr/bin/python3\ndef broom(): ...\n", "NOTICE": "Ours.\n"}
    result = diff(before, dict.fromkeys(before))
    assert {("removed", "bin/sweep", "broom"), ("removed", "NOTICE", "NOTICE")} <= {
        *changed(result)
    }
    assert "not parsed" not in str(result)


def test_a_file_that_was_only_touched_is_not_listed(diff, root):
    diff(SHOP | {"compose.yml": "a: 1\n"})
    os.utime(root / "compose.yml", (1, 1))
    assert changed(diff()) == []


def test_definitions_that_change_places_are_a_change(diff):
    before = {"a.c": "enum side { LEFT, RIGHT };\n", "b.py": "def f(): ...\nf()\n"}
    after = {"a.c": "enum side { RIGHT, LEFT };\n", "b.py": "f()\ndef f(): ...\n"}
    assert [row["file"] for row in diff(before, after)["changed"]] == ["a.c", "b.py"]


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_files_that_git_was_told_to_overlook_are_compared(diff, root, flag):
    make_repository(root, SHOP | {"a.yml": "a: 1\n", "b.yml": "b: 1\n"})
    git(root, "update-index", flag, "lib.py", "use.py", "a.yml", "b.yml")
    assert changed(diff()) == []
    result = diff(after={"lib.py": BREAKING, "a.yml": "a: 2\n"})
    assert changed(result) == [("signature", "lib.py", "charge"), ("body", "a.yml", "a.yml")]
    assert broken(result) == ["use.py"]


def test_a_file_outside_a_sparse_checkout_is_not_taken_for_deleted(diff, root):
    make_repository(root, {"far/lib.py": LIB, "near/a.py": ""})
    commit(root, {"far/lib.py": BREAKING})
    git(root, "sparse-checkout", "set", "near")
    result = diff(base="HEAD~")
    assert changed(result) == [("body", "far/lib.py", "lib.py")]
    assert "sparse checkout" in unjudged(result)["far/lib.py"]
    assert "leaves out 1 source file" in " ".join(diff()["notes"])


@pytest.fixture
def submodule(root, tmp_path):
    make_repository(root, {"use.py": USE.replace("lib", "sub.lib")})
    origin = make_repository(tmp_path / "origin", {"lib.py": LIB, "a.yml": "a: 1\n"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(origin), "sub")
    commit(root)
    return root / "sub"


def test_a_submodule_is_looked_into(diff, root, submodule):
    assert changed(diff()) == []
    assert ("added", "sub/lib.py", "charge") in changed(diff(base="HEAD~"))
    result = diff(after={"sub/lib.py": BREAKING, "sub/a.yml": None})
    expected = [("signature", "sub/lib.py", "charge"), ("removed", "sub/a.yml", "a.yml")]
    assert (changed(result), broken(result)) == (expected, ["use.py"])
    commit(submodule)
    assert broken(diff()) == ["use.py"]
    commit(root)
    assert (broken(diff()), broken(diff(base="HEAD~"))) == ([], ["use.py"])


def test_a_submodule_that_moved_and_is_not_checked_out_is_named(diff, root, submodule):
    commit(submodule, {"lib.py": BREAKING})
    commit(root)
    git(root, "submodule", "deinit", "--force", "sub")
    assert not unjudged(diff())
    assert "git submodule update --init" in unjudged(diff(base="HEAD~"))["sub"]
    assert not unjudged(diff(after={".codecairn.toml": 'exclude = ["sub"]\n'}, base="HEAD~"))


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        (BREAKING + f"LOGO = '{'A' * 20_000}'\n", "minified"),
        (BREAKING + "# padding\n" * 4000, "max_file_bytes"),
        (BREAKING + "def (\n", "new syntax error"),
    ],
    ids=["minified", "large", "syntax"],
)
def test_a_file_that_can_no_longer_be_parsed_fails_the_check(root, after, reason):
    make_repository(root, SHOP | {".codecairn.toml": "max_file_bytes = 30000\n"})
    write_files(root, {"lib.py": after})
    done = run_cli("diff", "--fail-on", "broken", cwd=root)
    assert done.returncode == 1
    assert "Could not be judged" in done.stdout
    assert reason in done.stdout
    assert "Risk: medium" in done.stdout


def test_a_file_that_was_never_parsed_is_named_and_fails_nothing(diff):
    bundle = "var a = 1;" * 2000
    result = diff(
        {"app.js": bundle, "old.py": "def (\n"}, {"app.js": bundle + "f();", "old.py": "def (\n\n"}
    )
    assert ("body", "app.js", "app.js") in changed(result)
    assert "not compared: app.js" in " ".join(result["notes"])
    assert not unjudged(result)


def test_syntax_that_the_c_grammar_lacks_hides_no_break(diff):
    lib = "int charge(int amount) { return amount; }\nint pay(void) { return charge(1); }\n"
    after = lib.replace("amount)", "amount, int tax)") + "int odd(void) { return 1 @ 2; }\n"
    result = diff({"lib.c": lib}, {"lib.c": after})
    assert (broken(result), unjudged(result)) == (["lib.c"], {})


@posix_only
def test_a_linked_folder_is_named(diff, root, tmp_path):
    root.mkdir(exist_ok=True)
    (root / "shared").symlink_to(write_files(tmp_path / "outside", {"lib.py": LIB}))
    assert "shared (it is a link out of the project)" in " ".join(diff({"a.py": ""})["notes"])


@pytest.fixture
def origin(tmp_path):
    """`work` breaks a call, and `main` has moved on."""
    origin = make_repository(tmp_path / "origin", SHOP | {"b.py": "B = 1\n", "c.py": "C = 1\n"})
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin, "checkout", "-b", "work")
    commit(origin, {"lib.py": BREAKING, "b.py": "B = 2\n", "c.py": "C = 2\n"})
    git(origin, "checkout", "main")
    commit(origin, {"newer.py": "def newer(): ...\n"})
    return origin


def clone(origin, root, *options):
    git(origin, "clone", "--branch=work", *options, origin.as_uri(), str(root))


def test_a_shallow_clone_says_which_fetch_mends_it(diff, root, origin):
    clone(origin, root, "--depth=1")
    with pytest.raises(InvalidArgument, match="--unshallow"):
        diff(base="HEAD~")
    git(root, "fetch", "--depth=1", "origin", "main:refs/remotes/origin/main")
    result = diff(base="origin/main")
    assert list(unjudged(result)) == ["."]
    git(root, *shlex.split(result["notes"][0].split("`")[1])[1:])
    result = diff(base="origin/main")
    assert (unjudged(result), broken(result)) == ({}, ["use.py"])
    assert "newer" not in [row["name"] for row in result["changed"]]


def test_a_shallow_clone_of_a_merge_is_compared_with_its_parent(diff, root, origin):
    git(origin, "checkout", "work")
    git(origin, "merge", "--no-edit", "main")
    clone(origin, root, "--depth=1", "--no-single-branch")
    result = diff(base="origin/main")
    assert (unjudged(result), broken(result)) == ({}, ["use.py"])


@pytest.mark.parametrize("without", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_the_old_files(diff, root, origin, without):
    clone(origin, root, f"--filter={without}")
    assert broken(diff(base="origin/main")) == ["use.py"]


@posix_only
def test_a_partial_clone_runs_no_program_that_it_names(root, origin, tmp_path):
    clone(origin, root, "--filter=blob:none")
    git(root, "config", "remote.origin.uploadpack", f"touch '{tmp_path}/ran'; git-upload-pack")
    done = run_cli("diff", "origin/main", cwd=root)
    assert done.returncode == 1
    assert "remote.origin.uploadpack" in done.stderr
    assert not (tmp_path / "ran").exists()
