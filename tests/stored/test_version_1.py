"""What the first release stored opens whole.

That release wrote everything in `v1`, for the project in `project.json`. `memos.json` is what it
answered about each memo. Never edit these files or write them again with a later release.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.memories import Project
from support.projects import commit, files_holding, make_repository

V1 = Path(__file__).with_name("v1")
MEMOS = json.loads((V1 / "memos.json").read_text(encoding="utf-8"))
RECORDED = "Stock is locked in SKU order"


@pytest.fixture
def clone(project):
    """The project, with nothing but what git carries."""
    files = json.loads((V1 / "project.json").read_text(encoding="utf-8"))
    make_repository(project.root, files, origin="http://127.0.0.1:9/team/shop.git")
    return project


@pytest.fixture
def stored(clone):
    folder = clone.root / ".git" / "codecairn"
    folder.mkdir()
    for name in ("memory.db", "history.db"):
        shutil.copyfile(V1 / name, folder / name)
    return clone


def assert_whole(project):
    for before in MEMOS:
        now = project.call("revise_memo", memo_id=before["memo"]["id"], action="history")
        assert (now["memo"], now.get("history")) == (before["memo"], before.get("history"))
    active = {row["memo"]["id"] for row in MEMOS if "status" not in row["memo"]}
    assert {memo["id"] for memo in project.recall()} == active
    assert project.contents("库存") == ["库存按整数计算"]
    assert [fact.summary for fact in project.memory.knowledge_entries()] == [RECORDED]


def summaries(database):
    with closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as db:
        return db.execute("SELECT pr_id, summary FROM facts").fetchall()


def test_the_fixture_has_every_kind_of_memo():
    rows = [row["memo"] for row in MEMOS]
    assert {row["state"] for row in rows} == {"current", "changed", "gone", "unanchored"}
    assert {row.get("status") for row in rows} == {None, "superseded", "retracted"}


def test_the_store(stored):
    assert_whole(stored)
    stored.stop()
    assert_whole(stored)


def test_an_export(clone):
    clone.memory.transfer.import_from([V1 / "export.jsonl"])
    assert_whole(clone)


def test_an_export_adds_nothing_to_the_store_that_it_came_from(stored):
    before = stored.memory.transfer.exported()
    stored.memory.transfer.import_from([V1 / "export.jsonl"])
    assert stored.memory.transfer.exported() == before


def test_a_backup(clone, home):
    shutil.copytree(V1 / "backups", home / ".codecairn" / "backups")
    clone.memory.transfer.restore()
    assert_whole(clone)


def test_an_edit_after_the_upgrade_is_noticed(stored):
    (memo,) = stored.recall("deadlock")
    source = (stored.root / "app/stock.py").read_text()
    stored.write({"app/stock.py": source.replace("    return order", "    return order  # done")})
    assert stored.standing(memo["id"])[0] == "current"
    stored.write({"app/stock.py": source.replace("return order", "return stock")})
    assert stored.standing(memo["id"])[0] == "changed"


def test_known_facts(stored):
    assert {(f["status"], f["text"]) for f in stored.call("system_recall")["known_facts"]} == {
        ("active", "Amounts are whole cents"),
        ("active", "Never hold a lock over a request"),
        ("active", "Releasing twice is harmless"),
        ("candidate", "The cart keeps its order"),
    }
    # Its scope names the function as it was called before a rename.
    beside = stored.call("read_symbol", symbol_name="give_back")["known_facts"]
    assert {fact["scope"] for fact in beside} == {"symbol:release", "path:app/stock.py"}


def test_personas(stored):
    listed = stored.call("list_personas")
    sources = {row["name"]: row["source"] for row in listed["personas"]}
    assert listed["active"] == "captain"
    assert (sources["captain"], sources["pilot"]) == ("repository", "imported")
    assert "trump" not in sources
    assert "Keep it short" in stored.call("activate_persona", name="skipper")["llm_instruction"]


def test_settings(clone):
    with clone.workspace.index.fresh() as view:
        assert "tools/job.pyx" in view.graph.files
        assert "vendor_copy/old.py" not in view.graph.files


def test_recorded_changes(stored):
    found = stored.call("get_module_facts", module_id="PR-1", limit=100)["facts"]
    assert {fact["summary"] for fact in found} == {text for _, text in summaries(V1 / "history.db")}


def test_a_knowledge_file(root, tmp_path):
    copy = shutil.copy(V1 / "shop.db", tmp_path)
    written = summaries(V1 / "shop.db")
    assert RECORDED in [summary for _, summary in written]
    with Project(root, {"CODECAIRN_DB_PATH": str(copy)}) as other:
        for module, summary in written:
            found = other.call("get_module_facts", module_id=module, repo_name="shop", limit=100)
            assert summary in [fact["summary"] for fact in found["facts"]]


def test_erasing_reaches_what_the_release_wrote(stored, home):
    shutil.copytree(V1 / "backups", home / ".codecairn" / "backups")
    shutil.copyfile(V1 / "export.jsonl", stored.root / "memos.jsonl")
    (memo,) = (row["memo"] for row in MEMOS if "madeupword" in row["memo"]["content"])
    stored.call("revise_memo", memo_id=memo["id"], action="erase")
    assert files_holding("adeupword", stored.root, home) == []
    assert len(stored.recall()) == len(MEMOS) - 2


#: The definition, its file, an edit that the first fingerprint missed, and a reformat.
MISSED_EDITS = [
    ("quote", "app/money.py", ("\"'%s'\"", '"%s"'), ("% name", "% (name)  # Why.")),
    ("bump", "native/tally.c", ("(*p)++", "*p++"), ("(*p)++", "( *p )++ /* Why. */")),
]


@pytest.fixture(params=["store", "export"])
def old(request):
    if request.param == "store":
        return request.getfixturevalue("stored")
    project = request.getfixturevalue("clone")
    project.memory.transfer.import_from([V1 / "export.jsonl"])
    project.stop()
    return project


def state(project, name):
    (memo,) = (memo for memo in project.recall() if memo.get("symbol") == name)
    return memo["state"]


def replace(project, path, old, new):
    text = (project.root / path).read_text()
    assert old in text
    project.write({path: text.replace(old, new)})
    return text


@pytest.mark.parametrize(("name", "path", "edit", "reformat"), MISSED_EDITS, ids=["python", "c"])
def test_an_edit_before_the_upgrade(old, name, path, edit, reformat):
    original = replace(old, path, *edit)
    assert state(old, name) == "changed"
    old.stop()
    old.write({path: original.replace(*reformat)})
    assert state(old, name) == "current"


@pytest.mark.parametrize(("name", "path", "edit", "reformat"), MISSED_EDITS, ids=["python", "c"])
def test_an_edit_after_the_upgrade_needs_no_history(stored, name, path, edit, reformat):
    original = replace(stored, path, *reformat)
    commit(stored.root)
    assert state(stored, name) == "current"
    stored.call("read_symbol", symbol_name=name)
    stored.stop()
    stored.write({path: original.replace(*edit)})
    commit(stored.root)
    assert state(stored, name) == "changed"
