"""Errors and notes are worded for whoever reads them."""

import re
from contextlib import closing

import pytest

from codecairn.base.errors import CodecairnError
from codecairn.tools.calling import call_tool
from codecairn.tools.registry import all_tools
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
from support.clients import run_cli
from support.projects import write_files

STEPS = range(60)
SOURCE = "".join(f"def step_{n}(): ...\nclass C{n}:\n    def same(self): ...\n" for n in STEPS)
SOURCE += "def everything():\n" + "".join(f"    step_{n}()\n" for n in STEPS)
QUESTIONS = [
    ("code_impact", {"symbol_name": "zzzz"}),
    ("code_impact", {"symbol_name": "same"}),
    ("code_impact", {"symbol_name": "GET /nowhere"}),
    ("code_search", {"query": "zzzz", "scope": "a.py"}),
    ("flow_trace", {"symbol_name": "everything"}),
    ("flow_trace", {"symbol_name": "step_1", "max_nodes": 999}),
    ("revise_memo", {"memo_id": "m1", "action": "confirm"}),
    ("memo", {"items": [{"content": " "}]}),
]
TOOL_TALK = "|".join(
    [*(tool.name for tool in all_tools() if "_" in tool.name), r"\bpass\b|`\w+(\[\d\])?`|\w=|_type"]
)


def said(session, tool, arguments):
    try:
        return " ".join(call_tool(session, tool, arguments).notes)
    except CodecairnError as error:
        return f"{error.what}. {error.next_step}"


@pytest.mark.parametrize("reader", ["agent", "shell", "editor"])
def test_only_an_agent_is_told_of_tools_and_arguments(reader, root):
    write_files(root, {"a.py": SOURCE})
    with closing(Host()) as host, closing(Session(host, root, kind=reader)) as session:
        for tool, arguments in QUESTIONS:
            text = said(session, tool, arguments)
            assert bool(re.search(TOOL_TALK, text, re.IGNORECASE)) == (reader == "agent"), text
            assert reader != "editor" or "--" not in text


def test_a_command_outside_a_project_names_the_option(home):
    complaint = run_cli("impact", "x", cwd=home).stderr
    assert "add --root DIR" in complaint and "initialize_project" not in complaint
