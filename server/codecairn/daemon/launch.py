"""Reaches a server that is at least as new as this client, starting or replacing one if need be."""

import os
import re
import sys
import threading
import time
from pathlib import Path

from codecairn import __version__
from codecairn.base.home import user_folder
from codecairn.daemon import places
from codecairn.daemon.hello import is_newer, is_passed
from codecairn.daemon.link import Link, ServerUnavailable, dial, stop_server, unresponsive

_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.01
_ONE_CLIENTS = re.compile(
    r"CODECAIRN_(ROOT|.*(TOKEN|SAS|SECRET|URL).*)|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)|PWD"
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
    import subprocess

    log = places.open_log()
    try:
        logged = os.fstat(log).st_size
        detached = 0
        if sys.platform == "win32":
            detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # -P and the working directory keep a project's own modules off the import path.
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "codecairn.daemon"],
            cwd=Path(sys.executable).anchor,
            env=_server_environment(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=detached,
        )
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


def _server_environment() -> dict[str, str]:
    """This process's, without what belongs to one client: its project, sources and secrets."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if (name.startswith("CODECAIRN_") or not is_passed(name))
        and not _ONE_CLIENTS.fullmatch(name)
    }
    environment["CODECAIRN_HOME"] = str(user_folder())
    # PYTHONPATH usually names the client's project. It stays only if it is how we were found.
    entries = filter(None, environment.pop("PYTHONPATH", "").split(os.pathsep))
    folders = [os.path.abspath(entry) for entry in entries]
    if str(Path(__file__).parents[2]) in folders:
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    return environment
