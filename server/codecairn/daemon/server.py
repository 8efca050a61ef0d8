"""The shared server: who may connect to it, and how long it lives."""

import asyncio
import logging
import math
import os
import secrets
import signal
import sys
import time
from asyncio import StreamReader, StreamWriter
from contextlib import suppress
from typing import NoReturn

from codecairn import __version__
from codecairn.daemon import connections, places
from codecairn.daemon.hello import MAX_LINE_BYTES, Hello, opening, proof, read_opening, same_secret
from codecairn.daemon.runtime import run_and_exit
from codecairn.workspace.host import Host

IDLE_SECONDS = 300

_HELLO_SECONDS = 30
_TICK_SECONDS = 1
_BACKLOG = 512

log = logging.getLogger(__name__)


def main() -> NoReturn:
    # Clients test the lock by taking it for a moment, so one failure proves nothing.
    for _ in range(50):
        with places.trying_lock(places.SERVER_LOCK) as held:
            if held:
                run_and_exit(lambda host: _Server(host).run())
        time.sleep(0.02)
    sys.exit(0)


class _Server:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._token = secrets.token_hex(32)
        self._idle_seconds = _idle_seconds()
        self._clients: dict[asyncio.Task[None], StreamWriter] = {}
        self._idle_at = time.monotonic() + max(self._idle_seconds, _HELLO_SECONDS)
        self._stopping = asyncio.Event()

    async def run(self) -> int:
        listener, address = await self._listen()
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self._stop, "a signal")
        places.write_address(address)
        log.info("codecairn %s serves on %s", __version__, address.socket or address.port)
        chores = asyncio.create_task(self._do_chores(address))
        await self._stopping.wait()
        chores.cancel()
        # The address goes first: its absence tells the relays that this is no crash.
        places.remove_address(address)
        listener.close()
        for writer in self._clients.values():
            writer.transport.abort()
        if self._clients:
            await asyncio.wait(self._clients, timeout=2)
        return 0

    async def _listen(self) -> tuple[asyncio.Server, places.Address]:
        address = places.Address(os.getpid(), self._token)
        transport = os.environ.get("CODECAIRN_TRANSPORT", "").strip().lower()
        if sys.platform != "win32" and transport != "loopback":
            path = places.run_file("server.sock")
            try:
                path.parent.chmod(0o700)
                path.unlink(missing_ok=True)
                listener = await asyncio.start_unix_server(
                    self._accept, path, limit=MAX_LINE_BYTES, backlog=_BACKLOG
                )
                path.chmod(0o600)
                return listener, address._replace(socket=str(path))
            except OSError as error:
                # A socket's path holds about 100 bytes, and some file systems have no sockets.
                log.info("using loopback, as %s cannot be a socket: %s", path, error)
        listener = await asyncio.start_server(
            self._accept, "127.0.0.1", 0, limit=MAX_LINE_BYTES, backlog=_BACKLOG
        )
        return listener, address._replace(port=listener.sockets[0].getsockname()[1])

    async def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        try:
            hello = await asyncio.wait_for(self._admit(reader, writer), _HELLO_SECONDS)
            if hello.kind == "stop":
                self._stop("a client asked")
            elif not self._stopping.is_set():
                await self._serve(hello, reader, writer)
        except (OSError, ValueError) as error:
            log.debug("a connection was not admitted: %s", type(error).__name__)
        finally:
            writer.close()

    async def _admit(self, reader: StreamReader, writer: StreamWriter) -> Hello:
        challenge = read_opening(await reader.readline(), "challenge")["challenge"]
        writer.write(opening(version=__version__, proof=proof(self._token, challenge)))
        hello = Hello.read(await reader.readline())
        if not same_secret(hello.token, self._token):
            raise PermissionError
        return hello

    async def _serve(self, hello: Hello, reader: StreamReader, writer: StreamWriter) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._clients[task] = writer
        try:
            await connections.serve(self._host, hello, reader, writer)
        finally:
            del self._clients[task]
            self._idle_at = time.monotonic() + self._idle_seconds

    async def _do_chores(self, address: places.Address) -> None:
        # Looked up once: asking again would make a folder that the user has just deleted.
        marks = [path for path in (places.run_file("server.json"), address.socket) if path]
        while True:
            await asyncio.sleep(max(0.05, min(_TICK_SECONDS, self._idle_seconds / 2)))
            if not self._clients and time.monotonic() >= self._idle_at:
                return self._stop("it is idle")
            if not all(map(os.path.exists, marks)) or places.read_address() not in (address, None):
                return self._stop("its address was removed, so no client could find it")
            places.trim_log()
            await asyncio.to_thread(self._host.drop_idle, self._idle_seconds)

    def _stop(self, reason: str) -> None:
        log.info("stopping: %s", reason)
        self._stopping.set()


def _idle_seconds() -> float:
    setting = os.environ.get("CODECAIRN_IDLE_SECONDS", "").strip()
    with suppress(ValueError):
        if 0 <= (seconds := float(setting or IDLE_SECONDS)) < math.inf:
            return seconds
    log.warning("CODECAIRN_IDLE_SECONDS=%r is no number of seconds; using the default", setting)
    return IDLE_SECONDS
