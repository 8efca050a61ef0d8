"""One server: how it starts, ends, dies and is replaced."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from codecairn.daemon import launch, places
from codecairn.daemon.hello import is_newer
from codecairn.daemon.launch import Launcher
from support.clients import (
    COMMAND,
    PATIENCE,
    RawClient,
    kill_server,
    mcp_client,
    run_cli,
    server_log,
    server_pid,
    wait_for,
)
from support.platforms import linux_only
from support.projects import write_files


def starts() -> list[str]:
    return [line.split()[-4] for line in server_log().splitlines() if " serves on " in line]


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def children_of(pid: int) -> list[int]:
    found = []
    for thread in os.listdir(f"/proc/{pid}/task"):
        # A thread may end meanwhile.
        with suppress(FileNotFoundError, ProcessLookupError):
            found += map(int, Path(f"/proc/{pid}/task/{thread}/children").read_text().split())
    return found


def test_twenty_launchers_at_once_give_one_server():
    with ExitStack() as stack:
        clients = [stack.enter_context(RawClient("--mcp")) for _ in range(20)]
        for client in clients:
            client.initialize()
            assert client.call("check_update")["status"] == "not_configured"
        assert len(starts()) == 1
        assert server_log().count("an agent has no index") == 20


@linux_only
def test_the_server_outlives_its_launcher_and_ends_when_idle(project):
    with RawClient(cwd=project, env={"CODECAIRN_IDLE_SECONDS": "0.2"}) as first:
        first.initialize()
        pid = server_pid()
        with RawClient(cwd=project) as second:
            second.initialize()
            first.process.kill()
            wait_for(lambda: len(second.call("index_status", wait=True)["agents"]) == 1)
            assert server_pid() == pid
            workers = children_of(pid)
            second.process.stdin.close()
            assert second.process.wait(PATIENCE) == 0
    wait_for(lambda: not any(map(is_running, [pid, *workers])), "the server to end")
    assert sorted(os.listdir(places.run_file("."))) == ["launch.lock", "server.lock"]


@linux_only
def test_a_relay_ends_with_its_parent_although_its_input_stays_open():
    launch = f"import subprocess as s; p = s.Popen({COMMAND}); print(p.pid, flush=True); p.wait()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", launch], cwd=Path.home(), **pipes) as parent:
        relay = int(parent.stdout.readline())
        parent.stdin.write(b"not JSON\n")
        parent.stdin.flush()
        assert b"error" in parent.stdout.readline()
        parent.kill()
        wait_for(lambda: not is_running(relay), "the relay to end")


def test_a_killed_server_fails_only_the_call_in_flight(slow_github):
    with RawClient(env=slow_github.environment) as busy, mcp_client() as stateless:
        busy.initialize()
        call = busy.begin("tools/call", name="check_update")
        assert slow_github.asked.wait(PATIENCE)
        killed = kill_server()
        assert busy.reply_to(call)["error"]["message"].startswith("server_unavailable: ")
        assert busy.request("tools/list")["tools"]
        assert stateless.call("check_update")["status"] == "not_configured"
        assert busy.passed_over == []
        assert server_pid() != killed and len(starts()) == 2


def test_an_agent_keeps_the_editors_project_when_the_editor_moves_on(project, tmp_path):
    other = write_files(tmp_path.resolve() / "other", {"b.py": "B = 1\n"})
    with RawClient() as agent:
        agent.initialize()
        with RawClient("--lsp", cwd=project) as editor:
            editor.initialize()
            assert agent.call("index_status")["project_root"] == str(project)
        with RawClient("--lsp", cwd=other) as editor:
            editor.initialize()
            assert agent.call("index_status")["project_root"] == str(project)
            killed = kill_server()
            wait_for(lambda: server_pid() not in (None, killed), "another server")
            assert agent.call("index_status")["project_root"] == str(project)
        assert agent.passed_over == []


def test_the_server_leaves_its_clients_job_object_on_windows(monkeypatch):
    tried = []

    def start(*_, creationflags, **__):
        tried.append(bool(creationflags & 0x0100_0000))  # CREATE_BREAKAWAY_FROM_JOB
        if tried[-1]:
            raise PermissionError("the job allows no breakaway")

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", start)
        patch.setattr(sys, "platform", "win32")
        launch._spawn(0)
    assert tried == [True, False]


def test_unsaved_text_and_the_chosen_project_survive_a_killed_server(project):
    uri = (project / "shop.py").as_uri()
    with RawClient("--lsp", cwd=project) as editor, RawClient() as agent:
        editor.initialize("test editor")
        text = (project / "shop.py").read_text()
        document = {"uri": uri, "languageId": "python", "version": 1, "text": text}
        editor.notify("textDocument/didOpen", textDocument=document)
        at = {"line": 2, "character": 0}
        change = {"range": {"start": at, "end": at}, "text": "def typed():\n    pass\n"}
        edited = {"uri": uri, "version": 2}
        editor.notify("textDocument/didChange", textDocument=edited, contentChanges=[change])
        editor.request("textDocument/documentSymbol", textDocument={"uri": uri})
        agent.initialize()
        # The agent was started in the home directory, so it follows the only editor.
        assert agent.call("index_status")["editors"] == ["test editor"]
        agent.call("initialize_project", project_root=str(project), skip_rules=True)

        killed = kill_server()
        wait_for(lambda: server_pid() not in (None, killed), "another server")
        symbols = editor.request("textDocument/documentSymbol", textDocument={"uri": uri})
        assert [symbol["name"] for symbol in symbols or ()] == ["price", "typed"], server_log()
        assert agent.call("code_search", query="typed")["matches"][0]["unsaved"] is True

        editor.request("shutdown")
        editor.notify("exit")
        assert editor.process.wait(PATIENCE) == 0
        wait_for(lambda: agent.call("index_status")["editors"] == [], "the editor to leave")


def test_stop_ends_the_server_until_the_next_call():
    with RawClient() as client:
        client.initialize()
        pid = server_pid()
        assert run_cli("stop").stdout == f"Stopped the server (process {pid}).\n"
        assert run_cli("stop").stdout == "No server is running.\n"
        assert client.call("check_update")["status"] == "not_configured"
        assert len(starts()) == 2


def test_a_newer_relay_takes_over_and_older_ones_follow(install):
    newer = install("99.0")
    with RawClient() as old:
        old.initialize()
        with RawClient(env=newer) as new, RawClient() as late:
            for client in (new, late):
                client.initialize()
            for client in (new, old, late):
                assert client.call("check_update")["current_version"] == "99.0"
    assert len(starts()) == 2


def test_a_downgrade_under_a_running_relay_causes_no_restart_loop(monkeypatch):
    monkeypatch.setattr("codecairn.daemon.launch.__version__", "99.0")
    launcher = Launcher()
    for _ in range(3):
        launcher.connect().close()
    assert len(starts()) == 1


def test_versions_are_compared_by_order():
    ordered = ["0.9", "0.10.dev1", "0.10a1", "0.10rc2", "0.10", "0.10.post1", "0.10.1", "1"]
    for at, version in enumerate(ordered):
        assert [other for other in ordered if is_newer(version, other)] == ordered[:at]
    assert not is_newer("1.0.0", "1") and not is_newer("garbage", "0.1")


def test_a_server_that_cannot_start_leaves_the_client_served_alone(install, capfd):
    broken = install("0.1.0", {"daemon/server.py": "raise ImportError('the real cause')"})
    with RawClient(env=broken) as client:
        client.initialize()
        assert client.call("check_update")["status"] == "not_configured"
    assert "could not start: ImportError: the real cause" in capfd.readouterr().err


def test_a_connection_that_keeps_failing_gives_errors_and_no_loop(install):
    broken = install("0.1.0", {"lsp/__init__.py": "raise ImportError('the real cause')"})
    with RawClient("--lsp", env=broken) as editor:
        reply = editor.reply_to(editor.begin("initialize", capabilities={}))
        assert reply["error"]["message"].startswith("server_unavailable: ")
        with RawClient() as agent:
            agent.initialize()
        assert 0 < server_log().count("a connection for lsp failed") <= 6


def test_leftovers_of_a_crash_need_no_cleaning():
    for name in ("server.json", "server.sock", "server.lock", "launch.lock", "server.json.new"):
        places.run_file(name).write_bytes(b"\xff garbage")
    Launcher().connect().close()
    assert server_pid()


def test_a_server_that_cannot_be_found_ends():
    Launcher().connect().close()
    places.run_file("server.json").unlink()
    wait_for(lambda: not places.server_is_alive(), "the server to end")


@linux_only
def test_the_server_takes_nothing_from_its_first_client(project, monkeypatch):
    write_files(project, {"msgspec.py": "raise SystemExit('imported from the project')"})
    monkeypatch.chdir(project)
    monkeypatch.setenv("PYTHONPATH", f"{project}{os.pathsep}.")
    monkeypatch.setenv("GH_TOKEN", "hush-hush")
    monkeypatch.setenv("AZURE_CLIENT_SECRET", "hush-hush")
    monkeypatch.setenv("CODECAIRN_ROOT", str(project))
    Launcher().connect().close()
    process = Path(f"/proc/{server_pid()}")
    assert (process / "cwd").readlink() == Path("/")
    variables = (process / "environ").read_bytes()
    assert b"hush-hush" not in variables and bytes(project) not in variables


def imported_by(*arguments: str, input: str = "", cwd: Path | None = None) -> set[str]:
    done = run_cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}, input=input, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()[1:]}


def test_relays_and_questions_import_only_the_standard_library(project):
    Launcher().connect().close()
    # Whatever the environment's own start-up files import is no concern of ours.
    bare = subprocess.run([sys.executable, "-X", "importtime", "-c", ""], capture_output=True)
    given = {line.split("|")[-1].strip() for line in bare.stderr.decode().splitlines()}
    for arguments in (["--mcp"], ["--lsp"], ["status"], ["search", "price"]):
        foreign = imported_by(*arguments, cwd=project) - sys.stdlib_module_names - given
        assert foreign - {"org"} == {"codecairn"}, arguments


def test_each_protocol_is_loaded_only_for_its_first_client(project, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    Launcher().connect().close()
    monkeypatch.delenv("PYTHONPROFILEIMPORTTIME")
    assert run_cli("index", cwd=project).returncode == 0
    assert " mcp.server" not in server_log()
    with RawClient(cwd=project) as agent:
        agent.initialize()
    assert " mcp.server" in server_log() and " pygls" not in server_log()


def test_the_log_stays_bounded():
    Launcher().connect().close()
    with open(places.log_file(), "ab") as log:
        log.write(b"x" * 3 * places.MAX_LOG_BYTES)
    wait_for(lambda: places.log_file().stat().st_size < places.MAX_LOG_BYTES, "a trim")
    assert Path(f"{places.log_file()}.1").stat().st_size == places.MAX_LOG_BYTES


def test_an_editor_gets_no_empty_answer_from_an_index_that_is_slow_to_start(install, project):
    impatient = "Index.fresh.__wrapped__.__defaults__ = (no_progress, '', 0)"
    with RawClient("--lsp", cwd=project, env=install("0.1.0", {"index/live.py": impatient})) as lsp:
        lsp.initialize()
        document = {"uri": (project / "shop.py").as_uri()}
        symbols = lsp.request("textDocument/documentSymbol", textDocument=document)
        assert [symbol["name"] for symbol in symbols] == ["price"]
