"""Finding definitions and lines."""

from collections.abc import Iterator

from codecairn.analysis.mentions.rows import unsearched_notes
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
from codecairn.base.paging import page
from codecairn.base.results import Result
from codecairn.index.graph import Graph
from codecairn.workspace.code.question import Question


class SearchResult(Result, frozen=True, kw_only=True):
    matches: tuple[MatchRow, ...]
    total: int
    matched_by: MatchedBy = "name"


def search_code(
    asked: Question, query: str, kind: SearchType, limit: int, offset: int
) -> SearchResult:
    only = Filter(asked.scope, kind)
    found = search(asked.graph, asked.root, query, only, offset + limit)
    hits, next_offset = page(found.hits, limit, offset)
    notes = [*_notes(asked.graph, found, only)]
    if found.matched_by == "words":
        notes += cut_notes(asked.graph, is_last_page=bool(hits) and not next_offset)
    result = SearchResult(
        matches=match_rows(asked.graph, hits),
        total=len(found.hits),
        matched_by=found.matched_by if found.hits else "name",
        next_offset=next_offset,
        notes=tuple(notes),
    )
    return asked.with_notes(result, (row.file for row in result.matches))


def _notes(graph: Graph, found: Found, only: Filter) -> Iterator[str]:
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
