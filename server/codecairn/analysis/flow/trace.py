"""A trace, as rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.json import encode
from msgspec.structs import replace

from codecairn.analysis.entrypoints import EntryRow, entry_rows, reaching
from codecairn.analysis.flow import paths, trees
from codecairn.analysis.flow.effects import Effect, EffectKind, effects_in
from codecairn.analysis.flow.links import Links
from codecairn.analysis.flow.starts import parts_of, ways_in
from codecairn.analysis.flow.trees import Node
from codecairn.analysis.flow.weights import Weights
from codecairn.analysis.impact.report import Direction
from codecairn.analysis.roles import in_tests
from codecairn.analysis.rows import gist, lines_at, located, symbol_row
from codecairn.base.errors import for_reader
from codecairn.base.results import Confidence, Result, SymbolRow
from codecairn.base.wording import counted
from codecairn.facts.edges import CONFIDENCE_NAMES, DECLARED, EXACT, POSSIBLE, via_name
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.entries import unlisted_path_notes
from codecairn.index.graph import Graph

Mode = Literal["brief", "standard", "deep"]


class _Extent(NamedTuple):
    depth: int
    callers: int
    effects: int
    paths: int


_EXTENTS = {
    "brief": _Extent(depth=6, callers=4, effects=0, paths=3),
    "standard": _Extent(depth=8, callers=5, effects=8, paths=4),
    "deep": _Extent(depth=14, callers=12, effects=16, paths=6),
}
_ENTRY_POINTS = 3
_DEAD_ENDS = 4
#: Side effects are looked for in this many definitions, shown or folded.
_SEARCHED_FOR_EFFECTS = 300


class FlowRow(SymbolRow, frozen=True, kw_only=True):
    """A definition, linked to the nearest row above it whose `depth` is one less."""

    depth: int
    call_line: int = 0  # in the file of whichever of the two is the caller
    confidence: Confidence = "exact"
    via: str = via_name(DECLARED)
    use: str = ""  # "callback", where the function is passed on rather than called
    folded: int = 0  # links from here to definitions that have no row
    text: str = ""  # on a path, the line of a doubtful call
    doc: str = ""


class EffectRow(SymbolRow, frozen=True, kw_only=True):
    """A call that reaches outside the program, in the definition named."""

    effect: EffectKind
    text: str
    confidence: Confidence = "exact"


class DeadEndRow(SymbolRow, frozen=True, kw_only=True):
    """A call whose target is not known, in the definition named."""

    text: str
    may_call: str = ""


class Flow(Result, frozen=True, kw_only=True):
    symbol: SymbolRow
    entry_points: tuple[EntryRow, ...] = ()
    #: This and `total_side_effects` are given when not all are shown.
    total_entry_points: int = 0
    steps: tuple[FlowRow, ...]
    callers: tuple[FlowRow, ...] = ()
    side_effects: tuple[EffectRow, ...] = ()
    total_side_effects: int = 0
    paths: int = 0
    trail_ends: tuple[DeadEndRow, ...] = ()


class Options(NamedTuple):
    direction: Direction = "both"
    mode: Mode = "brief"
    max_nodes: int = 40
    #: The bytes that the answer may fill.
    room: int = 10_000


def trace(graph: Graph, symbol: Symbol, options: Options) -> Flow:
    """`steps` are its callees, or going backward its callers. Memos are left for the caller."""
    links = Links(graph, tests=in_tests(graph, symbol))
    weights, extent = Weights(links, symbol), _EXTENTS[options.mode]
    parts = parts_of(links, symbol)
    starts = ways_in(links, weights, parts)
    upward = [symbol] if symbol.index else starts
    flow = Flow(symbol=symbol_row(graph, symbol), steps=())
    subjects = [] if options.direction == "forward" else list(dict.fromkeys([symbol, *parts]))
    entries, cuts = reaching(graph, subjects, kinds=None)
    own = [entry for entry in entries if entry.handler is symbol]
    flow = replace(
        flow,
        entry_points=entry_rows(graph, (own or entries)[:_ENTRY_POINTS]),
        total_entry_points=_if_cut(len(own or entries), _ENTRY_POINTS),
        notes=unlisted_path_notes(own) if own else cuts,
    )
    if options.direction == "backward":
        nodes = trees.grow(upward, trees.callers(links), options.max_nodes, extent.depth)
    else:
        room = min(extent.callers, options.max_nodes // 4) if options.direction == "both" else 0
        above = trees.grow(upward[:1], trees.callers(links), room + 1, extent.depth)
        flow = replace(flow, callers=_rows(graph, above)[1:])
        rank = trees.callees(links, weights, everything=options.mode == "deep")
        nodes = trees.grow(starts, rank, options.max_nodes - len(flow.callers), extent.depth)
    flow = _with_effects(links, flow, nodes, extent, beyond=options.direction != "backward")

    def cut_to(count: int) -> Flow:
        kept = nodes[:count]
        notes = flow.notes + tuple(
            _notes(
                kept,
                options,
                is_cut=count < len(nodes) or len(nodes) + len(flow.callers) >= options.max_nodes,
            )
        )
        return replace(flow, steps=_rows(graph, kept, docs=options.mode == "deep"), notes=notes)

    return _largest(cut_to, len(nodes), options.room)


def trace_between(graph: Graph, symbol: Symbol, goal: Symbol, options: Options) -> Flow:
    """The paths from one to the other. A class or a file stands for each of its functions."""
    links = Links(graph, tests=in_tests(graph, symbol) or in_tests(graph, goal))
    extent, goals = _EXTENTS[options.mode], list(dict.fromkeys([goal, *parts_of(links, goal)]))
    starts = parts_of(links, symbol)
    flow = Flow(symbol=symbol_row(graph, symbol), steps=())
    first = paths.search(links, starts, set(goals))
    if first.path:
        found = paths.other_paths(links, first, set(goals), extent.paths)
    else:
        ends = paths.dead_ends(links, first, goals, _DEAD_ENDS)
        found = [paths.path_to(first.reached, s) for s in [e.symbol for e in ends] or starts[:1]]
        notes = tuple(_no_path(links, first, symbol, goal, ends))
        flow = replace(flow, trail_ends=_dead_end_rows(graph, ends), notes=notes)
    flow = _with_effects(links, flow, paths.merged(found), extent, beyond=False)
    known = len(found)
    while found[1:] and len(paths.merged(found)) > options.max_nodes:
        found.pop()

    def cut_to(count: int) -> Flow:
        steps = _rows(graph, paths.merged(found[:count]), texts=True)
        notes = flow.notes
        if first.path and count < known:
            notes += (f"{count} of the {known} paths that were found fit in the answer.",)
        return replace(flow, steps=steps, paths=count if first.path else 0, notes=notes)

    return _largest(cut_to, len(found), options.room)


def _largest(make: Callable[[int], Flow], most: int, room: int) -> Flow:
    while len(encode(flow := make(most))) > room and most > 1:
        most -= 1
    return flow


def _rows(
    graph: Graph, nodes: Sequence[Node], *, docs: bool = False, texts: bool = False
) -> tuple[FlowRow, ...]:
    shown = {node.symbol for node in nodes}
    rows = []
    for node in trees.reading_order(nodes):
        link, text = node.link, ""
        if texts and node.parent and link.line and link.confidence != EXACT:
            [text] = lines_at(graph, [(node.parent.symbol.file, link.line)])
        row = FlowRow(
            **located(graph, node.symbol),
            depth=node.depth,
            call_line=link.line,
            confidence=CONFIDENCE_NAMES[link.confidence],
            via=via_name(link.via),
            use="callback" if link.passed else "",
            folded=sum(symbol not in shown for symbol in node.onward),
            text=text,
            doc=gist(node.symbol.doc, 70) if docs and node.depth < 3 else "",
        )
        rows.append(row)
    return tuple(rows)


def _with_effects(
    links: Links, flow: Flow, nodes: Sequence[Node], extent: _Extent, *, beyond: bool
) -> Flow:
    """With `beyond`, what was folded away is searched too. Each kind gets a row before any two."""
    if not extent.effects:
        return flow
    symbols = list(dict.fromkeys(node.symbol for node in trees.reading_order(nodes)))
    for symbol in symbols if beyond else ():
        if len(symbols) >= _SEARCHED_FOR_EFFECTS:
            note = f"Side effects were looked for in the nearest {len(symbols):,} definitions."
            flow = replace(flow, notes=(*flow.notes, note))
            break
        sure = (link.symbol for link in links.onward(symbol) if link.confidence != POSSIBLE)
        symbols += [callee for callee in sure if callee not in symbols]
    effects = [effect for symbol in symbols for effect in effects_in(links, symbol)]
    firsts = {effect.kind: effect for effect in reversed(effects)}.values()
    kept = set(list(dict.fromkeys([*firsts, *effects]))[: extent.effects])
    rows = _effect_rows(links.graph, [effect for effect in effects if effect in kept])
    return replace(
        flow, side_effects=rows, total_side_effects=_if_cut(len(set(effects)), len(kept))
    )


def _if_cut(total: int, shown: int) -> int:
    return total if total > shown else 0


def _effect_rows(graph: Graph, effects: Sequence[Effect]) -> tuple[EffectRow, ...]:
    texts = lines_at(graph, ((effect.symbol.file, effect.line) for effect in effects), 70)
    return tuple(
        EffectRow(
            **located(graph, effect.symbol, effect.line),
            effect=effect.kind,
            text=text,
            confidence="likely" if effect.guessed else "exact",
        )
        for effect, text in zip(effects, texts, strict=True)
    )


def _dead_end_rows(graph: Graph, ends: Sequence[paths.DeadEnd]) -> tuple[DeadEndRow, ...]:
    texts = lines_at(graph, ((end.symbol.file, end.site.line) for end in ends))
    return tuple(
        DeadEndRow(
            **located(graph, end.symbol, end.site.line),
            text=text,
            may_call=end.may_be.qualified if end.may_be else "",
        )
        for end, text in zip(ends, texts, strict=True)
    )


def _notes(nodes: Sequence[Node], options: Options, *, is_cut: bool) -> Iterator[str]:
    if len(nodes) == 1 and not nodes[0].onward:
        if options.direction == "backward":
            yield "Nothing in the project is known to call it, tests apart."
        else:
            yield "It calls nothing that is known to be in the project."
    elif is_cut:
        yield for_reader(
            "`folded` counts links not shown. Trace that step, or use mode deep, for more.",
            shell="Some links are not shown. Trace that step, or add --mode deep, for more.",
            editor="",
        )


def _no_path(
    links: Links, failed: paths.Search, symbol: Symbol, goal: Symbol, ends: Sequence[paths.DeadEnd]
) -> Iterator[str]:
    reached = counted(len(failed.reached), "definition")
    extent = "the nearest" if len(failed.reached) >= paths.MOST_REACHED else "the"
    yield f"No path to {goal.qualified} was found among {extent} {reached} within reach."
    back = paths.search(links, parts_of(links, goal), set(parts_of(links, symbol)), most=1000)
    if back.path:
        yield f"There is one the other way, of {counted(len(back.path) - 1, 'call')}."
        return
    if uncalled := paths.uncalled(links, parts_of(links, goal))[:_ENTRY_POINTS]:
        listed = ", ".join(symbol.qualified for symbol in uncalled)
        if uncalled == [goal]:
            yield f"Nothing in the project is known to call {listed}."
        else:
            yield f"Going up from {goal.qualified}, the known callers end at {listed}."
    if ends:
        ends_are = for_reader("`trail_ends` are", shell="There are", editor="There are")
        yield f"{ends_are} calls whose targets are not known; the flow may go on from one."
