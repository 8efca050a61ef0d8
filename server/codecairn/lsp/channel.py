"""JSON-RPC with one editor.

pygls's own `LanguageServer` is not used: its `exit` ends the whole process, and its copy of each
document splits lines on characters that LSP does not.
"""

import inspect
import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import anyio
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.io_ import run_async
from pygls.protocol import JsonRPCProtocol, JsonRPCRequestMessage
from pygls.server import JsonRPCServer

from codecairn.base.errors import CodecairnError
from codecairn.base.wire import Wire

_UNREADABLE = "codecairn/unreadable"

log = logging.getLogger(__name__)


class Channel:
    """Use it on the event loop only."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._server = JsonRPCServer(_Protocol, _converter)
        self._protocol = self._server.protocol
        self._protocol.set_writer(_Writer(wire))
        self._stopped = threading.Event()
        self.handle(_UNREADABLE, _refuse)

    def handle(self, method: str, handler: Callable[[Any], Any], *, waits: bool = False) -> None:
        """A handler that `waits` returns an awaitable. Others finish before the next message."""

        def at_once(params: Any) -> Any:
            try:
                return handler(params)
            except Exception as error:
                raise _translated(method, error) from None

        async def later(params: Any) -> Any:
            try:
                result = handler(params)
                return await result if inspect.isawaitable(result) else result
            except Exception as error:
                raise _translated(method, error) from None

        self._protocol.fm.add_builtin_feature(method, later if waits else at_once)

    async def run(self) -> None:
        """Until `stop`, or the end of input."""
        await run_async(self._stopped, self._wire, self._protocol, log)

    def stop(self) -> None:
        self._stopped.set()

    def notify(self, method: str, params: Any) -> None:
        self._protocol.notify(method, params)

    async def request(self, method: str, params: Any = None, timeout: float | None = 30) -> Any:
        """The editor's answer as plain JSON. Raises Refused if it fails or gives none in time."""
        try:
            with anyio.fail_after(timeout):
                return await self._protocol.send_request_async(method, params)
        except (JsonRpcException, TimeoutError) as error:
            raise Refused(f"{method}: {error}") from error

    async def drain(self) -> None:
        """Wait for an editor that has stopped reading, rather than queue more for it."""
        await self._wire.drain()


class Refused(Exception):
    """The editor did not do what it was asked."""


class _Writer:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire

    def write(self, data: bytes) -> None:
        self._wire.write(data)

    def close(self) -> None:
        """The connection is closed by whoever opened it."""


class _Protocol(JsonRPCProtocol):
    def get_message_type(self, method: str) -> type[Any] | None:
        # Capabilities stay plain JSON: one value that lsprotocol rejects must not fail the start.
        if method in (types.INITIALIZE, types.INITIALIZED, types.SHUTDOWN, types.EXIT):
            return None
        return types.METHOD_TO_TYPES.get(method, (None,))[0]

    def structure_message(self, data: dict[str, Any]) -> Any:
        if "jsonrpc" not in data:
            return data
        try:
            return super().structure_message({"params": None, "result": None} | data)
        except JsonRpcException:
            if "id" not in data or "method" not in data:
                raise
            # pygls would leave the request unanswered.
            return JsonRPCRequestMessage(data["id"], _UNREADABLE, "2.0", data["method"])


@cache
def _converter() -> Any:
    return converters.get_converter()


def _refuse(method: object) -> None:
    raise JsonRpcInvalidParams(f"The parameters do not fit {method}")


def _translated(method: str, error: Exception) -> JsonRpcException:
    if isinstance(error, JsonRpcException):
        return error
    if not isinstance(error, CodecairnError):
        log.exception("%s failed", method)
        error = CodecairnError(
            f"{method} failed with an unexpected {type(error).__name__}",
            "If it recurs, report it with logs/server.log from the per-user folder.",
        )
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed, {"code": error.code})
