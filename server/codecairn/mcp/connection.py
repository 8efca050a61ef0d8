"""Runs the SDK's line protocol over one connection's streams."""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator, Sequence
from typing import Any

from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server

from codecairn.mcp.server import create_server
from codecairn.workspace.session import Session


async def serve(
    session: Session, reader: StreamReader, writer: StreamWriter, toolsets: Sequence[str] = ()
) -> None:
    server = await asyncio.to_thread(create_server, session, toolsets)
    options = server.create_initialization_options(NotificationOptions(prompts_changed=True))
    # The SDK asks for an `AsyncFile`, but uses only what `_Lines` has.
    lines: Any = _Lines(reader, writer)
    async with stdio_server(lines, lines) as (incoming, outgoing):
        await server.run(incoming, outgoing, options)


class _Lines:
    def __init__(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._reader.readline():
            yield line.decode(errors="replace")
            # A client that reads no answers is not read either, so it cannot fill our memory.
            await self._writer.drain()

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        await self._writer.drain()
