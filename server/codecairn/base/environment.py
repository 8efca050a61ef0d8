"""The environment variables of the client that is being served.

One server works for clients with different homes, paths and settings, so code that works for a
client reads these and not `os.environ`. Tasks and anyio's threads inherit them. A thread that is
started by hand must be given `contextvars.copy_context().run`.
"""

import os
from collections.abc import Mapping
from contextvars import ContextVar

_HOME_VARIABLE = "USERPROFILE" if os.name == "nt" else "HOME"
_variables: ContextVar[Mapping[str, str]] = ContextVar("environment")


def client_environment() -> Mapping[str, str]:
    """It may hold tokens: never log, store or show it. Outside a server, it is the process's."""
    return _variables.get(os.environ)


def adopt_environment(variables: Mapping[str, str]) -> None:
    """For the rest of this task. A client that names no home or PATH gets the server's."""
    needed = (_HOME_VARIABLE, "PATH", "SYSTEMROOT")
    _variables.set(
        {name: os.environ[name] for name in needed if name in os.environ} | {**variables}
    )


def expand_home(path: str | os.PathLike[str]) -> str:
    """As `os.path.expanduser`, with the client's home."""
    path, home = os.fspath(path), client_environment().get(_HOME_VARIABLE)
    if home and path[:2] in ("~", "~/", f"~{os.sep}"):
        return home + path[1:]
    return os.path.expanduser(path)
