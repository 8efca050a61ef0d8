"""Runs the SDK's line protocol over one connection."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server

from codecairn.base.tasks import on_thread
from codecairn.base.wire import Wire
from codecairn.mcp.server import create_server
from codecairn.workspace.session import Session


async def serve(session: Session, wire: Wire, toolsets: Sequence[str] = ()) -> None:
    server = await on_thread(create_server, session, toolsets)
    options = server.create_initialization_options(NotificationOptions(prompts_changed=True))
    # The SDK asks for an `AsyncFile`, but uses only what `_Lines` has.
    lines: Any = _Lines(wire)
    async with stdio_server(lines, lines) as (incoming, outgoing):
        await server.run(incoming, outgoing, options)


class _Lines:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._wire.readline():
            yield line.decode(errors="replace")
            # A client that reads no answers is not read either, so it cannot fill our memory.
            await self._wire.drain()

    async def write(self, text: str) -> None:
        await self._wire.send(text.encode())

    async def flush(self) -> None:
        """Each write is sent at once."""
