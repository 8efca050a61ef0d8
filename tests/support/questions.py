"""A small project, asked through the tools in this process."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pytest
from msgspec.json import decode, encode

from codecairn.base.errors import CodecairnError
from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
from support.projects import Files, write_files


class Project:
    def __init__(self, session: Session, root: Path) -> None:
        self.session = session
        self.root = root

    def write(self, files: Files) -> "Project":
        write_files(self.root, files)
        return self

    def type(self, path: str, text: str) -> None:
        """As an editor does, without saving."""
        self.session.workspace().index.set_buffer("editor", path, text)

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return decode(encode(call_tool(self.session, tool, arguments)))

    def error(self, tool: str, /, **arguments: Any) -> str:
        with pytest.raises(CodecairnError) as raised:
            self.call(tool, **arguments)
        return str(raised.value)

    def search(self, query: str, **arguments: Any) -> list[str]:
        return names(self.call("code_search", query=query, **arguments)["matches"])

    def impact(self, name: str, **arguments: Any) -> dict[str, Any]:
        return self.call("code_impact", symbol_name=name, **arguments)


@contextmanager
def asked(root: Path) -> Iterator[Project]:
    with closing(Host()) as host, closing(Session(host, root, environment={})) as session:
        yield Project(session, root)


def names(rows: list[dict[str, Any]]) -> list[str]:
    return [row["name"] for row in rows]


def size(result: dict[str, Any]) -> int:
    return len(encode(result))
