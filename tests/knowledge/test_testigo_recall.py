"""testigo-recall's own server reads what codecairn builds."""

import os
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from support.clients import run_cli
from support.knowledge_files import connect
from support.projects import make_repository

PROGRAM = Path(__file__).parents[2] / ".clients/testigo-recall/bin/testigo-recall-mcp"

pytestmark = pytest.mark.clients


def ask_testigo(paths, *calls):
    async def run():
        environment = {**os.environ, "TESTIGO_RECALL_DB_PATH": ",".join(map(str, paths))}
        launch = StdioServerParameters(command=str(PROGRAM), env=environment)
        with open(os.devnull, "w") as log:
            async with Client(stdio_client(launch, log), mode="legacy") as client:
                return [(await client.call_tool(*call)).content[0].text for call in calls]

    assert PROGRAM.exists(), "testigo-recall-mcp is not installed: run scripts/check-clients"
    return anyio.run(run)


@pytest.mark.parametrize("merged", [False, True], ids=["alone", "merged"])
def test_all_six_tools_answer_from_a_built_file(tmp_path, merged):
    projects = {
        "money": {
            "pyproject.toml": '[project]\nname = "shop-money"\n',
            "m.py": "MAX_DIGITS = 12\n",
        },
        "shop": {
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["shop_money>=1"]\n',
            "app/gateway.py": "RETRY_LIMIT = 3\n",
            "app/orders.py": "from app.gateway import RETRY_LIMIT\n",
        },
    }
    (folder := tmp_path / "kb").mkdir()
    for name, files in projects.items():
        root = make_repository(tmp_path.resolve() / name, files)
        done = run_cli(
            "kb", "build", "--out", folder, cwd=root, env={"CODECAIRN_DB_PATH": str(folder)}
        )
        assert done.returncode == 0, done.stderr
    search, facts, recent, impact, repos, edges = ask_testigo(
        [folder / "money.db"] * merged + [folder / "shop.db"],
        ("search_codebase", {"query": "retry limit"}),
        ("get_module_facts", {"module_id": "SCAN:app"}),
        ("get_recent_changes", {}),
        ("get_component_impact", {"component_name": "gateway"}),
        ("list_modules", {}),
        ("get_repo_dependencies", {"repo_name": "shop"}),
    )
    assert all("RETRY_LIMIT is `3`" in answer for answer in (search, facts, recent))
    assert '"app.gateway"' in impact
    assert ('"money"' in repos) == merged
    assert '"money"' in edges
    with connect(CODECAIRN_DB_PATH=folder) as ask:
        assert ask.found("retry limit") == ["RETRY_LIMIT is `3`"]
