"""The JSON Lines form of the memory, for exports and backups.

Each line is one entry, complete in itself. A file means the set of its lines, so two files merge
by putting their lines together in any order.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.json import Decoder, encode

from codecairn.base.errors import InvalidFile
from codecairn.files.text import read_document, write_document
from codecairn.memory.store.records import (
    RECORD_FORMAT,
    Entry,
    Record,
    entry_key,
    seconds_of,
    without_erased,
)

MAX_FILE_BYTES = 1024**3

_CONFLICT_MARK = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: |$)")
_ID = re.compile(r"[\w-]{1,64}")
_LAST_REVISION = 999_999


class _Header(msgspec.Struct):
    format: int


_HEADER = Decoder(_Header)
_ENTRY: Decoder[Entry] = Decoder(Entry)


class Parsed(NamedTuple):
    entries: list[Entry]
    lines: dict[str, str]  # by entry key, as written
    unreadable: list[int]  # line numbers


def parse(text: str, name: object) -> Parsed:
    """Both sides of a merge conflict are read. Raises InvalidFile for a newer format."""
    parsed = Parsed([], {}, [])
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip().lstrip("\ufeff")
        if not line or _CONFLICT_MARK.match(line):
            continue
        try:
            if (found := _HEADER.decode(line).format) > RECORD_FORMAT:
                raise InvalidFile(
                    f"Line {number} of {name} has format {found}, from a newer codecairn; this "
                    f"one reads {RECORD_FORMAT}",
                    "Upgrade codecairn. Nothing was changed.",
                )
            entry = _checked(_ENTRY.decode(line))
        except (msgspec.DecodeError, ValueError, OverflowError, OSError, RecursionError):
            parsed.unreadable.append(number)
            continue
        parsed.entries.append(entry)
        parsed.lines.setdefault(entry_key(entry), line)
    return parsed


def as_text(lines: Mapping[str, str]) -> str:
    """Sorted by key. Ids are random, so two people's new lines seldom meet in a merge."""
    return "".join(f"{line}\n" for _, line in sorted(lines.items()))


def lines_of(entries: Iterable[Entry]) -> dict[str, str]:
    return {entry_key(entry): encode(entry).decode() for entry in entries}


def merged(present: Parsed, entries: Sequence[Entry]) -> dict[str, str]:
    """The lines of both, less the text of what either has erased."""
    kept = without_erased([*entries, *present.entries])
    lines = lines_of(entries) | present.lines
    return {key: lines[key] for key in map(entry_key, kept)}


def merge_into(path: Path, entries: Sequence[Entry]) -> int:
    """Add entries to an export, keeping all that is not erased. Returns how many are new."""
    document = read_document(path, MAX_FILE_BYTES)
    present = parse(document.text if document else "", path)
    if present.unreadable:
        raise InvalidFile(
            f"Line {present.unreadable[0]} of {path} is not part of a memo export",
            "Mend that line or export to another file. Nothing was changed.",
        )
    both = merged(present, entries)
    text = as_text(both)
    if document is None or text != document.text:
        write_document(path, text, document)
    return len(both.keys() - present.lines.keys())


def skipped_note(name: object, numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:10])) + (", …" if len(numbers) > 10 else "")
    return f"Skipped what could not be read in {name}: line {listed} ({len(numbers)} in all)."


def _checked(entry: Entry) -> Entry:
    if isinstance(entry, Record):
        for time in (entry.time, entry.revised) if entry.revision else (entry.time,):
            datetime.fromtimestamp(seconds_of(time), UTC)
        if not _ID.fullmatch(entry.id) or not 0 <= entry.revision <= _LAST_REVISION:
            raise ValueError(entry.id)
    return entry
