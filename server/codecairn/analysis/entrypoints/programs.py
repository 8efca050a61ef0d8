"""`main` functions, and the commands that manifests declare."""

import re
from collections.abc import Iterator

from codecairn.analysis.roles import in_tests
from codecairn.ecosystems.ecosystem import Program
from codecairn.ecosystems.registry import programs_in
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import LOCAL, STATIC, Symbol
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.sources import Sources
from codecairn.frameworks.kit.values import Value
from codecairn.index.graph import Graph
from codecairn.languages.registry import packs

MAIN_NAMES = ("main", "Main")


def mains(graph: Graph) -> Iterator[EntryPoint]:
    found = [
        symbol
        for name in MAIN_NAMES
        for symbol in graph.named(name)
        if not in_tests(graph, symbol) and not symbol.flags & LOCAL and _is_main(graph, symbol)
    ]
    files = {symbol.file for symbol in found}
    names = {pack.main_file for pack in packs().values() if pack.main_file}
    for path in (path for name in names for path in graph.tables.file_names.get(name, ())):
        if path in graph.files and path not in files and not is_test_path(path):
            found.append(graph.files[path].symbols[0])
    for symbol in sorted(found, key=lambda s: (s.file, s.line)):
        yield EntryPoint("main", "main", symbol.file, symbol.line, symbol)


def declared_commands(sources: Sources) -> Iterator[EntryPoint]:
    graph = sources.graph
    for path, text in sorted(graph.tables.manifests.items()):
        for program in () if is_test_path(path) else programs_in(path, text, graph.files):
            handler = _handler(sources, program) if program.path else None
            if handler is not None:
                sources.depend_on(handler.file)
            yield EntryPoint(program.name, "command", path, _line_of(program.name, text), handler)


def _is_main(graph: Graph, symbol: Symbol) -> bool:
    if symbol.kind != "method":
        return symbol.kind == "function" and symbol.name == "main"
    wanted = packs()[graph.files[symbol.file].language].main_method
    return wanted == "any" or (wanted == "static" and bool(symbol.flags & STATIC))


def _handler(sources: Sources, program: Program) -> Symbol | None:
    source = sources[program.path]
    for symbol in source.file.symbols if program.function else ():
        if symbol.kind == "import" and symbol.name == program.function:
            return Value(source, None, source.body.details[symbol.index].type).definition()
        if symbol.index and symbol.qualified == program.function:
            return symbol
    return source.file.symbols[0]


def _line_of(command: str, text: str) -> int:
    name = re.escape(command)
    found = re.search(rf'^[ \t]*"?{name}"?[ \t]*[=:]', text, re.MULTILINE)
    found = found or re.search(rf'"{name}"|"bin"', text)
    return text.count("\n", 0, found.start()) + 1 if found else 1
