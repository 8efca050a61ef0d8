"""Our entry in one client's file."""

import os
import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from typing import Any

from codecairn.base.errors import InvalidFile
from codecairn.base.home import user_folder
from codecairn.files.text import Document, read_document, write_atomically, write_document

ENTRY = "codecairn"
#: Claude Code keeps its history in the same file.
MAX_BYTES = 64 * 1024 * 1024


class Configuration:
    """A file as it was read. Raises InvalidFile if it cannot be understood."""

    def __init__(self, path: Path, table: str) -> None:
        self.path = path
        self._table = table
        self._syntax = _syntax_of(path)
        self._saved = read_document(path, MAX_BYTES)
        self._text = self._saved.text if self._saved else ""
        try:
            self._values = self._syntax.load(self._text)
        except (ValueError, RecursionError) as error:
            raise self._invalid(f"cannot be parsed: {error}") from error
        servers = self._values.get(table)
        if servers is not None and not isinstance(servers, dict):
            raise self._invalid(f'has a "{table}" that is not a table of servers by name')
        #: Ours as it stands, or None.
        self.entry: Any = (servers or {}).get(ENTRY)

    @property
    def encoding_problem(self) -> str:
        """We read any encoding, but the clients expect UTF-8."""
        if self._saved is None or self._saved.encoding in ("utf-8", "ascii"):
            return ""
        return f"{self.path} is saved as {self._saved.encoding}; its client may need UTF-8."

    def merge(self, fields: Mapping[str, Any]) -> Path | None:
        """Set these fields of our entry, keeping its others. Returns the backup, if any."""
        keys = (self._table, ENTRY)
        if not isinstance(self.entry, dict):
            return self._save(dict(fields), lambda: self._syntax.put(self._text, keys, fields))

        def edit() -> str:
            text = self._text
            for name, value in fields.items():
                if self.entry.get(name) != value:
                    text = self._syntax.put(text, (*keys, name), value)
            return text

        return self._save({**self.entry, **fields}, edit)

    def remove(self) -> Path | None:
        return self._save(None, lambda: self._syntax.drop(self._text, (self._table, ENTRY)))

    def _save(self, entry: dict[str, Any] | None, edit: Callable[[], str]) -> Path | None:
        try:
            text = edit()
            is_right = self._parts(self._syntax.load(text)) == (self._parts(self._values)[0], entry)
        except ValueError:
            is_right = False
        if not is_right:
            raise InvalidFile(
                f"{self.path} is laid out in a way that cannot be edited safely",
                "It was left as it was. Edit it by hand; --print shows the entry.",
            )
        backup = _back_up(self.path, self._saved) if self._saved else None
        write_document(self.path, text, self._saved)
        return backup

    def _parts(self, values: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        """Everything but our entry, and our entry."""
        servers = deepcopy(values.get(self._table) or {})
        entry = servers.pop(ENTRY, None)
        return {**values, self._table: servers}, entry

    def _invalid(self, cause: str) -> InvalidFile:
        return InvalidFile(f"{self.path} {cause}", "It was left as it was. Mend it and try again.")


def snippet(path: Path, table: str, fields: Mapping[str, Any]) -> str:
    """What a file with only our entry would hold."""
    return str(_syntax_of(path).put("", (table, ENTRY), fields)).strip()


def _syntax_of(path: Path) -> Any:
    return import_module(f"{__package__}.{'toml' if path.suffix == '.toml' else 'json'}_edits")


def _back_up(path: Path, saved: Document) -> Path:
    """Not beside the file: it may hold tokens, and a project's folder gets committed."""
    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    backup = user_folder("client-backups") / f"{stamp}-{path.name.lstrip('.')}"
    write_atomically(backup, saved.data, 0o600)
    return backup
