"""The server's end of one connection, as lines and bytes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteReceiveStream

_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError, anyio.IncompleteRead, OSError)
_FLUSH_SECONDS = 5


class Wire:
    """Writing never waits, as pygls needs; `drain` does. Use it on the event loop only."""

    def __init__(self, stream: ByteStream, longest_line: int) -> None:
        self._stream = stream
        self._incoming = BufferedByteReceiveStream(stream)
        self._longest_line = longest_line
        self._unsent = bytearray()
        self._written = anyio.Event()
        self._sending = anyio.Lock(fast_acquire=True)

    async def readline(self) -> bytes:
        """Empty once the client has gone. Raises ValueError for a line that is too long."""
        try:
            return await self._incoming.receive_until(b"\n", self._longest_line) + b"\n"
        except anyio.DelimiterNotFound as error:
            raise ValueError("the line is too long") from error
        except _GONE:
            return b""

    async def readexactly(self, count: int) -> bytes:
        """Empty once the client has gone."""
        try:
            return await self._incoming.receive_exactly(count)
        except _GONE:
            return b""

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._written.set()

    async def send(self, data: bytes) -> None:
        """As `write` and then `drain`."""
        self._unsent += data
        await self.drain()

    async def drain(self) -> None:
        """Wait until all that was written is sent, or dropped because the client has gone."""
        async with self._sending:
            data, self._unsent = bytes(self._unsent), bytearray()
            if data:
                with suppress(*_GONE):
                    await self._stream.send(data)

    async def keep_sending(self) -> None:
        while True:
            await self._written.wait()
            self._written = anyio.Event()
            await self.drain()


@asynccontextmanager
async def opened_wire(stream: ByteStream, longest_line: int) -> AsyncIterator[Wire]:
    """Closes the stream at the end, after sending what is left."""
    wire = Wire(stream, longest_line)
    async with stream, anyio.create_task_group() as tasks:
        tasks.start_soon(wire.keep_sending)
        yield wire
        with anyio.move_on_after(_FLUSH_SECONDS):
            await wire.drain()
        tasks.cancel_scope.cancel()
