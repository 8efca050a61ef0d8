"""`project_map`."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from codecairn.analysis.entrypoints import EntryRow, entry_rows
from codecairn.analysis.map.entries import main_entries
from codecairn.analysis.map.folders import FolderRow, folder_rows
from codecairn.analysis.map.packages import MAIN_PACKAGES, Layout, PackageRow
from codecairn.analysis.rows import DefinitionRow, located, trimmed, trimmed_page
from codecairn.base.paging import Offset
from codecairn.base.results import Result
from codecairn.base.wording import shortened
from codecairn.facts.symbols import HIDDEN
from codecairn.files.paths import is_within
from codecairn.tools.spec import Arguments, Tool
from codecairn.workspace.questions import QUESTION_ERRORS, Scope, checked_scope, question
from codecairn.workspace.session import Session
from codecairn.workspace.survey import TechStack, tech_stack

Section = Literal["symbols", "packages", "entry_points", "folders"]

_FOLDERS = 40
_SYMBOLS = 12
_ENTRY_POINTS = 8
#: What gives way, in turn and how far, to keep a map short.
_FLOORS = (
    ("symbols", 9),
    ("entry_points", 5),
    ("packages", 10),
    ("symbols", 6),
    ("entry_points", 3),
    ("packages", 5),
    ("symbols", 3),
    ("folders", 10),
)


class MapArguments(Arguments, frozen=True, kw_only=True):
    level: Literal["symbols", "structure"] = "symbols"
    scope: Scope = ""
    section: Section | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] | None = None
    offset: Offset = 0


class ProjectMap(Result, frozen=True, kw_only=True):
    level: Literal["symbols", "structure"]
    scope: str = ""
    #: Indexed files, or in a `structure` map files of every type.
    total_files: int
    stack: TechStack | None = None
    entry_points: tuple[EntryRow, ...] = ()
    total_entry_points: int = 0
    packages: tuple[PackageRow, ...] = ()
    total_packages: int = 0
    symbols: tuple[DefinitionRow, ...] = ()
    total_symbols: int = 0
    folders: tuple[FolderRow, ...] = ()
    total_folders: int = 0


def _map(session: Session, arguments: MapArguments) -> ProjectMap:
    is_structure = arguments.level == "structure" or arguments.section == "folders"
    return (_structure if is_structure else _symbols)(session, arguments)


def _structure(session: Session, arguments: MapArguments) -> ProjectMap:
    workspace = session.workspace()
    scope = checked_scope(workspace, arguments.scope)
    sizes = {path: stamp.size for path, stamp in workspace.index.listing().items()}
    rows = folder_rows(sizes, scope, workspace.index.settings.extensions)
    result = ProjectMap(
        level="structure",
        scope=scope,
        total_files=rows[0].files if rows else 0,
        folders=_window(rows, arguments, _FOLDERS, arguments.offset),
        total_folders=len(rows),
    )
    return _finished(result, arguments, "folders", len(rows))


def _symbols(session: Session, arguments: MapArguments) -> ProjectMap:
    index, paged = session.workspace().index, arguments.section or "symbols"
    is_whole = not arguments.section and not arguments.offset

    def window(name: str, rows: Sequence[Any], count: int) -> tuple[Any, ...]:
        return (
            _window(rows, arguments, count, arguments.offset) if is_whole or name == paged else ()
        )

    with question(session, arguments.scope) as asked:
        graph, scope = asked.graph, asked.scope
        layout = Layout(graph, asked.root, scope)
        central, entries = layout.central(), main_entries(graph, scope)
        result = ProjectMap(
            level="symbols",
            scope=scope,
            total_files=len(layout.files),
            entry_points=entry_rows(graph, window("entry_points", entries, _ENTRY_POINTS)),
            total_entry_points=len(entries),
            packages=tuple(map(layout.row, window("packages", layout.packages, MAIN_PACKAGES))),
            total_packages=len(layout.packages),
            symbols=tuple(
                DefinitionRow(**located(graph, symbol), signature=shortened(symbol.signature, 100))
                for symbol in window("symbols", central, _SYMBOLS)
            ),
            total_symbols=sum(not s.flags & HIDDEN for f in layout.files for s in f.symbols),
            notes=() if layout.files else ("No source is indexed here. Try level=structure.",),
        )
        result = asked.with_notes(result, ())
    if is_whole:
        paths = [path for path in index.listing() if is_within(path, scope)]
        stack = tech_stack(asked.root, paths, index.settings.extensions, shown=3)
        result = replace(result, stack=stack)
    totals = {
        "symbols": len(central),
        "packages": len(layout.packages),
        "entry_points": len(entries),
    }
    return _finished(result, arguments, paged, totals[paged])


def _window(
    rows: Sequence[Any], arguments: MapArguments, count: int, start: int
) -> tuple[Any, ...]:
    return tuple(rows[start : start + (arguments.limit or count)])


def _finished(result: ProjectMap, arguments: MapArguments, paged: str, total: int) -> ProjectMap:
    if arguments.limit is None:
        result = trimmed(result, _FLOORS)
    else:
        result = trimmed_page(result, _FLOORS, paged)
    end = arguments.offset + len(getattr(result, paged))
    return replace(result, next_offset=end if end < total else 0)


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="project_map",
        toolset="code",
        description=(
            "Use first in unfamiliar code. `symbols`: stack, entry points, main packages and "
            "central definitions. `structure`: folders with size, language and role, without "
            "waiting for the index. Give `scope` to go deeper."
        ),
        arguments=MapArguments,
        result=ProjectMap,
        run=_map,
        errors=QUESTION_ERRORS,
        sections=get_args(Section),
    ),
)
