"""Starts, measures and ends the processes of one contender. Linux only."""

import contextlib
import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PR_SET_CHILD_SUBREAPER = 36
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_GRACE_SECONDS = 10


@contextlib.contextmanager
def supervising() -> Iterator[None]:
    """Ends every process that was started within, also when this one is interrupted or told to end.

    A server that detaches itself stays below this process, and so is measured and ended too.
    """
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for number in _ENDING_SIGNALS:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        # A second Ctrl-C must not cut the clean-up short.
        for number in _ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        end_all()


def descendants() -> dict[int, int]:
    """The resident bytes of each process below this one."""
    children: dict[int, list[tuple[int, int]]] = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError):
            stat = Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()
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
    """Returns once every process below this one has ended and been reaped.

    One that is not reaped keeps its id. codegraph would take it for the live holder of its lock,
    and start without watching the files.
    """
    deadline, told = time.monotonic() + _GRACE_SECONDS, set[int]()
    while left := descendants().keys():
        is_late = time.monotonic() > deadline
        for pid in left if is_late else left - told:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL if is_late else signal.SIGTERM)
        told |= left
        time.sleep(0.02)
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
