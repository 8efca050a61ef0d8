"""Our hooks in one client's file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from codecairn.cli.setup.client_file import ClientFile
from codecairn.cli.setup.json_edits import Key, drop, load, put

_OUR_COMMAND = re.compile(r".*codecairn(\.exe)?['\"]? hook (start|edit) [\w-]+", re.IGNORECASE)


class HookFile(ClientFile):
    """Every client lists hooks under `hooks` and an event; some put them in groups there."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        events = self._values.get("hooks") or {}
        if not isinstance(events, dict):
            raise self._invalid('has a "hooks" that is not a table of events')
        self.has_ours = bool(_ours(self._values))

    def holds(self, wanted: Mapping[str, Any]) -> bool:
        """Whether it runs these commands, whatever else the user has changed about them."""
        return _commands(self._values) == _commands(wanted)

    def merge(self, wanted: Mapping[str, Any]) -> Path | None:
        """`wanted` is a file with only our hooks, which take the place of our present ones."""

        def edit() -> str:
            text = _without_ours(self._text)
            for name in wanted.keys() - {"hooks", *self._values}:
                text = put(text, (name,), wanted[name])
            for event, (entry,) in wanted["hooks"].items():
                present = (load(text).get("hooks") or {}).get(event) or ()
                text = put(text, ("hooks", event, len(present)), entry)
            return text

        return self._write(edit, lambda values: self._is_right(values, wanted))

    def remove(self) -> Path | None:
        return self._write(lambda: _without_ours(self._text), lambda v: self._is_right(v, {}))

    def _is_right(self, values: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
        kept = all(values.get(name) == self._values[name] for name in {*self._values} - {"hooks"})
        same_others = _others(values) == _others(self._values)
        return kept and same_others and _commands(values) == _commands(wanted)


def _without_ours(text: str) -> str:
    """A group, an event or a table that held nothing else goes too."""
    while found := _ours(values := load(text)):
        keys = found[0][0]
        while len(keys) > 1 and len(_at(values, keys[:-1])) == 1:
            in_group = len(keys) == 5
            keys = keys[:3] if in_group else keys[:-1]
        text = drop(text, keys)
    return text


def _hooks(values: Mapping[str, Any]) -> Iterator[tuple[tuple[Key, ...], Any]]:
    for event, entries in (values.get("hooks") or {}).items():
        if not isinstance(entries, list):
            yield ("hooks", event), entries
            continue
        for at, entry in enumerate(entries):
            group = entry.get("hooks") if isinstance(entry, dict) else None
            if isinstance(group, list):
                yield from ((("hooks", event, at, "hooks", n), h) for n, h in enumerate(group))
            else:
                yield ("hooks", event, at), entry


def _our_command(hook: Any) -> str:
    """Without the options that the user has added. Empty for another program's hook."""
    found = isinstance(hook, dict) and _OUR_COMMAND.match(str(hook.get("command")))
    return found[0] if found else ""


def _ours(values: Mapping[str, Any]) -> list[tuple[tuple[Key, ...], Any]]:
    return [(keys, hook) for keys, hook in _hooks(values) if _our_command(hook)]


def _others(values: Mapping[str, Any]) -> list[tuple[Key, Any]]:
    return [(keys[1], hook) for keys, hook in _hooks(values) if hook and not _our_command(hook)]


def _commands(values: Mapping[str, Any]) -> list[tuple[Key, str]]:
    return sorted((keys[1], _our_command(hook)) for keys, hook in _ours(values))


def _at(values: Any, keys: Sequence[Key]) -> Any:
    for key in keys:
        values = values[key]
    return values
