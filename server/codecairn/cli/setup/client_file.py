"""One of a client's settings files, edited without disturbing what else is in it."""

import os
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from codecairn.base.errors import InvalidFile
from codecairn.base.home import user_folder
from codecairn.files.text import Document, read_document, write_atomically, write_document

#: Claude Code keeps its history in the same file as its servers.
MAX_BYTES = 64 * 1024 * 1024


class ClientFile:
    """A file as it was read. Raises InvalidFile if it cannot be understood."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._syntax = syntax_of(path)
        self._saved = read_document(path, MAX_BYTES)
        self._text = self._saved.text if self._saved else ""
        try:
            self._values = self._syntax.load(self._text)
        except (ValueError, RecursionError) as error:
            raise self._invalid(f"cannot be parsed: {error}") from error

    @property
    def encoding_problem(self) -> str:
        """We read any encoding, but the clients expect UTF-8."""
        if self._saved is None or self._saved.encoding in ("utf-8", "ascii"):
            return ""
        return f"{self.path} is saved as {self._saved.encoding}; its client may need UTF-8."

    def _write(self, edit: Callable[[], str], is_right: Callable[[Any], bool]) -> Path | None:
        """Save the edited text if its values pass the check. Returns the backup, if any."""
        try:
            text = edit()
            passed = is_right(self._syntax.load(text))
        except ValueError:
            passed = False
        if not passed:
            raise InvalidFile(
                f"{self.path} is laid out in a way that cannot be edited safely",
                "It was left as it was. Edit it by hand; --print shows the entry.",
            )
        backup = _back_up(self.path, self._saved) if self._saved else None
        write_document(self.path, text, self._saved)
        return backup

    def _invalid(self, cause: str) -> InvalidFile:
        return InvalidFile(f"{self.path} {cause}", "It was left as it was. Mend it and try again.")


def syntax_of(path: Path) -> Any:
    return import_module(f"{__package__}.{'toml' if path.suffix == '.toml' else 'json'}_edits")


def _back_up(path: Path, saved: Document) -> Path:
    """Not beside the file: it may hold tokens, and a project's folder gets committed."""
    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    backup = user_folder("client-backups") / f"{stamp}-{path.name.lstrip('.')}"
    write_atomically(backup, saved.data, 0o600)
    return backup
