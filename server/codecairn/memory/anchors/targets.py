"""The definition or file that a memo's `entity` and `path` name, spelt as for the code tools."""

import re
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis import naming
from codecairn.base.errors import CodecairnError
from codecairn.facts.symbols import DECLARATION, LOCAL, Symbol
from codecairn.files.paths import is_within
from codecairn.index.graph import Graph

_LINE = re.compile(r"(.+?):(\d{1,9})(?:[:-]\d+)?")
_KEYWORD = re.compile(r"^(?:async |def |class |func |function |fn |struct |interface )+")


class Target(NamedTuple):
    symbol: Symbol | None = None  # a file's top level stands for the file
    rivals: tuple[Symbol, ...] = ()  # definitions that the entity fits equally well


def find_target(graph: Graph, root: Path, entity: str, path: str) -> Target:
    """A definition if exactly one fits, else the file if there is one. `path` may be a folder."""
    line = 0
    if found := _LINE.fullmatch(path):
        path, line = found[1], int(found[2])
    try:
        files = naming.files_named(graph, root, path)
        file = files[0] if len(files) == 1 else None
        fitting = _definitions(graph, root, _bare(entity), file.path if file else path)
    except CodecairnError:
        return Target()
    if file and line:
        fitting = [s for s in fitting if s.spans(line)] or fitting
        if len(fitting) != 1:
            return Target(file.enclosing(line))
    # Unless a line says which, a getter and its setter are one thing to whoever writes about them.
    is_property = (
        len({(s.file, s.qualified) for s in fitting}) == 1 and fitting[0].kind == "property"
    )
    if len(fitting) == 1 or is_property:
        return Target(fitting[0])
    return Target(file.symbols[0] if file else None, tuple(fitting))


def dotted(entity: str) -> str:
    """`Cart::total()` and `def Cart.total` as `Cart.total`."""
    return ".".join(naming.segments(_bare(entity)))


def is_identifier(entity: str) -> bool:
    """Whether it reads as a name in code, not as a title or a file's name."""
    return re.fullmatch(r"[A-Za-z_$][\w$]*(?:\(\))?", entity, re.ASCII) is not None


def is_named(graph: Graph, symbol: Symbol, name: str) -> bool:
    """Whether a dotted name is the end of the full name of a symbol, which may be a deleted one."""
    if f".{symbol.qualified}".endswith(f".{name}"):
        return True
    full = graph.full_name(symbol) if graph.find(symbol.id) is symbol else ""
    return f".{dotted(full)}".endswith(f".{name}")


def _bare(entity: str) -> str:
    return re.sub(r"(?<=\w)\(.*\)$", "", _KEYWORD.sub("", entity.strip().strip("`")))


def _definitions(graph: Graph, root: Path, name: str, scope: str) -> list[Symbol]:
    if not name or name.isdecimal():
        return []
    found = naming.candidates(graph, root, f"{scope}:{name}") if scope in graph.files else []
    found = found or naming.candidates(graph, root, name)
    found = [symbol for symbol in found if is_within(symbol.file, scope)]
    if scope not in graph.files and is_identifier(name):
        # An everyday word must not attach to a function's inner name, or to a module.
        found = [symbol for symbol in found if symbol.index and not symbol.flags & LOCAL]
    found = [symbol for symbol in found if not symbol.flags & DECLARATION] or found
    return sorted(found, key=lambda symbol: (symbol.file, symbol.line))
