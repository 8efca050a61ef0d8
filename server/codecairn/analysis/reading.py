"""The source of one definition, or an outline of what is too long to show."""

from collections.abc import Sequence

from msgspec.json import encode
from msgspec.structs import replace

from codecairn.analysis.rows import DefinitionRow, definition_row
from codecairn.base.errors import for_reader
from codecairn.base.paging import page
from codecairn.base.results import Result, Row
from codecairn.base.wording import one_line, shortened
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, LOCAL, VALUE_KINDS, Symbol, is_type
from codecairn.index.graph import Graph

#: In bytes of JSON. A class or file over the first is outlined; source over the second is paged.
_OUTLINED = 5000
_PAGE = 7000
_OPENING = 800


class OutlineRow(Row, frozen=True, kw_only=True):
    """`file` is given only for a member that is written in another file."""

    name: str
    kind: str
    line: int
    file: str = ""
    signature: str = ""


class Reading(Result, frozen=True, kw_only=True):
    symbol: DefinitionRow
    #: The line that `source` starts on. It is before the name's where there are decorators.
    start_line: int
    source: str
    outline: tuple[OutlineRow, ...] = ()
    total_outline: int = 0


def read(
    graph: Graph, symbol: Symbol, *, full: bool = False, limit: int = 30, offset: int = 0
) -> Reading:
    """`offset` counts an outline's rows, else lines. Memos are left for the caller to add."""
    lines = graph.files[symbol.file].text.removesuffix("\n").split("\n")
    lines = lines[symbol.start_line - 1 : symbol.end_line]
    members = [] if full else _members(graph, symbol)
    is_long = len(encode("\n".join(lines))) > _OUTLINED
    if is_long and members:
        inner = [m.start_line for m in members if m.file == symbol.file and m.line > symbol.line]
        opening = lines[: max(1, min(inner, default=0) - symbol.start_line)]
        reading = _source(graph, symbol, _fitting(opening, _OPENING), 0)
        whole = for_reader("pass full=true", shell="add --full", editor="open its file")
        note = f"Its {len(lines):,} lines are outlined. Read one member, or {whole} for all."
        return _outlined(replace(reading, notes=(note,)), members, limit, offset)
    # Go's and Rust's methods are written outside their type.
    elsewhere = [m for m in members if not _is_inside(m, symbol)]
    if elsewhere:
        return _outlined(_source(graph, symbol, lines, 0), elsewhere, limit, offset)
    shown = _fitting(lines[offset:], _PAGE)
    reading = _source(graph, symbol, shown, offset)
    end = offset + len(shown)
    if end < len(lines):
        more = for_reader(f"; pass offset={end} for more", shell="", editor="")
        note = f"These are {len(shown):,} of its {len(lines):,} lines{more}."
        return replace(reading, next_offset=end, notes=(note,))
    if shown != lines[offset:]:
        return replace(reading, notes=("The line is too long to show whole, and ends in …",))
    return reading


def _source(graph: Graph, symbol: Symbol, lines: Sequence[str], offset: int) -> Reading:
    source = "\n".join(lines)
    # A doc that is written above a definition is not among its lines.
    is_shown = offset or symbol.doc[:30].partition("\n")[0] in one_line(source)
    row = replace(definition_row(graph, symbol), signature="", doc="" if is_shown else symbol.doc)
    return Reading(symbol=row, start_line=symbol.start_line + offset, source=source)


def _outlined(reading: Reading, members: Sequence[Symbol], limit: int, offset: int) -> Reading:
    shown, next_offset = page(members, limit, offset)
    rows = tuple(
        OutlineRow(
            name=member.qualified,
            kind=member.kind,
            line=member.line,
            file="" if member.file == reading.symbol.file else member.file,
            signature=shortened(member.signature, 100),
        )
        for member in shown
    )
    return replace(reading, outline=rows, total_outline=len(members), next_offset=next_offset)


def _members(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """Functions and types come before values, so that they fill the first page."""
    if symbol.kind in CALLABLE_KINDS or symbol.kind in VALUE_KINDS:
        return []
    if is_type(symbol):
        members = list(dict.fromkeys([*graph.children(symbol), *graph.members(symbol)]))
    else:
        symbols = graph.files[symbol.file].symbols
        members = [
            s
            for s in symbols
            if not s.flags & (HIDDEN | LOCAL)
            and s is not symbol
            and _is_inside(s, symbol)
            and not is_type(symbols[s.parent])
        ]
    values = VALUE_KINDS - {"property"}
    return sorted(members, key=lambda m: (m.kind in values, m.file != symbol.file, m.file, m.line))


def _is_inside(member: Symbol, symbol: Symbol) -> bool:
    return member.file == symbol.file and symbol.spans(member.line)


def _fitting(lines: Sequence[str], room: int) -> list[str]:
    """The first lines that fit, and always some of the very first."""
    for count, line in enumerate(lines):
        room -= len(encode(line))
        if room < 0:
            return list(lines[:count]) or [shortened(line, (room + len(encode(line))) // 3)]
    return list(lines)
