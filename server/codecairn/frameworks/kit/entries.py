"""What an entry point is."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from codecairn.base.wording import counted
from codecairn.facts.symbols import Symbol

EntryKind = Literal["route", "command", "main"]


class EntryPoint(Struct, frozen=True, eq=False):
    #: "POST /orders", "ANY /admin/", a command as it is typed, or "main".
    name: str
    kind: EntryKind
    #: Where it is declared. For a command that may be a manifest, which is not in the graph.
    file: str
    line: int
    #: What runs, or None if that is not in the project. For a function written in place, this is
    #: a copy of the symbol around it, with the entry point's name and only the function's lines.
    handler: Symbol | None
    framework: str = ""
    #: What the project's code calls a route, to ask for its path.
    label: str = ""
    #: Its router is mounted in more ways than are listed.
    has_more_paths: bool = False

    @property
    def method(self) -> str:
        return self.name.partition(" ")[0] if self.kind == "route" else ""

    @property
    def path(self) -> str:
        return self.name.partition(" ")[2] if self.kind == "route" else ""


def unlisted_path_notes(entries: Iterable[EntryPoint]) -> tuple[str, ...]:
    files = sorted({entry.file for entry in entries if entry.has_more_paths})
    if not files:
        return ()
    where = files[0] + (f" and {counted(len(files) - 1, 'other file')}" if files[1:] else "")
    return (
        f"Routes in {where} are mounted in too many ways to list. Requests to the other paths "
        "are not linked.",
    )
