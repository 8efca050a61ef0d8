"""How to drive codecairn and its rival, each on its own copy of a corpus."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any, ClassVar

from benchmarks.corpora import CACHE, CODECAIRN
from benchmarks.processes import Client

Call = tuple[str, dict[str, Any]]


class Contender:
    name = ""
    variables: ClassVar[dict[str, str]] = {}
    #: Seconds to leave between edits, so that each stands alone, and how many to time.
    edit_pause = 0.0
    edits = 7

    def __init__(self, source: Path, scratch: Path) -> None:
        self.home = scratch / "home"
        self.home.mkdir(parents=True)
        self.root = scratch / "project"
        self._environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(self.home)}
        self._environment |= self.variables
        shutil.copytree(source, self.root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        for step in (
            ["init", "-q"],
            ["add", "-Af"],
            ["-c", "gc.auto=0", "commit", "-qm", "corpus"],
        ):
            self.start([*git, *step]).wait()

    def start(self, command: list[str], pipe: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        streams: dict[str, Any] = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=self.root, env=self._environment, **streams)

    def connect(self) -> Client:
        return Client(self.start(self.serve(), subprocess.PIPE))

    def index(self) -> list[str]:
        raise NotImplementedError

    def serve(self) -> list[str]:
        raise NotImplementedError

    def store(self) -> Path:
        raise NotImplementedError

    def search(self, name: str) -> Call:
        raise NotImplementedError

    def callers(self, name: str, file: str) -> Call:
        raise NotImplementedError

    def is_hit(self, answer: str, name: str) -> bool:
        """Whether an answer lists a name, rather than repeating it in a "not found"."""
        return re.search(rf'(\*\*|"name":"([^"]*\.)?){re.escape(name)}(\*\*|")', answer) is not None


class Codecairn(Contender):
    name = "codecairn"
    edit_pause = 0.5

    def index(self) -> list[str]:
        return [*CODECAIRN, "index"]

    def serve(self) -> list[str]:
        return [*CODECAIRN, "--mcp"]

    def store(self) -> Path:
        return self.home / ".codecairn" / "indexes"

    def search(self, name: str) -> Call:
        return "code_search", {"query": name}

    def callers(self, name: str, file: str) -> Call:
        return "code_impact", {"symbol_name": f"{file}:{name}"}


class Codegraph(Contender):
    name = "codegraph 1.6.1"
    edit_pause = 3.0
    variables: ClassVar[dict[str, str]] = {
        "DO_NOT_TRACK": "1",
        "CODEGRAPH_TELEMETRY": "0",
        "CODEGRAPH_NO_UPDATE_CHECK": "1",
        "CODEGRAPH_NO_DOWNLOAD": "1",
        "CODEGRAPH_MCP_TOOLS": "search,callers",
    }

    def __init__(self, source: Path, scratch: Path) -> None:
        folder = CACHE / "codegraph"
        if not (folder / "node_modules").is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(folder)]
            subprocess.run(["npm", "install", *flags, "@colbymchenry/codegraph@1.6.1"], check=True)
        bundle = next((folder / "node_modules" / "@colbymchenry").glob("codegraph-linux-*"))
        self._program = str(bundle / "bin" / "codegraph")
        super().__init__(source, scratch)

    def index(self) -> list[str]:
        return [self._program, "init", "."]

    def serve(self) -> list[str]:
        return [self._program, "serve", "--mcp"]

    def store(self) -> Path:
        return self.root / ".codegraph"

    def search(self, name: str) -> Call:
        return "codegraph_search", {"query": name}

    def callers(self, name: str, file: str) -> Call:
        return "codegraph_callers", {"symbol": name, "file": file}
