"""The commits behind a definition, on real repositories."""

import pytest

from codecairn.workspace.code import history as histories
from support.clients import run_cli
from support.projects import commit, git, make_repository
from support.questions import asked

RATE = "def rate(amount, country):\n    base = lookup(country)\n    return amount * base + {}\n"
OTHER = "\n\ndef other():\n    return {}\n"


@pytest.fixture(autouse=True)
def time_enough(monkeypatch):
    monkeypatch.setattr(histories, "_SECONDS_A_COMMIT", 9)


def history(project, name="rate", **arguments):
    return project.call("code_history", symbol_name=name, **arguments)


def story(result):
    return [(row["subject"], row.get("change", "")) for row in result["commits"]]


def test_it_follows_renames_and_moves_and_skips_other_code_and_layout(project, root):
    levy = RATE.replace("rate", "levy")
    make_repository(root, {"old.py": OTHER.format(0)})
    commit(root, {"old.py": levy.format(0) + OTHER.format(0)}, "Add a levy")
    commit(root, {"old.py": levy.format(1) + OTHER.format(0)}, "Round up")
    commit(root, {"old.py": levy.format(1) + OTHER.format(1)}, "Touch a neighbour")
    commit(root, {"old.py": RATE.format(1) + OTHER.format(1)}, "Rename")
    commit(root, {"old.py": OTHER.format(1), "tax.py": RATE.format(1)}, "Split")
    commit(root, {"tax.py": None, "shop/tax.py": RATE.format(1)}, "Tidy")
    commit(root, {"shop/tax.py": RATE.format(1).replace("(country)", "(\n  country,\n)")}, "Format")
    commit(root, {"shop/tax.py": RATE.format(1).replace("*", "/") + "    log()\n"}, "Divide")
    commit(root, {"shop/tax.py": RATE.format(1).replace("*", "/")}, "Drop the last line")
    commit(root, {"shop/tax.py": RATE.format(1)}, "Change an operator")
    assert story(history(project)) == [
        ("Change an operator", ""),
        ("Drop the last line", ""),
        ("Divide", ""),
        ("Tidy", "moved from tax.py"),
        ("Split", "moved from old.py"),
        ("Rename", "renamed from levy"),
        ("Round up", ""),
        ("Add a levy", "added"),
    ]
    first, second = history(project, limit=3), history(project, limit=9, offset=3)
    assert first["next_offset"] == 3 and "next_offset" not in second
    assert story(first) + story(second) == story(history(project))
    assert story(history(project, "shop/tax.py"))[-2:] == [
        ("Tidy", "moved from tax.py"),
        ("Split", "added"),
    ]


def test_a_twin_in_another_class_and_a_copy_have_their_own_history(project, root):
    twins = "class A:\n    def run(self):\n        return {}\n\nclass B:\n    def run(self):\n"
    twins += "        return 1\n"
    make_repository(root, {"a.py": twins.format(1), "tax.py": RATE.format(0)})
    commit(root, {"a.py": twins.format(2)}, "Change A")
    commit(root, {"copy.py": RATE.format(0), "tax.py": RATE.format(0) + "rate(1, 2)\n"}, "Copy")
    assert story(history(project, "B.run")) == [("Start", "added")]
    assert story(history(project, "A.run")) == [("Change A", ""), ("Start", "added")]
    assert story(history(project, "copy.py:rate")) == [("Copy", "added")]


def test_commits_on_a_merged_branch_count(project, root):
    make_repository(root, {"tax.py": RATE.format(0) + OTHER.format(0)})
    git(root, "switch", "-c", "side")
    commit(root, {"tax.py": RATE.format(1) + OTHER.format(0)}, "On the side")
    git(root, "switch", "main")
    commit(root, {"tax.py": RATE.format(0) + OTHER.format(1)}, "Elsewhere")
    git(root, "merge", "side", "-m", "Merge")
    assert story(history(project)) == [("On the side", ""), ("Start", "added")]


def test_reasons_citations_memos_and_unlinked_companions(project, root):
    make_repository(root, {"tax.py": RATE.format(0)})
    message = "Round \x1b[2Jup (#12)\n\nCustomers lost a cent in UTF-8, see SHOP-7.\n\nAcked-by: A"
    for n in (1, 2):
        caller = f"from tax import rate\nrate({n}, 1)\n"
        commit(root, {"tax.py": RATE.format(n), "rates.yml": f"a: {n}", "use.py": caller}, message)
    project.call("memo", items=[{"entity": "rate", "content": "Whole cents only."}])
    result = history(project)
    assert result["commits"][0] | {"commit": "", "date": ""} == {
        "commit": "",
        "date": "",
        "author": "Test Author",
        "subject": "Round [2Jup (#12)",
        "reasons": "Customers lost a cent in UTF-8, see SHOP-7.",
        "cites": ["#12", "SHOP-7"],
    }
    assert result["changes_with"] == [{"file": "rates.yml", "together": 2, "of": 3}]
    assert [memo["content"] for memo in result["memos"]] == ["Whole cents only."]
    printed = run_cli("history", "rate", cwd=root).stdout
    assert all(text in printed for text in ("Whole cents only.", "lost a cent", "rates.yml"))


def test_what_is_missing_is_said(project, root, tmp_path, monkeypatch):
    project.write({"tax.py": RATE.format(0)})
    assert project.error("code_history", symbol_name="rate").startswith("git_failed: ")
    make_repository(root)
    for n in range(4):
        commit(root, {"tax.py": RATE.format(0) + OTHER.format(n)})
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    with asked(tmp_path / "shallow") as shallow:
        assert "shallow" in history(shallow)["notes"][0]
    project.write({"new.py": "def fresh(): ...\n"})
    assert "No commit has it" in history(project, "fresh")["notes"][0]
    monkeypatch.setattr(histories, "_SECONDS_A_COMMIT", 0)
    assert "The search stopped" in history(project)["notes"][0]


def test_commits_that_a_fetch_brings_are_seen_at_once(root, tmp_path):
    make_repository(root)
    for n in range(4):
        commit(root, {"tax.py": RATE.format(n)}, f"Taxes {n}")
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    with asked(tmp_path / "shallow") as shallow:
        for option, count in (("--depth=1", 1), ("--deepen=1", 2), ("--unshallow", 4)):
            git(tmp_path / "shallow", "fetch", option)
            assert len(history(shallow)["commits"]) == count
            assert shallow.call("system_recall", keywords="taxes")["total_commits"] == count


def test_a_project_in_a_folder_of_its_repository(root):
    make_repository(root, {"api/tax.py": RATE.format(0)})
    commit(root, {"api/tax.py": None, "api/vat.py": RATE.format(0)}, "Move")
    with asked(root / "api") as project:
        assert story(history(project)) == [("Move", "moved from tax.py"), ("Start", "added")]


def test_recall_searches_commit_messages(project, root):
    make_repository(root)
    for message in ("Fix ROUNDING\n\nOf taxes.", "Fix 库存", *(f"Taxes {n}" for n in range(4))):
        commit(root, message=message)
    found = project.call("system_recall", keywords="rounding taxes")
    assert story(found) == [("Fix ROUNDING", ""), ("Taxes 3", ""), ("Taxes 2", "")]
    assert found["total_commits"] == 5
    rest = project.call("system_recall", keywords="rounding taxes", section="commits", offset=3)
    assert story(rest) == [("Taxes 1", ""), ("Taxes 0", "")]
    assert story(project.call("system_recall", keywords="库存 --all")) == [("Fix 库存", "")]
