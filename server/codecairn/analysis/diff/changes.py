"""The definitions that differ between two versions of some files."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Literal, NamedTuple

from codecairn.analysis.diff.baseline import OldFiles
from codecairn.analysis.diff.versions import Version, is_rearranged, touched_versions
from codecairn.base.cancellation import checkpoint
from codecairn.facts.symbols import VALUE_KINDS, Symbol
from codecairn.index.graph import Graph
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


def changes_between(graph: Graph, old_files: OldFiles) -> list[Change]:
    """The most disruptive first. A file's top level stands for its imports and loose code."""
    changes: list[Change] = []
    gone: list[Version] = []
    come: list[Version] = []
    for path, old in old_files.items():
        checkpoint()
        new = graph.files.get(path)
        before, after = touched_versions(old, new)
        count = len(changes)
        for same in (_with_code, _with_signature, _by_name):
            for was, now in _pair(before, after, same):
                if was.code != now.code or _is_reordered(was, now):
                    changes.append(Change(_kind(was.symbol, now.symbol), was.symbol, now.symbol))
        if old and new and not (before or after or changes[count:]) and is_rearranged(old, new):
            changes.append(Change("body", old.symbols[0], new.symbols[0]))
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


def _is_reordered(was: Version, now: Version) -> bool:
    kept = set(was.values) & set(now.values)
    before, after = (list(dict.fromkeys(filter(kept.__contains__, v.values))) for v in (was, now))
    return before != after


def _pair(
    before: list[Version],
    after: list[Version],
    identity: Callable[[Version], Hashable],
    *,
    only_unique: bool = False,
) -> Iterator[tuple[Version, Version]]:
    """The versions that agree on `identity`, which are taken out of both lists."""
    groups: dict[Hashable, tuple[list[Version], list[Version]]] = defaultdict(lambda: ([], []))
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


def _by_name(version: Version) -> Hashable:
    return version.symbol.qualified, version.symbol.index == 0


def _with_signature(version: Version) -> Hashable:
    return _by_name(version), version.symbol.shape


def _with_code(version: Version) -> Hashable:
    return _by_name(version), version.code


def _moved(version: Version) -> Hashable:
    return version.symbol.name, version.symbol.kind, version.code, version.members


def _renamed(version: Version) -> Hashable:
    around = version.parent.qualified if version.parent else ""
    return version.symbol.file, around, version.symbol.kind, version.code, version.members


def _inside(version: Version, symbols: set[Symbol]) -> bool:
    return version.parent in symbols


def _kind(old: Symbol, new: Symbol) -> Kind:
    if old.shape != new.shape or old.kind != new.kind:
        return "signature"
    if not new.index or new.kind in VALUE_KINDS:
        return "body"
    return (
        "body" if _LAYOUT.sub("", old.signature) == _LAYOUT.sub("", new.signature) else "signature"
    )
