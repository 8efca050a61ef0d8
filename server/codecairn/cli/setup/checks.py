"""What `doctor` looks at. Each check stands alone, so one fault does not hide the next."""

import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from codecairn import __version__
from codecairn.base.errors import CodecairnError, NoProject
from codecairn.cli.setup.clients import CLIENTS, Client
from codecairn.cli.setup.configuration import Configuration
from codecairn.cli.setup.entries import WORKSPACE_FOLDER, options_of, own_command
from codecairn.cli.setup.handshakes import lsp_handshake, mcp_handshake
from codecairn.daemon import places
from codecairn.daemon.launch import Launcher
from codecairn.files.root import find_root
from codecairn.files.settings import load_settings

Status = Literal["ok", "absent", "warning", "failed"]
Outcome = tuple[Status, str]


class Finding(NamedTuple):
    check: str
    status: Status
    detail: str


def findings(named_root: str | None) -> Iterator[Finding]:
    checks: dict[str, Callable[[], Outcome]] = {
        "Program": _program,
        "Grammars": _grammars,
        "SQLite": _sqlite,
        "Git": _git,
        "Socket": _socket,
        "MCP handshake": lambda: ("ok", mcp_handshake()),
        "LSP handshake": lambda: ("ok", lsp_handshake()),
        "Project": partial(_project, named_root),
    }
    for name, check in checks.items():
        yield Finding(name, *_tried(check))
    try:
        root = find_root(named_root)
    except NoProject:
        root = None
    for client in CLIENTS.values():
        own = [root / client.project_file] if root and client.project_file else []
        outcomes = [_tried(partial(_entry, client, path)) for path in (*client.user_files(), *own)]
        found = [outcome for outcome in outcomes if outcome[0] != "absent"]
        for outcome in found or [("absent", f"not set up: codecairn setup {client.name}")]:
            yield Finding(client.title, *outcome)


def _tried(check: Callable[[], Outcome]) -> Outcome:
    try:
        return check()
    except (CodecairnError, OSError) as error:
        return "failed", str(error)
    except ImportError as error:
        return "failed", f"{error}. Install codecairn again."


def _program() -> Outcome:
    return "ok", f"{__version__} on Python {platform.python_version()}, {' '.join(own_command())}"


def _grammars() -> Outcome:
    from codecairn.languages.registry import grammar_problem, packs

    if problems := list(filter(None, map(grammar_problem, packs()))):
        return "failed", f"{'; '.join(problems)}. Install codecairn again."
    return "ok", f"all {len(packs())} load"


def _sqlite() -> Outcome:
    from codecairn.base.sqlite_features import SQLITE_VERSION, sqlite_features

    features = sqlite_features()
    if missing := [name for name, works in features.items() if not works]:
        advice = "Install codecairn on another Python, such as one that uv manages."
        return "failed", f"{SQLITE_VERSION} lacks {', '.join(missing)}. {advice}"
    return "ok", f"{SQLITE_VERSION} with {', '.join(features)}"


def _git() -> Outcome:
    if found := shutil.which("git"):
        return "ok", found
    return "warning", "not on PATH. Install it for diffs, and for commits in the timeline."


def _socket() -> Outcome:
    link = Launcher().connect()
    link.close()
    address = places.read_address()
    if address is None:
        return "failed", f"the server ended at once. Its log is {places.log_file()}."
    for path in (address.socket, str(places.run_file("server.json"))):
        if path and sys.platform != "win32" and os.stat(path).st_mode & 0o077:
            return "failed", f"{path} is open to other users. Run `codecairn stop`, then try again."
    place = address.socket or f"127.0.0.1:{address.port}"
    return "ok", f"{place}, server {link.version} in process {link.pid}"


def _project(named_root: str | None) -> Outcome:
    root = find_root(named_root)
    if root is None:
        return "absent", "none here: run this in a project to check its settings too"
    load_settings(root)
    return "ok", str(root)


def _entry(client: Client, path: Path) -> Outcome:
    file = Configuration(path, client.table)
    if file.entry is None:
        return "absent", ""
    scope = "" if path in client.user_files() else " --scope project"
    advice = f"Run `codecairn setup {client.name}{scope}`."
    if fault := _fault(file.entry):
        return "failed", f"in {path}, {fault}. {advice}"
    root = options_of(file.entry).get("--root", "")
    if os.path.isabs(root) and not os.path.isdir(root):
        return "failed", f"in {path}, the root {root} is gone. Set it up again with --root DIR."
    if file.entry.get("disabled") is True or file.entry.get("enabled") is False:
        return "warning", f"switched off in {path}"
    if root == WORKSPACE_FOLDER and not scope:
        return "warning", f"in {path}, {root} may have no value. {advice}"
    if file.entry | client.variables(file.entry) != file.entry:
        return "warning", f"in {path}, not all of our variables are passed on. {advice}"
    return ("warning", file.encoding_problem) if file.encoding_problem else ("ok", str(path))


def _fault(entry: Any) -> str:
    command = entry.get("command") if isinstance(entry, dict) else None
    if not isinstance(command, str) or not command:
        return "the entry has no command"
    # Only the client knows the values of its variables.
    if "$" not in command and ("\0" in command or not shutil.which(command)):
        return f"the command {command} is not found"
    return ""
