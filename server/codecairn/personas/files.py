"""Persona files: MPM-Coding's layout, read generously and rewritten with nothing dropped."""

import json
from typing import Any

from codecairn.base.errors import InvalidFile
from codecairn.base.wording import one_line
from codecairn.files.text import well_formed
from codecairn.personas.persona import LIST_FIELDS, TEXT_FIELDS, Persona, Source

FORMAT = 1


class PersonaFile:
    """The parsed text of one file. Keys that are not ours are kept as they are."""

    def __init__(self, text: str, name: object, source: Source) -> None:
        self._source = source
        self._data = _parsed(text, name)
        self._entries: list[dict[str, Any]] = self._data["personas"]

    @property
    def personas(self) -> list[Persona]:
        return [self._persona(entry) for entry in self._entries]

    @property
    def hidden(self) -> set[str]:
        """The folded names of personas from elsewhere that were deleted or renamed here."""
        return set(map(folded, _texts(self._data.get("hidden"))))

    def text(self) -> str:
        return well_formed(json.dumps(self._data, ensure_ascii=False, indent=2)) + "\n"

    def put(self, persona: Persona, instead_of: str = "") -> None:
        name = folded(instead_of or persona.name)
        entry = next((e for e in reversed(self._entries) if folded(e["name"]) == name), None)
        if entry is None:
            entry = {}
            self._entries.append(entry)
        before = self._persona(entry) if entry else None
        for field in (*TEXT_FIELDS, *LIST_FIELDS):
            if before is None or getattr(before, field) != getattr(persona, field):
                entry[field] = getattr(persona, field)
        self._set_hidden(self.hidden - {folded(persona.name)})

    def remove(self, name: str) -> None:
        self._entries[:] = [e for e in self._entries if folded(e["name"]) != folded(name)]

    def hide(self, name: str) -> None:
        self._set_hidden(self.hidden | {folded(name)})

    def _set_hidden(self, names: set[str]) -> None:
        if names:
            self._data["hidden"] = sorted(names)
        else:
            self._data.pop("hidden", None)

    def _persona(self, entry: dict[str, Any]) -> Persona:
        fields: dict[str, Any] = {f: " ".join(_texts(entry.get(f))) for f in TEXT_FIELDS}
        fields |= {field: _texts(entry.get(field)) for field in LIST_FIELDS}
        return Persona(source=self._source, **fields)


def folded(name: str) -> str:
    return one_line(name).casefold()


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    texts = (well_formed(str(item)).strip() for item in items if item is not None)
    return tuple(filter(None, texts))


def _parsed(text: str, name: object) -> dict[str, Any]:
    def refuse(why: str) -> InvalidFile:
        return InvalidFile(f"{name} {why}", "Mend that file; it was left as it is.")

    try:
        data = (
            json.loads(text, strict=False) if text.strip() else {"version": FORMAT, "personas": []}
        )
    except (ValueError, RecursionError) as error:
        raise refuse(f"is not valid JSON: {error}") from error
    if not isinstance(data, dict) or "personas" not in data:
        raise refuse('is not an object with a list named "personas"')
    if isinstance(version := data.get("version"), int) and version > FORMAT:
        raise InvalidFile(
            f"{name} has format {version}, from a newer codecairn; this one reads {FORMAT}",
            "Upgrade codecairn. The file was left as it is.",
        )
    data["personas"] = data["personas"] or []
    if not isinstance(data["personas"], list):
        raise refuse('has a "personas" that is not a list')
    for number, entry in enumerate(data["personas"], 1):
        if not (isinstance(entry, dict) and isinstance(entry.get("name"), str)):
            raise refuse(f'has no "name" for persona {number}')
        if not entry["name"].strip():
            raise refuse(f'has an empty "name" for persona {number}')
    return data
