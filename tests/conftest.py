"""Every test runs with a home of its own, and can reach nothing but loopback."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

_CLEARED = (
    "CODECAIRN_",
    "MPM_",
    "TESTIGO_RECALL_",
    "PR_IMPACT_",
    "GITHUB_",
    "GH_",
    "AZURE_",
    "GIT_",
    "XDG_",
    # With these, `setup` would write to the developer's own settings.
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    # These change how help is laid out.
    "COLUMNS",
    "FORCE_COLOR",
)
# These tell tests where their tools are, and mean nothing to the product.
_KEPT = ("CODECAIRN_TEST_", "CODECAIRN_CLIENTS")
_GIT_CONFIG = """\
[user]
name = Test Author
email = author@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
"""


@pytest.fixture(autouse=True)
def home(monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """The test's HOME. CODECAIRN_HOME is `.codecairn` inside it."""
    # pytest's own folders have names too long for a Unix socket.
    short = "/tmp" if os.name == "posix" else None
    folder = Path(tempfile.mkdtemp(prefix="cairn", dir=short)).resolve()
    (folder / ".gitconfig").write_text(_GIT_CONFIG)
    for name in list(os.environ):
        if name.startswith(_CLEARED) and not name.startswith(_KEPT):
            monkeypatch.delenv(name)
    variables = {
        "HOME": folder,
        "USERPROFILE": folder,
        "APPDATA": folder / "AppData" / "Roaming",
        "LOCALAPPDATA": folder / "AppData" / "Local",
        "CODECAIRN_HOME": folder / ".codecairn",
        # Longer than any pause in a test. A forgotten server ends sooner, when this folder goes.
        "CODECAIRN_IDLE_SECONDS": "120",
        "GIT_CONFIG_NOSYSTEM": "1",
        # Nothing listens on the discard port, so a stray request fails at once.
        "GITHUB_API_URL": "http://127.0.0.1:9",
        "NO_PROXY": "127.0.0.1,localhost",
        "no_proxy": "127.0.0.1,localhost",
        "BROWSER": "true",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def root(tmp_path: Path) -> Path:
    """An empty folder for a project, by its real path."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder
