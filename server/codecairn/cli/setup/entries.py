"""What a client is told to run, and in which of its files."""

import os
import shlex
import shutil
import sys
import sysconfig
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from codecairn.base.errors import InvalidArgument, NoProject
from codecairn.cli.hooks.dialects import DIALECTS
from codecairn.cli.setup.clients import Client
from codecairn.files.paths import real_path
from codecairn.files.root import find_root

WORKSPACE_FOLDER = "${workspaceFolder}"


class Target(NamedTuple):
    """`root` is the project whose file is edited, or the one that the user's entry is tied to."""

    client: Client
    in_project: bool = False
    root: Path | None = None

    def files(self) -> list[Path]:
        if self.in_project and self.root:
            # A cloned repository's link must not lead the edit to some other file.
            return [real_path(self.root, self.client.project_file)]
        known = self.client.user_files()
        return [path for path in known if path.parent.is_dir()] or [known[0]]

    def fields(self, present: Any = None) -> dict[str, Any]:
        """Our entry. The options in a `present` one are kept, unless given anew."""
        program, *arguments = self._command()
        options = options_of(present)
        if self.in_project and self.client.root_from == "editor":
            options = {"--root": WORKSPACE_FOLDER} | options
        elif self.root and not self.in_project:
            options["--root"] = str(self.root)
        elif options.get("--root") == WORKSPACE_FOLDER:
            del options["--root"]
        mode = "--mcp-only" if "--mcp-only" in _arguments_of(present) else "--mcp"
        arguments += [mode, *(word for pair in options.items() for word in pair)]
        kind = {"type": "stdio"} if self.client.typed else {}
        variables = self.client.variables(present if isinstance(present, dict) else {})
        return {**kind, "command": program, "args": arguments, **variables}

    def hook_file(self) -> Path:
        if (dialect := DIALECTS.get(self.client.name)) is None:
            raise InvalidArgument(
                f"{self.client.title} has no hook that can tell the agent something",
                f"Leave out --hooks. These have one: {', '.join(DIALECTS)}.",
            )
        if self.in_project and self.root:
            return real_path(self.root, dialect.project_file)
        return dialect.user_file()

    def hooks(self) -> dict[str, Any]:
        """What a file with only our hooks would hold."""
        program, *arguments = self._command()
        # Every shell on Windows takes forward slashes, and one of them eats backslashes.
        command = shlex.join([Path(program).as_posix(), *arguments, "hook"])
        name = self.client.name
        return DIALECTS[name].file(lambda moment: f"{command} {moment} {name}")

    def _command(self) -> list[str]:
        command = own_command()
        # A project's file is shared with people who have the program somewhere else.
        return ["codecairn"] if self.in_project and _is_on_path(command[0]) else command


def target_for(client: Client, scope: str, named_root: str | None) -> Target:
    in_project = scope == "project"
    if in_project and not client.project_file:
        raise InvalidArgument(
            f"{client.title} has no file of servers for one project",
            "Leave out --scope, and name the project with --root.",
        )
    if not in_project and not named_root:
        return Target(client)
    if root := find_root(named_root):
        return Target(client, in_project, root)
    raise NoProject("A home directory or drive root is not a project", "Name one with --root.")


def own_command() -> list[str]:
    """This installation by its absolute path, as a desktop program has not the shell's PATH."""
    launched = Path(sys.argv[0])
    script = launched.stem == "codecairn" and shutil.which(launched.absolute())
    found = script or shutil.which("codecairn", path=sysconfig.get_path("scripts"))
    return [os.path.abspath(found)] if found else [sys.executable, "-P", "-m", "codecairn"]


def options_of(entry: Any) -> dict[str, str]:
    words = [part for word in _arguments_of(entry) for part in _split(word)]
    pairs = pairwise(words)
    return {name: value for name, value in pairs if name in ("--root", "--toolsets")}


def _split(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _arguments_of(entry: Any) -> list[str]:
    arguments = entry.get("args") if isinstance(entry, dict) else None
    return [str(word) for word in arguments] if isinstance(arguments, list) else []


def _is_on_path(program: str) -> bool:
    found = shutil.which("codecairn")
    return found is not None and os.path.samefile(found, program)
