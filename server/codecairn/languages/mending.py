"""Facts for a file that does not parse, with the help of its last version that did."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from codecairn.facts.symbols import Facts
from codecairn.languages.extract import parse_as
from codecairn.languages.parsing import errors_in
from codecairn.languages.registry import packs

_UNDONE_ONE_BY_ONE = 6
_LONGEST_COMPARISON = 3000


class _Hunk(NamedTuple):
    """Rows of the good text, and the rows of the broken text that replace them."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def mend(language: str, good: bytes, broken: bytes, extract: Callable[[bytes], Facts]) -> Facts:
    """Undo the edits nearest the error until the file parses, and give the facts of the result.

    Their line numbers are those of the broken text.
    """
    pack = packs()[language]
    old, new = good.split(b"\n"), broken.split(b"\n")
    allowed = len(errors_in(parse_as(pack, good)[2]))
    errors = errors_in(parse_as(pack, broken)[2])
    row = errors[0].start_point[0] if errors else 0
    hunks = sorted(_hunks(old, new), key=lambda h: max(h.new_start - row, row - h.new_end, 0))
    nearest = hunks[:_UNDONE_ONE_BY_ONE]
    trials = [*([hunk] for hunk in nearest), *(nearest[:n] for n in range(2, len(nearest)))]
    for undone in (*trials, hunks):
        source, rows = _undo(old, new, undone)
        if undone is hunks or len(errors_in(parse_as(pack, source)[2])) <= allowed:
            break
    facts = extract(source)
    facts.body.pieces = b""  # their offsets are not those of the broken text
    for symbol in facts.head.symbols:
        symbol.line = rows[symbol.line - 1] + 1
        symbol.start_line = rows[symbol.start_line - 1] + 1
        symbol.end_line = rows[symbol.end_line - 1] + 1
    for site in facts.body.sites:
        site.line = rows[site.line - 1] + 1
    facts.head.symbols[0].end_line = len(new)
    facts.head.errors = len(errors)
    facts.head.problem = f"syntax error near line {row + 1}"
    return facts


def _hunks(old: list[bytes], new: list[bytes]) -> list[_Hunk]:
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    rest = shortest - start
    tail = next((back for back in range(rest) if old[-1 - back] != new[-1 - back]), rest)
    before, after = old[start : len(old) - tail], new[start : len(new) - tail]
    if len(before) + len(after) > _LONGEST_COMPARISON:
        return [_Hunk(start, start + len(before), start, start + len(after))]
    return [
        _Hunk(start + a, start + b, start + c, start + d)
        for tag, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
    ]


def _undo(old: list[bytes], new: list[bytes], hunks: list[_Hunk]) -> tuple[bytes, list[int]]:
    """The text, and for each of its rows the row of the broken text that it stands for."""
    lines, rows = list(new), list(range(len(new)))
    for a, b, c, d in sorted(hunks, reverse=True):
        last = min(max(c, d - 1), len(new) - 1)
        lines[c:d] = old[a:b]
        rows[c:d] = [min(c + step, last) for step in range(b - a)]
    return b"\n".join(lines), rows or [0]
