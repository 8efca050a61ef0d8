"""The tools that answer questions about code."""

from typing import Annotated, Any, get_args

from msgspec import Meta
from msgspec.structs import asdict

from codecairn.analysis.impact.report import Direction, Section
from codecairn.analysis.search.query import (
    SearchType,
)
from codecairn.base.paging import Limit, Offset
from codecairn.tools import (
    code_context,
    code_diff,
    code_flow,
    code_history,
    code_map,
    code_rename,
    code_unused,
)
from codecairn.tools.code_arguments import QUESTION_ERRORS, SYMBOL_ERRORS, Scope, SymbolName
from codecairn.tools.spec import Arguments, Tool
from codecairn.tools.trimming import shortened_page
from codecairn.workspace.code.definition import ImpactResult, ReadResult
from codecairn.workspace.code.search import SearchResult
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
    ("related", 3),
    ("mentions", 4),
    ("indirect_callers", 0),
    ("callees", 6),
    ("callers", 6),
)


class SearchArguments(Arguments, frozen=True, kw_only=True):
    query: Annotated[str, Meta(description="A name or plain words", max_length=1000)]
    scope: Scope = ""
    search_type: SearchType = "any"
    limit: Limit = _LIMIT
    offset: Offset = 0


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


def _search(session: Session, arguments: SearchArguments) -> SearchResult:
    return session.code.search(**asdict(arguments))


def _read(session: Session, arguments: ReadArguments) -> ReadResult:
    return session.code.read(**asdict(arguments))


def _impact(session: Session, arguments: ImpactArguments) -> ImpactResult:
    direction, section = arguments.direction, arguments.section
    whole = session.code.impact(**asdict(arguments))
    paged = section or ("callees" if direction == "forward" else "callers")
    is_asked_for = bool(section or arguments.offset or arguments.limit != _LIMIT)
    return shortened_page(whole, _IMPACT_FLOORS, paged, arguments.offset, is_asked_for=is_asked_for)


TOOLS: tuple[Tool[Any, Any], ...] = (
    *code_context.TOOLS,
    Tool(
        name="code_search",
        toolset="code",
        description=(
            "Find definitions by name (whole, partial or misspelt) or by plain words. "
            "Use before grep. Falls back to text matches in any file."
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
            "Read one definition's source, with its memos. Use instead of reading "
            "its file. A long class or file gives an outline."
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
            "name, as in templates and config. `forward` gives callees."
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
    *code_history.TOOLS,
    *code_rename.TOOLS,
    *code_unused.TOOLS,
)
