"""An answer that a limit cuts says so."""

import pytest

from support.memories import Project
from support.projects import make_repository

APP = "from flask import Flask\napp = Flask(__name__)\n"


@pytest.fixture
def project(root):
    with Project(root) as opened:
        yield opened


def route(name, callee):
    return f"@app.get('/{name}')\ndef {name}():\n    return {callee}()\n"


def notes(result):
    return " ".join(result.get("notes", ()))


def test_routes_that_are_too_far_up(project):
    chain = "".join(f"def step{n}():\n    return step{n - 1}()\n" for n in range(1, 8))
    source = f"{APP}def step0():\n    return 1\n{chain}{route('far', 'step7')}"
    make_repository(project.root, {"app.py": source})
    project.write({"app.py": source.replace("return 1", "return 2")})
    assert "no further than 4 calls up" in notes(project.call("diff_impact"))
    assert "no further than" in notes(project.call("flow_trace", symbol_name="step0"))
    assert "no further than" not in notes(project.call("flow_trace", symbol_name="step6"))


def test_entry_points_and_side_effects_are_counted(project):
    work = "import os\ndef work():\n" + "".join(f"    os.remove('{n}')\n" for n in range(30))
    project.write({"app.py": APP + work + "".join(route(f"r{n}", "work") for n in range(5))})
    flow = project.call("flow_trace", symbol_name="work", mode="standard")
    assert (len(flow["entry_points"]), flow["total_entry_points"]) == (3, 5)
    assert len(flow["side_effects"]) < flow["total_side_effects"]


def test_bases_are_counted(project):
    project.write(
        {"a.py": "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(5))}
    )
    impact = project.call("code_impact", symbol_name="C5")
    assert (len(impact["bases"]), impact["total_bases"]) == (3, 5)


def test_a_search_by_words(project, monkeypatch):
    monkeypatch.setattr("codecairn.analysis.search.postings._BODY_CHARACTERS", 1)
    project.write({"a.py": "def send_invoice(): ...\n", "b.py": "def other(): ...\n"})
    assert "least used files" in notes(project.call("code_search", query="how to send an invoice"))
    assert "least used files" in notes(project.call("task_context", task="send an invoice"))


def test_files_that_do_not_parse_are_counted(project):
    broken = {f"m{n}.py": "def total(): ...\ndef (\n" for n in range(5)}
    project.write(broken)
    assert "2 more of these files" in notes(project.call("code_search", query="total"))


def test_an_ignore_pattern_that_is_too_long(project):
    project.write({".gitignore": "a" * 5000, "a.py": "def total(): ...\n"})
    assert "pattern in .gitignore is too long" in notes(project.call("code_search", query="total"))
