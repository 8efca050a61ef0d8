"""A project whose memory is used through the tools, and whose server can be switched off."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from msgspec.json import encode

from codecairn.memory.api import Memory
from codecairn.memory.values import Relevant
from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
from codecairn.workspace.workspace import Workspace
from support.projects import Files, write_files


class Project:
    def __init__(self, root: Path, environment: dict[str, str] | None = None) -> None:
        self.root = root
        self._environment = environment or {}
        self._running: tuple[Host, Session] | None = None

    def __enter__(self) -> "Project":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def session(self) -> Session:
        if self._running is None:
            host = Host()
            self._running = host, Session(host, self.root, environment=self._environment)
        return self._running[1]

    @property
    def workspace(self) -> Workspace:
        return self.session.workspace()

    @property
    def memory(self) -> Memory:
        return self.workspace.memory

    def stop(self) -> None:
        """The next call starts it again."""
        if self._running is not None:
            (host, session), self._running = self._running, None
            session.close()
            host.close()

    def write(self, files: Files) -> None:
        write_files(self.root, files)

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return json.loads(encode(call_tool(self.session, tool, arguments, whole=True)))

    def memo(self, content: str = "Mind this", **fields: str) -> str:
        return self.call("memo", items=[{"content": content, **fields}])["ids"][0]

    def recall(self, keywords: str = "", **more: Any) -> list[dict[str, Any]]:
        return self.call("system_recall", keywords=keywords, **more)["memos"]

    def contents(self, keywords: str = "", **more: Any) -> list[str]:
        return [memo["content"] for memo in self.recall(keywords, **more)]

    def standing(self, memo_id: str) -> tuple[str, str, str]:
        """Its state, and its code's present file and name."""
        memo = self.call("revise_memo", memo_id=memo_id, action="history")["memo"]
        return memo["state"], memo.get("file", ""), memo["symbol"]

    def relevant(self, name: str, limit: int = 5) -> Relevant:
        with self.workspace.index.fresh() as view:
            return self.memory.relevant_to(view, list(view.graph.named(name)), limit=limit)


@pytest.fixture
def project(root: Path) -> Iterator[Project]:
    with Project(root) as opened:
        yield opened
