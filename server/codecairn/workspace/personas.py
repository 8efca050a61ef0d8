"""A project's personas together with what its memory holds: the active one, and imported ones."""

from collections.abc import Iterable, Mapping
from typing import Any

from codecairn.base.errors import CodecairnError
from codecairn.memory.keeper import ACTIVE_PERSONA
from codecairn.memory.store.journal import MemoStore
from codecairn.personas.files import PersonaFile, folded
from codecairn.personas.persona import Persona
from codecairn.personas.roster import OFF, Roster
from codecairn.workspace.memory import memory_of
from codecairn.workspace.workspace import Workspace

_IMPORTED = "imported_personas"


class Personas:
    """As they are at one moment. Reading them creates nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self._keeper = memory_of(workspace).keeper
        problems = []
        try:
            imported, self._active = self._setting(_IMPORTED), self._setting(ACTIVE_PERSONA)
        except CodecairnError as error:
            imported = self._active = ""
            problems.append(error)
        self.roster = Roster(workspace.root, imported)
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
        key = ACTIVE_PERSONA + self._keeper.location.prefix
        if name or self._active:
            self._keeper.surviving_damage(lambda: self._keeper.writable().set_setting(key, name))
        self._active = name

    def _setting(self, name: str) -> str:
        def read() -> str:
            store = self._keeper.untouched()
            return (store and store.setting(name + self._keeper.location.prefix)) or ""

        return self._keeper.surviving_damage(read)


def import_personas(workspace: Workspace, store: MemoStore, files: Iterable[PersonaFile]) -> int:
    """Keep a library's personas with the memory. Returns how many were new or different."""
    key = _IMPORTED + memory_of(workspace).keeper.location.prefix
    kept = PersonaFile(store.setting(key) or "", "the imported library", "imported")
    before = kept.personas
    for file in files:
        for persona in file.personas:
            kept.put(persona)
    if count := sum(persona not in before for persona in kept.personas):
        store.set_setting(key, kept.text())
    return count
