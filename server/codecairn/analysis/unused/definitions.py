"""The definitions that are judged: those that can be deleted by themselves."""

import re
from collections import Counter
from functools import cache

from msgspec import Struct

from codecairn.analysis.entrypoints.catalogue import is_bundled
from codecairn.analysis.rename.family import owner_of
from codecairn.analysis.roles import in_test_module, role_of_file
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    ASSIGNED,
    DECLARATION,
    HIDDEN,
    KEYED,
    LOCAL,
    PRIVATE,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.languages.packs.usages import USAGES
from codecairn.languages.registry import packs
from codecairn.languages.usage import Usage
from codecairn.resolve.spaces import rules_of

#: Fields and variants are left out: data names them, and their order may matter.
_MEMBER_KINDS = frozenset({"method", "function", "property", "constant"})
_OUTER_KINDS = _MEMBER_KINDS | {"variable"}
_WORD = re.compile(r"[$@#]*(\w+)[?!=]?", re.ASCII)


class Definition(Struct, eq=False):
    symbol: Symbol
    file: File
    usage: Usage
    #: The name without its sigil or closing mark.
    word: str
    #: The type that it is a member of.
    owner: Symbol | None
    #: Its first line, with the comment above it.
    first: int
    #: Its text from the comment to the end of its name, and from its own line to there.
    preamble: str
    heading: str
    text: str

    @property
    def is_member(self) -> bool:
        return self.owner is not None and not is_type(self.symbol)

    @property
    def is_private(self) -> bool:
        return (
            bool(self.symbol.flags & PRIVATE)
            or matches(self.usage.private_name, self.symbol.name)
            or is_found(self.usage.private_heading, self.heading)
        )


def usage_of(file: File) -> Usage | None:
    """None if the file's definitions are not judged, for its language."""
    pack = packs()[file.language]
    return None if pack.is_template or pack.is_markup else USAGES.get(rules_of(file).family)


def is_own_source(file: File) -> bool:
    """Not so tests, examples, migrations, and what is generated or someone else's."""
    return not role_of_file(file) and not is_bundled(file)


def definitions_in(graph: Graph, file: File) -> list[Definition]:
    """Outer ones first. A file that does not parse has none, as their ends are not known."""
    usage = usage_of(file)
    if usage is None or file.errors or file.problem or not is_own_source(file):
        return []
    lines, symbols = file.text.split("\n"), file.symbols
    visible = [s for s in symbols if not s.flags & (HIDDEN | LOCAL | ASSIGNED)]
    on_line = Counter((s.parent, line) for s in visible for line in {s.start_line, s.end_line})
    found = []
    for symbol in visible:
        parent, word = symbols[symbol.parent], _WORD.fullmatch(symbol.name)
        shares_a_line = max(on_line[symbol.parent, n] for n in (symbol.start_line, symbol.end_line))
        if not word or shares_a_line > 1 or not _is_judged(symbol, parent):
            continue
        if parent.kind == "module" and is_found(usage.used_heading, lines[parent.line - 1]):
            continue
        owner = owner_of(graph, symbol)
        if owner is None and (parent.kind == "extension" or symbol.kind == "method"):
            continue
        first = _with_comment(lines, symbol.start_line)
        heading = lines[symbol.line - 1].encode()[: symbol.column + len(symbol.name)]
        own = heading.decode(errors="ignore")
        preamble = "\n".join([*lines[first - 1 : symbol.line - 1], own])
        text = "\n".join(lines[symbol.line - 1 : symbol.end_line])
        found.append(Definition(symbol, file, usage, word[1], owner, first, preamble, own, text))
    return found


def matches(pattern: str, name: str) -> bool:
    return bool(pattern) and _compiled(pattern).fullmatch(name) is not None


def is_found(pattern: str, text: str) -> bool:
    return bool(pattern) and _compiled(pattern).search(text) is not None


_compiled = cache(re.compile)


def _is_judged(symbol: Symbol, parent: Symbol) -> bool:
    if symbol.flags & (KEYED | DECLARATION) or in_test_module(symbol):
        return False
    if parent.kind in ("interface", "trait", "type") or parent.flags & LOCAL:
        return False
    if is_type(parent) or parent.kind == "extension":
        is_variant = parent.kind == "enum" and symbol.kind == "constant"
        return is_type(symbol) or (symbol.kind in _MEMBER_KINDS and not is_variant)
    is_outer = not parent.index or parent.kind == "module"
    return is_outer and (is_type(symbol) or symbol.kind in _OUTER_KINDS)


def _with_comment(lines: list[str], start: int) -> int:
    """The first line of the comment that stands right above a line, or that line."""
    first = at = start
    while at > 1:
        above = lines[at - 2].lstrip()
        if above.startswith(("//", "# ", "/*")) and (at == first or above.startswith("/*")):
            first = at - 1
        elif not (above.startswith("*") and (at != first or above.endswith("*/"))):
            break
        at -= 1
    return first
