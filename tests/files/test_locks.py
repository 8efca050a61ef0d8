"""Writers of one file take turns, and the file stays the file that it was."""

import os
import subprocess
import sys

import pytest

from codecairn.files.locks import editing
from codecairn.files.text import write_atomically
from support.platforms import posix_only

ADD_LINES = """
import sys
from pathlib import Path
from codecairn.files.locks import editing
from codecairn.files.text import write_atomically
path = Path(sys.argv[1])
print(flush=True)
input()
for _ in range(60):
    with editing(path):
        write_atomically(path, path.read_bytes() + b"line\\n")
"""


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@posix_only
def test_writers_with_their_own_per_user_folders_lose_nothing(root, tmp_path, link):
    first = second = root / "facts.md"
    first.touch()
    if link:
        link(first, second := tmp_path / "linked.md")
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", ADD_LINES, path],
            env={**os.environ, "CODECAIRN_HOME": str(tmp_path / f"home{number}")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for number, path in enumerate((first, second))
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    for writer in writers:
        writer.communicate()
    assert first.read_text() == second.read_text() == "line\n" * 120
    assert os.listdir(root) == ["facts.md"]


@posix_only
def test_the_lock_of_a_writer_that_died_is_taken_over(root):
    script = ADD_LINES.partition("print")[0] + "with editing(path): __import__('os')._exit(0)"
    subprocess.run([sys.executable, "-c", script, root / "facts.md"], check=True)
    assert os.listdir(root) == [".facts.md.lock"]
    with editing(root / "facts.md"):
        pass
    assert os.listdir(root) == []


def test_a_lock_leaves_no_folder_behind(root):
    with editing(root / "config" / "personas.json"):
        pass
    assert os.listdir(root) == []


@pytest.mark.parametrize("data", [b"a", b"much longer than before"])
def test_a_hard_linked_file_stays_one_file(root, data):
    (root / "one").write_bytes(b"before")
    os.link(root / "one", root / "two")
    write_atomically(root / "one", data)
    assert (root / "one").samefile(root / "two")
    assert (root / "two").read_bytes() == data


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give files away")
def test_a_file_keeps_its_owner(root):
    (root / "one").touch()
    os.chown(root / "one", 1234, 1234)
    write_atomically(root / "one", b"new")
    assert (root / "one").stat().st_uid == 1234
