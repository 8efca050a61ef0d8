"""The roles of indexed files and definitions. Paths are judged in `facts.roles`."""

from functools import cache

from codecairn.base.compression import decompress
from codecairn.facts.files import File
from codecairn.facts.roles import Role, is_marked_generated, role_by_place
from codecairn.facts.spaces import PROPS
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph
from codecairn.languages.registry import pack_for, packs

_MOST_REMEMBERED = 100_000
#: By digest, whether a file says that it is generated.
_marked: dict[bytes, bool] = {}


@cache
def markup_languages() -> frozenset[str]:
    return frozenset(name for name, pack in packs().items() if pack.is_markup)


def is_template(graph: Graph, symbol: Symbol) -> bool:
    """Whether it is a template, or lies in one."""
    return packs()[graph.files[symbol.file].language].is_template


def is_markup(graph: Graph, symbol: Symbol) -> bool:
    return symbol.kind == "translation" or pack_for(graph.files[symbol.file].language).is_markup


def in_tests(graph: Graph, symbol: Symbol) -> bool:
    """Whether it is in a test file, or in a source file's own `tests` module, as in Rust."""
    return graph.files[symbol.file].is_test or in_test_module(symbol)


def in_test_module(symbol: Symbol) -> bool:
    if symbol.kind == "module" and symbol.qualified == "tests":
        return True
    return symbol.qualified.startswith("tests.")


def role_of_file(file: File) -> Role | None:
    """As `role_by_place`, but a generated file is also known by the mark at its top."""
    return role_by_place(file.path) or ("generated" if _is_marked(file) else None)


def _is_marked(file: File) -> bool:
    if (is_marked := _marked.get(file.digest)) is None:
        if len(_marked) >= _MOST_REMEMBERED:
            _marked.clear()
        is_marked = _marked[file.digest] = is_marked_generated(decompress(file.packed_text))
    return is_marked


def is_component(file: File) -> bool:
    """Whether the file as a whole is what a tag names."""
    return any(symbol.name == PROPS for symbol in file.symbols)
