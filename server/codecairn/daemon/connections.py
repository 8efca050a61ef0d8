"""Serves one connection in the protocol that its hello names, loading that protocol on demand."""

import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import anyio
import msgspec

from codecairn.base.environment import adopt_environment
from codecairn.base.errors import CodecairnError
from codecairn.base.tasks import on_loop, on_thread
from codecairn.base.wire import Wire
from codecairn.daemon.hello import SETTLED, Hello, json_line
from codecairn.files.root import find_root
from codecairn.index.heap import without_collection
from codecairn.tools.calling import call_tool
from codecairn.workspace.host import ClientKind, Host
from codecairn.workspace.session import Session

_CLOSING_SECONDS = 2

log = logging.getLogger(__name__)


async def serve(host: Host, hello: Hello, wire: Wire) -> None:
    """Until the client leaves. Whatever goes wrong ends this connection and no other."""
    adopt_environment(hello.environment)
    try:
        match hello.kind:
            case "mcp":
                await _serve_agent(host, hello, wire)
            case "lsp":
                await _serve_editor(host, hello, wire)
            case "cli":
                await _serve_shell(host, hello, wire)
            case _:
                log.warning("a client asked for the unknown protocol %r", hello.kind[:40])
    except Exception:
        log.exception("a connection for %s failed", hello.kind)


async def _serve_agent(host: Host, hello: Hello, wire: Wire) -> None:
    async with _session(host, hello, "agent") as session:
        send = on_loop(wire.write)
        session.on_settled = lambda root: send(
            json_line({"jsonrpc": "2.0", "method": SETTLED, "params": {"root": str(root)}})
        )
        await on_thread(_prepare_for_agent, session)
        from codecairn.mcp import connection

        await connection.serve(session, wire, hello.toolsets)


async def _serve_editor(host: Host, hello: Hello, wire: Wire) -> None:
    await _load("codecairn.lsp.connection")
    from codecairn.lsp import connection

    root = None
    with suppress(CodecairnError):
        root = find_root(hello.root, hello.environment, Path(hello.cwd or Path.home().anchor))
    await connection.serve(host, wire, root, hello.environment)


async def _serve_shell(host: Host, hello: Hello, wire: Wire) -> None:
    send = on_loop(wire.write)

    def progress(done: int, total: int, message: str) -> None:
        send(json_line({"progress": [done, total, message]}))

    def answer(question: _Question) -> bytes:
        try:
            result = call_tool(
                session, question.tool, question.arguments, progress, whole=question.whole
            )
        except CodecairnError as error:
            fields = {"code": error.code, "what": error.what, "next_step": error.next_step}
            return json_line({"error": fields})
        return msgspec.json.encode({"result": result}) + b"\n"

    async with _session(host, hello, "shell") as session:
        while line := await wire.readline():
            # Only the standard parser accepts the surrogates of a name that is not UTF-8.
            question = msgspec.convert(json.loads(line), _Question)
            wire.write(await on_thread(answer, question))
            await wire.drain()


class _Question(msgspec.Struct):
    tool: str
    arguments: dict[str, Any]
    whole: bool = False


@asynccontextmanager
async def _session(host: Host, hello: Hello, kind: ClientKind) -> AsyncIterator[Session]:
    session = Session(host, hello.root, hello.environment, cwd=hello.cwd, kind=kind)
    try:
        yield session
    finally:
        with anyio.move_on_after(_CLOSING_SECONDS, shield=True):
            await on_thread(session.close)


def _start_index(session: Session) -> None:
    try:
        session.workspace().index.start()
    except CodecairnError as error:
        log.info("an agent has no index yet: %s", error)
    except Exception:
        log.exception("the index could not be started")


def _prepare_for_agent(session: Session) -> None:
    with without_collection():
        # The index goes first: its waits for the disk, git and the parsers overlap the import.
        _start_index(session)
        from codecairn.mcp.sdk import load_sdk

        load_sdk()
        import_module("codecairn.mcp.connection")


async def _load(module: str) -> None:
    """Import on a thread, so that other connections are answered meanwhile."""
    await on_thread(import_module, module)
