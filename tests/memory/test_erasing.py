"""An erased memo's text is in no file that codecairn wrote, and does not come back."""

import json
import re

import pytest

from codecairn.base.errors import InvalidArgument
from support.clients import run_cli
from support.memories import Project
from support.projects import files_holding, git, make_repository

CODE = {"tax.py": "def rate(net):\n    return net * 0.2\n"}
ORIGIN = "git@localhost:team/shop"
WORD = "zzqxmadeupword"


@pytest.fixture
def holders(tmp_path, home):
    """The files that hold the word. The word index may store it without its first letters."""
    return lambda: files_holding(WORD[3:], tmp_path, home)


def erase(project, memo):
    return project.call("revise_memo", memo_id=memo, action="erase", reason=f"It said {WORD}")


def test_every_version_leaves_every_copy(project, tmp_path, holders):
    make_repository(project.root, CODE)
    project.memo("first")
    memo = project.memo(f"{WORD} " * 2000, entity="rate", act=WORD, category=WORD)
    project.call("revise_memo", memo_id=memo, action="correct", content="mended", reason=WORD)
    project.memo("last")
    git(project.root, "remote", "add", "origin", ORIGIN)
    project.memory.transfer.export_to(tmp_path / "outside.txt")
    printed = project.memory.transfer.exported()
    project.write({"docs/memos.jsonl": printed.replace("\n", "\r\n").encode("utf-16")})
    project.call("open_timeline", open_browser=False)
    project.call("code_search", query=WORD)
    assert {"memos.jsonl", "outside.txt", "project_timeline.html"} <= set(holders())
    with Project(project.root) as other:
        assert other.contents(WORD) == ["mended"]
        result = erase(project, memo)
        assert holders() == []
        assert other.contents() == ["last", "first"]
        assert other.relevant("rate").memos == ()
    assert result["memo"]["status"] == "erased"
    assert sum(note.startswith("Erased from") for note in result["notes"]) == 3
    export = (project.root / "docs/memos.jsonl").read_text("utf-16")
    assert export == project.memory.transfer.exported()
    page = (project.root / "project_timeline.html").read_text("utf-8")
    shown = json.JSONDecoder().raw_decode(page, re.search(r'"memos":', page).end())[0]
    assert [row["content"] for row in shown] == ["last", "first"]


def test_no_import_or_restore_brings_it_back(project, tmp_path, holders):
    make_repository(project.root, CODE, ORIGIN)
    memo = project.memo(WORD)
    project.call("revise_memo", memo_id=memo, action="correct", content=f"{WORD} again")
    old = project.memory.transfer.exported()
    erase(project, memo)
    later = old.replace('"revision":1', '"revision":9')
    assert project.memory.transfer.import_from([], later).memos == 0
    with Project(make_repository(tmp_path.resolve() / "new", CODE, ORIGIN)) as new:
        new.memory.transfer.restore()
        new.memory.transfer.import_from([], old)
        assert new.contents() == project.contents() == []
    assert holders() == []
    with pytest.raises(InvalidArgument, match="was erased"):
        project.call("revise_memo", memo_id=memo, action="confirm")


@pytest.mark.parametrize("origin", [ORIGIN, "git@localhost:fork/shop"])
def test_it_reaches_another_clone_through_the_backup_or_an_export(
    project, tmp_path, holders, origin
):
    make_repository(project.root, CODE, ORIGIN)
    memo = project.memo(WORD)
    with Project(make_repository(tmp_path.resolve() / "other", CODE, origin)) as other:
        other.memory.transfer.import_from([], project.memory.transfer.exported())
        erase(project, memo)
        if origin != ORIGIN:
            other.memory.transfer.import_from([], project.memory.transfer.exported())
        other.memo("later")
        assert other.contents() == ["later"]
        assert holders() == []


def test_it_reaches_the_backup_of_another_user_of_the_store(project, home, holders, monkeypatch):
    memo = project.memo(WORD)
    project.memo("kept")
    project.stop()
    with monkeypatch.context() as patch:
        patch.setenv("CODECAIRN_HOME", str(home / "second"))
        erase(project, memo)
        project.stop()
    assert holders() == ["memos.jsonl"]
    project.recall()
    assert holders() == []


def test_the_store_from_before_git_init_and_a_damaged_one(project, holders):
    project.write(CODE)
    memo = project.memo(WORD)
    make_repository(project.root)
    project.memo("kept")
    database = project.memory.stores.location.database
    project.stop()
    database.write_bytes(b"x" * 100 + database.read_bytes()[100:])
    assert project.contents() == ["kept", WORD]
    assert any(".damaged-" in note for note in erase(project, memo)["notes"])
    assert (holders(), project.contents()) == ([], ["kept"])


def test_an_imported_memo_is_not_imported_again(project, holders):
    row = {"category": "fix", "entity": WORD, "act": "-", "path": "tax.py", "content": "old"}
    project.write(CODE)
    project.memory.transfer.import_from([], json.dumps(row))
    (project.root / "tax.py").rename(project.root / "vat.py")
    (memo,) = project.recall()
    erase(project, memo["id"])
    project.memory.transfer.import_from([], json.dumps(row))
    assert (project.recall(), holders()) == ([], [])


def test_a_recorded_fact_can_be_erased_and_recorded_anew(project, holders):
    make_repository(project.root, CODE)

    def record(detail):
        fact = {"category": "design", "summary": "The tariff is fixed", "detail": detail}
        return project.call("record_facts", facts=[fact])["ids"][0]

    first = record(WORD)
    assert project.call("search_codebase", query=WORD)["facts"]
    erase(project, first)
    assert holders() == []
    assert project.call("search_codebase", query=WORD)["facts"] == []
    assert record("By law") == record("By law") != first
    assert [fact.detail for fact in project.memory.knowledge_entries()] == ["By law"]


@pytest.mark.parametrize("action", ["correct", "supersede"])
def test_replaced_text_does_not_live_on_as_the_entity(project, action):
    result = project.call("revise_memo", memo_id=project.memo(WORD), action=action, content="New")
    assert result["memo"]["entity"] == "New"


def test_a_copy_that_cannot_be_mended_is_named(project, tmp_path, holders):
    memo, export = project.memo(WORD), tmp_path / "memos.jsonl"
    project.memory.transfer.export_to(export)
    good = export.read_text()
    export.write_text(good + "a stray line\n")
    assert f"may still be in {export.resolve()}" in erase(project, memo)["notes"][0]
    export.write_text(good)
    assert run_cli("memo", "revise", memo, "erase", cwd=project.root).stdout.endswith("erased.\n")
    assert holders() == []


def test_an_interrupted_erasure_is_finished_at_the_next_start(project, holders, monkeypatch):
    memo = project.memo(WORD)
    with monkeypatch.context() as patch:
        patch.setattr(project.memory.stores, "saved", lambda store: [])
        erase(project, memo)
    project.stop()
    assert holders()
    project.recall()
    assert holders() == []
