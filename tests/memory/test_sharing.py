"""Exports, and sharing them through git."""

import json

import pytest

from codecairn.base.errors import InvalidFile
from codecairn.memory.values import NewKnowledge
from support.clients import run_cli
from support.memories import Project
from support.projects import commit, git, make_repository

TOTAL = (
    "def total(cart):\n    net = sum(line.price for line in cart.lines)\n    return round(net)\n"
)


@pytest.fixture
def mate(project, tmp_path):
    make_repository(project.root, {"cart.py": TOTAL})
    git(tmp_path, "clone", "-q", str(project.root), "mate")
    with Project(tmp_path.resolve() / "mate") as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    return tmp_path / "memos.jsonl"


def test_a_teammate_gets_the_same_memos_once(project, mate, file):
    project.memo("多行\n\u2028text", entity="total")
    project.memory.record_knowledge(
        [NewKnowledge(category="design", summary="Rounds", symbols=("total",))]
    )
    project.memory.transfer.export_to(file)
    first, second = (mate.memory.transfer.import_from([file]) for _ in range(2))
    assert (first.memos, first.facts, second.memos, second.facts) == (1, 1, 0, 0)
    assert (mate.recall(), mate.memory.knowledge_entries()) == (
        project.recall(),
        project.memory.knowledge_entries(),
    )
    assert mate.memory.transfer.exported() == file.read_text(encoding="utf-8")
    assert mate.memory.transfer.export_to(file) == 0


def test_revisions_converge_in_any_order(project, mate, file):
    memo = project.memo("first")
    project.memory.transfer.export_to(file)
    mate.memory.transfer.import_from([file])
    project.call("revise_memo", memo_id=memo, action="correct", content="mine")
    mate.call("revise_memo", memo_id=memo, action="correct", content="theirs")
    ours, theirs = project.memory.transfer.exported(), mate.memory.transfer.exported()
    file.write_text(f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> other\n")
    for side in (project, mate):
        result = side.memory.transfer.import_from([file])
        assert (result.revisions, result.notes) == (1, ())
        assert side.contents() == ["theirs"]
    assert project.memory.transfer.exported() == mate.memory.transfer.exported()


def test_an_export_keeps_lines_that_were_not_imported_yet(project, mate, file):
    for side in (project, mate):
        side.memo(side.root.name)
        side.memory.transfer.export_to(file)
    contents = {json.loads(line)["content"] for line in file.read_text().splitlines()}
    assert contents == {"project", "mate"}


def test_moves_travel_with_the_export(project, mate, file):
    memo = project.memo(entity="total")
    edited = TOTAL.replace("total", "amount").replace("round(net)", "round(net, 2)")
    commit(project.root, {"cart.py": None, "bill.py": edited})
    assert project.standing(memo) == ("changed", "bill.py", "amount")
    project.memory.transfer.export_to(file)
    git(mate.root, "pull", "-q")
    mate.memory.transfer.import_from([file])
    assert mate.standing(memo) == ("changed", "bill.py", "amount")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_reads_as_windows_saves_it(project, mate, file, encoding):
    project.memo("库存")
    file.write_bytes(
        f"\r\n{project.memory.transfer.exported()}".replace("\n", "\r\n").encode(encoding)
    )
    mate.memory.transfer.import_from([file])
    assert mate.contents() == ["库存"]


def test_bad_lines_are_named_and_a_newer_format_is_refused(project, mate, file):
    project.memo("good")
    line = project.memory.transfer.exported()
    file.write_text(line + line.replace('"format":2', '"format":99'))
    with pytest.raises(InvalidFile, match=r"Line 2 .* newer"):
        mate.memory.transfer.import_from([file])
    assert mate.recall() == []
    file.write_text(line + '{"cut\n' + line.replace('"time":"2', '"time":"x'))
    assert "line 2, 3" in mate.memory.transfer.import_from([file]).notes[0]
    assert mate.contents() == ["good"]


def test_export_never_overwrites_another_kind_of_file(project, file):
    file.write_text("My notes\n")
    with pytest.raises(InvalidFile):
        project.memory.transfer.export_to(file)
    assert file.read_text() == "My notes\n"


def test_the_shell_pipes_an_export_into_an_import(project, mate):
    project.memo("piped")
    lines = run_cli("memo", "export", cwd=project.root).stdout
    assert run_cli("memo", "import", "-", cwd=mate.root, input=lines).stdout == "Imported 1 memo.\n"


def test_a_first_format_export_still_reads_and_matches_its_code(project, file):
    """If the fingerprint of unchanged code ever differs, every stored memo turns `changed`."""
    project.write({"cart.py": TOTAL})
    look = {
        "path": "cart.py",
        "name": "total",
        "kind": "function",
        "fingerprint": "b6420d1d05810908f627cf30",
    }
    record = {"type": "record", "format": 1, "id": "m1", "kind": "memo", "category": "change"}
    record |= {"time": "2026-01-02T03:04:05.000Z", "content": "old", "anchors": [{"look": look}]}
    file.write_text(json.dumps(record))
    project.memory.transfer.import_from([file])
    assert project.standing("m1") == ("current", "cart.py", "total")
