"""Launches codecairn as an agent or an editor would, and opens the conversation."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from codecairn import __version__
from codecairn.base.home import user_folder
from codecairn.cli.setup.entries import own_command
from codecairn.daemon.link import ServerUnavailable
from codecairn.files.root import ROOT_VARIABLES

_PATIENCE_SECONDS = 60
_ABOUT = {"capabilities": {}, "clientInfo": {"name": "codecairn doctor", "version": __version__}}


def mcp_handshake() -> str:
    with _launched("--mcp") as peer:
        agreed = peer.request("initialize", protocolVersion="2025-11-25", **_ABOUT)
        peer.send(method="notifications/initialized")
        tools = peer.request("tools/list")["tools"]
    return f"protocol {agreed['protocolVersion']}, {len(tools)} tools"


def lsp_handshake() -> str:
    with _launched("--lsp") as peer:
        agreed = peer.request("initialize", processId=None, rootUri=None, **_ABOUT)
    return f"{len(agreed['capabilities'])} capabilities"


class _Peer:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], *, has_headers: bool) -> None:
        self._reader, self._writer, self._has_headers = reader, writer, has_headers

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        header = b"Content-Length: %d\r\n\r\n" % len(body)
        self._writer.write(header + body if self._has_headers else body + b"\n")
        self._writer.flush()

    def request(self, method: str, **params: Any) -> Any:
        self.send(id=method, method=method, params=params)
        while (reply := self._receive()).get("id") != method:
            pass
        if "error" in reply:
            raise ValueError(reply["error"]["message"])
        return reply["result"]

    def _receive(self) -> Any:
        line = self._reader.readline()
        if not line:
            raise ValueError("there was no answer")
        if not self._has_headers:
            return json.loads(line)
        while self._reader.readline().strip():
            pass
        return json.loads(self._reader.read(int(line.partition(b":")[2])))


@contextmanager
def _launched(mode: str) -> Iterator[_Peer]:
    """Outside any project, so that nothing gets indexed."""
    environment = {name: value for name, value in os.environ.items() if name not in ROOT_VARIABLES}
    environment["CODECAIRN_HOME"] = str(user_folder())
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [*own_command(), mode],
            cwd=Path.home().anchor,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
        )
        assert process.stdin and process.stdout
        timer = threading.Timer(_PATIENCE_SECONDS, process.kill)
        timer.start()
        try:
            yield _Peer(process.stdout, process.stdin, has_headers=mode == "--lsp")
        except (OSError, ValueError) as error:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise ServerUnavailable(f"`codecairn {mode}` failed: {said or error}") from error
        finally:
            with suppress(OSError):
                process.stdin.close()
            process.wait()
            timer.cancel()
            process.stdout.close()
