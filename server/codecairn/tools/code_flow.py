"""The tool that says in which order to read code."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.json import encode
from msgspec.structs import asdict, replace

from codecairn.analysis.flow.trace import Flow, Mode, Options, trace, trace_between
from codecairn.analysis.impact.report import Direction
from codecairn.analysis.rows import PAGE_BYTES, USUAL_BYTES, symbol_row
from codecairn.base.errors import SymbolNotFound
from codecairn.facts.symbols import Symbol
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.tools.spec import ZERO_IS_DEFAULT, Arguments, Tool
from codecairn.workspace.questions import SYMBOL_ERRORS, Question, Scope, question
from codecairn.workspace.session import Session

_MAX_NODES = 40
_ROOMS = {"brief": USUAL_BYTES, "standard": 6000, "deep": PAGE_BYTES}
#: The trace keeps this much, however many memos there are.
_LEAST_ROOM = 2500


class FlowArguments(Arguments, frozen=True, kw_only=True):
    symbol_name: Annotated[
        str, Meta(description="Function, class, file or route (POST /orders)", max_length=2000)
    ]
    to: Annotated[str, Meta(description="Give the paths to this symbol", max_length=2000)] = ""
    scope: Scope = ""
    direction: Direction = "both"
    mode: Mode = "brief"
    max_nodes: Annotated[int, Meta(ge=1, le=120, extra=ZERO_IS_DEFAULT)] = _MAX_NODES


class FlowResult(Flow, frozen=True, kw_only=True):
    memos: tuple[MemoBrief, ...] = ()
    known_facts: tuple[KnownFact, ...] = ()


def _flow(session: Session, arguments: FlowArguments) -> FlowResult:
    with question(session, arguments.scope) as asked:
        graph, symbol = asked.graph, asked.symbol(arguments.symbol_name)
        goal = _goal(asked, arguments.to) if arguments.to.strip() else None
        about = FlowResult(symbol=symbol_row(graph, symbol), steps=())
        about = asked.with_memos(about, [symbol, goal] if goal else [symbol])
        room = (
            PAGE_BYTES
            if arguments.max_nodes > _MAX_NODES
            else _ROOMS["brief" if goal else arguments.mode]
        )
        room = max(room - len(encode(about)), _LEAST_ROOM)
        options = Options(arguments.direction, arguments.mode, arguments.max_nodes, room)
        flow = (
            trace_between(graph, symbol, goal, options) if goal else trace(graph, symbol, options)
        )
        result = replace(about, **asdict(flow) | {"notes": (*flow.notes, *about.notes)})
        return asked.with_notes(result, dict.fromkeys(row.file for row in flow.steps))


def _goal(asked: Question, name: str) -> Symbol:
    """The scope picks among names, but a path may leave it."""
    try:
        return asked.symbol(name)
    except SymbolNotFound:
        return Question(asked.workspace, asked.view, "").symbol(name)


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
