"""The first line that each side of a connection sends.

Every release must be able to read every other's, so fields are only ever added, and unknown
ones are ignored.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from codecairn import __version__

FORMAT = 1

_PASSED_PREFIXES = ("CODECAIRN_", "TESTIGO_RECALL_", "PR_IMPACT_", "GITHUB_", "GH_")
_PASSED_NAMES = ("MPM_PROJECT_ROOT",)
_STAGES = {"dev": 0, "a": 1, "b": 2, "rc": 3, "": 4, "post": 5}


class Hello(NamedTuple):
    """From a client. `kind` is "mcp", "lsp", "cli" or "stop"."""

    kind: str
    version: str = __version__
    root: str = ""  # as given by --root, made absolute
    cwd: str = ""
    environment: Mapping[str, str] = {}
    toolsets: Sequence[str] = ()
    token: str = ""

    @staticmethod
    def here(kind: str, root: str | None = None, toolsets: Sequence[str] = ()) -> "Hello":
        try:
            cwd = os.getcwd()
        except OSError:
            cwd = ""
        environment = {
            name: value
            for name, value in os.environ.items()
            if name.startswith(_PASSED_PREFIXES) or name in _PASSED_NAMES
        }
        named = os.path.join(cwd, os.path.expanduser(root)) if root else ""
        return Hello(kind, root=named, cwd=cwd, environment=environment, toolsets=toolsets)

    @staticmethod
    def read(line: bytes) -> "Hello":
        """Raises ValueError for anything that is not a hello."""
        fields = json.loads(line)
        if not isinstance(fields, dict) or "codecairn" not in fields or "kind" not in fields:
            raise ValueError("not a hello")
        hello = Hello(**{name: fields[name] for name in Hello._fields if name in fields})
        if not isinstance(hello.environment, dict) or not isinstance(hello.toolsets, list | tuple):
            raise ValueError("not a hello")
        texts = [hello.kind, hello.version, hello.root, hello.cwd, hello.token, *hello.toolsets]
        if not all(isinstance(text, str) for text in [*texts, *hello.environment.values()]):
            raise ValueError("not a hello")
        return hello

    def line(self) -> bytes:
        return json_line({"codecairn": FORMAT, **self._asdict()})

    def __repr__(self) -> str:
        # The environment and the token are secrets.
        return f"Hello({self.kind!r}, version={self.version!r}, root={self.root!r})"


def json_line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def is_newer(version: str, than: str) -> bool:
    return _order(version) > _order(than)


def _order(version: str) -> tuple[list[int], int, int]:
    """Enough of PEP 440 for our own version numbers, without importing `packaging`."""
    found = re.match(r"(\d{1,9}(?:\.\d{1,9})*)(?:\.?(dev|a|b|rc|post)(\d{1,9}))?", version)
    if found is None:
        return [], 0, 0
    release = [int(number) for number in found[1].split(".")]
    while release and release[-1] == 0:
        release.pop()
    return release, _STAGES[found[2] or ""], int(found[3] or 0)
