"""What a project is made of, from its file names and manifests alone."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal

from codecairn.base.errors import CodecairnError
from codecairn.base.results import Row
from codecairn.ecosystems.registry import frameworks_in, is_manifest
from codecairn.facts.roles import role_by_place
from codecairn.files.paths import read_bytes
from codecairn.files.text import source_text
from codecairn.languages.registry import grammar_problem, language_for, packs

Support = Literal["measured", "typed", "scoped", "definitions"]

_SUPPORT: dict[int, Support] = {1: "measured", 2: "typed", 3: "scoped", 4: "definitions"}
_MAX_MANIFEST_BYTES = 1024 * 1024
_SHOWN = 12
#: The manifest of a fixture or an example says little about the project.
_ASIDE = ("tests", "examples", "vendored")


class TechStack(Row, frozen=True, kw_only=True):
    #: Files by language, the commonest first.
    languages: dict[str, int]
    frameworks: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()
    #: Given when not all are shown.
    total_manifests: int = 0


class LanguageRow(Row, frozen=True, kw_only=True):
    name: str
    files: int
    extensions: tuple[str, ...]
    support: Support
    grammar_loads: bool
    error: str = ""


def tech_stack(
    root: Path, paths: Iterable[str], extensions: Mapping[str, str], shown: int = _SHOWN
) -> TechStack:
    languages: Counter[str] = Counter()
    manifests = []
    for path in paths:
        if language := language_for(path, extensions):
            languages[language] += 1
        if is_manifest(path) and role_by_place(path) not in _ASIDE:
            manifests.append(path)
    manifests.sort(key=lambda path: (path.count("/"), path))
    found = (name for path in manifests for name in _frameworks(root, path))
    return TechStack(
        languages=dict(_commonest(languages)),
        frameworks=tuple(dict.fromkeys(found)),
        manifests=tuple(manifests[:shown]),
        total_manifests=len(manifests) if manifests[shown:] else 0,
    )


def language_support(
    paths: Iterable[str], extensions: Mapping[str, str]
) -> tuple[list[LanguageRow], list[tuple[str, int]]]:
    """The project's languages, and its other extensions with their counts; commonest first."""
    endings: dict[str | None, Counter[str]] = {}
    for path in paths:
        ending = PurePosixPath(path).suffix.lower()
        endings.setdefault(language_for(path, extensions), Counter())[ending] += 1
    others = [pair for pair in _commonest(endings.pop(None, Counter())) if pair[0]]
    rows = [_language_row(name, counts) for name, counts in endings.items() if name]
    return sorted(rows, key=lambda row: (-row.files, row.name)), others


def _language_row(name: str, endings: Counter[str]) -> LanguageRow:
    problem = grammar_problem(name)
    return LanguageRow(
        name=name,
        files=endings.total(),
        extensions=tuple(sorted(filter(None, endings))),
        support=_SUPPORT[packs()[name].level],
        grammar_loads=not problem,
        error=problem,
    )


def _frameworks(root: Path, path: str) -> list[str]:
    with suppress(CodecairnError):
        return frameworks_in(path, source_text(read_bytes(root, path, _MAX_MANIFEST_BYTES)))
    return []


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
