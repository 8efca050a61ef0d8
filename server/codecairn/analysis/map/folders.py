"""A project's folders, from the names and sizes of its files alone."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from codecairn.analysis.roles import markup_languages
from codecairn.base.paths import folder_of
from codecairn.base.results import Row
from codecairn.facts.roles import role_by_kind, role_by_place
from codecairn.files.paths import is_within
from codecairn.languages.registry import language_for

_BORROWED = ("vendored", "generated", "migrations")
#: A folder is source if its code weighs this much beside the rest, translations aside.
_SOURCE_SHARE = 0.25
#: What a folder that is not source weighs, beside one that is, when choosing which to show.
_LESSER = 0.02


class FolderRow(Row, frozen=True, kw_only=True):
    """`files` and `bytes` include subfolders. `language` is that of most of its code."""

    path: str
    files: int
    bytes: int
    role: str
    language: str = ""


@dataclass
class _Tally:
    files: int = 0
    size: int = 0
    #: The bytes of code by language, and of the other files by role.
    languages: Counter[str] = field(default_factory=Counter)
    contents: Counter[str] = field(default_factory=Counter)

    def add(self, other: "_Tally") -> None:
        self.files += other.files
        self.size += other.size
        self.languages += other.languages
        self.contents += other.contents


def folder_rows(
    sizes: Mapping[str, int], scope: str, extensions: Mapping[str, str]
) -> list[FolderRow]:
    """The scope, its own folders, then deeper ones by how much code they hold.

    A folder that holds nothing but one other is left out for that one.
    """
    tallies = _tallies(sizes, scope, extensions)
    passed = {
        above
        for path, tally in tallies.items()
        if path != scope
        and tallies[above := folder_of(path)].files == tally.files
        and above != scope
    }
    rows = {path: _row(path, tally) for path, tally in tallies.items() if path not in passed}
    orders: dict[str, tuple[int, float]] = {scope: (0, float("inf"))}
    for path in sorted(rows.keys() - {scope}):
        above = folder_of(path)
        while above not in rows:
            above = folder_of(above)
        depth, ceiling = orders[above]
        weight = tallies[path].languages.total() + rows[path].files
        weight *= (1 if rows[path].role == "source" else _LESSER) / 5**depth
        orders[path] = depth + 1, min(weight, ceiling)
    return [rows[p] for p in sorted(rows, key=lambda p: (orders[p][0] > 1, -orders[p][1], p))]


def _tallies(
    sizes: Mapping[str, int], scope: str, extensions: Mapping[str, str]
) -> dict[str, _Tally]:
    tallies: dict[str, _Tally] = {}
    for path, size in sizes.items():
        if not is_within(path, scope):
            continue
        folder = scope if path == scope else folder_of(path)
        if (tally := tallies.get(folder)) is None:
            tally = tallies[folder] = _Tally()
        tally.files += 1
        tally.size += size
        language = language_for(path, extensions)
        if language and language not in markup_languages():
            tally.languages[language] += 1 if role_by_place(path) in _BORROWED else size + 1
        else:
            tally.contents[role_by_kind(path) or "data"] += size + 1
    for folder in list(tallies):
        while folder != scope and (folder := folder_of(folder)) not in tallies:
            tallies[folder] = _Tally()
    for folder in sorted(tallies.keys() - {scope}, key=len, reverse=True):
        tallies[folder_of(folder)].add(tallies[folder])
    return tallies


def _row(path: str, tally: _Tally) -> FolderRow:
    role: str | None = role_by_place(f"{path}/")
    if not role:
        others = tally.contents.total() - tally.contents["locales"]
        is_source = tally.languages.total() > _SOURCE_SHARE * others
        role = "source" if is_source else _commonest(tally.contents)
    language = _commonest(tally.languages)
    return FolderRow(
        path=path or ".", files=tally.files, bytes=tally.size, role=role, language=language
    )


def _commonest(counts: Counter[str]) -> str:
    return min(counts, key=lambda name: (-counts[name], name), default="")
