"""`--mcp-only`: the same relay and the same core, joined inside one process."""

import socket
from typing import NoReturn

import anyio
from anyio.abc import SocketStream, TaskGroup

from codecairn.base.tasks import on_loop, on_thread
from codecairn.base.wire import opened_wire
from codecairn.daemon import connections
from codecairn.daemon.dialects import Dialect
from codecairn.daemon.hello import MAX_LINE_BYTES, Hello
from codecairn.daemon.link import Link
from codecairn.daemon.relay import Relay
from codecairn.daemon.runtime import run_and_exit
from codecairn.workspace.host import Host


def serve_alone(hello: Hello, dialect: Dialect) -> NoReturn:
    async def serve(host: Host) -> int:
        async with anyio.create_task_group() as tasks:
            status = await _relay(host, hello, dialect, tasks)
            tasks.cancel_scope.cancel()
        return status

    run_and_exit(serve)


async def _relay(host: Host, hello: Hello, dialect: Dialect, tasks: TaskGroup) -> int:
    async def accept(end: socket.socket) -> None:
        async with opened_wire(await SocketStream.from_socket(end), MAX_LINE_BYTES) as wire:
            if line := await wire.readline():
                await connections.serve(host, Hello.read(line), wire)

    start = on_loop(lambda end: tasks.start_soon(accept, end))

    def connect() -> Link:
        near, far = socket.socketpair()
        start(far)
        return Link(near)

    return await on_thread(Relay(hello, dialect, connect).run, connect())
