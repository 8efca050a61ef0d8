"""Planning a rename, and making it on disk."""

import os
import stat
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from codecairn.analysis.mentions.rows import MentionRow, mention_rows
from codecairn.analysis.naming import candidates
from codecairn.analysis.navigation.spans import Lines
from codecairn.analysis.rename.edits import Edit, by_file, edited
from codecairn.analysis.rename.family import family_of
from codecairn.analysis.rename.plan import Plan, plan_rename
from codecairn.analysis.rename.trial import Bench
from codecairn.analysis.rows import excerpt, symbol_row
from codecairn.base.errors import (
    AmbiguousSymbol,
    FileChanged,
    IndexBuilding,
    NotFound,
    RenameRefused,
)
from codecairn.base.paging import page
from codecairn.base.results import Confidence, Result, Row, SymbolRow
from codecairn.base.wording import counted
from codecairn.facts.edges import CONFIDENCE_NAMES, EXACT, via_name
from codecairn.facts.files import File
from codecairn.facts.symbols import Symbol
from codecairn.files.journal import Change, write_together
from codecairn.files.paths import read_bytes, real_path
from codecairn.files.text import MAX_DOCUMENT_BYTES, parse_document, source_text
from codecairn.index.workers.worker import request_for
from codecairn.workspace.code.question import Question

Section = Literal["edits", "mentions"]

_SHOWN = 90


class EditRow(Row, frozen=True, kw_only=True):
    """A line that changes. One that rests on an inference says so, and shows its old text."""

    file: str
    line: int
    confidence: Confidence = "exact"
    via: str = ""
    text: str = ""


class Renaming(Result, frozen=True, kw_only=True):
    symbol: SymbolRow
    applied: bool
    #: Overrides, overloads and other definitions that take the new name with it.
    renamed_with: tuple[SymbolRow, ...] = ()
    edits: tuple[EditRow, ...]
    total_edits: int
    total_files: int
    mentions: tuple[MentionRow, ...]
    total_mentions: int


def plan_for(asked: Question, symbol: Symbol | str, new_name: str) -> Plan:
    if not asked.view.complete:
        raise IndexBuilding(
            "The index is unfinished, so a rename could miss uses", "Ask again in a moment."
        )
    index = asked.workspace.index
    found = _named(asked, symbol) if isinstance(symbol, str) else symbol
    plan = plan_rename(asked.graph, Bench(index.parse_all, index.supposing), found, new_name)
    for path in plan.moves.values():
        if os.path.lexists(asked.root / path):
            raise RenameRefused(
                f"Its file would have to become {path}, which exists", "Choose another name."
            )
    return plan


def describe(
    asked: Question, plan: Plan, section: Section | None, limit: int, offset: int
) -> Renaming:
    graph, (symbol, *others) = asked.graph, plan.family.symbols
    # Those that need a look come first.
    lines = sorted(plan.edits, key=lambda edit: edit.edge is None or edit.edge.confidence == EXACT)
    firsts = {edit[:2]: edit for edit in reversed(lines)}
    lines = [edit for edit in lines if firsts[edit[:2]] is edit]
    is_mentions = section == "mentions"
    edits, more_edits = page(lines, limit, 0 if is_mentions else offset)
    mentions, more_mentions = page(plan.mentions, limit, offset if is_mentions else 0)
    text = Lines(graph)
    result = Renaming(
        symbol=symbol_row(graph, symbol),
        applied=False,
        renamed_with=() if section else tuple(symbol_row(graph, s) for s in others[:limit]),
        edits=() if is_mentions else tuple(_row(text, edit) for edit in edits),
        total_edits=len(lines),
        total_files=len({edit.path for edit in lines}),
        mentions=() if section == "edits" else tuple(mention_rows(mentions)),
        total_mentions=len(plan.mentions),
        next_offset=more_mentions if is_mentions else more_edits,
        notes=tuple(plan.notes),
    )
    return asked.with_notes(result, (edit.path for edit in lines))


def write_plan(asked: Question, plan: Plan) -> dict[Symbol, set[str]]:
    """Change every file or none. Gives the memos' anchors, for `carry_memos`."""
    edits = by_file(plan.edits)
    for path in asked.workspace.index.unsaved_paths():
        # The saved file may have a use that the editor's text, and so the plan, has not.
        if path in edits or plan.family.name in source_text(_saved(asked, path) or b""):
            raise FileChanged(
                f"{path} has unsaved edits in an editor",
                "Nothing was written. Save or revert that file, and ask again.",
            )
    changes = [change for path in edits for change in _changes(asked, plan, edits[path])]
    symbols = (s for path in edits for s in asked.graph.files[path].symbols)
    anchors = asked.workspace.memory.anchors_on(asked.view, symbols)
    write_together(asked.root, changes)
    asked.workspace.index.touch(change.path for change in changes)
    return anchors


def as_applied(result: Renaming) -> Renaming:
    """There is no plan left to page."""
    notes = result.notes
    if rest := result.total_mentions - len(result.mentions):
        notes += (f"Search the text for the old name to see {counted(rest, 'more mention')}.",)
    return replace(result, applied=True, next_offset=0, notes=notes)


def carry_memos(asked: Question, plan: Plan, anchors: dict[Symbol, set[str]]) -> None:
    """Each definition is on the line where it was, under its own name or the new one."""
    carried = {}
    for old, keys in anchors.items():
        file = asked.graph.files.get(plan.moves.get(old.file, old.file))
        names = (old.name, old.name.replace(plan.family.name, plan.name))
        for symbol in file.symbols if file else ():
            is_same = (symbol.line, symbol.kind) == (old.line, old.kind) and symbol.name in names
            if is_same and symbol.id != old.id and asked.graph.find(old.id) is None:
                carried[symbol] = keys
    asked.workspace.memory.carry(asked.view, carried)


def is_text_of(file: File, text: str) -> bool:
    """Whether a file was indexed from this text. The index holds no secrets, and so may differ."""
    source = request_for(file.path, file.language, text.removeprefix("\ufeff")).source
    return source.decode().removesuffix("\n") == file.text.removesuffix("\n")


def _named(asked: Question, name: str) -> Symbol:
    """A name is not ambiguous if all that it names would be renamed together anyway."""
    try:
        return asked.symbol(name)
    except AmbiguousSymbol:
        found = sorted(candidates(asked.graph, asked.root, name), key=lambda s: (s.file, s.index))
        if found and set(found) <= set(family_of(asked.graph, found[0]).symbols):
            return found[0]
        raise


def _changes(asked: Question, plan: Plan, edits: list[Edit]) -> Iterator[Change]:
    path = edits[0].path
    file, data = asked.graph.files[path], _saved(asked, path)
    document = parse_document(data or b"")
    if data is None or not is_text_of(file, document.text):
        raise FileChanged(
            f"{path} has changed since it was read", "Nothing was written. Ask again."
        )
    lines = document.text.encode().split(b"\n")
    for edit in edits:
        if not lines[edit.line - 1].startswith(edit.old.encode(), edit.column):
            raise RenameRefused(
                f"{path}:{edit.line} is indexed without its secrets, and cannot be edited safely",
                "Change that line by hand first.",
            )
    text = edited(document.text, edits)
    if (written := document.respelt(text)) is None:
        raise RenameRefused(
            f"{path} is saved as {document.encoding}, which cannot hold the edited lines",
            "Choose another name, or save that file as UTF-8.",
        )
    if path not in plan.moves:
        yield Change(path, data, written)
        return
    mode = stat.S_IMODE(real_path(asked.root, path).stat().st_mode)
    yield from (Change(plan.moves[path], None, written, mode), Change(path, data, None, mode))


def _saved(asked: Question, path: str) -> bytes | None:
    try:
        return read_bytes(asked.root, path, MAX_DOCUMENT_BYTES)
    except NotFound:
        return None


def _row(lines: Lines, edit: Edit) -> EditRow:
    if edit.edge is None or edit.edge.confidence == EXACT:
        return EditRow(file=edit.path, line=edit.line)
    return EditRow(
        file=edit.path,
        line=edit.line,
        confidence=CONFIDENCE_NAMES[edit.edge.confidence],
        via=via_name(edit.edge.via),
        text=excerpt(lines.text(edit.path, edit.line), edit.column, len(edit.old), _SHOWN),
    )
