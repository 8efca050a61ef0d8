"""Every tool, through the TypeScript SDK's client and the MCP Inspector's command line."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest

from support.clients import PATIENCE, mcp_client, stop_any_server
from support.projects import make_repository, write_files
from support.vscode import CLIENTS, PROGRAM

pytestmark = [pytest.mark.clients, pytest.mark.timeout(600)]

PACKAGES = CLIENTS / "mcp-typescript"
FILES = {
    "shop/tax.py": "def rate():\n    return 19\n",
    "main.py": "from shop.tax import rate\n\ndef total():\n    return rate()\n",
    "tests/test_main.py": "from main import total\n\ndef test_total():\n    assert total()\n",
}
MEMO = {"category": "decision", "entity": "rate", "path": "shop/tax.py", "content": "Set by law"}
FACT = {"category": "design", "summary": "The rate is fixed", "source_files": ["shop/tax.py"]}


@pytest.fixture
def calls(root, monkeypatch):
    """Arguments for every tool, on a project with something for each to show. Any order works."""
    make_repository(root, FILES)
    monkeypatch.setenv("CODECAIRN_IDLE_SECONDS", "120")
    with mcp_client("--mcp", cwd=root) as agent:
        (memo_id,) = agent.call("memo", items=[MEMO])["ids"]
        agent.call("record_facts", facts=[FACT], module_id="tax")
        for name in ("kept", "doomed"):
            agent.call("create_persona", name=name, hard_directive="Be brief.")
    write_files(root, {"shop/tax.py": "def rate(country):\n    return 19\n"})
    yield {
        "initialize_project": {"skip_rules": True},
        "index_status": {"wait": True},
        "ensure_languages": {},
        "check_update": {},
        "code_search": {"query": "rate"},
        "read_symbol": {"symbol_name": "rate"},
        "code_impact": {"symbol_name": "rate", "direction": "both"},
        "flow_trace": {"symbol_name": "total"},
        "project_map": {},
        "diff_impact": {},
        "task_context": {"task": "The tax rate is wrong"},
        "rename_symbol": {"symbol_name": "total", "new_name": "amount"},
        "code_history": {"symbol_name": "rate"},
        "find_unused": {},
        "memo": {"items": [MEMO | {"content": "Reviewed each year"}]},
        "system_recall": {"keywords": "law"},
        "revise_memo": {"memo_id": memo_id, "action": "history"},
        "set_known_fact": {"text": "Money is never a float"},
        "open_timeline": {"open_browser": False},
        "search_codebase": {"query": "rate"},
        "get_module_facts": {"module_id": "tax"},
        "get_recent_changes": {},
        "get_component_impact": {"component_name": "shop/tax.py"},
        "list_modules": {},
        "get_repo_dependencies": {},
        "record_facts": {"facts": [FACT | {"summary": "The rate is a percentage"}]},
        "list_personas": {},
        "activate_persona": {"name": "kept"},
        "create_persona": {"name": "new", "hard_directive": "Be kind."},
        "update_persona": {"name": "kept", "aliases": ["terse"]},
        "delete_persona": {"name": "doomed"},
    }
    stop_any_server()


def output_of(command: list, root: Path, given: str = ""):
    done = subprocess.run(
        command, cwd=root, input=given, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def check(tools: list[dict], results: dict[str, dict]) -> None:
    assert {tool["name"] for tool in tools} == set(results)
    for tool in tools:
        result = results[tool["name"]]
        assert not result.get("isError"), (tool["name"], result)
        jsonschema.validate(result["structuredContent"], tool["outputSchema"])
    assert results["code_impact"]["structuredContent"]["callers"][0]["name"] == "total"
    assert results["diff_impact"]["structuredContent"]["broken"][0]["file"] == "main.py"


def test_the_sdk_client_calls_every_tool(root, calls):
    script = Path(__file__).with_name("call_tools.mjs")
    asked = [*calls.items(), ("read_symbol", {"symbol_name": "nowhere"})]
    found = output_of(["node", script, PACKAGES, PROGRAM, "--mcp"], root, json.dumps(asked))
    *results, failure = found["results"]
    check(found["tools"], dict(zip(calls, results, strict=True)))
    assert failure["isError"] and failure["content"][0]["text"].startswith("symbol_not_found")


def test_the_inspector_calls_every_tool(root, calls, home):
    # The Inspector passes on few variables of its own accord.
    env = {name: os.environ[name] for name in ("CODECAIRN_HOME", "GITHUB_API_URL")}
    server = {"command": str(PROGRAM), "args": ["--mcp"], "env": env}
    config = write_files(home, {"mcp.json": json.dumps({"mcpServers": {"codecairn": server}})})
    inspector = [PACKAGES / "node_modules/.bin/mcp-inspector", "--cli"]
    inspector += ["--config", config / "mcp.json", "--server", "codecairn", "--method"]

    def call(name: str):
        pairs = [
            f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in calls[name].items()
        ]
        arguments = [word for pair in pairs for word in ("--tool-arg", pair)]
        return output_of([*inspector, "tools/call", "--tool-name", name, *arguments], root)

    tools = output_of([*inspector, "tools/list"], root)["tools"]
    with ThreadPoolExecutor(2) as pool:
        check(tools, dict(zip(calls, pool.map(call, calls), strict=True)))
