"""Finding a name in every text, before and after the words are listed."""

import threading
from contextlib import closing

import pytest

from codecairn.base.errors import OutsideProject
from codecairn.files.paths import read_listed
from codecairn.index.live import Index
from codecairn.index.saved.store import IndexStore

FILES = {
    "start.py": b"total = 1",
    "comment.py": b"subtotal = 1  # the TOTAL\n",
    "longer.py": b"subtotal = total_price = 1\n",
    "wide.log": "a total\n".encode("utf-16"),
    "unmarked.log": "this is the total of all the lines\n".encode("utf-16-le"),
    "binary.dat": b"\0\0\0\0 total \xff",
    ".env": b"PASSWORD=total\n",
}


def holding(index, name):
    with index.fresh() as view:
        return sorted(text.path for text in view.graph.texts.holding(name))


def test_a_scan_finds_what_the_word_index_finds_and_fetches_texts_together(root, monkeypatch):
    for name, data in FILES.items():
        (root / name).write_bytes(data)
    with closing(Index(root)) as index:
        index.wait()
    fetches, fetch = [], IndexStore.texts
    monkeypatch.setattr(IndexStore, "texts", lambda *args: fetches.append(1) or fetch(*args))
    expected = ["comment.py", "start.py", "unmarked.log", "wide.log"]
    with closing(Index(root)) as index:
        assert holding(index, "total") == expected
        assert len(fetches) <= 1
        with index.fresh() as view:
            while view.graph.texts.catch_up():
                pass
        assert holding(index, "total") == expected


def test_a_listed_file_is_not_read_through_a_link_that_took_its_place(root, tmp_path):
    (root / "notes.txt").write_text("inside")
    inode = (root / "notes.txt").stat().st_ino
    assert read_listed(root, "notes.txt", inode, 100) == b"inside"
    (tmp_path / "outside.txt").write_text("outside")
    (root / "notes.txt").rename(root / "moved.txt")
    (root / "notes.txt").symlink_to(tmp_path / "outside.txt")
    with pytest.raises(OutsideProject):
        read_listed(root, "notes.txt", inode, 100)


def test_lines_are_found_wherever_they_lie(root):
    text = "".join(f"# {'é' * (number * 37 % 900)}\n" for number in range(60)) + "last = 1"
    with closing(Index(root)) as index:
        file = index.parse("long.py", text)
    lines = ["", *text.split("\n"), "", ""]
    assert file.lines(range(len(lines))) == dict(enumerate(lines))
    assert [file.lines([number])[number] for number in range(len(lines))] == lines


def test_a_quiet_question_is_asked_of_the_whole_index_and_may_fail(root):
    (root / "cart.py").write_text("def total(): ...\n")
    seen, asked = [], threading.Event()
    with closing(Index(root)) as index:
        index.ask_when_quiet(lambda view: (seen.extend(view.graph.files), asked.set()))
        index.ask_when_quiet(lambda view: 1 / 0)
        index.start()
        assert asked.wait(60)
        assert (seen, index.state.state) == (["cart.py"], "ready")
