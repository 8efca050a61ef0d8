"""How a connection opens: three lines of JSON, after which it carries the client's protocol.

1. The client sends its version and a challenge.
2. The server sends its version, and proof that it knows the token. Until then the client tells
   it nothing, as another user may have taken over the port of a server that died.
3. The client sends a `Hello`, with the token.

Every release must be able to read every other's, so fields are only ever added, and unknown
ones are ignored.
"""

import hmac
import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

FORMAT = 1
#: The longest line that a server reads, and so the largest MCP message.
MAX_LINE_BYTES = 16 * 1024 * 1024

#: An MCP notification for the relay alone: the `root` to name to a server that replaces this one.
SETTLED = "notifications/codecairn/settled"
_STAGES = {"dev": 0, "a": 1, "b": 2, "rc": 3, "": 4, "post": 5}


class Hello(NamedTuple):
    """`kind` is "mcp", "lsp", "cli" or "stop"."""

    kind: str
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
        named = os.path.join(cwd, os.path.expanduser(root)) if root else ""
        return Hello(kind, root=named, cwd=cwd, environment=dict(os.environ), toolsets=toolsets)

    @staticmethod
    def read(line: bytes) -> "Hello":
        """Raises ValueError for anything that is not a hello."""
        fields = read_opening(line, "kind")
        hello = Hello(**{name: fields[name] for name in Hello._fields if name in fields})
        if not isinstance(hello.environment, dict) or not isinstance(hello.toolsets, list | tuple):
            raise ValueError("not a hello")
        texts = [hello.kind, hello.root, hello.cwd, hello.token, *hello.toolsets]
        if not all(isinstance(text, str) for text in [*texts, *hello.environment.values()]):
            raise ValueError("not a hello")
        return hello

    def line(self) -> bytes:
        return opening(**self._asdict())

    def __repr__(self) -> str:
        # The environment and the token are secrets.
        return f"Hello({self.kind!r}, root={self.root!r})"


def opening(**fields: Any) -> bytes:
    return json_line({"codecairn": FORMAT, **fields})


def read_opening(line: bytes, *texts: str) -> dict[str, Any]:
    """Raises ValueError unless the line is ours and has these fields, as strings."""
    try:
        fields = json.loads(line)
    except RecursionError:
        fields = None
    if not isinstance(fields, dict) or "codecairn" not in fields:
        raise ValueError("not an opening line")
    if not all(isinstance(fields.get(name), str) for name in texts):
        raise ValueError("an opening line lacks a field")
    return fields


def proof(token: str, challenge: str) -> str:
    return hmac.new(token.encode(), challenge.encode(errors="replace"), "sha256").hexdigest()


def same_secret(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))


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
