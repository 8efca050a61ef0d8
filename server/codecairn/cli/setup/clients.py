"""Where each agent client keeps its MCP servers, and what it needs to be told."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from codecairn.cli.setup.variables import for_codex, for_gemini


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
    #: How a server learns its project. "cwd": it is started there. "editor": from
    #: `${workspaceFolder}` in a project's file, and from MCP's roots under the user's file.
    root_from: Literal["cwd", "editor", "nowhere"] = "cwd"
    #: Given the present entry, the fields that make the client pass on our variables.
    variables: Callable[[Mapping[str, Any]], dict[str, Any]] = lambda present: {}


def folder(variable: str, under_home: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home).expanduser().absolute()


def _dot_config() -> Path:
    if sys.platform == "win32":
        return folder("APPDATA", "AppData/Roaming")
    return folder("XDG_CONFIG_HOME", ".config")


def _application_data() -> Path:
    on_mac = sys.platform == "darwin"
    return Path.home() / "Library/Application Support" if on_mac else _dot_config()


def _claude_desktop() -> tuple[Path, ...]:
    usual = _application_data() / "Claude/claude_desktop_config.json"
    if sys.platform != "win32":
        return (usual,)
    # Windows gives a packaged app a private copy of APPDATA. The app reads a file there if it has
    # one, and else the usual file, which a new private one would hide with all its servers.
    packages = sorted((folder("LOCALAPPDATA", "AppData/Local") / "Packages").glob("*Claude_*"))
    private = [each / "LocalCache/Roaming/Claude" / usual.name for each in packages]
    if usual.exists():
        return (*filter(Path.exists, private), usual)
    return tuple(private) or (usual,)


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
            lambda: (folder("CLAUDE_CONFIG_DIR") / ".claude.json",),
            "Start a new session in a project; /mcp lists the server.",
            project_file=".mcp.json",
            typed=True,
        ),
        Client(
            "claude-desktop",
            "Claude Desktop",
            _claude_desktop,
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
            root_from="editor",
        ),
        Client(
            "vscode",
            "VS Code",
            lambda: (_application_data() / "Code/User/mcp.json",),
            'Start it from "MCP: List Servers". With the extension, this entry is not needed.',
            project_file=".vscode/mcp.json",
            table="servers",
            typed=True,
            root_from="editor",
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
            lambda: (folder("CODEX_HOME", ".codex") / "config.toml",),
            "Start a new session in a trusted project; /mcp lists the server.",
            project_file=".codex/config.toml",
            table="mcp_servers",
            variables=for_codex,
        ),
        Client(
            "gemini-cli",
            "Gemini CLI",
            lambda: (folder("GEMINI_CLI_HOME") / ".gemini/settings.json",),
            "Start a new session in a trusted project; /mcp lists the server.",
            project_file=".gemini/settings.json",
            variables=for_gemini,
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
