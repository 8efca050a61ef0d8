import shutil
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import codecairn
from support.clients import stop_any_server
from support.projects import write_files


@pytest.fixture(autouse=True)
def _no_server_left(home: Path) -> Iterator[None]:
    yield
    stop_any_server()


@pytest.fixture
def project(root: Path) -> Path:
    return write_files(root, {"shop.py": "def price():\n    return 1\n"})


@pytest.fixture
def install(tmp_path: Path) -> Callable[..., dict[str, str]]:
    """Makes another installation, with text added to some modules, and returns its environment."""

    def make(version: str, additions: dict[str, str] | None = None) -> dict[str, str]:
        package = tmp_path / f"site-{version}" / "codecairn"
        shutil.copytree(Path(codecairn.__file__).parent, package)
        changes = {"__init__.py": f"__version__ = {version!r}", **(additions or {})}
        for name, text in changes.items():
            with open(package / name, "a", encoding="utf-8") as module:
                module.write(f"\n{text}\n")
        return {"PYTHONPATH": str(package.parent)}

    return make


class SlowGitHub(ThreadingHTTPServer):
    """Holds each request until the test ends, so that `check_update` stays in flight."""

    def __init__(self) -> None:
        self.asked = threading.Event()
        self.released = threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                outer.asked.set()
                outer.released.wait()

        super().__init__(("127.0.0.1", 0), Handler)
        self.environment = {
            "GITHUB_API_URL": f"http://127.0.0.1:{self.server_port}",
            "CODECAIRN_UPDATE_REPO": "example/codecairn",
        }


@pytest.fixture
def slow_github() -> Iterator[SlowGitHub]:
    with SlowGitHub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
