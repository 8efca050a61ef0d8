"""What is in a project."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec.structs import replace

from codecairn.analysis.entrypoints import EntryRow, entry_rows
from codecairn.analysis.map.entries import main_entries
from codecairn.analysis.map.folders import FolderRow, folder_rows
from codecairn.analysis.map.packages import MAIN_PACKAGES, Layout, PackageRow
from codecairn.analysis.rows import DefinitionRow, located
from codecairn.base.errors import for_reader
from codecairn.base.paging import page
from codecairn.base.results import Result
from codecairn.base.wording import shortened
from codecairn.facts.symbols import HIDDEN
from codecairn.files.paths import is_within
from codecairn.frameworks.kit.entries import unlisted_path_notes
from codecairn.workspace.code.question import Question
from codecairn.workspace.survey import TechStack, tech_stack
from codecairn.workspace.workspace import Workspace

Section = Literal["symbols", "packages", "entry_points", "folders"]

_FOLDERS = 40
_SYMBOLS = 12
_ENTRY_POINTS = 8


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


def map_folders(workspace: Workspace, scope: str, limit: int | None, offset: int) -> ProjectMap:
    sizes = {path: stamp.size for path, stamp in workspace.index.listing().items()}
    rows = folder_rows(sizes, scope, workspace.index.settings.extensions)
    shown, next_offset = page(rows, limit or _FOLDERS, offset)
    return ProjectMap(
        level="structure",
        scope=scope,
        total_files=rows[0].files if rows else 0,
        folders=tuple(shown),
        total_folders=len(rows),
        next_offset=next_offset,
    )


def map_symbols(
    asked: Question, section: Section | None, limit: int | None, offset: int
) -> ProjectMap:
    index, paged = asked.workspace.index, section or "symbols"
    is_whole = not section and not offset

    def window(name: str, rows: Sequence[Any], count: int) -> tuple[Any, ...]:
        return tuple(rows[offset : offset + (limit or count)]) if is_whole or name == paged else ()

    graph, scope = asked.graph, asked.scope
    layout = Layout(graph, asked.root, scope)
    central, entries = layout.central(), main_entries(graph, scope)
    folders = for_reader("level=structure", shell="--level structure", editor="another folder")
    notes = () if layout.files else (f"No source is indexed here. Try {folders}.",)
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
        notes=(*notes, *unlisted_path_notes(entries)),
    )
    result = asked.with_notes(result, ())
    if is_whole:
        paths = [path for path in index.listing() if is_within(path, scope)]
        stack = tech_stack(asked.root, paths, index.settings.extensions, shown=3)
        result = replace(result, stack=stack)
    total = len(central) if paged == "symbols" else getattr(result, f"total_{paged}")
    end = offset + len(getattr(result, paged))
    return replace(result, next_offset=end if end < total else 0)
