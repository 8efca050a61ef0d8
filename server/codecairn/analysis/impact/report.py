"""What a change to one definition touches, as rows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

from codecairn.analysis.affected_tests.of_symbol import all_tests, nearest_tests
from codecairn.analysis.affected_tests.reach import TestRow
from codecairn.analysis.entrypoints import EntryRow, entry_rows
from codecairn.analysis.impact.access import access_of
from codecairn.analysis.impact.callees import callees_of
from codecairn.analysis.impact.callers import (
    MOST_INDIRECT,
    Level,
    Reach,
    Split,
    first_sites,
    mentions_beside,
    reach_of,
)
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.analysis.impact.related import related_fields
from codecairn.analysis.mentions.finding import Mentions
from codecairn.analysis.mentions.rows import MentionRow, mention_rows, unsearched_notes
from codecairn.analysis.rows import DefinitionRow, definition_row, lines_at, located, symbol_row
from codecairn.base.errors import argument_name, for_reader
from codecairn.base.results import Confidence, Result, Row, SymbolRow
from codecairn.base.wording import counted
from codecairn.facts.edges import BY_NAME, CONFIDENCE_NAMES, DECLARED, Edge, via_name
from codecairn.facts.symbols import CALLS, IMPORTS, REFERS, VALUE_KINDS, Symbol, is_type
from codecairn.frameworks.kit.entries import unlisted_path_notes
from codecairn.index.graph import Graph

Direction = Literal["backward", "forward", "both"]
Section = Literal[
    "callers",
    "callees",
    "tests",
    "indirect_callers",
    "overrides",
    "subclasses",
    "references",
    "unresolved_calls",
    "mentions",
    "routes",
    "related",
]

#: Rows of each lesser list, unless it is the one being paged.
_GLIMPSE = {
    "tests": 5,
    "indirect_callers": 5,
    "overrides": 5,
    "subclasses": 5,
    "references": 3,
    "unresolved_calls": 3,
    "mentions": 10,
    "routes": 5,
    "related": 5,
}
_BASES = 3
#: Mentions shown when none of them is likely to mean the definition.
_FEW_MENTIONS = 3
_USES = {CALLS: "", REFERS: "reference", IMPORTS: "import"}


class SiteRow(SymbolRow, frozen=True, kw_only=True):
    """`file` and `line` are the site's. `name` is the caller, or among callees what is called."""

    confidence: Confidence
    via: str = via_name(DECLARED)
    use: str = ""  # "read", "write", "reference" or "import", where the site is not a call
    text: str = ""
    defined: str = ""  # a callee's own `file:line`


class StepRow(SymbolRow, frozen=True, kw_only=True):
    """A definition that reaches the symbol in `depth` calls."""

    depth: int


class Impact(Result, frozen=True, kw_only=True):
    symbol: DefinitionRow
    risk: Level
    risk_reasons: tuple[str, ...]
    total_callers: int
    indirect: int
    unresolved: int
    callers: tuple[SiteRow, ...]
    callees: tuple[SiteRow, ...]
    total_callees: int = 0
    indirect_callees: int = 0
    unresolved_callees: int = 0
    indirect_callers: tuple[StepRow, ...] = ()
    bases: tuple[SymbolRow, ...] = ()
    #: Given when not all are shown.
    total_bases: int = 0
    overrides: tuple[SymbolRow, ...] = ()
    total_overrides: int = 0
    subclasses: tuple[SymbolRow, ...] = ()
    total_subclasses: int = 0
    references: tuple[SiteRow, ...] = ()
    total_references: int = 0
    unresolved_calls: tuple[SiteRow, ...] = ()
    mentions: tuple[MentionRow, ...]
    total_mentions: int
    #: For a field: the same field in other layers, languages or spellings.
    related: tuple[SymbolRow, ...] = ()
    total_related: int = 0
    routes: tuple[EntryRow, ...] = ()
    total_routes: int = 0
    tests: tuple[TestRow, ...]
    total_tests: int = 0


class _List(NamedTuple):
    total: int
    #: Makes the rows from one position up to another, and no others.
    rows: Callable[[int, int], Sequence[Row]]


def impact_of(
    graph: Graph,
    symbol: Symbol,
    direction: Direction = "backward",
    section: Section | None = None,
    limit: int = 10,
    offset: int = 0,
) -> Impact:
    """With `section`, that list alone has rows. Memos are left for the caller to add."""
    reach = reach_of(graph, symbol)
    mentions = reach.mentions
    if section == "mentions" and mentions.unread:
        mentions = mentions_beside(graph, reach.callers, thorough=True)
    lists = _backward(graph, reach, mentions)
    notes = [*_notes(graph, reach, mentions)] if direction != "forward" else []
    if section == "tests" or (direction != "forward" and not section and not offset):
        wanted = offset + limit if section else _GLIMPSE["tests"]
        tests = (all_tests if section else nearest_tests)(graph, reach, wanted)
        lists["tests"] = _List(sum(map(len, tests.steps)), lambda a, b: tests.rows[a:b])
        if tests.is_partial and section:
            notes.append("Much of the suite reaches it; the farthest tests are not counted.")
        elif tests.is_partial and not tests.rows:
            notes.append(
                for_reader(
                    'No test is near. section="tests" searches further.',
                    shell="No test is near. --section tests searches further.",
                    editor="No test is near. Farther ones were not looked for.",
                )
            )
        elif tests.is_partial:
            notes.append("Only the nearest tests are counted.")
        elif tests.is_narrowed:
            notes.append("Tests that reach it only by unlikely ways are left out.")
    shown = {*lists} if direction != "forward" else set()
    fields: dict[str, Any] = dict.fromkeys(("callers", "callees", "mentions", "tests"), ())
    if direction != "backward" or section == "callees":
        callees = callees_of(graph, symbol)
        edges = callees.edges
        lists["callees"] = _List(len(edges), lambda a, b: _callee_rows(graph, edges[a:b]))
        shown.add("callees")
        fields |= {"indirect_callees": callees.indirect, "unresolved_callees": callees.unresolved}
    paged = section or ("callees" if direction == "forward" else "callers")
    for name in {paged} if section or offset else shown:
        start = offset if name == paged else 0
        count = limit if name == paged else min(limit, _GLIMPSE.get(name, limit))
        if name == "mentions" and not section:
            count = min(count, max(mentions.likely, _FEW_MENTIONS))
        fields[name] = tuple(lists[name].rows(start, start + count))
    if not section and (steps := fields.get("indirect_callers")):
        told = {(row.file, row.line) for row in fields["tests"]}
        fields["indirect_callers"] = tuple(row for row in steps if (row.file, row.line) not in told)
    for name in get_args(Section):
        if f"total_{name}" not in Impact.__struct_fields__:
            continue
        fields[f"total_{name}"] = lists[name].total if name in lists else 0
    bases = ancestors(graph, symbol)
    return Impact(
        symbol=definition_row(graph, symbol),
        risk=reach.risk.level,
        risk_reasons=reach.risk.reasons,
        indirect=reach.total_indirect,
        unresolved=reach.callers.total_unresolved,
        bases=tuple(symbol_row(graph, base) for base in bases[:_BASES]),
        total_bases=len(bases) if bases[_BASES:] else 0,
        next_offset=offset + limit if offset + limit < lists[paged].total else 0,
        notes=tuple(notes),
        **fields,
    )


def tests_reaching(graph: Graph, reach: Reach) -> list[list[Symbol]]:
    """The tests that an impact counts: a list for each depth, nearest first."""
    return nearest_tests(graph, reach).steps


def site_rows(graph: Graph, edges: Sequence[Edge]) -> list[SiteRow]:
    """Each edge as its caller, at the line of the call."""
    sources = [graph.symbol(edge.source) for edge in edges]
    texts = lines_at(graph, ((s.file, e.line) for s, e in zip(sources, edges, strict=True)))

    def access(edge: Edge, source: Symbol) -> str:
        target = graph.symbol(edge.target)
        is_value = edge.kind == REFERS and target.kind in VALUE_KINDS and edge.site >= 0
        if not is_value:
            return ""
        return access_of(edge, target, graph.files[source.file].lines([edge.line])[edge.line])

    return [
        _site_row(graph, edge, source, text=text, use=access(edge, source))
        for edge, source, text in zip(edges, sources, texts, strict=True)
    ]


def _backward(graph: Graph, reach: Reach, mentions: Mentions) -> dict[str, _List]:
    callers = reach.callers

    def sites(edges: list[Edge]) -> _List:
        return _List(len(edges), lambda a, b: site_rows(graph, first_sites(callers, edges, b)[a:]))

    def heirs(split: Split) -> _List:
        return _List(split.total, lambda a, b: [symbol_row(graph, s) for s in split.first(b)[a:]])

    def references(start: int, end: int) -> list[SiteRow]:
        edges = first_sites(callers, callers.references, end)
        if len(edges) < end:
            edges += sorted(callers.imports, key=lambda e: (graph.symbol(e.source).file, e.line))
        return site_rows(graph, edges[start:end])

    of_type, found = is_type(callers.symbol), mentions.found
    related = related_fields(graph, callers.symbol)
    return {
        "related": _List(len(related), lambda a, b: [symbol_row(graph, s) for s in related[a:b]]),
        "callers": sites(callers.edges),
        "references": _List(len(callers.references) + len(callers.imports), references),
        "mentions": _List(len(found), lambda a, b: mention_rows(found[a:b])),
        "routes": _List(len(reach.entries), lambda a, b: entry_rows(graph, reach.entries[a:b])),
        "indirect_callers": _steps(graph, reach.indirect),
        "overrides": heirs(Split([], []) if of_type else reach.below),
        "subclasses": heirs(reach.below if of_type else Split([], [])),
        "unresolved_calls": _List(
            callers.total_unresolved, lambda a, b: _unresolved_rows(graph, callers.unresolved, a, b)
        ),
    }


def _steps(graph: Graph, steps: Sequence[Split]) -> _List:
    def rows(start: int, end: int) -> list[StepRow]:
        depths = enumerate(steps, 2)
        ordered = islice(
            ((s, depth) for depth, step in depths for s in step.first(end)), start, end
        )
        return [StepRow(**located(graph, symbol), depth=depth) for symbol, depth in ordered]

    return _List(sum(step.total for step in steps), rows)


def _unresolved_rows(
    graph: Graph, unresolved: dict[str, list[int]], start: int, end: int
) -> list[SiteRow]:
    files = sorted((graph.files[path] for path in unresolved), key=lambda f: (f.is_test, f.path))
    every = ((file, number) for file in files for number in unresolved[file.path])
    sites = [(file, file.body.sites[number]) for file, number in islice(every, start, end)]
    texts = lines_at(graph, ((file.path, site.line) for file, site in sites))
    return [
        SiteRow(
            **located(graph, file.symbols[site.owner], site.line),
            confidence="possible",
            via=via_name(BY_NAME),
            text=text,
        )
        for (file, site), text in zip(sites, texts, strict=True)
    ]


def _callee_rows(graph: Graph, edges: Sequence[Edge]) -> list[SiteRow]:
    return [
        _site_row(graph, e, graph.symbol(e.source), target=graph.symbol(e.target)) for e in edges
    ]


def _site_row(
    graph: Graph,
    edge: Edge,
    source: Symbol,
    *,
    text: str = "",
    use: str = "",
    target: Symbol | None = None,
) -> SiteRow:
    place = located(graph, source, edge.line)
    if target is not None:
        place["name"], place["kind"] = target.qualified, target.kind
    return SiteRow(
        **place,
        confidence=CONFIDENCE_NAMES[edge.confidence],
        via=via_name(edge.via),
        use=use or _USES[edge.kind],
        text=text,
        defined=f"{target.file}:{target.line}" if target else "",
    )


def _notes(graph: Graph, reach: Reach, mentions: Mentions) -> Iterator[str]:
    callers = reach.callers
    if reach.capped:
        yield f"Indirect callers, tests and subtypes are counted only until past {MOST_INDIRECT}."
    if mentions.unread:
        files = counted(mentions.unread, "more file")
        counts = for_reader(
            'section="mentions"', shell="--section mentions", editor="A text search"
        )
        yield f"The name is common, and may be in {files}. {counts} counts them all."
    yield from unsearched_notes(graph)
    yield from unlisted_path_notes(reach.entries)
    if callers.edges or callers.references or reach.entries:
        return
    if callers.unresolved:
        calls = counted(callers.total_unresolved, "call")
        yield f"No caller is known, but {calls} of this name stayed unresolved and may reach it."
    elif mentions.likely:
        yield f"No caller is linked, but the name is used: see {argument_name('mentions')}."
    elif not reach.below.total:
        yield "No caller is known. A framework, reflection or another project may still use it."
