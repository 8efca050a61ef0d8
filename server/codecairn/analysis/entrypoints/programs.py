"""`main` functions, and the commands that manifests and folders declare."""

import re
from collections.abc import Iterator

from codecairn.analysis.entrypoints.entries import EntryPoint
from codecairn.analysis.entrypoints.handlers import method_of
from codecairn.analysis.entrypoints.syntax import Sources, Value
from codecairn.analysis.roles import in_tests
from codecairn.ecosystems.ecosystem import Program
from codecairn.ecosystems.registry import programs_in
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import LOCAL, STATIC, Symbol
from codecairn.index.graph import Graph

MAIN_NAMES = ("main", "Main")
#: Files that are entry points by their paths, or may be named as one by a manifest.
PATHS = r"(?:^|/)(?:management/commands/[^_/][^/]*|__main__)\.py$"


def mains(graph: Graph) -> Iterator[EntryPoint]:
    found = [
        symbol
        for name in MAIN_NAMES
        for symbol in graph.named(name)
        if not in_tests(graph, symbol) and not symbol.flags & LOCAL and _is_main(graph, symbol)
    ]
    files = {symbol.file for symbol in found}
    for path in graph.tables.file_names.get("__main__.py", ()):
        if path in graph.files and path not in files and not is_test_path(path):
            found.append(graph.files[path].symbols[0])
    for symbol in sorted(found, key=lambda s: (s.file, s.line)):
        yield EntryPoint("main", "main", symbol.file, symbol.line, symbol)


def management_commands(sources: Sources, paths: list[str]) -> Iterator[EntryPoint]:
    for path in paths:
        top = sources[path].file.symbols[0]
        for command in sources.graph.children(top) if "management/commands/" in path else ():
            if command.name == "Command":
                name = "manage.py " + top.name.removesuffix(".py")
                handler = method_of(sources, command, "handle")
                # A base's `handle` is shared by many commands, and says nothing of this one.
                handler = handler if handler and handler.file == path else command
                yield EntryPoint(name, "command", path, command.line, handler, "django")


def declared_commands(sources: Sources) -> Iterator[EntryPoint]:
    graph = sources.graph
    for path, text in sorted(graph.tables.manifests.items()):
        for program in () if is_test_path(path) else programs_in(path, text, graph.files):
            handler = _handler(sources, program) if program.path else None
            if handler is not None:
                sources[handler.file]
            yield EntryPoint(program.name, "command", path, _line_of(program.name, text), handler)


def _is_main(graph: Graph, symbol: Symbol) -> bool:
    if symbol.kind == "function":
        return symbol.name == "main" or graph.files[symbol.file].language == "csharp"
    language = graph.files[symbol.file].language
    is_static = symbol.flags & STATIC or language in ("kotlin", "scala")
    return symbol.kind == "method" and bool(is_static) and language != "python"


def _handler(sources: Sources, program: Program) -> Symbol | None:
    source = sources[program.path]
    for symbol in source.file.symbols:
        if symbol.kind == "import" and symbol.name == program.function:
            return Value(source, source.body.details[symbol.index].type).definition()
        if symbol.index and symbol.qualified == program.function:
            return symbol
    return source.file.symbols[0]


def _line_of(command: str, text: str) -> int:
    name = re.escape(command)
    found = re.search(rf'^[ \t]*"?{name}"?[ \t]*[=:]', text, re.MULTILINE)
    found = found or re.search(rf'"{name}"|"bin"', text)
    return text.count("\n", 0, found.start()) + 1 if found else 1
