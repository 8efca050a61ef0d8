"""The source and the impact of one definition."""

from msgspec.structs import asdict

from codecairn.analysis.impact.library import library_impact
from codecairn.analysis.impact.report import Direction, Impact, Section, impact_of
from codecairn.analysis.reading import Reading, read
from codecairn.base.errors import SymbolNotFound
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.workspace.code.question import Question


class ReadResult(Reading, frozen=True, kw_only=True):
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


class ImpactResult(Impact, frozen=True, kw_only=True):
    memos: tuple[MemoBrief, ...]
    known_facts: tuple[KnownFact, ...] = ()


def read_source(asked: Question, name: str, full: bool, limit: int, offset: int) -> ReadResult:
    symbol = asked.symbol(name)
    reading = read(asked.graph, symbol, full=full, limit=limit, offset=offset)
    result = ReadResult(**asdict(reading), memos=())
    return asked.with_notes(asked.with_memos(result, [symbol]), [symbol.file])


def find_impact(
    asked: Question,
    name: str,
    direction: Direction,
    section: Section | None,
    limit: int,
    offset: int,
) -> ImpactResult:
    try:
        symbol = asked.symbol(name)
    except SymbolNotFound:
        if (uses := library_impact(asked.graph, name, section, limit, offset)) is None:
            raise
        result = ImpactResult(**asdict(uses), memos=())
        return asked.with_notes(result, [row.file for row in result.callers])
    impact = impact_of(asked.graph, symbol, direction, section, limit, offset)
    result = asked.with_memos(ImpactResult(**asdict(impact), memos=()), [symbol])
    return asked.with_notes(result, [symbol.file, *(row.file for row in result.callers)])
