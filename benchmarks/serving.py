"""One long-lived codecairn process, asked over MCP."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.corpora import CODECAIRN
from benchmarks.processes import Client

Row = dict[str, Any]


class Server:
    def __init__(self, client: Client) -> None:
        self._client = client

    def call(self, tool: str, **arguments: Any) -> Row:
        return dict(json.loads(self._client.call(tool, arguments)))

    def rows(self, tool: str, section: str, **arguments: Any) -> Iterator[Row]:
        offset: int | None = 0
        while offset is not None:
            page = self.call(tool, section=section, limit=100, offset=offset, **arguments)
            yield from page.get(section, ())
            offset = page.get("next_offset")


@contextmanager
def serving(root: Path, home: Path) -> Iterator[Server]:
    """Its index is whole before the first question."""
    environment = {**os.environ, "CODECAIRN_HOME": str(home)}
    index = [*CODECAIRN, "index", "--root", root]
    subprocess.run(index, env=environment, check=True, stdout=subprocess.DEVNULL)
    command = [*CODECAIRN, "--mcp-only", "--root", root]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe) as process:
        yield Server(Client(process))
