"""Real VS Code with the built extension: code-server, driven in Chromium as a person would."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Locator, Page, expect

from support.browser import chromium
from support.clients import PATIENCE, stop_any_server, wait_for
from support.projects import write_files

CLIENTS = Path(os.environ.get("CLIENTS") or Path(__file__).parents[2] / ".clients")
PROGRAM = Path(sys.executable).with_name("codecairn")
#: Screenshots of the tests' main moments, and of a failure, are left here.
SCREENSHOTS = CLIENTS / "screenshots"

_NODE_BIN = CLIENTS / "code-server" / "bin"
_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.reduceMotion": "on",
    "window.commandCenter": False,
    "window.title": "${activeEditorShort}${separator}${rootName}",
    "security.workspace.trust.startupPrompt": "never",
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "editor.minimap.enabled": False,
    "editor.scrollBeyondLastLine": False,
    "editor.quickSuggestions": {"other": "off"},
    "editor.hover.above": False,
}


class Window:
    def __init__(self, page: Page, settings_file: Path) -> None:
        self.page = page
        self.status = page.locator('[id="codecairn.codecairn.status"]')
        self.picker = page.locator(".quick-input-widget")
        self._settings_file = settings_file

    def configure(self, settings: Mapping[str, Any]) -> None:
        self._settings_file.write_text(json.dumps(settings))

    def command(self, title: str) -> None:
        self._quick_open(f">{title}", title)

    def open(self, name: str, line: int = 1, column: int = 1) -> None:
        self._quick_open(f"{name}:{line}:{column}", name)
        expect(self.page.locator(".tab.active")).to_contain_text(name)
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(
            f"Ln {line}, Col {column}"
        )

    def pick(self, label: str) -> None:
        self.picker.locator(".monaco-list-row", has_text=label).first.click()

    def answer(self, question: str, text: str) -> None:
        expect(self.picker).to_contain_text(question)
        self.picker.locator("input[type=text]").fill(text)
        self.page.keyboard.press("Enter")

    def row(self, text: str | re.Pattern[str]) -> Locator:
        """Of a tree in the side bar."""
        return self.page.locator(".sidebar .monaco-list-row", has_text=text).first

    def lens(self, title: str) -> Locator:
        return self.page.locator(".codelens-decoration a", has_text=title).first

    def notice(self, text: str) -> Locator:
        return self.page.locator(".notification-toast", has_text=text).first

    def screenshot(self, name: str) -> None:
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")

    def _quick_open(self, text: str, label: str) -> None:
        self.page.keyboard.press("F1")
        self.picker.locator("input[type=text]").fill(text)
        # Rows move while the list is filtered, so this waits for the right one to be chosen.
        expect(self.picker.locator(".monaco-list-row.focused")).to_contain_text(label)
        self.page.keyboard.press("Enter")


@contextmanager
def vscode(
    opened: Path,
    *,
    trusted: bool = True,
    settings: Mapping[str, Any] | None = None,
    env: Mapping[str, str] | None = None,
    probe: Path | None = None,
) -> Iterator[Window]:
    """A window on a folder or a .code-workspace file. No folder on its PATH holds codecairn."""
    # The space is there because macOS keeps this in "Application Support".
    data = Path.home() / "VS Code"
    # To VS Code this is a remote window, which takes a program's path from the machine's settings.
    settings_file = data / "Machine" / "settings.json"
    files = {
        "User/settings.json": json.dumps(_SETTINGS),
        "Machine/settings.json": json.dumps(settings or {}),
        "config.yaml": "auth: none\n",
    }
    write_files(data, files)
    path = [
        p for p in os.environ["PATH"].split(os.pathsep) if not shutil.which("codecairn", path=p)
    ]
    environment = {
        **os.environ,
        # Under an older Node than its own, the window opens but no extension starts.
        "PATH": os.pathsep.join([str(_NODE_BIN), *path]),
        "EXTENSIONS_GALLERY": "{}",
        **(env or {}),
    }
    # The package's own launcher splits arguments at spaces.
    node, modules = _NODE_BIN / "node", _NODE_BIN.parent / "share/code-server/out/node"
    options = ["--config", data / "config.yaml", "--user-data-dir", data]
    options += ["--disable-telemetry", "--disable-update-check"]
    packages = [CLIENTS / "vsix" / "codecairn.vsix", *([_packed(probe)] if probe else [])]
    assert packages[0].exists(), "the extension is not built: run scripts/check-clients"
    installs = [word for package in packages for word in ("--install-extension", package)]
    command = [node, modules / "entry.js", *options, *installs]
    subprocess.run(command, env=environment, check=True, timeout=PATIENCE)

    command = [node, Path(__file__).with_name("code_server.cjs"), modules, *options]
    command += ["--bind-addr", "127.0.0.1:0", *(["--disable-workspace-trust"] if trusted else [])]
    expect.set_options(timeout=PATIENCE * 1000)
    with _serving(command, environment, data / "log.txt") as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 760}, color_scheme="dark")
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{address}?{'folder' if opened.is_dir() else 'workspace'}={quote(str(opened))}")
        window = Window(page, settings_file)
        try:
            expect(window.status).to_be_visible()
            yield window
        except BaseException:
            window.screenshot(f"failure-{Path.home().name}")
            for log in data.glob("logs/*/exthost*/codecairn.codecairn/*.log"):
                print(log.read_text())
            raise


@contextmanager
def _serving(command: list[Any], environment: Mapping[str, str], log: Path) -> Iterator[str]:
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )

    def address() -> re.Match[str] | None:
        assert server.poll() is None, log.read_text()
        return re.search(r"listening on (http://127\S+)\n", log.read_text())

    try:
        yield wait_for(address, "code-server")[1]
    finally:
        # Its extension hosts outlive a closed page, and are in its process group.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()
        stop_any_server()


def _packed(folder: Path) -> Path:
    package = Path.home() / f"{folder.name}.vsix"
    with zipfile.ZipFile(package, "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"extension/{file.name}")
    return package
