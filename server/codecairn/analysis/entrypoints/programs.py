"""`main` functions, and the commands that manifests and folders declare."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from configparser import ConfigParser
from configparser import Error as ConfigError
from typing import Any

from codecairn.analysis.entrypoints.entries import EntryPoint
from codecairn.analysis.entrypoints.handlers import method_of, python_files
from codecairn.analysis.entrypoints.syntax import Sources, Value
from codecairn.analysis.roles import in_tests
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import LOCAL, STATIC, Symbol
from codecairn.index.graph import Graph

MAIN_NAMES = ("main", "Main")
#: Files that are entry points by their paths, or may be named as one by a manifest.
PATHS = r"(?:^|/)(?:management/commands/[^_/][^/]*|__main__)\.py$"

_BUILT = re.compile(r"(?<![^/])(?:dist|build|lib|out)/(?:(?:esm|cjs|src)/)?")
_SCRIPT_TABLES = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))

Declared = Iterator[tuple[str, Symbol | None]]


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
    """A manifest that does not parse declares nothing."""
    readers = {
        "pyproject.toml": _pyproject,
        "setup.cfg": _setup_cfg,
        "package.json": _package_json,
        "Cargo.toml": _cargo,
    }
    for path, text in sorted(sources.graph.tables.manifests.items()):
        folder, name = posixpath.split(path)
        if name not in readers or is_test_path(path):
            continue
        try:
            declared = list(readers[name](sources, folder, text))
        except (ValueError, ConfigError, RecursionError):
            continue
        for command, handler in declared:
            if handler is not None:
                sources[handler.file]
            yield EntryPoint(command, "command", path, _line_of(command, text), handler)


def _is_main(graph: Graph, symbol: Symbol) -> bool:
    if symbol.kind == "function":
        return symbol.name == "main" or graph.files[symbol.file].language == "csharp"
    language = graph.files[symbol.file].language
    is_static = symbol.flags & STATIC or language in ("kotlin", "scala")
    return symbol.kind == "method" and bool(is_static) and language != "python"


def _pyproject(sources: Sources, folder: str, text: str) -> Declared:
    data = tomllib.loads(text)
    for keys in _SCRIPT_TABLES:
        for name, target in _table(data, *keys).items():
            yield name, _python_target(sources, folder, str(target))


def _setup_cfg(sources: Sources, folder: str, text: str) -> Declared:
    parser = ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    for key in ("console_scripts", "gui_scripts"):
        for line in parser.get("options.entry_points", key, fallback="").splitlines():
            name, equals, target = line.partition("=")
            if equals:
                yield name.strip(), _python_target(sources, folder, target)


def _python_target(sources: Sources, folder: str, target: str) -> Symbol | None:
    module, _, name = (part.strip() for part in target.partition("[")[0].partition(":"))
    paths = [path for path in python_files(sources.graph, module) if path.startswith(folder)]
    if not paths:
        return None
    source = sources[min(paths, key=len)]
    for symbol in source.file.symbols:
        if symbol.kind == "import" and symbol.name == name:
            return Value(source, source.body.details[symbol.index].type).definition()
        if symbol.index and symbol.qualified == name:
            return symbol
    return source.file.symbols[0]


def _package_json(sources: Sources, folder: str, text: str) -> Declared:
    data = _table(json.loads(text))
    bins = _table(data, "bin")
    if isinstance(data.get("bin"), str) and data.get("name"):
        bins = {str(data["name"]).rpartition("/")[2]: data["bin"]}
    for name, target in bins.items():
        given = posixpath.normpath(str(target))
        stems = (posixpath.splitext(path)[0] for path in (given, _BUILT.sub("src/", given, 1)))
        paths = (given, *(stem + end for stem in stems for end in (".ts", ".js", ".mts", ".mjs")))
        files = (sources.graph.files.get(posixpath.join(folder, path)) for path in paths)
        yield name, next((file.symbols[0] for file in files if file), None)


def _cargo(sources: Sources, folder: str, text: str) -> Declared:
    data = tomllib.loads(text)
    start = f"{folder}/" if folder else ""
    mains = {
        s.file.removeprefix(start): s
        for s in sources.graph.named("main")
        if s.file.startswith(start) and not s.parent
    }
    names = {}
    for path in mains:
        if path == "src/main.rs":
            names[path] = _table(data, "package").get("name")
        elif found := re.fullmatch(r"src/bin/([^/]+?)(?:/main)?\.rs", path):
            names[path] = found[1]
    for table in map(_table, data["bin"] if isinstance(data.get("bin"), list) else ()):
        if "path" in table:
            names[posixpath.normpath(str(table["path"]))] = table.get("name")
    for path, name in sorted(names.items()):
        if isinstance(name, str):
            yield name, mains.get(path)


def _table(data: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _line_of(command: str, text: str) -> int:
    name = re.escape(command)
    found = re.search(rf'^[ \t]*"?{name}"?[ \t]*[=:]', text, re.MULTILINE)
    found = found or re.search(rf'"{name}"|"bin"', text)
    return text.count("\n", 0, found.start()) + 1 if found else 1
