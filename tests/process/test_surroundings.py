"""What an agent is told about awkward files, and that nothing outside its project reaches it."""

import json
import os
from contextlib import closing

import pytest

from codecairn.base.errors import SymbolNotFound
from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
from support.clients import mcp_client
from support.platforms import linux_only
from support.projects import commit, make_repository, write_files

#: Stands only in files outside the project.
SECRET = "kept_outside"


@linux_only
def test_awkward_files_are_reported_and_links_give_nothing_away(root, tmp_path):
    facts = f"| status | type | text | scope |\n|-|-|-|-|\n| active | rule | {SECRET} | project |\n"
    outside = {
        "a.py": f"def {SECRET}(): ...\n",
        "README.md": f"# Title\n\nThis is {SECRET}, a paragraph that describes a package.\n",
        "package.json": json.dumps({"name": SECRET, "dependencies": {SECRET: "1"}}),
        "known-facts.md": facts,
        "AGENTS.md": SECRET,
        ".codecairn.toml": f"{SECRET} = 1\n",
        ".mcp-config/personas.json": json.dumps({"personas": [{"name": SECRET}]}),
    }
    elsewhere = write_files(tmp_path / "elsewhere", outside)
    make_repository(root, {"shop.py": "def price():\n    return 1\n", "a.py": "def old(): ...\n"})
    commit(root, {os.fsdecode(b"caf\xe9.py"): "def cafe(): ...\n", "pipe.py": "def piped(): ...\n"})
    write_files(root, {"a.py": None, "pipe.py": None, os.fsdecode(b"caf\xe9.py"): "X = 1\n"})
    for entry in elsewhere.iterdir():
        (root / entry.name).symlink_to(entry)
    (root / "out").symlink_to(elsewhere)
    for name in ("pipe.py", "pyproject.toml", "go.mod", ".gitignore"):
        os.mkfifo(root / name)

    calls = [
        ("initialize_project", {}),
        ("code_search", {"query": "outside"}),
        *((tool, {}) for tool in ("project_map", "diff_impact", "list_personas", "list_modules")),
        ("search_codebase", {"query": "outside paragraph"}),
        ("set_known_fact", {"text": "Prices are whole cents"}),
        ("create_persona", {"name": "pirate", "hard_directive": "Talk like a pirate."}),
    ]
    for path in ("a.py", "out/a.py", "../elsewhere/a.py", str(elsewhere / "a.py"), "pipe.py"):
        calls += [
            ("read_symbol", {"symbol_name": f"{path}:1"}),
            ("flow_trace", {"symbol_name": path}),
            ("project_map", {"scope": path}),
            ("memo", {"items": [{"path": path, "content": "A note"}]}),
        ]
    calls += [("system_recall", {"keywords": ""}), ("open_timeline", {"open_browser": False})]
    with mcp_client("--mcp-only", cwd=root) as agent:
        assert agent.call("code_search", query="price")["matches"][0]["file"] == "shop.py"
        (root / ".gitignore").unlink()  # git itself would wait on it until its time ran out
        for tool, arguments in calls:
            text = agent.do("call_tool", tool, arguments).content[0].text
            assert SECRET not in text, (tool, text)
            assert not text.startswith(("internal_error", "invalid_argument: Unknown")), text
        status = agent.call("index_status", wait=True, limit=20)
        assert agent.call("code_search", query="price")["matches"][0]["file"] == "shop.py"
    reasons = {row["file"]: row["reason"] for row in status["skipped"]}
    assert reasons["a.py"] == reasons["out"] == "it is a link out of the project"
    assert reasons["pipe.py"] == "it is a pipe, a socket or a device"
    assert reasons["caf\\xe9.py"] == "its name is not UTF-8"
    files = (path for path in elsewhere.rglob("*") if path.is_file())
    assert {path.relative_to(elsewhere).as_posix(): path.read_text() for path in files} == outside


def test_a_question_about_a_file_that_is_left_out_says_why(root):
    write_files(root, {".gitignore": "built.py\n", "built.py": "def made(): ...\n"})
    with closing(Host()) as host, pytest.raises(SymbolNotFound, match="ignored by `built"):
        call_tool(Session(host, root), "read_symbol", {"symbol_name": "built.py:made"})
