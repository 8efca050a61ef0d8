"""What an entry point is."""

from typing import Literal

from msgspec import Struct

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

    @property
    def method(self) -> str:
        return self.name.partition(" ")[0] if self.kind == "route" else ""

    @property
    def path(self) -> str:
        return self.name.partition(" ")[2] if self.kind == "route" else ""
