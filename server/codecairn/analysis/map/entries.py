"""The entry points that say most about a project."""

import re
from collections import Counter

from codecairn.analysis.entrypoints import EntryPoint, entry_points
from codecairn.facts.roles import role_by_place
from codecairn.files.paths import is_within
from codecairn.index.graph import Graph

_BUILD_SCRIPT = re.compile(r"(?<![^/])(?:build|setup|\w*gen(?:erate)?)\.\w+$")


def main_entries(graph: Graph, scope: str) -> list[EntryPoint]:
    """Those declared or handled under the scope. Kinds take turns, and so do files within one.

    Those of examples, scripts and the like come last, and vendored ones are left out.
    """
    entries = [
        entry
        for entry in entry_points(graph)
        if is_within(entry.file, scope) or (entry.handler and is_within(entry.handler.file, scope))
        if role_by_place(entry.file) != "vendored" or role_by_place(f"{scope}/") == "vendored"
    ]
    commands = {entry.handler for entry in entries if entry.kind == "command"}
    entries = [entry for entry in entries if entry.kind != "main" or entry.handler not in commands]
    turns: Counter[tuple[bool, str]] = Counter()

    def turn(entry: EntryPoint, group: str) -> tuple[bool, int]:
        key = _says_little(entry), group
        turns[key] += 1
        return key[0], turns[key]

    entries.sort(key=lambda entry: turn(entry, f"file {entry.file}"))
    return sorted(entries, key=lambda entry: turn(entry, entry.kind))


def _says_little(entry: EntryPoint) -> bool:
    return (
        bool(role_by_place(entry.file) or _BUILD_SCRIPT.search(entry.file)) or entry.handler is None
    )
