import os
import random
import sqlite3
from contextlib import closing

import pytest

from support.graphs import calls, keep_nothing_unpacked, names, opened
from support.projects import commit, git, make_repository, write_files

PROJECT = {
    "a.py": "def one(): ...\n",
    "b.py": "from a import one\ndef two():\n    one()\n",
    "c.py": "def three(): ...\n",
}


def build(root):
    with opened(root) as index:
        index.wait()
        return index.work


def database(home):
    (path,) = (home / ".codecairn" / "indexes").glob("*.db")
    return path


def test_a_restart_does_only_the_work_that_changes_call_for(root):
    write_files(root, PROJECT)
    assert build(root) == (3, 3)
    assert build(root) == (0, 0)
    write_files(root, {"c.py": "def four(): ...\n"})
    assert build(root) == (1, 1)


def test_a_change_that_keeps_size_and_time_is_seen_after_a_restart(root):
    write_files(root, PROJECT)
    before = os.stat(root / "a.py")
    build(root)
    write_files(root, {"a.py": "def uno(): ...\n"})
    os.utime(root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    with opened(root) as index:
        assert names(index) == {"uno", "two", "three"}
        assert calls(index) == set()


def test_a_worktree_and_a_branch_switch_reuse_parses(root, tmp_path):
    make_repository(root, PROJECT)
    build(root)
    git(root, "worktree", "add", "--quiet", "-b", "side", str(tmp_path / "side"))
    assert build(tmp_path / "side") == (0, 3)
    commit(tmp_path / "side", {"c.py": "def four(): ...\n"})
    assert build(tmp_path / "side") == (1, 1)
    git(root, "merge", "--quiet", "side")
    assert build(root) == (0, 1)


def test_rebuilding_parses_everything_again(root):
    write_files(root, PROJECT)
    build(root)
    with opened(root) as index:
        index.rebuild()
        index.wait()
        assert index.work == (3, 3)
        assert index.state.mode == "full"


def test_indexing_writes_nothing_into_the_project(root):
    write_files(root, PROJECT)
    build(root)
    assert sorted(os.listdir(root)) == sorted(PROJECT)


def test_unsaved_text_stays_out_of_the_saved_index(root):
    write_files(root, PROJECT)
    with opened(root) as index:
        index.set_buffer("editor", "a.py", "def renamed(): ...\n")
        assert calls(index) == set()
        index.wait()
    with opened(root) as index:
        assert calls(index) == {("two", "one")}
        assert index.work == (0, 0)


def test_two_processes_never_leave_a_mixture(root):
    write_files(root, PROJECT)
    with opened(root) as first:
        first.wait()
        write_files(root, {"a.py": "def uno(): ...\n"})
        build(root)
        write_files(root, {"a.py": PROJECT["a.py"], "c.py": "def four(): ...\n"})
        first.wait()
    with opened(root) as index:
        assert calls(index) == {("two", "one")}


@pytest.mark.parametrize("damage", ["garbage", "truncated", "empty", *range(6)])
def test_a_damaged_index_is_rebuilt(root, home, damage):
    write_files(root, PROJECT)
    build(root)
    data = bytearray(database(home).read_bytes())
    if isinstance(damage, int):
        rng = random.Random(damage)
        for at in rng.sample([at for at, byte in enumerate(data) if byte and at > 100], 12):
            data[at] ^= 0x55
    else:
        data = {"garbage": b"not a database" * 500, "truncated": data[:5000], "empty": b""}[damage]
    database(home).write_bytes(data)
    for _ in range(2):
        with opened(root) as index:
            index.wait()
            assert names(index) == {"one", "two", "three"}
            assert calls(index) == {("two", "one")}


def unpacked(graph):
    return {path for path, file in graph.files.items() if file._symbols or file._resolution}


def test_a_restored_graph_unpacks_only_what_it_is_asked_about(root, monkeypatch):
    keep_nothing_unpacked(monkeypatch)
    write_files(root, PROJECT)
    build(root)
    with opened(root) as index, index.fresh() as view:
        graph = view.graph
        assert graph.symbol_count == 3
        assert list(graph.names()[0].equal("three")) == ["three"]
        assert unpacked(graph) == set()
        (one,) = graph.named("one")
        assert graph.count_incoming(one) == 2
        assert unpacked(graph) == {"a.py"}
        assert "two" in {graph.symbol(edge.source).name for edge in graph.incoming(one)}
        assert unpacked(graph) == {"a.py", "b.py"}


def test_a_symbol_that_is_held_stays_itself_when_its_file_is_let_go(root, monkeypatch):
    keep_nothing_unpacked(monkeypatch)
    write_files(root, PROJECT)
    with opened(root) as index:
        index.wait()
        with index.fresh() as view:
            (one,) = view.graph.named("one")
        assert unpacked(view.graph) == set()
        with index.fresh() as view:
            assert view.graph.named("one")[0] is view.graph.files["a.py"].symbols[1] is one


def lose_facts(home):
    """As another process does when it rebuilds the index, or sweeps old facts away."""
    with closing(sqlite3.connect(database(home))) as connection, connection:
        connection.execute("DELETE FROM facts")


@pytest.mark.parametrize("edit", [{}, {"a.py": "def uno(): ...\n"}], ids=["unchanged", "edited"])
def test_facts_that_go_from_under_a_running_index_are_made_again(root, home, monkeypatch, edit):
    keep_nothing_unpacked(monkeypatch)
    write_files(root, PROJECT)
    build(root)
    with opened(root) as index:
        index.wait()
        lose_facts(home)
        write_files(root, edit)
        assert names(index) == {"uno" if edit else "one", "two", "three"}
        assert calls(index) == (set() if edit else {("two", "one")})
        index.wait()
    assert build(root) == (0, 0)


def test_the_edges_of_packed_files_are_counted_singly_and_in_bulk(root, monkeypatch):
    keep_nothing_unpacked(monkeypatch)
    write_files(root, PROJECT | {"d.py": "from a import one\n" + "one()\n" * 2500})
    build(root)
    with opened(root) as index, index.fresh() as view:
        (one,) = view.graph.named("one")
        assert {view.graph.count_incoming(one) for _ in range(50)} == {2503}
        assert len(view.graph.incoming(one)) == 2503
