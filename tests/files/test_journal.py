"""All of a rename's files change or none does, however its process ends."""

import os
import random
import subprocess
import sys
import time
from contextlib import closing

import pytest

from codecairn.base.errors import StorageFailed
from codecairn.files import journal
from codecairn.files.journal import Change, recover, write_together
from codecairn.workspace.workspace import Workspace
from support.platforms import posix_only
from support.projects import write_files

USERS = 25
KILLS = 60

# Renames to and fro for ever, and prints a line when it is about to write.
VICTIM = """
import sys
from pathlib import Path
from codecairn.workspace.code import api, rename
from codecairn.workspace.workspace import Workspace

write = rename.write_together
rename.write_together = lambda *arguments: (print(flush=True), write(*arguments))
root = Path(sys.argv[1])
code = api.Code(Workspace(root))
while True:
    names = ["charge", "bill"] if "charge" in (root / "lib.py").read_text() else ["bill", "charge"]
    code.rename(*names, apply=True)
"""


def project_with(name):
    users = {f"use{n}.py": f"from lib import {name}\r\n{name}()\r\n" for n in range(USERS)}
    return {"lib.py": f"def {name}(): ...\n", **users}


def on_disk(root):
    return {path.name: path.read_bytes().decode() for path in root.iterdir()}


def test_a_rename_is_killed_and_the_next_start_settles_it(root):
    rng = random.Random(1)
    write_files(root, project_with("charge"))
    for _ in range(2):
        command = [sys.executable, "-P", "-c", VICTIM, str(root)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as victim:
            assert victim.stdout.readline(), "the victim ended by itself"
            time.sleep(rng.random() ** 2 / 25)  # only spreads the moment of the kill
            victim.kill()
        with closing(Workspace(root)):
            assert on_disk(root) in (project_with("charge"), project_with("bill"))


# For each line of input, a child writes to and fro until it is killed after that many seconds.
KILLER = """
import os, signal, sys, time
from pathlib import Path
import filelock
from codecairn.files.journal import Change, write_together

root = Path(sys.argv[1])
for line in sys.stdin:
    started, starting = os.pipe()
    if not (child := os.fork()):
        while True:
            old = {path.name: path.read_bytes() for path in sorted(root.iterdir())}
            words = (b"charge", b"bill") if b"charge" in old["lib.py"] else (b"bill", b"charge")
            os.write(starting, b".")
            write_together(root, [Change(n, data, data.replace(*words)) for n, data in old.items()])
    os.read(started, 1)
    time.sleep(float(line))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    print(flush=True)
"""


@posix_only
def test_many_kills_at_random_moments(root, record_property):
    rng, whole = random.Random(1), (project_with("charge"), project_with("bill"))
    write_files(root, whole[0])
    command, pipe, caught = [sys.executable, "-P", "-c", KILLER, str(root)], subprocess.PIPE, 0
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as killer:
        for _ in range(KILLS):
            print(rng.random() / 20, file=killer.stdin, flush=True)
            assert killer.stdout.readline()
            caught += on_disk(root) not in whole
            recover(root)
            assert on_disk(root) in whole
    record_property("half_done", caught)


CHANGES = [Change(name, b"old", b"new") for name in "abc"]
CHANGES += [Change("to", None, b"new"), Change("from", b"old", None)]
BEFORE = dict.fromkeys(["a", "b", "c", "from"], "old")
AFTER = dict.fromkeys(["a", "b", "c", "to"], "new")


def die_after(root, count):
    """In another process, which ends at once when it has made this many of the changes."""
    script = f"""
import os
from pathlib import Path
from codecairn.files import journal
from codecairn.files.journal import Change
put, left = journal._put, [{count}]
def counted(*arguments):
    left[0] or os._exit(9)
    put(*arguments)
    left[0] -= 1
    left[0] or os._exit(9)
journal._put = counted
journal.write_together(Path({str(root)!r}), {CHANGES!r})
"""
    write_files(root, BEFORE)
    assert subprocess.run([sys.executable, "-P", "-c", script]).returncode == 9


@pytest.mark.parametrize("count", range(len(CHANGES) + 1))
def test_a_death_after_each_step(root, count):
    die_after(root, count)
    recover(root)
    assert on_disk(root) == (AFTER if count == len(CHANGES) else BEFORE)


@pytest.mark.parametrize(("edited", "rest"), [("a", AFTER), ("c", BEFORE)])
def test_an_edit_made_since_is_kept(root, caplog, edited, rest):
    die_after(root, 2)
    write_files(root, {edited: "mine"})
    recover(root)
    assert on_disk(root) == rest | {edited: "mine"}
    assert f"left alone: {edited}" in caplog.text


def test_a_hard_linked_file_that_was_half_overwritten(root, tmp_path):
    die_after(root, 1)
    os.link(root / "b", tmp_path / "b")
    write_files(root, {"b": "nld", ".b.0123abcd.tmp": "new"})
    recover(root)
    assert on_disk(root) == BEFORE and (tmp_path / "b").read_text() == "old"


def test_a_failed_write_undoes_the_others(root, monkeypatch):
    write = journal.write_atomically

    def full_at_c(path, *rest):
        if path.name == "c":
            raise OSError(28, "No space left on device")
        write(path, *rest)

    monkeypatch.setattr(journal, "write_atomically", full_at_c)
    with pytest.raises(StorageFailed, match="No space left"):
        write_together(write_files(root, BEFORE), CHANGES)
    assert on_disk(root) == BEFORE
