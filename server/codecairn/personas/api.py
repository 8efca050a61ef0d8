"""A project's personas, and which of them is active."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from codecairn.base.errors import CodecairnError
from codecairn.personas.files import PersonaFile, folded
from codecairn.personas.persona import Persona
from codecairn.personas.roster import OFF, Roster

ACTIVE_PERSONA = "active_persona"
IMPORTED_PERSONAS = "imported_personas"


class Settings(Protocol):
    """Where the active persona and the imported ones are kept, outside the working tree."""

    def setting(self, name: str) -> str: ...

    def set_setting(self, name: str, value: str) -> None: ...


class Personas:
    """The personas as they are at one moment. Reading them creates nothing."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._settings = settings
        problems = []
        try:
            imported, self._active = map(settings.setting, (IMPORTED_PERSONAS, ACTIVE_PERSONA))
        except CodecairnError as error:
            imported = self._active = ""
            problems.append(error)
        self.roster = Roster(root, imported)
        self.notes = tuple(map(str, (*self.roster.problems, *problems)))

    @property
    def active(self) -> Persona | None:
        return self.roster.named(self._active)

    def activate(self, asked: str) -> Persona | None:
        """None if it was asked to switch the persona off."""
        off = folded(asked) in OFF and not self.roster.named(asked)
        persona = None if off else self.roster.find(asked)
        self._choose(persona.name if persona else "")
        return persona

    def update(self, asked: str, new_name: str, fields: Mapping[str, Any]) -> Persona:
        former, persona = self.roster.update(asked, new_name, fields)
        if folded(former) == folded(self._active) and former != persona.name:
            self._choose(persona.name)
        return persona

    def delete(self, asked: str) -> Persona:
        persona = self.roster.delete(asked)
        if folded(persona.name) == folded(self._active):
            self._choose("")
        return persona

    def _choose(self, name: str) -> None:
        if name or self._active:
            self._settings.set_setting(ACTIVE_PERSONA, name)
        self._active = name


def import_libraries(settings: Settings, files: Iterable[PersonaFile]) -> int:
    """Keep a library's personas in the settings. Returns how many were new or different."""
    kept = PersonaFile(settings.setting(IMPORTED_PERSONAS), "the imported library", "imported")
    before = kept.personas
    for file in files:
        for persona in file.personas:
            kept.put(persona)
    if count := sum(persona not in before for persona in kept.personas):
        settings.set_setting(IMPORTED_PERSONAS, kept.text())
    return count
