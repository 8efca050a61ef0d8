"""Starts, measures and ends the processes of one contender. Linux only."""

import contextlib
import ctypes
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """A server that detaches itself stays below this process, and so is measured and ended."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def descendants() -> dict[int, int]:
    """The resident bytes of each live process below this one."""
    children: dict[int, list[tuple[int, int]]] = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError):
            stat = Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()
            if stat[0] != "Z":
                resident = int(stat[21]) * resource.getpagesize()
                children.setdefault(int(stat[1]), []).append((int(pid), resident))
    found: dict[int, int] = {}
    queue = [os.getpid()]
    for parent in queue:
        found.update(children.get(parent, ()))
        queue.extend(pid for pid, _ in children.get(parent, ()))
    return found


def memory_mb() -> float:
    return sum(descendants().values()) / 1e6


def end_all() -> None:
    for how in (signal.SIGTERM, signal.SIGKILL):
        for pid in descendants():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, how)
        deadline = time.monotonic() + 10
        while descendants() and time.monotonic() < deadline:
            time.sleep(0.05)
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


class Client:
    """The least of an MCP client, so that its own cost stays out of the figures."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._input, self._output, self._id = process.stdin, process.stdout, 0
        who = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who}
        self._request("initialize", hello)
        self._send(method="notifications/initialized")

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        text = "\n".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise RuntimeError(f"{tool} {arguments}: {text}")
        return text

    def _send(self, **message: object) -> None:
        self._input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._input.flush()

    def _request(self, method: str, params: dict[str, Any]) -> Any:
        self._id += 1
        self._send(id=self._id, method=method, params=params)
        for line in self._output:
            message = json.loads(line) if line.startswith(b"{") else {}
            if message.get("id") == self._id and "method" not in message:
                return message["result"]
        raise RuntimeError("the server closed its output")
