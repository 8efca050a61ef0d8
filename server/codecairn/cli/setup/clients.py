"""Where each agent client keeps its MCP servers, and what it needs to be told."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple


class Client(NamedTuple):
    name: str
    title: str
    #: The places of the user's file. The first is used if the folder of none exists.
    user_files: Callable[[], tuple[Path, ...]]
    next_step: str
    project_file: str = ""
    table: str = "mcpServers"
    #: Whether an entry says `"type": "stdio"`.
    typed: bool = False
    #: How a server learns its project: started in it, through `${workspaceFolder}`, or not at all.
    root_from: Literal["cwd", "variable", "nowhere"] = "cwd"


def _folder(variable: str, under_home: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home).expanduser().absolute()


def _dot_config() -> Path:
    if sys.platform == "win32":
        return _folder("APPDATA", "AppData/Roaming")
    return _folder("XDG_CONFIG_HOME", ".config")


def _application_data() -> Path:
    on_mac = sys.platform == "darwin"
    return Path.home() / "Library/Application Support" if on_mac else _dot_config()


def _zed() -> Path:
    if sys.platform == "darwin":
        return Path.home() / ".config/zed"
    return _dot_config() / ("Zed" if sys.platform == "win32" else "zed")


CLIENTS = {
    client.name: client
    for client in (
        Client(
            "claude-code",
            "Claude Code",
            lambda: (_folder("CLAUDE_CONFIG_DIR") / ".claude.json",),
            "Start a new session in a project; /mcp lists the server.",
            project_file=".mcp.json",
            typed=True,
        ),
        Client(
            "claude-desktop",
            "Claude Desktop",
            lambda: (_application_data() / "Claude/claude_desktop_config.json",),
            "Quit Claude Desktop and open it again.",
            root_from="nowhere",
        ),
        Client(
            "cursor",
            "Cursor",
            lambda: (Path.home() / ".cursor/mcp.json",),
            "Restart Cursor, and see that codecairn is switched on in its MCP settings.",
            project_file=".cursor/mcp.json",
            typed=True,
            root_from="variable",
        ),
        Client(
            "vscode",
            "VS Code",
            lambda: (_application_data() / "Code/User/mcp.json",),
            'Start it from "MCP: List Servers". With the extension, this entry is not needed.',
            project_file=".vscode/mcp.json",
            table="servers",
            typed=True,
            root_from="variable",
        ),
        Client(
            "windsurf",
            "Windsurf",
            # Renamed as Devin Desktop, it reads the second.
            lambda: (
                Path.home() / ".codeium/windsurf/mcp_config.json",
                _dot_config() / "devin/mcp_config.json",
            ),
            "Refresh the list of MCP servers in Windsurf.",
            root_from="nowhere",
        ),
        Client(
            "codex",
            "Codex",
            lambda: (_folder("CODEX_HOME", ".codex") / "config.toml",),
            "Start a new session in a trusted project; /mcp lists the server.",
            project_file=".codex/config.toml",
            table="mcp_servers",
        ),
        Client(
            "gemini-cli",
            "Gemini CLI",
            lambda: (_folder("GEMINI_CLI_HOME") / ".gemini/settings.json",),
            "Start a new session in a trusted project; /mcp lists the server.",
            project_file=".gemini/settings.json",
        ),
        Client(
            "zed",
            "Zed",
            lambda: (_zed() / "settings.json",),
            "Zed lists the server in its agent's settings.",
            project_file=".zed/settings.json",
            table="context_servers",
        ),
    )
}


def client_name(given: str) -> str:
    """The name in `CLIENTS` for a spelling such as "VS Code" or "gemini"; else `given` itself."""
    names = {name.replace("-", ""): name for name in CLIENTS} | {"gemini": "gemini-cli"}
    return names.get("".join(filter(str.isalnum, given.lower())), given)
