"""`diff --format`, and the hook and workflow that the docs give."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from codecairn.cli import main
from support.projects import commit, git, make_repository, write_files
from support.questions import asked
from support.vscode import CLIENTS

CHECKOUT = Path(__file__).parents[2]
SLY = "<img src=x> [a](b) @all `` {0} 100% ::error::"
BEFORE = {
    "api/tax.py": "def rate(a):\n    return a\ndef old_levy(): ...\ndef kept(): ...\n",
    "api/a,b.py": f'from tax import rate\n\ndef total():\n    return rate("{SLY}")\n',
    "api/jobs.ini": "task = old_levy\n",
    "api/NOTES.md": "See old_levy.\n",
    "api/test_tax.py": "from tax import rate\n\ndef test_rate():\n    rate(1, 2)\n",
}
AFTER = {"api/tax.py": "def rate(a, country):\n    return a\ndef kept(): ...\n"}
WITH_PROGRAM = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def report(root, capsys):
    make_repository(root, BEFORE)
    with asked(root / "api") as project:
        items = [{"entity": name, "content": f"{SLY}\n# {name}"} for name in ("rate", "kept")]
        project.call("memo", items=items)
    write_files(root, AFTER)

    def printed(name, *options, status=0):
        assert main(["diff", "--root", str(root / "api"), "--format", name, *options]) == status
        return capsys.readouterr().out

    return printed


def test_markdown_has_each_kind_and_keeps_text_as_text(report):
    html = MarkdownIt().render(report("markdown"))
    assert re.findall("<h4>(.*?)</h4>", html) == [
        "Broken (1)",
        "Left over (1)",
        "Stale memos (1)",
        "Still mentioned (1)",
        "Tests to run (1)",
    ]
    assert "<code>api/a,b.py:4</code>" in html and "pytest" in html
    assert set(re.findall(r"<(\w+)", html)) == {"h3", "h4", "p", "ul", "li", "code", "pre"}
    assert html.count("@all") == 2 and "@all" not in re.sub("(?s)<code.*?</code>", "", html)


def test_annotations_are_one_line_each(report):
    lines = report("github", "--fail-on", "broken", status=1).splitlines()
    assert [line.split("::")[1] for line in lines] == [
        "error file=api/a%2Cb.py,line=4,title=Broken",
        "error file=api/jobs.ini,line=1,title=Left over",
        "warning file=api/tax.py,line=1,title=Stale memos",
        "notice file=api/NOTES.md,line=1,title=Still mentioned",
        "notice title=Tests to run",
    ]
    assert lines[2].endswith("100%25 ::error::%0A# rate")


def test_sarif_has_every_row_of_a_long_list(report, root):
    write_files(root, {"api/jobs.ini": f"task = old_levy {SLY}\n" * 150})
    (run,) = json.loads(report("sarif"))["runs"]
    rules = [result["ruleId"] for result in run["results"]]
    assert rules == ["broken-use", *["leftover"] * 150, "stale-memo", "mention"]
    assert r"\[a\](b) @all `` {{0}}" in run["results"][0]["message"]["text"]
    assert "test_tax.py" in run["properties"]["testCommands"][0]


@pytest.mark.clients
def test_sarif_fits_its_schema(report, root):
    write_files(root, {"api/test_tax.py": "def broken(:\n"})
    schema = CLIENTS / "sarif-schema/package/lib/schemas/sarif-2.1.0-rtm.5.json"
    log = json.loads(report("sarif"))
    assert len({result["ruleId"] for result in log["runs"][0]["results"]}) == 5
    jsonschema.validate(log, json.loads(schema.read_text(encoding="utf-8")))


def test_a_format_goes_with_no_paging(report, capsys):
    report("sarif", "--section", "broken", status=2)


@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
def test_the_documented_workflow_works_at_its_depth(root, tmp_path):
    make_repository(root, BEFORE)
    git(root, "switch", "-c", "topic")
    commit(root, AFTER)
    commit(root, {"later.txt": "x"})
    git(root, "switch", "main")
    git(root, "merge", "--no-ff", "topic", "-m", "Merge")
    page = (CHECKOUT / "docs/ci.md").read_text(encoding="utf-8")
    depth = re.search(r"fetch-depth: (\d+)\n", page)[1]
    git(tmp_path, "clone", f"--depth={depth}", root.as_uri(), "job")
    script = textwrap.dedent(re.search(r"(?s)run: \|\n(.*?)```", page)[1])
    variables = os.environ | WITH_PROGRAM | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path / "job", env=variables, capture_output=True, text=True
    )
    assert done.returncode == 1 and "title=Broken" in done.stdout
    assert "Not judged" not in done.stdout
    assert "#### Broken (1)" in (tmp_path / "summary").read_text()


def test_the_pre_commit_entry_stops_a_breaking_commit(root):
    make_repository(root, BEFORE)
    entry = re.search("entry: (.*)", (CHECKOUT / ".pre-commit-hooks.yaml").read_text())[1]
    write_files(root, {".git/hooks/pre-commit": f"#!/bin/sh\nexec {entry}\n"})
    (root / ".git/hooks/pre-commit").chmod(0o755)

    def commits(files):
        write_files(root, files)
        command = ["git", "commit", "-qam", "Edit"]
        return not subprocess.run(command, cwd=root, env=os.environ | WITH_PROGRAM).returncode

    assert commits({"api/NOTES.md": "Other.\n"})
    assert not commits(AFTER)
