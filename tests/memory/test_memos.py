"""Storing, recalling and revising memos."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from codecairn.base.errors import InvalidArgument, NotFound
from codecairn.memory.store.records import RECORD_FORMAT, Record, stamp
from support.clients import mcp_client, run_cli
from support.memories import Project
from support.projects import git, make_repository

RATE = "def rate(net):\n    return net * 0.2\n"


def test_a_memo_carries_its_time_branch_commit_and_author(project):
    make_repository(project.root, {"tax.py": RATE})
    before = datetime.now(UTC).replace(microsecond=0)
    project.memo("VAT is 20%", category="决策", entity="rate", act="Set", path="tax.py")
    (memo,) = project.recall()
    assert before <= datetime.fromisoformat(memo["timestamp"]) <= datetime.now(UTC)
    assert (memo["branch"], memo["author"]) == ("main", "Test Author")
    assert git(project.root, "rev-parse", "HEAD").startswith(memo["commit"])
    assert git(project.root, "status", "--porcelain", "--ignored") == ""


def test_missing_fields_fall_back(project):
    project.call("memo", items=[{"content": "先迁移\n再发布"}, {"key": "port", "value": "8080"}])
    fields = ("category", "entity", "act", "path", "content", "state")
    assert [[memo[name] for name in fields] for memo in project.recall()] == [
        ["development", "port", "Note", "-", "8080", "unanchored"],
        ["开发", "先迁移", "手动录入", "-", "先迁移\n再发布", "unanchored"],
    ]


@pytest.mark.parametrize(
    ("content", "given", "labels"),
    [
        ("Lock rows in order", {}, ("development", "Note")),
        ("The column 库存 counts reserved units too", {}, ("development", "Note")),
        ("調整は行を順番にロックする", {}, ("development", "Note")),
        ("reserve_stock 要先调用 lock_rows", {}, ("开发", "手动录入")),
        ("Lock rows in order", {"lang": "zh"}, ("开发", "手动录入")),
    ],
)
def test_stock_labels_follow_the_memos_language(project, content, given, labels):
    project.call("memo", items=[{"content": content}], **given)
    assert [(memo["category"], memo["act"]) for memo in project.recall()] == [labels]


def test_recall_uses_every_keyword_and_reads_every_memo(project):
    project.memo("An old deadlock")
    project.call("memo", items=[{"content": f"filler {number}"} for number in range(2100)])
    others = " ".join(f"w{number}x" for number in range(650))
    for keywords in (f"{others} deadlock", "adloc", f"{others} adloc"):
        assert project.contents(keywords) == ["An old deadlock"]


def test_a_batch_is_stored_whole_or_not_at_all(project):
    with pytest.raises(InvalidArgument, match=r"items\[1\]"):
        project.call("memo", items=[{"content": "fine"}, {"content": " "}])
    assert project.recall() == []


def test_a_repeated_call_adds_nothing_within_a_minute(project, monkeypatch):
    first = project.memo("once")
    project.stop()
    assert project.memo("once") == first
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert project.memo("once") != first
    assert project.contents() == ["once", "once"]


def test_a_retracted_memo_can_be_added_again_at_once(project):
    project.call("revise_memo", memo_id=project.memo("again"), action="retract")
    project.memo("again")
    assert project.contents() == ["again"]


def test_usual_categories_are_one_in_both_languages(project):
    for category in ("避坑", "Pitfall", "决策", "Perf"):
        project.memo(category, category=category)
    assert project.contents(category="pitfall") == ["Pitfall", "避坑"]
    assert project.contents("决策", category="decision") == ["决策"]
    assert [memo["category"] for memo in project.recall(category="perf")] == ["Perf"]


def test_what_recall_finds(project):
    texts = {
        "chinese": "下单时先预留库存再发起支付",
        "names": "parseHTTPHeader calls reserve_stock",
        "stems": "Retrying the webhooks caused a deadlock",
        "marks": 'Use a?.b, not "AND" or 100% (C++)',
    }
    items = [{"content": text, "entity": "-"} for text in texts.values()]
    project.call("memo", items=[*items, {"content": "placed", "path": "app/orders/money.py"}])
    expected = {
        "chinese": ["库存", "库", "预留库存", "为什么要预留库存", "缺货，支付"],
        "names": ["http", "header", "parseHTTPHeader", "reserve_stock", "STOCK"],
        "stems": ["retry", "webhook", "lock", "why did the deadlock happen"],
        "marks": ["?.", '"AND', "100%", "%", "(C++)"],
    }
    for name, queries in expected.items():
        for query in queries:
            assert project.contents(query) == [texts[name]], query
    assert project.contents("orders/money.py") == ["placed"]
    for query in ["存库", "stock_level", "NEAR(x y)", "*", "^ :", "'; DROP TABLE records; --"]:
        assert project.contents(query) == [], query


def test_rank_is_by_relevance_then_recency(project):
    def memo(name, days, **fields):
        moment = stamp(datetime.now(UTC) - timedelta(days=days))
        fields = {"category": "change", "content": "cache settings", **fields}
        return Record(format=RECORD_FORMAT, id=name, kind="memo", time=moment, **fields)

    filler = [memo(f"other{number}", 0, content="something else") for number in range(20)]
    both = memo("both", 900, content="cache expiry")
    project.memory.stores.writable().add([memo("new", 1), memo("old", 400), both, *filler])
    assert [row["id"] for row in project.recall("cache expiry")] == ["both", "new", "old"]


def test_recall_pages(project):
    project.call("memo", items=[{"content": f"note {number}"} for number in range(5)])
    for keywords in ("", "note"):
        first = project.call("system_recall", keywords=keywords, limit=3)
        assert (first["total"], first["next_offset"]) == (5, 3)
        assert project.contents(keywords, offset=3) == ["note 1", "note 0"]


def test_two_roots_in_one_repository_do_not_collide(root):
    make_repository(root, {"api/tax.py": RATE, "web/tax.py": RATE})
    with Project(root / "api") as api, Project(root / "web") as web, Project(root) as top:
        memo = api.memo("api only", entity="rate", path="tax.py")
        top.memo("for all")
        assert api.contents() == ["for all", "api only"]
        assert (web.contents(), web.relevant("rate").memos) == (["for all"], ())
        assert top.standing(memo) == ("current", "api/tax.py", "rate")


def test_revisions_keep_their_history(project):
    project.write({"tax.py": RATE})
    memo = project.memo("twenty", entity="rate")

    def revise(action, **fields):
        return project.call("revise_memo", memo_id=memo, action=action, **fields)

    project.write({"tax.py": RATE.replace("0.2", "0.25")})
    assert revise("correct", content="a fifth", reason="clearer")["memo"]["state"] == "changed"
    assert (project.contents("twenty"), project.contents("fifth")) == ([], ["a fifth"])
    assert revise("confirm")["memo"]["state"] == "current"
    assert revise("retract")["memo"]["status"] == "retracted"
    assert project.recall() == []
    revise("confirm")
    new = revise("supersede", content="a quarter")
    assert (new["replaces"], new["memo"]["symbol"]) == (memo, "rate")
    assert [row.content for row in project.relevant("rate").memos] == ["a quarter"]
    history = revise("history")["history"]
    actions = [row["action"] for row in history]
    assert actions == ["supersede", "confirm", "retract", "confirm", "correct"]
    assert (history[-1]["was"], history[-1]["reason"]) == ({"content": "twenty"}, "clearer")
    with pytest.raises(InvalidArgument, match=new["memo"]["id"]):
        revise("confirm")


def test_a_gone_memo_can_be_attached_to_other_code(project):
    project.write({"tax.py": RATE})
    memo = project.memo(entity="rate", path="tax.py")
    project.write({"tax.py": "", "table.py": "def lookup(code):\n    return TABLE[code]\n"})
    with pytest.raises(InvalidArgument, match="is gone"):
        project.call("revise_memo", memo_id=memo, action="confirm")
    project.call("revise_memo", memo_id=memo, action="confirm", entity="lookup")
    assert project.standing(memo) == ("current", "table.py", "lookup")


def test_an_unknown_id_is_named(project):
    with pytest.raises(NotFound, match="m123"):
        project.call("revise_memo", memo_id="m123", action="retract")


def test_a_real_client_and_the_shell_share_one_memory(root):
    make_repository(root, {"tax.py": RATE})
    added = run_cli(
        "memo", "add", "Net of 折扣", "--entity", "rate", "--category=pitfall", cwd=root
    )
    assert "on rate tax.py:1" in added.stdout
    with mcp_client("--mcp-only", cwd=root) as agent:
        (memo,) = agent.call("system_recall", keywords="折扣")["memos"]
        agent.call("revise_memo", memo_id=memo["id"], action="correct", content="Net of coupons")
        agent.call("memo", items=[{"content": "x"}], fact_observations=["Round last"])
        agent.call("set_known_fact", text="Round last", scope="symbol:rate")
        assert agent.call("open_timeline")["file"] == str(root / "project_timeline.html")
    shown = run_cli("recall", "rate", cwd=root).stdout
    assert "Net of coupons" in shown and "Round last" in shown and "[current]" in shown
