"""Taking in files by path: our exports, and whatever MPM-Coding left."""

from pathlib import Path

from codecairn.base.errors import InvalidFile, NotFound
from codecairn.files.text import read_document
from codecairn.memory.importers import mpm
from codecairn.memory.known_facts import table as known_facts
from codecairn.memory.store import exchange
from codecairn.memory.store.records import Entry
from codecairn.personas.roster import LIBRARY_FILE, PROJECT_FILE

_SQLITE = b"SQLite format 3\0"
_DATABASE_NAME = "mcp_memory.db"
_LINES_SAMPLED = 50


class Intake:
    """Everything is read before anything is stored, so a bad file changes nothing."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.legacy = mpm.Legacy()
        self.libraries: list[tuple[str, object]] = []  # the text and name of each persona file
        self.notes: list[str] = []

    def read_path(self, path: Path) -> None:
        """A file of any kind that can be imported, or a folder that MPM-Coding used."""
        if (path / _DATABASE_NAME).is_file():
            self.legacy.read_database(path / _DATABASE_NAME)
        elif path.is_dir():
            self._read_folder(path)
        elif _is_database(path):
            self.legacy.read_database(path)
        elif document := read_document(path, exchange.MAX_FILE_BYTES):
            self.read_text(document.text, path)
        else:
            raise NotFound(f"{path} does not exist", "Name a file to import.")

    def read_text(self, text: str, name: object) -> None:
        sample = text.lstrip().split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]
        if not text.strip():
            self.notes.append(f"{name} is empty.")
        elif any(map(mpm.archive_row, sample)):
            self.legacy.read_archive(text, name)
        elif (parsed := exchange.parse(text, name)).entries:
            self.entries += parsed.entries
            if parsed.unreadable:
                self.notes.append(exchange.skipped_note(name, parsed.unreadable))
        elif sample[0].startswith(("{", "[")) and '"personas"' in text:
            self.libraries.append((text, name))
        elif mpm.is_log(text):
            self.legacy.read_log(text, name)
        elif (table := known_facts.parse(text)).facts or mpm.has_lessons(text):
            self.legacy.add_facts(table.facts.values())
            self.legacy.read_lessons(text, name)
            self.notes += table.warnings
        else:
            raise InvalidFile(
                f"{name} holds nothing that can be imported",
                "Name a memo export, a persona library, or MPM-Coding's database, archive, log or "
                "known facts.",
            )

    def _read_folder(self, folder: Path) -> None:
        names = (known_facts.FILE_NAME, PROJECT_FILE, LIBRARY_FILE, Path(mpm.ARCHIVE).name)
        files = [folder / name for name in names]
        self.legacy.read_project(folder.resolve())
        present = [path for path in files if path.is_file()]
        for path in present:
            try:
                self.read_path(path)
            except InvalidFile as error:
                self.notes.append(f"{error.what}.")
        if not (self.legacy or present):
            raise NotFound(f"{folder} has none of MPM-Coding's files", "Name a file to import.")


def _is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError:
        return False
