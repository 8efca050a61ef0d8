"""pygls's client on a real launch of `codecairn --lsp`, made synchronous."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from lsprotocol import converters, types
from pygls.lsp.client import LanguageClient

from support.clients import COMMAND, PATIENCE, wait_for

_HEARD = (
    types.CLIENT_REGISTER_CAPABILITY,
    types.CLIENT_UNREGISTER_CAPABILITY,
    types.PROGRESS,
    types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS,
    types.WINDOW_SHOW_DOCUMENT,
    types.WINDOW_SHOW_MESSAGE,
    types.WINDOW_SHOW_MESSAGE_REQUEST,
    types.WINDOW_WORK_DONE_PROGRESS_CREATE,
    types.WORKSPACE_CODE_LENS_REFRESH,
    "codecairn/indexChanged",
    "codecairn/memosChanged",
    "codecairn/status",
)
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    """Messages are plain JSON here, and are checked against lsprotocol's types both ways."""

    def __init__(self, portal: BlockingPortal, root: Path, encoding: str) -> None:
        self.root = root
        self.capabilities: dict[str, Any] = {}
        #: By method, the parameters of everything that the server has sent unasked.
        self.heard: dict[str, list[Any]] = {method: [] for method in _HEARD}
        self.converter = converters.get_converter()
        # lsprotocol takes any code action that has a command for a bare command.
        self.converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda action, _: self.converter.structure(action, types.CodeAction),
        )
        self.client = LanguageClient("test", "1", converter_factory=lambda: self.converter)
        self._portal = portal
        self._codec, self._width = _CODECS[encoding]
        self._texts: dict[str, str] = {}
        self._version = 0
        for method in _HEARD:
            self.client.feature(method)(self._listener(method))

    def request(self, method: str, **params: Any) -> Any:
        async def ask() -> Any:
            asking = self.client.protocol.send_request_async(method, self._typed(method, params))
            return await asyncio.wait_for(asking, PATIENCE)

        return self.converter.unstructure(self._portal.call(ask))

    def notify(self, method: str, **params: Any) -> None:
        self._portal.call(self.client.protocol.notify, method, self._typed(method, params))

    def settle(self) -> dict[str, Any]:
        """Returns once the server has read all that was sent. It does not touch the index."""
        return self.request("codecairn/status")

    def uri(self, path: str) -> str:
        return (self.root / path).as_uri()

    def document(self, path: str) -> dict[str, Any]:
        return {"textDocument": {"uri": self.uri(path)}}

    def open(self, path: str, text: str | None = None) -> None:
        self._texts[path] = self._text(path) if text is None else text
        item = {"uri": self.uri(path), "languageId": "", "version": 0, "text": self._texts[path]}
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, textDocument=item)

    def type(self, path: str, text: str, replacing: str | None = None) -> None:
        """Send a whole new text or, as a range, one for the first `replacing`."""
        change: dict[str, Any] = {"text": text}
        if replacing is not None:
            start, end = self.at(path, f"|{replacing}"), self.at(path, f"{replacing}|")
            change["range"] = {"start": start["position"], "end": end["position"]}
            text = self._texts[path].replace(replacing, text, 1)
        self._texts[path] = text
        self._version += 1
        document = {"uri": self.uri(path), "version": self._version}
        self.notify(types.TEXT_DOCUMENT_DID_CHANGE, textDocument=document, contentChanges=[change])

    def close(self, path: str) -> None:
        del self._texts[path]
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, **self.document(path))

    def at(self, path: str, around: str) -> dict[str, Any]:
        """The document and position of the `|` in the first place that reads like `around`."""
        text = self._text(path)
        lines = _lines(text[: text.index(around.replace("|", "")) + around.index("|")])
        character = len(lines[-1].encode(self._codec)) // self._width
        return self.document(path) | {"position": {"line": len(lines) - 1, "character": character}}

    def shown(self, uri: str, where: dict[str, Any]) -> str:
        """`path:line:text` of a range within one line, cut as an editor would cut it."""
        path = next(p for p in (*self._texts, *self._on_disk()) if self.uri(p) == uri)
        line = where["start"]["line"]
        start, end = (where[side]["character"] * self._width for side in ("start", "end"))
        text = _lines(self._text(path))[line].encode(self._codec)[start:end].decode(self._codec)
        return f"{path}:{line + 1}:{text}"

    def places(self, locations: list[dict[str, Any]]) -> list[str]:
        return [self.shown(each["uri"], each["range"]) for each in locations]

    def diagnostics(self, path: str, count: int) -> list[dict[str, Any]]:
        """Waits until the file's latest diagnostics are this many."""

        def latest() -> list[Any] | None:
            sent = self.heard[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]
            mine = [each for each in sent if each["uri"] == self.uri(path)][-1:]
            return mine if mine and len(mine[0]["diagnostics"]) == count else None

        return wait_for(latest, f"{count} diagnostics in {path}")[0]["diagnostics"]

    def run(self, command: dict[str, Any]) -> Any:
        return self.request(
            types.WORKSPACE_EXECUTE_COMMAND,
            command=command["command"],
            arguments=command["arguments"],
        )

    def _text(self, path: str) -> str:
        return (
            self._texts[path] if path in self._texts else (self.root / path).read_bytes().decode()
        )

    def _on_disk(self) -> Iterator[str]:
        return (path.relative_to(self.root).as_posix() for path in self.root.rglob("*.*"))

    def _typed(self, method: str, params: dict[str, Any]) -> Any:
        shape = types.METHOD_TO_TYPES.get(method, (None,) * 3)[2]
        return self.converter.structure(params, shape) if shape else params or None

    def _listener(self, method: str) -> Any:
        def hear(params: Any) -> Any:
            self.heard[method].append(self.converter.unstructure(params))
            if method == types.WINDOW_SHOW_MESSAGE_REQUEST:
                return next(iter(params.actions), None)
            return types.ShowDocumentResult(True) if method == types.WINDOW_SHOW_DOCUMENT else None

        return hear


@contextmanager
def lsp_client(
    root: Path, encoding: str = "utf-16", workspace: dict[str, Any] | None = None, **options: Any
) -> Iterator[Editor]:
    """An editor with `root` open. `workspace` adds capabilities; `options` initialise it."""
    dynamic = {"dynamicRegistration": True}
    capabilities = {
        "general": {"positionEncodings": [encoding]},
        "window": {"workDoneProgress": True},
        "workspace": {"codeLens": {"refreshSupport": True}, "symbol": dynamic, **(workspace or {})},
        "textDocument": {
            "definition": dynamic,
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
            "hover": {"contentFormat": ["markdown"]},
        },
    }
    with start_blocking_portal() as portal:
        editor = portal.call(Editor, portal, root, encoding)
        portal.call(editor.client.start_io, *COMMAND, "--lsp")
        try:
            editor.capabilities = editor.request(
                types.INITIALIZE,
                capabilities=capabilities,
                clientInfo={"name": "test editor"},
                workspaceFolders=[{"uri": root.as_uri(), "name": root.name}],
                initializationOptions=options,
            )["capabilities"]
            editor.notify(types.INITIALIZED)
            # Or an agent could have the project indexed before the editor follows it.
            editor.settle()
            yield editor
        finally:
            editor.request(types.SHUTDOWN)
            editor.notify(types.EXIT)
            portal.call(editor.client.stop)


def _lines(text: str) -> list[str]:
    return re.split("\r\n|\r|\n", text)
