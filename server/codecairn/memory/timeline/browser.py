"""Opening a page in the user's browser, where there is one."""

import subprocess
import sys
import threading
from pathlib import Path

from codecairn.base.environment import client_environment

_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
_PATIENCE_SECONDS = 3


def show(page: Path) -> bool:
    """Whether a browser took the page."""
    has_screen = any(map(client_environment().get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    if not has_screen and sys.platform not in ("darwin", "win32"):
        return False
    try:
        # A browser started from this process would inherit the protocol's pipes, and print to them.
        child = subprocess.Popen(
            [sys.executable, "-I", "-c", _OPEN, page.as_uri()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=page.anchor,
            env=client_environment(),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return False
    try:
        return child.wait(_PATIENCE_SECONDS) == 0
    except subprocess.TimeoutExpired:
        # Some browsers return only when their window closes.
        threading.Thread(target=child.wait, daemon=True).start()
        return True
