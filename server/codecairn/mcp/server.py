"""The MCP server of one connection."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import anyio
import msgspec
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from codecairn import __version__
from codecairn.base.errors import CodecairnError, InvalidArgument, NotFound
from codecairn.base.tasks import on_thread
from codecairn.files.text import well_formed
from codecairn.mcp.instructions import instructions
from codecairn.mcp.progress import ProgressNotifier
from codecairn.mcp.roots import Roots
from codecairn.tools import registry
from codecairn.tools.calling import call_tool
from codecairn.tools.schemas import schema_of
from codecairn.tools.spec import Prompt, Tool
from codecairn.workspace.session import Session

Context = ServerRequestContext[Any]

#: More calls than this from one client wait their turn, leaving threads for other clients.
_CALLS_AT_ONCE = 16


def create_server(session: Session, toolsets: Sequence[str] = ()) -> Server[Any]:
    """Only `toolsets` are listed (all, if none is named), but every tool answers."""
    toolsets = toolsets or registry.TOOLSETS
    handlers = _Handlers(session, toolsets)
    additions = registry.toolset_instructions(session, toolsets)
    server: Server[Any] = Server(
        "codecairn",
        version=__version__,
        instructions=well_formed(instructions(toolsets, additions)),
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )
    # The SDK's only default middleware is telemetry.
    server.middleware.clear()
    return server


class _Handlers:
    def __init__(self, session: Session, toolsets: Sequence[str]) -> None:
        self._session = session
        self._toolsets = toolsets
        self._roots = Roots(session)
        self._writers = {tool.name for tool in registry.all_tools() if not tool.read_only}
        self._prompts_listed: list[types.Prompt] | None = None
        self._turns = anyio.CapacityLimiter(_CALLS_AT_ONCE)

    async def list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        self._introduce(context)
        tools = registry.all_tools(self._toolsets)
        return types.ListToolsResult(tools=[_listing(tool) for tool in tools if tool.listed])

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        self._introduce(context)
        await self._roots.settle(context.session)
        progress = ProgressNotifier()
        call = partial(call_tool, self._session, params.name, params.arguments or {}, progress)
        try:
            with progress.sending(context.session.report_progress):
                result = await on_thread(call, limiter=self._turns)
        except CodecairnError as error:
            # Some clients check structured content against the schema even in an error.
            return types.CallToolResult(content=[_text(str(error))], is_error=True)
        if params.name in self._writers:
            await self._announce_new_prompts(context)
        encoded = msgspec.json.encode(result)
        return types.CallToolResult(
            content=[_text(encoded.decode())], structured_content=msgspec.json.decode(encoded)
        )

    async def list_prompts(self, context: Context, _: object) -> types.ListPromptsResult:
        self._prompts_listed = await self._prompts()
        return types.ListPromptsResult(prompts=self._prompts_listed)

    async def get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        try:
            text = await on_thread(self._render, params.name, params.arguments or {})
        except CodecairnError as error:
            raise MCPError(code=types.INVALID_PARAMS, message=well_formed(str(error))) from error
        return types.GetPromptResult(
            messages=[types.PromptMessage(role="user", content=_text(text))]
        )

    async def _prompts(self) -> list[types.Prompt]:
        prompts = await on_thread(registry.all_prompts, self._session, self._toolsets)
        return [_prompt_listing(prompt) for prompt in prompts]

    async def _announce_new_prompts(self, context: Context) -> None:
        """For clients of the handshake era; the SDK drops it for others, whose lists expire."""
        if self._prompts_listed is not None and self._prompts_listed != await self._prompts():
            self._prompts_listed = None
            await context.session.send_prompt_list_changed()

    def _render(self, name: str, given: dict[str, str]) -> str:
        prompt = next((p for p in registry.all_prompts(self._session) if p.name == name), None)
        if prompt is None:
            raise NotFound(f"There is no prompt named {name[:100]!r}", "List the prompts again.")
        for argument in prompt.arguments:
            if argument.required and not given.get(argument.name):
                what = f"The argument `{argument.name}` is missing"
                raise InvalidArgument(what, f"Pass it: {argument.description}")
        return prompt.render(given)

    def _introduce(self, context: Context) -> None:
        if params := context.session.client_params:
            self._session.introduce(params.client_info.name[:100])


@cache
def _listing(tool: Tool[Any, Any]) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=schema_of(tool.arguments),
        output_schema=schema_of(tool.result),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only,
            destructive_hint=tool.destructive,
            idempotent_hint=tool.idempotent,
            open_world_hint=tool.open_world,
        ),
    )


def _prompt_listing(prompt: Prompt) -> types.Prompt:
    return types.Prompt(
        name=well_formed(prompt.name),
        title=well_formed(prompt.title) or None,
        description=well_formed(prompt.description),
        arguments=[
            types.PromptArgument(name=a.name, description=a.description, required=a.required)
            for a in prompt.arguments
        ],
    )


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=well_formed(text))
