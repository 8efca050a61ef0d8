"""What `apply` keeps, and when it writes nothing."""

import json
import os

import pytest

from codecairn.workspace.code import rename
from support.clients import run_cli
from support.platforms import posix_only
from support.projects import make_repository

LIB = "def charge():\n    return 1\n"
USE = "from lib import charge\ncharge()\n"
NAMES = {"symbol_name": "charge", "new_name": "bill", "apply": True}


def texts(project):
    return [(project.root / name).read_text() for name in ("lib.py", "use.py")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_the_name_changes(project, encoding):
    text = '# Déjà vu, à côté de la forêt\r\nfrom lib import charge\nx = "é", charge()\r\ncharge()'
    project.write({"lib.py": LIB, "use.py": text.encode(encoding)})
    project.call("rename_symbol", **NAMES)
    assert (project.root / "use.py").read_bytes() == text.replace("charge", "bill").encode(encoding)


def test_a_name_that_the_encoding_cannot_hold_is_refused(project):
    use = f"# Déjà vu, à côté de la forêt\n{USE}".encode("cp1252")
    project.write({"lib.py": LIB, "use.py": use})
    assert "cannot hold" in project.error("rename_symbol", **NAMES | {"new_name": "请求"})
    assert (project.root / "lib.py").read_text() == LIB


@posix_only
def test_modes_are_kept_and_a_read_only_file_stops_it_all(project):
    project.write({"lib.py": LIB, "use.py": USE})
    (project.root / "use.py").chmod(0o444)
    assert "use.py is read-only" in project.error("rename_symbol", **NAMES)
    assert texts(project) == [LIB, USE]
    (project.root / "use.py").chmod(0o750)
    project.call("rename_symbol", **NAMES)
    assert os.stat(project.root / "use.py").st_mode & 0o777 == 0o750


@pytest.mark.parametrize("typed", [USE + "charge()\n", "pass\n"])
def test_unsaved_edits_stop_it(project, typed):
    project.write({"lib.py": LIB, "use.py": USE}).type("use.py", typed)
    assert project.call("rename_symbol", **NAMES | {"apply": False})["edits"]
    assert "file_changed: use.py has unsaved edits" in project.error("rename_symbol", **NAMES)
    assert texts(project) == [LIB, USE]


def test_a_file_that_is_merely_open_does_not(project):
    project.write({"lib.py": LIB, "use.py": USE}).type("use.py", USE)
    assert project.call("rename_symbol", **NAMES)["total_files"] == 2
    assert [row["file"] for row in project.impact("bill")["callers"]] == ["use.py"]


@pytest.mark.parametrize("step", ["by_file", "write_together"])
def test_a_write_by_someone_else_meanwhile_stops_it(project, monkeypatch, step):
    project.write({"lib.py": LIB, "use.py": USE})
    real = getattr(rename, step)

    def overtaken(*arguments):
        project.write({"use.py": f"# new\n{USE}"})
        return real(*arguments)

    monkeypatch.setattr(rename, step, overtaken)
    assert "use.py has changed since it was read" in project.error("rename_symbol", **NAMES)
    assert texts(project) == [LIB, f"# new\n{USE}"]


def test_an_unfinished_index_stops_it(project):
    project.write({"lib.py": LIB, "use.py": USE})
    with project.session.code.question() as asked:
        asked.view.complete = False
        with pytest.raises(rename.IndexBuilding, match="unfinished"):
            rename.plan_for(asked, "charge", "bill")


def test_a_plan_leaves_the_graph_as_it_was(project):
    project.write({"lib.py": LIB, "use.py": USE})
    before = project.impact("charge")
    project.call("rename_symbol", **NAMES | {"apply": False})
    project.error("rename_symbol", **NAMES | {"new_name": "charge"})
    assert project.impact("charge") == before


def test_memos_follow_even_among_twins(project):
    body = "    def {}(self):\n        pass\n"
    project.write({"a.py": "class Cart:\n" + "".join(map(body.format, ("add", "drop", "keep")))})
    item = {"category": "decision", "entity": "Cart.drop", "path": "a.py", "content": "Why so"}
    project.call("memo", items=[item])
    project.call("rename_symbol", symbol_name="Cart.drop", new_name="remove", apply=True)
    project.call("rename_symbol", symbol_name="Cart", new_name="Basket", apply=True)
    (memo,) = project.call("read_symbol", symbol_name="Basket.remove")["memos"]
    assert (memo["content"], memo["state"]) == ("Why so", "current")


def test_the_command(root):
    make_repository(root, {"lib.py": LIB, "use.py": USE, "notes.md": "See charge.\n"})
    planned = run_cli("rename", "charge", "bill", cwd=root).stdout
    assert "notes.md:1" in planned and "Add --apply to change 3 lines in 2 files." in planned
    done = json.loads(run_cli("rename", "charge", "bill", "--apply", "--json", cwd=root).stdout)
    assert done["applied"] and (root / "use.py").read_text() == USE.replace("charge", "bill")
