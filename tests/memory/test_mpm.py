"""Taking over from MPM-Coding."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from codecairn.base.errors import InvalidFile, NotFound
from support.memories import Project
from support.projects import git, make_repository, write_files

# Category, entity, act, path and content, then the time in UTC and at UTC+8.
MEMOS = [
    (
        "决策",
        "缓存",
        "选型",
        "-",
        "用 Redis\n- [x] 已确认",
        "2026-03-01 17:00:01",
        "2026-03-02 01:00:01",
    ),
    (
        "避坑",
        "pack()",
        "修复 (紧急)",
        "box.py",
        "先称重 <b>",
        "2026-03-03 02:00:00",
        "2026-03-03 10:00:00",
    ),
    ("fix", "ship", "Retry", "a.py", "Same words", "2026-03-04 02:00:00", "2026-03-04 10:00:00"),
    ("fix", "ship", "Retry", "b.py", "Same words", "2026-03-05 02:00:00", "2026-03-05 10:00:00"),
]
FIELDS = ("category", "entity", "act", "path", "content")
DATABASE, ARCHIVE, LOG = (
    ".mpm-data/mcp_memory.db",
    "dev-log-archive/memo_archive.jsonl",
    "dev-log.md",
)
PACK = "def pack(box):\n    return box.weigh(scale) + box.lid\n"
SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE memos (id INTEGER PRIMARY KEY, category, entity, act, path, content, timestamp);
CREATE TABLE system_state (key, value);
CREATE TABLE known_facts (type, summarize, created_at);
CREATE TABLE pending_hooks (hook_id, description, priority, status, created_at);
CREATE TABLE task_chains (task_id, description, status, phases_json, created_at);
"""
EXTRAS = """
INSERT INTO system_state VALUES ('active_persona', 'zhuge');
INSERT INTO known_facts VALUES ('铁律', '金额用整数分', '2026-03-12 11:20:04.518 +0800 CST m=+5.2');
INSERT INTO pending_hooks VALUES ('h1', 'Rotate keys', 'high', 'open', '2026-04-01 00:00:00'),
    ('h2', 'Old', 'low', 'closed', '2026-04-01 00:00:00');
INSERT INTO task_chains VALUES
    ('t1', 'Billing', 'running', '[{"name":"Copy","status":"passed"}]', '2026-04-02 00:00:00'),
    ('t2', 'Done', 'finished', NULL, '2026-04-02 00:00:00');
"""


def leave(root, names, extras=""):
    """As a killed MPM-Coding leaves them: the database's rows are only in its log."""
    if DATABASE in names:
        live = root.parent / "live.db"
        with closing(sqlite3.connect(live, isolation_level=None)) as db:
            db.executescript(SCHEMA + extras)
            db.executemany("INSERT INTO memos VALUES (NULL,?,?,?,?,?,?)", [m[:6] for m in MEMOS])
            for ending in ("", "-wal"):
                write_files(
                    root, {DATABASE + ending: (root.parent / f"live.db{ending}").read_bytes()}
                )
        live.unlink()
    if ARCHIVE in names:
        times = [f"{memo[6].replace(' ', 'T')}.3133333+08:00" for memo in MEMOS]
        rows = [
            dict(zip(FIELDS, m, strict=False), id=1, timestamp=t)
            for m, t in zip(MEMOS, times, strict=True)
        ]
        write_files(root, {ARCHIVE: "".join(f"{json.dumps(row)}\n" for row in rows)})
    if LOG in names:
        lines = [f"- [{m[4]}] **{m[6]}**: {m[0]} ({m[1]}) {m[2]}" for m in reversed(MEMOS)]
        text = "\n".join(["# Dev Log: shop", "", *lines]).replace("\n", "\r\n")
        write_files(root, {LOG: text.encode("utf-8-sig")})


def snapshot(root):
    files = (p for p in root.rglob("*") if p.is_file() and ".git" not in p.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    "names", [[DATABASE], [ARCHIVE], [DATABASE, LOG], [DATABASE, ARCHIVE, LOG]]
)
def test_each_memo_arrives_once_at_its_time(project, names):
    leave(make_repository(project.root), names)
    before = snapshot(project.root)
    found = [(*(m[name] for name in FIELDS), m["timestamp"]) for m in reversed(project.recall())]
    assert found == [(*memo[:5], f"{memo[5].replace(' ', 'T')}Z") for memo in MEMOS]
    assert snapshot(project.root) == before


def test_the_log_alone_is_in_local_time(project):
    leave(project.root, [LOG])
    found = [(m["category"], m["entity"], m["act"], m["content"]) for m in project.recall()]
    assert found[::-1] == [(*memo[:3], memo[4]) for memo in MEMOS]


def test_teammates_get_the_same_ids_from_any_source(project, tmp_path):
    leave(project.root, [DATABASE])
    leave(tmp_path / "mate", [LOG])
    with Project(tmp_path.resolve() / "mate") as mate:
        assert project.memory.transfer.import_from([], mate.memory.transfer.exported()).memos == 0
    assert len(project.recall()) == len(MEMOS)


def test_it_happens_once_and_outlives_the_originals(project):
    leave(project.root, [ARCHIVE])
    first = project.call("system_recall", keywords="称重")
    assert "4 memos were imported" in first["notes"][0]
    project.call("revise_memo", memo_id=first["memos"][0]["id"], action="retract")
    project.stop()
    assert "notes" not in project.call("system_recall", keywords="")
    assert project.memory.transfer.import_from([project.root / ARCHIVE]).memos == 0
    shutil.rmtree(project.root / "dev-log-archive")
    project.stop()
    assert len(project.recall()) == 3


def test_hooks_chains_older_facts_and_the_persona_arrive(project):
    leave(make_repository(project.root), [DATABASE], EXTRAS)
    lessons = "## MPM Known Facts\n- [pitfall] Never log tokens\n<!-- MPM_KNOWN_FACTS_END -->\n"
    project.write({"CLAUDE.md": lessons + "- [x] not a lesson\n"})
    assert project.call("list_personas")["active"] == "zhuge"
    assert project.contents(category="待办") == [
        "Billing\nstatus: running\n- Copy, passed",
        "Rotate keys\npriority: high",
    ]

    def facts():
        return [row["text"] for row in project.call("system_recall", keywords="")["known_facts"]]

    assert facts() == ["金额用整数分", "Never log tokens"]
    assert not (project.root / "known-facts.md").exists()
    assert project.call("set_known_fact", text="金额用整数分", status="rejected")["type"] == "铁律"
    assert facts() == ["Never log tokens"]


def test_imported_memos_are_unverified_follow_their_code_and_can_be_confirmed(project):
    leave(write_files(project.root, {"box.py": PACK}), [ARCHIVE])
    (early,) = project.relevant("pack").memos
    assert early.state == "unverified"
    assert not (project.root / ".codecairn").exists()
    assert [memo["state"] for memo in project.recall()] == [*["unverified"] * 3, "unanchored"]
    project.stop()
    project.write({"box.py": None, "crate.py": PACK.replace("pack", "fill")})
    assert project.standing(early.id) == ("unverified", "crate.py", "fill")
    project.call("revise_memo", memo_id=early.id, action="confirm")
    assert project.standing(early.id) == ("current", "crate.py", "fill")


def test_a_damaged_database_is_reported_and_the_archive_still_read(project):
    leave(write_files(project.root, {DATABASE: b"not SQLite" * 100}), [ARCHIVE])
    result = project.call("system_recall", keywords="")
    assert len(result["memos"]) == len(MEMOS)
    assert "mcp_memory.db cannot be read" in result["notes"][1]


def test_files_and_a_persona_library_import_by_path(project, tmp_path):
    make_repository(project.root)
    old = tmp_path / "old"
    leave(write_files(old, {"lib.json": '{"personas": [{"name": "pirate"}]}'}), [DATABASE, LOG])
    result = project.memory.transfer.import_from([old / LOG, old / DATABASE, old / "lib.json"])
    assert (result.memos, result.personas) == (len(MEMOS), 1)
    again = project.memory.transfer.import_from([old, old / "lib.json"])
    assert (again.memos, again.personas) == (0, 0)
    assert project.call("activate_persona", name="pirate")["source"] == "imported"
    assert git(project.root, "status", "--porcelain", "--ignored") == ""
    with pytest.raises(NotFound):
        project.memory.transfer.import_from([old / "missing"])
    with pytest.raises(InvalidFile, match="nothing that can be imported"):
        project.memory.transfer.import_from([write_files(old, {"x.txt": "hello"}) / "x.txt"])
