"""The order in which to read code."""

from msgspec.json import encode
from msgspec.structs import asdict, replace

from codecairn.analysis.flow.trace import Flow, Options, trace, trace_between
from codecairn.analysis.rows import symbol_row
from codecairn.base.errors import SymbolNotFound
from codecairn.facts.symbols import Symbol
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.workspace.code.question import Question

#: The trace keeps this much, however many memos there are.
_LEAST_ROOM = 2500


class FlowResult(Flow, frozen=True, kw_only=True):
    memos: tuple[MemoBrief, ...] = ()
    known_facts: tuple[KnownFact, ...] = ()


def trace_flow(asked: Question, name: str, to: str, options: Options) -> FlowResult:
    """The options' room is for the whole answer, memos included."""
    graph, symbol = asked.graph, asked.symbol(name)
    goal = _goal(asked, to) if to.strip() else None
    about = FlowResult(symbol=symbol_row(graph, symbol), steps=())
    about = asked.with_memos(about, [symbol, goal] if goal else [symbol])
    options = options._replace(room=max(options.room - len(encode(about)), _LEAST_ROOM))
    flow = trace_between(graph, symbol, goal, options) if goal else trace(graph, symbol, options)
    result = replace(about, **asdict(flow) | {"notes": (*flow.notes, *about.notes)})
    return asked.with_notes(result, dict.fromkeys(row.file for row in flow.steps))


def _goal(asked: Question, name: str) -> Symbol:
    """The scope picks among names, but a path may leave it."""
    try:
        return asked.symbol(name)
    except SymbolNotFound:
        return Question(asked.workspace, asked.view, "").symbol(name)
