"""What holds for every tool, whoever adds it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from codecairn.mcp.instructions import instructions
from codecairn.tools.registry import TOOLSETS, all_tools
from codecairn.tools.schemas import schema_of
from codecairn.tools.spec import INSTRUCTIONS_ROOM

TOOLS = list(all_tools())
LISTED = [tool for tool in TOOLS if tool.listed]
#: Names can be added, but never removed.
RELEASED = """
    initialize_project index_status ensure_languages check_update
    code_search read_symbol code_impact flow_trace project_map diff_impact
    memo revise_memo open_timeline set_known_fact system_recall
    search_codebase get_module_facts get_recent_changes get_component_impact
    get_repo_dependencies list_modules record_facts
    list_personas activate_persona create_persona update_persona delete_persona persona
"""


def parts(schema):
    yield schema
    inner = [schema.get("items"), schema.get("additionalProperties")]
    for part in filter(None, [*inner, *schema.get("properties", {}).values()]):
        yield from parts(part)


def test_no_name_is_lost_or_repeated():
    names = [tool.name for tool in TOOLS]
    assert set(RELEASED.split()) <= set(names) and len(names) == len(set(names))


def test_the_list_fits_its_budget():
    listing = [
        {"name": t.name, "description": t.description, "inputSchema": schema_of(t.arguments)}
        for t in LISTED
    ]
    assert len(json.dumps(listing, ensure_ascii=False, separators=(",", ":"))) <= 17_500


def test_the_instructions_fit_and_name_only_real_tools():
    text = instructions(TOOLSETS, ["x" * INSTRUCTIONS_ROOM])
    assert len(text) < 2000 and text.endswith("x" * INSTRUCTIONS_ROOM)
    named = set(re.findall(r"[a-z]+(?:_[a-z]+)+", text)) - {"no_project", "project_root"}
    assert named <= {tool.name for tool in LISTED}
    assert len(instructions(TOOLSETS, ["x" * 5000])) < 2000


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_a_tool_keeps_the_contract(tool):
    assert tool in all_tools([tool.toolset])
    assert not tool.listed or 100 <= len(tool.description) <= 250
    assert not (tool.read_only and tool.destructive)
    given, returned = schema_of(tool.arguments), schema_of(tool.result)
    for schema in (given, returned):
        Draft202012Validator.check_schema(schema)
        for part in parts(schema):
            assert isinstance(part["type"], str) and part["type"] != "null"
            assert not {"$ref", "anyOf", "oneOf", "allOf"} & set(part)
            assert part["type"] != "array" or "items" in part
    for part in parts(given):
        assert part["type"] not in ("integer", "number") or {"minimum", "maximum"} <= set(part)
        assert all(re.fullmatch("[a-z]+(_[a-z]+)*", name) for name in part.get("properties", ()))
    assert all(returned["properties"][name]["type"] == "array" for name in tool.sections)
    assert "offset" not in given["properties"] or tool.sections


def test_the_reference_is_up_to_date():
    script = Path(__file__).parents[2] / "scripts" / "write-tool-reference"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
