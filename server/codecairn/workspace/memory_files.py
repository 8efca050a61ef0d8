"""Moving a project's memory to and from files."""

from collections.abc import Sequence
from pathlib import Path

from codecairn.base.memo_rows import Imported
from codecairn.base.status import Progress, no_progress
from codecairn.memory import exchange
from codecairn.memory.importing import Intake
from codecairn.memory.keeper import new_records, take_in
from codecairn.memory.store.records import Entry, Record
from codecairn.personas.files import PersonaFile
from codecairn.workspace.memory import memory_of
from codecairn.workspace.personas import import_personas
from codecairn.workspace.workspace import Workspace


def exported(workspace: Workspace) -> str:
    return exchange.as_text(_lines(workspace).items())


def export_to(workspace: Workspace, path: Path) -> int:
    """Merge the memory into a file. Returns how many lines were added."""
    return exchange.merge_into(path, _lines(workspace))


def import_from(
    workspace: Workspace, paths: Sequence[Path], piped: str = "", progress: Progress = no_progress
) -> Imported:
    """Files of any kind that `Intake` reads, and text from a pipe, in one transaction."""
    intake = Intake()
    for path in paths:
        intake.read_path(path)
    if piped:
        intake.read_text(piped, "standard input")
    libraries = [PersonaFile(text, name, "imported") for text, name in intake.libraries]
    memory = memory_of(workspace)

    def work() -> Imported:
        store = memory.keeper.writable()
        with store.write():
            added = store.add(intake.entries)
            added += take_in(store, intake.legacy, memory.keeper.location)
            personas = import_personas(workspace, store, libraries)
        notes = [*intake.notes, *intake.legacy.notes, *memory.written(store)]
        memory.take_note_of_code(progress)
        return _counted(added, personas, [*notes, *memory.keeper.notices()])

    return memory.keeper.surviving_damage(work)


def restore(workspace: Workspace, progress: Progress = no_progress) -> Imported:
    """Take in the backup that other clones of the same origin left."""
    memory = memory_of(workspace)
    added = memory.keeper.surviving_damage(memory.keeper.restore)
    memory.take_note_of_code(progress)
    workspace.announce("memory")
    return _counted(added, 0, memory.keeper.notices())


def _lines(workspace: Workspace) -> dict[str, str]:
    keeper = memory_of(workspace).keeper

    def work() -> dict[str, str]:
        store = keeper.readable()
        return {key: data.decode() for _, key, data in store.lines()} if store else {}

    return keeper.surviving_damage(work)


def _counted(added: list[Entry], personas: int, notes: list[str]) -> Imported:
    return Imported(
        memos=new_records(added, "memo"),
        revisions=sum(isinstance(entry, Record) and entry.revision > 0 for entry in added),
        facts=new_records(added, "fact"),
        known_facts=new_records(added, "known_fact"),
        personas=personas,
        notes=tuple(notes),
    )
