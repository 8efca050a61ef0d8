"""Learning the project from a client that starts its servers in the home folder."""

from contextlib import suppress

import anyio
from mcp import types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError

from codecairn.base.errors import NoProject
from codecairn.base.tasks import on_thread
from codecairn.base.uris import file_of
from codecairn.files.root import find_root
from codecairn.workspace.session import Session

_PATIENCE_SECONDS = 5


class Roots:
    """Asks once, before the first answer, so that a connection never changes project unasked."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._is_settled = False
        self._lock = anyio.Lock()

    async def settle(self, client: ServerSession) -> None:
        """If nothing else names a project and the client has exactly one folder open, use that."""
        if self._is_settled:
            return
        async with self._lock:
            if not self._is_settled:
                with suppress(NoProject, MCPError, ValueError):
                    await self._ask(client)
                self._is_settled = True

    async def _ask(self, client: ServerSession) -> None:
        session, can = self._session, client.client_capabilities
        if can is None or can.roots is None or not client.can_send_request:
            return
        if find_root(session.named_root, session.environment, session.cwd):
            return
        with anyio.move_on_after(_PATIENCE_SECONDS):
            listed = await client.send_request(types.ListRootsRequest(), types.ListRootsResult)
            if len(listed.roots) == 1 and (folder := file_of(str(listed.roots[0].uri))):
                workspace = await on_thread(session.bind, str(folder))
                session.on_settled(workspace.root)
