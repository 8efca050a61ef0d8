"""The definition or file that a memo's `entity` and `path` name."""

import re
from typing import NamedTuple

from codecairn.index.graph import Graph
from codecairn.model.facts import DECLARATION, LOCAL, Symbol
from codecairn.sources.paths import is_within

_LINE = re.compile(r"(.+?):(\d{1,9})(?:[:-]\d+)?")
_IN_FILE = re.compile(r"(.+\.\w+)::?(?!:)(.+)")
_KEYWORD = re.compile(r"^(?:async |def |class |func |function |fn |struct |interface )+")


class Target(NamedTuple):
    symbol: Symbol | None = None  # a file's top level stands for the file
    rivals: tuple[Symbol, ...] = ()  # definitions that the entity fits equally well


def find_target(graph: Graph, entity: str, path: str) -> Target:
    """A definition if exactly one fits, else the file if there is one. `path` may be a folder."""
    entity, line = entity.strip().strip("`"), 0
    if found := _LINE.fullmatch(path):
        path, line = found[1], int(found[2])
    if (found := _IN_FILE.fullmatch(entity)) and (named := _file_named(graph, found[1])):
        path, entity = named, found[2]
        if entity.isdecimal():
            entity, line = "", int(entity[:9])
    elif not path and (named := _file_named(graph, entity)):
        path, entity = named, ""
    file = graph.files.get(_file_named(graph, path) or path)
    fitting = _definitions(graph, dotted(entity), file.path if file else path)
    if file and line:
        fitting = [s for s in fitting if s.start_line <= line <= s.end_line] or fitting
        if len(fitting) != 1:
            return Target(file.enclosing(line))
    if len(fitting) == 1:
        return Target(fitting[0])
    return Target(file.symbols[0] if file else None, tuple(fitting))


def dotted(entity: str) -> str:
    """`Cart::total()` and `def Cart.total` as `Cart.total`."""
    name = re.sub(r"(?<=\w)\(.*\)$", "", _KEYWORD.sub("", entity.strip().strip("`")))
    return re.sub(r"(?<=\w)(?:::|->|#|:)", ".", re.sub(r"^\(\*?(\w+)\)", r"\1", name))


def is_identifier(entity: str) -> bool:
    """Whether it reads as a name in code, not as a title or a file's name."""
    return re.fullmatch(r"[A-Za-z_$][\w$]*(?:\(\))?", entity, re.ASCII) is not None


def is_named(graph: Graph, symbol: Symbol, name: str) -> bool:
    """Whether a dotted name is the end of the symbol's full name."""
    if name.rpartition(".")[2] != symbol.name:
        return False
    if name in (symbol.name, symbol.qualified):
        return True
    return any(f".{full}".endswith(f".{name}") for full in _full_names(graph, symbol))


def _full_names(graph: Graph, symbol: Symbol) -> tuple[str, ...]:
    known = graph.find(symbol.id) is symbol
    return (symbol.qualified, graph.full_name(symbol)) if known else (symbol.qualified,)


def _definitions(graph: Graph, name: str, scope: str) -> list[Symbol]:
    namesakes = graph.named(name.rpartition(".")[2])
    found = [s for s in namesakes if is_within(s.file, scope) and is_named(graph, s, name)]
    if scope in graph.files:
        found = [s for s in found if s.qualified == name] or found
    else:
        # An everyday word must not attach to some function's inner name.
        found = [s for s in found if not s.flags & LOCAL or s.qualified == name]
    found = [s for s in found if not s.flags & DECLARATION] or found
    # A class and its constructor share a name in some languages.
    found = [s for s in found if s.kind != "constructor"] or found
    if len({(s.file, s.qualified) for s in found}) == 1 and found[0].kind == "property":
        return found[:1]
    return sorted(found, key=lambda s: (s.file, s.line))


def _file_named(graph: Graph, name: str) -> str:
    """The one indexed file whose path is, or ends in, this."""
    name = name.replace("\\", "/").removeprefix("./")
    if name in graph.files:
        return name
    if "." not in name:
        return ""
    ending = f"/{name}"
    found = [path for path in graph.files if path.endswith(ending)]
    return found[0] if len(found) == 1 else ""
