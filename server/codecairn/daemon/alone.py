"""`--mcp-only`: the same relay and the same core, joined inside one process."""

import asyncio
import socket
from typing import NoReturn

from codecairn.daemon import connections
from codecairn.daemon.dialects import Dialect
from codecairn.daemon.hello import MAX_LINE_BYTES, Hello
from codecairn.daemon.link import Link
from codecairn.daemon.relay import Relay
from codecairn.daemon.runtime import run_and_exit
from codecairn.workspace.host import Host


def serve_alone(hello: Hello, dialect: Dialect) -> NoReturn:
    async def serve(host: Host) -> int:
        loop = asyncio.get_running_loop()

        async def accept(end: socket.socket) -> None:
            reader, writer = await asyncio.open_connection(sock=end, limit=MAX_LINE_BYTES)
            try:
                await connections.serve(host, Hello.read(await reader.readline()), reader, writer)
            finally:
                writer.close()

        def connect() -> Link:
            near, far = socket.socketpair()
            accepted.append(asyncio.run_coroutine_threadsafe(accept(far), loop))
            return Link(near)

        # The loop holds its tasks only weakly.
        accepted: list[object] = []
        return await asyncio.to_thread(Relay(hello, dialect, connect).run, connect())

    run_and_exit(serve)
