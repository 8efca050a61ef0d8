"""Reaches a server that is at least as new as this client, starting or replacing one if need be."""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from codecairn import __version__
from codecairn.base.home import user_folder
from codecairn.daemon import places
from codecairn.daemon.hello import is_newer
from codecairn.daemon.link import Link, ServerUnavailable, dial, stop_server, unresponsive

if TYPE_CHECKING:
    from subprocess import Popen

_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.01
# Windows' flags for creating a process, which `subprocess` names only there.
_NEW_PROCESS_GROUP, _BREAKAWAY_FROM_JOB, _NO_WINDOW = 0x200, 0x0100_0000, 0x0800_0000
#: What belongs to one client, and travels with its connection.
_ONE_CLIENTS = re.compile(
    r"CODECAIRN_(?!IDLE_SECONDS|TRANSPORT).*|PWD"
    r"|(TESTIGO_RECALL|PR_IMPACT|GITHUB|GH|GIT|MPM|AZURE)_.*"
)


class Launcher:
    def __init__(self) -> None:
        #: The version of the server that this client would start.
        self._offered = __version__

    def connect(self) -> Link:
        """Raises ServerUnavailable."""
        try:
            return self._connect(time.monotonic() + _PATIENCE_SECONDS)
        except OSError as error:
            advice = "Check that the per-user folder can be written, or set CODECAIRN_HOME."
            raise ServerUnavailable(f"The server could not be started: {error}", advice) from error

    def _connect(self, deadline: float) -> Link:
        while time.monotonic() < deadline:
            if link := dial():
                if not is_newer(self._offered, link.version):
                    return link
                link.close()
            # Held through a hand-over, so that older relays cannot restart their own version.
            with places.trying_lock(places.LAUNCH_LOCK) as held:
                if held and (link := self._launch(deadline)):
                    return link
            time.sleep(_POLL_SECONDS * 3)
        address = places.read_address()
        raise unresponsive(address.pid if address else None)

    def _launch(self, deadline: float) -> Link | None:
        if link := dial():
            if not is_newer(self._offered, link.version):
                return link
            stop_server(link)
        if places.server_is_alive():
            return None
        link = _start_server(deadline)
        if link is not None:
            # The installation may have been downgraded under us: never replace its server again.
            self._offered = link.version if is_newer(__version__, link.version) else __version__
        return link


def _start_server(deadline: float) -> Link | None:
    log = places.open_log()
    try:
        logged = os.fstat(log).st_size
        server = _spawn(log)
    finally:
        os.close(log)
    threading.Thread(target=server.wait, name="reaper", daemon=True).start()
    while server.returncode is None and time.monotonic() < deadline:
        if link := dial():
            return link
        time.sleep(_POLL_SECONDS)
    if server.returncode:
        said = places.log_file().read_bytes()[logged:].decode(errors="replace").strip()
        cause = said.rpartition("\n")[2][:500] or f"exit status {server.returncode}"
        raise ServerUnavailable(f"The server could not start: {cause}")
    return None


def _spawn(log: int) -> "Popen[bytes]":
    """Start a server that outlives this process and the client that started this process."""
    import subprocess

    def start(flags: int) -> "Popen[bytes]":
        # -P and the working directory keep a project's own modules off the import path.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "codecairn.daemon"],
            cwd=Path(sys.executable).anchor,
            env=_server_environment(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform != "win32":
        return start(0)
    # Clients put what they start in a job object, and closing the job ends all that is in it.
    # A job may forbid leaving. The server then ends with it, and the other relays start another.
    with suppress(PermissionError):
        return start(_NO_WINDOW | _NEW_PROCESS_GROUP | _BREAKAWAY_FROM_JOB)
    return start(_NO_WINDOW | _NEW_PROCESS_GROUP)


def _server_environment() -> dict[str, str]:
    """This process's, without what belongs to one client: its project, sources and secrets."""
    environment = {n: value for n, value in os.environ.items() if not _ONE_CLIENTS.fullmatch(n)}
    environment["CODECAIRN_HOME"] = str(user_folder())
    # PYTHONPATH usually names the client's project. It stays only if it is how we were found.
    entries = filter(None, environment.pop("PYTHONPATH", "").split(os.pathsep))
    folders = [os.path.abspath(entry) for entry in entries]
    if str(Path(__file__).parents[2]) in folders:
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    return environment
