"""Local sources: their settings, their layouts, their faults and their merge."""

import os
import sqlite3
import threading
from contextlib import closing

import pytest

from codecairn.knowledge import knowledge_base
from codecairn.knowledge.settings import read_settings
from codecairn.knowledge.sync import merger
from codecairn.tools.knowledge import repo_catalogue
from codecairn.workspace.host import Host
from support.knowledge_files import APRIL, MARCH, connect, fact, foreign_file, module, sql
from support.projects import write_files


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that get merged."""
    names, read = [], merger.read_contents
    monkeypatch.setattr(merger, "read_contents", lambda p, n: names.append(p.name) or read(p, n))
    return names


def test_every_alias_is_read_and_ours_wins(tmp_path, home):
    older = {"PR_IMPACT_DB_PATH": " a.db ,, ~/b.db", "PR_IMPACT_REPO": "o/a, o/b", "GH_TOKEN": "gh"}
    settings = read_settings(older, tmp_path)
    assert settings.paths == (tmp_path / "a.db", home / "b.db")
    assert (settings.github_repos, settings.github_token) == (("o/a", "o/b"), "gh")
    theirs = older | {
        "TESTIGO_RECALL_REPO": "o/c",
        "GITHUB_TOKEN": "github",
        "TESTIGO_RECALL_AZURE_URL": "https://a.invalid/c/",
        "TESTIGO_RECALL_AZURE_SAS": "?sig=hidden",
        "CODECAIRN_REPO": " ",
    }
    settings = read_settings(theirs, tmp_path)
    assert (settings.github_repos, settings.github_token) == (("o/c",), "github")
    assert (settings.azure_urls, settings.azure_sas) == (("https://a.invalid/c/",), "sig=hidden")
    assert "hidden" not in repr(settings)
    ours = read_settings(theirs | {"CODECAIRN_REPO": "o/d", "CODECAIRN_KB_MAX_MB": "x"}, tmp_path)
    assert ours.github_repos == ("o/d",)
    assert "CODECAIRN_KB_MAX_MB" in ours.problems[0]


@pytest.mark.parametrize("order", ["old.db,new.db", "new.db,old.db"])
def test_the_newer_module_wins_whatever_the_order(home, order):
    # As text, the older time sorts last.
    older = module("SCAN:a", "rule one", at="2026-04-02T16:00:00+08:00", links=["a imports gone"])
    foreign_file(home / "old.db", "shop", older, module("SCAN:b", "rule kept"), summary="Old.")
    foreign_file(home / "new.db", "shop", module("SCAN:a", "rule two", at=APRIL), summary="New.")
    with connect(TESTIGO_RECALL_DB_PATH=order) as ask:
        assert sorted(ask.found("rule")) == ["rule kept", "rule two"]
        assert ask("list_modules")["repos"][0]["summary"] == "New."
        assert not ask("get_component_impact", component_name="gone")["dependencies"]
        (home / "new.db").unlink()
        assert sorted(ask.found("rule")) == ["rule kept", "rule one"]


def test_older_layouts_open_and_no_source_is_altered(tmp_path):
    foreign_file(tmp_path / "oldest.db", "a", module("m", "退信三次 stops mail"), oldest=True)
    edges = tmp_path / "repo-deps.db"
    sql(
        edges, "CREATE TABLE repo_dependencies (from_repo, to_repo, manifest, raw_import, relation)"
    )
    sql(edges, "INSERT INTO repo_dependencies VALUES ('a', 'b', NULL, NULL, NULL)")
    sql(
        foreign_file(tmp_path / "wal.db", "c", module("m", "mail is logged")),
        "PRAGMA journal_mode=WAL",
    )
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()}
    with connect(TESTIGO_RECALL_DB_PATH=tmp_path) as ask:
        assert (len(ask.found("mail")), len(ask.found("退信")), ask.notes()) == (2, 1, "")
        assert ask("get_repo_dependencies")["dependencies"][0]["relation"] == "depends_on"
    assert {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in tmp_path.iterdir()} == before


def test_rows_that_are_only_in_a_write_ahead_log_are_seen(tmp_path):
    path = foreign_file(tmp_path / "a.db", "a", module("m", "before"))
    with closing(sqlite3.connect(path)) as db, connect(CODECAIRN_DB_PATH=tmp_path) as ask:
        db.execute("PRAGMA journal_mode = WAL")
        assert ask.found("before") == ["before"]
        with db:
            db.execute("UPDATE facts SET summary = 'after'")
        assert ask.found("before; after") == ["after"]


def test_each_bad_file_is_named_while_the_rest_answer(tmp_path):
    good = foreign_file(tmp_path / "kb/good.db", "good", module("m", "sound fact"))
    write_files(tmp_path / "kb", {"page.db": "<html>", "cut.db": good.read_bytes()[:5000]})
    sql(tmp_path / "kb/other.db", "CREATE TABLE users (name)")
    foreign_file(tmp_path / "kb/huge.db", "huge", module("m", "sound " * 50_000))
    endless = foreign_file(tmp_path / "kb/view.db", "view")
    sql(endless, "DROP TABLE facts")
    sql(
        endless,
        "CREATE VIEW facts AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
        " SELECT i pr_id, i repo, i category, i summary, i detail FROM n",
    )
    paths = f"{tmp_path / 'kb'},{tmp_path / 'absent.db'}"
    with connect(CODECAIRN_DB_PATH=paths, CODECAIRN_KB_MAX_MB=0.2) as ask:
        assert ask.found("sound") == ["sound fact"]
        for words in (
            "page.db is not a knowledge base",
            "cut.db is corrupt",
            "other.db is not a knowledge base",
            "view.db is not a knowledge base",
            "huge.db is too large",
            "absent.db: it cannot be read",
        ):
            assert words in ask.notes()
        assert [state.state for state in ask.knowledge.source_states()] == [
            "ok",
            "unavailable",
        ]


def test_odd_values_are_read_as_well_as_they_can_be(tmp_path):
    odd = fact(b"caf\xe9 menu", None, confidence="high", source_files="", symbols='["\\ud800x", 3]')
    long = fact("long menu", "word " * 100_000, confidence=7, source_files="[" * 5000)
    path = foreign_file(tmp_path / "a.db", "a", module("m", odd, long, at="soon"))
    sql(path, "DELETE FROM pr_analyses")
    with connect(CODECAIRN_DB_PATH=path) as ask:
        first, second = ask("search_codebase", query="menu")["facts"]
    assert (first["summary"], first["confidence"], first["symbols"]) == (
        "caf\ufffd menu",
        0,
        ["?x"],
    )
    assert (second["confidence"], second["source_files"], second["detail"][-1]) == (1, [], "…")


def test_only_changed_files_are_merged_again(tmp_path, reads):
    for name in "ab":
        foreign_file(tmp_path / f"{name}.db", name, module("m", f"first {name}"))
    for _ in range(2):
        with connect(CODECAIRN_DB_PATH=tmp_path) as ask:
            assert len(ask.found("first")) == 2
    assert sorted(reads) == ["a.db", "b.db"]
    with connect(CODECAIRN_DB_PATH=tmp_path) as ask:
        assert len(ask.found("first")) == 2
        foreign_file(tmp_path / "a.db", "a", module("m", "second a", at=MARCH))
        foreign_file(tmp_path / "team/c.db", "c", module("m", "second c"))
        assert ask.found("first; second") == ["first b", "second a", "second c"]
    assert sorted(reads) == ["a.db", "a.db", "b.db", "c.db"]


def test_a_start_does_not_wait_for_the_merge_and_a_question_says_so(tmp_path, monkeypatch):
    foreign_file(tmp_path / "a.db", "shop", module("m", "late fact"))
    release, read = threading.Event(), merger.read_contents
    monkeypatch.setattr(merger, "read_contents", lambda *given: release.wait() and read(*given))
    with connect(CODECAIRN_DB_PATH=tmp_path) as ask:
        assert ask.knowledge.source_states()[0].state == "pending"
        assert "shop" in repo_catalogue(ask.session, 200)
        with monkeypatch.context() as patch:
            patch.setattr(knowledge_base, "PATIENCE_SECONDS", 0)
            assert "Still merging" in ask.notes()
        release.set()
        assert (ask.found("late"), ask.notes()) == (["late fact"], "")


def test_a_file_that_there_is_no_time_to_open_goes_by_its_name(tmp_path, monkeypatch):
    foreign_file(tmp_path / "till.db", "shop", module("m", "fact"))
    with connect(CODECAIRN_DB_PATH=tmp_path) as ask:
        assert ask.knowledge.repo_names() == ["shop"]
        monkeypatch.setattr(knowledge_base, "_NAMING_SECONDS", -1)
        assert ask.knowledge.repo_names() == ["till"]


def test_a_damaged_or_deleted_merge_is_made_again(tmp_path, home):
    foreign_file(tmp_path / "a.db", "a", module("m", "lasting fact"))
    with connect(CODECAIRN_DB_PATH=tmp_path) as ask:
        assert ask.found("lasting")
    (merged,) = home.rglob("*.sqlite")
    merged.write_bytes(os.urandom(9000))
    with connect(CODECAIRN_DB_PATH=tmp_path) as ask:
        assert ask.found("lasting")
        for path in merged.parent.iterdir():
            path.unlink(missing_ok=True)
        assert ask.found("lasting")


def test_connections_never_see_each_others_sources(tmp_path):
    first, second = (foreign_file(tmp_path / f"{n}.db", n, module("m", f"fact {n}")) for n in "ab")
    with (
        closing(Host()) as host,
        connect(host=host, CODECAIRN_DB_PATH=first) as one,
        connect(host=host, CODECAIRN_DB_PATH=second) as two,
        connect(host=host) as three,
    ):
        assert [ask.found("fact") for ask in (one, two, three)] == [["fact a"], ["fact b"], []]
