"""`codecairn setup`, on files as people keep them."""

import json
import os
import random
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from codecairn.cli import main
from codecairn.cli.setup import clients, json_edits
from support.clients import RawClient
from support.projects import write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the paths are those of Linux")

PLACES = {
    "claude-code": (".claude.json", "mcpServers"),
    "claude-desktop": (".config/Claude/claude_desktop_config.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "vscode": (".config/Code/User/mcp.json", "servers"),
    "windsurf": (".codeium/windsurf/mcp_config.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "gemini-cli": (".gemini/settings.json", "mcpServers"),
    "zed": (".config/zed/settings.json", "context_servers"),
}
ZED, CODEX = PLACES["zed"][0], PLACES["codex"][0]
COMMENTED = """\
// Mes préférences, à garder après chaque mise à jour
{
\t"theme": "a // b /* c */",
\t"context_servers": {
\t\t/* first */
\t\t"other": {"command": "x", "args": ["}", "\\""]} // déjà là
\t},
}
"""
TOML = """\
# Mes préférences, à garder après chaque mise à jour
model = "o"

[mcp_servers.other]
command = "x" # déjà là
"""


def values(path: Path, encoding: str = "utf-8"):
    text = path.read_text(encoding)
    return tomllib.loads(text) if path.suffix == ".toml" else json_edits.load(text)


def backups(home: Path) -> list[Path]:
    return list(home.glob(".codecairn/client-backups/*"))


@pytest.mark.parametrize("client", PLACES)
def test_each_client_gets_an_entry_and_loses_it(client, home, capsys):
    path, table = home / PLACES[client][0], PLACES[client][1]
    assert main(["setup", client, "--print"]) == 0
    printed = capsys.readouterr().out
    assert not path.exists()
    assert main(["setup", client]) == 0
    assert path.read_text() == printed
    entry = values(path)[table]["codecairn"]
    assert os.path.isabs(entry["command"]) and "--mcp" in entry["args"]
    assert "--root" not in entry["args"]
    assert main(["setup", client]) == 0
    assert "already" in capsys.readouterr().out and not backups(home)
    assert main(["setup", client, "--remove"]) == 0
    assert not values(path).get(table)


def test_the_entry_starts_a_server_with_no_path(home, root):
    main(["setup", "Claude Desktop", "--root", str(root)])
    entry = json.loads((home / PLACES["claude-desktop"][0]).read_text())["mcpServers"]["codecairn"]
    assert entry["args"][-2:] == ["--root", str(root)]
    about = {"capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    params = {"protocolVersion": "2025-11-25", **about}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = {**os.environ, "PATH": ""}
    with subprocess.Popen([entry["command"], *entry["args"]], env=environment, **pipes) as server:
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "codecairn"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("client", "text"), [("zed", COMMENTED), ("codex", TOML)])
def test_the_rest_of_the_file_is_kept(client, text, encoding, newline, home):
    name, table = PLACES[client]
    saved = text.replace("\n", newline).encode(encoding)
    path = write_files(home, {name: saved}) / name
    assert main(["setup", client]) == 0
    assert list(values(path, encoding)[table]) == ["other", "codecairn"]
    assert "déjà là" + newline in path.read_bytes().decode(encoding)
    (backup,) = backups(home)
    assert backup.read_bytes() == saved and backup.stat().st_mode & 0o077 == 0
    assert main(["setup", client, "--remove"]) == 0
    assert path.read_bytes().decode(encoding).rstrip() == saved.decode(encoding).rstrip()


def test_an_update_keeps_what_the_user_added(home):
    entry = '{"command": "old", // why\n "args": ["--toolsets=code"], "env": {"A": "1"}}'
    write_files(home, {ZED: f'{{"context_servers": {{"codecairn": {entry}}}}}'})
    assert main(["setup", "zed"]) == 0
    found = values(home / ZED)["context_servers"]["codecairn"]
    assert found["command"] != "old" and found["env"] == {"A": "1"}
    assert found["args"][-3:] == ["--mcp", "--toolsets", "code"]
    assert "// why" in (home / ZED).read_text()


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers.codecairn]\ncommand = "old"\n\n# kept\n[profiles.a]\nx = 1\n',
        '[mcp_servers.a]\ncommand = "a"\n\n# kept\n[profiles.a]\nx = 1\n[mcp_servers.b]\nx = 2',
        '# kept\nmcp_servers = { a = { command = "a" } }\n',
        '# kept\nmcp_servers.a.command = "a"\nmodel = "o"\n',
        '[mcp_servers.codecairn]\ncommand = "old"\n[mcp_servers.codecairn.env]\nA = "1"\n# kept\n',
    ],
)
def test_toml_in_any_layout(text, home):
    path = write_files(home, {CODEX: text}) / CODEX
    assert main(["setup", "codex"]) == 0
    assert "--mcp" in values(path)["mcp_servers"]["codecairn"]["args"]
    assert main(["setup", "codex", "--remove"]) == 0
    assert "codecairn" not in path.read_text() and "# kept" in path.read_text()


@pytest.mark.parametrize(
    ("client", "saved", "cause"),
    [
        ("zed", b'{\n"a": 1\n"b": 2}', "line 3"),
        ("zed", b"{} /* open", "line 1"),
        ("zed", b"[]", "not a JSON object"),
        ("zed", b'{"context_servers": []}', "context_servers"),
        ("zed", b"\x00\x01\x02\xff\x00\x00\x00\x07\x00", "not a text file"),
        ("zed", b"[" * 100_000, "cannot be parsed"),
        ("codex", b"a = 1\n[b", "cannot be parsed"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_parsed_is_left_alone(client, saved, cause, home, capsys):
    path = write_files(home, {PLACES[client][0]: saved}) / PLACES[client][0]
    for options in ([], ["--remove"]):
        assert main(["setup", client, *options]) == 1
        said = capsys.readouterr().err
        assert str(path) in said and cause in said
    assert path.read_bytes() == saved


def test_a_projects_file_holds_nothing_of_this_machine(root, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    assert main(["setup", "vscode", "--scope", "project", "--root", str(root)]) == 0
    assert values(root / ".vscode/mcp.json")["servers"]["codecairn"] == {
        "type": "stdio",
        "command": "codecairn",
        "args": ["--mcp", "--root", "${workspaceFolder}"],
    }
    assert main(["setup", "windsurf", "--scope", "project", "--root", str(root)]) == 2


def test_links_are_followed_at_home_but_not_out_of_a_project(home, root):
    kept = write_files(home, {"dotfiles/claude.json": "{}"}) / "dotfiles/claude.json"
    (root / ".mcp.json").symlink_to(kept)
    assert main(["setup", "claude-code", "--scope", "project", "--root", str(root)]) == 1
    assert kept.read_text() == "{}"
    (home / ".claude.json").symlink_to(kept)
    assert main(["setup", "claude-code"]) == 0
    assert "codecairn" in values(kept)["mcpServers"]


def test_codex_and_gemini_pass_on_variables_by_name_alone(home, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "the-token")
    gemini = PLACES["gemini-cli"][0]
    present = {
        CODEX: '[mcp_servers.codecairn]\nenv_vars = ["OWN"]\n[mcp_servers.codecairn.env]\nA = "1"',
        gemini: '{"mcpServers": {"codecairn": {"env": {"GH_TOKEN": "$OWN"}}}}',
    }
    write_files(home, present)
    assert main(["setup", "codex"]) == main(["setup", "gemini"]) == 0
    reference = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    documented = re.findall(r"`((?:CODECAIRN|TESTIGO|PR|MPM|GITHUB|GH)_[A-Z_]+)`", reference)
    listed = values(home / CODEX)["mcp_servers"]["codecairn"]["env_vars"]
    assert {"OWN", "GITHUB_TOKEN", "REQUESTS_CA_BUNDLE", "ALL_PROXY", *documented} <= set(listed)
    asked = values(home / gemini)["mcpServers"]["codecairn"]["env"]
    assert (asked["GITHUB_TOKEN"], asked["GH_TOKEN"]) == ("$GITHUB_TOKEN", "$OWN")
    assert "the-token" not in (home / CODEX).read_text() + (home / gemini).read_text()


def test_a_variable_that_a_client_left_unexpanded_is_not_set(root):
    unset = {"CODECAIRN_ROOT": "$CODECAIRN_ROOT"}
    write_files(root, {"a.py": "def here(): ..."})
    with RawClient("--mcp-only", cwd=root, env=unset) as agent:
        agent.initialize()
        assert agent.call("code_search", query="here")["total"] == 1


def test_an_editors_user_entry_takes_its_project_from_the_clients_roots(home, root):
    name = PLACES["vscode"][0]
    old = {"servers": {"codecairn": {"args": ["--mcp", "--root", "${workspaceFolder}"]}}}
    write_files(home, {name: json.dumps(old)})
    write_files(root, {"a.py": "def here(): ..."})
    assert main(["setup", "vscode"]) == 0
    assert values(home / name)["servers"]["codecairn"]["args"][-1] == "--mcp"
    with RawClient("--mcp", cwd=home) as agent:
        about = {"capabilities": {"roots": {}}, "clientInfo": {"name": "t", "version": "1"}}
        agent.request("initialize", protocolVersion="2025-11-25", **about)
        agent.notify("notifications/initialized")
        call = agent.begin("tools/call", name="code_search", arguments={"query": "here"})
        asked = agent.receive(lambda message: message.get("method") == "roots/list")
        agent.send(id=asked["id"], result={"roots": [{"uri": root.as_uri()}]})
        assert agent.reply_to(call)["result"]["structuredContent"]["matches"][0]["file"] == "a.py"


def test_claude_desktop_from_the_windows_store(home, monkeypatch):
    monkeypatch.setattr(clients, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("APPDATA", str(home / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "Local"))
    name = "Roaming/Claude/claude_desktop_config.json"
    package = home / "Local/Packages/Claude_pzs8sxrjxfjjc"
    usual, private = home / name, package / "LocalCache" / name
    package.mkdir(parents=True)
    assert main(["setup", "claude-desktop"]) == 0
    assert "codecairn" in private.read_text() and not usual.exists()

    # A private file would hide the servers of the usual one.
    private.unlink()
    write_files(home, {name: '{"mcpServers": {"other": {}}}'})
    assert main(["setup", "claude-desktop"]) == 0
    assert "codecairn" in usual.read_text() and not private.exists()


def test_a_moved_or_renamed_client_is_followed(home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    (home / ".config/devin").mkdir(parents=True)
    assert main(["setup", "codex"]) == main(["setup", "windsurf"]) == 0
    assert (home / "elsewhere/config.toml").exists()
    assert (home / ".config/devin/mcp_config.json").exists()


def test_json_edits_in_random_layouts():
    pick = random.Random(7).choice

    def gap() -> str:
        return pick(["", " ", "\n", "\n  ", ' // c, "}\n', "/* c,\n{ */"])

    def table(members: list[tuple[str, str]]) -> str:
        written = [f'{gap()}"{key}"{gap()}:{gap()}{value}{gap()}' for key, value in members]
        return "{" + ",".join(written) + pick(["", ","] if members else [""]) + gap() + "}"

    for _ in range(500):
        servers = table([(name, '"//,]"') for name in pick(["", "a", "ax", "xa", "axb", "xx"])])
        text = gap() + table(pick([[], [("s", servers)], [("s", "null"), ("t", "[1,]")]])) + gap()
        before = json_edits.load(text)
        others = {k: v for k, v in (before.get("s") or {}).items() if k != "x"}
        added = json_edits.put(text, ("s", "x"), {"k": [1]})
        assert json_edits.load(added) == {**before, "s": {**others, "x": {"k": [1]}}}, text
        assert added.count(" c,") == text.count(" c,"), text
        assert json_edits.load(json_edits.drop(added, ("s", "x"))) == {**before, "s": others}, text
