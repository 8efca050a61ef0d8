"""What a folder, file or definition is for, as far as its name tells."""

import re
from functools import lru_cache

from codecairn.index.graph import Graph
from codecairn.model.facts import Symbol
from codecairn.model.files import is_test_path

#: Languages whose headings, elements and selectors are indexed, but are seldom what is meant.
MARKUP = frozenset({"markdown", "html", "css"})

_ROLES = {
    "vendored": "vendor|vendored|third[_-]?party|node_modules",
    "docs": "docs?|documentation",
    # `com/example` is a package, not an example.
    "examples": r"examples|samples|demos|^example|^demo",
    "benchmarks": "benchmarks?|benches",
    "locales": "locales?|translations",
    "generated": "generated|__generated__",
    "scripts": "^scripts?|^hack",
    "config": r"^\.[^/]+",
}
_ROLE = re.compile(
    "|".join(f"(?<![^/])(?P<{role}>{names})/" for role, names in _ROLES.items()), re.IGNORECASE
)
_TESTS = re.compile(r"(?<![^/])\w+[_-]tests/")


def is_markup(graph: Graph, symbol: Symbol) -> bool:
    return graph.files[symbol.file].language in MARKUP


def in_tests(graph: Graph, symbol: Symbol) -> bool:
    """Whether it is in a test file, or in a source file's own `tests` module, as in Rust."""
    return graph.files[symbol.file].is_test or in_test_module(symbol)


def in_test_module(symbol: Symbol) -> bool:
    if symbol.kind == "module" and symbol.qualified == "tests":
        return True
    return symbol.qualified.startswith("tests.")


@lru_cache(maxsize=4096)
def role_of(path: str) -> str:
    """The role of a file, or of a folder given with a closing slash. "" is the project proper."""
    if found := _ROLE.search(path):
        return found.lastgroup or ""
    if is_test_path(path) or _TESTS.search(path):
        return "tests"
    return "generated" if ".min." in path or ".pb." in path or "_pb2." in path else ""
