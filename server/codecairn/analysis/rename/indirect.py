"""Lines that may depend on a name without holding it as a whole word."""

import re
from collections.abc import Iterator

from codecairn.analysis.rename.edits import Edit
from codecairn.analysis.rename.family import Family, Heirs
from codecairn.analysis.rename.outside import exposures_of
from codecairn.facts.files import File
from codecairn.facts.symbols import is_type
from codecairn.frameworks.exposure import DERIVED_NAMES
from codecairn.index.graph import Graph
from codecairn.languages.registry import packs
from codecairn.resolve.spaces import rules_of

Line = tuple[str, int]

_BETWEEN_WORDS = re.compile(r"(?<=[^_]_)(?=[^_])|(?<=[^_])(?=_[^_])|(?<=[a-z\d])(?=[A-Z])")
_QUOTE = "[\"'`]"
#: After the start of a string, and before its end: where the rest of it is filled in.
_THEN_FILLED = rf"(?:[#$]?\{{|%[sv]|\$\w|{_QUOTE} *(?:\+|\. ))"
_FILLED_THEN = rf"(?:\}}|%[sv]|(?:\+| \.) *{_QUOTE})"
_BY_NAME = re.compile(r"(?i)send|[gs]etattr|hasattr|respond_to|method|reflect|\w\[[\"'`\w]")


def indirect_uses(graph: Graph, family: Family, edits: list[Edit]) -> Iterator[Line]:
    yield from _derived_names(graph, family, edits)
    yield from _reflections(graph, family)
    yield from _built_names(graph, family)
    yield from _steps_of_paths(graph, family)


def _derived_names(graph: Graph, family: Family, edits: list[Edit]) -> Iterator[Line]:
    """Where a library's name for it, such as `channel_set` for `Channel`, is not edited."""
    name = family.name.lower()
    for change in set(exposures_of(graph, family, family.symbols[0])):
        if pattern := DERIVED_NAMES.get((family.rules.family, change)):
            edited = {edit[:2] for edit in edits if not edit.old[0].isupper()}
            found = _matches(graph, family, name, pattern.replace("NAME", re.escape(name)))
            yield from ((f.path, line) for f, line, _ in found if (f.path, line) not in edited)


def _reflections(graph: Graph, family: Family) -> Iterator[Line]:
    """The lines where a type, or a base of it, asks for the name of its own class."""
    pattern = family.naming.own_type_name
    types = filter(is_type, family.symbols) if pattern else ()
    for each in dict.fromkeys(t for own in types for t in (own, *graph.ancestors(own))):
        lines = graph.files[each.file].text.split("\n")
        for number in range(each.start_line, min(each.end_line, len(lines)) + 1):
            if re.search(pattern, lines[number - 1]):
                yield each.file, number


def _built_names(graph: Graph, family: Family) -> Iterator[Line]:
    """Where a string that begins or ends as the name does is completed at run time."""
    name, heirs = family.name, Heirs(graph)
    types = {heir for symbol in family.symbols for heir in heirs.of(symbol)}
    kin = (*family.symbols, *types, *(base for each in types for base in graph.ancestors(each)))
    near = {symbol.file for symbol in kin}
    found: set[Line] = set()
    for cut in (match.start() for match in _BETWEEN_WORDS.finditer(name)):
        head, tail = name[:cut], name[cut:]
        patterns = {
            head: _QUOTE + re.escape(head) + _THEN_FILLED,
            tail: _FILLED_THEN + re.escape(tail) + _QUOTE,
        }
        for part, pattern in patterns.items():
            if name[cut] == "_" if part is head else name[cut - 1] == "_":
                continue
            for file, line, _ in _matches(graph, family, part.strip("_?!"), pattern):
                if file.path in near or _BY_NAME.search(file.text.split("\n")[line - 1]):
                    found.add((file.path, line))
    yield from sorted(found)


def _steps_of_paths(graph: Graph, family: Family) -> Iterator[Line]:
    """Where a field's name is one step of a path such as `owner__email`, and has no link."""
    joiner, name = family.naming.path_joiner, re.escape(family.name)
    if joiner and family.symbols[0].kind == "field":
        step = rf"(?<=\w{joiner}){name}(?={joiner}\w|\b)|\b{name}(?={joiner}\w)"
        for file, line, column in _matches(graph, family, family.name, step):
            if not any((e.line, e.column) == (line, column) for e in file.resolution.edges):
                yield file.path, line


def _matches(
    graph: Graph, family: Family, word: str, pattern: str
) -> Iterator[tuple[File, int, int]]:
    """With their lines and columns, in code and templates. Only texts with `word` are read."""
    for text in graph.texts.holding(word) if word else ():
        file = graph.files.get(text.path)
        if file is None or not (
            packs()[file.language].is_template or rules_of(file).family == family.rules.family
        ):
            continue
        data = text.data
        for found in re.finditer(pattern.encode(), data):
            start = data.rfind(b"\n", 0, found.start()) + 1
            yield file, data.count(b"\n", 0, start) + 1, found.start() - start
