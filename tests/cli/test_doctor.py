"""`codecairn doctor`, on a sound installation and on faulty ones."""

import json

from support.clients import run_cli, stop_any_server
from support.projects import write_files


def examine(root, **env):
    done = run_cli("doctor", "--json", cwd=root, env=env)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    return {row["check"]: f"{row['status']}: {row['detail']}" for row in report["checks"]}


def test_a_sound_installation_passes(root):
    run_cli("setup", "cursor")
    done = run_cli("doctor", cwd=root)
    stop_any_server()
    assert done.returncode == 0, done.stdout
    passed = [line[9:23].strip() for line in done.stdout.splitlines() if line.startswith("ok")]
    assert {"Grammars", "SQLite", "Socket", "MCP handshake", "LSP handshake", "Cursor"} < {*passed}
    assert "not set up: codecairn setup zed" in done.stdout


def test_each_faulty_file_is_named_and_no_entry_is_run(root):
    def servers(**entry):
        return json.dumps({"mcpServers": {"codecairn": entry}})

    files = {
        ".codecairn.toml": "exclude = [",
        ".mcp.json": servers(command="/gone/codecairn"),
        ".cursor/mcp.json": servers(command="touch", args=[str(root / "ran")]).encode("utf-16"),
        ".gemini/settings.json": servers(command="git", args=["--root", "/gone"]),
        ".zed/settings.json": "{\n,,}",
        ".codex/config.toml": '[mcp_servers.codecairn]\ncommand = "git"\nenabled = false',
    }
    found = examine(write_files(root, files))
    stop_any_server()
    assert found["Project"].startswith("failed") and ".codecairn.toml" in found["Project"]
    assert "/gone/codecairn is not found" in found["Claude Code"]
    assert found["Cursor"].startswith("warning") and "utf-16" in found["Cursor"]
    assert "the root /gone is gone" in found["Gemini CLI"]
    assert "settings.json cannot be parsed" in found["Zed"] and "line 2" in found["Zed"]
    assert found["Codex"].startswith("warning: switched off")
    assert not (root / "ran").exists()


def test_a_server_that_cannot_start_is_reported(root, home):
    found = examine(root, CODECAIRN_HOME=str(home / ".gitconfig" / "below-a-file"))
    assert found["Socket"].startswith("failed") and "CODECAIRN_HOME" in found["Socket"]
    # The client is served all the same, by its own process.
    assert found["MCP handshake"].startswith("ok")
    assert found["Grammars"].startswith("ok")
