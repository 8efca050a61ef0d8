"""The open project: always there, fresh, and laid over its published copies."""

import json
import random
from unittest.mock import ANY

import pytest

from codecairn.base.errors import InvalidArgument, NoProject, OutsideProject
from codecairn.knowledge.naming import name_from_git
from codecairn.knowledge.publish.building import build
from codecairn.knowledge.scan import project
from support.clients import mcp_client, run_cli, wait_for
from support.knowledge_files import connect, fact, foreign_file, module, sql
from support.projects import commit, git, make_repository, write_files

PAY = """
MAX_RETRIES = 3

def charge(amount):
    if amount <= 0:
        raise ValueError("not positive")
    return amount
"""
RULE = {"category": "assumption", "summary": "Amounts are cents", "symbols": ["charge"]}


@pytest.fixture
def shop(root):
    return make_repository(root, {"app/pay.py": PAY}, origin="https://example.invalid/t/shop.git")


def built(root, out, **settings):
    with connect(root, **settings) as ask:
        build(ask.knowledge, out, with_memos=False, prefixes={})
    return out


def kb(root, *arguments, **env):
    done = run_cli("kb", *arguments, cwd=root, env={k: str(v) for k, v in env.items()})
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_name_is_a_setting_else_the_origins_else_the_main_worktrees(root, tmp_path):
    make_repository(root, {"a.py": "MAX_A = 2\n"})
    git(root, "worktree", "add", "--quiet", str(side := tmp_path.resolve() / "side"))
    assert name_from_git(side) == "project"
    git(root, "remote", "add", "origin", "git@example.invalid:shop.git")

    def name(**settings):
        with connect(side, **settings) as ask:
            return ask("list_modules")["repos"][0]["repo"]

    assert name() == "shop"
    write_files(side, {".codecairn.toml": 'repo_name = "from-file"'})
    assert (name(), name(CODECAIRN_REPO_NAME="given")) == ("from-file", "given")


def test_facts_follow_the_code_and_only_changed_files_are_read(shop, monkeypatch):
    write_files(shop, {"app/other.py": "PAGE_SIZE = 50\n"})
    with connect(shop) as ask:
        assert ask.found("retries") == ["MAX_RETRIES is `3`"]
        read, reader = [], project.read_files
        monkeypatch.setattr(
            project, "read_files", lambda fs: read.extend(f.path for f in fs) or reader(fs)
        )
        write_files(shop, {"app/pay.py": PAY.replace("3", "50")})
        assert (ask.found("retries"), read) == (["MAX_RETRIES is `50`"], ["app/pay.py"])
        write_files(shop, {"app/pay.py": None})
        assert ask.found("retries") == []


def test_a_scan_that_a_question_cannot_wait_for_goes_on_by_itself(root, monkeypatch):
    write_files(root, {f"m{n}.py": f"MAX_N{n} = 5\n" for n in range(120)})
    read, reader = [], project.read_files
    monkeypatch.setattr(
        project, "read_files", lambda fs: read.extend(f.path for f in fs) or reader(fs)
    )
    monkeypatch.setattr("codecairn.knowledge.knowledge_base.PATIENCE_SECONDS", 0)
    with connect(root) as ask:
        ask.session.workspace().index.wait()
        assert "still to scan" in ask.notes()
        wait_for(lambda: len(read) == 120)
        # Routes, settings and models are read after the files.
        wait_for(lambda: not ask.notes())
        assert ask("list_modules") == {"repos": [ANY], "total": 1}
        assert ask("search_codebase", query="max")["total"] == 120


def test_after_random_edits_the_facts_equal_a_new_scans(root):
    chance = random.Random(6)
    paths = [f"{folder}/m{n}.py" for folder in "ab" for n in range(2)]

    def everything(ask):
        facts = ask("get_recent_changes", limit=100)["facts"]
        rows = [ask("get_component_impact", component_name=f)["dependencies"] for f in "ab"]
        return sorted(json.dumps(fact) for fact in facts), rows

    with connect(root) as ask:
        for _ in range(25):
            path, other = chance.sample(paths, 2)
            base, name = chance.sample("XYZ", 2)
            text = f"from {other[:-3].replace('/', '.')} import {base}\nclass {name}({base}): ...\n"
            is_deleted = (root / path).exists() and chance.random() < 0.2
            write_files(
                root, {path: None if is_deleted else f"{text}MAX_N = {chance.randint(2, 9)}\n"}
            )
            followed = everything(ask)
        with connect(root) as anew:
            assert followed == everything(anew)
    assert followed[0]


def test_it_shadows_only_what_codecairn_generated(shop, tmp_path):
    theirs = module("SCAN:app", "Retries back off", fact("Retries cost money", source="human"))
    published = built(shop, foreign_file(tmp_path / "shop.db", "shop", theirs))
    write_files(shop, {"app/pay.py": PAY.replace("3", "5")})
    kept = ["Retries back off", "Retries cost money"]
    with connect(shop, CODECAIRN_DB_PATH=published) as ask:
        assert sorted(ask.found("retries")) == ["MAX_RETRIES is `5`", *kept]
        assert ask("list_modules")["repos"][0]["modules"] == 1
    with connect(CODECAIRN_DB_PATH=published) as ask:
        assert sorted(ask.found("retries")) == ["MAX_RETRIES is `3`", *kept]


def test_a_later_build_outdates_an_earlier_ones_deleted_modules(shop, tmp_path):
    built(shop, tmp_path / "kb/z-earlier.db")
    write_files(shop, {"app/pay.py": None, "lib/pay.py": PAY.replace("3", "4")})
    built(shop, tmp_path / "kb/later.db")
    with connect(CODECAIRN_DB_PATH=tmp_path / "kb") as ask:
        assert ask.found("retries") == ["MAX_RETRIES is `4`"]


def test_the_project_and_the_sources_are_ranked_as_one(shop, tmp_path):
    others = [fact(f"Job {n} runs nightly", "It never retries.") for n in range(20)]
    others += [f"Unrelated {n}" for n in range(60)]
    with connect(
        shop, CODECAIRN_DB_PATH=foreign_file(tmp_path / "a.db", "a", module("m", *others))
    ) as ask:
        assert ask.found("retries")[0] == "MAX_RETRIES is `3`"


def test_edges_between_repos_appear_when_their_files_meet(tmp_path):
    projects = {
        "money": {
            "pyproject.toml": '[project]\nname = "Shop.Money"\n',
            "src/cents/__init__.py": "",
            "js/package.json": b'\xef\xbb\xbf{"name": "@shop/money"}\r\n',
            "examples/package.json": '{"name": "left-pad"}',
        },
        "api": {
            "requirements.txt": "shop-money==1\nflask\n".encode("utf-16"),
            "a.py": "import cents.tax\n",
        },
        "web": {
            "package.json": '{"dependencies": {"@shop/money": "1", "left-pad": "1"}}',
            "a.ts": "import { Tax } from '@shop/money/tax';\nfetch(`${base}/api/tax/${id}`);\n",
        },
    }
    for name, files in projects.items():
        built(write_files(tmp_path.resolve() / name, files), tmp_path / f"kb/{name}.db")
    with connect(CODECAIRN_DB_PATH=tmp_path / "kb") as ask:
        rows = ask("get_repo_dependencies", repo_name="money", direction="incoming")["dependencies"]
        assert ask("get_repo_dependencies")["total"] == len(rows)
        (call,) = ask("get_component_impact", component_name="/api/tax/:id")["dependencies"]
    assert [(row["from_repo"], row["manifest"], row["raw_import"]) for row in rows] == [
        ("api", "requirements.txt", "shop-money"),
        ("api", "source", "cents.tax"),
        ("web", "package.json", "@shop/money"),
        ("web", "source", "@shop/money/tax"),
    ]
    assert (call["repo"], call["relation"]) == ("web", "calls")


def test_a_route_is_a_fact_and_leads_to_its_callers_in_other_repos(root, tmp_path):
    web = {"cart.ts": "export const save = (id) => api.post(`/orders/${id}`);\n"}
    built(write_files(tmp_path.resolve() / "web", web), tmp_path / "web.db")
    routes = """
        from flask import Flask
        from app.pay import charge
        api = Flask(__name__)

        @api.post("/orders/<int:id>")
        def place(id):
            "Takes the money first."
            return charge(id)
        """
    scripts = '[project]\nname = "shop"\n[project.scripts]\nshop-pay = "app.pay:charge"\n'
    write_files(root, {"app/pay.py": PAY, "app/routes.py": routes, "pyproject.toml": scripts})
    with connect(root, CODECAIRN_DB_PATH=tmp_path / "web.db") as ask:
        route = ask("search_codebase", query="/orders", repo_name=root.name)["facts"][0]
        impact = ask("get_component_impact", component_name="app/routes.py")
        assert ask.found("shop-pay") == ["Command `shop-pay` runs charge"]
    assert (
        route["summary"] == "Route POST /orders/<int:id> is handled by place: Takes the money first"
    )
    assert [(row["relation"], row["to_component"]) for row in impact["dependencies"]] == [
        ("serves", "/orders/<int:id>"),
        ("imports", "app.pay"),
        ("imports", "flask"),
    ]
    assert [(row["repo"], row["from_component"]) for row in impact["linked"]] == [("web", "cart")]


def test_a_recorded_fact_survives_rescans_and_is_flagged(shop):
    with connect(shop) as ask:
        (key,) = ask("record_facts", facts=[RULE])["ids"]

        def recorded():
            return ask("search_codebase", query="cents")["facts"]

        (found,) = recorded()
        assert (found["id"], found["module_id"], found["source"]) == (key, "SCAN:app", "ai")
        write_files(shop, {"app/pay.py": PAY.replace("= 3", "= 44")})
        assert "state" not in recorded()[0]
        write_files(shop, {"app/pay.py": PAY.replace("return amount", "return amount * 100")})
        assert recorded()[0]["state"] == "changed"
        with ask.session.workspace().index.fresh() as view:
            hover = ask.knowledge.entries_about(view.graph, view.graph.named("charge")[0])
        assert [(row.summary, row.state) for row in hover] == [
            ("Amounts are cents", "changed"),
            ("charge raises ValueError when `amount <= 0`", ""),
        ]
        assert ask("record_facts", facts=[RULE])["ids"] == [key]
        assert "state" not in recorded()[0]


def test_bad_facts_are_refused_whole_and_secrets_are_dropped(shop):
    with connect(shop) as ask:
        with pytest.raises(InvalidArgument):
            ask("record_facts", facts=[RULE, RULE | {"summary": " "}])
        with pytest.raises(OutsideProject):
            ask("record_facts", facts=[RULE | {"source_files": ["../x.py"]}])
        assert ask.found("cents") == []
        result = ask("record_facts", facts=[RULE | {"summary": "Staging has password=hunter2"}])
        assert "secret" in result["notes"][0]
        assert ask.found("staging") == ["Staging has password=[redacted]"]
    with connect() as ask, pytest.raises(NoProject):
        ask("record_facts", facts=[RULE])


def test_recorded_facts_travel_with_the_memos_and_lessons_need_the_flag(shop, tmp_path):
    with connect(shop) as ask:
        ask("record_facts", facts=[RULE])
        items = [
            {"category": category, "entity": "charge", "path": "app/pay.py", "content": content}
            for category, content in (("决策", "Charge first"), ("change", "Renamed it"))
        ]
        ask("memo", items=items)
    git(tmp_path, "clone", "--quiet", str(shop), str(clone := tmp_path.resolve() / "clone"))
    assert run_cli("memo", "export", tmp_path / "memos.jsonl", cwd=shop).returncode == 0
    assert run_cli("memo", "import", tmp_path / "memos.jsonl", cwd=clone).returncode == 0
    written = "SELECT summary FROM facts WHERE source != 'scan' ORDER BY 1"
    assert sql(built(clone, tmp_path / "a.db"), written) == [("Amounts are cents",)]
    kb(clone, "build", "--with-memos", "--repo-name", "shop")
    assert sql(clone / "shop.db", written) == [
        ("Amounts are cents",),
        ("Decision (charge): Charge first",),
    ]


def test_a_recorded_change_says_what_changed_and_later_builds_keep_it(shop, tmp_path):
    git(shop, "switch", "--quiet", "--create", "feature")
    changed = PAY.replace("3", "5").replace("(amount)", "(amount, currency)")
    refund = "def refund(order):\n    if order.late:\n        raise TooLate\n"
    commit(
        shop,
        {"app/pay.py": changed + refund, "tests/test_pay.py": "def test_it(): ...\n"},
        "Allow refunds",
    )
    for _ in range(2):
        kb(shop, "record-change", "12", "--base", "main")
    git(shop, "switch", "--quiet", "main")
    with connect(shop) as ask:
        assert "PR-12: Allow refunds" in ask.found("refunds")
    rows = sql(
        built(shop, tmp_path / "a.db"), "SELECT summary, detail FROM facts WHERE pr_id = 'PR-12'"
    )
    assert sorted(rows) == [
        ("Added function refund", "`def refund(order)`"),
        (
            "Changed the signature of charge",
            "From `def charge(amount)` to `def charge(amount, currency)`.",
        ),
        ("Changed the value of MAX_RETRIES", "From `MAX_RETRIES = 3` to `MAX_RETRIES = 5`."),
        ("Now: refund raises TooLate when `order.late`", ""),
        ("PR-12: Allow refunds", "Files: app/pay.py, tests/test_pay.py."),
    ]


def test_successive_fresh_clones_keep_history_recorded_facts_and_testigos(shop, tmp_path, github):
    theirs = module("SCAN:app", "Retries back off", links=["pay calls /v1/charges"])
    original = foreign_file(
        tmp_path / "shop.db", "shop", theirs, module("PR-1", "Retries added"),
        summary="Written by hand.", uses=[("bank", "source", "bank")],
    )  # fmt: skip
    github.put("shop.db", original.read_bytes())
    settings = github.settings | {"CODECAIRN_REPO_NAME": "shop"}

    def fresh_clone(name):
        git(tmp_path, "clone", "--quiet", str(shop), name)
        return tmp_path.resolve() / name

    commit(shop, {"app/pay.py": PAY + "\ndef refund(order): ...\n"}, "Allow refunds")
    first = fresh_clone("first")
    with connect(first) as ask:
        ask("record_facts", facts=[RULE])
    kb(first, "record-change", "PR-2", "--base", "HEAD~1", **settings)
    kb(first, "publish", **settings, CODECAIRN_HOME=tmp_path / "first-home")
    commit(shop, {"app/pay.py": PAY.replace("3", "5").replace("<= 0", "< 100")})
    kb(fresh_clone("second"), "publish", **settings, CODECAIRN_HOME=tmp_path / "second-home")

    with connect(**github.settings) as ask:
        assert sorted(ask.found("retries")) == [
            "MAX_RETRIES is `5`",
            "Retries added",
            "Retries back off",
        ]
        assert "refund" in json.dumps(ask("get_module_facts", module_id="PR-2")["facts"])
        assert ask("search_codebase", query="cents")["facts"][0]["state"] == "changed"
        assert ask("list_modules")["repos"][0]["summary"] == "Written by hand."
        assert ask("get_repo_dependencies")["total"] == 1
        assert ask("get_component_impact", component_name="/v1/charges")["total"] == 1


def test_publishing_to_a_folder_removes_a_retracted_fact_and_keeps_unchanged_times(shop, tmp_path):
    with connect(shop) as ask:
        (key,) = ask("record_facts", facts=[RULE], module_id="PR-7")["ids"]
        kb(shop, "publish", "--folder", tmp_path / "kb")
        path = tmp_path / "kb/shop.db"
        _, scanned = sql(path, "SELECT pr_id, timestamp FROM pr_analyses ORDER BY 1")
        ask("revise_memo", memo_id=key, action="retract")
    with connect(shop, CODECAIRN_DB_PATH=path) as ask:
        assert ask.found("cents") == []
    kb(shop, "publish", "--folder", tmp_path / "kb")
    assert sql(path, "SELECT pr_id, timestamp FROM pr_analyses") == [scanned]


def test_commands_explain_their_failures(shop, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for arguments, status, words in (
        (["build", "--out", notes], 1, "left as it is"),
        (["build", "--out", notes / "x.db"], 1, "could not be written"),
        (["publish"], 2, "no place to publish"),
        (["publish", tmp_path / "absent.db", "--folder", tmp_path], 1, "cannot be read"),
        (["record-change", "PR-1", "--base", "nowhere"], 2, "git knows no"),
        (["record-change", "PR-1", "--base", "main"], 2, "Nothing differs"),
        (["sync"], 1, "No source is set"),
    ):
        done = run_cli("kb", *arguments, cwd=shop)
        assert (done.returncode, words in done.stderr) == (status, True), done.stderr
    assert notes.read_text() == "mine"


def test_through_a_real_client(shop, tmp_path):
    # A busy handshake goes by the file's name.
    source = foreign_file(tmp_path / "mail.db", "mail", module("m", "Retries stop"))
    env = {"TESTIGO_RECALL_DB_PATH": str(source)}
    with mcp_client("--mcp-only", cwd=shop, env=env) as agent:
        assert "shop, mail" in agent.client.instructions
        assert agent.call("search_codebase", query="retries")["total"] == 2
        assert '"state": "ok"' in json.dumps(agent.call("index_status"))
        prompt = agent.do("get_prompt", "learn_module", {"module_id": "app"})
        assert '"SCAN:app"' in prompt.messages[0].content.text
    assert "Retries stop\n" in kb(shop, "search", "retries", "--repo-name", "mail", **env)
