"""All the personas of a project, and changes to them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codecairn.base.errors import CodecairnError, InvalidArgument, NotFound
from codecairn.base.wording import listed, one_line
from codecairn.files.locks import editing
from codecairn.files.paths import real_path
from codecairn.files.text import Document, read_document, write_document
from codecairn.personas.built_in import BUILT_IN
from codecairn.personas.files import PersonaFile, folded
from codecairn.personas.persona import Persona

PROJECT_FILE = ".mcp-config/personas.json"
LIBRARY_FILE = "configs/persona_library.json"
#: Asking for one of these switches the persona off, so no persona can be given such a name.
OFF = ("", "none", "off")

_MOST_NAMED = 20


class Roster:
    """On equal names the project's file wins, then its library, imported ones and built-ins."""

    def __init__(self, root: Path | None, imported: str = "") -> None:
        #: Files that could not be read.
        self.problems: list[CodecairnError] = []
        self._root = root
        layers = [*BUILT_IN, *PersonaFile(imported, "the imported library", "imported").personas]
        self._beneath = {folded(p.name): p for p in (*layers, *self._read(LIBRARY_FILE).personas)}
        self._file = self._read(PROJECT_FILE)

    @property
    def personas(self) -> list[Persona]:
        """The user's own first."""
        hidden = self._file.hidden
        found = {name: p for name, p in self._beneath.items() if name not in hidden}
        found |= {folded(persona.name): persona for persona in self._file.personas}
        return sorted(found.values(), key=lambda persona: persona.source == "built-in")

    def named(self, name: str) -> Persona | None:
        return next((p for p in self.personas if folded(p.name) == folded(name)), None)

    def find(self, asked: str) -> Persona:
        """By name, else display name, alias or trigger. Raises NotFound or InvalidArgument."""
        if persona := self.named(asked):
            return persona
        wanted, personas = folded(asked), self.personas
        for field in ("display_name", "aliases", "triggers"):
            found = [p for p in personas if wanted and wanted in _values(p, field)]
            found = [p for p in found if p.source != "built-in"] or found
            if len(found) > 1:
                names = ", ".join(persona.name for persona in found)
                raise InvalidArgument(
                    f"{asked!r} fits several personas", f"Choose one of: {names}."
                )
            if found:
                return found[0]
        if self.problems:
            raise self.problems[0]
        known = [persona.name for persona in personas]
        near = get_close_matches(wanted, known) or known
        step = f"Choose one of: {listed(near, _MOST_NAMED)}."
        raise NotFound(f"There is no persona {asked[:60]!r}", step)

    def create(self, name: str, fields: Mapping[str, Any]) -> Persona:
        with self._changing() as file:
            persona = _tidy(Persona(name=self._free(name), source="repository"), fields)
            persona = replace(persona, display_name=persona.title)
            file.put(persona)
        return persona

    def update(self, asked: str, new_name: str, fields: Mapping[str, Any]) -> tuple[str, Persona]:
        """Returns its former name too. A persona from elsewhere is copied to the project's file."""
        with self._changing() as file:
            old = self.find(asked)
            renamed = bool(new_name.strip()) and folded(new_name) != folded(old.name)
            name = self._free(new_name) if renamed else new_name.strip() or old.name
            persona = _tidy(replace(old, name=name, source="repository"), fields)
            file.put(persona, instead_of=old.name)
            if renamed and folded(old.name) in self._beneath:
                file.hide(old.name)
        return old.name, persona

    def delete(self, asked: str) -> Persona:
        with self._changing() as file:
            persona = self.find(asked)
            file.remove(persona.name)
            if folded(persona.name) in self._beneath:
                file.hide(persona.name)
        return persona

    def _free(self, name: str) -> str:
        name = one_line(name)
        if folded(name) in OFF:
            raise InvalidArgument(f"A persona cannot be named {name!r}", "Choose another name.")
        if self.named(name):
            raise InvalidArgument(
                f"There is already a persona named {name!r}",
                "Choose another name, or update that one.",
            )
        return name

    @contextmanager
    def _changing(self) -> Iterator[PersonaFile]:
        assert self._root is not None
        with editing(real_path(self._root, PROJECT_FILE)):
            document = self._document(PROJECT_FILE)
            self._file = PersonaFile(document.text, PROJECT_FILE, "repository")
            before = self._file.text()
            yield self._file
            if self._file.text() != before:
                write_document(self._root / PROJECT_FILE, self._file.text(), document)

    def _read(self, name: str) -> PersonaFile:
        try:
            return PersonaFile(self._document(name).text, name, "repository")
        except CodecairnError as error:
            self.problems.append(error)
            return PersonaFile("", name, "repository")

    def _document(self, name: str) -> Document:
        return (self._root and read_document(real_path(self._root, name))) or Document()


def _values(persona: Persona, field: str) -> set[str]:
    value = getattr(persona, field)
    return set(map(folded, [value] if isinstance(value, str) else value))


def _tidy(persona: Persona, fields: Mapping[str, Any]) -> Persona:
    changes = {
        name: value.strip()
        if isinstance(value, str)
        else tuple(filter(None, map(str.strip, value)))
        for name, value in fields.items()
    }
    return replace(persona, **changes)
