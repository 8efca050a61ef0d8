"""The real program, launched as its users launch it."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from codecairn.daemon import places
from codecairn.daemon.link import dial, stop_server

COMMAND = [sys.executable, "-P", "-m", "codecairn"]
#: Only a failing test waits this long.
PATIENCE = 90

Environment = Mapping[str, str] | None


def run_cli(
    *arguments: object, cwd: Path | None = None, env: Environment = None, input: str = ""
) -> subprocess.CompletedProcess[str]:
    """`env` is added to this process's environment, here and below."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd or Path.home(),
        env={**os.environ, **(env or {})},
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )


def wait_for(condition: Callable[[], Any], what: str = "the condition") -> Any:
    """The first true value of `condition`, for changes that send no event."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def server_pid() -> int | None:
    link = dial()
    if link is None:
        return None
    link.close()
    return link.pid


def kill_server(pid: int | None = None) -> int:
    """Of this test's CODECAIRN_HOME, with no chance to clean up."""
    pid = pid or server_pid()
    os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    return pid


def stop_any_server() -> None:
    """Of this test's CODECAIRN_HOME. One that is left ends by itself when that folder goes."""
    if link := dial():
        stop_server(link)


def server_log() -> str:
    return places.log_file().read_text(errors="replace")


class Agent:
    """The SDK's own client, which checks results against their schemas, made synchronous."""

    def __init__(self, portal: Any, client: Any) -> None:
        self.client = client
        self._portal = portal

    def do(self, method: str, *arguments: Any, **options: Any) -> Any:
        """Any coroutine method of `mcp.Client`, such as "list_tools" or "get_prompt"."""
        return self._portal.call(partial(getattr(self.client, method), *arguments, **options))

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        result = self.do("call_tool", tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool: str, /, **arguments: Any) -> str:
        result = self.do("call_tool", tool, arguments)
        assert result.is_error and result.structured_content is None, result
        return result.content[0].text


@contextmanager
def mcp_client(
    *arguments: object, cwd: Path | None = None, env: Environment = None, era: str = "auto"
) -> Iterator[Agent]:
    """`with mcp_client("--mcp", cwd=root) as agent`. `era` "legacy" forces the handshake."""
    from anyio.from_thread import start_blocking_portal
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    launch = StdioServerParameters(
        command=COMMAND[0],
        args=[*COMMAND[1:], *map(str, arguments)],
        cwd=cwd or Path.home(),
        env={**os.environ, **(env or {})},
    )
    client = Client(stdio_client(launch, sys.__stderr__), mode=era, read_timeout_seconds=PATIENCE)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


class RawClient:
    """A launch driven message by message, for what a well-behaved client would never do.

    It frames as LSP if `--lsp` is among the arguments, else as MCP.
    """

    def __init__(self, *arguments: object, cwd: Path | None = None, env: Environment = None):
        self.is_lsp = "--lsp" in arguments
        self.process = subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            cwd=cwd or Path.home(),
            env={**os.environ, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        #: What arrived and was not the message that `receive` was waiting for.
        self.passed_over: list[dict[str, Any]] = []
        self._root = cwd
        self._arrived: queue.Queue[bytes | None] = queue.Queue()
        self._last_id = 0
        self._reader = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> "RawClient":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()

    def write(self, data: bytes) -> None:
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        lsp = b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
        self.write(lsp if self.is_lsp else body + b"\n")

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def begin(self, method: str, **params: Any) -> int:
        """Send a request, and return its id."""
        self._last_id += 1
        self.send(id=self._last_id, method=method, params=params)
        return self._last_id

    def receive(self, wanted: Callable[[dict[str, Any]], Any]) -> dict[str, Any]:
        """Nothing is read until this is first called, so a test can play a client that hangs."""
        if self._reader.ident is None:
            self._reader.start()
        while (found := next(filter(wanted, self.passed_over), None)) is None:
            body = self._arrived.get(timeout=PATIENCE)
            assert body is not None, "the program closed its output"
            self.passed_over.append(json.loads(body))
        self.passed_over.remove(found)
        return found

    def reply_to(self, request_id: object) -> dict[str, Any]:
        return self.receive(lambda m: "method" not in m and m["id"] == request_id)

    def request(self, method: str, **params: Any) -> Any:
        reply = self.reply_to(self.begin(method, **params))
        assert "result" in reply, reply
        return reply["result"]

    def initialize(self, name: str = "raw") -> Any:
        about = {"capabilities": {}, "clientInfo": {"name": name, "version": "1"}}
        if self.is_lsp:
            root = self._root.as_uri() if self._root else None
            result = self.request("initialize", processId=None, rootUri=root, **about)
        else:
            result = self.request("initialize", protocolVersion="2025-11-25", **about)
        self.notify("initialized" if self.is_lsp else "notifications/initialized")
        return result

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        result = self.request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result["content"]
        return result["structuredContent"]

    def _read(self) -> None:
        with self.process.stdout as output:
            while line := output.readline():
                if not self.is_lsp:
                    self._arrived.put(line)
                    continue
                while output.readline().strip():
                    pass
                self._arrived.put(output.read(int(line.partition(b":")[2])))
        self._arrived.put(None)
