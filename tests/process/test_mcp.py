"""The real MCP client, in both eras, against real processes."""

import json
import subprocess

import pytest
from mcp import MCPError

from support.clients import (
    COMMAND,
    PATIENCE,
    RawClient,
    mcp_client,
    server_log,
    server_pid,
    wait_for,
)
from support.projects import make_repository, write_files

PROBE = """
from codecairn.tools.spec import Prompt, PromptArgument

def _probe(session, arguments):
    import os, subprocess, sys, time
    print("stray print", flush=True)
    os.write(1, b"stray write")
    subprocess.run([sys.executable, "-c", "import sys; print('stray child', sys.stdin.read())"])
    for done in (5, 9, 2, 2, 2):
        session.progress(done, 10, "working")
        while session.progress._latest:  # only the latest report is sent
            time.sleep(0.001)
    return Result(notes=("caf\\udce9.py",))

TOOLS += (Tool(name="probe", toolset="project", description="", arguments=NoArguments,
               result=Result, run=_probe, listed=False),)

def prompts(session):
    who = PromptArgument(name="who", description="A name.", required=True)
    return [Prompt(name="greet", description="Greets", arguments=(who,),
                   render=lambda given: "Hello " + given["who"])]

def instructions(session):
    raise RuntimeError("a hook's failure must not spoil the handshake")
"""
UNTHROTTLED = {"mcp/progress.py": "_INTERVAL_SECONDS = 0.001"}
TURNS = """
def _hold(session, arguments):
    import time
    from codecairn.base.cancellation import stop_if_cancelled
    with open("holding", "a") as file:
        file.write("once")
    try:
        while True:
            stop_if_cancelled()
            time.sleep(0.001)
    finally:
        open("stopped", "w").close()

TOOLS += (Tool(name="hold", toolset="project", description="", arguments=NoArguments,
               result=Result, run=_hold, listed=False),)
"""
ONE_AT_ONCE = "_CALLS_AT_ONCE = 1"
NEVER_INDEXES = """
import threading
Index.start = lambda self: None
Index.fresh = Index.wait = Index.on_disk = lambda *_, **__: threading.Event().wait()
"""


def test_both_eras_share_one_server(project):
    with (
        mcp_client("--mcp", cwd=project, era="legacy") as old,
        mcp_client(cwd=project) as new,
    ):
        assert old.client.protocol_version == "2025-11-25"
        assert new.client.protocol_version == "2026-07-28"
        for agent in (old, new):
            assert "1. task_context(task)" in agent.client.instructions
            tools = {tool.name: tool for tool in agent.do("list_tools").tools}
            assert tools["index_status"].annotations.read_only_hint is True
            assert tools["initialize_project"].annotations.read_only_hint is False
            assert "persona" not in tools
            assert agent.error("index_status", colour=1).startswith("invalid_argument: Unknown")
            assert agent.error("index_stats").startswith("not_found: ")
        status = new.call("index_status", wait="true")
        assert status["project_root"] == str(project)
        assert status["index_status"]["total_files"] == 1
        assert status["agents"] == ["mcp", "mcp"]


def test_toolsets_narrow_the_list_but_every_tool_answers():
    with mcp_client("--mcp-only", "--toolsets", "persona") as agent:
        names = {tool.name for tool in agent.do("list_tools").tools}
        assert "list_personas" in names and all("persona" in name for name in names)
        assert "code_search" not in agent.client.instructions
        assert agent.call("check_update")["status"] == "not_configured"
        assert server_pid() is None


@pytest.mark.parametrize(("mode", "era"), [("--mcp", "auto"), ("--mcp-only", "legacy")])
def test_progress_prompts_and_stray_output(install, mode, era):
    environment = install("0.1.0", {"tools/project.py": PROBE, **UNTHROTTLED})
    reports = []

    async def on_progress(done, total, message):
        reports.append(done)

    with mcp_client(mode, env=environment, era=era) as agent:
        result = agent.do("call_tool", "probe", {}, progress_callback=on_progress)
        assert result.structured_content == {"notes": ["caf\ufffd.py"]}
        wait_for(lambda: len(reports) >= 4, "every report")
        assert reports[:4] == [5, 9, 11, 11.001]
        assert "greet" in [prompt.name for prompt in agent.do("list_prompts").prompts]
        assert (
            agent.do("get_prompt", "greet", {"who": "Ada"}).messages[0].content.text == "Hello Ada"
        )
        with pytest.raises(MCPError, match="`who` is missing"):
            agent.do("get_prompt", "greet")
    with RawClient(mode, env=environment) as client:
        client.initialize()
        client.call("probe")
        assert client.passed_over == []


def test_the_handshake_does_not_wait_for_the_index(install, project):
    with RawClient(cwd=project, env=install("0.1.0", {"index/live.py": NEVER_INDEXES})) as client:
        assert client.initialize()["instructions"]
        for _ in range(8):
            client.begin("tools/call", name="index_status", arguments={"wait": True})
        assert client.request("tools/list")["tools"]
        assert "prompts" in client.request("prompts/list")
        assert client.call("index_status")["symbols"] == 0


@pytest.mark.parametrize(("mode", "watch"), [("--mcp", "auto"), ("--mcp-only", "portable")])
def test_every_write_is_seen_by_the_very_next_call(project, mode, watch):
    missed = []
    with mcp_client(mode, cwd=project, env={"CODECAIRN_WATCH": watch}) as agent:
        for turn in range(200):
            path = ("shop.py", f"new_{turn}.py", f"made/{turn}/deep/new.py")[turn % 3]
            name = f"written_{turn:03}"
            write_files(project, {path: f"def {name}():\n    pass\n"})
            matches = agent.call("code_search", query=name)["matches"]
            if (name, path) not in [(row["name"], row["file"]) for row in matches]:
                missed.append(turn)
        assert agent.call("index_status")["watching"] in ("inotify", "watchfiles")
    assert missed == []


def test_each_connection_has_its_own_root_and_environment(project, tmp_path):
    other = write_files(tmp_path.resolve() / "other", {"b.py": "B = 1\n"})
    secret = {"GITHUB_TOKEN": "hush-hush", "CODECAIRN_UPDATE_REPO": "a/b"}
    with (
        RawClient(env={**secret, "CODECAIRN_ROOT": str(project)}) as first,
        RawClient("--root", "other", cwd=tmp_path) as second,
        RawClient() as homeless,
    ):
        for client in (first, second, homeless):
            client.initialize()
        assert first.call("check_update")["status"] == "unreachable"
        assert second.call("check_update")["status"] == "not_configured"
        assert first.call("index_status")["project_root"] == str(project)
        assert second.call("index_status")["project_root"] == str(other)
        refusal = homeless.request("tools/call", name="index_status")
        assert refusal["content"][0]["text"].startswith("no_project: ")
        homeless.call("initialize_project", project_root=str(other), skip_rules=True)
        assert homeless.call("index_status")["project_root"] == str(other)
    assert "hush-hush" not in server_log()


def test_a_client_that_joins_keeps_its_own_home_and_settings(project, tmp_path):
    home = write_files(tmp_path.resolve() / "home", {"private.py": "X = 1\n"})
    write_files(home, {".config/git/ignore": "hidden.py\n"})
    other = make_repository(tmp_path.resolve() / "other", {"a.py": "A = 1\n"})
    write_files(other, {"hidden.py": "HIDDEN = 1\n"})
    own = {"HOME": str(home), "USERPROFILE": str(home), "CODECAIRN_WATCH": "poll"}
    with RawClient(cwd=project) as first:
        first.initialize()
        first.call("index_status", wait=True)
        with RawClient(cwd=home, env=own) as at_home, RawClient(cwd=other, env=own) as second:
            at_home.initialize()
            refusal = at_home.request("tools/call", name="index_status")
            assert refusal["content"][0]["text"].startswith("no_project: ")
            second.initialize()
            assert second.call("code_search", query="HIDDEN")["matches"] == []
            assert "CODECAIRN_WATCH" in second.call("index_status")["watching"]
            assert "CODECAIRN_WATCH" not in first.call("index_status")["watching"]
            second.call("initialize_project", project_root=str(project), skip_rules=True)
            assert "CODECAIRN_WATCH" in second.call("index_status", wait=True)["watching"]


def test_a_call_that_is_cancelled_while_it_waits_never_runs(install, project):
    environment = install("0.1.0", {"tools/project.py": TURNS, "mcp/server.py": ONE_AT_ONCE})
    with RawClient("--mcp-only", cwd=project, env=environment) as client:
        client.initialize()
        running = client.begin("tools/call", name="hold")
        wait_for((project / "holding").exists, "the first call")
        for call in (client.begin("tools/call", name="hold"), running):
            client.notify("notifications/cancelled", requestId=call)
        wait_for((project / "stopped").exists, "the running call to stop")
        client.call("index_status")
    assert (project / "holding").read_text() == "once"


def test_an_unwritable_per_user_folder_costs_only_the_saved_index(project, tmp_path):
    (tmp_path / "file").touch()
    environment = {"CODECAIRN_HOME": str(tmp_path / "file" / "home")}
    with mcp_client(cwd=make_repository(project, {}), env=environment) as agent:
        assert agent.call("code_search", query="price")["total"] == 1
        assert agent.call("memo", items=[{"entity": "price", "content": "In cents."}])["ids"]
        assert agent.call("set_known_fact", text="Prices are whole cents")
        assert agent.error("index_status", wait=True).startswith("storage_failed: ")
        for tool, arguments in (("search_codebase", {"query": "price"}), ("list_modules", {})):
            assert "internal_error" not in agent.do("call_tool", tool, arguments).content[0].text


@pytest.mark.parametrize("mode", ["--mcp", "--mcp-only"])
def test_piped_requests_are_answered_before_the_program_ends(mode):
    about = {"capabilities": {}, "clientInfo": {"name": "pipe", "version": "1"}}
    params = {"protocolVersion": "2024-11-05", **about}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    done = subprocess.run(
        [*COMMAND, mode, "--root", "~"],
        input=request.encode(),
        capture_output=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0
    assert json.loads(done.stdout)["result"]["protocolVersion"] == "2024-11-05"


def test_a_new_prompt_is_announced(project):
    with RawClient("--mcp-only", cwd=project) as client:
        assert client.initialize()["capabilities"]["prompts"]["listChanged"]
        before = client.request("prompts/list")["prompts"]
        client.call("create_persona", name="pirate", hard_directive="Talk like a pirate.")
        client.receive(lambda m: m.get("method") == "notifications/prompts/list_changed")
        assert len(client.request("prompts/list")["prompts"]) == len(before) + 1
