import json
import os
import subprocess

import pytest

from codecairn import __version__
from codecairn.cli.commands import AREAS
from codecairn.cli.parsing import build_parser, parse
from codecairn.daemon.launch import Launcher
from support.clients import COMMAND, PATIENCE, run_cli, server_pid
from support.platforms import linux_only, posix_only
from support.projects import write_files


@pytest.mark.parametrize("served", [False, True])
def test_index_and_status_answer_with_or_without_a_server(project, served):
    write_files(project, {".gitignore": "ignored.py\n", "ignored.py": "", "bad.py": "def (:\n"})
    if served:
        Launcher().connect().close()
    indexed = run_cli("index", "--full", cwd=project)
    assert indexed.stdout.startswith(f"{project}: 2 files, 1 symbol\n") and indexed.stderr == ""
    status = json.loads(run_cli("--root", project, "status", "--json").stdout)
    assert status["index_status"]["status"] == "success"
    assert [row["file"] for row in status["partial"]] == ["bad.py"]
    assert ("not running" in run_cli("status", "--root", project).stdout) != served
    assert ".gitignore" in run_cli("status", "ignored.py", cwd=project).stdout
    outside = run_cli("status", "../elsewhere.py", cwd=project)
    assert outside.returncode == 1 and outside.stderr.startswith("codecairn: outside_project: ")
    assert bool(server_pid()) == served
    assert not (project / "AGENTS.md").exists()


def test_exit_statuses(tmp_path):
    assert run_cli("--version").stdout == f"codecairn {__version__}\n"
    for wrong in (["nonsense"], ["--toolsets", "nonsense"], ["--mcp", "status"], ["kb"]):
        done = run_cli(*wrong)
        assert (done.returncode, done.stdout) == (2, "") and "usage:" in done.stderr
    missing = run_cli("status", "--root", tmp_path / "missing")
    assert missing.returncode == 1 and "is not a folder" in missing.stderr


def test_help_is_a_word_too_and_json_may_come_first(capsys):
    assert parse(["--json", "status"]).json and not parse(["status"]).json
    with pytest.raises(SystemExit, match="0"):
        parse(["help", "memo", "add"])
    assert "memo add [-h]" in capsys.readouterr().out


def test_each_area_declares_the_commands_that_load_it():
    for area, names in AREAS.items():
        listed = build_parser([area]).format_help().partition("COMMAND\n")[2].split("\n\n")[0]
        assert {line.split()[0] for line in listed.splitlines() if line[4] != " "} == set(names)


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "stop"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@linux_only
def test_output_that_is_full_or_closed_gives_no_traceback():
    def redirected(how):
        command = ["sh", "-c", f'"$@" stop {how}', "sh", *COMMAND]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        return done.returncode, [line[:25] for line in done.stderr.splitlines()]

    assert redirected(">/dev/full") == (1, ["codecairn: storage_failed"])
    assert redirected(">&-") == redirected("2>&-") == (0, [])


@posix_only
def test_a_terminal_gets_help_and_colour_unless_told_not_to(tmp_path):
    def on_terminal(*arguments, **variables):
        ours, theirs = os.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        subprocess.run([*COMMAND, *arguments], env=environment, timeout=PATIENCE, **streams)
        shown = os.read(ours, 65536)
        os.close(ours)
        os.close(theirs)
        return shown

    assert b"usage:" in on_terminal()
    failing = ("status", "--root", str(tmp_path / "missing"))
    assert b"\x1b[31m" in on_terminal(*failing)
    assert b"\x1b" not in on_terminal(*failing, NO_COLOR="1")


def test_a_task_comes_from_standard_input(project):
    write_files(project, {"mail.py": "def send_receipt(order):\n    return order.receipt\n"})
    shown = run_cli("context", "-", cwd=project, input="\ufeffNo receipt\r\nIt is never sent.")
    assert shown.stdout.startswith("send_receipt (function)  mail.py:1  has ")
    assert "    2: return order.receipt\n" in shown.stdout
    assert "The task is empty" in run_cli("context", "-", cwd=project).stderr
