"""A file's text without some of its definitions, which is quicker to parse."""

from collections.abc import Iterable

from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, LOCAL, Symbol, is_type


def is_separable(symbol: Symbol) -> bool:
    """Whether what is around it is likely to parse the same without its lines."""
    is_block = symbol.kind in CALLABLE_KINDS or symbol.kind == "property" or is_type(symbol)
    return is_block and symbol.line < symbol.end_line and not symbol.flags & (HIDDEN | LOCAL)


def without(file: File, definitions: Iterable[Symbol], *, keep_offsets: bool = False) -> bytes:
    """Their lines are left blank, so that all else keeps its line and column."""
    lines = file.text.encode().split(b"\n")
    for symbol in definitions:
        span = slice(symbol.start_line - 1, symbol.end_line)
        cut = lines[span]
        lines[span] = [b" " * len(line) for line in cut] if keep_offsets else [b""] * len(cut)
    return b"\n".join(lines)
