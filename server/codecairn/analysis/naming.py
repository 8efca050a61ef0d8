"""From the name that someone gives to the one definition that they mean. It never guesses."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from codecairn.analysis.entrypoints.lookup import entries_like, entries_named, is_request
from codecairn.analysis.frames import frames_in, stack_of, symbols_at
from codecairn.analysis.keys import KEY_KINDS, is_only_used, keys_named, same_key
from codecairn.analysis.roles import is_component, is_markup
from codecairn.analysis.search.names import by_prominence, near_names
from codecairn.base.errors import AmbiguousSymbol, InvalidArgument, SymbolNotFound, for_reader
from codecairn.base.paths import name_of
from codecairn.base.wording import shortened
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, Symbol, is_type
from codecairn.files.paths import is_within, relative_path
from codecairn.index.graph import Graph
from codecairn.index.names import fold
from codecairn.resolve.spaces import rules_of

_LISTED = 12
_SUGGESTED = 5
_POSITION = re.compile(r"L?([0-9]{1,9})(?::([0-9]{1,9})|-[0-9]{1,9})?")
_IN_FILE = re.compile(r"((?:[A-Za-z]:(?=[\\/]))?[^:#]+)(?:::?|#)\s*(.+)")
_PLACE = re.compile(r'(?!at |from |#|--> |thread |.* in )([^"\n]+?\.\w+):[0-9]+(?::[0-9]+)?')
_SEPARATOR = re.compile(r"::|->|[.#\\/:]")
_RECEIVER = re.compile(r"\(\*?(\w+)\)(?=\.)")
_OUTSIDE = re.compile(r"^(?:/|[A-Za-z]:/)|(?:^|/)\.\.(?:/|$)")


def find_symbol(graph: Graph, root: Path, name: str, scope: str = "") -> Symbol:
    """A file or module gives its top level, whose kind is "file". `scope` is root-relative.

    Raises AmbiguousSymbol, SymbolNotFound, InvalidArgument and OutsideProject.
    """
    given, name = name, _bare(name)
    if not name:
        raise InvalidArgument("The name is empty", "Give a name such as `Class.method`.")
    if framed := [s for s in at_frame(graph, root, given) if is_within(s.file, scope)]:
        if len(framed) > 1:
            raise _ambiguous(graph, name, framed)
        return framed[0]
    if not _PLACE.fullmatch(name) and any(frames_in(given)):
        raise SymbolNotFound(
            f"The frame {name[:200]!r} is in no indexed file" + (f" under {scope}" * bool(scope)),
            "Give a frame of the project's own code.",
        )
    if is_request(name) and (handler := _handler(graph, name, scope)):
        return handler
    if is_request(name) and "." not in name.rpartition("/")[2]:
        raise _no_route(graph, name)
    found = candidates(graph, root, name)
    found = [s for s in found if is_within(s.file, scope) or s.kind in KEY_KINDS]
    # A heading or a selector that bears a function's name does not make that name ambiguous.
    code = _without_rebindings([s for s in found if not is_markup(graph, s)])
    if not code and (handler := _handler(graph, name, scope)):
        return handler
    found = code or found
    if not found:
        raise _not_found(graph, root, name, scope)
    if len(found) > 1:
        raise _ambiguous(graph, name, found)
    return found[0]


def candidates(graph: Graph, root: Path, name: str) -> list[Symbol]:
    """Everything that a name could mean, in no particular order."""
    name = _bare(name)
    if split := _IN_FILE.fullmatch(name):
        files = files_named(graph, root, split[1])
        if found := [symbol for file in files for symbol in _in_file(file, split[2])]:
            return found
    if name in graph.files:
        return [graph.files[name].symbols[0]]
    kind, _, key = name.partition(":")
    if kind in KEY_KINDS:
        return _once_each(graph, [s for s in keys_named(graph, key) if _is_key_of(kind, s)])
    found = [s for s in graph.named(name) if s.kind not in KEY_KINDS]
    found, keys = found or _dotted(graph, segments(name)), keys_named(graph, name)
    if keys:
        # A text, or a key with a plain word for its name, gives way to code of that name.
        keys = [key for key in keys if not found or name.isupper()]
        found = _once_each(graph, sorted(keys, key=lambda s: s.kind in KEY_KINDS) + found)
    if name[:1].isupper() and (components := _components(graph, [name])):
        # A variable or a field of its name only passes the component on, or declares its type.
        others = [symbol for symbol in found if symbol.kind not in ("field", "variable")]
        found = [*(file.symbols[0] for file in components), *others]
    if not found:
        files = files_named(graph, root, name) or _modules(graph, segments(name))
        found = [file.symbols[0] for file in files]
    found = found or _exported(graph, segments(name)) or _of_component(graph, segments(name))
    return _without_constructors(graph, found)


def at_frame(graph: Graph, root: Path, text: str) -> list[Symbol]:
    """What a stack frame means; of several frames, the innermost that is in the project."""
    text = text.strip().removeprefix("`").removesuffix("`")
    if place := _PLACE.fullmatch(text):
        # A plain `file:line` is a frame only if its path can only be another machine's.
        path = place[1].replace("\\", "/")
        if not _OUTSIDE.match(path) or ".." in path or os.path.lexists(root / path):
            return []
    elif re.fullmatch(r"\S+\(\)", text) and candidates(graph, root, text):
        return []
    return next(filter(None, (symbols_at(graph, frame) for frame in stack_of(text))), [])


def unique_name(graph: Graph, symbol: Symbol) -> str:
    """A name that means this symbol and no other."""
    file = graph.files[symbol.file]
    if symbol.kind == "route":
        return f"{file.path}:{symbol.line}"
    if not symbol.index:
        return file.path
    if is_only_used(symbol):
        return f"{symbol.kind}:{symbol.name}"
    for form in (symbol.qualified, str(symbol.line)):
        if _in_file(file, form) == [symbol]:
            return f"{file.path}:{form}"
    return f"{file.path}:{symbol.line}:{symbol.column + 1}"


def files_named(graph: Graph, root: Path, given: str) -> list[File]:
    """The indexed file at a path, else those whose paths end with it."""
    path = given.strip().replace("\\", "/")
    if path not in graph.files and ("." not in name_of(path) or len(path) > 4000):
        return []
    path = relative_path(root, path) if _OUTSIDE.search(path) else path.removeprefix("./")
    if path in graph.files:
        return [graph.files[path]]
    ending = f"/{path}"
    return [file for other, file in graph.files.items() if other.endswith(ending)]


def segments(name: str) -> list[str]:
    """The parts of a qualified name, however its language writes it: `a::B#c`, `(*T).M`."""
    parts = [part for part in _SEPARATOR.split(_RECEIVER.sub(r"\1", name)) if part]
    return parts[1:] if parts[:1] == ["crate"] and len(parts) > 1 else parts


def _is_key_of(kind: str, symbol: Symbol) -> bool:
    return (kind == "translation") == (symbol.kind == "translation")


def _once_each(graph: Graph, symbols: list[Symbol]) -> list[Symbol]:
    """The places that set one key, and the variables that hold it, are one thing."""
    found: list[Symbol] = []
    told: set[Symbol] = set()
    for symbol in symbols:
        if symbol not in told:
            told.update(same := same_key(graph, symbol))
            found.append(next((s for s in same if s in symbols and not is_only_used(s)), symbol))
    return found


def _bare(name: str) -> str:
    return name.strip().strip("`").removesuffix("()")


def _handler(graph: Graph, name: str, scope: str) -> Symbol | None:
    """What answers a route or runs a command."""
    entries = [
        entry
        for entry in entries_named(graph, name)
        if is_within(entry.file, scope) or (entry.handler and is_within(entry.handler.file, scope))
    ]
    handlers = {(e.handler.id, e.handler.line): e.handler for e in entries if e.handler}
    if len(handlers) > 1:
        is_distinct = len({entry.name for entry in entries}) == len(entries)
        names = ", ".join(f"`{entry.name}`" for entry in entries[:_LISTED])
        listed = names if is_distinct else _listed(graph, list(handlers.values())[:_LISTED])
        raise AmbiguousSymbol(
            f"{name[:200]!r} names {len(entries):,} entry points", f"Give one of these: {listed}."
        )
    if entries and not handlers:
        raise SymbolNotFound(
            f"The handler of {entries[0].name} is not known to be in the project",
            f"See its declaration at {entries[0].file}:{entries[0].line}.",
        )
    return next(iter(handlers.values()), None)


def _no_route(graph: Graph, name: str) -> SymbolNotFound:
    near = entries_like(graph, name) or entries_like(graph, name.split()[-1])
    names = ", ".join(dict.fromkeys(f"`{entry.name}`" for entry in near[:_SUGGESTED]))
    listing = for_reader(
        "code_search with the query / lists the routes.",
        shell="`codecairn search /` lists the routes.",
        editor="Check its method and path.",
    )
    advice = f"Did you mean {names}?" if near else listing
    return SymbolNotFound(f"No route is {name[:200]!r}", advice)


def _in_file(file: File, name: str) -> list[Symbol]:
    if position := _POSITION.fullmatch(name):
        return _at(file, int(position[1]), int(position[2] or 0))
    visible = [s for s in file.symbols if not s.flags & HIDDEN]
    dotted = ".".join(segments(name))
    return (
        [s for s in visible if s.qualified == name]
        or [s for s in visible if s.qualified == dotted]
        or [s for s in visible if s.name == name or s.qualified.endswith(f".{dotted}")]
    )


def _at(file: File, line: int, column: int) -> list[Symbol]:
    """What is defined on a line, else what surrounds it."""
    if not 1 <= line <= file.symbols[0].end_line:
        return []
    here = [s for s in file.symbols if s.line == line and not s.flags & HIDDEN]
    if exact := [s for s in here if s.column + 1 == column]:
        return exact
    indexes = {s.index for s in here}
    return [s for s in here if s.parent not in indexes] or [file.enclosing(line)]


def _dotted(graph: Graph, parts: Sequence[str]) -> list[Symbol]:
    if len(parts) < 2:
        return []
    dotted = ".".join(parts)
    ending, whole = f".{dotted}", []
    found = []
    for symbol in (s for s in graph.named(parts[-1]) if s.kind not in KEY_KINDS):
        own = f".{symbol.qualified}"
        if own.endswith(ending):
            found.append(symbol)
        elif ending.endswith(own):
            full = ".".join(segments(graph.full_name(symbol)))
            if full == dotted:
                whole.append(symbol)
            elif f".{full}".endswith(ending) or (
                _path_name(graph.files[symbol.file]) + own
            ).endswith(ending):
                found.append(symbol)
    return whole + [s for s in found if s.qualified == dotted] if whole else found


def _modules(graph: Graph, parts: Sequence[str]) -> list[File]:
    if not parts:
        return []
    ending = "." + ".".join(parts)
    likely = (file for path, file in graph.files.items() if parts[-1] in path)
    found = [file for file in likely if _path_name(file).endswith(ending)]
    return [file for file in found if graph.module_name(file.path) == ending[1:]] or found


def _path_name(file: File) -> str:
    """A path as a dotted module, with a leading dot."""
    parts = file.path.rpartition(".")[0].split("/")
    return "." + ".".join(parts[:-1] if parts[-1] in rules_of(file).package_files else parts)


def _exported(graph: Graph, parts: Sequence[str]) -> list[Symbol]:
    """What a module passes on from another, named as its users import it: `flask.Flask.run`."""
    for at in range(len(parts) - 1, max(0, len(parts) - 3), -1):
        found = [
            s for file in _modules(graph, parts[:at]) for s in _imported(graph, file, parts[at])
        ]
        for member in parts[at + 1 :]:
            found = [m for owner in found for m in graph.members(owner) if m.name == member]
        if found:
            return list(dict.fromkeys(found))
    return []


def _of_component(graph: Graph, parts: Sequence[str]) -> list[Symbol]:
    """A component goes by its file's name, so `Card.title` is whatever `title` is in that file."""
    return [s for file in _components(graph, parts[:-1]) for s in _in_file(file, parts[-1])]


def _components(graph: Graph, parts: Sequence[str]) -> list[File]:
    return [file for file in _modules(graph, parts) if is_component(file)]


def _imported(graph: Graph, file: File, name: str) -> Iterator[Symbol]:
    inspection = graph.inspect(file.path)
    aliases = [s for s in file.symbols if s.kind == "import" and s.name == name]
    found = [inspection.definition(file.body.details[alias.index].type) for alias in aliases]
    yield from filter(None, found or [inspection.export(name)])


def _without_constructors(graph: Graph, found: list[Symbol]) -> list[Symbol]:
    """Where a constructor bears its class's name, that name means the class."""
    types = {s.name for s in found if is_type(s)}
    return [s for s in found if s.kind != "constructor" or s.name not in types]


def _without_rebindings(found: list[Symbol]) -> list[Symbol]:
    """After `view = wrap(view)`, the name still means the function."""
    functions = {(s.file, s.qualified) for s in found if s.kind == "function"}
    return [s for s in found if s.kind != "variable" or (s.file, s.qualified) not in functions]


def _ambiguous(graph: Graph, name: str, found: list[Symbol]) -> AmbiguousSymbol:
    found = by_prominence(graph, found)
    search = for_reader("code_search", shell="`codecairn search`", editor="a search for the name")
    more = f"; {search} lists the other {len(found) - _LISTED:,}" if found[_LISTED:] else ""
    return AmbiguousSymbol(
        f"{name[:200]!r} names {len(found):,} definitions",
        f"Give one of these: {_listed(graph, found[:_LISTED])}{more}.",
    )


def _not_found(graph: Graph, root: Path, name: str, scope: str) -> SymbolNotFound:
    what = f"Nothing is named {name[:200]!r}" + (f" under {scope}" if scope else "")
    wanted, files = name, []
    if split := _IN_FILE.fullmatch(name):
        files = files_named(graph, root, split[1])
        if files and _POSITION.fullmatch(split[2]):
            return SymbolNotFound(
                f"{files[0].path} has no line {split[2]}", "Give a line of the file, or a name."
            )
        if not files and re.search(r"\.\w+$", split[1]):
            what = f"No indexed file is named {split[1][:200]!r}"
        wanted = split[2] if files else name
    if inherited := _inherited(graph, segments(wanted)):
        return SymbolNotFound(f"{what}, but it is inherited", f"Pass {_listed(graph, inherited)}.")
    near = (scope and candidates(graph, root, name)) or _near(graph, segments(wanted), files)
    if near:
        return SymbolNotFound(what, f"Did you mean {_listed(graph, near[:_SUGGESTED])}?")
    return SymbolNotFound(
        what,
        for_reader(
            "Look for it with code_search; index_status with a path says why a file is left out.",
            shell="Try `codecairn search`; `codecairn status PATH` says why a file is left out.",
            editor="Check the spelling, or put the cursor on its name.",
        ),
    )


def _inherited(graph: Graph, parts: Sequence[str]) -> list[Symbol]:
    found = []
    for owner in graph.named(parts[-2])[:_SUGGESTED] if len(parts) > 1 else ():
        members = (member for base in graph.ancestors(owner) for member in graph.members(base))
        found += [member for member in members if member.name == parts[-1]][:1]
    return list(dict.fromkeys(found))


def _near(graph: Graph, parts: Sequence[str], files: Sequence[File]) -> list[Symbol]:
    """Similar names, those in the named class or file first."""
    if not parts:
        return []
    paths = {file.path for file in files}
    owner = fold(parts[-2]) if len(parts) > 1 else None

    def is_close(symbol: Symbol) -> bool:
        return symbol.file in paths or bool(owner and owner in fold(symbol.file + symbol.qualified))

    close = near_names(graph, parts[-1], is_close) if paths or owner else []
    return list(dict.fromkeys([*close, *near_names(graph, parts[-1])]))


def _listed(graph: Graph, symbols: Sequence[Symbol]) -> str:
    """Overloads are named by their lines, so their signatures tell them apart."""
    names = [(unique_name(graph, symbol), symbol) for symbol in symbols]
    return ", ".join(
        f"`{name}`" + (f" for {shortened(s.signature, 80)}" if _needs_signature(name, s) else "")
        for name, s in names
    )


def _needs_signature(name: str, symbol: Symbol) -> bool:
    return (
        symbol.kind in CALLABLE_KINDS
        and bool(symbol.signature)
        and symbol.name not in name.rpartition(":")[2]
    )
