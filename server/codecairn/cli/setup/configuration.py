"""Our entry in one client's file."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from codecairn.cli.setup.client_file import ClientFile, syntax_of

ENTRY = "codecairn"


class Configuration(ClientFile):
    def __init__(self, path: Path, table: str) -> None:
        super().__init__(path)
        self._table = table
        servers = self._values.get(table)
        if servers is not None and not isinstance(servers, dict):
            raise self._invalid(f'has a "{table}" that is not a table of servers by name')
        #: Ours as it stands, or None.
        self.entry: Any = (servers or {}).get(ENTRY)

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
        others = self._parts(self._values)[0]
        return self._write(edit, lambda values: self._parts(values) == (others, entry))

    def _parts(self, values: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        """Everything but our entry, and our entry."""
        servers = deepcopy(values.get(self._table) or {})
        entry = servers.pop(ENTRY, None)
        return {**values, self._table: servers}, entry


def snippet(path: Path, table: str, fields: Mapping[str, Any]) -> str:
    """What a file with only our entry would hold."""
    return str(syntax_of(path).put("", (table, ENTRY), fields)).strip()
