"""Nothing that was acknowledged is lost."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from codecairn.base.errors import InvalidFile, StorageFailed
from codecairn.memory.store.backups import backup_of
from support.clients import run_cli
from support.memories import Project
from support.platforms import posix_only
from support.projects import git, make_repository

CODE = {"tax.py": "def rate(net):\n    return net * 0.2\n"}
EACH = 500


def test_four_writers_killed_again_and_again(project):
    def write(name):
        chance, acknowledged = random.Random(name), []
        while len(acknowledged) < EACH:
            script = Path(__file__).with_name("writer.py")
            command = [
                sys.executable,
                script,
                project.root,
                name,
                str(len(acknowledged)),
                str(EACH),
            ]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
                lines = [writer.stdout.readline() for _ in range(chance.randint(1, 250))]
                writer.kill()
                assert lines[0], "the writer failed"
                acknowledged += "".join([*lines, writer.stdout.read()]).split()
        return acknowledged

    with ThreadPoolExecutor(4) as pool:
        acknowledged = {memo for ids in pool.map(write, "abcd") for memo in ids}
    assert len(acknowledged) == 4 * EACH
    stores = project.memory.stores
    assert {record.id for record in stores.writable().active("memo")} >= acknowledged
    assert {entry.id for entry in backup_of(stores.location).read()} >= acknowledged


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("where", [".", ".."])
def test_git_init_adopts_the_store(project, running, where):
    project.write(CODE)
    memo = project.memo("before", entity="rate", path="tax.py")
    project.call("activate_persona", name="zhuge")
    if not running:
        project.stop()
    top = make_repository((project.root / where).resolve())
    project.memo("after")
    assert ".codecairn" not in git(top, "ls-files")
    project.stop()
    shutil.rmtree(project.root / ".codecairn")
    assert project.contents() == ["after", "before"]
    assert project.standing(memo) == ("current", "tax.py", "rate")
    assert project.call("list_personas")["active"] == "zhuge"


def test_removing_a_worktree_moving_the_clone_and_deleting_the_index(root, tmp_path, home):
    make_repository(root, CODE)
    git(root, "worktree", "add", "-qb", "side", "../side")
    with Project(root.parent / "side") as side:
        side.memo(entity="rate")
    git(root, "worktree", "remove", "../side")
    shutil.rmtree(home / ".codecairn")
    with Project(root.rename(root.parent / "moved")) as moved:
        assert [(memo["branch"], memo["state"]) for memo in moved.recall()] == [("side", "current")]


def test_a_new_clone_is_offered_the_backup(project, tmp_path):
    make_repository(project.root, CODE)
    project.memo("early", entity="rate")
    git(project.root, "remote", "add", "origin", "https://user:secret@localhost/Team/shop.git")
    project.memo("late")
    project.stop()
    shutil.rmtree(project.root)
    clone = make_repository(tmp_path.resolve() / "new", CODE, "git@localhost:team/shop")
    assert "memo restore" in run_cli("recall", cwd=clone).stderr
    assert run_cli("memo", "restore", cwd=clone).stdout == "Imported 2 memos.\n"
    with Project(clone) as new:
        result = new.call("system_recall", keywords="")
        assert [memo["state"] for memo in result["memos"]] == ["unanchored", "current"]
        assert "notes" not in result
        assert new.memory.transfer.restore().memos == 0
        assert len(backup_of(new.memory.stores.location).path.read_text().splitlines()) == 2
    with Project(make_repository(tmp_path.resolve() / "other", CODE, "git@localhost:x/y")) as other:
        assert "notes" not in other.call("system_recall", keywords="")


@pytest.mark.parametrize("start", [0, 8192], ids=["header", "pages"])
@pytest.mark.parametrize("tool", ["memo", "system_recall"])
def test_a_damaged_file_is_set_aside_reported_and_restored(project, start, tool):
    project.memo("precious")
    database = project.memory.stores.location.database
    project.stop()
    damaged = database.read_bytes()[:start].ljust(database.stat().st_size, b"\x55")
    database.write_bytes(damaged)
    arguments = {"items": [{"content": "new"}]} if tool == "memo" else {"keywords": ""}
    notes = project.call(tool, **arguments)["notes"]
    (aside,) = (p for p in database.parent.glob("*.damaged*") if p.name[-1].isdigit())
    assert str(aside) in notes[0]
    assert aside.read_bytes() == damaged
    assert "precious" in project.contents()


def test_a_newer_format_is_refused_and_left_alone(project):
    project.write(CODE)
    project.memo(entity="rate")
    database = project.memory.stores.location.database
    project.stop()
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA user_version = 99")
    before = database.read_bytes()
    for attempt in (project.memo, project.recall):
        with pytest.raises(InvalidFile, match="newer codecairn"):
            attempt()
    assert "newer codecairn" in project.relevant("rate").notes[0]
    project.stop()
    assert database.read_bytes() == before


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(project):
    project.memo("kept")
    store = project.memory.stores.writable()
    with store.read() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StorageFailed, match="Free some space"):
        project.call("memo", items=[{"content": "small"}, {"content": "big " * 20_000}])
    assert project.contents() == ["kept"]
    store.close()
    project.memo("later")
    assert project.contents() == ["later", "kept"]


@posix_only
def test_memos_are_read_where_nothing_can_be_written(project):
    project.write(CODE)
    project.memo("kept", entity="rate")
    database = project.memory.stores.location.database
    project.stop()
    # As on a read-only disk, SQLite cannot make the files that it needs beside the database.
    blocked = [database.with_name(f"{database.name}-{ending}") for ending in ("shm", "wal")]
    for path in blocked:
        path.symlink_to("nowhere/at-all")
    assert (
        project.contents() == [memo.content for memo in project.relevant("rate").memos] == ["kept"]
    )
    with pytest.raises(StorageFailed):
        project.memo("refused")
    for path in blocked:
        path.unlink()
    project.memo("later")
    assert project.contents() == ["later", "kept"]


def test_a_folder_that_cannot_be_written_gives_a_clear_error(project):
    # Permissions do not stop root, but a file in the folder's place does.
    if os.name == "posix" and os.geteuid():
        project.root.chmod(0o555)
    else:
        project.write({".codecairn": ""})
    with pytest.raises(StorageFailed, match="nothing was saved"):
        project.memo()
    assert project.recall() == []
    project.root.chmod(0o755)


def test_a_failed_backup_is_a_note(project, home):
    project.workspace.index.wait()
    (home / ".codecairn" / "backups").write_text("")
    assert "backup" in project.call("memo", items=[{"content": "kept"}])["notes"][0]
    assert project.contents() == ["kept"]


def backed_up(project):
    return {entry.content for entry in backup_of(project.memory.stores.location).read()}


@pytest.mark.parametrize("asked_between", [True, False])
def test_the_backup_follows_a_change_of_address(project, tmp_path, asked_between):
    make_repository(project.root, CODE, "git@localhost:old/shop")
    project.memo("kept")
    git(project.root, "remote", "set-url", "origin", "git@localhost:new/store")
    if asked_between:
        project.recall()
        assert backed_up(project) == {"kept"}
    git(tmp_path, "clone", "-q", str(project.root), "clone")
    git(tmp_path / "clone", "remote", "set-url", "origin", "git@localhost:newer/store")
    with Project(tmp_path.resolve() / "clone") as clone:
        assert clone.memory.transfer.restore().memos == 1
    database = project.memory.stores.location.database
    project.stop()
    database.write_bytes(b"x" * 5000)
    assert project.contents() == ["kept"]


@pytest.mark.parametrize("put_back", ["store", "backup"])
def test_the_backup_misses_nothing_after_a_return_to_a_snapshot(project, put_back):
    project.memo("one")
    location = project.memory.stores.location
    path = location.database if put_back == "store" else backup_of(location).path
    project.stop()
    snapshot = path.read_bytes()
    project.memo("two")
    project.stop()
    path.write_bytes(snapshot)
    project.memo("three")
    project.memo("four")
    assert backed_up(project) == {"one", "two", "three", "four"}


@posix_only
@pytest.mark.parametrize(
    ("setting", "folder_mode", "file_mode"),
    [
        (None, 0o700, 0o600),
        ("umask", 0o700, 0o600),
        ("1", 0o2770, 0o660),
        ("group", 0o2770, 0o660),
        ("all", 0o2775, 0o664),
        ("0640", 0o2750, 0o640),
    ],
)
def test_the_memory_is_private_unless_git_shares_the_repository(
    project, setting, folder_mode, file_mode
):
    def modes():
        return folder.stat().st_mode & 0o7777, {p.stat().st_mode & 0o777 for p in folder.iterdir()}

    folder = make_repository(project.root, CODE) / ".git" / "codecairn"
    if setting:
        git(project.root, "config", "core.sharedRepository", setting)
    project.memo()
    assert (folder / "memory.db-wal").exists()
    assert modes() == (folder_mode, {file_mode})
    # The first release left everything to the umask.
    project.stop()
    (folder / "history.db").touch()
    for path in (folder, *folder.iterdir()):
        path.chmod(0o755 if path == folder else 0o644)
    project.recall()
    assert modes() == (folder_mode, {file_mode})


@posix_only
def test_recorded_changes_are_private_without_a_memo(root):
    make_repository(root, CODE)
    (root / "tax.py").write_text("def rate(net):\n    return net\n")
    assert run_cli("kb", "record-change", "PR-1", "--base", "HEAD", cwd=root).returncode == 0
    assert (root / ".git/codecairn/history.db").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("tool", ["memo", "revise_memo"])
def test_a_write_that_waits_for_another_process_holds_up_no_question(project, monkeypatch, tool):
    project.write(CODE)
    memo = project.memo("one", entity="rate")
    arguments = {"items": [{"entity": "rate", "content": "two"}]}
    if tool == "revise_memo":
        arguments = {"memo_id": memo, "action": "correct", "content": "two"}
    waiting = threading.Event()
    pause = SimpleNamespace(
        monotonic=time.monotonic, sleep=lambda s: waiting.set() or time.sleep(s)
    )
    monkeypatch.setattr("codecairn.base.database.time", pause)
    path = project.memory.stores.location.database
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        write = pool.submit(project.call, tool, **arguments)
        assert waiting.wait(60)
        assert project.call("read_symbol", symbol_name="rate")["memos"][0]["content"] == "one"
        assert not write.done()
    write.result()
    assert "two" in project.contents()
