"""Moving a project's memory to and from files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from codecairn.base.status import Progress, no_progress
from codecairn.memory.anchors.trackers import Trackers
from codecairn.memory.importers.intake import Intake
from codecairn.memory.store import exchange
from codecairn.memory.store.provider import StoreProvider, new_records, take_in
from codecairn.memory.store.records import Entry, Record
from codecairn.memory.values import Imported
from codecairn.personas.api import import_libraries
from codecairn.personas.files import PersonaFile


class Transfer:
    def __init__(
        self, stores: StoreProvider, trackers: Trackers, on_change: Callable[[], None]
    ) -> None:
        self._stores = stores
        self._trackers = trackers
        self._on_change = on_change

    def exported(self) -> str:
        return exchange.as_text(exchange.lines_of(self._entries()))

    def export_to(self, path: Path) -> int:
        """Merge the memory into a file. Returns how many lines were added."""
        added = exchange.merge_into(path, self._entries())
        self._stores.note_copy(path.resolve())
        return added

    def import_from(
        self, paths: Sequence[Path], piped: str = "", progress: Progress = no_progress
    ) -> Imported:
        """Files of any kind that `Intake` reads, and text from a pipe, in one transaction."""
        intake = Intake()
        for path in paths:
            intake.read_path(path)
        if piped:
            intake.read_text(piped, "standard input")
        libraries = [PersonaFile(text, name, "imported") for text, name in intake.libraries]

        def work() -> Imported:
            store, location = self._stores.writable(), self._stores.location
            with store.write():
                added = store.add(intake.entries) + take_in(store, intake.legacy, location)
                personas = import_libraries(self._stores, libraries)
            notes = [*intake.notes, *intake.legacy.notes, *self._stores.saved(store)]
            return self._finish(added, personas, notes, progress)

        return self._stores.surviving_damage(work)

    def restore(self, progress: Progress = no_progress) -> Imported:
        """Take in the backup that other clones of the same origin left."""
        return self._finish(self._stores.surviving_damage(self._stores.restore), 0, [], progress)

    def _finish(
        self, added: list[Entry], personas: int, notes: list[str], progress: Progress
    ) -> Imported:
        # Imported anchors are looked for now, so that they are followed from the next edit on.
        store = self._stores.writable()
        with self._trackers.holding(store, progress, bool(store.version().tracks)):
            pass
        self._on_change()
        return _counted(added, personas, [*notes, *self._stores.notices()])

    def _entries(self) -> list[Entry]:
        return self._stores.surviving_damage(
            lambda: store.entries() if (store := self._stores.readable()) else []
        )


def _counted(added: list[Entry], personas: int, notes: list[str]) -> Imported:
    return Imported(
        memos=new_records(added, "memo"),
        revisions=sum(isinstance(entry, Record) and entry.revision > 0 for entry in added),
        facts=new_records(added, "fact"),
        known_facts=new_records(added, "known_fact"),
        personas=personas,
        notes=tuple(notes),
    )
