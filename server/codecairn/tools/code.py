"""The tools that answer questions about code."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, get_args

from msgspec import Meta
from msgspec.structs import asdict, replace

from codecairn.analysis.impact.report import Direction, Impact, Section, impact_of
from codecairn.analysis.mentions.rows import unsearched_notes
from codecairn.analysis.reading import Reading, read
from codecairn.analysis.rows import trimmed, trimmed_page
from codecairn.analysis.search.query import (
    Filter,
    Found,
    MatchedBy,
    MatchRow,
    SearchType,
    match_rows,
    search,
)
from codecairn.analysis.search.words import cut_notes
from codecairn.base.errors import for_reader
from codecairn.base.paging import Limit, Offset, page
from codecairn.base.results import Result
from codecairn.index.graph import Graph
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.tools import code_diff, code_flow, code_map
from codecairn.tools.spec import Arguments, Tool
from codecairn.workspace.questions import (
    QUESTION_ERRORS,
    SYMBOL_ERRORS,
    Scope,
    SymbolName,
    question,
)
from codecairn.workspace.session import Session

_LIMIT = 10
#: What gives way, in turn and how far, to keep an impact short.
_IMPACT_FLOORS = (
    ("indirect_callers", 2),
    ("unresolved_calls", 1),
    ("overrides", 3),
    ("subclasses", 3),
    ("tests", 3),
    ("references", 1),
    ("routes", 3),
    ("mentions", 4),
    ("indirect_callers", 0),
    ("callees", 6),
    ("callers", 6),
)


class SearchArguments(Arguments, frozen=True, kw_only=True):
    query: Annotated[str, Meta(description="A name, part of one, or plain words", max_length=1000)]
    scope: Scope = ""
    search_type: SearchType = "any"
    limit: Limit = _LIMIT
    offset: Offset = 0


class SearchResult(Result, frozen=True, kw_only=True):
    matches: tuple[MatchRow, ...]
    total: int
    matched_by: MatchedBy = "name"


class ReadArguments(Arguments, frozen=True, kw_only=True):
    symbol_name: SymbolName
    full: Annotated[bool, Meta(description="Source even when long")] = False
    limit: Limit = 30
    offset: Offset = 0


class ImpactArguments(Arguments, frozen=True, kw_only=True):
    symbol_name: SymbolName
    direction: Direction = "backward"
    section: Section | None = None
    limit: Limit = _LIMIT
    offset: Offset = 0


class ReadResult(Reading, frozen=True, kw_only=True):
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


class ImpactResult(Impact, frozen=True, kw_only=True):
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


def _search(session: Session, arguments: SearchArguments) -> SearchResult:
    limit, offset = arguments.limit, arguments.offset
    with question(session, arguments.scope) as asked:
        only = Filter(asked.scope, arguments.search_type)
        found = search(asked.graph, asked.root, arguments.query, only, offset + limit)
        hits, next_offset = page(found.hits, limit, offset)
        cuts: Iterable[str] = ()
        if found.matched_by == "words":
            cuts = cut_notes(
                asked.graph, arguments.query, is_last_page=bool(hits) and not next_offset
            )
        result = SearchResult(
            matches=match_rows(asked.graph, hits),
            total=len(found.hits),
            matched_by=found.matched_by if found.hits else "name",
            next_offset=next_offset,
            notes=(*_search_notes(asked.graph, found, only), *cuts),
        )
        return asked.with_notes(result, (row.file for row in result.matches))


def _search_notes(graph: Graph, found: Found, only: Filter) -> Iterator[str]:
    if not found.hits:
        filters = for_reader("scope and search_type", shell="--scope and --type", editor="filters")
        advice = f" or drop {filters}" if only != Filter() else ""
        yield f"No definition or line of text matches. Try other words{advice}."
    elif found.matched_by == "spelling":
        yield "No name holds the query; these are spelt nearly like it."
    elif found.matched_by == "text" and only.search_type != "text":
        yield "No name matches. Rows with text are matching lines, in the definition named."
    if found.matched_by == "text" or not found.hits:
        yield from unsearched_notes(graph, only.scope)
    if found.capped:
        yield "More match than the total counts. Narrow the query, or give a scope."


def _read(session: Session, arguments: ReadArguments) -> ReadResult:
    with question(session) as asked:
        symbol = asked.symbol(arguments.symbol_name)
        reading = read(
            asked.graph, symbol, full=arguments.full, limit=arguments.limit, offset=arguments.offset
        )
        result = ReadResult(**asdict(reading), memos=())
        return asked.with_notes(asked.with_memos(result, [symbol]), [symbol.file])


def _impact(session: Session, arguments: ImpactArguments) -> ImpactResult:
    direction, section = arguments.direction, arguments.section
    with question(session) as asked:
        symbol = asked.symbol(arguments.symbol_name)
        impact = impact_of(
            asked.graph, symbol, direction, section, arguments.limit, arguments.offset
        )
        whole = ImpactResult(**asdict(impact), memos=())
        paths = [symbol.file, *(row.file for row in whole.callers)]
        whole = asked.with_notes(asked.with_memos(whole, [symbol]), paths)
    paged = section or ("callees" if direction == "forward" else "callers")
    if section or arguments.offset or arguments.limit != _LIMIT:
        result = trimmed_page(whole, _IMPACT_FLOORS, paged)
    else:
        result = trimmed(whole, _IMPACT_FLOORS)
    kept = len(getattr(result, paged))
    is_cut = kept < len(getattr(whole, paged))
    return replace(result, next_offset=arguments.offset + kept) if is_cut else result


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="code_search",
        toolset="code",
        description=(
            "Find definitions by name (whole, partial or misspelt) or by plain words such as "
            "'where is the token checked'. Use before grep. Falls back to text matches in "
            "any file, templates and config too."
        ),
        arguments=SearchArguments,
        result=SearchResult,
        run=_search,
        errors=QUESTION_ERRORS,
        sections=("matches",),
    ),
    Tool(
        name="read_symbol",
        toolset="code",
        description=(
            "Read one definition's current source, with the memos on it. Use instead of reading "
            "its whole file. A long class or file gives an outline."
        ),
        arguments=ReadArguments,
        result=ReadResult,
        run=_read,
        errors=SYMBOL_ERRORS,
        sections=("outline",),
    ),
    Tool(
        name="code_impact",
        toolset="code",
        description=(
            "Use before changing or deleting a definition: its call sites with confidence, "
            "overrides, tests, risk and memos. `mentions` and `unresolved` are other uses of its "
            "name, as in templates and config. `forward` gives what it calls."
        ),
        arguments=ImpactArguments,
        result=ImpactResult,
        run=_impact,
        errors=SYMBOL_ERRORS,
        sections=get_args(Section),
    ),
    *code_flow.TOOLS,
    *code_map.TOOLS,
    *code_diff.TOOLS,
)
