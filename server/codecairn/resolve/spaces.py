"""Which space each symbol is in, and under which names the tables list it."""

from collections.abc import Iterator
from typing import Final

from codecairn.facts.files import File
from codecairn.facts.spaces import inside, key_space, namespace, private_space
from codecairn.facts.symbols import (
    ABSTRACT,
    GLOBAL,
    HIDDEN,
    KEYED,
    LOCAL,
    MIXIN,
    PRIVATE,
    Symbol,
    is_type,
)
from codecairn.facts.templates import files_space, slot_of
from codecairn.languages.registry import pack_for
from codecairn.languages.rules import Rules

# Names that no source can spell.
CONSTRUCTOR: Final = "<constructor>"
EXTENSIONS: Final = "<extension>"
ABSTRACTS: Final = "<abstract>"


def rules_of(file: File) -> Rules:
    return pack_for(file.language).rules


def is_library(symbol: Symbol) -> bool:
    return symbol.file[0] == "\0"


def extension_space(family: str, type_name: str) -> str:
    """Where the members of every extension of a type of this name are listed."""
    return f"+{family}:{type_name}"


def interface_space(family: str) -> str:
    """Where abstract methods are listed by name, in a language with structural typing."""
    return f"?{family}"


def hosts_space(family: str) -> str:
    """Where every use of a mixin is listed, by the mixin's name."""
    return f"<{family}"


def members_space(family: str) -> str:
    """Where the members of every type are listed by name."""
    return f"*{family}"


def types_space(family: str) -> str:
    """Where every type is listed by its name in lower case."""
    return f"**{family}"


def slot_name(symbol: Symbol) -> str:
    return CONSTRUCTOR if symbol.kind == "constructor" else symbol.name


def inner_space(symbol: Symbol) -> str:
    """The space of a type's or a namespace's members."""
    if symbol.flags & LOCAL:
        return f"{symbol.space}>{symbol.name}#{symbol.key}"
    return inside(symbol.space, symbol.name)


def place(file: File, public: str = "") -> None:
    """Say which space each of a file's symbols is in."""
    place_symbols(file, file.symbols, public)


def place_symbols(file: File, symbols: list[Symbol], public: str = "") -> None:
    rules = rules_of(file)
    private = private_space(file.path)
    top = symbols[0]
    top.space = public or rules.space(file.path, file.package)
    inner = {0: top.space}
    is_included = rules.is_included(file.path)
    for symbol in symbols[1:]:
        if symbol.flags & KEYED:
            continue
        parent = symbols[symbol.parent]
        is_private = symbol.flags & PRIVATE and (symbol.kind == "import" or not is_included)
        if symbol.kind == "mixing":
            symbol.space = hosts_space(rules.family)
        elif is_private and (parent is top or _is_namespace(parent)):
            symbol.space = private
        elif symbol.flags & GLOBAL and parent is top:
            symbol.space = namespace(rules.family)
        elif symbol.kind == "extension" or (symbol.flags & LOCAL and not _holds_members(parent)):
            symbol.space = f"{private}#{parent.key}"
        else:
            if parent.index not in inner:
                extends = parent.kind == "extension"
                space = extension_space(rules.family, parent.name) if extends else ""
                inner[parent.index] = space or inner_space(parent)
            symbol.space = inner[parent.index]


def slots(file: File, part: range | None = None) -> Iterator[tuple[Symbol, str, str]]:
    """The lists that each symbol is in, or each of those in a part."""
    rules = rules_of(file)
    start, stop = (0, None) if part is None else (part.start, part.stop)
    members, types = members_space(rules.family), types_space(rules.family)
    if (own := pack_for(file.language)).is_template and start == 0 != stop:
        yield file.symbols[0], files_space(rules.family * own.has_links), slot_of(file.path)
    for symbol in file.symbols[max(start, 1) : stop]:
        if _is_namespace(symbol):
            continue
        yield symbol, symbol.space, slot_name(symbol)
        if not symbol.flags & (HIDDEN | LOCAL | KEYED):
            if is_type(symbol):
                yield symbol, types, symbol.name.lower()
            elif is_type(file.symbols[symbol.parent]):
                yield symbol, members, symbol.name
        if symbol.kind == "extension":
            if file.declarations.details[symbol.index].bases:
                yield symbol, extension_space(rules.family, symbol.name), EXTENSIONS
        elif symbol.flags & KEYED:
            yield symbol, key_space(), symbol.name
        elif symbol.flags & ABSTRACT:
            yield symbol, symbol.space, ABSTRACTS
            if rules.structural:
                yield symbol, interface_space(rules.family), symbol.name


def namespaces_of(file: File) -> Iterator[str]:
    space = file.symbols[0].space
    while ">" in space:
        yield space
        space = space.rpartition(">")[0]
    yield from (inner_space(symbol) for symbol in file.symbols if _is_namespace(symbol))


def _is_namespace(symbol: Symbol) -> bool:
    return symbol.kind == "module" and not symbol.flags & MIXIN


def _holds_members(symbol: Symbol) -> bool:
    return is_type(symbol) or symbol.kind in ("extension", "module")
