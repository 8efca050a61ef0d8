"""Unsaved buffers, and files that do not parse."""

import pytest

from support.graphs import calls, names, opened
from support.projects import write_files

GOOD = """\
def first():
    return 1


class Shop:
    def open(self):
        return first()

    def close(self, late=False):
        return [late]


def last():
    return Shop().close()
"""
DEFINED = {"first", "Shop", "Shop.open", "Shop.close", "last"}
USER = "from shop import Shop, last\ndef user():\n    last()\n    Shop().close()\n"
HALF_TYPED = ["def ", "def new(", "def new(a, b", "def new(self, x=[", "class New(", "x = {"]


@pytest.fixture
def index(root):
    write_files(root, {"shop.py": GOOD, "user.py": USER})
    with opened(root) as index:
        index.wait()
        yield index


def lines_of(index):
    with index.fresh() as view:
        return {symbol.qualified: symbol.line for symbol in view.graph.visible()}


def is_unsaved(index, path):
    with index.fresh() as view:
        return view.graph.files[path].unsaved


def typed_in(row, text):
    lines = GOOD.split("\n")
    indent = "    " if 4 < row < 10 else ""
    return "\n".join([*lines[:row], indent + text, *lines[row:]])


def test_unsaved_text_is_seen_at_once_and_goes_with_its_buffer(index):
    index.set_buffer("editor", "shop.py", GOOD + "def typed(): ...\n")
    assert "typed" in names(index)
    assert is_unsaved(index, "shop.py")
    with index.on_disk() as view:
        assert not view.graph.named("typed")
    assert "typed" in names(index)
    index.close_buffer("editor", "shop.py")
    assert "typed" not in names(index)


def test_a_write_wins_over_a_buffer_that_is_merely_open(index, root):
    index.set_buffer("editor", "shop.py", GOOD.replace("\n", "\r\n"))
    assert not is_unsaved(index, "shop.py")
    write_files(root, {"shop.py": "def written(): ...\n"})
    assert names(index) == {"written", "user"}


def written(root, number):
    text = f"def written_{number}(): ...\n"
    write_files(root, {"shop.py": text})
    return text


def test_a_clean_buffer_never_overrides_the_disk(index, root):
    index.set_buffer("editor", "shop.py", GOOD)
    for number in range(12):
        written(root, number)
        assert names(index) == {f"written_{number}", "user"}
    index.rebuild()
    assert names(index) == {"written_11", "user"}
    (root / "shop.py").unlink()
    assert names(index) == {"user"}


def test_a_reload_is_clean_even_if_it_arrives_after_the_next_write(index, root):
    index.set_buffer("editor", "shop.py", GOOD)
    reloaded = written(root, 1)
    names(index)
    written(root, 2)
    index.set_buffer("editor", "shop.py", reloaded)
    assert names(index) == {"written_2", "user"}


def test_a_buffer_is_judged_before_any_index_runs(root):
    write_files(root, {"shop.py": GOOD})
    with opened(root) as index:
        index.set_buffer("editor", "shop.py", GOOD)
        index.set_buffer("editor", "shop.py", written(root, 1))
        written(root, 22)
        assert names(index) == {"written_22"}


def test_a_saved_buffer_is_clean_although_a_formatter_rewrote_the_file(index, root):
    index.set_buffer("editor", "shop.py", "def typed( ): ...\n")
    written(root, 1)
    index.save_buffer("editor", "shop.py")
    assert names(index) == {"written_1", "user"}


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        (b"x = 1", "x = 1\n"),
        (b"\xef\xbb\xbfx = 1\r\n", "x = 1\r\n"),
        (b"x = 'caf\xe9'\n", "x = 'caf\ufffd'\n"),
    ],
)
def test_an_editors_own_reading_of_a_file_is_not_an_edit(index, root, saved, shown):
    (root / "shop.py").write_bytes(saved)
    index.set_buffer("editor", "shop.py", shown)
    written(root, 1)
    assert names(index) == {"written_1", "user"}


def test_undoing_past_a_save_is_unsaved(index, root):
    saved = GOOD + "def more(): ...\n"
    index.set_buffer("editor", "shop.py", saved)
    write_files(root, {"shop.py": saved})
    assert not is_unsaved(index, "shop.py")
    index.set_buffer("editor", "shop.py", GOOD)
    assert "more" not in names(index)


def test_a_write_under_unsaved_text_is_noted(index, root):
    index.set_buffer("editor", "shop.py", "def typed(): ...\n")
    names(index)
    write_files(root, {"shop.py": "def written(): ...\n"})
    with index.fresh() as view:
        assert view.graph.named("typed")
        assert "shop.py changed on disk" in view.notes[0]


def test_the_later_of_two_editors_wins(index):
    index.set_buffer("one", "shop.py", "def early(): ...\n")
    index.set_buffer("two", "shop.py", "def late(): ...\n")
    assert names(index) == {"late", "user"}
    index.drop_editor("two")
    assert names(index) == {"early", "user"}


def test_a_new_buffer_is_indexed_unless_its_path_is_ignored(index, root):
    write_files(root, {".gitignore": "out/\n"})
    index.set_buffer("editor", "new.py", "def fresh(): ...\n")
    index.set_buffer("editor", "out/new.py", "def ignored(): ...\n")
    assert names(index) - DEFINED == {"user", "fresh"}


@pytest.mark.parametrize("text", HALF_TYPED)
def test_a_half_typed_line_loses_no_definition_and_no_caller(index, root, text):
    before, linked = lines_of(index), calls(index)
    for row in (0, 3, 7, 11):
        write_files(root, {"shop.py": typed_in(row, text)})
        moved = {name: before[name] + (before[name] > row) for name in DEFINED}
        assert moved.items() <= lines_of(index).items()
        assert {call for call in linked if call[0] == "user"} <= calls(index)
        write_files(root, {"shop.py": GOOD})
        assert calls(index) == linked


@pytest.mark.parametrize("row", [0, 3, 7, 11])
@pytest.mark.parametrize("text", HALF_TYPED[:3])
def test_a_file_that_was_never_seen_whole_keeps_its_other_definitions(root, row, text):
    write_files(root, {"shop.py": typed_in(row, text)})
    with opened(root) as index:
        assert names(index) >= DEFINED
        assert "syntax error" in index.report().partial["shop.py"]


def test_a_definition_that_is_being_retyped_keeps_its_last_good_form(index):
    index.set_buffer("editor", "shop.py", "\n" + GOOD.replace("close(self, late=False):", "clo"))
    assert lines_of(index)["Shop.close"] == 10
    assert ("user", "Shop.close") in calls(index)
    with index.fresh() as view:
        assert "last good form" in view.notes_on(["shop.py"])[0]


def test_supposing_is_undone(index):
    linked = calls(index)
    with index.fresh(), index.supposing({"shop.py": None}) as graph:
        assert list(graph.files) == ["user.py"]
        assert not graph.files["user.py"].resolution.edges
    assert calls(index) == linked
