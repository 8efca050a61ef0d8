"""The tool that says in which order to read code."""

from typing import Annotated, Any

from msgspec import Meta

from codecairn.analysis.flow.trace import Mode, Options
from codecairn.analysis.impact.report import Direction
from codecairn.analysis.rows import PAGE_BYTES, USUAL_BYTES
from codecairn.tools.code_arguments import SYMBOL_ERRORS, Scope
from codecairn.tools.spec import ZERO_IS_DEFAULT, Arguments, Tool
from codecairn.workspace.code.flow import FlowResult
from codecairn.workspace.session import Session

_MAX_NODES = 40
_ROOMS = {"brief": USUAL_BYTES, "standard": 6000, "deep": PAGE_BYTES}


class FlowArguments(Arguments, frozen=True, kw_only=True):
    symbol_name: Annotated[
        str, Meta(description="Function, class, file or route (POST /orders)", max_length=2000)
    ]
    to: Annotated[str, Meta(description="Give the paths to this symbol", max_length=2000)] = ""
    scope: Scope = ""
    direction: Direction = "both"
    mode: Mode = "brief"
    max_nodes: Annotated[int, Meta(ge=1, le=120, extra=ZERO_IS_DEFAULT)] = _MAX_NODES


def _flow(session: Session, arguments: FlowArguments) -> FlowResult:
    mode = "brief" if arguments.to.strip() else arguments.mode
    room = PAGE_BYTES if arguments.max_nodes > _MAX_NODES else _ROOMS[mode]
    options = Options(arguments.direction, arguments.mode, arguments.max_nodes, room)
    return session.code.flow(arguments.symbol_name, options, arguments.to, arguments.scope)


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="flow_trace",
        toolset="code",
        description=(
            "Use to learn how something works: its chains of calls in reading order, and what "
            "leads to it. Modes standard and deep add side effects."
        ),
        arguments=FlowArguments,
        result=FlowResult,
        run=_flow,
        errors=SYMBOL_ERRORS,
        sections=("steps", "callers", "side_effects"),
    ),
)
