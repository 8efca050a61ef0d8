"""Edits TOML, keeping its comments and layout. The functions are those of `json_edits`."""

import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable


def load(text: str) -> Any:
    """Raises ValueError, with the line and column."""
    return tomllib.loads(text)


def put(text: str, keys: Sequence[str], value: Any) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table.get(key, {})
    if isinstance(table, InlineTable) and isinstance(value, dict):
        table[keys[-1]] = tomlkit.inline_table()
        table[keys[-1]].update(value)
    elif isinstance(value, dict) and keys[-1] not in table:
        # Anywhere but at the end, a new header could take in the keys that follow it.
        before = text.rstrip("\n") + "\n\n" if text else ""
        return f"{before}[{'.'.join(keys)}]\n{tomlkit.dumps(value)}"
    else:
        table[keys[-1]] = value
    return tomlkit.dumps(document)


def drop(text: str, keys: Sequence[str]) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table[key]
    del table[keys[-1]]
    return _with_closing_comments(text, tomlkit.dumps(document))


def _with_closing_comments(before: str, after: str) -> str:
    """tomlkit takes the comments above a table for the end of the table before it, so removing
    one table would remove those of the next. This puts back every line that is only a comment.
    """
    from difflib import SequenceMatcher

    old, new = before.split("\n"), after.split("\n")
    lines = []
    for change, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            lines += [line for line in old[old_start:old_end] if line.lstrip().startswith("#")]
        lines += new[start:end]
    return "\n".join(lines)
