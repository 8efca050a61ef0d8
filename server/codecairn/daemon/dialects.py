"""What a relay must know of MCP and LSP: their framing, and what a new server needs to be told."""

import json
from abc import ABC, abstractmethod
from typing import IO, Any, ClassVar

from codecairn.daemon.hello import MAX_LINE_BYTES, SETTLED, json_line

Message = dict[str, Any]

MAX_LSP_BYTES = 256 * 1024 * 1024
_CHUNK = 1024 * 1024


class TooLarge(ValueError):
    """A message was skipped for its size. The stream is still in step."""


class Dialect(ABC):
    #: Requests that change nothing, and whose failure would make a client give up on us.
    repeatable: ClassVar[frozenset[str]]

    def __init__(self) -> None:
        #: The `initialize` request, once a server has accepted it.
        self.handshake: Message | None = None
        #: The project that the client has moved to since its hello.
        self.root = ""
        #: Set once the client has said that it is leaving.
        self.exit_status: int | None = None
        self._settings: list[Message] = []

    @abstractmethod
    def read(self, stream: IO[bytes]) -> bytes | None:
        """One message's JSON, or None at the end of the stream. A message cut short is lost."""

    @abstractmethod
    def frame(self, body: bytes) -> bytes: ...

    @abstractmethod
    def client_said(self, message: Message) -> None:
        """Note a notification or a request."""

    def server_said(self, notification: Message) -> None:
        return None

    def server_answered(self, request: Message, answer: Message) -> None:
        if request["method"] == "initialize" and "result" in answer:
            self.handshake = request

    def cancelled_id(self, notification: Message) -> Any:
        """The id of the request that this notification says will get no answer."""
        return None

    def replay(self) -> list[Message]:
        """What a new server must hear after the handshake."""
        return list(self._settings)

    def retractions(self) -> list[Message]:
        """What the client must hear, because the server that died can no longer say it."""
        return []

    def encode(self, message: Message) -> bytes:
        return self.frame(json_line(message)[:-1])


class Mcp(Dialect):
    repeatable = frozenset({"initialize", "server/discover", "tools/list", "prompts/list", "ping"})

    def read(self, stream: IO[bytes]) -> bytes | None:
        while line := stream.readline(MAX_LINE_BYTES):
            if line.endswith(b"\n"):
                if body := line.strip().removeprefix(b"\xef\xbb\xbf"):
                    return body
            elif len(line) == MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(_CHUNK)
                raise TooLarge(f"A message may have at most {MAX_LINE_BYTES:,} bytes")
            elif parse(line) is not None:
                return line
        return None

    def frame(self, body: bytes) -> bytes:
        return body + b"\n"

    def client_said(self, message: Message) -> None:
        if message["method"] == "notifications/initialized":
            self._settings = [message]

    def server_said(self, notification: Message) -> None:
        if notification["method"] == SETTLED:
            self.root = notification["params"]["root"]

    def server_answered(self, request: Message, answer: Message) -> None:
        super().server_answered(request, answer)
        root = _field(answer, "result", "structuredContent", "project_root")
        if isinstance(root, str) and _field(request, "params", "name") == "initialize_project":
            self.root = root

    def cancelled_id(self, notification: Message) -> Any:
        if notification["method"] == "notifications/cancelled":
            return _field(notification, "params", "requestId")
        return None


class Lsp(Dialect):
    repeatable = frozenset({"initialize", "shutdown"})

    def __init__(self) -> None:
        super().__init__()
        self._shut_down = False
        #: For each open document: its `didOpen`, then the changes since its last whole text.
        self._documents: dict[str, list[Message]] = {}
        self._unedited: set[str] = set()
        self._retractions: dict[str, Message] = {}

    def read(self, stream: IO[bytes]) -> bytes | None:
        length = None
        while line := stream.readline(_CHUNK):
            # Garbage with no line end may have run into the header.
            _, found, value = line.lower().rpartition(b"content-length:")
            if found and value.strip().isdigit() and len(value) < 20:
                length = int(value)
            elif not line.strip() and length is not None:
                return self._body(stream, length)
        return None

    def frame(self, body: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)

    def client_said(self, message: Message) -> None:
        uri = str(_field(message, "params", "textDocument", "uri"))
        match message["method"]:
            case "initialized" | "workspace/didChangeWorkspaceFolders":
                self._settings.append(message)
            case "workspace/didChangeConfiguration" as method:
                others = [each for each in self._settings if each["method"] != method]
                self._settings = [*others, message]
            case "textDocument/didOpen":
                self._documents[uri] = [message]
                self._unedited.add(uri)
            case "textDocument/didSave":
                self._unedited.add(uri)
            case "textDocument/didChange" if uri in self._documents:
                changes = _field(message, "params", "contentChanges")
                if isinstance(changes, list) and any(_field(c, "range") is None for c in changes):
                    del self._documents[uri][1:]
                self._documents[uri].append(message)
                self._unedited.discard(uri)
            case "textDocument/didClose":
                self._documents.pop(uri, None)
            case "shutdown":
                self._shut_down = True
            case "exit":
                self.exit_status = 0 if self._shut_down else 1

    def server_said(self, notification: Message) -> None:
        params = notification.get("params")
        undo: Message
        if notification["method"] == "$/progress":
            key, undo = "token", {"value": {"kind": "end"}}
            standing = _field(params, "value", "kind") in ("begin", "report")
        elif notification["method"] == "textDocument/publishDiagnostics":
            key, undo = "uri", {"diagnostics": []}
            standing = bool(_field(params, "diagnostics"))
        else:
            return
        subject = _field(params, key)
        if standing:
            retraction = {**notification, "params": {key: subject, **undo}}
            self._retractions[f"{key} {subject}"] = retraction
        else:
            self._retractions.pop(f"{key} {subject}", None)

    def replay(self) -> list[Message]:
        history = [message for each in self._documents.values() for message in each]
        # Their files may have been written since, which a new server would take for edits.
        saved: Message = {"jsonrpc": "2.0", "method": "textDocument/didSave"}
        unedited = [uri for uri in self._documents if uri in self._unedited]
        saves = [saved | {"params": {"textDocument": {"uri": uri}}} for uri in unedited]
        return [*self._settings, *history, *saves]

    def retractions(self) -> list[Message]:
        retractions, self._retractions = self._retractions, {}
        return list(retractions.values())

    def _body(self, stream: IO[bytes], length: int) -> bytes | None:
        if length <= MAX_LSP_BYTES:
            body = stream.read(length)
            return body if len(body) == length else None
        while length > 0 and (skipped := stream.read(min(length, _CHUNK))):
            length -= len(skipped)
        raise TooLarge(f"A message may have at most {MAX_LSP_BYTES:,} bytes")


def parse(body: bytes) -> Message | None:
    """None unless it is a JSON object whose `id` and `method`, if present, have usable types."""
    try:
        message = json.loads(body.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(message, dict) or not isinstance(message.get("method", ""), str):
        return None
    return message if isinstance(message.get("id"), str | int | None) else None


def _field(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
