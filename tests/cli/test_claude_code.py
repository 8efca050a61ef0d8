"""What `setup --hooks` writes, run by the real Claude Code against a mock model."""

import json
import os
import subprocess

import pytest

from support.clients import PATIENCE, mcp_client, run_cli, stop_any_server
from support.model import scripted_model
from support.projects import make_repository
from support.vscode import CLIENTS

pytestmark = pytest.mark.clients

FILES = {
    "tax.py": "def rate():\n    return 19\n",
    "main.py": "from tax import rate\n\ndef total():\n    return rate()\n",
}


def test_the_model_hears_the_rules_the_server_and_what_its_edit_broke(root, home):
    make_repository(root, FILES)
    with mcp_client("--mcp-only", cwd=root) as agent:
        agent.call("set_known_fact", text="Money is never a float", type="rule")
    assert run_cli("setup", "claude-code", "--hooks").returncode == 0
    # A busy machine must not look like a server that is down.
    settings = home / ".claude/settings.json"
    patient = settings.read_text().replace('claude-code"', f'claude-code --seconds {PATIENCE}"')
    settings.write_text(patient.replace('"timeout": 10', f'"timeout": {PATIENCE}'))
    path = {"file_path": str(root / "tax.py")}
    with scripted_model(
        ("mcp__codecairn__code_impact", {"symbol_name": "rate"}),
        ("Read", path),
        ("Edit", path | {"old_string": "rate()", "new_string": "rate(country)"}),
    ) as (url, requests):
        own = {n: v for n, v in os.environ.items() if not n.startswith(("ANTHROPIC", "CLAUDE"))}
        variables = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "mock",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # Whatever else it tries to reach ends at a closed port on loopback.
            **dict.fromkeys(("HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:9"),
        }
        program = CLIENTS / "claude-code/node_modules/.bin/claude"
        done = subprocess.run(
            [program, "-p", "Add a country", "--allowedTools", "Read,Edit,mcp__codecairn"],
            cwd=root,
            env=own | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE,
        )
    stop_any_server()
    assert done.returncode == 0, done
    first, answered, _, edited = (json.dumps(request["messages"]) for request in requests)
    assert "rule: Money is never a float" in first
    assert "total_callers" in answered
    assert "break 1 use" in edited and "main.py:4" in edited
