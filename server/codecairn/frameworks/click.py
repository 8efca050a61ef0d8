"""Commands declared with Click or Typer, each under the names of its groups."""

from collections.abc import Iterator, Sequence

from codecairn.base.paths import name_of
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

_SUFFIXES = ("-command", "-cmd", "-group", "-grp")


def _commands(sources: Sequence[Source], scripts: Sequence[EntryPoint]) -> Iterator[EntryPoint]:
    """A group that a manifest declares as a script goes by that script's name."""
    names: dict[Symbol, str] = {}
    parents: dict[Symbol, Symbol | str] = {}
    commands: list[tuple[Symbol, Call, str]] = []
    for source in sources:
        for call in source.decorators(("command", "group")):
            symbol = call.owner
            parent = call.receiver.definition()
            library = "click" if parent in names else _library(call)
            if call.receiver.written.endswith(".cli"):
                library, parents[symbol] = "click", "flask"
            elif parent is not None:
                parents[symbol] = parent
            if library or (parent is not None and _is_group(source, parent)):
                names[symbol] = call.argument(0, "name").text() or _default_name(symbol)
                commands.append((symbol, call, library or "click"))
    for source in sources:
        for call in source.calls(("add_command", "add_typer")):
            if (child := call.argument(0).definition()) is not None:
                is_flask = call.receiver.written.endswith(".cli")
                if group := "flask" if is_flask else call.receiver.definition():
                    parents[child] = group
                if name := call.argument(1, "name").text():
                    names[child] = name
    programs = {script.handler: script.name for script in scripts if script.handler}
    by_file = {script.handler.file: script.name for script in scripts if script.handler}
    for symbol, call, library in commands:
        words: list[str] = []
        at: Symbol | str = symbol
        while isinstance(at, Symbol) and at in parents and len(words) < len(parents):
            words.append(names.get(at) or _own_name(sources[0], at))
            at = parents[at]
        if isinstance(at, Symbol):
            script = programs.get(at) or (by_file.get(at.file) if words else None)
            if script and not words:
                continue  # the manifest has it already
            stem = name_of(at.file).removesuffix(".py")
            at = script or names.get(at) or _own_name(sources[0], at) or stem
        name = " ".join(filter(None, (at, *reversed(words))))
        yield EntryPoint(name, "command", symbol.file, call.line, symbol, library)


def _library(call: Call) -> str:
    library = call.library.partition(".")[0]
    return "typer" if library == "typer" else "click" if library.endswith("click") else ""


def _is_group(source: Source, symbol: Symbol) -> bool:
    if source.sources.decorators(symbol, ("group",)):
        return True
    maker = source.sources.initialiser(symbol).call()
    return maker is not None and maker.name.endswith(("Group", "Typer"))


def _own_name(source: Source, group: Symbol) -> str:
    maker = source.sources.initialiser(group).call()
    return (maker.argument(0, "name") if maker else Value(source)).text() or ""


def _default_name(function: Symbol) -> str:
    name = function.name.lower().replace("_", "-").strip("-")
    return next((name.removesuffix(end) for end in _SUFFIXES if name.endswith(end)), name)


CLICK = Framework(
    name="click",
    family="python",
    hints=(r"@[\w.]*(?:command|group)\b", r"\.add_(?:command|typer)\(", r"Typer\("),
    commands=_commands,
)
