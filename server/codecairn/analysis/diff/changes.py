"""The definitions that differ between two versions of some files."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Literal, NamedTuple

from codecairn.analysis.diff.baseline import OldFiles
from codecairn.base.cancellation import checkpoint
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, CALLABLE_KINDS, HIDDEN, LOCAL, VALUE_KINDS, Symbol
from codecairn.index.graph import Graph
from codecairn.languages.comparison.fingerprints import Code
from codecairn.languages.registry import packs

Kind = Literal["added", "removed", "renamed", "signature", "body"]

_ORDER = ("removed", "renamed", "signature", "body", "added")
_LAYOUT = re.compile(r"[\s,'\"]+")


class Change(NamedTuple):
    kind: Kind
    old: Symbol | None
    new: Symbol | None
    #: The type around it was added, removed or renamed, which says it all.
    implied: bool = False

    @property
    def symbol(self) -> Symbol:
        found = self.new or self.old
        assert found is not None
        return found


class _Version(NamedTuple):
    symbol: Symbol
    parent: Symbol | None
    #: Of its own code, without that of its members, its name, its layout and its comments.
    code: str
    members: frozenset[str]
    #: Its fields, constants and variants, whose order can have a meaning.
    values: tuple[str, ...]


def changes_between(graph: Graph, old_files: OldFiles) -> list[Change]:
    """The most disruptive first. A file's top level stands for its imports and loose code."""
    changes: list[Change] = []
    gone: list[_Version] = []
    come: list[_Version] = []
    for path, old in old_files.items():
        checkpoint()
        new = graph.files.get(path)
        kept = _untouched(old, new) if old and new else {}
        old_code = Code(old, kept) if old else None
        new_code = Code(new, kept.values()) if new else None
        before, after = _versions(old, old_code), _versions(new, new_code)
        count = len(changes)
        for same in (_with_code, _with_signature, _by_name):
            for was, now in _pair(before, after, same):
                if was.code != now.code or _is_reordered(was, now):
                    changes.append(Change(_kind(was.symbol, now.symbol), was.symbol, now.symbol))
        if old and new and old_code and new_code and not (before or after or changes[count:]):
            # Every definition is the same, but they may have changed places.
            tops = old.symbols[0], new.symbols[0]
            if old_code.fingerprint(tops[0]) != new_code.fingerprint(tops[1]):
                changes.append(Change("body", *tops))
        gone += before
        come += after
    moves = [
        *_pair(gone, come, _moved, only_unique=True),
        *_pair(gone, come, _renamed, only_unique=True),
    ]
    olds = {v.symbol for v in (*gone, *(was for was, _ in moves))}
    news = {v.symbol for v in (*come, *(now for _, now in moves))}
    for was, now in moves:
        implied = was.symbol.name == now.symbol.name and _inside(was, olds) and _inside(now, news)
        changes.append(Change("renamed", was.symbol, now.symbol, implied))
    changes += [Change("removed", v.symbol, None, _inside(v, olds)) for v in gone]
    changes += [Change("added", None, v.symbol, _inside(v, news)) for v in come]
    # A whole file that comes or goes is told by its definitions, if it has any.
    told = {c.symbol.file for c in changes if c.symbol.index}
    shown = (c for c in changes if c.symbol.index or c.kind == "body" or c.symbol.file not in told)
    files = (old or graph.files[path] for path, old in old_files.items())
    markup = {file.path for file in files if packs()[file.language].is_markup}
    return sorted(
        shown,
        key=lambda c: (c.symbol.file in markup, _ORDER.index(c.kind), c.symbol.file, c.symbol.line),
    )


def _untouched(old: File, new: File) -> dict[Symbol, Symbol]:
    """The two versions of each function whose lines are the same, and hold no other definition."""
    before, after = _by_text(old), _by_text(new)
    return {before[key]: after[key] for key in before.keys() & after.keys()}


def _by_text(file: File) -> dict[tuple[int, str], Symbol]:
    lines, apart = file.text.split("\n"), _apart(file)
    starts = sorted(symbol.line for symbol in apart)
    return {
        (s.id, "\n".join(lines[s.start_line - 1 : s.end_line])): s
        for s in apart
        if s.kind in CALLABLE_KINDS and s.line < s.end_line <= len(lines)
        if bisect_right(starts, s.end_line) - bisect_left(starts, s.line) == 1
    }


def _apart(file: File) -> list[Symbol]:
    """What is local to a function, or a field that a method assigns, is part of that function."""
    return [s for s in file.symbols if not s.index or not s.flags & (HIDDEN | LOCAL | ASSIGNED)]


def _versions(file: File | None, code: Code | None) -> list[_Version]:
    if file is None or code is None:
        return []
    apart = _apart(file)
    members: dict[int, list[Symbol]] = defaultdict(list)
    for symbol in apart:
        members[symbol.parent].append(symbol)
    return [
        _Version(
            symbol,
            file.symbols[symbol.parent] if symbol.parent > 0 else None,
            fingerprint,
            frozenset(member.name for member in members[symbol.index]),
            tuple(member.name for member in members[symbol.index] if member.kind in VALUE_KINDS),
        )
        for symbol, fingerprint in zip(apart, code.own_fingerprints(apart), strict=True)
    ]


def _is_reordered(was: _Version, now: _Version) -> bool:
    kept = set(was.values) & set(now.values)
    before, after = (list(dict.fromkeys(filter(kept.__contains__, v.values))) for v in (was, now))
    return before != after


def _pair(
    before: list[_Version],
    after: list[_Version],
    identity: Callable[[_Version], Hashable],
    *,
    only_unique: bool = False,
) -> Iterator[tuple[_Version, _Version]]:
    """The versions that agree on `identity`, which are taken out of both lists."""
    groups: dict[Hashable, tuple[list[_Version], list[_Version]]] = defaultdict(lambda: ([], []))
    for side, versions in enumerate((before, after)):
        for version in versions:
            groups[identity(version)][side].append(version)
    pairs = [
        pair
        for olds, news in groups.values()
        if not only_unique or len(olds) == len(news) == 1
        for pair in zip(olds, news, strict=False)
    ]
    paired = {version.symbol for pair in pairs for version in pair}
    before[:] = [v for v in before if v.symbol not in paired]
    after[:] = [v for v in after if v.symbol not in paired]
    return iter(pairs)


def _by_name(version: _Version) -> Hashable:
    return version.symbol.qualified, version.symbol.index == 0


def _with_signature(version: _Version) -> Hashable:
    return _by_name(version), version.symbol.shape


def _with_code(version: _Version) -> Hashable:
    return _by_name(version), version.code


def _moved(version: _Version) -> Hashable:
    return version.symbol.name, version.symbol.kind, version.code, version.members


def _renamed(version: _Version) -> Hashable:
    around = version.parent.qualified if version.parent else ""
    return version.symbol.file, around, version.symbol.kind, version.code, version.members


def _inside(version: _Version, symbols: set[Symbol]) -> bool:
    return version.parent in symbols


def _kind(old: Symbol, new: Symbol) -> Kind:
    if old.shape != new.shape or old.kind != new.kind:
        return "signature"
    if not new.index or new.kind in VALUE_KINDS:
        return "body"
    return (
        "body" if _LAYOUT.sub("", old.signature) == _LAYOUT.sub("", new.signature) else "signature"
    )
