"""The shared server: who may connect to it, and how long it lives."""

import logging
import math
import os
import secrets
import signal
import sys
import time
from contextlib import suppress
from typing import NoReturn

import anyio
from anyio.abc import Listener, SocketAttribute, SocketStream, TaskGroup, TaskStatus

from codecairn import __version__
from codecairn.base.wire import Wire, opened_wire
from codecairn.daemon import connections, places
from codecairn.daemon.hello import MAX_LINE_BYTES, Hello, opening, proof, read_opening, same_secret
from codecairn.daemon.runtime import run_and_exit
from codecairn.workspace.host import Host

IDLE_SECONDS = 300

_HELLO_SECONDS = 30
_TICK_SECONDS = 1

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
        self._clients = 0
        self._idle_at = time.monotonic() + max(self._idle_seconds, _HELLO_SECONDS)
        self._stopping = anyio.Event()

    async def run(self) -> int:
        listener, address = await self._listen()
        async with listener, anyio.create_task_group() as tasks:
            if sys.platform != "win32":
                await tasks.start(self._stop_on_signal)
            places.write_address(address)
            log.info("codecairn %s serves on %s", __version__, address.socket or address.port)
            tasks.start_soon(self._do_chores, address)
            tasks.start_soon(self._accept_all, listener, tasks)
            await self._stopping.wait()
            # The address goes first: its absence tells the relays that this is no crash.
            places.remove_address(address)
            tasks.cancel_scope.cancel()
        return 0

    async def _listen(self) -> tuple[Listener[SocketStream], places.Address]:
        address = places.Address(os.getpid(), self._token)
        transport = os.environ.get("CODECAIRN_TRANSPORT", "").strip().lower()
        listener: Listener[SocketStream]
        if sys.platform != "win32" and transport != "loopback":
            path = places.run_file("server.sock")
            try:
                path.parent.chmod(0o700)
                path.unlink(missing_ok=True)
                listener = await anyio.create_unix_listener(path, mode=0o600)
                return listener, address._replace(socket=str(path))
            except OSError as error:
                # A socket's path holds about 100 bytes, and some file systems have no sockets.
                log.info("using loopback, as %s cannot be a socket: %s", path, error)
        listener = await anyio.create_tcp_listener(local_host="127.0.0.1")
        return listener, address._replace(port=listener.extra(SocketAttribute.local_port))

    async def _accept_all(self, listener: Listener[SocketStream], tasks: TaskGroup) -> None:
        while True:
            try:
                await listener.serve(self._accept, tasks)
            except (OSError, anyio.BrokenResourceError):
                # Running out of file descriptors must not end the connections that are open.
                log.exception("a connection could not be accepted")
                await anyio.sleep(_TICK_SECONDS)

    async def _accept(self, stream: SocketStream) -> None:
        async with opened_wire(stream, MAX_LINE_BYTES) as wire:
            try:
                with anyio.fail_after(_HELLO_SECONDS):
                    hello = await self._admit(wire)
            except (OSError, ValueError) as error:
                log.debug("a connection was not admitted: %s", type(error).__name__)
                return
            if hello.kind == "stop":
                self._stop("a client asked")
            elif not self._stopping.is_set():
                await self._serve(hello, wire)

    async def _admit(self, wire: Wire) -> Hello:
        challenge = read_opening(await wire.readline(), "challenge")["challenge"]
        wire.write(opening(version=__version__, proof=proof(self._token, challenge)))
        hello = Hello.read(await wire.readline())
        if not same_secret(hello.token, self._token):
            raise PermissionError
        return hello

    async def _serve(self, hello: Hello, wire: Wire) -> None:
        self._clients += 1
        try:
            await connections.serve(self._host, hello, wire)
        finally:
            self._clients -= 1
            self._idle_at = time.monotonic() + self._idle_seconds

    async def _do_chores(self, address: places.Address) -> None:
        # Looked up once: asking again would make a folder that the user has just deleted.
        marks = [path for path in (places.run_file("server.json"), address.socket) if path]
        while True:
            await anyio.sleep(max(0.05, min(_TICK_SECONDS, self._idle_seconds / 2)))
            if not self._clients and time.monotonic() >= self._idle_at:
                return self._stop("it is idle")
            if not all(map(os.path.exists, marks)) or places.read_address() not in (address, None):
                return self._stop("its address was removed, so no client could find it")
            places.trim_log()
            await anyio.to_thread.run_sync(self._host.drop_idle, self._idle_seconds)

    async def _stop_on_signal(self, task_status: TaskStatus[None]) -> None:
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
            task_status.started()
            async for _ in signals:
                self._stop("a signal")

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
