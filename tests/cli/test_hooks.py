"""Hooks: how they are registered, and what they tell an agent."""

import json
import shlex
import subprocess

import pytest

from codecairn.cli import main
from codecairn.cli.hooks.dialects import DIALECTS
from support.clients import COMMAND, PATIENCE, mcp_client, run_cli, server_pid, stop_any_server
from support.projects import make_repository, write_files

FILES = {
    "tax.py": "def tax_rate():\n    return 19\n",
    "main.py": "from tax import tax_rate\n\ndef total():\n    return tax_rate()\n",
}
THEIRS = """\
{
  "model": "x",
  "hooks": {
    "PostToolUse": [
      // Keeps the layout.
      {"matcher": "Edit", "hooks": [{"type": "command", "command": "format"}]}
    ]
  }
}
"""


def hook(moment, root, client="claude-code", **event):
    text = json.dumps({"cwd": str(root), **event})
    done = run_cli("hook", moment, client, "--seconds", PATIENCE, input=text)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout and json.loads(done.stdout)


def told(moment, root, **event):
    answer = hook(moment, root, **event)
    return answer and answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("client", DIALECTS)
@pytest.mark.parametrize("scope", ["user", "project"])
def test_hooks_are_added_once_and_removed(client, scope, root, monkeypatch, capsys):
    monkeypatch.chdir(make_repository(root) or root)
    dialect, setup = DIALECTS[client], ["setup", client, "--scope", scope]
    path = dialect.user_file() if scope == "user" else root / dialect.project_file
    assert main(setup) == 0
    assert not path.exists() or "hooks" not in json.loads(path.read_text())
    assert main([*setup, "--hooks"]) == main([*setup, "--hooks"]) == 0
    assert "hooks are already in" in capsys.readouterr().out
    assert main([*setup, "--hooks", "--print"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert json.loads(path.read_text()).items() >= printed.items()
    assert [*printed["hooks"]] == [dialect.start, dialect.edit]
    assert main([*setup, "--remove"]) == 0
    assert "codecairn" not in path.read_text()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_other_hooks_comments_and_the_entry_stay(home, newline):
    path = home / ".claude/settings.json"
    path.parent.mkdir()
    path.write_bytes(before := b"\xef\xbb\xbf" + THEIRS.replace("\n", newline).encode())
    assert main(["setup", "claude-code", "--hooks"]) == 0
    assert all(text in path.read_text() for text in ("// Keeps", '"format"', "hook edit"))
    assert main(["setup", "claude-code", "--hooks", "--remove"]) == 0
    assert path.read_bytes() == before
    assert "codecairn" in (home / ".claude.json").read_text()


def test_a_moved_program_is_replaced_even_in_a_shared_group(home):
    old = {"type": "command", "command": "'/old place/codecairn' hook edit claude-code"}
    theirs = {"type": "command", "command": "format"}
    settings = {"hooks": {"PostToolUse": [{"hooks": [old, theirs]}]}}
    write_files(home, {".claude/settings.json": json.dumps(settings)})
    assert main(["setup", "claude-code", "--hooks"]) == 0
    groups = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PostToolUse"]
    assert groups[0] == {"hooks": [theirs]}
    command = shlex.split(groups[1]["hooks"][0]["command"])
    assert subprocess.run(command, input=b"{}", cwd=home, capture_output=True).returncode == 0


@pytest.mark.parametrize("text", ["{", '{"hooks": [1]}', '{"hooks": {"PostToolUse": "mine"}}'])
def test_a_file_that_is_not_understood_is_left_alone(home, text, capsys):
    write_files(home, {".claude/settings.json": text})
    assert main(["setup", "claude-code", "--hooks"]) == 1
    assert "It was left as it was" in capsys.readouterr().err
    assert (home / ".claude/settings.json").read_text() == text


def test_a_client_without_hooks_is_refused(home, capsys):
    assert main(["setup", "zed", "--hooks"]) == 2
    assert "claude-code" in capsys.readouterr().err
    assert not (home / ".config").exists()


def test_a_conversation_starts_with_the_rules_and_needs_no_server(root):
    make_repository(root, FILES)
    assert hook("start", root) == ""
    with mcp_client("--mcp-only", cwd=root) as agent:
        agent.call("set_known_fact", text="Money is never a float", type="rule")
        agent.call("memo", items=[{"category": "pitfall", "entity": "tax_rate", "content": "Law"}])
    text = told("start", root)
    assert "- rule: Money is never a float" in text and "tax.py:tax_rate): Law" in text
    cursor = hook("start", "", "cursor", workspace_roots=[str(root)])
    assert cursor == {"additional_context": text}
    assert server_pid() is None


def test_an_edit_reports_each_broken_use_once(root):
    make_repository(root, FILES)
    with mcp_client("--mcp", cwd=root) as agent:
        agent.call("index_status", wait=True)
        assert hook("edit", root, tool_name="Edit") == ""
        write_files(root, {"tax.py": "def tax_rate(country):\n    return 19\n"})
        assert hook("edit", root, tool_name="read_file") == ""
        assert "- main.py:4 " in told("edit", root, session_id="a")
        write_files(root, {"main.py": "# Totals\n" + FILES["main.py"]})
        assert hook("edit", root, session_id="a") == ""
        assert "- main.py:5 " in told("edit", root, session_id="b")
        assert hook("edit", root, session_id="a") == ""
        write_files(root, {"tax.py": "def vat():\n    return 19\n"})
        assert "- main.py:2 " in told("edit", root, session_id="b")
    stop_any_server()
    assert hook("edit", root, session_id="c") == ""
    assert server_pid() is None


def test_a_hook_that_is_kept_waiting_gives_up_silently():
    command = [*COMMAND, "hook", "edit", "codex", "--seconds", "0.01"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert (process.wait(PATIENCE), process.stdout.read()) == (0, b"")


@pytest.mark.parametrize("event", ["", "not json", "[]", '{"cwd": "/no/such/folder"}'])
def test_bad_input_never_disturbs_the_agent(event):
    done = run_cli("hook", "start", "codex", input=event)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
