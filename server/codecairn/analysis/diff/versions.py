"""The code of each definition that an edit may have touched, in a form that can be compared."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from typing import NamedTuple

from codecairn.analysis.excerpts import is_separable, without
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, CALLABLE_KINDS, HIDDEN, LOCAL, VALUE_KINDS, Symbol
from codecairn.languages.comparison.fingerprints import Code


class Version(NamedTuple):
    symbol: Symbol
    parent: Symbol | None
    #: Of its own code, without that of its members, its name, its layout and its comments.
    code: str
    members: frozenset[str]
    #: Its fields, constants and variants, whose order can have a meaning.
    values: tuple[str, ...]


def touched_versions(old: File | None, new: File | None) -> tuple[list[Version], list[Version]]:
    """Definitions whose lines are the same are left out. Mostly they are not even parsed."""
    if old is None or new is None:
        return _of_whole(old) if old else [], _of_whole(new) if new else []
    kept = _untouched(old, new)
    before, after = _touched(old, kept), _touched(new, kept.values())
    moved = _moved(old, before, new, after)
    if not (old.errors or new.errors):
        was = _of_excerpt(old, before, kept, moved)
        if was and (now := _of_excerpt(new, after, kept.values(), moved.values())):
            return was, now
    return _of_whole(old, kept, moved), _of_whole(new, kept.values(), moved.values())


def is_rearranged(old: File, new: File) -> bool:
    """For versions in which every definition is the same: whether some have changed places."""
    kept = _untouched(old, new)
    was, now = Code.of(old, kept), Code.of(new, kept.values())
    return was.fingerprint(old.symbols[0]) != now.fingerprint(new.symbols[0])


def _of_whole(
    file: File, untouched: Collection[Symbol] = (), moved: Collection[Symbol] = ()
) -> list[Version]:
    touched = _touched(file, untouched)
    code = Code.of(file, [*untouched, *moved])
    return _versions(file, code, [*touched, *untouched])[: len(touched)]


def _of_excerpt(
    file: File, touched: list[Symbol], untouched: Collection[Symbol], moved: Collection[Symbol]
) -> list[Version]:
    """Empty if the rest does not parse without the untouched definitions."""
    code = Code.of_excerpt(file.language, without(file, untouched), touched, moved)
    return _versions(file, code, touched) if code else []


def _moved(old: File, before: list[Symbol], new: File, after: list[Symbol]) -> dict[Symbol, Symbol]:
    """The two versions of each function that has the same lines, as in a type that was renamed."""
    was, now = _by_text(old, before), _by_text(new, after)
    return {was[text]: now[text] for text in was.keys() & now.keys()}


def _by_text(file: File, symbols: list[Symbol]) -> dict[str, Symbol]:
    """The functions whose name is theirs alone, and whose lines hold no other definition."""
    lines, starts = file.text.split("\n"), sorted(symbol.line for symbol in symbols)
    names = Counter(symbol.name for symbol in symbols)
    return {
        "\n".join(lines[s.start_line - 1 : s.end_line]): s
        for s in symbols
        if s.kind in CALLABLE_KINDS and names[s.name] == 1 and s.line < s.end_line <= len(lines)
        if bisect_right(starts, s.end_line) - bisect_left(starts, s.line) == 1
    }


def _touched(file: File, untouched: Collection[Symbol]) -> list[Symbol]:
    left_out = {symbol.index for symbol in untouched}
    for symbol in file.symbols:
        if symbol.parent in left_out:
            left_out.add(symbol.index)
    return [symbol for symbol in _apart(file) if symbol.index not in left_out]


def _untouched(old: File, new: File) -> dict[Symbol, Symbol]:
    """The two versions of each outermost function or type that has the same lines to itself."""
    before, after = old.text.split("\n"), new.text.split("\n")
    present = _alone(new)
    found: dict[Symbol, Symbol] = {}
    last = 0
    for key, was in _alone(old).items():
        if was.start_line > last and (now := present.get(key)) and was.end_line <= len(before):
            lines = before[was.start_line - 1 : was.end_line]
            if lines == after[now.start_line - 1 : now.end_line] and now.end_line <= len(after):
                found[was], last = now, was.end_line
    return found


def _alone(file: File) -> dict[Hashable, Symbol]:
    """The functions and types whose lines hold all their members, and no other definition."""
    apart = _apart(file)[1:]
    starts = sorted(symbol.line for symbol in apart)
    inside: dict[int, list[Symbol]] = defaultdict(list)
    for symbol in reversed(apart):
        inside[symbol.parent] += [symbol, *inside.get(symbol.index, ())]
    found: dict[Hashable, Symbol] = {}
    for symbol in filter(is_separable, apart):
        first, last, members = symbol.start_line, symbol.end_line, inside.get(symbol.index, ())
        count = bisect_right(starts, last) - bisect_left(starts, first)
        if count == 1 + len(members) and all(first <= each.line <= last for each in members):
            found[symbol.id, *(member.id for member in members)] = symbol
    return found


def _apart(file: File) -> list[Symbol]:
    """What is local to a function, or a field that a method assigns, is part of that function."""
    return [s for s in file.symbols if not s.index or not s.flags & (HIDDEN | LOCAL | ASSIGNED)]


def _versions(file: File, code: Code, symbols: list[Symbol]) -> list[Version]:
    members: dict[int, list[Symbol]] = defaultdict(list)
    for symbol in _apart(file):
        members[symbol.parent].append(symbol)
    return [
        Version(
            symbol,
            file.symbols[symbol.parent] if symbol.parent > 0 else None,
            fingerprint,
            frozenset(member.name for member in members[symbol.index]),
            tuple(member.name for member in members[symbol.index] if member.kind in VALUE_KINDS),
        )
        for symbol, fingerprint in zip(symbols, code.own_fingerprints(symbols), strict=True)
    ]
